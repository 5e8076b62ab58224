// The producer's group. Its first wave finds each tile and starts its TMA copies; the others gather
// rows and stage scales.
#pragma once

#include "stages.hpp"

using Band = shared_tile<band_rows, tile_k, Input, LayoutA>;
using Walk = group_walk<ALONG_K ? 0 : strip_rows>;

__device__ __forceinline__ job job_at(Walk& walk, const problem& p, const routing& route,
                                      unsigned ticket) {
    const unsigned across = (unsigned(TRANSPOSED ? p.m : p.n) - 1) / tile_channels + 1,
                   down = (unsigned(p.n) - 1) / tile_n + 1;
    const unsigned per_strip = ALONG_K ? down * across : across;
    const group_rows own = walk.find(route, ticket / per_strip);
    const int rows = own.end - own.start;
    if (own.index == route.groups) return {own.index, 0, 0, own.start, rows, own.end, 0};
    const auto at = banded<2048 / strip_rows>(ticket - own.first_strip * per_strip,
                                              ALONG_K ? down : own.strips, across);
    const int channel = at.col * tile_channels;
    if constexpr (ALONG_K)
        return {own.index,
                channel,
                at.row * tile_n,
                own.start,
                rows,
                own.end,
                (rows + tile_k - 1) / tile_k};
    // Equal strips waste least.
    const int height = ((rows - 1) / own.strips / granule + 1) * granule,
              first = own.start + at.row * height;
    return {own.index,
            TRANSPOSED ? channel : first,
            TRANSPOSED ? first : channel,
            first,
            min(height, own.end - first),
            own.end,
            int(p.k + tile_k - 1) / tile_k};
}

__device__ __forceinline__ void start_copies(shared& memory, ring_position<stages>& position,
                                             [[maybe_unused]] const problem& p, const job& own,
                                             const tensor_map& a, const tensor_map& b) {
    const int boxes = GATHERS   ? 0
                      : ALONG_K ? tile_n / box_lines
                                : (own.count + box_lines - 1) / box_lines;
    // Weights that only this tile reads should not push the rows out of L2.
    const bool is_alone =
        !ALONG_K && own.count == own.end - own.first && own.count <= strip_rows / 2;
    const cache_policy policy{is_alone ? eviction::first : eviction::normal};
#pragma unroll 1
    for (int step = 0; step < own.steps; ++step, position.advance()) {
        stage& into = memory.tiles[position.stage];
        [[maybe_unused]] Band* const bands_of_a = reinterpret_cast<Band*>(&into.a);
        memory.barriers.acquire(position);
        const arrival landed = memory.barriers.expect(
            position, (TRANSPOSED ? sizeof(into.a) : sizeof(into.b)) + boxes * box_lines * 128);
#if ALONG_K
        // The steps end with the group, so only the first is cut short by its window.
        const int first = own.end - (own.steps - step) * tile_k, window = max(first, own.first);
        for (int band = 0; band < bands; ++band)
            load_async(bands_of_a[band], a, {own.row + band * band_rows, first - window, window},
                       landed, policy);
        load_async(into.b, b, {first - window, own.col, window}, landed);
#elif TRANSPOSED
#pragma unroll
        for (int band = 0; band < bands; ++band)
            load_async(bands_of_a[band], a,
                       {own.row + band * (GATED ? int(p.m) : band_rows), step * tile_k,
                        p.a.batch_stride ? own.group : 0},
                       landed, policy);
        using Box = shared_tile<tile_k, box_lines, Input, LayoutB>;
#pragma unroll 1
        for (int box = 0; box < boxes; ++box)
            load_async(reinterpret_cast<Box*>(&into.b)[box], b,
                       {step * tile_k, own.first + box * box_lines, 0}, landed);
#else
        load_async(into.b, b, {step * tile_k, own.col, p.b.batch_stride ? own.group : 0}, landed,
                   policy);
        using Box = shared_tile<box_lines, tile_k, Input, LayoutA>;
#pragma unroll 1
        for (int box = 0; box < boxes; ++box)
            load_async(reinterpret_cast<Box*>(&into.a)[box], a,
                       {own.first + box * box_lines, step * tile_k, 0}, landed);
#endif
    }
}

