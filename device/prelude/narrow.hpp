// HIP's narrow floats, where HIP's own headers are absent. They round as the library's types do.
#pragma once

#include <wavemma/types.hpp>

// Only two of one type give that type. With any other operand a narrow float computes as a float.
#define WAVEMMA_NARROW_OPERATOR(Type, op)                                                      \
    template <class Scalar, wavemma::detail::when<wavemma::detail::is_same<Scalar, Type>> = 0> \
    friend WAVEMMA_HOST_DEVICE Type operator op(Scalar x, Scalar y) {                          \
        return Type(float(x) op float(y));                                                     \
    }                                                                                          \
    WAVEMMA_HOST_DEVICE Type& operator op## = (Type other) {                                   \
        return *this = Type(float(*this) op float(other));                                     \
    }

// `round` is wavemma::convert, or wavemma::saturate.
#define WAVEMMA_NARROW_MEMBERS(Type, Code, member, round, explicitness)                   \
    Code member;                                                                          \
    Type() = default;                                                                     \
    template <class From, wavemma::detail::when<wavemma::detail::is_element<From>> = 0>   \
    explicitness WAVEMMA_HOST_DEVICE Type(const From& from)                               \
        : member(wavemma::round<Type>(from).member) {}                                    \
    WAVEMMA_HOST_DEVICE operator float() const { return wavemma::convert<float>(*this); } \
    WAVEMMA_HOST_DEVICE Type operator-() const { return Type(-float(*this)); }            \
    WAVEMMA_HOST_DEVICE Type operator+() const { return *this; }                          \
    WAVEMMA_HOST_DEVICE Type& operator++() { return *this += Type(1); }                   \
    WAVEMMA_HOST_DEVICE Type& operator--() { return *this -= Type(1); }                   \
    WAVEMMA_HOST_DEVICE Type operator++(int) {                                            \
        const Type before = *this;                                                        \
        return ++*this, before;                                                           \
    }                                                                                     \
    WAVEMMA_HOST_DEVICE Type operator--(int) {                                            \
        const Type before = *this;                                                        \
        return --*this, before;                                                           \
    }                                                                                     \
    WAVEMMA_NARROW_OPERATOR(Type, +)                                                      \
    WAVEMMA_NARROW_OPERATOR(Type, -)                                                      \
    WAVEMMA_NARROW_OPERATOR(Type, *)                                                      \
    WAVEMMA_NARROW_OPERATOR(Type, /)

#define WAVEMMA_PAIR_OPERATOR(Pair, op)                           \
    friend WAVEMMA_HOST_DEVICE Pair operator op(Pair a, Pair b) { \
        return {a.x op b.x, a.y op b.y};                          \
    }                                                             \
    WAVEMMA_HOST_DEVICE Pair& operator op## = (Pair other) { return *this = *this op other; }
#define WAVEMMA_PAIR_COMPARISON(Pair, op, join)                        \
    friend WAVEMMA_HOST_DEVICE bool operator op(Pair a, Pair b) {      \
        return float(a.x) op float(b.x) join float(a.y) op float(b.y); \
    }

// A 16-bit type, its pair, and the bare bits of each.
#define WAVEMMA_NARROW_AND_PAIR(Type, Pair)                                          \
    struct Type {                                                                    \
        WAVEMMA_NARROW_MEMBERS(Type, unsigned short, __x, convert, )                 \
        WAVEMMA_HOST_DEVICE constexpr Type(const Type##_raw& raw) : __x(raw.x) {}    \
        WAVEMMA_HOST_DEVICE operator Type##_raw() const {                            \
            return wavemma::detail::bit_cast<Type##_raw>(__x);                       \
        }                                                                            \
    };                                                                               \
    struct alignas(4) Pair {                                                         \
        Type x, y;                                                                   \
        Pair() = default;                                                            \
        WAVEMMA_HOST_DEVICE constexpr Pair(Type low, Type high) : x(low), y(high) {} \
        WAVEMMA_HOST_DEVICE Pair(const Pair##_raw& raw)                              \
            : Pair(wavemma::detail::bit_cast<Pair>(raw)) {}                          \
        WAVEMMA_HOST_DEVICE operator Pair##_raw() const {                            \
            return wavemma::detail::bit_cast<Pair##_raw>(*this);                     \
        }                                                                            \
        WAVEMMA_HOST_DEVICE Pair operator-() const { return {-x, -y}; }              \
        WAVEMMA_HOST_DEVICE Pair operator+() const { return *this; }                 \
        WAVEMMA_HOST_DEVICE Pair& operator++() { return *this += {1, 1}; }           \
        WAVEMMA_HOST_DEVICE Pair& operator--() { return *this -= {1, 1}; }           \
        WAVEMMA_HOST_DEVICE Pair operator++(int) { return {x++, y++}; }              \
        WAVEMMA_HOST_DEVICE Pair operator--(int) { return {x--, y--}; }              \
        WAVEMMA_PAIR_OPERATOR(Pair, +)                                               \
        WAVEMMA_PAIR_OPERATOR(Pair, -)                                               \
        WAVEMMA_PAIR_OPERATOR(Pair, *)                                               \
        WAVEMMA_PAIR_OPERATOR(Pair, /)                                               \
        WAVEMMA_PAIR_COMPARISON(Pair, ==, &&)                                        \
        WAVEMMA_PAIR_COMPARISON(Pair, !=, ||)                                        \
        WAVEMMA_PAIR_COMPARISON(Pair, <, &&)                                         \
        WAVEMMA_PAIR_COMPARISON(Pair, >, &&)                                         \
        WAVEMMA_PAIR_COMPARISON(Pair, <=, &&)                                        \
        WAVEMMA_PAIR_COMPARISON(Pair, >=, &&)                                        \
    }
