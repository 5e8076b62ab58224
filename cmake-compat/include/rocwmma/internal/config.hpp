// The macros and constants that describe the target. Each macro is 0 or 1, in #if and in C++.
#pragma once

#include "language.hpp"

// 1 if `macro` is defined as 1, and otherwise 0: only then does the pasted name add an argument.
#define WAVEMMA_IS_SET(macro) WAVEMMA_IS_ONE(macro)
#define WAVEMMA_IS_ONE(value) WAVEMMA_CHOOSE(WAVEMMA_COMMA_IF_##value 1, 0, 0)
#define WAVEMMA_COMMA_IF_1 0,
#define WAVEMMA_CHOOSE(...) WAVEMMA_SECOND(__VA_ARGS__)
#define WAVEMMA_SECOND(first, second, ...) second

#define ROCWMMA_ARCH_GFX908 WAVEMMA_IS_SET(__gfx908__)
#define ROCWMMA_ARCH_GFX90A WAVEMMA_IS_SET(__gfx90a__)
#define ROCWMMA_ARCH_GFX942 WAVEMMA_IS_SET(__gfx942__)
#define ROCWMMA_ARCH_GFX950 WAVEMMA_IS_SET(__gfx950__)
#define ROCWMMA_ARCH_GFX1100 WAVEMMA_IS_SET(__gfx1100__)
#define ROCWMMA_ARCH_GFX1101 WAVEMMA_IS_SET(__gfx1101__)
#define ROCWMMA_ARCH_GFX1102 WAVEMMA_IS_SET(__gfx1102__)
#define ROCWMMA_ARCH_GFX1103 WAVEMMA_IS_SET(__gfx1103__)
#define ROCWMMA_ARCH_GFX1150 WAVEMMA_IS_SET(__gfx1150__)
#define ROCWMMA_ARCH_GFX1151 WAVEMMA_IS_SET(__gfx1151__)
#define ROCWMMA_ARCH_GFX1152 WAVEMMA_IS_SET(__gfx1152__)
#define ROCWMMA_ARCH_GFX1153 WAVEMMA_IS_SET(__gfx1153__)
#define ROCWMMA_ARCH_GFX1200 WAVEMMA_IS_SET(__gfx1200__)
#define ROCWMMA_ARCH_GFX1201 WAVEMMA_IS_SET(__gfx1201__)
#define ROCWMMA_ARCH_GFX1250 WAVEMMA_IS_SET(__gfx1250__)
// 1.x had these two.
#define ROCWMMA_ARCH_GFX940 WAVEMMA_IS_SET(__gfx940__)
#define ROCWMMA_ARCH_GFX941 WAVEMMA_IS_SET(__gfx941__)

#define ROCWMMA_ARCH_GFX9                                                                        \
    (ROCWMMA_ARCH_GFX908 || ROCWMMA_ARCH_GFX90A || ROCWMMA_ARCH_GFX942 || ROCWMMA_ARCH_GFX950 || \
     ROCWMMA_ARCH_GFX940 || ROCWMMA_ARCH_GFX941 || WAVEMMA_IS_SET(__gfx9_4_generic__))
#define ROCWMMA_ARCH_GFX11                                                          \
    (ROCWMMA_ARCH_GFX1100 || ROCWMMA_ARCH_GFX1101 || ROCWMMA_ARCH_GFX1102 ||        \
     ROCWMMA_ARCH_GFX1103 || ROCWMMA_ARCH_GFX1150 || ROCWMMA_ARCH_GFX1151 ||        \
     ROCWMMA_ARCH_GFX1152 || ROCWMMA_ARCH_GFX1153 || WAVEMMA_IS_SET(__gfx1154__) || \
     WAVEMMA_IS_SET(__gfx11_generic__))
// Kernels choose their fragments' layout by it, and gfx117x has gfx12's.
#define ROCWMMA_ARCH_GFX12                                                     \
    (ROCWMMA_ARCH_GFX1200 || ROCWMMA_ARCH_GFX1201 || WAVEMMA_TARGET_GFX125X || \
     WAVEMMA_IS_SET(__gfx12_generic__) || WAVEMMA_IS_SET(__gfx1170__) ||       \
     WAVEMMA_IS_SET(__gfx1171__) || WAVEMMA_IS_SET(__gfx1172__) ||             \
     WAVEMMA_IS_SET(__gfx11_7_generic__))
