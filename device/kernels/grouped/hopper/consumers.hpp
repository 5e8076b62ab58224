// The two consumers, each of which multiplies and stores 64 rows of each band.
#pragma once

#include "stages.hpp"

// The first `Width` columns of a tile's first `Bands`, over at least one step.
template <int Width, int Bands>
__device__ __forceinline__ void multiply(Accumulators (&whole)[bands], shared& memory,
                                         ring_position<stages>& position, int steps, int group) {
    warp_group::sum<Width, Accumulator> acc[Bands]{};
    [[maybe_unused]] ring_position<stages> previous;
    int step = 0;
#pragma unroll 1
    do {
        memory.barriers.wait(position);
        const stage& from = memory.tiles[position.stage];
        if constexpr (GATHERS) wavemma::detail::hopper::fence_for_async_reads();
#pragma unroll
        for (int band = 0; band < Bands; ++band) {
#if PROMOTES
            // The fp8 unit keeps about 14 bits of a running sum, so each 128 terms get their own.
            const bool is_last = band + 1 == Bands;
            warp_group::sum<Width, Accumulator> part;
            warp_group::mma_async(part, from.a[band], group * warp_group::rows, from.b, false);
#if STAGES_SCALES
            const auto held =
                from.scales.read(band, group * warp_group::rows + 16 * warp_group::wave());
            warp_group::wait_for(part);
            if (is_last && !Scales::is_read_late) memory.barriers.release(position);
            from.scales.add(acc[band], part, band, held);
            if (is_last && Scales::is_read_late) memory.barriers.release(position);
#else
            warp_group::wait_for(part);
            if (is_last) memory.barriers.release(position);
            acc[band] += part;
#endif
#else
            warp_group::mma_async(acc[band], from.a[band], group * warp_group::rows, from.b, true);
            // One product stays in flight, so that the tensor cores never wait for this loop.
            if (band == 0) warp_group::wait<1>();
            if (band == 0 && step > 0) memory.barriers.release(previous);
#endif
        }
        previous = position;
        position.advance();
    } while (++step < steps);
#pragma unroll
    for (int band = 0; band < Bands; ++band) {
        if constexpr (!PROMOTES) warp_group::wait_for(acc[band]);
#pragma unroll
        for (int slot = 0; slot < Width / 2; ++slot) whole[band].x[slot] = acc[band].x[slot];
    }
    if constexpr (!PROMOTES) memory.barriers.release(previous);
}

constexpr int piece_cols = store_queue<Output>::cols;

template <class Piece>
__device__ __forceinline__ void store_from_registers(const Piece& values, const problem& p, int row,
                                                     int col) {
    store_matrix_sync(p.d.at(LayoutD{}, 0, row, col), values, p.d.stride,
                      TRANSPOSED ? mem_col_major : mem_row_major, bounds{p.m - row, p.n - col});
}

// `turn` counts the pieces that have been queued, modulo the buffers.
__device__ __forceinline__ void make_tile(shared& memory, ring_position<stages>& position,
                                          const group_problem& p, const job& own,
                                          const tensor_map& d, int group, int& turn) {
    Accumulators acc[bands]{};
    const int top = own.row + group * warp_group::rows;
#if TRANSPOSED
    const int width = ALONG_K ? tile_n : (own.count + granule - 1) / granule * granule;
    unroll<ALONG_K ? 1 : tile_n / granule>([&](auto narrower) WAVEMMA_INLINE {
        constexpr int cols = tile_n - narrower.value * granule;
        if (width == cols && own.steps > 0)
            multiply<cols, bands>(acc, memory, position, own.steps, group);
    });
#else
    constexpr int width = tile_n;
    const int used_bands = (own.first + own.count - top + band_rows - 1) / band_rows;
    unroll<bands>([&](auto last) WAVEMMA_INLINE {
        if (used_bands == last.value + 1)
            multiply<tile_n, last.value + 1>(acc, memory, position, own.steps, group);
    });
    for (int step = 0; used_bands == 0 && step < own.steps; ++step, position.advance())
        memory.barriers.wait(position), memory.barriers.release(position);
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
                memory.queues[group].store(d, values, origin, turn ^= D_BUFFERS - 1,
                                           memory.meetings[group]);
#else
            if (own_row + 16 > int(p.m))
                store_from_registers(values, p, own_row, col);
            else
                memory.queues[group * warp_group::waves + warp_group::wave()].store(
                    d, values, {own_row, col, 0}, turn ^= D_BUFFERS - 1);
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
    ring_position<stages> position;
    int turn = 0;
    const job rest = take_jobs(memory, route, [&](const job& own) WAVEMMA_INLINE {
        make_tile(memory, position, {all, route, own.group, own.first + own.count}, own, d, group,
                  turn);
    });
    if constexpr (!ALONG_K) zero_rows(all, rest.first, rest.count);
    store_queue<Output>::drain();
}
