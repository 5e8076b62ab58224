// HIP's arithmetic on `float4` and its kin, element by element. CUDA has none, and its programs
// define their own, which come before these templates.
#pragma once

#include <wavemma/detail/config.hpp>

#define WAVEMMA_EACH_VECTOR(WAVEMMA_DEFINE)       \
    WAVEMMA_DEFINE(char, signed char)             \
    WAVEMMA_DEFINE(uchar, unsigned char)          \
    WAVEMMA_DEFINE(short, short)                  \
    WAVEMMA_DEFINE(ushort, unsigned short)        \
    WAVEMMA_DEFINE(int, int)                      \
    WAVEMMA_DEFINE(uint, unsigned)                \
    WAVEMMA_DEFINE(long, long)                    \
    WAVEMMA_DEFINE(ulong, unsigned long)          \
    WAVEMMA_DEFINE(longlong, long long)           \
    WAVEMMA_DEFINE(ulonglong, unsigned long long) \
    WAVEMMA_DEFINE(float, float)                  \
    WAVEMMA_DEFINE(double, double)

namespace wavemma_prelude {

template <class Type>
inline constexpr int vector_size = 0;

template <int Index, class Type>
WAVEMMA_HOST_DEVICE constexpr auto element_at(const Type& value) {
    constexpr int size = vector_size<Type>;
    if constexpr (size == 0)
        return value;
    else if constexpr (Index == 0 || Index >= size)
        return value.x;
    else if constexpr (Index == 1)
        return value.y;
    else if constexpr (Index == 2)
        return value.z;
    else
        return value.w;
}

// Two vectors of one type, or a vector and a number.
template <class Left, class Right>
using when_vectors =
    wavemma::detail::when<(vector_size<Left> > 0 &&
                           (wavemma::detail::is_same<Left, Right> || !__is_class(Right))) ||
                          (vector_size<Right> > 0 && !__is_class(Left))>;

// A number is first converted to the vector's element.
template <class Left, class Right, class Combine>
WAVEMMA_HOST_DEVICE constexpr auto combined(const Left& left, const Right& right, Combine combine) {
    using vector = wavemma::detail::conditional_t<(vector_size<Left> > 0), Left, Right>;
    using element = decltype(vector::x);
#define WAVEMMA_AT(index) \
    element(combine(element(element_at<index>(left)), element(element_at<index>(right))))
    if constexpr (vector_size<vector> == 1)
        return vector{WAVEMMA_AT(0)};
    else if constexpr (vector_size<vector> == 2)
        return vector{WAVEMMA_AT(0), WAVEMMA_AT(1)};
    else if constexpr (vector_size<vector> == 3)
        return vector{WAVEMMA_AT(0), WAVEMMA_AT(1), WAVEMMA_AT(2)};
    else
        return vector{WAVEMMA_AT(0), WAVEMMA_AT(1), WAVEMMA_AT(2), WAVEMMA_AT(3)};
#undef WAVEMMA_AT
}

}  // namespace wavemma_prelude

#define WAVEMMA_SIZE(Vector, size) \
    struct Vector;                 \
    template <>                    \
    inline constexpr int wavemma_prelude::vector_size<Vector> = size;
#define WAVEMMA_SIZES(name, Type) \
    WAVEMMA_SIZE(name##1, 1)      \
    WAVEMMA_SIZE(name##2, 2) WAVEMMA_SIZE(name##3, 3) WAVEMMA_SIZE(name##4, 4)
WAVEMMA_EACH_VECTOR(WAVEMMA_SIZES)
#undef WAVEMMA_SIZES
#undef WAVEMMA_SIZE

#define WAVEMMA_BINARY(symbol)                                                                    \
    template <class Left, class Right, wavemma_prelude::when_vectors<Left, Right> = 0>            \
    WAVEMMA_HOST_DEVICE constexpr auto operator symbol(const Left& left, const Right& right) {    \
        return wavemma_prelude::combined(left, right, [](auto a, auto b) { return a symbol b; }); \
    }                                                                                             \
    template <class Left, class Right, wavemma_prelude::when_vectors<Left, Right> = 0>            \
    WAVEMMA_HOST_DEVICE Left& operator symbol## = (Left & left, const Right& right) {             \
        return left = left symbol right;                                                          \
    }
WAVEMMA_BINARY(+)
WAVEMMA_BINARY(-)
WAVEMMA_BINARY(*)
WAVEMMA_BINARY(/)
WAVEMMA_BINARY(%)
WAVEMMA_BINARY(&)
WAVEMMA_BINARY(|)
WAVEMMA_BINARY(^)
WAVEMMA_BINARY(<<)
WAVEMMA_BINARY(>>)
#undef WAVEMMA_BINARY

#define WAVEMMA_OF_VECTOR                                                                          \
    template <class Vector, wavemma::detail::when<(wavemma_prelude::vector_size<Vector> > 0)> = 0> \
    WAVEMMA_HOST_DEVICE
WAVEMMA_OF_VECTOR Vector operator-(const Vector& value) { return value * -1; }
WAVEMMA_OF_VECTOR Vector operator+(const Vector& value) { return value * 1; }
WAVEMMA_OF_VECTOR Vector operator~(const Vector& value) { return value ^ -1; }
WAVEMMA_OF_VECTOR Vector& operator++(Vector& value) { return value += 1; }
WAVEMMA_OF_VECTOR Vector& operator--(Vector& value) { return value -= 1; }
WAVEMMA_OF_VECTOR Vector operator++(Vector& value, int) {
    const Vector before = value;
    return ++value, before;
}
WAVEMMA_OF_VECTOR Vector operator--(Vector& value, int) {
    const Vector before = value;
    return --value, before;
}
#undef WAVEMMA_OF_VECTOR

template <class Left, class Right, wavemma_prelude::when_vectors<Left, Right> = 0>
WAVEMMA_HOST_DEVICE constexpr bool operator==(const Left& left, const Right& right) {
    using wavemma_prelude::element_at;
    const auto same = wavemma_prelude::combined(left, right, [](auto a, auto b) { return a == b; });
    return element_at<0>(same) && element_at<1>(same) && element_at<2>(same) && element_at<3>(same);
}
template <class Left, class Right, wavemma_prelude::when_vectors<Left, Right> = 0>
WAVEMMA_HOST_DEVICE constexpr bool operator!=(const Left& left, const Right& right) {
    return !(left == right);
}
