// C = alpha * A * B + beta * C in f32, at any size. A and C are row-major and B is column-major.
// Launch: grid (ceil(m / 32), ceil(n / 32)), one wave to a block.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

extern "C" __global__ void sgemm(const float* a, const float* b, float* c, size_t m, size_t n,
                                 size_t k, float alpha, float beta) {
    const size_t row = 32 * size_t(blockIdx.x), col = 32 * size_t(blockIdx.y);
    fragment<matrix_a, 32, 32, 8, float, row_major> a_tile;
    fragment<matrix_b, 32, 32, 8, float, col_major> b_tile;
    fragment<accumulator, 32, 32, 8, float, row_major> sum{}, old;
    for (size_t depth = 0; depth < k; depth += 8) {
        // Past the bounds a load gives zeros, which add nothing.
        load_matrix_sync(a_tile, a + row * k + depth, k, bounds{m - row, k - depth});
        load_matrix_sync(b_tile, b + col * k + depth, k, bounds{k - depth, n - col});
        // RDNA and NVIDIA have no f32 instruction, and use ordinary arithmetic.
        mma_sync(sum, a_tile, b_tile, sum, allow_portable);
    }
    const bounds edge{m - row, n - col};
    load_matrix_sync(old, c + row * n + col, n, edge);
    store_matrix_sync(c + row * n + col, alpha * sum + beta * old, n, edge);
}
