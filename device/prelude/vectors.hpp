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
#define WAVEMMA_MEMBERS_2(Vector, T) \
    T x, y;                          \
    WAVEMMA_COPIES(Vector) constexpr Vector(T a, T b = 0) : x(a), y(b) {}
#define WAVEMMA_MEMBERS_4(Vector, T) \
    T x, y, z, w;                    \
    WAVEMMA_COPIES(Vector)           \
    constexpr Vector(T a, T b = 0, T c = 0, T d = 0) : x(a), y(b), z(c), w(d) {}
#else
#define WAVEMMA_MEMBERS_2(Vector, T) T x, y;
#define WAVEMMA_MEMBERS_4(Vector, T) T x, y, z, w;
#endif

#define WAVEMMA_VECTORS(name, T)                                                                \
    struct alignas(2 * sizeof(T)) name##2 {WAVEMMA_MEMBERS_2(name##2, T)};                      \
    struct name##3 { T x, y, z; };                                                              \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {WAVEMMA_MEMBERS_4(name##4, T)}; \
    constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                               \
    constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                       \
    constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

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
