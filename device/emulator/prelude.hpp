// Lets the host run a kernel's unchanged source: HIP's language, and the target's builtins as calls
// into the emulator. The matrix builtins are generated from the catalogue.
//
// With WAVEMMA_FRONT_END, clang reads it as HIP or CUDA. Without, any compiler reads it as plain
// C++.
#pragma once

#if defined(WAVEMMA_FRONT_END)
// The host writes it for each target.
#include "target.hpp"

#include "../prelude/keywords.hpp"
#include "libc.hpp"
#endif

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "abi.hpp"

#if defined(__clang__)
// A barrier or a vote in each of two branches must stay two calls.
#define __forceinline__ inline __attribute__((nomerge))
#else
#define __forceinline__ inline
#endif

#if !defined(WAVEMMA_FRONT_END)
// Its macros would make the C library's headers take this compiler for a GPU's.
#include "target.hpp"

#include "entries.hpp"

#define __host__
#define __device__
// Nothing else is visible, which is how the kernels of a source are listed.
#define __global__ __attribute__((visibility("default")))
#define __constant__
#define __grid_constant__
// One host thread runs one block at a time. `used` keeps the compiler from taking an array that is
// never written for zeros.
#define __shared__ thread_local __attribute__((used))
#define __noinline__
#define __launch_bounds__(...)

// These expand in the user's source, under the user's macros.
[[gnu::always_inline]] inline auto* wavemma_state() { return wavemma_emulator::state(); }
#define threadIdx (wavemma_state()->wavemma_thread)
#define blockIdx (wavemma_state()->wavemma_block)
#define blockDim (wavemma_state()->wavemma_block_size)
#define gridDim (wavemma_state()->wavemma_grid_size)
#endif

#include "../prelude/platform.hpp"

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

__device__ inline int __syncthreads_count(int vote) {
    return int(wavemma_emulator::send(wavemma_emulator::operation::block_barrier, 1, vote != 0));
}
__device__ inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
__device__ inline int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
// For NVIDIA clang has a builtin of this name.
#define __syncthreads wavemma_syncthreads
__device__ __forceinline__ void __syncthreads() { __syncthreads_count(0); }
__device__ inline long long clock64() { return 1000ll * clock(); }

// What the shared part of the prelude stands on.
namespace wavemma_prelude {

using wavemma_emulator::ballot;
using wavemma_emulator::lane;
using wavemma_emulator::shuffle;
using wavemma_emulator::wave_barrier;

// The front end's code is searched for its atomics, and g++ reports its own.
template <class Type>
__device__ Type* atomically(Type* address) {
#if defined(WAVEMMA_CHECKS) && defined(__clang__) && !defined(WAVEMMA_FRONT_END)
    wavemma_emulator::check_atomic(address, sizeof(Type));
#endif
    return address;
}

}  // namespace wavemma_prelude

#include "../prelude/common.hpp"
#include "../prelude/special_math.hpp"

#if defined(WAVEMMA_FRONT_END)
#define WAVEMMA_THREAD_IDX(axis) wavemma_emulator::state()->wavemma_thread.axis
#define WAVEMMA_BLOCK_IDX(axis) wavemma_emulator::state()->wavemma_block.axis
#define WAVEMMA_BLOCK_DIM(axis) wavemma_emulator::state()->wavemma_block_size.axis
#define WAVEMMA_GRID_DIM(axis) wavemma_emulator::state()->wavemma_grid_size.axis
#include "../prelude/indices.hpp"
#else
#include "has_builtin.hpp"
#endif

// The builtins' vectors only carry bits, so any 16-bit type serves where the compiler has none.
#if !defined(__FLT16_MAX__) && !defined(WAVEMMA_FRONT_END)
#define _Float16 char16_t
#endif
#if !defined(__clang__) || __clang_major__ < 17
#define __bf16 char16_t
#define __fp16 char16_t
#endif

// The host writes it for each target.
#include "matrix_builtins.hpp"

#if defined(__CUDACC__)
__device__ inline void __nanosleep(unsigned) { wavemma_emulator::give_way(); }
__device__ inline void __trap() { __builtin_trap(); }
__device__ inline size_t __cvta_generic_to_shared(const void* pointer) {
    return unsigned(size_t(pointer));
}
__device__ inline void* __cvta_shared_to_generic(size_t address) {
    return wavemma_emulator::in_shared(address);
}
__device__ inline size_t __cvta_generic_to_global(const void* pointer) { return size_t(pointer); }
#if __CUDA_ARCH__ >= 900 || !defined(__CUDA_ARCH__)
// The size goes into the kernel's alignment, the one attribute that both compilers let carry a
// constant expression. What is not a row of at most 8 counts as 9, which the emulator refuses.
#define WAVEMMA_CLUSTER(x, y, z, ...) \
    __attribute__((aligned(64 << ((x) > 8 || (y) * (z) > 1 ? 9 : (x)))))
#define __cluster_dims__(...) WAVEMMA_CLUSTER(__VA_ARGS__, 1, 1, 1)
#endif
#else
#include "../prelude/runtime_macros.hpp"
#include "amd.hpp"

#include "../prelude/amd_functions.hpp"
#endif

#if defined(WAVEMMA_PROGRAM)
#include "../prelude/host/program.hpp"
#include "bfloat.hpp"
// clang registers only a source that has a kernel or a variable, and others may call into this one.
static __device__ __attribute__((used)) char wavemma_mark;
#elif defined(WAVEMMA_FRONT_END) && defined(__CUDACC__)
#include "../prelude/cuda_runtime.hpp"
#endif
