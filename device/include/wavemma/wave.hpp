// A thread's place in its wave and workgroup, and how it meets the others.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/config.hpp"

namespace wavemma {

// This thread's index within its wave.
WAVEMMA_DEVICE int lane_id() {
#if WAVEMMA_INLINE_PTX
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
#elif WAVEMMA_TARGET_NVIDIA
    const unsigned lane = wavemma_emulator::lane();
#elif WAVEMMA_TARGET_AMD
#if defined(__SPIRV__)
    // The device decides the wave's size, after fragments have been laid out.
    if (__builtin_amdgcn_wavefrontsize() != WAVEMMA_WAVE_SIZE) __builtin_trap();
#endif
    unsigned lane = __builtin_amdgcn_mbcnt_lo(~0u, 0u);
    if constexpr (WAVEMMA_WAVE_SIZE == 64) lane = __builtin_amdgcn_mbcnt_hi(~0u, lane);
#else
    const unsigned lane = 0;
#endif
    return int(lane % WAVEMMA_WAVE_SIZE);
}

// Waits for the wave's lanes, and lets each see what the others wrote before.
WAVEMMA_DEVICE void synchronize_wave() {
#if WAVEMMA_TARGET_NVIDIA
    __syncwarp();
#elif WAVEMMA_TARGET_AMD
    // The lanes are in lockstep: these only hold the compiler back.
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
}

// Waits for the workgroup's threads, and lets each see what the others wrote before.
WAVEMMA_DEVICE void synchronize_workgroup() {
#if WAVEMMA_TARGET_NVIDIA
    __syncthreads();
#elif WAVEMMA_TARGET_AMD
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
#endif
}

namespace detail {

// The rendezvous around a load. On AMD hardware even the compiler need not be held back, and
// holding it would keep it from pairing and reordering the loads of neighbouring fragments.
WAVEMMA_DEVICE void meet_for_load() {
#if WAVEMMA_TARGET_NVIDIA || defined(WAVEMMA_EMULATOR)
    synchronize_wave();
#endif
}

// The one before a load lets it see the other lanes' writes, so the emulator, to which each
// rendezvous is dear, goes without it where the memory cannot be written.
WAVEMMA_DEVICE void meet_before_load([[maybe_unused]] const void* data) {
#if defined(WAVEMMA_EMULATOR)
    if (wavemma_emulator::is_read_only(data)) return;
#endif
    meet_for_load();
}

// The wave's column and row among its workgroup's waves.
WAVEMMA_DEVICE int wave_x() {
#if WAVEMMA_TARGET_NVIDIA
    return int(threadIdx.x / WAVEMMA_WAVE_SIZE);
#elif WAVEMMA_TARGET_AMD
    return int(__builtin_amdgcn_workitem_id_x() / WAVEMMA_WAVE_SIZE);
#else
    return 0;
#endif
}

WAVEMMA_DEVICE int wave_y() {
#if WAVEMMA_TARGET_NVIDIA
    return int(threadIdx.y);
#elif WAVEMMA_TARGET_AMD
    return int(__builtin_amdgcn_workitem_id_y());
#else
    return 0;
#endif
}

WAVEMMA_DEVICE word shuffle_word(word value, [[maybe_unused]] int lane) {
#if WAVEMMA_TARGET_NVIDIA
    return __shfl_sync(~0u, value, lane);
#elif WAVEMMA_TARGET_AMD && (WAVEMMA_WAVE_SIZE == 32 || !WAVEMMA_TARGET_RDNA)
    return word(__builtin_amdgcn_ds_bpermute(4 * lane, int(value)));
#elif WAVEMMA_TARGET_AMD && WAVEMMA_TARGET_MATRIX_CORES
    // RDNA's permute stays within each half of a 64-lane wave.
    const int self = lane_id(), address = 4 * ((lane & 31) | (self & 32));
    const int swapped = int(__builtin_amdgcn_permlane64(value));
    const int near = __builtin_amdgcn_ds_bpermute(address, int(value));
    const int far = __builtin_amdgcn_ds_bpermute(address, swapped);
    return word((lane ^ self) & 32 ? far : near);
#elif WAVEMMA_TARGET_AMD
    // Before RDNA 3, nothing but a scalar read crosses between the halves.
    word result = 0;
    for (int source = 0; source < 64; ++source) {
        const word read = word(__builtin_amdgcn_readlane(int(value), source));
        result = source == lane ? read : result;
    }
    return result;
#else
    return value;
#endif
}

}  // namespace detail

// The `value` of `lane`. Every lane of the wave must call it.
template <class Type>
WAVEMMA_DEVICE Type shuffle(const Type& value, int lane) {
    detail::word words[(sizeof(Type) + 3) / 4] = {};
    detail::copy_bytes<sizeof(Type)>(words, &value);
    WAVEMMA_UNROLL
    for (detail::word& part : words) part = detail::shuffle_word(part, lane);
    return detail::read_as<Type>(words);
}

}  // namespace wavemma

#include "detail/restore_macros.hpp"
