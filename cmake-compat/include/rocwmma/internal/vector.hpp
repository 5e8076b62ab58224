// Small vectors: a fragment's elements, and coordinates.
#pragma once

#include "types.hpp"

namespace rocwmma {
namespace detail {

template <class Type, uint32_t Count,
          bool Named = is_integral_v<Type> || is_same_v<Type, float> || is_same_v<Type, double>>
struct components {
    Type data[Count];
};

// HIP's short vectors of numbers name their components.
#define WAVEMMA_COMPONENTS(count, ...)     \
    template <class Type>                  \
    struct components<Type, count, true> { \
        union {                            \
            Type data[count];              \
            struct {                       \
                Type __VA_ARGS__;          \
            };                             \
        };                                 \
    }
WAVEMMA_COMPONENTS(1, x);
WAVEMMA_COMPONENTS(2, x, y);
WAVEMMA_COMPONENTS(3, x, y, z);
WAVEMMA_COMPONENTS(4, x, y, z, w);
#undef WAVEMMA_COMPONENTS

template <class Type, class = void>
inline constexpr size_t compiler_vector_bytes = 0;
template <class Type>
inline constexpr size_t compiler_vector_bytes<Type, decltype(void(declval<Type>()[0]))> =
    __is_class(Type) || is_pointer_v<Type> || is_array_v<Type> ? 0 : sizeof(Type);

}  // namespace detail

template <class Type, uint32_t Count>
struct alignas(wavemma::detail::least(wavemma::detail::power_of_two_in(Count * sizeof(Type)), 16))
    VecT : detail::components<Type, Count> {
    using value_type = Type;

    VecT() = default;
    template <class... Values, detail::when<(Count > 1 && sizeof...(Values) == Count)> = 0>
    WAVEMMA_HOST_DEVICE constexpr VecT(const Values&... values)
        : detail::components<Type, Count>{} {
        uint32_t next = 0;
        ((this->data[next++] = rocwmma::convert<Type>(values)), ...);
    }
    WAVEMMA_HOST_DEVICE constexpr explicit VecT(const Type& value)
        : detail::components<Type, Count>{} {
        for (uint32_t i = 0; i < Count; ++i) this->data[i] = value;
    }

    // To and from the compiler's own vectors, which its builtins take.
    template <class Vector,
              detail::when<detail::compiler_vector_bytes<Vector> == Count * sizeof(Type)> = 0>
    WAVEMMA_HOST_DEVICE VecT(const Vector& vector) {
        wavemma::detail::copy_bytes<sizeof(Vector)>(this->data, &vector);
    }
    template <class Vector,
              detail::when<detail::compiler_vector_bytes<Vector> == Count * sizeof(Type)> = 0>
    WAVEMMA_HOST_DEVICE operator Vector() const {
        return wavemma::detail::read_as<Vector>(this->data);
    }

    WAVEMMA_HOST_DEVICE static constexpr uint32_t size() { return Count; }
    WAVEMMA_HOST_DEVICE constexpr Type& operator[](uint32_t index) { return this->data[index]; }
    WAVEMMA_HOST_DEVICE constexpr const Type& operator[](uint32_t index) const {
        return this->data[index];
    }
};

// Element by element, with another vector or with a number.
#define WAVEMMA_VECTOR_ARITHMETIC(symbol)                                                   \
    template <class Type, uint32_t Count, class Other>                                      \
    WAVEMMA_HOST_DEVICE constexpr VecT<Type, Count>& operator symbol## =                    \
        (VecT<Type, Count> & left, const Other& right) {                                    \
        WAVEMMA_UNROLL                                                                      \
        for (uint32_t i = 0; i < Count; ++i) {                                              \
            if constexpr (wavemma::detail::is_element<Other>)                               \
                left[i] = static_cast<Type>(left[i] symbol rocwmma::convert<Type>(right));  \
            else                                                                            \
                left[i] = static_cast<Type>(left[i] symbol right[i]);                       \
        }                                                                                   \
        return left;                                                                        \
    }                                                                                       \
    template <class Type, uint32_t Count, class Other>                                      \
    WAVEMMA_HOST_DEVICE constexpr VecT<Type, Count> operator symbol(VecT<Type, Count> left, \
                                                                    const Other& right) {   \
        return left symbol## = right;                                                       \
    }                                                                                       \
    template <class Type, uint32_t Count, class Number,                                     \
              detail::when<wavemma::detail::is_element<Number>> = 0>                        \
    WAVEMMA_HOST_DEVICE constexpr VecT<Type, Count> operator symbol(                        \
        const Number& left, const VecT<Type, Count>& right) {                               \
        return VecT<Type, Count>(rocwmma::convert<Type>(left)) symbol right;                \
    }

WAVEMMA_VECTOR_ARITHMETIC(+)
WAVEMMA_VECTOR_ARITHMETIC(-)
WAVEMMA_VECTOR_ARITHMETIC(*)
WAVEMMA_VECTOR_ARITHMETIC(/)
WAVEMMA_VECTOR_ARITHMETIC(%)
#undef WAVEMMA_VECTOR_ARITHMETIC

template <class Type, uint32_t Count>
WAVEMMA_HOST_DEVICE constexpr VecT<Type, Count> operator-(VecT<Type, Count> vector) {
    for (uint32_t i = 0; i < Count; ++i) vector[i] = static_cast<Type>(-vector[i]);
    return vector;
}

template <class Type, uint32_t Count>
WAVEMMA_HOST_DEVICE constexpr bool operator==(const VecT<Type, Count>& left,
                                              const VecT<Type, Count>& right) {
    for (uint32_t i = 0; i < Count; ++i)
        if (left[i] != right[i]) return false;
    return true;
}

template <class Type, uint32_t Count>
WAVEMMA_HOST_DEVICE constexpr bool operator!=(const VecT<Type, Count>& left,
                                              const VecT<Type, Count>& right) {
    return !(left == right);
}

template <uint32_t Index, class Type, uint32_t Count>
WAVEMMA_HOST_DEVICE constexpr Type& get(VecT<Type, Count>& vector) {
    return vector[Index];
}

template <uint32_t Index, class Type, uint32_t Count>
WAVEMMA_HOST_DEVICE constexpr Type get(const VecT<Type, Count>& vector) {
    return vector[Index];
}

template <class Type, class... Rest>
WAVEMMA_HOST_DEVICE constexpr auto make_vector(const Type& first, const Rest&... rest) {
    return VecT<Type, 1 + sizeof...(Rest)>(first, rest...);
}

using Coord2d = VecT<uint32_t, 2>;

WAVEMMA_HOST_DEVICE constexpr Coord2d make_coord2d(uint32_t row, uint32_t col) {
    return {row, col};
}
WAVEMMA_HOST_DEVICE constexpr Coord2d swap(const Coord2d& pair) { return {pair[1], pair[0]}; }

}  // namespace rocwmma
