// What hipcc defines besides the compiler's own macros. It comes before every other header.
#pragma once

#include <wavemma/generated/target.hpp>

#if defined(__CUDACC__)
#if !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_NVIDIA__ 1
#endif
#else
#if !defined(__HIP_PLATFORM_AMD__)
#define __HIP_PLATFORM_AMD__ 1
#endif
// clang 22 dropped these, and an `#if` would take them for zero. Before that, testing them warns.
#if __clang_major__ >= 22 || defined(WAVEMMA_EMULATOR)
#undef __AMDGCN_WAVEFRONT_SIZE__
#undef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE__ WAVEMMA_WAVE_SIZE
#define __AMDGCN_WAVEFRONT_SIZE WAVEMMA_WAVE_SIZE
#endif
#endif
