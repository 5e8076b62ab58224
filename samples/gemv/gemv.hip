// y = A * x, with f16 inputs and f32 sums. A is row-major, m is any size, and k is a multiple
// of 64. Launch: ceil(m / 16) blocks of one wave.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

extern "C" __global__ void gemv(const f16* a, const f16* x, float* y, size_t m, size_t k) {
    const size_t row = 16 * size_t(blockIdx.x);
    // A fragment may be one column wide: it is padded inside, and touches no memory but its own.
    fragment<matrix_a, 16, 1, 64, f16, row_major> rows;
    fragment<matrix_b, 16, 1, 64, f16, col_major> vector;
    fragment<accumulator, 16, 1, 64, float, col_major> sum{};
    for (size_t depth = 0; depth < k; depth += 64) {
        load_matrix_sync(rows, a + row * k + depth, k, bounds{m - row, 64}, aligned<16>);
        load_matrix_sync(vector, x + depth, k, aligned<16>);
        mma_sync(sum, rows, vector, sum);
    }
    store_matrix_sync(y + row, sum, m, bounds{m - row, 1});
}
