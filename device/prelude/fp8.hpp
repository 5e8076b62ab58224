// Stands for <hip/hip_fp8.h>, whose types saturate.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "bf16.hpp"
#include "fp16.hpp"

#if !defined(_HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP8_H_)
#define WAVEMMA_FP8_STAND_INS
using __hip_fp8_storage_t = unsigned char;

WAVEMMA_NARROW(__hip_fp8_e4m3, __hip_fp8_storage_t, __x, saturate);
WAVEMMA_NARROW(__hip_fp8_e5m2, __hip_fp8_storage_t, __x, saturate);
WAVEMMA_NARROW(__hip_fp8_e4m3_fnuz, __hip_fp8_storage_t, __x, saturate);
WAVEMMA_NARROW(__hip_fp8_e5m2_fnuz, __hip_fp8_storage_t, __x, saturate);
#endif

#include <wavemma/detail/restore_macros.hpp>
