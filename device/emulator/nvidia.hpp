// CUDA's wave functions.
#pragma once

#include "abi.hpp"

inline void __syncwarp(unsigned = ~0u) { wavemma_emulator::wave_barrier(); }

inline unsigned __shfl_sync(unsigned, unsigned value, int lane) {
    return unsigned(wavemma_emulator::shuffle(value, unsigned(lane)));
}
