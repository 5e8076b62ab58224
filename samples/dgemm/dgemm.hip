// D = A^T * B in f64, with every matrix column-major as in BLAS. Sizes are multiples of 16.
// Launch: grid (m / 16, n / 16), one wave to a block.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

extern "C" __global__ void dgemm(const double* a, const double* b, double* d, size_t m, size_t k) {
    const size_t row = 16 * size_t(blockIdx.x), col = 16 * size_t(blockIdx.y);
    fragment<matrix_b, 16, 16, 16, double, col_major> a_tile, b_tile;
    fragment<accumulator, 16, 16, 16, double, col_major> sum{};
    for (size_t depth = 0; depth < k; depth += 16) {
        load_matrix_sync(a_tile, a + row * k + depth, k, aligned<16>);
        load_matrix_sync(b_tile, b + col * k + depth, k, aligned<16>);
        // Transposing an operand moves nothing. gfx908 and RDNA have no f64 instruction.
        mma_sync(sum, transpose(a_tile), b_tile, sum, allow_portable);
    }
    store_matrix_sync(d + col * m + row, sum, m);
}
