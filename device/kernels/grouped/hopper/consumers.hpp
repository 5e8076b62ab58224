// The two consumers, each of which multiplies and stores 64 rows of each band.
#pragma once

#include "stages.hpp"

using Feed = wavemma::detail::ring_feed<ring<stages>>;

// The first `Width` columns of a tile's first `Bands`.
template <int Width, int Bands>
__device__ __forceinline__ void multiply(Accumulators (&whole)[bands], shared& memory, Feed& source,
                                         int group) {
    warp_group_product<Width, Bands, GATHERS> product(
        memory.tiles, group, group * warp_group::waves + warp_group::wave());
    wavemma::detail::main_loop(product, source);
#pragma unroll
    for (int band = 0; band < Bands; ++band) {
#pragma unroll
        for (int slot = 0; slot < Width / 2; ++slot)
            whole[band].x[slot] = product.accumulators[band].x[slot];
    }
}

constexpr int piece_cols = store_queue<Output>::cols;

template <class Piece>
__device__ __forceinline__ void store_from_registers(const Piece& values, const problem& p, int row,
                                                     int col) {
    store_matrix_sync(p.d.at(LayoutD{}, 0, row, col), values, p.d.stride,
                      TRANSPOSED ? mem_col_major : mem_row_major, bounds{p.m - row, p.n - col});
}

// `turn` counts the pieces that have been queued, modulo the buffers.
__device__ __forceinline__ void make_tile(shared& memory, Feed& source, const group_problem& p,
                                          const job& own, const tensor_map& d, int group,
                                          int& turn) {
    Accumulators acc[bands]{};
    source.steps = own.steps;
    const int top = own.row + group * warp_group::rows;
#if TRANSPOSED
    const int width = ALONG_K ? tile_n : (own.count + granule - 1) / granule * granule;
    unroll<ALONG_K ? 1 : tile_n / granule>([&](auto narrower) WAVEMMA_INLINE {
        constexpr int cols = tile_n - narrower.value * granule;
        if (width == cols && own.steps > 0) multiply<cols, bands>(acc, memory, source, group);
    });
#else
    constexpr int width = tile_n;
    const int used_bands = (own.first + own.count - top + band_rows - 1) / band_rows;
    unroll<bands>([&](auto last) WAVEMMA_INLINE {
        if (used_bands == last.value + 1)
            multiply<tile_n, last.value + 1>(acc, memory, source, group);
    });
    for (int step = 0; used_bands == 0 && step < own.steps; ++step, source.position.advance())
        memory.barriers.wait(source.position), source.own.release(source.position);
#endif

#pragma unroll
    for (int band = 0; band < tile_m / band_rows; ++band) {
        const int row = top + band * band_rows, own_row = row + 16 * warp_group::wave();
#pragma unroll
        for (int first = 0; first < tile_n; first += piece_cols) {
            if (first >= width || (!TRANSPOSED && own_row >= int(p.m))) break;
            const auto piece = [&](int of) {
                return warp_group::columns<piece_cols>(acc[of], first);
            };
            const int col = own.col + first;
            const auto values =
                finish_group(piece(band), piece(bands - 1), p, own.group, own_row, col);
#if TRANSPOSED
            const int window = min(col, int(p.n) - piece_cols);
            const tile_origin origin =
                ALONG_K ? tile_origin{row, col, own.group} : tile_origin{row, col - window, window};
            // No window ends before the first.
            if (!ALONG_K && first == 0 && window < 0)
                store_from_registers(values, p, own_row, col);
            else
                memory.queues[group].store(d, values, origin, turn ^= d_buffers - 1,
                                           memory.meetings[group]);
#else
            if (own_row + 16 > int(p.m))
                store_from_registers(values, p, own_row, col);
            else
                memory.queues[group * warp_group::waves + warp_group::wave()].store(
                    d, values, {own_row, col, 0}, turn ^= d_buffers - 1);
#endif
        }
    }
}

__device__ __forceinline__ void zero_rows(const problem& p, int first, int count) {
    struct alignas(16) chunk {
        int words[4];
    };
    const unsigned chunks = unsigned((TRANSPOSED ? p.m : p.n) * sizeof(Output) / sizeof(chunk));
    for (int row = blockIdx.x * consumer_waves + threadIdx.x / 32 % consumer_waves; row < count;
         row += gridDim.x * consumer_waves)
        for (unsigned i = lane_id(); i < chunks; i += 32)
            reinterpret_cast<chunk*>(p.d.at(row_major{}, 0, first + row, 0))[i] = {};
}

__device__ __forceinline__ void consume(shared& memory, const problem& all, const routing& route,
                                        const tensor_map& d, int group) {
    Feed source{memory.barriers};
    int turn = 0;
    const job rest = take_jobs(memory, route, [&](const job& own) WAVEMMA_INLINE {
        make_tile(memory, source, {all, route, own.group, own.first + own.count}, own, d, group,
                  turn);
    });
    if constexpr (!ALONG_K) zero_rows(all, rest.first, rest.count);
    store_queue<Output>::drain();
}
