// The first argument names a fault, which a second plants. A comment of that name marks its line.
#include <hip/hip_runtime.h>
#include <rocwmma/rocwmma.hpp>
#include <wavemma/wavemma.hpp>

#include <string>
#include <vector>

using namespace rocwmma;
using tile_a = fragment<matrix_a, 16, 16, 16, float16_t, row_major>;
using tile_b = fragment<matrix_b, 16, 16, 16, float16_t, col_major>;
using total = fragment<accumulator, 16, 16, 16, float, row_major>;

#define KERNEL(name) __global__ void name(float* data, int planted)

KERNEL(pointers) {
    total tile;
    load_matrix_sync(tile, data + threadIdx.x / (planted ? 16 : warpSize) * 256, 16);  // pointers
}

KERNEL(strides) {
    total tile;
    load_matrix_sync(tile, data, 16 + planted * (threadIdx.x % 2) * 4);  // strides
}

KERNEL(unset_accumulator) {
    tile_a a;
    tile_b b;
    total sum;
    fill_fragment(a, float16_t(1)), fill_fragment(b, float16_t(1));
    if (!planted) fill_fragment(sum, 0.0f);
    mma_sync(sum, a, b, sum);  // unset_accumulator
}

KERNEL(unset_store) {
    total tile;
    if (!planted) load_matrix_sync(tile, data, 16);
    store_matrix_sync(data + 256 + threadIdx.x / warpSize * 256, tile, 16);  // unset_store
}

KERNEL(small_block) {
    using shared_by_four = fragment_scheduler::coop_row_major_2d<4 * warpSize, 1>;
    fragment<matrix_a, 64, 16, 16, float, row_major, shared_by_four> tile;
    load_matrix_sync(tile, data, 16);  // small_block
}

KERNEL(short_stride) {
    total tile;
    fill_fragment(tile, 1.0f);
    store_matrix_sync(data + threadIdx.x / warpSize * 256, tile, 16 - 8 * planted);  // short_stride
}

KERNEL(waves_race) {
    data[threadIdx.x] = 1;  // waves_race
    if (!planted) __syncthreads();
    data[128 + threadIdx.x] = data[127 - threadIdx.x];
}

KERNEL(blocks_race) {
    if (threadIdx.x == 0) planted ? data[0] += 1 : atomicAdd(data, 1);  // blocks_race
}

KERNEL(different_values) {
    data[threadIdx.x % 4] = planted ? float(blockIdx.x + 1) : 5;  // different_values
}

// Many lanes read each element before one overwrites it.
KERNEL(after_many_reads) {
    __shared__ float staged[4];
    if (threadIdx.x < 4) staged[threadIdx.x] = 1;
    __syncthreads();
    for (int round = 0; round < 2; ++round) {
        data[threadIdx.x] += staged[round] + staged[3];
        if (!planted || round == 0) __syncthreads();
    }
    if (threadIdx.x == 127) staged[3] = 2;  // after_many_reads
}

// Every block reads whole pages. The last to end may overwrite them, and its own waves then race.
KERNEL(after_wide_reads) {
    __shared__ bool is_last;
    float sum = 0;
    for (int at = 1 + threadIdx.x; at < 4096; at += blockDim.x) sum += data[at];
    __syncthreads();
    if (threadIdx.x == 0) is_last = atomicAdd(data, 1) == gridDim.x - 1;
    __syncthreads();
    if (!is_last) return;
    if (threadIdx.x == 0) data[2500] = sum + 1;
    if (!planted) __syncthreads();
    if (threadIdx.x == 64 && data[2500] < 0) __builtin_trap();  // after_wide_reads
}

// Its first accesses are wide, and the race is over one byte of them.
KERNEL(narrow_after_wide) {
    __shared__ float4 staged[128];
    staged[threadIdx.x] = make_float4(1, 2, 3, 4);
    const int byte = 16 * threadIdx.x + (planted && threadIdx.x == 64 ? -1 : 15);
    data[threadIdx.x] = reinterpret_cast<const char*>(staged)[byte];  // narrow_after_wide
}

__global__ void __launch_bounds__(128) bounded(float* data, int) {
    data[threadIdx.x] = 1;
}  // bounded

KERNEL(stage) {
    extern __shared__ float staged[];
    staged[threadIdx.x] = 1;
}

KERNEL(touch) { data[threadIdx.x] = 1; }  // touch

KERNEL(several) {
    __shared__ float staged[128];
    const float past = data[4096 * planted];
    staged[threadIdx.x] = past;
    if (!planted) __syncthreads();
    data[1 + threadIdx.x] = staged[0];
}

KERNEL(endless) {
    if (threadIdx.x >= warpSize)
        while (planted) __threadfence();  // endless
    __syncthreads();
}

// It takes more steps than the test allows, but it gets on.
KERNEL(persistent) {
    for (int at = 0; at < 100; ++at) {
        float sum = 0;
        for (int step = 0; step < 100000; ++step) sum = sum / 2 + 1;
        data[planted ? 0 : at] = sum;
    }
}

int main(int count, char** arguments) {
    const std::string fault = arguments[1];
    const int planted = count > 2;
    std::vector<float> host(4096);
    hipDeviceProp_t device;
    float* data;
    if (hipGetDeviceProperties(&device, 0)) return 9;
    if (hipMalloc(&data, 4 * 4096) || hipMemset(data, 0, 4 * 4096)) return 9;  // allocation

#define LAUNCH(name, blocks, threads) \
    if (fault == #name) name<<<blocks, threads>>>(data, planted)
    LAUNCH(pointers, 1, 128);
    LAUNCH(strides, 1, 128);
    LAUNCH(unset_accumulator, 1, 128);
    LAUNCH(unset_store, 1, 128);
    LAUNCH(small_block, 1, (planted ? 2 : 4) * device.warpSize);
    LAUNCH(short_stride, 1, 128);
    LAUNCH(waves_race, 1, 128);
    LAUNCH(blocks_race, 4, 128);
    LAUNCH(different_values, 4, 128);
    LAUNCH(after_many_reads, 1, 128);
    LAUNCH(after_wide_reads, 4, 128);
    LAUNCH(narrow_after_wide, 1, 128);
    LAUNCH(several, 1, 128);
    LAUNCH(endless, 1, 128);
    LAUNCH(persistent, 1, 1);
    LAUNCH(bounded, 1, 128 << planted);  // past_bounds
    const size_t most = device.sharedMemPerBlock;
    if (fault == "past_lds") stage<<<1, 128, most + planted>>>(data, 0);  // past_lds
    if (fault == "host_pointer") touch<<<1, 128>>>(planted ? host.data() : data, 0);
    if (fault == "device_pointer")
        printf("%g\n", (planted ? data : host.data())[2]);  // device_pointer
    const auto copy = [&](const char* name, float* to, hipMemcpyKind direction) {
        if (fault == name) (void)hipMemcpy(to, host.data(), 4 * 4096, direction);  // copy
    };
    copy("copy_past_end", data + planted, hipMemcpyHostToDevice);
    copy("direction", data, planted ? hipMemcpyDeviceToHost : hipMemcpyDefault);
    if (planted && fault.rfind("freed", 0) == 0) (void)hipFree(data);
    if (fault == "freed") touch<<<1, 128>>>(data, 0);
    if (fault == "freed_twice") (void)hipFree(data);                // freed_twice
    if (fault == "crash") *(planted ? nullptr : host.data()) = 1;   // crash
    if (fault == "exception") return int(host.at(4096 * planted));  // exception
}
