// Shared memory that a kernel reads though nothing fills it, since no result depends on it.
#pragma once

#include <wavemma/tile.hpp>

// The emulator would take such a read for a fault, so there it is filled with NaN, which shows in
// any result that does depend on it. A barrier must follow.
template <class Memory>
__device__ __forceinline__ void leave_undefined([[maybe_unused]] Memory& memory) {
#if defined(WAVEMMA_EMULATOR)
    if (threadIdx.x == 0) memset(&memory, 0xFF, sizeof(memory));
#endif
}
