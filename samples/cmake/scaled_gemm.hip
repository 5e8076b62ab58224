// D = alpha * A * B, in rocWMMA's own words. A and D are row-major and B is column-major; all sizes
// are multiples of 16. Launch: grid (m / 16, n / 16), one wave to a block.
#include <rocwmma/rocwmma.hpp>

using namespace rocwmma;

extern "C" __global__ void scaled_gemm(const float16_t* a, const float16_t* b, float* d, uint32_t n,
                                       uint32_t k, float alpha) {
    using Tiles = MappingUtil<16, 16, float, row_major>;
    const Coord2d corner = Tiles::matrixCoord();
    auto a_tile = fragment<matrix_a, 16, 16, 16, float16_t, row_major>();
    auto b_tile = fragment<matrix_b, 16, 16, 16, float16_t, col_major>();
    auto sum = fragment<accumulator, 16, 16, 16, float>();
    for (uint32_t depth = 0; depth < k; depth += 16) {
        load_matrix_sync(a_tile, a + get<0>(corner) * k + depth, k);
        load_matrix_sync(b_tile, b + get<1>(corner) * k + depth, k);
        mma_sync(sum, a_tile, b_tile, sum);
    }
    for (uint32_t i = 0; i < sum.num_elements; ++i) sum.x[i] *= alpha;
    store_matrix_sync(Tiles::dataCoord(d, n), sum, n, mem_row_major);
}
