// HIP as people write it. Launch: two blocks of 128 threads; `in` has 256 floats.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_fp8.h>
#include <hip/hip_runtime.h>

#include <cassert>
#include <cstdint>
#include <cstdio>

#define KERNEL(name) extern "C" __global__ void name(const float* in, float* out)
#define SELF int(blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(reverse) {
    __shared__ float fixed[128];
    extern __shared__ float dynamic[];
    fixed[threadIdx.x] = in[SELF];
    __syncthreads();
    dynamic[threadIdx.x] = 2 * fixed[127 - threadIdx.x];
    const int odd = __syncthreads_count(threadIdx.x % 2);
    out[SELF] = dynamic[threadIdx.x ^ 64] + float(odd * gridDim.x);
}

KERNEL(shuffles) {
    float sum = in[SELF];
    for (int offset = 8; offset > 0; offset /= 2) sum += __shfl_xor(sum, offset, 16);
    const double below = __shfl_up(double(in[SELF]), 1, 8);
    out[SELF] = sum + 100 * float(below) + 10000 * __shfl_down(in[SELF], 3, 32);
}

KERNEL(parted_votes) {
    int count;
    if (threadIdx.x % 4 == 0)
        count = __popcll(__ballot(1));
    else
        count = 100 * __popcll(__ballot(threadIdx.x % 2));
    out[SELF] = float(count + __shfl(count, 0)) / warpSize;
}

__device__ unsigned finished;

KERNEL(atomics) {
    __shared__ int bins[4];
    if (threadIdx.x < 4) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % 3], 1);
    atomicMax(&bins[3], int(in[SELF]));
    __syncthreads();
    out[SELF] = float(bins[threadIdx.x % 4]);
    __threadfence();
    __syncthreads();
    // The last block to finish adds to the first element.
    if (threadIdx.x == 0 && atomicInc(&finished, 1) == 1) atomicAdd(out, 0.5f);
}

KERNEL(spin) {
    __shared__ int flag;
    if (threadIdx.x == 0) flag = 0;
    __syncthreads();
    if (threadIdx.x == 127) atomicExch(&flag, 7);
    int seen = 7;
    if (threadIdx.x == 0)
        while ((seen = atomicAdd(&flag, 0)) == 0) {
        }
    out[SELF] = float(seen);
}

KERNEL(math) {
    const float x = in[SELF] / 4 + 0.125f;
    const float values[] = {expf(x),        logf(x),   sinf(x),      cosf(x),
                            tanhf(x),       erff(x),   rsqrtf(x),    powf(x, 1.5f),
                            atan2f(x, -2),  log1pf(x), __expf(-x),   float(log(double(x))),
                            fmodf(x, 1.5f), sinhf(x),  asinf(x / 8), cbrtf(x)};
    out[SELF] = values[SELF % 16];
}

KERNEL(narrow) {
    const float x = in[SELF] * 33.3f;
    const half2 pair = __hadd2(__floats2half2_rn(x, 1), __float2half2_rn(0.5f));
    const float values[] = {__half2float(__float2half(x) * __half(3)), __low2float(pair),
                            __bfloat162float(__float2bfloat16(x)), float(__hip_fp8_e5m2(x * 1e6f))};
    out[SELF] = values[SELF % 4];
}

template <class T, int Factor>
__global__ void scale(const T* in, T* out) {
    static_assert(sizeof(std::uint32_t) == sizeof(T));
    if (SELF >= 64) return;
    assert(in != out);
    union {
        float4 whole;
        float parts[4];
    } both;
    both.whole = __ldg(reinterpret_cast<const float4*>(in) + SELF);
    const float4 piece = {both.parts[0], both.parts[1], both.whole.z, both.whole.w};
    reinterpret_cast<float4*>(out)[SELF] = make_float4(piece.w * Factor, piece.z, piece.y, piece.x);
}

extern "C" __global__ void greet(int number) {
    if (threadIdx.x == 1) printf("%s %d of %d: %.2f\n", "block", int(blockIdx.x), number, 0.5f);
}
