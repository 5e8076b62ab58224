// Giving each warp group, of four consecutive waves, a role of its own and registers to suit it.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../wave.hpp"
#include "hopper.hpp"

namespace wavemma::warp_group {

inline constexpr int waves = 4, threads = 128;

// The group's index in a one-dimensional workgroup. The shuffle tells the compiler that all the
// lanes agree, which keeps descriptors in uniform registers.
WAVEMMA_DEVICE int index() { return shuffle(int(threadIdx.x / 32), 0) / waves; }

// The wave's index in its group. It holds the 16 rows from 16 * wave() on.
WAVEMMA_DEVICE int wave() { return shuffle(int(threadIdx.x / 32), 0) % waves; }

// Hands registers back, or takes more, as the first step of a group's role. The counts of all the
// groups may not exceed what the kernel was launched with.
template <int Count>
WAVEMMA_DEVICE void lower_registers() {
    detail::hopper::lower_registers<Count>();
}

template <int Count>
WAVEMMA_DEVICE void raise_registers() {
    detail::hopper::raise_registers<Count>();
}

}  // namespace wavemma::warp_group

#include "../detail/restore_macros.hpp"
