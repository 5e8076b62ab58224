// Element types, and conversion between them.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/encoding.hpp"

// The vendors' types are elements too. They are handled by their bits, so their headers may come
// before this one, after it, or not at all.
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
struct hip_bfloat16;
struct __hip_bfloat16;
struct __hip_fp8_e4m3;
struct __hip_fp8_e5m2;
struct __hip_fp8_e4m3_fnuz;
struct __hip_fp8_e5m2_fnuz;

namespace wavemma {
namespace detail {

template <int Bits>
using code_t = conditional_t<
    (Bits <= 8), unsigned char,
    conditional_t<Bits == 16, unsigned short, conditional_t<Bits == 32, word, unsigned long long>>>;

template <kind Kind, int Bits>
struct element_of {
    static constexpr kind id = Kind;
    static constexpr int bits = Bits;
};

template <class Scalar>
struct element : element_of<kind::none, 8 * sizeof(Scalar)> {};

template <class Scalar>
inline constexpr bool is_element = element<Scalar>::id != kind::none;

template <class To, bool Saturate, class From>
WAVEMMA_HOST_DEVICE To convert_element(const From& from);

template <class Scalar>
WAVEMMA_HOST_DEVICE auto widen(const Scalar& value);

// Keeps argument-dependent lookup from offering `detail`'s functions to users' calls.
namespace isolated {

// A number that C++ has no type for. It computes as a float or an int, and rounds on assignment.
template <kind Kind, int Bits>
struct number {
    // For code that must tell these types apart without this header.
    static constexpr int wavemma_kind = int(Kind);

    code_t<Bits> bits;

    number() = default;
    template <class From, when<is_element<From>> = 0>
    WAVEMMA_HOST_DEVICE number(const From& from) : number(convert_element<number, false>(from)) {}

    WAVEMMA_HOST_DEVICE static number from_bits(code_t<Bits> code) {
        number result;
        result.bits = code;
        return result;
    }

