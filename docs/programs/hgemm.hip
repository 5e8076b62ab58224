// D = A * B in f16 with rocWMMA, checked on the host. The argument is the matrices' size.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <rocwmma/rocwmma.hpp>

#include <cstdio>
#include <cstdlib>
#include <vector>

using namespace rocwmma;

#if !defined(WAVE)
#define WAVE warpSize
#endif

// A block is four waves, and each wave computes one 16 x 16 tile.
__global__ void hgemm(const float16_t* a, const float16_t* b, float* d, unsigned size) {
    const unsigned row = 16 * (4 * blockIdx.x + threadIdx.x / WAVE % 4), column = 16 * blockIdx.y;
    fragment<matrix_a, 16, 16, 16, float16_t, row_major> a_tile;
    fragment<matrix_b, 16, 16, 16, float16_t, col_major> b_tile;
    fragment<accumulator, 16, 16, 16, float> total;
    fill_fragment(total, 0.0f);
    for (unsigned depth = 0; depth < size; depth += 16) {
        load_matrix_sync(a_tile, a + row * size + depth, size);
        load_matrix_sync(b_tile, b + column * size + depth, size);
        mma_sync(total, a_tile, b_tile, total);
    }
    store_matrix_sync(d + row * size + column, total, size, mem_row_major);
}

int main(int count, char** arguments) {
    const unsigned size = count > 1 ? unsigned(atoi(arguments[1])) / 64 * 64 : 64,
                   all = size * size;
    const auto number = [](unsigned at) { return int(at * at % 7) - 3; };
    std::vector<float16_t> inputs(2 * all);
    std::vector<int> exact(2 * all);
    for (unsigned at = 0; at < 2 * all; ++at) inputs[at] = float16_t(exact[at] = number(at));

    hipDeviceProp_t device;
    float16_t* a;
    float* d;
    std::vector<float> result(all);
    if (hipGetDeviceProperties(&device, 0) || hipMalloc(&a, 4 * all) || hipMalloc(&d, 4 * all) ||
        hipMemcpy(a, inputs.data(), 4 * all, hipMemcpyHostToDevice) || hipMemset(d, 0xFF, 4 * all))
        return 2;
    hgemm<<<dim3(size / 64, size / 16), 4 * device.warpSize>>>(a, a + all, d, size);
    if (hipMemcpy(result.data(), d, 4 * all, hipMemcpyDeviceToHost)) return 2;

    unsigned wrong = 0;
    for (unsigned at = 0; at < all; ++at) {
        const int *left = &exact[at / size * size], *right = &exact[all + at % size * size];
        int expected = 0;
        for (unsigned depth = 0; depth < size; ++depth) expected += left[depth] * right[depth];
        wrong += result[at] != float(expected);
    }
    printf("%s: %u of %u elements are wrong\n", device.name, wrong, all);
    return wrong > 0;
}
