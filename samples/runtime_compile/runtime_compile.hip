// D = ACTIVATION(A * B) for a batch of small matrices, whose type and sizes are macros that the
// program chooses when it runs. A and D are row-major and B is column-major.
// Launch: one block of one wave for each product.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

#ifndef INPUT
#define INPUT f16
#define SIZE_M 16
#define SIZE_N 16
#define SIZE_K 16
#define ACTIVATION x
#endif

extern "C" __global__ void specialised(const INPUT* a, const INPUT* b, float* d) {
    const size_t batch = blockIdx.x;
    fragment<matrix_a, SIZE_M, SIZE_N, SIZE_K, INPUT, row_major> left;
    fragment<matrix_b, SIZE_M, SIZE_N, SIZE_K, INPUT, col_major> right;
    fragment<accumulator, SIZE_M, SIZE_N, SIZE_K, float, row_major> sum{};
    load_matrix_sync(left, a + batch * SIZE_M * SIZE_K, SIZE_K);
    load_matrix_sync(right, b + batch * SIZE_N * SIZE_K, SIZE_K);
    mma_sync(sum, left, right, sum, allow_portable);
    store_matrix_sync(d + batch * SIZE_M * SIZE_N,
                      transform([](float x) { return ACTIVATION; }, sum), SIZE_N);
}
