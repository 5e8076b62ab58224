// D = A * B, with f16 inputs and f32 sums. A and D are row-major and B is column-major; all sizes
// are multiples of 16. Launch: grid (m / 16, n / 16), one wave to a block.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

extern "C" __global__ void hgemm(const f16* a, const f16* b, float* d, size_t n, size_t k) {
    const size_t row = 16 * size_t(blockIdx.x), col = 16 * size_t(blockIdx.y);
    fragment<matrix_a, 16, 16, 16, f16, row_major> a_tile;
    fragment<matrix_b, 16, 16, 16, f16, col_major> b_tile;
    fragment<accumulator, 16, 16, 16, float, row_major> sum;
    fill_fragment(sum, 0);
    for (size_t depth = 0; depth < k; depth += 16) {
        load_matrix_sync(a_tile, a + row * k + depth, k, aligned<16>);
        load_matrix_sync(b_tile, b + col * k + depth, k, aligned<16>);
        mma_sync(sum, a_tile, b_tile, sum);
    }
    store_matrix_sync(d + row * n + col, sum, n);
}
