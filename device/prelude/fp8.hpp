// Stands for <hip/hip_fp8.h>, whose types saturate.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "bf16.hpp"
#include "fp16.hpp"

#if !defined(_HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP8_H_)
#define WAVEMMA_FP8_STAND_INS
using __hip_fp8_storage_t = unsigned char;
using __hip_fp8x2_storage_t = unsigned short;
using __hip_fp8x4_storage_t = unsigned;

enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };
enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };

namespace wavemma_prelude {

// The codes of `values`, the first in the lowest byte.
template <class Fp8, class... Values>
WAVEMMA_HOST_DEVICE unsigned fp8_codes(Values... values) {
    const Fp8 codes[] = {Fp8(values)...};
    return wavemma::detail::read_as<unsigned, sizeof(codes)>(codes);
}

template <class Fp8>
WAVEMMA_HOST_DEVICE float fp8_value(unsigned codes, int byte) {
    return wavemma::detail::bit_cast<Fp8>(__hip_fp8_storage_t(codes >> 8 * byte));
}

}  // namespace wavemma_prelude

#define WAVEMMA_FP8_PACK(Pack, Type, parameters, ...) \
    WAVEMMA_HOST_DEVICE Pack parameters               \
        : __x(decltype(__x)(wavemma_prelude::fp8_codes<Type>(__VA_ARGS__))) {}
#define WAVEMMA_FP8_AT(Type, byte) wavemma_prelude::fp8_value<Type>(__x, byte)
#define WAVEMMA_FP8(Type, Pair, Quad)                                                            \
    struct Type {                                                                                \
        WAVEMMA_NARROW_MEMBERS(Type, __hip_fp8_storage_t, __x, saturate, )                       \
    };                                                                                           \
    struct Pair {                                                                                \
        __hip_fp8x2_storage_t __x;                                                               \
        Pair() = default;                                                                        \
        WAVEMMA_FP8_PACK(Pair, Type, (double2 a), a.x, a.y)                                      \
        WAVEMMA_FP8_PACK(Pair, Type, (float2 a), a.x, a.y)                                       \
        WAVEMMA_FP8_PACK(Pair, Type, (__half2 a), a.x, a.y)                                      \
        WAVEMMA_FP8_PACK(Pair, Type, (__hip_bfloat162 a), a.x, a.y)                              \
        WAVEMMA_HOST_DEVICE operator float2() const {                                            \
            return {WAVEMMA_FP8_AT(Type, 0), WAVEMMA_FP8_AT(Type, 1)};                           \
        }                                                                                        \
        WAVEMMA_HOST_DEVICE operator __half2() const {                                           \
            return {WAVEMMA_FP8_AT(Type, 0), WAVEMMA_FP8_AT(Type, 1)};                           \
        }                                                                                        \
    };                                                                                           \
    struct Quad {                                                                                \
        __hip_fp8x4_storage_t __x;                                                               \
        Quad() = default;                                                                        \
        WAVEMMA_FP8_PACK(Quad, Type, (double4 a), a.x, a.y, a.z, a.w)                            \
        WAVEMMA_FP8_PACK(Quad, Type, (float4 a), a.x, a.y, a.z, a.w)                             \
        WAVEMMA_FP8_PACK(Quad, Type, (__half2 a, __half2 b), a.x, a.y, b.x, b.y)                 \
        WAVEMMA_FP8_PACK(Quad, Type, (__hip_bfloat162 a, __hip_bfloat162 b), a.x, a.y, b.x, b.y) \
        WAVEMMA_HOST_DEVICE operator float4() const {                                            \
            return {WAVEMMA_FP8_AT(Type, 0), WAVEMMA_FP8_AT(Type, 1), WAVEMMA_FP8_AT(Type, 2),   \
                    WAVEMMA_FP8_AT(Type, 3)};                                                    \
        }                                                                                        \
    }

WAVEMMA_FP8(__hip_fp8_e4m3, __hip_fp8x2_e4m3, __hip_fp8x4_e4m3);
WAVEMMA_FP8(__hip_fp8_e5m2, __hip_fp8x2_e5m2, __hip_fp8x4_e5m2);
WAVEMMA_FP8(__hip_fp8_e4m3_fnuz, __hip_fp8x2_e4m3_fnuz, __hip_fp8x4_e4m3_fnuz);
WAVEMMA_FP8(__hip_fp8_e5m2_fnuz, __hip_fp8x2_e5m2_fnuz, __hip_fp8x4_e5m2_fnuz);
#undef WAVEMMA_FP8
#undef WAVEMMA_FP8_AT
#undef WAVEMMA_FP8_PACK

namespace wavemma_prelude {

// Calls `use` with a number of the type that `format` names.
template <class Use>
WAVEMMA_HOST_DEVICE auto with_fp8(__hip_fp8_interpretation_t format, Use use) {
    return format == __HIP_E4M3        ? use(wavemma::e4m3{})
           : format == __HIP_E5M2      ? use(wavemma::e5m2{})
           : format == __HIP_E4M3_FNUZ ? use(wavemma::e4m3fnuz{})
                                       : use(wavemma::e5m2fnuz{});
}

}  // namespace wavemma_prelude

#define WAVEMMA_TO_FP8(name, From, Pair, Value, Values)                                          \
    WAVEMMA_HOST_DEVICE __hip_fp8_storage_t __hip_cvt_##name##_to_fp8(                           \
        From x, __hip_saturation_t saturates, __hip_fp8_interpretation_t format) {               \
        return wavemma_prelude::with_fp8(format, [=](auto fp8) {                                 \
            using type = decltype(fp8);                                                          \
            return (saturates ? wavemma::saturate<type>(Value(x))                                \
                              : wavemma::convert<type>(Value(x)))                                \
                .bits;                                                                           \
        });                                                                                      \
    }                                                                                            \
    WAVEMMA_HOST_DEVICE __hip_fp8x2_storage_t __hip_cvt_##name##2_to_fp8x2(                      \
        Pair a, __hip_saturation_t saturates, __hip_fp8_interpretation_t format) {               \
        return __hip_fp8x2_storage_t(__hip_cvt_##name##_to_fp8(Values(a).x, saturates, format) | \
                                     __hip_cvt_##name##_to_fp8(Values(a).y, saturates, format)   \
                                         << 8);                                                  \
    }
WAVEMMA_TO_FP8(float, float, float2, float, float2)
WAVEMMA_TO_FP8(double, double, double2, double, double2)
WAVEMMA_TO_FP8(halfraw, __half_raw, __half2_raw, __half, __half2)
WAVEMMA_TO_FP8(bfloat16raw, __hip_bfloat16_raw, __hip_bfloat162_raw, __hip_bfloat16,
               __hip_bfloat162)
#undef WAVEMMA_TO_FP8

WAVEMMA_HOST_DEVICE __half_raw __hip_cvt_fp8_to_halfraw(__hip_fp8_storage_t code,
                                                        __hip_fp8_interpretation_t format) {
    return wavemma_prelude::with_fp8(format, [=](auto fp8) { return __half(fp8.from_bits(code)); });
}
WAVEMMA_HOST_DEVICE __half2_raw __hip_cvt_fp8x2_to_halfraw2(__hip_fp8x2_storage_t codes,
                                                            __hip_fp8_interpretation_t format) {
    return __half2(__hip_cvt_fp8_to_halfraw(__hip_fp8_storage_t(codes), format),
                   __hip_cvt_fp8_to_halfraw(__hip_fp8_storage_t(codes >> 8), format));
}
#endif

#include <wavemma/detail/restore_macros.hpp>
