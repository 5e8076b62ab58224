// The first kernels that people write. Each thread of them does little but load and store, so the
// emulator's checks cost them the most. All take blocks of 16 x 16 threads, one for each element of
// a square of `n`.
#include <hip/hip_runtime.h>

constexpr int edge = 16;

__global__ void add(const float* a, const float* b, float* d, int n) {
    const int at = (blockIdx.y * edge + threadIdx.y) * n + blockIdx.x * edge + threadIdx.x;
    d[at] = a[at] + b[at];
}

__global__ void transpose(const float* a, const float*, float* d, int n) {
    __shared__ float tile[edge][edge + 1];
    const int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = a[(blockIdx.y * edge + y) * n + blockIdx.x * edge + x];
    __syncthreads();
    d[(blockIdx.x * edge + y) * n + blockIdx.y * edge + x] = tile[x][y];
}

// Each element of `d` becomes the sum of its tile of `a`.
__global__ void reduce(const float* a, const float*, float* d, int n) {
    __shared__ float sums[edge * edge];
    const int at = (blockIdx.y * edge + threadIdx.y) * n + blockIdx.x * edge + threadIdx.x;
    const int own = threadIdx.y * edge + threadIdx.x;
    sums[own] = a[at];
    __syncthreads();
    for (int half = edge * edge / 2; half > 0; half /= 2) {
        if (own < half) sums[own] += sums[own + half];
        __syncthreads();
    }
    d[at] = sums[0];
}

__global__ void naive_gemm(const float* a, const float* b, float* d, int n) {
    const int row = blockIdx.y * edge + threadIdx.y, col = blockIdx.x * edge + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
    d[row * n + col] = sum;
}

__global__ void tiled_gemm(const float* a, const float* b, float* d, int n) {
    __shared__ float tile_a[edge][edge], tile_b[edge][edge];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * edge + y, col = blockIdx.x * edge + x;
    float sum = 0;
    for (int first = 0; first < n; first += edge) {
        tile_a[y][x] = a[row * n + first + x];
        tile_b[y][x] = b[(first + y) * n + col];
        __syncthreads();
        for (int k = 0; k < edge; ++k) sum += tile_a[y][k] * tile_b[k][x];
        __syncthreads();
    }
    d[row * n + col] = sum;
}
