// Which workgroup does which work, where the rows come in groups whose ends are on the device.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../reduce.hpp"
#include "tile_schedule.hpp"

namespace wavemma {
namespace detail {

struct group_rows {
    // The index is `groups` past the last, and that one's rows are those that no group has.
    int index, start, end;
    // Its first strip among those of all the groups, and how many it has.
    int first_strip, strips;
};

// Cuts each group into strips of up to `Rows` rows; or if that is zero, takes each group as one. A
// wave holds a group in each lane, and moves on through them as it is asked for later strips.
//
// `Ends` has `groups`, `rows`, stated_end(group) and note_bad_end(). An end that falls, or passes
// the last row, is moved to the nearest that does not.
template <int Rows>
class group_walk {
    static constexpr int lanes = WAVEMMA_WAVE_SIZE;
    int first_group = -lanes, start = 0, end = 0, strips_through = 0;

    WAVEMMA_DEVICE static int strips_in(int rows) {
        return Rows ? (rows + Rows - 1) / (Rows ? Rows : 1) : 1;
    }

    template <class Combine>
    WAVEMMA_DEVICE static int scan(int value, const Combine& combine) {
        WAVEMMA_UNROLL
        for (int distance = 1; distance < lanes; distance *= 2) {
            const int earlier = shuffle(value, greatest(lane_id() - distance, 0));
            value = lane_id() >= distance ? combine(earlier, value) : value;
        }
        return value;
    }

    template <class Ends>
    WAVEMMA_DEVICE void advance(const Ends& ends) {
        const int last_end = shuffle(end, lanes - 1),
                  last_strips = shuffle(strips_through, lanes - 1);
        first_group += lanes;
        const int group = first_group + lane_id();
        // Those past the last group repeat its end.
        const long long stated = ends.stated_end(least(group, ends.groups - 1));
        end = greatest(last_end, scan(clamped(stated, ends.rows), maximum{}));
        if (end != stated) ends.note_bad_end();
        const int before = shuffle(end, greatest(lane_id() - 1, 0));
        start = lane_id() > 0 ? before : last_end;
        strips_through =
            last_strips + scan(group < ends.groups ? strips_in(end - start) : 0, plus{});
    }

public:
    // The group that has this strip, which is no earlier than the last one asked for. Every lane
    // calls it.
    template <class Ends>
    WAVEMMA_DEVICE group_rows find(const Ends& ends, int strip) {
        while (strip >= shuffle(strips_through, lanes - 1)) {
            if (first_group + lanes >= ends.groups)
                return {ends.groups, shuffle(end, lanes - 1), ends.rows,
                        shuffle(strips_through, lanes - 1), 0};
            advance(ends);
        }
        int lane = 0;
        WAVEMMA_UNROLL
        for (int half = lanes / 2; half > 0; half /= 2)
            lane += shuffle(strips_through, lane + half - 1) <= strip ? half : 0;
        const int own_start = shuffle(start, lane), own_end = shuffle(end, lane),
                  strips = strips_in(own_end - own_start);
        return {first_group + lane, own_start, own_end, shuffle(strips_through, lane) - strips,
                strips};
    }
};

}  // namespace detail

// One tile of one group. It has the rows from `row` to `end`, or as many of them as fit.
struct grouped_job {
    int group, row, col, end;
};

// Cuts `groups` groups of rows, with `cols` columns, into tiles. Group i ends at row `ends[i]`, and
// none passes `rows`.
template <int Rows, int Cols, class End = int>
struct grouped_schedule {
    const End* ends;
    int groups, rows, cols;

    // Calls work(job) for each of this workgroup's tiles, in a grid of any size along x. Every lane
    // calls it.
    template <class Work>
    WAVEMMA_DEVICE void each(const Work& work) const {
        const unsigned across = (unsigned(cols) + Cols - 1) / Cols;
        detail::group_walk<Rows> walk;
        for (unsigned index = blockIdx.x; across > 0; index += gridDim.x) {
            const detail::group_rows own = walk.find(*this, int(index / across));
            if (own.index == groups) return;
            const detail::step at = detail::banded<detail::ceil_div(2048, Rows)>(
                index - unsigned(own.first_strip) * across, unsigned(own.strips), across);
            work(grouped_job{uniform(own.index), uniform(own.start + at.row * Rows),
                             uniform(at.col * Cols), uniform(own.end)});
        }
    }

private:
    friend detail::group_walk<Rows>;
    WAVEMMA_DEVICE long long stated_end(int group) const { return ends[group]; }
    WAVEMMA_DEVICE static void note_bad_end() {}
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
