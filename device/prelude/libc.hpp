// printf, assert and memcpy in a kernel, without ROCm's device library.
#pragma once

// clang turns each call into a record, which the HIP runtime prints when the kernel has ended.
extern "C" __device__ int printf(const char* format, ...);

// Reserves a record. The runtime's buffer starts with the bytes used and the bytes that there are.
extern "C" __device__ inline __attribute__((used)) __attribute__((address_space(1))) char*
__printf_alloc(unsigned bytes) {
    constexpr int buffer_argument = 9, header_bytes = 8;
    const auto address = ((const __attribute__((address_space(4)))
                           size_t*)__builtin_amdgcn_implicitarg_ptr())[buffer_argument];
    unsigned* header = reinterpret_cast<unsigned*>(address);
    for (unsigned used = 0;;) {
        if (header_bytes + used + bytes > header[1]) return nullptr;
        const unsigned seen = atomicCAS(header, used, used + bytes);
        if (seen == used)
            return (__attribute__((address_space(1))) char*)(address + header_bytes + used);
        used = seen;
    }
}

// <assert.h> calls this, and replaces the macro.
extern "C" __device__ __forceinline__ void __assert_fail(const char*, const char*, unsigned,
                                                         const char*) {
    __builtin_trap();
}

__device__ __forceinline__ void* memcpy(void* to, const void* from, size_t bytes) {
    return __builtin_memcpy(to, from, bytes);
}

__device__ __forceinline__ void* memset(void* to, int byte, size_t bytes) {
    return __builtin_memset(to, byte, bytes);
}

__device__ __forceinline__ int abs(int x) { return x < 0 ? -x : x; }
__device__ __forceinline__ long abs(long x) { return x < 0 ? -x : x; }
__device__ __forceinline__ long long abs(long long x) { return x < 0 ? -x : x; }
__device__ __forceinline__ float abs(float x) { return __builtin_fabsf(x); }
__device__ __forceinline__ double abs(double x) { return __builtin_fabs(x); }
