// Stands for <hip/hip_fp16.h>.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "narrow.hpp"

// hipRTC has some of these types built in, under the guards of HIP's own headers.
#if !defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP16_H)
struct __half_raw {
    union {
#if defined(__FLT16_MAX__) && !defined(__CUDACC__)
        _Float16 data;
#endif
        unsigned short x;
    };
};
struct alignas(4) __half2_raw {
#if defined(__CUDACC__)
    unsigned short x, y;
#else
    __half_raw x, y;
#endif
};
WAVEMMA_NARROW_AND_PAIR(__half, __half2);
WAVEMMA_HOST_DEVICE __half2 __half2half2(__half x) { return {x, x}; }

#define WAVEMMA_ONE __half
#define WAVEMMA_TWO __half2
#define WAVEMMA_SPELLED(before, after) before##half##after
#include "narrow_functions.hpp"

WAVEMMA_DEVICE float amd_mixed_dot(__half2 a, __half2 b, float c, bool saturates) {
    const float total = float(double(a.x) * double(b.x) + double(a.y) * double(b.y) + c);
    return saturates ? __saturatef(total) : total;
}

using half = __half;
using half2 = __half2;
#endif

#include <wavemma/detail/restore_macros.hpp>
