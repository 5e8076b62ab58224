// The GEMM for small products, and for those with few rows or columns. Their time goes on waiting
// for memory, so operands go straight to registers, and a block's waves share K and not the tile.
//
// Launch: the grid of grid.hpp, with WAVES waves along x.
#include <wavemma/tile/schedule.hpp>

#include "wavemma-internal/kernels/gemm/grid.hpp"
#include "wavemma-internal/kernels/gemm/load_inside.hpp"

// Floats that are multiplied as doubles are summed as doubles too.
using Summed = wavemma::detail::conditional_t<sizeof(MMA_TYPE) == 8, double, Accumulator>;

template <class Role, class T, class Layout>
using part_of_product =
    fragment<Role, TILE_M, TILE_N, TILE_K, T, Layout, fragment_scheduler::default_schedule,
             element_order<16, 16 / sizeof(Input)>>;
using Sums = part_of_product<accumulator, Summed, row_major>;

// What one wave adds up from all the waves' sums.
using Piece = fragment<accumulator, (TILE_M < 16 ? TILE_M : 16), (TILE_N < 16 ? TILE_N : 16), 1,
                       Accumulator, row_major>;
constexpr int across = TILE_N / Piece::cols, pieces = TILE_M / Piece::rows * across;
// The extra 8 spread the rows over the banks.
constexpr int pitch = TILE_N | 8;

__device__ __forceinline__ Sums sum_of_wave(const problem& p, const block_tile& tile, int wave) {
    Sums sums{};
#pragma unroll 1
    for (int k = wave * TILE_K; k < tile.depth; k += WAVES * TILE_K) {
        part_of_product<matrix_a, Input, LayoutA> a;
        part_of_product<matrix_b, Input, LayoutB> b;
        load_inside<VECTOR_BYTES_B, STREAMS_B>(
            b, p.b.at(LayoutB{}, tile.batch, tile.first_k + k, tile.col), p.b.stride,
            tile.depth - k, int(p.n) - tile.col);
        load_inside<VECTOR_BYTES_A, STREAMS_A>(
            a, p.a.at(LayoutA{}, tile.batch, tile.row, tile.first_k + k), p.a.stride,
            int(p.m) - tile.row, tile.depth - k);
        // No multiply, which would wait for memory, may come before the last load.
        synchronize_wave();
        if constexpr (sizeof(MMA_TYPE) > sizeof(Input)) {
            mma_sync(sums, convert<MMA_TYPE>(a), convert<MMA_TYPE>(b), sums);
        } else if constexpr (sizeof(Input) == 1 && wavemma::detail::is_same<Accumulator, float>) {
            // An fp8 unit may keep only 14 bits of a running sum.
            Sums step{};
            mma_sync(step, a, b, step);
            sums += step;
        } else {
            mma_sync(sums, a, b, sums);
        }
    }
    return sums;
}

extern "C" __global__ void __launch_bounds__(WAVES* target::wave_size, OCCUPANCY)
    gemm(const problem p, unsigned splits, int part_depth) {
    const block_tile tile(p, splits, part_depth);
    const int wave = uniform(threadIdx.x / target::wave_size);
    wavemma::detail::take_over_stream();
    const auto sums =
        fragment_cast<fragment<accumulator, TILE_M, TILE_N, 1, Accumulator, row_major>>(
            sum_of_wave(p, tile, wave));
    if constexpr (WAVES == 1) return tile.write(sums, p, 0, 0);

    __shared__ __align__(16) Accumulator of_wave[WAVES][TILE_M * pitch];
    store_matrix_sync(of_wave[wave], sums, pitch, aligned<16>);
    synchronize_workgroup();
#pragma unroll 1
    for (int piece = wave; piece < pieces; piece += WAVES) {
        const int row = piece / across * Piece::rows, col = piece % across * Piece::cols;
        Piece whole{};
#pragma unroll
        for (const auto& part : of_wave) {
            Piece next;
            load_matrix_sync(next, part + row * pitch + col, pitch, aligned<16>);
            whole += next;
        }
        tile.write(whole, p, row, col);
    }
}
