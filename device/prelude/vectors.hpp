// The vector types that HIP and CUDA share: members and `make_` functions, and no arithmetic.
#pragma once

#define WAVEMMA_VECTORS(name, T)                                                  \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
    struct name##3 { T x, y, z; };                                                \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
    constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                 \
    constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }         \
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
