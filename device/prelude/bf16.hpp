// Stands for <hip/hip_bf16.h> and <hip/hip_bfloat16.h>.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "narrow.hpp"

#if !defined(_HIP_BFLOAT16_H_)
WAVEMMA_NARROW(hip_bfloat16, unsigned short, data, convert);
#endif
#if !defined(_HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_)
WAVEMMA_NARROW(__hip_bfloat16, unsigned short, __x, convert);
WAVEMMA_NARROW_FUNCTIONS(__hip_bfloat16, __hip_bfloat162, bfloat16)
#endif

#include <wavemma/detail/restore_macros.hpp>
