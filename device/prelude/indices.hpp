// `threadIdx` and its kin, as objects whose members are read through WAVEMMA_THREAD_IDX(axis) and
// so on. They are no macros, so a program may have variables of these names.
#pragma once

namespace wavemma_prelude {

#define WAVEMMA_AXIS(read, axis)                                                   \
    __device__ __forceinline__ static unsigned get_##axis() { return read(axis); } \
    __declspec(property(get = get_##axis)) unsigned axis;
#if defined(WAVEMMA_EACH_VECTOR)
#define WAVEMMA_AS(Vector) \
    __device__ __forceinline__ operator Vector() const { return {x, y, z}; }
#else
#define WAVEMMA_AS(Vector)
#endif
#define WAVEMMA_INDEX(name, read) \
    struct name {                 \
        WAVEMMA_AXIS(read, x)     \
        WAVEMMA_AXIS(read, y)     \
        WAVEMMA_AXIS(read, z)     \
        WAVEMMA_AS(dim3)          \
        WAVEMMA_AS(uint3)         \
    }

WAVEMMA_INDEX(thread_index, WAVEMMA_THREAD_IDX);
WAVEMMA_INDEX(block_index, WAVEMMA_BLOCK_IDX);
WAVEMMA_INDEX(block_size, WAVEMMA_BLOCK_DIM);
WAVEMMA_INDEX(grid_size, WAVEMMA_GRID_DIM);

}  // namespace wavemma_prelude

extern const __device__ __attribute__((weak)) wavemma_prelude::thread_index threadIdx;
extern const __device__ __attribute__((weak)) wavemma_prelude::block_index blockIdx;
extern const __device__ __attribute__((weak)) wavemma_prelude::block_size blockDim;
extern const __device__ __attribute__((weak)) wavemma_prelude::grid_size gridDim;
