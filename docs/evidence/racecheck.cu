// A sound handover of one stage, on which compute-sanitizer's racecheck reports hazards.
//
//   nvcc -arch=sm_90a -DREADERS=32 racecheck.cu && compute-sanitizer --tool racecheck ./a.out
//
// A bulk copy refills the stage. READERS lanes read it and meet, and then the first releases it.
// With one reader there is no report, so racecheck does not carry the others' order through that
// lane.
#include <cstdio>

constexpr int rounds = 1000;

__device__ unsigned address(void* shared) { return unsigned(__cvta_generic_to_shared(shared)); }

__device__ void wait(unsigned barrier, int parity) {
    asm volatile(
        "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; @!done bra again; }" ::
            "r"(barrier),
        "r"(parity)
        : "memory");
}

__global__ void handover(const int4* from, int* wrong) {
    __shared__ int4 stage;
    __shared__ unsigned long long barriers[2];
    const unsigned full = address(barriers), empty = full + 8;
    if (threadIdx.x < 2)
        asm volatile(
            "mbarrier.init.shared::cta.b64 [%0], 1; fence.mbarrier_init.release.cluster;" ::"r"(
                full + 8 * threadIdx.x)
            : "memory");
    __syncthreads();
    for (int round = 0; round < rounds; ++round) {
        if (threadIdx.x == 0) {
            wait(empty, ~round & 1);
            asm volatile(
                "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], 16;"
                "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], 16, [%0];" ::
                    "r"(full),
                "r"(address(&stage)), "l"(from + round)
                : "memory");
        } else if (threadIdx.x >= 32) {
            wait(full, round & 1);
            if (stage.x != round) atomicAdd(wrong, 1);
            __syncwarp();
            if (threadIdx.x == 32)
                asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(empty) : "memory");
        }
    }
}

int main() {
    int4* from;
    int* wrong;
    cudaMallocManaged(&from, rounds * sizeof(int4));
    cudaMallocManaged(&wrong, sizeof(int));
    for (int round = 0; round < rounds; ++round) from[round].x = round;
    *wrong = 0;
    handover<<<1, 32 + READERS>>>(from, wrong);
    const cudaError_t status = cudaDeviceSynchronize();
    std::printf("%d wrong reads: %s\n", *wrong, cudaGetErrorString(status));
}
