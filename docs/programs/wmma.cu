// One 16 x 16 x 16 product with nvcuda::wmma, checked on the host.
#include <cuda_fp16.h>
#include <mma.h>

#include <cstdio>

using namespace nvcuda::wmma;

__global__ void square(const half* x, float* d) {
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, row_major> b;
    fragment<accumulator, 16, 16, 16, float> total;
    fill_fragment(total, 0.0f);
    load_matrix_sync(a, x, 16);
    load_matrix_sync(b, x, 16);
    mma_sync(total, a, b, total);
    store_matrix_sync(d, total, 16, mem_row_major);
}

int main() {
    half* x;
    float* d;
    if (cudaMallocManaged(&x, 256 * sizeof(half)) || cudaMallocManaged(&d, 256 * sizeof(float)))
        return 2;
    for (int at = 0; at < 256; ++at) x[at] = __float2half(at % 7), d[at] = -1;
    square<<<1, 32>>>(x, d);
    if (cudaDeviceSynchronize()) return 2;

    int wrong = 0;
    for (int at = 0; at < 256; ++at) {
        int expected = 0;
        for (int k = 0; k < 16; ++k) expected += (at / 16 * 16 + k) % 7 * ((k * 16 + at % 16) % 7);
        wrong += d[at] != expected;
    }
    printf("%d of 256 elements are wrong\n", wrong);
    return wrong > 0;
}
