// Stands for <hip/hip_runtime.h>. The run-time compilers take no host code.
#pragma once

#include "runtime_macros.hpp"

#if (defined(__HIP__) || defined(__CUDA__)) && defined(__clang__) && !defined(__HIPCC_RTC__) && \
    (!defined(WAVEMMA_EMULATOR) || defined(WAVEMMA_FRONT_END))
#include "host/runtime.hpp"
#endif
