// The second source of runtime.hip.
#include <hip/hip_runtime.h>

static __global__ void own(int* data, int amount) { data[threadIdx.x] += amount; }

void add_elsewhere(int* data, int amount) { own<<<1, 4>>>(data, amount); }
