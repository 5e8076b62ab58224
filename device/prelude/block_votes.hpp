// Barriers that also take a vote among the block's threads.
#pragma once

__device__ __forceinline__ int __syncthreads_count(int vote) {
    __shared__ int count;
    if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) count = 0;
    __syncthreads();
    if (vote) atomicAdd(&count, 1);
    __syncthreads();
    const int total = count;
    __syncthreads();
    return total;
}
__device__ __forceinline__ int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
__device__ __forceinline__ int __syncthreads_and(int vote) {
    return __syncthreads_count(!vote) == 0;
}
