// D = A * B on one warp group, with A and B carried by TMA and D carried back.
// `planted` chooses a fault, which a comment with its number marks. Launch: 128 threads.
#include <wavemma/tile.hpp>

using namespace wavemma;

constexpr int depth = 128 / sizeof(INPUT);

struct shared {
    shared_tile<64, depth, INPUT, row_major> a;
    shared_tile<depth, 32, INPUT, col_major> b;
    store_queue<ACCUMULATOR> queues[4];
    ring<1> barriers;
};

extern "C" __global__ void product(const __grid_constant__ tensor_map a,
                                   const __grid_constant__ tensor_map b,
                                   const __grid_constant__ tensor_map d, const void*, const void*,
                                   void*, int planted) {
    shared& memory = dynamic_shared<shared>();
    const ring_position<1> stage;
    if (threadIdx.x == 0) memory.barriers.init(4);
    synchronize_workgroup();
    if (threadIdx.x == 0) {
        const int bytes = sizeof(memory.a) + sizeof(memory.b) + (planted == 2 ? 16 : 0);
        memory.barriers.acquire(stage);
        const arrival landed = memory.barriers.expect(stage, bytes);
        load_async(memory.a, a, {0, 0}, landed);
        load_async(memory.b, b, {0, 0}, landed);
    }
    if (planted != 1) memory.barriers.wait(stage);  // 2
    warp_group::sum<32, ACCUMULATOR> sum;
    warp_group::mma_async(sum, memory.a, 0, memory.b, false);   // 1
    if (planted == 3 && threadIdx.x == 0) memory.a(0, 0) = {};  // 3
    if (planted != 4) warp_group::wait_for(sum);
    auto& queue = memory.queues[warp_group::wave()];
    queue.store(d, sum, {16 * warp_group::wave(), 0}, 0);  // 5
    if (planted != 5) queue.drain();
}
