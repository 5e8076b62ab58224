// Which waves of a workgroup share a fragment's loads and stores.
//
// BlockX and BlockY are the workgroup's size in threads, and must match the launch.
#pragma once

#include "detail/hide_macros.hpp"

#include "wave.hpp"

namespace wavemma {
namespace detail {

template <int Waves, int ThreadsX = 1, int ThreadsY = 1>
struct shared_by {
    // The smallest workgroup that has all those waves.
    static constexpr int threads_x = ThreadsX, threads_y = ThreadsY;
    static constexpr bool is_cooperative = true;
    // The host pass of a kernel for 32-lane waves sees workgroups of half a wave.
    static constexpr int wave_count = greatest(Waves, 1);
    WAVEMMA_DEVICE static bool takes_part() { return true; }
};

}  // namespace detail

namespace fragment_scheduler {

// Each wave holds a whole tile of its own. Only such fragments can be multiplied.
struct default_schedule : detail::shared_by<1> {
    static constexpr bool is_cooperative = false;
    WAVEMMA_DEVICE static int wave_index() { return 0; }
};

// All the waves, numbered along y first.
template <int BlockX, int BlockY = 1>
struct coop_row_major_2d : detail::shared_by<BlockX / WAVEMMA_WAVE_SIZE * BlockY, BlockX, BlockY> {
    WAVEMMA_DEVICE static int wave_index() {
        return detail::wave_x() * BlockY + (BlockY > 1 ? detail::wave_y() : 0);
    }
};

// All the waves, numbered along x first.
template <int BlockX, int BlockY = 1>
struct coop_col_major_2d : detail::shared_by<BlockX / WAVEMMA_WAVE_SIZE * BlockY, BlockX, BlockY> {
    WAVEMMA_DEVICE static int wave_index() {
        return (BlockY > 1 ? detail::wave_y() : 0) * (BlockX / WAVEMMA_WAVE_SIZE) +
               detail::wave_x();
    }
};

// The waves with the same x.
template <int BlockX, int BlockY = 1>
struct coop_row_slice_2d : detail::shared_by<BlockY, 1, BlockY> {
    WAVEMMA_DEVICE static int wave_index() { return detail::wave_y(); }
};

// The waves with the same y.
template <int BlockX, int BlockY = 1>
struct coop_col_slice_2d : detail::shared_by<BlockX / WAVEMMA_WAVE_SIZE, BlockX> {
    WAVEMMA_DEVICE static int wave_index() { return detail::wave_x(); }
};

// One wave, counted along x first, moves the whole tile; the others touch no memory.
template <int BlockX, int BlockY = 1, int Wave = 0>
struct single : detail::shared_by<1, BlockX, BlockY> {
    WAVEMMA_DEVICE static int wave_index() { return 0; }
    WAVEMMA_DEVICE static bool takes_part() {
        return coop_col_major_2d<BlockX, BlockY>::wave_index() == Wave;
    }
};

}  // namespace fragment_scheduler
}  // namespace wavemma

#include "detail/restore_macros.hpp"
