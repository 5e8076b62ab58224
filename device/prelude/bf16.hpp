// Stands for <hip/hip_bf16.h> and <hip/hip_bfloat16.h>.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "narrow.hpp"

WAVEMMA_NARROW(hip_bfloat16, unsigned short, data, convert);
WAVEMMA_NARROW(__hip_bfloat16, unsigned short, __x, convert);
WAVEMMA_NARROW_FUNCTIONS(__hip_bfloat16, __hip_bfloat162, bfloat16)

#include <wavemma/detail/restore_macros.hpp>
