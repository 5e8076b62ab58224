// Lets the host's C++ compiler take a kernel's unchanged source: HIP's language, and the target's
// builtins as calls into the emulator. The matrix builtins are generated from the catalogue.
#pragma once

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "abi.hpp"

#define __host__
#define __device__
// Nothing else is visible, which is how the kernels of a source are listed.
#define __global__ __attribute__((visibility("default")))
#define __constant__
#define __grid_constant__
// One host thread runs one block at a time. `used` keeps the compiler from taking an array that is
// never written for zeros.
#define __shared__ thread_local __attribute__((used))
#if defined(__clang__)
// A barrier or a vote in each of two branches must stay two calls.
#define __forceinline__ inline __attribute__((nomerge))
#else
#define __forceinline__ inline
#endif
#define __noinline__
#define __launch_bounds__(...)

// These expand in the user's source, under the user's macros.
[[gnu::always_inline]] inline auto* wavemma_state() { return wavemma_emulator::state(); }
#define threadIdx (wavemma_state()->wavemma_thread)
#define blockIdx (wavemma_state()->wavemma_block)
#define blockDim (wavemma_state()->wavemma_block_size)
#define gridDim (wavemma_state()->wavemma_grid_size)

// The C library declares these names, and does not define them.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf

inline int __syncthreads_count(int vote) {
    return int(wavemma_emulator::send(wavemma_emulator::operation::block_barrier, 1, vote != 0));
}
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
inline int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
__forceinline__ void __syncthreads() { __syncthreads_count(0); }

// What the shared part of the prelude stands on.
namespace wavemma_prelude {

using wavemma_emulator::ballot;
using wavemma_emulator::lane;
using wavemma_emulator::shuffle;
using wavemma_emulator::wave_barrier;

template <class Type>
Type* atomically(Type* address) {
#if defined(WAVEMMA_CHECKS)
    wavemma_emulator::check_atomic(address, sizeof(Type));
#endif
    return address;
}

}  // namespace wavemma_prelude

#include "../prelude/common.hpp"

// The builtins' vectors only carry bits, so any 16-bit type serves where the compiler has none.
#if !defined(__FLT16_MAX__)
#define _Float16 char16_t
#endif
#if !defined(__clang__) || __clang_major__ < 17
#define __bf16 char16_t
#define __fp16 char16_t
#endif

// The host writes it for each target.
#include "target.hpp"

#include "../prelude/platform.hpp"
#include "has_builtin.hpp"

#if defined(__CUDA_ARCH__)
inline void __nanosleep(unsigned) { wavemma_emulator::give_way(); }
inline void __trap() { __builtin_trap(); }
#if __CUDA_ARCH__ >= 900
// The size goes into the kernel's alignment, the one attribute that both compilers let carry a
// constant expression. What is not a row of at most 8 counts as 9, which the emulator refuses.
#define WAVEMMA_CLUSTER(x, y, z, ...) \
    __attribute__((aligned(64 << ((x) > 8 || (y) * (z) > 1 ? 9 : (x)))))
#define __cluster_dims__(...) WAVEMMA_CLUSTER(__VA_ARGS__, 1, 1, 1)
#endif
#else
#include "../prelude/runtime_macros.hpp"
#include "amd.hpp"
#endif
