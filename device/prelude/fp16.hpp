// Stands for <hip/hip_fp16.h>.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "narrow.hpp"

// hipRTC has some of these types built in, under the guards of HIP's own headers.
#if !defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP16_H)
WAVEMMA_NARROW(__half, unsigned short, __x, convert);
WAVEMMA_NARROW_FUNCTIONS(__half, __half2, half)

using half = __half;
using half2 = __half2;
#endif

#include <wavemma/detail/restore_macros.hpp>
