// What the waves of a block share: the ring of stages, and the tiles that are to be made.
#pragma once

#include "../../gemm/hopper/product.hpp"
#include "../epilogue.hpp"

constexpr int tile_m = GATED ? band_rows : Config::rows, d_buffers = Config::d_buffers;
constexpr int gather_waves = GATHERS ? 2 : 0, scale_waves = scales_along_k ? 3 - gather_waves : 0;
static_assert(TRANSPOSED || (Config::promotes && !GATHERS && !GATED && !ALONG_K));

// A tile takes a strip of a group's rows, and so many of D's columns.
constexpr int strip_rows = TRANSPOSED ? tile_n : tile_m,
              tile_channels = TRANSPOSED ? tile_m : tile_n;
// It multiplies whole granules of those rows, which come in boxes. What the last box has of another
// group reaches nothing that is stored.
constexpr int granule = Config::granule, box_lines = Config::box_lines;
static_assert(box_lines % granule == 0 && strip_rows % box_lines == 0);

// A tile. Its group's rows end at `end`, and it has `count` of them from `first` on. After the last
// comes one whose group is `groups`, with the rows that no group has.
struct job {
    int group, row, col, first, count, end, steps;
};

struct shared {
    stage tiles[stages];
#if TRANSPOSED
    column_queue<Output, d_buffers> queues[consumers];
    column_queue<Output, d_buffers>::meeting meetings[consumers];
#else
    store_queue<Output, d_buffers> queues[consumer_waves];
#endif
    ring<stages> barriers;
    ring<2> job_barriers;
    job jobs[2];
};

// Calls work(job) for each of the block's tiles, and gives the job that follows them.
template <class Work>
__device__ __forceinline__ job take_jobs(shared& memory, const routing& route, const Work& work) {
    for (ring_position<2> turn;; turn.advance()) {
        memory.job_barriers.wait(turn);
        // The shuffle tells the compiler that all the lanes agree.
        const job own = shuffle(memory.jobs[turn.stage], 0);
        memory.job_barriers.release(turn);
        if (own.group == route.groups) return own;
        work(own);
    }
}
