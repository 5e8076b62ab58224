// The functions that HIP has for AMD's processors alone, over the builtins.
#pragma once

__device__ __forceinline__ unsigned long long __ballot64(int vote) {
    return wavemma_prelude::ballot(vote != 0, 0);
}
__device__ __forceinline__ long long __clock64() { return clock64(); }
__device__ __forceinline__ long long wall_clock64() { return clock64(); }

__device__ __forceinline__ unsigned __mbcnt_lo(unsigned mask, unsigned base) {
    return __builtin_amdgcn_mbcnt_lo(mask, base);
}
__device__ __forceinline__ unsigned __mbcnt_hi(unsigned mask, unsigned base) {
    return __builtin_amdgcn_mbcnt_hi(mask, base);
}

#define WAVEMMA_PERMUTE(name, Type, builtin)                                               \
    __device__ __forceinline__ Type name(int address, Type value) {                        \
        return __builtin_bit_cast(Type, builtin(address, __builtin_bit_cast(int, value))); \
    }
WAVEMMA_PERMUTE(__hip_ds_bpermute, unsigned, __builtin_amdgcn_ds_bpermute)
WAVEMMA_PERMUTE(__hip_ds_bpermutef, float, __builtin_amdgcn_ds_bpermute)
WAVEMMA_PERMUTE(__hip_ds_permute, unsigned, __builtin_amdgcn_ds_permute)
WAVEMMA_PERMUTE(__hip_ds_permutef, float, __builtin_amdgcn_ds_permute)
#undef WAVEMMA_PERMUTE

#define __hip_ds_swizzle(value, pattern) unsigned(__builtin_amdgcn_ds_swizzle(int(value), pattern))
#define __hip_ds_swizzlef(value, pattern) \
    __uint_as_float(__hip_ds_swizzle(__float_as_uint(value), pattern))
#define __hip_move_dpp(value, ...) __builtin_amdgcn_mov_dpp(int(value), __VA_ARGS__)