__device__ __forceinline__ void produce(shared& memory, const problem& p, const routing& route,
                                        const tensor_map& a, const tensor_map& b) {
    Walk walk;
    ring_position<stages> position;
    ring_position<2> turn;
    for (unsigned ticket = blockIdx.x;; turn.advance()) {
        const job own = job_at(walk, p, route, ticket);
        if (elect_one()) {
            memory.job_barriers.acquire(turn);
            memory.jobs[turn.stage] = own;
            memory.job_barriers.expect(turn, 0);
            start_copies(memory, position, p, own, a, b);
        }
        if (own.group == route.groups) return;
        synchronize_wave();
        if (lane_id() == 0) ticket = gridDim.x + atomicAdd(&route.status->tickets, 1u);
        ticket = shuffle(ticket, 0);
    }
}

// TMA cannot gather, so these waves copy the rows with cp.async: eight rows at a time, each by
// eight lanes. A tile_reader would need more registers than the producer's group has.
#if GATHERS
__device__ __forceinline__ void gather(shared& memory, const problem& p, const routing& route) {
    constexpr int chunk_bytes = 16, lanes = 128 / chunk_bytes, at_once = 32 * gather_waves / lanes,
                  pieces = tile_n / at_once;
    static_assert(at_once == 8, "a thread keeps its place in the swizzle");
    const int thread = threadIdx.x - 32, line = thread / lanes,
              first_byte = (thread % lanes ^ line) * chunk_bytes;
    ring_position<stages> position;
    take_jobs(memory, route, [&](const job& own) {
        unsigned offsets[pieces], exists = 0;
#pragma unroll
        for (int piece = 0; piece < pieces; ++piece) {
            const int row = piece * at_once + line,
                      source = row < own.count ? route.source_of(own.first + row) : -1;
            offsets[piece] = max(source, 0) * unsigned(p.b.stride * sizeof(Input));
            exists |= unsigned(source >= 0) << piece;
        }
#pragma unroll 1
        for (int step = 0; step < own.steps; ++step, position.advance()) {
            const unsigned byte = first_byte + 128 * step,
                           wanted = byte < unsigned(p.k * sizeof(Input)) ? exists : 0;
            const char* const from = reinterpret_cast<const char*>(p.b.data) + byte;
            char* const to =
                reinterpret_cast<char*>(&memory.tiles[position.stage].b) + thread * chunk_bytes;
            memory.barriers.acquire(position);
#pragma unroll
            for (int piece = 0; piece < pieces; ++piece) {
                if (piece * at_once / granule * granule >= own.count) break;
                wavemma::detail::hopper::copy_chunk(to + piece * at_once * 128,
                                                    from + offsets[piece], wanted & 1u << piece);
            }
            memory.barriers.arrive_after_copies(position);
        }
    });
    commit_copies();
    wait_for_copies();
}
#endif

#if STAGES_SCALES
__device__ __forceinline__ void supply_scales(shared& memory, const problem& all,
                                              const routing& route) {
    ring_position<stages> position;
    take_jobs(memory, route, [&](const job& own) {
        const group_problem p{all, route, own.group, own.end};
        const auto of_row = [&](int row) {
            return GATED ? p.channel_of_a(own.row + row % band_rows) + row / band_rows * p.m
                         : p.channel_of_a(own.row + row);
        };
        Scales::supply<32 * scale_waves>(
            memory.barriers, position,
            [&](int index) -> Scales& { return memory.tiles[index].scales; }, p, own.group, 0,
            own.steps, threadIdx.x - 32 * (1 + gather_waves), of_row,
            [&](int col) { return p.channel_of_b(own.col + col); });
    });
}
#endif
