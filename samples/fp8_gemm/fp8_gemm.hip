// D = scale * A * B, with fp8 inputs in the target's own encoding and a bf16 result. A and D are
// row-major and B is column-major; m and n are multiples of 16, and k of 128.
// Launch: grid (m / 16, n / 16), one wave to a block.
#include <wavemma/wavemma.hpp>

using namespace wavemma;
using target::fp8;  // FNUZ on gfx942, and OCP's e4m3 elsewhere

// Where there are no fp8 instructions, f16 holds every value exactly.
template <class F>
__device__ auto operand(const F& tile) {
    if constexpr (target::has_instruction<fp8>)
        return tile;
    else
        return convert<f16>(tile);
}

extern "C" __global__ void fp8_gemm(const fp8* a, const fp8* b, bf16* d, size_t n, size_t k,
                                    float scale) {
    const size_t row = 16 * size_t(blockIdx.x), col = 16 * size_t(blockIdx.y);
    fragment<matrix_a, 16, 16, 128, fp8, row_major> a_tile;
    fragment<matrix_b, 16, 16, 128, fp8, col_major> b_tile;
    fragment<accumulator, 16, 16, 128, float, row_major> sum{};
    for (size_t depth = 0; depth < k; depth += 128) {
        load_matrix_sync(a_tile, a + row * k + depth, k, aligned<16>);
        load_matrix_sync(b_tile, b + col * k + depth, k, aligned<16>);
        mma_sync(sum, operand(a_tile), operand(b_tile), sum);
    }
    store_matrix_sync(d + row * n + col, convert<bf16>(scale * sum), n);
}
