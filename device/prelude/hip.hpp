// HIP's keywords, indices and math, for a clang that has the AMDGPU back end but no ROCm.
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

#include "common.hpp"
#include "libc.hpp"
#include "math.hpp"
#include "series.hpp"

// They stand on the rest.
#include "special_math.hpp"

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

__device__ __forceinline__ int __syncthreads_count(int vote) {
    __shared__ int count;
    if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) count = 0;
    __syncthreads();
    if (vote) atomicAdd(&count, 1);
    __syncthreads();
    const int total = count;
    __syncthreads();
    return total;
}
__device__ __forceinline__ int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
__device__ __forceinline__ int __syncthreads_and(int vote) {
    return __syncthreads_count(!vote) == 0;
}

#include <wavemma/detail/restore_macros.hpp>

#if defined(WAVEMMA_PROGRAM)
#include "host/program.hpp"
#endif
