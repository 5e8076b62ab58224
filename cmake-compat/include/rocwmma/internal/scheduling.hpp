// Hints to AMD's instruction scheduler. They change no result, so elsewhere they do nothing.
#pragma once

#include "types.hpp"

#if WAVEMMA_TARGET_AMD && !defined(WAVEMMA_EMULATOR)
#define WAVEMMA_ON_AMD(call) call
#else
#define WAVEMMA_ON_AMD(call)
#endif

namespace rocwmma {

struct Barrier {
    WAVEMMA_DEVICE static void exec() { wavemma::synchronize_workgroup(); }
};

// `Mask` names the kinds of instruction that may be moved across it.
template <int32_t Mask = 0>
struct SchedBarrier {
    WAVEMMA_DEVICE static void exec() { WAVEMMA_ON_AMD(__builtin_amdgcn_sched_barrier(Mask)); }
};

using SchedBarrierMma = SchedBarrier<0x8>;
using SchedBarrierVmemRead = SchedBarrier<0x20>;
using SchedBarrierVmemWrite = SchedBarrier<0x40>;
using SchedBarrierDsRead = SchedBarrier<0x100>;
using SchedBarrierDsWrite = SchedBarrier<0x200>;

template <int32_t Priority = 0>
struct SetPrio {
    WAVEMMA_DEVICE static void exec() { WAVEMMA_ON_AMD(__builtin_amdgcn_s_setprio(Priority)); }
};

// The counters' encoding here is gfx9's. The compiler adds every wait that correctness needs.
template <int32_t Memory, int32_t Shared>
struct Waitcnt {
    WAVEMMA_DEVICE static void exec() {
#if ROCWMMA_ARCH_GFX9
        [[maybe_unused]] constexpr int any_exports = 0x70;
        WAVEMMA_ON_AMD(__builtin_amdgcn_s_waitcnt((Memory & 15) | (Memory >> 4) << 14 |
                                                  any_exports | Shared << 8));
#endif
    }
};

template <int32_t Memory>
using WaitVmcnt = Waitcnt<Memory, 15>;
template <int32_t Shared>
using WaitLgkmcnt = Waitcnt<63, Shared>;

}  // namespace rocwmma

#undef WAVEMMA_ON_AMD