#define ROCWMMA_DEVICE_COMPILE (WAVEMMA_TARGET_AMD || WAVEMMA_TARGET_NVIDIA)
#define ROCWMMA_ARCH_HOST (!ROCWMMA_DEVICE_COMPILE)

#define ROCWMMA_WAVE64_MODE (ROCWMMA_DEVICE_COMPILE && WAVEMMA_WAVE_SIZE == 64)
#define ROCWMMA_WAVE32_MODE (ROCWMMA_DEVICE_COMPILE && WAVEMMA_WAVE_SIZE == 32)
#define ROCWMMA_BLOCK_DIM_16_SUPPORTED 1
#define ROCWMMA_BLOCK_DIM_32_SUPPORTED (ROCWMMA_ARCH_GFX9 || ROCWMMA_ARCH_HOST)
#define ROCWMMA_FP8 (ROCWMMA_ARCH_GFX950 || ROCWMMA_ARCH_GFX12 || ROCWMMA_ARCH_HOST)
#define ROCWMMA_FP8_FNUZ \
    (ROCWMMA_ARCH_GFX940 || ROCWMMA_ARCH_GFX941 || ROCWMMA_ARCH_GFX942 || ROCWMMA_ARCH_HOST)
#if defined(HIP_NO_HALF)
#define ROCWMMA_NO_HALF 1
#else
#define ROCWMMA_NO_HALF 0
#endif

#define ROCWMMA_DEVICE __device__
#define ROCWMMA_HOST __host__
#define ROCWMMA_HOST_DEVICE __host__ __device__
#define ROCWMMA_KERNEL __global__
#define ROCWMMA_INLINE __forceinline__

namespace rocwmma {

struct Constants {
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX908 = 0x908;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX90A = 0x90A;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX942 = 0x942;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX950 = 0x950;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX1100 = 0x1100;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX1101 = 0x1101;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX1102 = 0x1102;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX1103 = 0x1103;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX1150 = 0x1150;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX1151 = 0x1151;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX1152 = 0x1152;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX1153 = 0x1153;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX1200 = 0x1200;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX1201 = 0x1201;
    static constexpr uint32_t AMDGCN_ARCH_ID_GFX1250 = 0x1250;
    static constexpr uint32_t AMDGCN_ARCH_ID_NONE = 0;
    static constexpr uint32_t AMDGCN_CURRENT_ARCH_ID =
        ROCWMMA_ARCH_GFX908 * 0x908 + ROCWMMA_ARCH_GFX90A * 0x90A + ROCWMMA_ARCH_GFX942 * 0x942 +
        ROCWMMA_ARCH_GFX950 * 0x950 + ROCWMMA_ARCH_GFX1100 * 0x1100 +
        ROCWMMA_ARCH_GFX1101 * 0x1101 + ROCWMMA_ARCH_GFX1102 * 0x1102 +
        ROCWMMA_ARCH_GFX1103 * 0x1103 + ROCWMMA_ARCH_GFX1150 * 0x1150 +
        ROCWMMA_ARCH_GFX1151 * 0x1151 + ROCWMMA_ARCH_GFX1152 * 0x1152 +
        ROCWMMA_ARCH_GFX1153 * 0x1153 + ROCWMMA_ARCH_GFX1200 * 0x1200 +
        ROCWMMA_ARCH_GFX1201 * 0x1201 + ROCWMMA_ARCH_GFX1250 * 0x1250;

    static constexpr uint32_t AMDGCN_WAVE_SIZE = WAVEMMA_WAVE_SIZE;
    static constexpr uint32_t AMDGCN_WAVE_SIZE_32 = 32, AMDGCN_WAVE_SIZE_64 = 64;
    static constexpr uint32_t AMDGCN_WAVE_SIZE_NONE = 0;
    static constexpr uint32_t AMDGCN_LDS_MAX_SIZE_BYTES = 65536, AMDGCN_CACHE_LINE_SIZE_BYTES = 64;
    static constexpr uint32_t AMDGCN_DWORD_SIZE_BYTES = 4, AMDGCN_REGISTER_ELEMENT_SIZE_BYTES = 4;
    static constexpr uint32_t AMDGCN_REGISTER_SIZE_BYTES = 4 * AMDGCN_WAVE_SIZE;
};

}  // namespace rocwmma
