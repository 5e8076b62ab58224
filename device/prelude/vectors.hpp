// The vector types that HIP and CUDA share.
#pragma once

#include <wavemma/detail/config.hpp>

#if defined(WAVEMMA_EMULATOR) && defined(WAVEMMA_CHECKS)
// clang does not check a trivial copy's alignment, and splits it up. These templates are chosen
// instead, and leave the type trivial.
#define WAVEMMA_COPIES(Vector)                                                      \
    explicit Vector(const Vector&) = default;                                       \
    Vector& operator=(const Vector&) && = default;                                  \
    template <int = 0>                                                              \
    __host__ __device__ Vector(const Vector& from) {                                \
        *this = from;                                                               \
    }                                                                               \
    template <int = 0>                                                              \
    __host__ __device__ Vector& operator=(const Vector& from) & {                   \
        wavemma_emulator::copy_whole(this, &from, sizeof(Vector), alignof(Vector)); \
        return *this;                                                               \
    }
#else
#define WAVEMMA_COPIES(Vector)
#endif

// Under HIP one number fills a vector. CUDA's are aggregates, whose other elements are zero.
#if defined(__CUDACC__)
#define WAVEMMA_ONLY(first) first
#else
#define WAVEMMA_ONLY(first) first, first, first, first
#endif

namespace wavemma_prelude {

// A constructor's arguments, converted, as HIP's vectors take any number for an element.
template <class Type, class First, class... Rest>
__host__ __device__ constexpr Type nth(int index, const First& first, const Rest&... rest) {
    if constexpr (sizeof...(Rest) == 0) {
        const Type only = static_cast<Type>(first), all[4] = {WAVEMMA_ONLY(only)};
        return all[index];
    } else {
        const Type all[4] = {static_cast<Type>(first), static_cast<Type>(rest)...};
        return all[index];
    }
}

template <class Type, int Size>
struct vector_named;

}  // namespace wavemma_prelude

#define WAVEMMA_NTH(member, index) member(wavemma_prelude::nth<element>(index, values...))
#if defined(__CUDACC__) && !defined(WAVEMMA_CHECKS)
#define WAVEMMA_METHODS(Vector, Type, size, ...)
#else
#define WAVEMMA_METHODS(Vector, Type, size, ...)                                    \
    using element = Type;                                                           \
    Vector() = default;                                                             \
    WAVEMMA_COPIES(Vector)                                                          \
    template <class... Values,                                                      \
              wavemma::detail::when<sizeof...(Values) - 1 < size &&                 \
                                    (__is_constructible(Type, Values) && ...)> = 0> \
    __host__ __device__ constexpr Vector(Values... values) : __VA_ARGS__ {}         \
    __host__ __device__ Type& operator[](int index) {                               \
        return reinterpret_cast<Type*>(this)[index];                                \
    }                                                                               \
    __host__ __device__ const Type& operator[](int index) const {                   \
        return reinterpret_cast<const Type*>(this)[index];                          \
    }
#endif

#define WAVEMMA_NAMED(Type, size, Vector)              \
    template <>                                        \
    struct wavemma_prelude::vector_named<Type, size> { \
        using type = Vector;                           \
    };
#define WAVEMMA_VECTORS(name, Type)                                                                \
    struct name##1 {                                                                               \
        Type x;                                                                                    \
        WAVEMMA_METHODS(name##1, Type, 1, WAVEMMA_NTH(x, 0))                                       \
    };                                                                                             \
    struct alignas(2 * sizeof(Type)) name##2 {                                                     \
        Type x, y;                                                                                 \
        WAVEMMA_METHODS(name##2, Type, 2, WAVEMMA_NTH(x, 0), WAVEMMA_NTH(y, 1))                    \
    };                                                                                             \
    struct name##3 {                                                                               \
        Type x, y, z;                                                                              \
        WAVEMMA_METHODS(name##3, Type, 3, WAVEMMA_NTH(x, 0), WAVEMMA_NTH(y, 1), WAVEMMA_NTH(z, 2)) \
    };                                                                                             \
    struct alignas(sizeof(Type) < 4 ? 4 * sizeof(Type) : 16) name##4 {                             \
        Type x, y, z, w;                                                                           \
        WAVEMMA_METHODS(name##4, Type, 4, WAVEMMA_NTH(x, 0), WAVEMMA_NTH(y, 1), WAVEMMA_NTH(z, 2), \
                        WAVEMMA_NTH(w, 3))                                                         \
    };                                                                                             \
    constexpr name##1 make_##name##1(Type x) { return {x}; }                                       \
    constexpr name##2 make_##name##2(Type x, Type y) { return {x, y}; }                            \
    constexpr name##3 make_##name##3(Type x, Type y, Type z) { return {x, y, z}; }                 \
    constexpr name##4 make_##name##4(Type x, Type y, Type z, Type w) { return {x, y, z, w}; }      \
    WAVEMMA_NAMED(Type, 1, name##1)                                                                \
    WAVEMMA_NAMED(Type, 2, name##2)                                                                \
    WAVEMMA_NAMED(Type, 3, name##3)                                                                \
    WAVEMMA_NAMED(Type, 4, name##4)

#include "vector_operators.hpp"

WAVEMMA_EACH_VECTOR(WAVEMMA_VECTORS)
#undef WAVEMMA_VECTORS
#undef WAVEMMA_NAMED

template <class Type, int Size>
using HIP_vector_type = typename wavemma_prelude::vector_named<Type, Size>::type;

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned along_x = 1, unsigned along_y = 1, unsigned along_z = 1)
        : x(along_x), y(along_y), z(along_z) {}
    constexpr dim3(const uint3& size) : x(size.x), y(size.y), z(size.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
