// Lets the host's C++ compiler take a kernel's unchanged source: HIP's language, and the target's
// builtins as calls into the emulator. The matrix builtins are generated from the catalogue.
#pragma once

#include <math.h>

#include "abi.hpp"

#define __host__
#define __device__
#define __global__
#define __constant__
#define __grid_constant__
// One host thread runs one block at a time.
#define __shared__ thread_local
#define __forceinline__ inline
#define __launch_bounds__(...)

#include "../prelude/common.hpp"

#define threadIdx (wavemma_emulator::running->thread)
#define blockIdx (wavemma_emulator::running->block)
#define blockDim (wavemma_emulator::running->block_size)
#define gridDim (wavemma_emulator::running->grid_size)
#define __expf expf

inline void __syncthreads() { wavemma_emulator::block_barrier(); }

// The builtins' vectors only carry bits, so any 16-bit type serves where the compiler has none.
#if !defined(__FLT16_MAX__)
#define _Float16 char16_t
#endif
#if !defined(__clang__) || __clang_major__ < 17
#define __bf16 char16_t
#define __fp16 char16_t
#endif

#include "wavemma-target.hpp"

#if defined(__CUDA_ARCH__)
#include "nvidia.hpp"
#else
#include "amd.hpp"
#endif
