// Carries scales that change along K to a stage, through registers.
#pragma once

#include "wave.hpp"

// One side's, for `Lines` lines of the tile. With `IsShared`, all take the first line's.
template <class Scales, int Lines, bool IsShared = false>
class side_reader {
    using Stored = typename Scales::stored;
    static constexpr unsigned bytes = sizeof(Stored);

public:
    static constexpr int count = IsShared ? 1 : (Lines + threads - 1) / threads;
    using share = wavemma::detail::whole<bytes>[count];

    template <class ChannelOf>
    __device__ __forceinline__ side_reader(const operand<const float>& tables, size_t batch,
                                           const ChannelOf& channel_of)
        : table(Scales::table_of(tables, batch)) {
#pragma unroll
        for (int i = 0; i < count; ++i)
            offsets[i] = Scales::along_k
                             ? bytes * unsigned(Scales::offset_of(tables, channel_of(line(i))))
                             : 0;
        offsets[0] = wavemma::detail::per_lane(offsets[0]);
    }

    // Threads past the last line repeat another's work, which spares them a branch.
    __device__ __forceinline__ static int line(int i) {
        return IsShared ? 0 : (threadIdx.x + i * threads) % Lines;
    }

    __device__ __forceinline__ void fetch(share& held, unsigned k, bool is_inside) const {
        const wavemma::detail::window from{
            reinterpret_cast<const char*>(table + Scales::offset_at(k)), is_inside};
#pragma unroll
        for (int i = 0; i < (Scales::along_k ? count : 0); ++i)
            held[i] = from.load<bytes>(offsets[i], true);
    }

    // What a stage holds for it.
    __device__ __forceinline__ static float value(const share& held, int i) {
        Stored scale = convert<Stored>(1.0f);
        if constexpr (Scales::along_k) memcpy(&scale, held + i, bytes);
        if constexpr (scales_natively)
            return __uint_as_float(convert<e8m0>(scale).bits);
        else
            return convert<float>(scale);
    }

private:
    const Stored* table;
    unsigned offsets[count];
};

struct scale_reader {
    using OfA = side_reader<ScalesA, TILE_M>;
    using OfB = side_reader<ScalesB, TILE_N, !has_col_scales>;
    OfA of_a;
    OfB of_b;
    unsigned k, end;

    struct share {
        OfA::share of_a;
        OfB::share of_b;
    };

    __device__ __forceinline__ void fetch(share& held) {
        of_a.fetch(held.of_a, k, k < end), of_b.fetch(held.of_b, k, k < end);
        k += TILE_K;
    }

    __device__ __forceinline__ static void store(stage& to, const share& held) {
#pragma unroll
        for (int i = 0; i < OfA::count; ++i) {
            const float own = OfA::value(held.of_a, i);
            to.scales_a[OfA::line(i)] = has_col_scales ? own : own * OfB::value(held.of_b, 0);
        }
#pragma unroll
        for (int i = 0; i < (has_col_scales ? OfB::count : 0); ++i)
            to.scales_b[OfB::line(i)] = OfB::value(held.of_b, i);
    }
};
