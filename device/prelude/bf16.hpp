// Stands for <hip/hip_bf16.h> and <hip/hip_bfloat16.h>.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "narrow.hpp"

#if !defined(_HIP_BFLOAT16_H_)
struct hip_bfloat16 {
    enum truncate_t { truncate };

    WAVEMMA_NARROW_MEMBERS(hip_bfloat16, unsigned short, data, convert, explicit)
    WAVEMMA_HOST_DEVICE explicit hip_bfloat16(float value, truncate_t)
        : data(static_cast<unsigned short>(wavemma::detail::bit_cast<unsigned>(value) >> 16 |
                                           (value != value))) {}
    WAVEMMA_HOST_DEVICE hip_bfloat16& operator=(float value) { return *this = hip_bfloat16(value); }

    template <class... Truncate>
    WAVEMMA_HOST_DEVICE static hip_bfloat16 round_to_bfloat16(float value, Truncate... how) {
        return hip_bfloat16(value, how...);
    }
};
#endif

#if !defined(_HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_)
struct __hip_bfloat16_raw {
    unsigned short x;
};
struct alignas(4) __hip_bfloat162_raw {
    unsigned short x, y;
};
WAVEMMA_NARROW_AND_PAIR(__hip_bfloat16, __hip_bfloat162);
WAVEMMA_HOST_DEVICE __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 x) { return {x, x}; }

#define WAVEMMA_ONE __hip_bfloat16
#define WAVEMMA_TWO __hip_bfloat162
#define WAVEMMA_SPELLED(before, after) before##bfloat16##after
#include "narrow_functions.hpp"
#endif

#include <wavemma/detail/restore_macros.hpp>
