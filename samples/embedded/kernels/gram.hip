// G = X * X^T, for a row-major X of 16 x COLS. Launch: one wave.
#include "tiles.hpp"

extern "C" __global__ void gram(const wavemma::f16* x, float* g) {
    Rows rows;
    Gram sum{};
    load_matrix_sync(rows, x, COLS);
    mma_sync(sum, rows, transpose(rows), sum);
    store_matrix_sync(g, sum, 16);
}
