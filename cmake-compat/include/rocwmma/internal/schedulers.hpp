// Which waves share a fragment: wavemma's schedulers, under rocWMMA's spellings.
#pragma once

#include "types.hpp"

namespace rocwmma {
namespace detail {

template <class Native>
struct scheduler_over {
    using native = Native;

    WAVEMMA_DEVICE static uint32_t waveIndex() { return uint32_t(Native::wave_index()); }
    WAVEMMA_HOST_DEVICE static constexpr uint32_t waveCount() { return Native::wave_count; }
};

// The scheduler of a cooperative fragment whose layout was changed. Its elements stay where they
// were loaded, so it must not pass for a fragment that was loaded in the new layout.
using wavemma::detail::crosswise, wavemma::detail::is_crosswise;

// One wave holds the tile, in the order that is quickest to move and with no copies.
struct whole_wave : wavemma::detail::shared_by<1> {
    WAVEMMA_DEVICE static int wave_index() { return 0; }
};

}  // namespace detail

namespace fragment_scheduler {

struct default_schedule : detail::scheduler_over<wavemma::fragment_scheduler::default_schedule> {};

#define WAVEMMA_SCHEDULER(name)                   \
    template <uint32_t TBlockX, uint32_t TBlockY> \
    struct name : detail::scheduler_over<wavemma::fragment_scheduler::name<TBlockX, TBlockY>> {}
WAVEMMA_SCHEDULER(coop_row_major_2d);
WAVEMMA_SCHEDULER(coop_col_major_2d);
WAVEMMA_SCHEDULER(coop_row_slice_2d);
WAVEMMA_SCHEDULER(coop_col_slice_2d);
#undef WAVEMMA_SCHEDULER

template <uint32_t TBlockX, uint32_t TBlockY, uint32_t WaveIdx = 0>
struct single
    : detail::scheduler_over<wavemma::fragment_scheduler::single<TBlockX, TBlockY, WaveIdx>> {};

}  // namespace fragment_scheduler

namespace detail {

template <class Scheduler>
inline constexpr bool is_single = false;
template <uint32_t BlockX, uint32_t BlockY, uint32_t Wave>
inline constexpr bool is_single<fragment_scheduler::single<BlockX, BlockY, Wave>> = true;

}  // namespace detail

template <class Scheduler, class = void>
struct scheduler_traits {
    static constexpr bool is_valid = false, is_cooperative = false;
};

template <class Scheduler>
struct scheduler_traits<Scheduler, decltype(void(Scheduler::native::wave_count))> {
    static constexpr bool is_valid = true, is_cooperative = Scheduler::native::is_cooperative;
    static constexpr uint32_t WaveCount = Scheduler::waveCount();
    // Whether some waves take no part.
    static constexpr bool RangeCheck = detail::is_single<Scheduler>;
};

}  // namespace rocwmma
