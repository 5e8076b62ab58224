// HIP's narrow floats, where HIP's own headers are absent. They round as the library's types do.
#pragma once

#include <wavemma/types.hpp>

#define WAVEMMA_NARROW_OPERATOR(Type, op)                                                      \
    template <class Scalar, wavemma::detail::when<wavemma::detail::is_same<Scalar, Type>> = 0> \
    friend WAVEMMA_HOST_DEVICE Type operator op(Type x, Scalar y) {                            \
        return float(x) op float(y);                                                           \
    }                                                                                          \
    WAVEMMA_HOST_DEVICE Type& operator op## = (Type other) {                                   \
        return *this = float(*this) op float(other);                                           \
    }

// `round` is wavemma::convert, or wavemma::saturate.
#define WAVEMMA_NARROW(Type, Code, member, round)                                                 \
    struct Type {                                                                                 \
        Code member;                                                                              \
        Type() = default;                                                                         \
        template <class From, wavemma::detail::when<wavemma::detail::is_element<From>> = 0>       \
        WAVEMMA_HOST_DEVICE Type(const From& from) : member(wavemma::round<Type>(from).member) {} \
        WAVEMMA_HOST_DEVICE operator float() const { return wavemma::convert<float>(*this); }     \
        WAVEMMA_NARROW_OPERATOR(Type, +)                                                          \
        WAVEMMA_NARROW_OPERATOR(Type, -)                                                          \
        WAVEMMA_NARROW_OPERATOR(Type, *)                                                          \
        WAVEMMA_NARROW_OPERATOR(Type, /)                                                          \
    }

#define WAVEMMA_NARROW_PAIR_OPERATOR(Pair, op, name)                                          \
    WAVEMMA_HOST_DEVICE Pair operator op(Pair a, Pair b) { return {a.x op b.x, a.y op b.y}; } \
    WAVEMMA_HOST_DEVICE Pair& operator op## = (Pair & a, Pair b) { return a = a op b; }       \
    WAVEMMA_HOST_DEVICE Pair name(Pair a, Pair b) { return a op b; }

// The intrinsics of a 16-bit type, and its pair.
#define WAVEMMA_NARROW_FUNCTIONS(Type, Pair, name)                                      \
    struct alignas(4) Pair {                                                            \
        Type x, y;                                                                      \
    };                                                                                  \
    WAVEMMA_HOST_DEVICE Type __float2##name(float x) { return x; }                      \
    WAVEMMA_HOST_DEVICE Type __float2##name##_rn(float x) { return x; }                 \
    WAVEMMA_HOST_DEVICE Type __double2##name(double x) { return x; }                    \
    WAVEMMA_HOST_DEVICE Type __int2##name##_rn(int x) { return x; }                     \
    WAVEMMA_HOST_DEVICE float __##name##2float(Type x) { return x; }                    \
    WAVEMMA_HOST_DEVICE unsigned short __##name##_as_ushort(Type x) {                   \
        return wavemma::detail::bit_cast<unsigned short>(x);                            \
    }                                                                                   \
    WAVEMMA_HOST_DEVICE Type __ushort_as_##name(unsigned short x) {                     \
        return wavemma::detail::bit_cast<Type>(x);                                      \
    }                                                                                   \
    WAVEMMA_HOST_DEVICE Pair make_##name##2(Type x, Type y) { return {x, y}; }          \
    WAVEMMA_HOST_DEVICE Pair __halves2##name##2(Type x, Type y) { return {x, y}; }      \
    WAVEMMA_HOST_DEVICE Pair __float2##name##2_rn(float x) { return {x, x}; }           \
    WAVEMMA_HOST_DEVICE Pair __floats2##name##2_rn(float x, float y) { return {x, y}; } \
    WAVEMMA_HOST_DEVICE Pair __float22##name##2_rn(float2 a) { return {a.x, a.y}; }     \
    WAVEMMA_HOST_DEVICE float2 __##name##22float2(Pair a) { return {a.x, a.y}; }        \
    WAVEMMA_HOST_DEVICE float __low2float(Pair a) { return a.x; }                       \
    WAVEMMA_HOST_DEVICE float __high2float(Pair a) { return a.y; }                      \
    WAVEMMA_HOST_DEVICE Type __hadd(Type x, Type y) { return x + y; }                   \
    WAVEMMA_HOST_DEVICE Type __hsub(Type x, Type y) { return x - y; }                   \
    WAVEMMA_HOST_DEVICE Type __hmul(Type x, Type y) { return x * y; }                   \
    WAVEMMA_HOST_DEVICE Type __hdiv(Type x, Type y) { return x / y; }                   \
    WAVEMMA_HOST_DEVICE Type __hneg(Type x) { return -float(x); }                       \
    WAVEMMA_DEVICE Type __habs(Type x) { return fabsf(x); }                             \
    WAVEMMA_DEVICE Type __hmax(Type x, Type y) { return fmaxf(x, y); }                  \
    WAVEMMA_DEVICE Type __hmin(Type x, Type y) { return fminf(x, y); }                  \
    WAVEMMA_DEVICE Type hsqrt(Type x) { return sqrtf(x); }                              \
    WAVEMMA_DEVICE Type hexp(Type x) { return expf(x); }                                \
    WAVEMMA_DEVICE Type hlog(Type x) { return logf(x); }                                \
    WAVEMMA_HOST_DEVICE bool __heq(Type x, Type y) { return float(x) == float(y); }     \
    WAVEMMA_HOST_DEVICE bool __hlt(Type x, Type y) { return float(x) < float(y); }      \
    WAVEMMA_HOST_DEVICE bool __hgt(Type x, Type y) { return float(x) > float(y); }      \
    WAVEMMA_HOST_DEVICE bool __hisnan(Type x) { return !__heq(x, x); }                  \
    WAVEMMA_HOST_DEVICE Type __hfma(Type x, Type y, Type z) {                           \
        return double(float(x)) * float(y) + float(z);                                  \
    }                                                                                   \
    WAVEMMA_HOST_DEVICE Pair __hfma2(Pair a, Pair b, Pair c) {                          \
        return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};                          \
    }                                                                                   \
    WAVEMMA_NARROW_PAIR_OPERATOR(Pair, +, __hadd2)                                      \
    WAVEMMA_NARROW_PAIR_OPERATOR(Pair, -, __hsub2)                                      \
    WAVEMMA_NARROW_PAIR_OPERATOR(Pair, *, __hmul2)
