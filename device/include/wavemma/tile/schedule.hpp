// The order in which a wave's instructions run, for kernels that overlap loads with multiplies.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../detail/catalogue.hpp"
#include "../wave.hpp"

namespace wavemma {

// Calls body(i) for each i under Count, where `i.value` is a constant. Mark a lambda
// WAVEMMA_INLINE, or the fragments that it touches may go to scratch memory.
template <int Count, class Body>
WAVEMMA_DEVICE void unroll(const Body& body) {
    detail::static_for<Count>(body);
}

// A fragment that lives from one pass of a loop to the next, kept as whole registers. clang would
// otherwise take its narrow elements apart, and put them together again, on every pass.
template <class Fragment>
class carried {
#if WAVEMMA_TARGET_AMD
    using words = typename detail::builtin_vector<detail::word, sizeof(Fragment)>::type;
#else
    struct words {
        detail::word all[sizeof(Fragment) / 4];
    };
#endif
    words held;

public:
    WAVEMMA_DEVICE void set(const Fragment& tile) { held = detail::bit_cast<words>(tile); }
    WAVEMMA_DEVICE Fragment get() const { return detail::bit_cast<Fragment>(words(held)); }
};

// AMD's compiler moves no instruction across this. NVIDIA's has no such hint.
WAVEMMA_DEVICE void keep_order() {
#if WAVEMMA_TARGET_AMD
    __builtin_amdgcn_sched_barrier(0);
#endif
}

// Which of the waves on one SIMD goes first: the highest, from 0, where all start, to 3. AMD only.
template <int Priority>
WAVEMMA_DEVICE void set_priority() {
#if WAVEMMA_TARGET_AMD
    keep_order();
    __builtin_amdgcn_s_setprio(Priority);
    keep_order();
#endif
}

// As synchronize_workgroup, for shared memory alone: global loads stay in flight across it.
WAVEMMA_DEVICE void synchronize_shared() {
#if defined(__gfx950__)
    // lgkmcnt(0). At the top of a loop that only direct copies precede, clang 22 drops the fence's.
    __builtin_amdgcn_s_waitcnt(0xC07F);
#endif
#if WAVEMMA_TARGET_AMD && (__clang_major__ >= 19 || defined(WAVEMMA_EMULATOR))
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local");
#else
    synchronize_workgroup();
#endif
}

// `value`, which the whole wave shares, in a scalar register where the target has them.
WAVEMMA_DEVICE int uniform(int value) {
#if WAVEMMA_TARGET_AMD
    return int(__builtin_amdgcn_readfirstlane(value));
#else
    return value;
#endif
}

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
