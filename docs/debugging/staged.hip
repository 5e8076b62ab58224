// D = A * B', where A and B are 32 x k and D is 32 x 32. It has a bug, unless MENDED is defined.
// Launch: one block of two waves. Each makes 16 rows of D, and stages half of B for both.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

extern "C" __global__ void staged(const f16* a, const f16* b, float* d, unsigned k) {
    __shared__ f16 panel[32 * 16];
    const unsigned row = threadIdx.x / warpSize * 16;
    fragment<matrix_a, 16, 32, 16, f16, row_major> a_tile;
    fragment<matrix_b, 16, 32, 16, f16, col_major> b_tile;
    fragment<matrix_b, 16, 16, 16, f16, col_major> half_of_b;
    fragment<accumulator, 16, 32, 16, float, row_major> sum;
    fill_fragment(sum, 0);
    for (unsigned depth = 0; depth < k; depth += 16) {
        load_matrix_sync(half_of_b, b + row * k + depth, k);
        store_matrix_sync(panel + row * 16, half_of_b, 16);
        synchronize_workgroup();
        load_matrix_sync(a_tile, a + row * k + depth, k);
        load_matrix_sync(b_tile, panel, 16);
        mma_sync(sum, a_tile, b_tile, sum);
#ifdef MENDED
        synchronize_workgroup();
#endif
    }
    store_matrix_sync(d + row * 32, sum, 32);
}
