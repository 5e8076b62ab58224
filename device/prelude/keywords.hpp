// HIP's and CUDA's keywords, as clang's front end for them has them.
#pragma once

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__

#if defined(__HIP__)
#define __managed__ __attribute__((managed))
#define __launch_bounds__(threads, ...)                                    \
    __attribute__((amdgpu_flat_work_group_size(1, (threads)))) __VA_OPT__( \
        __attribute__((amdgpu_waves_per_eu(__VA_ARGS__))))
#else
#define __launch_bounds__(threads, ...) __attribute__((launch_bounds(threads)))
#define __maxnreg__(count)
#endif

// clang's wrapper of <new> names them. A kernel that calls them is refused.
extern "C" __device__ void* malloc(__SIZE_TYPE__ bytes);
extern "C" __device__ void free(void* memory);
