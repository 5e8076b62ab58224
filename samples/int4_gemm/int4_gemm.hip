// D = A * W, with f16 activations and 4-bit weights that become f16 only in registers. A weight is
// (code - 8) * scale, with a scale for each column and each 64 of k. A, D and the scales are
// row-major, and the codes are column-major, two to a byte. m and n are multiples of 16, and k
// of 64. Launch: grid (m / 16, n / 16), one wave to a block.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

constexpr int group = 64;

// With the same run along K, whatever the type, a lane holds the same elements of codes and
// weights.
template <class Role, class T, class Layout>
using tile = fragment<Role, 16, 16, group, T, Layout, fragment_scheduler::default_schedule,
                      element_order<16, 16>>;

extern "C" __global__ void int4_gemm(const f16* a, const packed<u4>* codes, const f16* scales,
                                     float* d, size_t n, size_t k) {
    const size_t row = 16 * size_t(blockIdx.x), col = 16 * size_t(blockIdx.y);
    tile<accumulator, float, row_major> sum{};
    for (size_t depth = 0; depth < k; depth += group) {
        tile<matrix_a, f16, row_major> activations;
        tile<matrix_b, u4, col_major> quantised;
        load_matrix_sync(activations, a + row * k + depth, k, aligned<16>);
        load_matrix_sync(quantised, codes + (col * k + depth) / 2, k, aligned<16>);
        const f16* scale = scales + depth / group * n + col;
        const auto dequantise = [&](int, int column, u4 code)
                                    WAVEMMA_INLINE { return f16(float(code - 8) * scale[column]); };
        mma_sync(sum, activations, transform_indexed(dequantise, quantised), sum);
    }
    store_matrix_sync(d + row * n + col, sum, n);
}
