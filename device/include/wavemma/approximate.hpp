// The hardware's own exponential and reciprocal, one instruction each. They are right to two units
// in the last place, and take or give a subnormal number as zero.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/config.hpp"

namespace wavemma::approximate {

WAVEMMA_DEVICE float exp2(float x) {
#if WAVEMMA_TARGET_AMD && !defined(WAVEMMA_EMULATOR)
    return __builtin_amdgcn_exp2f(x);
#elif defined(__CUDA_ARCH__) && !defined(WAVEMMA_EMULATOR)
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#elif defined(__CUDACC__) && !defined(WAVEMMA_EMULATOR)
    return exp2f(x);
#else
    return __builtin_exp2f(x);
#endif
}

WAVEMMA_DEVICE float reciprocal(float x) {
#if WAVEMMA_TARGET_AMD && !defined(WAVEMMA_EMULATOR)
    return __builtin_amdgcn_rcpf(x);
#elif defined(__CUDA_ARCH__) && !defined(WAVEMMA_EMULATOR)
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return 1 / x;
#endif
}

}  // namespace wavemma::approximate

#include "detail/restore_macros.hpp"
