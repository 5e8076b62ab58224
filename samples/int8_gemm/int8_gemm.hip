// A quantised layer: D = saturate(A * B * scale), with i8 inputs, i32 sums, a scale for each column
// and an i8 result. A and D are row-major and B is column-major; m and n are multiples of 32, and k
// of 64. Launch: grid (m / 32, n / 32), one wave to a block.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

extern "C" __global__ void int8_gemm(const int8_t* a, const int8_t* b, const float* scales,
                                     int8_t* d, size_t n, size_t k) {
    const size_t row = 32 * size_t(blockIdx.x), col = 32 * size_t(blockIdx.y);
    fragment<matrix_a, 32, 32, 64, int8_t, row_major> a_tile;
    fragment<matrix_b, 32, 32, 64, int8_t, col_major> b_tile;
    fragment<accumulator, 32, 32, 64, int, row_major> sum{};
    for (size_t depth = 0; depth < k; depth += 64) {
        load_matrix_sync(a_tile, a + row * k + depth, k, aligned<16>);
        load_matrix_sync(b_tile, b + col * k + depth, k, aligned<16>);
        mma_sync(sum, a_tile, b_tile, sum);
    }
    col_values<32> scale;
    load_matrix_sync(scale, scales + col, n);
    auto real = convert<float>(sum);
    real *= broadcast<decltype(real)>(scale);
    store_matrix_sync(d + row * n + col, saturate<int8_t>(real), n);
}
