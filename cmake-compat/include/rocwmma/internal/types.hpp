// Tags and scalar types. Wherever HIP has a type, the name here is that very type.
#pragma once

#include <wavemma/load_store.hpp>

#include "config.hpp"
#include "standard.hpp"

// A float whose low 13 bits are zero. It computes as a float.
struct rocwmma_xfloat32 {
    float data;

    // Despite its name, this rounds to nearest even. Without it the low bits are dropped.
    enum round_t { round_up };

    rocwmma_xfloat32() = default;
    WAVEMMA_HOST_DEVICE explicit rocwmma_xfloat32(float value)
        : data(value != value ? wavemma::tf32(value)
                              : wavemma::detail::bit_cast<wavemma::tf32>(value)) {}
    WAVEMMA_HOST_DEVICE explicit rocwmma_xfloat32(float value, round_t)
        : data(wavemma::tf32(value)) {}

    WAVEMMA_HOST_DEVICE static rocwmma_xfloat32 from_bits(unsigned bits) {
        return wavemma::detail::bit_cast<rocwmma_xfloat32>(bits);
    }

    WAVEMMA_HOST_DEVICE operator float() const { return data; }
};

using hip_fp8_e4m3 = __hip_fp8_e4m3;
using hip_fp8_e5m2 = __hip_fp8_e5m2;
using hip_fp8_e4m3_fnuz = __hip_fp8_e4m3_fnuz;
using hip_fp8_e5m2_fnuz = __hip_fp8_e5m2_fnuz;

namespace wavemma::detail {

template <>
struct element<rocwmma_xfloat32> : element_of<kind::tf32, 32> {};

}  // namespace wavemma::detail

namespace rocwmma {

using wavemma::accumulator, wavemma::col_major, wavemma::matrix_a, wavemma::matrix_b,
    wavemma::row_major;
using wavemma::layout_t, wavemma::mem_col_major, wavemma::mem_row_major;

#if defined(__FLT16_MAX__) && !WAVEMMA_NVIDIA_COMPILER
using float16_t = _Float16;
#else
using float16_t = wavemma::f16;
#endif
#if !ROCWMMA_NO_HALF
using hfloat16_t = __half;
#endif
using bfloat16_t = hip_bfloat16;
using float32_t = float;
using float64_t = double;
using xfloat32_t = rocwmma_xfloat32;
using float8_t = __hip_fp8_e4m3;
using bfloat8_t = __hip_fp8_e5m2;
using float8_fnuz_t = __hip_fp8_e4m3_fnuz;
using bfloat8_fnuz_t = __hip_fp8_e5m2_fnuz;
using index_t = int32_t;

namespace detail {

using wavemma::detail::when;

template <class Scalar>
inline constexpr bool is_fp8 =
    is_same_v<Scalar, float8_t> || is_same_v<Scalar, bfloat8_t> ||
    is_same_v<Scalar, float8_fnuz_t> || is_same_v<Scalar, bfloat8_fnuz_t>;

// The floats under 32 bits are converted by their bits, so HIP's macros and targets do not matter.
template <class Scalar>
WAVEMMA_HOST_DEVICE constexpr bool is_narrow_float() {
    using wavemma::detail::kind;
    return wavemma::detail::element<Scalar>::id >= kind::f16 &&
           wavemma::detail::element<Scalar>::id <= kind::e5m2fnuz;
}

}  // namespace detail

// A static_cast that also works where HIP's conversions are turned off or missing.
template <class Out, class In>
WAVEMMA_HOST_DEVICE constexpr Out convert(const In& value) {
    if constexpr (is_same_v<Out, In>)
        return value;
    else if constexpr (detail::is_narrow_float<In>())
        return rocwmma::convert<Out>(wavemma::detail::widen(value));
    else if constexpr (detail::is_fp8<Out>)  // HIP's constructors saturate all but infinity
        return value - value == 0 ? wavemma::saturate<Out>(value) : wavemma::convert<Out>(value);
    else if constexpr (detail::is_narrow_float<Out>() && wavemma::detail::is_element<In>)
        return wavemma::convert<Out>(value);
    else
        return static_cast<Out>(value);
}

template <class Scalar>
WAVEMMA_HOST_DEVICE constexpr const char* dataTypeToString() {
#define WAVEMMA_NAMED(Type, name) is_same_v<Scalar, Type> ? name:
    // clang-format off
    return WAVEMMA_NAMED(float16_t, "f16") WAVEMMA_NAMED(__half, "h16") WAVEMMA_NAMED(bfloat16_t, "bf16")
        WAVEMMA_NAMED(float, "f32") WAVEMMA_NAMED(double, "f64") WAVEMMA_NAMED(xfloat32_t, "xf32")
        WAVEMMA_NAMED(float8_t, "f8") WAVEMMA_NAMED(float8_fnuz_t, "f8_fnuz")
        WAVEMMA_NAMED(bfloat8_t, "bf8") WAVEMMA_NAMED(bfloat8_fnuz_t, "bf8_fnuz")
        WAVEMMA_NAMED(int8_t, "i8") WAVEMMA_NAMED(uint8_t, "u8") WAVEMMA_NAMED(int16_t, "i16")
        WAVEMMA_NAMED(uint16_t, "u16") WAVEMMA_NAMED(int32_t, "i32") WAVEMMA_NAMED(uint32_t, "u32")
        WAVEMMA_NAMED(int64_t, "i64") WAVEMMA_NAMED(uint64_t, "u64")
        WAVEMMA_NAMED(row_major, "T") WAVEMMA_NAMED(col_major, "N") "invalid";
    // clang-format on
#undef WAVEMMA_NAMED
}

}  // namespace rocwmma
