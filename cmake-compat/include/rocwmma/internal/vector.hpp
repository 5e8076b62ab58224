// Small vectors: a fragment's elements, and coordinates.
#pragma once

#include "types.hpp"

namespace rocwmma {
namespace detail {

template <class T, uint32_t Count,
          bool Named = is_integral_v<T> || is_same_v<T, float> || is_same_v<T, double>>
struct components {
    T data[Count];
};

// HIP's short vectors of numbers name their components.
#define WAVEMMA_COMPONENTS(count, ...)  \
    template <class T>                  \
    struct components<T, count, true> { \
        union {                         \
            T data[count];              \
            struct {                    \
                T __VA_ARGS__;          \
            };                          \
        };                              \
    }
WAVEMMA_COMPONENTS(1, x);
WAVEMMA_COMPONENTS(2, x, y);
WAVEMMA_COMPONENTS(3, x, y, z);
WAVEMMA_COMPONENTS(4, x, y, z, w);
#undef WAVEMMA_COMPONENTS

template <class T, class = void>
inline constexpr size_t compiler_vector_bytes = 0;
template <class T>
inline constexpr size_t compiler_vector_bytes<T, decltype(void(declval<T>()[0]))> =
    __is_class(T) || is_pointer_v<T> || is_array_v<T> ? 0 : sizeof(T);

}  // namespace detail

template <class T, uint32_t Count>
struct alignas(wavemma::detail::least(wavemma::detail::power_of_two_in(Count * sizeof(T)), 16)) VecT
    : detail::components<T, Count> {
    using value_type = T;

    VecT() = default;
    template <class... Values, detail::when<(Count > 1 && sizeof...(Values) == Count)> = 0>
    WAVEMMA_HOST_DEVICE constexpr VecT(const Values&... values) : detail::components<T, Count>{} {
        uint32_t next = 0;
        ((this->data[next++] = rocwmma::convert<T>(values)), ...);
    }
    WAVEMMA_HOST_DEVICE constexpr explicit VecT(const T& value) : detail::components<T, Count>{} {
        for (uint32_t i = 0; i < Count; ++i) this->data[i] = value;
    }

    // To and from the compiler's own vectors, which its builtins take.
    template <class Vector,
              detail::when<detail::compiler_vector_bytes<Vector> == Count * sizeof(T)> = 0>
    WAVEMMA_HOST_DEVICE VecT(const Vector& vector) {
        wavemma::detail::copy_bytes<sizeof(Vector)>(this->data, &vector);
    }
    template <class Vector,
              detail::when<detail::compiler_vector_bytes<Vector> == Count * sizeof(T)> = 0>
    WAVEMMA_HOST_DEVICE operator Vector() const {
        return wavemma::detail::read_as<Vector>(this->data);
    }

    WAVEMMA_HOST_DEVICE static constexpr uint32_t size() { return Count; }
    WAVEMMA_HOST_DEVICE constexpr T& operator[](uint32_t index) { return this->data[index]; }
    WAVEMMA_HOST_DEVICE constexpr const T& operator[](uint32_t index) const {
        return this->data[index];
    }
};

// Element by element, with another vector or with a number.
#define WAVEMMA_VECTOR_ARITHMETIC(symbol)                                                       \
    template <class T, uint32_t Count, class Other>                                             \
    WAVEMMA_HOST_DEVICE constexpr VecT<T, Count>& operator symbol## =                           \
        (VecT<T, Count> & left, const Other& right) {                                           \
        WAVEMMA_UNROLL                                                                          \
        for (uint32_t i = 0; i < Count; ++i) {                                                  \
            if constexpr (wavemma::detail::is_element<Other>)                                   \
                left[i] = static_cast<T>(left[i] symbol rocwmma::convert<T>(right));            \
            else                                                                                \
                left[i] = static_cast<T>(left[i] symbol right[i]);                              \
        }                                                                                       \
        return left;                                                                            \
    }                                                                                           \
    template <class T, uint32_t Count, class Other>                                             \
    WAVEMMA_HOST_DEVICE constexpr VecT<T, Count> operator symbol(VecT<T, Count> left,           \
                                                                 const Other& right) {          \
        return left symbol## = right;                                                           \
    }                                                                                           \
    template <class T, uint32_t Count, class Number,                                            \
              detail::when<wavemma::detail::is_element<Number>> = 0>                            \
    WAVEMMA_HOST_DEVICE constexpr VecT<T, Count> operator symbol(const Number& left,            \
                                                                 const VecT<T, Count>& right) { \
        return VecT<T, Count>(rocwmma::convert<T>(left)) symbol right;                          \
    }

WAVEMMA_VECTOR_ARITHMETIC(+)
WAVEMMA_VECTOR_ARITHMETIC(-)
WAVEMMA_VECTOR_ARITHMETIC(*)
WAVEMMA_VECTOR_ARITHMETIC(/)
WAVEMMA_VECTOR_ARITHMETIC(%)
#undef WAVEMMA_VECTOR_ARITHMETIC

template <class T, uint32_t Count>
WAVEMMA_HOST_DEVICE constexpr VecT<T, Count> operator-(VecT<T, Count> vector) {
    for (uint32_t i = 0; i < Count; ++i) vector[i] = static_cast<T>(-vector[i]);
    return vector;
}

template <class T, uint32_t Count>
WAVEMMA_HOST_DEVICE constexpr bool operator==(const VecT<T, Count>& left,
                                              const VecT<T, Count>& right) {
    for (uint32_t i = 0; i < Count; ++i)
        if (left[i] != right[i]) return false;
    return true;
}

template <class T, uint32_t Count>
WAVEMMA_HOST_DEVICE constexpr bool operator!=(const VecT<T, Count>& left,
                                              const VecT<T, Count>& right) {
    return !(left == right);
}

template <uint32_t Index, class T, uint32_t Count>
WAVEMMA_HOST_DEVICE constexpr T& get(VecT<T, Count>& vector) {
    return vector[Index];
}

template <uint32_t Index, class T, uint32_t Count>
WAVEMMA_HOST_DEVICE constexpr T get(const VecT<T, Count>& vector) {
    return vector[Index];
}

template <class T, class... Rest>
WAVEMMA_HOST_DEVICE constexpr auto make_vector(const T& first, const Rest&... rest) {
    return VecT<T, 1 + sizeof...(Rest)>(first, rest...);
}

using Coord2d = VecT<uint32_t, 2>;

WAVEMMA_HOST_DEVICE constexpr Coord2d make_coord2d(uint32_t row, uint32_t col) {
    return {row, col};
}
WAVEMMA_HOST_DEVICE constexpr Coord2d swap(const Coord2d& pair) { return {pair[1], pair[0]}; }

}  // namespace rocwmma
