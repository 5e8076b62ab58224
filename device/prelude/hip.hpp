// HIP's keywords, indices and math, for a clang that has the AMDGPU back end but no ROCm.
// The vector types and most functions come with WAVEMMA_PRELUDE_LIBRARY. The Rust host leaves that
// out for a source that names none of them.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "keywords.hpp"
#include "platform.hpp"
#include "runtime_macros.hpp"

#define __forceinline__ inline __attribute__((always_inline))

// What the shared part of the prelude stands on. The lanes are in lockstep, and need no masks.
namespace wavemma_prelude {

__device__ __forceinline__ unsigned lane() {
    const unsigned low = __builtin_amdgcn_mbcnt_lo(~0u, 0);
    return WAVEMMA_WAVE_SIZE == 64 ? __builtin_amdgcn_mbcnt_hi(~0u, low) : low;
}

__device__ __forceinline__ unsigned long long ballot(bool vote, unsigned long long) {
#if WAVEMMA_WAVE_SIZE == 64
    return __builtin_amdgcn_ballot_w64(vote);
#else
    return __builtin_amdgcn_ballot_w32(vote);
#endif
}

__device__ __forceinline__ unsigned shuffle(unsigned value, unsigned source, unsigned long long) {
#if WAVEMMA_WAVE_SIZE == 64 && !defined(__GFX9__)
    // RDNA's permute stays within each half of a 64-lane wave.
    unsigned result = 0;
    for (unsigned other = 0; other < 64; ++other) {
        const unsigned read = __builtin_amdgcn_readlane(value, other);
        result = other == source ? read : result;
    }
    return result;
#else
    return __builtin_amdgcn_ds_bpermute(4 * source, value);
#endif
}

__device__ __forceinline__ void wave_barrier(unsigned long long) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

template <class Type>
__device__ __forceinline__ Type* atomically(Type* address) {
    return address;
}

}  // namespace wavemma_prelude

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#if defined(NDEBUG)
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __builtin_trap())
#endif

#include "common.hpp"

// The grid's size is counted in threads.
#define WAVEMMA_GRID_DIM(axis) \
    __builtin_amdgcn_grid_size_##axis() / __builtin_amdgcn_workgroup_size_##axis()
#define WAVEMMA_THREAD_IDX(axis) __builtin_amdgcn_workitem_id_##axis()
#define WAVEMMA_BLOCK_IDX(axis) __builtin_amdgcn_workgroup_id_##axis()
#define WAVEMMA_BLOCK_DIM(axis) __builtin_amdgcn_workgroup_size_##axis()
#include "indices.hpp"

__device__ __forceinline__ long long clock64() { return (long long)__builtin_readcyclecounter(); }

#include "amd_functions.hpp"

__device__ __forceinline__ void __syncthreads() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#if defined(WAVEMMA_PRELUDE_LIBRARY)
#include "block_votes.hpp"
#include "libc.hpp"
#include "math.hpp"
#include "series.hpp"
#include "special_math.hpp"
#endif

#include <wavemma/detail/restore_macros.hpp>

#if defined(WAVEMMA_PROGRAM)
#include "host/program.hpp"
#endif
