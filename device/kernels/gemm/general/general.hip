// The GEMM that takes every size, layout, stride and target.
//
// Four waves share a TILE x TILE tile of D. They carry panels of A and B to shared memory together,
// fetching the next while they multiply a quarter of the tile each.
// Launch: any number of blocks along x, of four waves along x.
#include "wavemma-internal/kernels/gemm/problem.hpp"

constexpr int threads = 4 * target::wave_size;
constexpr int tile = TILE, part = tile / 2;
constexpr int depth = sizeof(Input) > 2 ? 16 : 64 / sizeof(Input);
// K is contiguous in shared memory. The extra 16 bytes spread its lines over the banks.
constexpr int pitch = depth + 16 / sizeof(Input);

using all_waves = fragment_scheduler::coop_row_major_2d<threads>;
using PanelA = fragment<matrix_a, tile, tile, depth, Input, LayoutA, all_waves>;
using PanelB = fragment<matrix_b, tile, tile, depth, Input, LayoutB, all_waves>;
using Accumulators = fragment<accumulator, part, part, depth, Accumulator, row_major>;

extern "C" __global__ void __launch_bounds__(threads) gemm(const problem p) {
    __shared__ __align__(16) Input shared_a[tile * pitch];
    __shared__ __align__(16) Input shared_b[tile * pitch];
    const int wave = threadIdx.x / target::wave_size;
    const int part_row = wave / 2 * part, part_col = wave % 2 * part;
    const size_t tiles_m = (p.m + tile - 1) / tile, tiles_n = (p.n + tile - 1) / tile;

    for (size_t index = blockIdx.x; index < tiles_m * tiles_n * p.batches; index += gridDim.x) {
        const size_t batch = index / tiles_n / tiles_m;
        const size_t row = index / tiles_n % tiles_m * tile, col = index % tiles_n * tile;
        const size_t own_row = row + part_row, own_col = col + part_col;

        PanelA panel_a;
        PanelB panel_b;
        Accumulators sum;
        fill_fragment(sum, 0);
        total<Accumulators> whole;
        // Each pass fetches the panels at `k`, and multiplies those that the pass before fetched.
        for (size_t k = 0; k < p.k + depth; k += depth) {
            load_matrix_sync(panel_a, p.a.at(LayoutA{}, batch, row, k), p.a.stride,
                             bounds{p.m - row, p.k - k}, aligned<ALIGNMENT_A>);
            load_matrix_sync(panel_b, p.b.at(LayoutB{}, batch, k, col), p.b.stride,
                             bounds{p.k - k, p.n - col}, aligned<ALIGNMENT_B>);
            if (k > 0) {
                fragment<matrix_a, part, part, depth, Input, row_major> a;
                fragment<matrix_b, part, part, depth, Input, col_major> b;
                load_matrix_sync(a, shared_a + part_row * pitch, pitch, aligned<16>);
                load_matrix_sync(b, shared_b + part_col * pitch, pitch, aligned<16>);
                if constexpr (scales_along_k) {
                    Accumulators step{};
                    mma_sync(step, a, b, step, allow_portable);
                    sum += load_scales<true, Accumulators>(p, batch, own_row, own_col, k - depth)
                               .times(step);
                } else {
                    whole.make_room<depth>(sum, k - depth);
                    mma_sync(sum, a, b, sum, allow_portable);
                }
            }
            synchronize_workgroup();
            store_matrix_sync(shared_a, with_layout<row_major>(panel_a), pitch, aligned<16>);
            store_matrix_sync(shared_b, with_layout<col_major>(panel_b), pitch, aligned<16>);
            synchronize_workgroup();
        }

        store_matrix_sync(p.d.at(row_major{}, batch, own_row, own_col),
                          finish(whole.with(sum), p, batch, own_row, own_col), p.d.stride,
                          bounds{p.m - own_row, p.n - own_col}, aligned<ALIGNMENT_D>);
    }
}
