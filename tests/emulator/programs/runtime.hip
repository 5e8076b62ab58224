// The runtime as samples use it. The test also turns it into CUDA, by its names alone.
#include <hip/hip_runtime.h>

#include <cassert>
#include <cstdio>
#include <thread>
#include <vector>

#define EXPECT(...) ((__VA_ARGS__) ? 0 : (printf("line %d fails\n", __LINE__), exit(99), 0))
#define CALL(...) EXPECT((__VA_ARGS__) == hipSuccess)

void add_elsewhere(int* data, int amount);

__constant__ int factors[4];
__device__ int launches = 40;

struct span {
    int* start;
    char step;
    double offset;
};

template <class Type, int Times>
__global__ void scale(Type* data) {
    extern __shared__ Type staged[];
    staged[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = Times * factors[threadIdx.x % 4] * staged[blockDim.x - 1 - threadIdx.x];
    if (threadIdx.x == 0) ++launches;
}

// The other source has a kernel of this name too.
static __global__ void own(span to) {
    assert(to.step == 2);
    to.start[threadIdx.x * to.step] = int(to.offset) + threadIdx.x;
}

template <class Visit>
__global__ void each(Visit visit) {
    visit(threadIdx.x);
}

__global__ void greet(const char* who) {
    printf("%s %u of %u: %.1f\n", who, blockIdx.x, gridDim.x, 0.5);
}

int main(int count, char** arguments) {
    std::vector<int> host{1, 2, 3, 4};
    int *data, seen;
    CALL(hipMalloc(&data, 16));
    CALL(hipMemcpy(data, host.data(), 16, hipMemcpyHostToDevice));
    CALL(hipMemcpyToSymbol(factors, host.data(), 16));

    hipStream_t stream;
    hipEvent_t start, stop;
    CALL(hipStreamCreate(&stream));
    CALL(hipEventCreate(&start));
    CALL(hipEventCreate(&stop));
    CALL(hipEventRecord(start, stream));
    scale<int, 10><<<1, 4, 16, stream>>>(data);
#if defined(hipLaunchKernelGGL) && defined(__HIPCC__)
    hipLaunchKernelGGL(HIP_KERNEL_NAME(scale<int, 2>), dim3(1), dim3(4), 16, stream, data);
#else
    void* pointers[] = {&data};
    CALL(hipLaunchKernel((const void*)scale<int, 2>, 1, 4, pointers, 16, stream));
#endif
    CALL(hipEventRecord(stop, stream));
    CALL(hipEventSynchronize(stop));
    float milliseconds = -1;
    CALL(hipEventElapsedTime(&milliseconds, start, stop));
    EXPECT(milliseconds >= 0);
    std::thread(add_elsewhere, data, 1).join();
    CALL(hipMemcpy(host.data(), data, 16, hipMemcpyDeviceToHost));
    EXPECT(host == std::vector<int>{81, 241, 361, 321});
    CALL(hipMemcpyFromSymbol(&seen, launches, 4));
    EXPECT(seen == 42);

    int* managed;
    CALL(hipMallocManaged(&managed, 16));
    CALL(hipMemset(managed, 1, 16));
    own<<<1, 2>>>({managed, 2, 7.5});
    CALL(hipDeviceSynchronize());
    EXPECT(managed[0] == 7 && managed[1] == 0x01010101 && managed[2] == 8);
    CALL(hipMemcpy2D(host.data(), 4, managed, 8, 4, 2, hipMemcpyDefault));
    EXPECT(host[0] == 7 && host[1] == 8 && host[2] == 361);

    int* mapped;
    CALL(hipHostRegister(host.data(), 16, hipHostRegisterMapped));
    CALL(hipHostGetDevicePointer(&mapped, host.data(), 0));
    each<<<1, 4>>>([=] __device__(int at) { mapped[at] = -at; });
    CALL(hipDeviceSynchronize());
    CALL(hipHostUnregister(host.data()));
    EXPECT(host == std::vector<int>{0, -1, -2, -3});

    void* huge;
    EXPECT(hipMalloc(&huge, size_t(1) << 50) == hipErrorMemoryAllocation);
    EXPECT(hipPeekAtLastError() == hipErrorMemoryAllocation && hipGetLastError() != hipSuccess);
    EXPECT(hipSetDevice(64) == hipErrorInvalidDevice && hipGetLastError() != hipSuccess);
    CALL(hipGetLastError());

    char* who;
    CALL(hipMallocHost((void**)&who, 64));
    snprintf(who, 64, "%s", count > 1 ? arguments[1] : "nobody");
    greet<<<1, 1>>>(who);
    CALL(hipDeviceSynchronize());
    hipDeviceProp_t device;
    CALL(hipGetDeviceProperties(&device, 0));
    printf("%d.%d: %d lanes, %zu bytes\n", device.major, device.minor, device.warpSize,
           device.sharedMemPerBlock);
    CALL(hipFreeHost(who));
    CALL(hipFree(data));
    return count;
}
