// Which rows belong to which group, and finding that out on the device.
//
// Ends that fall or pass the last row are moved to the nearest that do not, and a row whose index
// is out of range reads as zero. Both are noted in `status`.
#pragma once

#include <wavemma/wavemma.hpp>

using namespace wavemma;

// The host zeroes it before each launch.
struct run_status {
    unsigned tickets, has_bad_ends, has_bad_index;
};

// src/ops/grouped/families/arguments.rs declares the same struct.
struct routing {
    const void *ends, *indices;
    const float* row_weights;
    run_status* status;
    int groups, rows, source_rows;
    // Whether the integers have 64 bits.
    int has_wide_ends, has_wide_indices, unused;

    __device__ static long long integer_at(const void* all, bool is_wide, int index) {
        return is_wide ? static_cast<const long long*>(all)[index]
                       : static_cast<const int*>(all)[index];
    }

    // The row of A that a row of D is made from, or -1.
    __device__ __forceinline__ int source_of(int row) const {
        if constexpr (!GATHERS) return row;
        const long long index = integer_at(indices, has_wide_indices, row);
        if (index >= 0 && index < source_rows) return int(index);
        status->has_bad_index = 1;
        return -1;
    }

    // Those past the last group repeat its end.
    __device__ __forceinline__ int clamped_end(int group, long long& stated) const {
        stated = integer_at(ends, has_wide_ends, min(group, groups - 1));
        return stated < 0 ? 0 : stated > rows ? rows : int(stated);
    }
};

struct group_rows {
    // The index is `groups` past the last, and that one's rows are those that no group has.
    int index, start, end;
    // Its first strip among those of all the groups, and how many it has.
    int first_strip, strips;
};

// Cuts each group into strips of up to `Rows` rows; or if that is zero, takes each group as one. A
// wave holds a group in each lane, and moves on through them as it is asked for later strips.
template <int Rows>
class group_walk {
    static constexpr int lanes = target::wave_size;
    int first_group = -lanes, start = 0, end = 0, strips_through = 0;

    __device__ static int strips_in(int rows) {
        return Rows ? (rows + Rows - 1) / (Rows ? Rows : 1) : 1;
    }

    template <class Combine>
    __device__ __forceinline__ static int scan(int value, const Combine& combine) {
#pragma unroll
        for (int distance = 1; distance < lanes; distance *= 2) {
            const int earlier = shuffle(value, max(lane_id() - distance, 0));
            value = lane_id() >= distance ? combine(earlier, value) : value;
        }
        return value;
    }

    __device__ __forceinline__ void advance(const routing& route) {
        const int last_end = shuffle(end, lanes - 1),
                  last_strips = shuffle(strips_through, lanes - 1);
        first_group += lanes;
        const int group = first_group + lane_id();
        long long stated;
        end = max(last_end, scan(route.clamped_end(group, stated), maximum{}));
        if (end != stated) route.status->has_bad_ends = 1;
        const int before = shuffle(end, max(lane_id() - 1, 0));
        start = lane_id() > 0 ? before : last_end;
        strips_through =
            last_strips + scan(group < route.groups ? strips_in(end - start) : 0, plus{});
    }

public:
    // The group that has this strip, which is no earlier than the last one asked for. Every lane
    // calls it.
    __device__ __forceinline__ group_rows find(const routing& route, int strip) {
        while (strip >= shuffle(strips_through, lanes - 1)) {
            if (first_group + lanes >= route.groups)
                return {route.groups, shuffle(end, lanes - 1), route.rows,
                        shuffle(strips_through, lanes - 1), 0};
            advance(route);
        }
        int lane = 0;
#pragma unroll
        for (int step = lanes / 2; step > 0; step /= 2)
            lane += shuffle(strips_through, lane + step - 1) <= strip ? step : 0;
        const int own_start = shuffle(start, lane), own_end = shuffle(end, lane),
                  strips = strips_in(own_end - own_start);
        return {first_group + lane, own_start, own_end, shuffle(strips_through, lane) - strips,
                strips};
    }
};

// A tile of `down` by `across`, numbered down bands of `Band`, so that neighbours share their
// panels.
struct banded {
    int row, col;

    template <int Band>
    __device__ __forceinline__ static banded tile(unsigned index, unsigned down, unsigned across) {
        const unsigned top = index / (Band * across) * Band, within = index - top * across;
        const unsigned height = min(unsigned(Band), down - top);
        return {int(top + within % height), int(within / height)};
    }
};
