// HIP's language and types, which rocWMMA's header brings in: from HIP's own headers where they are
// in use, and otherwise from wavemma's prelude.
#pragma once

#include <wavemma/detail/config.hpp>

#if (defined(__HIPCC_RTC__) || defined(__CUDACC_RTC__)) && !defined(WAVEMMA_EMULATOR)
#define WAVEMMA_HAS_STANDARD_LIBRARY 0
#else
#define WAVEMMA_HAS_STANDARD_LIBRARY 1
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#endif

// That the headers can be found is not enough: without clang's wrapper they do not compile.
#if WAVEMMA_HAS_STANDARD_LIBRARY && !defined(WAVEMMA_EMULATOR) && \
    (defined(__CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__) ||           \
     (defined(__HIP_PLATFORM_AMD__) && !defined(__HIP__))) &&     \
    __has_include(<hip/hip_runtime.h>)
#define WAVEMMA_HAS_HIP_HEADERS 1
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#else
#define WAVEMMA_HAS_HIP_HEADERS 0
#endif
#if defined(WAVEMMA_PROGRAM)
#include <ostream>
#endif

#if WAVEMMA_HAS_HIP_HEADERS
// Older versions have no fp8, and fragments of the other types work all the same.
#if __has_include(<hip/hip_fp16.h>) && !defined(HIP_NO_HALF)
#include <hip/hip_fp16.h>
#endif
#if __has_include(<hip/hip_bfloat16.h>)
#include <hip/hip_bfloat16.h>
#endif
#if __has_include(<hip/hip_fp8.h>) && !defined(HIP_NO_HALF)
#include <hip/hip_fp8.h>
#endif
#elif defined(__NVCC__) && !defined(__CUDACC_RTC__) && !defined(WAVEMMA_EMULATOR)
#include <cuda_fp16.h>
#elif defined(__CUDACC_RTC__) || defined(WAVEMMA_EMULATOR)
#include <wavemma-internal/prelude/fp8.hpp>
#elif defined(__HIP__) && !defined(__HIPCC_RTC__)
#if !defined(WAVEMMA_PRELUDE_LIBRARY)
#define WAVEMMA_PRELUDE_LIBRARY
#endif
#if __has_include(<wavemma-internal/prelude/hip.hpp>)
#include <wavemma-internal/prelude/hip.hpp>
// The narrow floats stand on it.
#include <wavemma-internal/prelude/fp8.hpp>
#else
// Where a checkout has them.
#include "../../../../device/prelude/hip.hpp"
// The narrow floats stand on it.
#include "../../../../device/prelude/fp8.hpp"
#endif
#endif

#if defined(__HIPCC_RTC__)
#include <wavemma/detail/fixed_integers.hpp>
#endif

// Kernels that were written for AMD's compiler name its builtins for their indices.
#if (defined(__CUDACC__) || WAVEMMA_TARGET_NVIDIA) && !defined(__builtin_amdgcn_workitem_id_x)
#include <wavemma/detail/amd_indices.hpp>
#endif

// And its attribute for their size.
#if defined(amdgpu_flat_work_group_size)
#elif defined(WAVEMMA_EMULATOR) && !defined(WAVEMMA_FRONT_END)
#define amdgpu_flat_work_group_size(fewest, most) used
#elif defined(__CUDACC__)
#define amdgpu_flat_work_group_size(fewest, most) launch_bounds(most)
#endif
