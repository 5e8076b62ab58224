// `threadIdx` and its kin, as objects whose members are read through WAVEMMA_THREAD_IDX(axis) and
// so on. They are no macros, so a program may have variables of these names.
#pragma once

namespace wavemma_prelude {

#define WAVEMMA_AXIS(read, axis)                                                   \
    __device__ __forceinline__ static unsigned get_##axis() { return read(axis); } \
    __declspec(property(get = get_##axis)) unsigned axis;
#define WAVEMMA_INDEX(name, read)                                                \
    struct name {                                                                \
        WAVEMMA_AXIS(read, x)                                                    \
        WAVEMMA_AXIS(read, y)                                                    \
        WAVEMMA_AXIS(read, z) __device__ __forceinline__ operator dim3() const { \
            return {x, y, z};                                                    \
        }                                                                        \
        __device__ __forceinline__ operator uint3() const { return {x, y, z}; }  \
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
