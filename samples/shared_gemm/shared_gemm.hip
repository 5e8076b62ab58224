// D = A * B through shared memory, with f16 inputs and f32 sums. A and D are row-major and B is
// column-major; m and n are multiples of 64, and k is a non-zero multiple of 32.
// Launch: grid (m / 64, n / 64), four waves to a block. Each wave makes a quarter of its tile.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

constexpr int tile = 64, part = tile / 2, step = 32, threads = 4 * target::wave_size;
constexpr int stride = step + 8;  // the padding spreads the rows over the banks

// The whole block carries a panel, each wave a quarter of it.
using together = fragment_scheduler::coop_row_major_2d<threads>;

extern "C" __global__ void __launch_bounds__(threads)
    shared_gemm(const f16* a, const f16* b, float* d, size_t n, size_t k) {
    __shared__ __align__(16) f16 a_stages[2][tile * stride], b_stages[2][tile * stride];
    const size_t row = tile * size_t(blockIdx.x), col = tile * size_t(blockIdx.y);
    const int wave = threadIdx.x / target::wave_size;
    const int part_row = wave / 2 * part, part_col = wave % 2 * part;

    fragment<matrix_a, tile, tile, step, f16, row_major, together> a_panel;
    fragment<matrix_b, tile, tile, step, f16, col_major, together> b_panel;
    const auto fetch = [&](size_t depth) WAVEMMA_INLINE {
        load_matrix_sync(a_panel, a + row * k + depth, k, aligned<16>);
        load_matrix_sync(b_panel, b + col * k + depth, k, aligned<16>);
    };

    fragment<accumulator, part, part, step, float, row_major> sum{};
    fetch(0);
    // With two stages one barrier a pass is enough: no wave can be two passes ahead of another.
    for (size_t next = step, stage = 0; next <= k; next += step, stage ^= 1) {
        store_matrix_sync(a_stages[stage], a_panel, stride, aligned<16>);
        store_matrix_sync(b_stages[stage], b_panel, stride, aligned<16>);
        synchronize_workgroup();
        if (next < k) fetch(next);

        fragment<matrix_a, part, part, step, f16, row_major> a_part;
        fragment<matrix_b, part, part, step, f16, col_major> b_part;
        load_matrix_sync(a_part, a_stages[stage] + part_row * stride, stride, aligned<16>);
        load_matrix_sync(b_part, b_stages[stage] + part_col * stride, stride, aligned<16>);
        mma_sync(sum, a_part, b_part, sum);
    }
    store_matrix_sync(d + (row + part_row) * n + col + part_col, sum, n);
}
