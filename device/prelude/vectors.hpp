// The vector types that HIP and CUDA share: members and `make_` functions, and no arithmetic.
#pragma once

#if defined(WAVEMMA_EMULATOR) && defined(WAVEMMA_CHECKS)
// clang does not check a trivial copy's alignment, and splits it up. These templates are chosen
// instead, and leave the type trivial.
#define WAVEMMA_COPIES(Vector)                                                        \
    Vector() = default;                                                               \
    explicit Vector(const Vector&) = default;                                         \
    Vector& operator=(const Vector&) && = default;                                    \
    template <int = 0>                                                                \
    Vector(const Vector& from) {                                                      \
        *this = from;                                                                 \
    }                                                                                 \
    template <int = 0>                                                                \
    Vector& operator=(const Vector& from) & {                                         \
        using namespace wavemma_emulator;                                             \
        unsigned char bytes[sizeof(Vector)];                                          \
        checked_copy(operation::read, bytes, &from, sizeof(Vector), alignof(Vector)); \
        checked_copy(operation::write, this, bytes, sizeof(Vector), alignof(Vector)); \
        return *this;                                                                 \
    }
#define WAVEMMA_MEMBERS_2(Vector, Type) \
    Type x, y;                          \
    WAVEMMA_COPIES(Vector) constexpr Vector(Type a, Type b = 0) : x(a), y(b) {}
#define WAVEMMA_MEMBERS_4(Vector, Type) \
    Type x, y, z, w;                    \
    WAVEMMA_COPIES(Vector)              \
    constexpr Vector(Type a, Type b = 0, Type c = 0, Type d = 0) : x(a), y(b), z(c), w(d) {}
#else
#define WAVEMMA_MEMBERS_2(Vector, Type) Type x, y;
#define WAVEMMA_MEMBERS_4(Vector, Type) Type x, y, z, w;
#endif

#define WAVEMMA_VECTORS(name, Type)                                                \
    struct alignas(2 * sizeof(Type)) name##2 {WAVEMMA_MEMBERS_2(name##2, Type)};   \
    struct name##3 { Type x, y, z; };                                              \
    struct alignas(sizeof(Type) < 4 ? 4 * sizeof(Type) : 16)                       \
        name##4 {WAVEMMA_MEMBERS_4(name##4, Type)};                                \
    constexpr name##2 make_##name##2(Type x, Type y) { return {x, y}; }            \
    constexpr name##3 make_##name##3(Type x, Type y, Type z) { return {x, y, z}; } \
    constexpr name##4 make_##name##4(Type x, Type y, Type z, Type w) { return {x, y, z, w}; }

WAVEMMA_VECTORS(char, signed char)
WAVEMMA_VECTORS(uchar, unsigned char)
WAVEMMA_VECTORS(short, short)
WAVEMMA_VECTORS(ushort, unsigned short)
WAVEMMA_VECTORS(int, int)
WAVEMMA_VECTORS(uint, unsigned)
WAVEMMA_VECTORS(long, long)
WAVEMMA_VECTORS(ulong, unsigned long)
WAVEMMA_VECTORS(longlong, long long)
WAVEMMA_VECTORS(ulonglong, unsigned long long)
WAVEMMA_VECTORS(float, float)
WAVEMMA_VECTORS(double, double)
#undef WAVEMMA_VECTORS

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned along_x = 1, unsigned along_y = 1, unsigned along_z = 1)
        : x(along_x), y(along_y), z(along_z) {}
};