    using wide = conditional_t<is_integer(Kind), int, float>;
    WAVEMMA_HOST_DEVICE operator wide() const { return widen(*this); }
    WAVEMMA_HOST_DEVICE number& operator+=(wide other) { return *this = wide(*this) + other; }
    WAVEMMA_HOST_DEVICE number& operator-=(wide other) { return *this = wide(*this) - other; }
    WAVEMMA_HOST_DEVICE number& operator*=(wide other) { return *this = wide(*this) * other; }
    WAVEMMA_HOST_DEVICE number& operator/=(wide other) { return *this = wide(*this) / other; }
};

}  // namespace isolated
using isolated::number;

template <kind Kind, int Bits>
struct element<number<Kind, Bits>> : element_of<Kind, Bits> {};

#define WAVEMMA_ELEMENT(Type, name, bit_count) \
    template <>                                \
    struct element<Type> : element_of<kind::name, bit_count> {}

WAVEMMA_ELEMENT(double, f64, 64);
WAVEMMA_ELEMENT(float, f32, 32);
WAVEMMA_ELEMENT(int, i32, 32);
WAVEMMA_ELEMENT(signed char, i8, 8);
WAVEMMA_ELEMENT(unsigned char, u8, 8);
WAVEMMA_ELEMENT(bool, opaque, 8);
WAVEMMA_ELEMENT(char, opaque, 8);
WAVEMMA_ELEMENT(short, opaque, 16);
WAVEMMA_ELEMENT(unsigned short, opaque, 16);
WAVEMMA_ELEMENT(unsigned, opaque, 32);
WAVEMMA_ELEMENT(long, opaque, 8 * sizeof(long));
WAVEMMA_ELEMENT(unsigned long, opaque, 8 * sizeof(long));
WAVEMMA_ELEMENT(long long, opaque, 64);
WAVEMMA_ELEMENT(unsigned long long, opaque, 64);
WAVEMMA_ELEMENT(::__half, f16, 16);
WAVEMMA_ELEMENT(::__nv_bfloat16, bf16, 16);
WAVEMMA_ELEMENT(::__nv_fp8_e4m3, e4m3, 8);
WAVEMMA_ELEMENT(::__nv_fp8_e5m2, e5m2, 8);
WAVEMMA_ELEMENT(::hip_bfloat16, bf16, 16);
WAVEMMA_ELEMENT(::__hip_bfloat16, bf16, 16);
WAVEMMA_ELEMENT(::__hip_fp8_e4m3, e4m3, 8);
WAVEMMA_ELEMENT(::__hip_fp8_e5m2, e5m2, 8);
WAVEMMA_ELEMENT(::__hip_fp8_e4m3_fnuz, e4m3fnuz, 8);
WAVEMMA_ELEMENT(::__hip_fp8_e5m2_fnuz, e5m2fnuz, 8);
#if defined(__FLT16_MAX__) && !WAVEMMA_NVIDIA_COMPILER
WAVEMMA_ELEMENT(_Float16, f16, 16);
#endif
#if defined(__clang__) && __clang_major__ >= 17
WAVEMMA_ELEMENT(__bf16, bf16, 16);
#endif
#undef WAVEMMA_ELEMENT

template <class Scalar>
using code_of_t = code_t<element<Scalar>::bits>;

// The exact value of an element, as an int, a float or a double.
template <class Scalar>
WAVEMMA_HOST_DEVICE auto widen(const Scalar& value) {
    constexpr kind id = element<Scalar>::id;
    if constexpr (id == kind::f64 || id == kind::f32 || id == kind::opaque) {
        return value;
    } else if constexpr (id == kind::i4) {
        return ((value.bits & 15) ^ 8) - 8;
    } else if constexpr (id == kind::u4) {
        return value.bits & 15;
    } else if constexpr (is_integer(id)) {
        return int(value);
    } else {
        return decode_float<id>(bit_cast<code_of_t<Scalar>>(value));
    }
}

template <class To, bool Saturate, class From>
WAVEMMA_HOST_DEVICE To convert_element(const From& from) {
    constexpr kind id = element<To>::id, source = element<From>::id;
    if constexpr (id == source && id != kind::opaque && !Saturate) {
        return bit_cast<To>(from);
    } else if constexpr (id == kind::opaque) {
        return static_cast<To>(widen(from));
    } else if constexpr (id == kind::f64 || id == kind::f32) {
        const To value = static_cast<To>(widen(from));
        constexpr To largest = To(id == kind::f32 ? 0x1.fffffep127 : 0x1.fffffffffffffp1023);
        if (Saturate && (value > largest || value < -largest))
            return value < 0 ? -largest : largest;
        return value;
    } else if constexpr (is_integer(id)) {
        using wide = conditional_t<source == kind::opaque, double, decltype(widen(from))>;
        const int value = encode_integer<id, element<To>::bits>(static_cast<wide>(widen(from)));
        return bit_cast<To>(code_of_t<To>(element<To>::bits == 4 ? value & 15 : value));
    } else {
        constexpr bool past_float =
            source == kind::f64 || source == kind::i32 || source == kind::opaque;
        const auto wide = static_cast<conditional_t<past_float, double, float>>(widen(from));
        return bit_cast<To>(code_of_t<To>(encode_float<id, Saturate>(round_to_odd(wide))));
    }
}

}  // namespace detail

using f16 = detail::number<detail::kind::f16, 16>;
using bf16 = detail::number<detail::kind::bf16, 16>;
using tf32 = detail::number<detail::kind::tf32, 32>;
using e4m3 = detail::number<detail::kind::e4m3, 8>;
using e5m2 = detail::number<detail::kind::e5m2, 8>;
using e4m3fnuz = detail::number<detail::kind::e4m3fnuz, 8>;
using e5m2fnuz = detail::number<detail::kind::e5m2fnuz, 8>;
using e2m3 = detail::number<detail::kind::e2m3, 6>;
using e3m2 = detail::number<detail::kind::e3m2, 6>;
using e2m1 = detail::number<detail::kind::e2m1, 4>;
using e8m0 = detail::number<detail::kind::e8m0, 8>;
using i4 = detail::number<detail::kind::i4, 4>;
using u4 = detail::number<detail::kind::u4, 4>;

// One byte of an array of 4- or 6-bit elements, which are packed low bits first.
template <class Scalar>
struct packed {
    unsigned char byte;
};

// What an array of T is made of in memory: T itself, or packed<T> for types under a byte.
template <class Scalar>
using storage_t =
    detail::conditional_t<(detail::element<Scalar>::bits < 8), packed<Scalar>, Scalar>;

// Rounds once, to nearest even. A float that overflows becomes infinity, or NaN in a format without
// one, or the largest number in a format with neither. Integers saturate, and take NaN as zero.
template <class To, class From, detail::when<detail::is_element<From>> = 0>
WAVEMMA_HOST_DEVICE To convert(const From& from) {
    return detail::convert_element<To, false>(from);
}

// As convert, but overflow and infinity give the largest finite number.
template <class To, class From, detail::when<detail::is_element<From>> = 0>
WAVEMMA_HOST_DEVICE To saturate(const From& from) {
    return detail::convert_element<To, true>(from);
}

}  // namespace wavemma

#include "detail/restore_macros.hpp"
