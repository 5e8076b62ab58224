// The tiles of a quantised product: a strip of one group's rows, by some panels of its weights.
#pragma once

#include "../grouped/epilogue.hpp"
#include "weights.hpp"

// src/ops/quantized/families/kernels.rs declares the same struct.
struct packed_weights {
    const char* blocks;
    const float* channel_scales;
    // Those of one matrix.
    int panels, steps;

    // Past a matrix's last panel, that one stands in.
    __device__ size_t panel_at(int group, int index) const {
        return size_t(group) * panels + min(index, panels - 1);
    }

    __device__ const char* first_block(int group, int index) const {
        return blocks + panel_at(group, index) * steps * BLOCK_BYTES;
    }

    template <class Channels>
    __device__ __forceinline__ Channels scales_of(int group, int index, int first) const {
        Channels scales;
        load_matrix_sync(scales, channel_scales + panel_at(group, index) * panel + first, 0);
        return scales;
    }
};

constexpr int halves = GATED ? 2 : 1;

// A step of x. An f32 is TERMS numbers of 16 bits, each of which meets the same weights.
struct step_range {
    int first, end;

    __device__ step_range(const packed_weights& weights, int part)
        : first(weights.steps * TERMS * part / SPLITS),
          end(weights.steps * TERMS * (part + 1) / SPLITS) {}
};

// After the last job comes one whose group is `groups`. It has the rows that no group has, and in
// the place of its panel the number of jobs.
struct job {
    int group, panel, first, end;
};

template <int Rows, int Panels>
class job_finder {
    group_walk<Rows> walk;

public:
    // Every lane calls it, with indices that do not fall.
    __device__ __forceinline__ job at(const routing& route, unsigned channels, unsigned index) {
        const unsigned across = (channels - 1) / (Panels * panel) + 1;
        const int strips = (route.rows - 1) / Rows + 1;
        group_rows own{0, 0, route.rows, 0, strips};
        if constexpr (HAS_ENDS)
            own = walk.find(route, index / across);
        else if (index >= strips * across)
            own = {1, route.rows, route.rows, strips, 0};
        if (own.index == route.groups)
            return {own.index, int(own.first_strip * across), own.start, own.end};
        const auto tile = banded<2048 / Rows>(index - own.first_strip * across, own.strips, across);
        return {own.index, tile.col * Panels, own.start + tile.row * Rows, own.end};
    }
};

// This is one of so many waves that share the work.
__device__ __forceinline__ void zero_rows(const problem& p, const job& rest, unsigned wave,
                                          unsigned waves) {
    for (size_t row = rest.first + wave; HAS_ENDS && row < size_t(rest.end); row += waves)
        for (size_t col = lane_id(); col < (TRANSPOSED ? p.m : p.n); col += target::wave_size)
            *p.d.at(row_major{}, 0, row, col) = convert<Output>(0);
}

template <class Sums, class Channels>
__device__ __forceinline__ auto scaled_by_channel(const Sums& sums, const Channels& scales) {
    const auto floats = convert<float>(sums) * shortfall;
    return floats * broadcast<typename Sums::template with_type<float>>(scales);
}
