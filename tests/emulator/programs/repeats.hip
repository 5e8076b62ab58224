// Launches that are alike, of which only some may be skipped.
#include <hip/hip_runtime.h>

#include <cstdio>

__constant__ int offset;

// Each kernel takes long enough to be watched.
__device__ void dawdle() {
    for (volatile int turn = 0; turn < 30'000'000;) turn = turn + 1;
}

__global__ void copy(const int* from, int* to) { dawdle(), *to = *from + offset; }
__global__ void add(int* total) { dawdle(), ++*total; }
__global__ void speak() { dawdle(), printf("a"); }
__global__ void count(int* at_fourth) {
    static int launches;
    dawdle();
    if (++launches == 4) *at_fourth = 4;
}

int main() {
    int* values;
    hipMallocManaged(&values, 4 * sizeof(int));
    hipMemset(values, 0, 4 * sizeof(int));
    const auto copied = [&] {
        copy<<<1, 1>>>(values, values + 1);
        hipDeviceSynchronize();
        return values[1];
    };
    for (int turn = 0; turn < 4; ++turn) {
        copied();
        speak<<<1, 1>>>();
    }
    hipDeviceSynchronize();
    values[1] = -1;
    printf(" %d", copied());
    values[0] = 5;
    printf(" %d", copied());
    const int two = copied() - 3;
    hipMemcpyToSymbol(HIP_SYMBOL(offset), &two, sizeof(two));
    printf(" %d", copied());
    for (int turn = 0; turn < 4; ++turn) add<<<1, 1>>>(values + 2);
    for (int turn = 0; turn < 4; ++turn) count<<<1, 1>>>(values + 3);
    hipDeviceSynchronize();
    printf(" %d %d\n", values[2], values[3]);
}
