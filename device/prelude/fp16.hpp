// Stands for <hip/hip_fp16.h>.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "narrow.hpp"

WAVEMMA_NARROW(__half, unsigned short, __x, convert);
WAVEMMA_NARROW_FUNCTIONS(__half, __half2, half)

using half = __half;
using half2 = __half2;

#include <wavemma/detail/restore_macros.hpp>
