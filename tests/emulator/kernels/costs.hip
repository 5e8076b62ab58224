#include <wavemma/wavemma.hpp>

using namespace wavemma;

// Launch: 32 threads, which write a row each and read a column each.
extern "C" __global__ void transpose(float* out, int pitch) {
    __shared__ float tile[32 * 33];
    for (int i = 0; i < 32; ++i) tile[threadIdx.x * pitch + i] = float(i);  // rows
    __syncthreads();
    for (int i = 0; i < 32; ++i)
        out[i * 32 + threadIdx.x] = tile[i * pitch + threadIdx.x];  // columns
}

// Launch: one wave.
extern "C" __global__ void operand(float* out, int pitch) {
    __shared__ __align__(16) f16 tile[16 * 72];
    fragment<matrix_a, 16, 16, 32, f16, row_major> a;
    fill_fragment(a, 1);
    store_matrix_sync(tile, a, pitch, aligned<16>);  // store
    load_matrix_sync(a, tile, pitch, aligned<16>);
    out[threadIdx.x] = a[0];
}
