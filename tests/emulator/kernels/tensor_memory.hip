// D = A * B^T for 128 x 16 x 64 in f16, twice over, with a fault if one is `planted`. The numbered
// comments mark where each is reported.
#include <wavemma/tile.hpp>

using namespace wavemma;

struct memory {
    shared_tile<128, 64, f16> a;
    shared_tile<64, 16, f16, col_major> b;
    ring<1> sums;
    tensor_memory::allocation<32> columns;
};

extern "C" __global__ void product(const f16* a, const f16* b, float* d, int planted) {
    memory& shared = dynamic_shared<memory>();
    for (int k = 0; k < 64; ++k) shared.a(threadIdx.x, k) = a[64 * threadIdx.x + k];
    for (int i = threadIdx.x; i < 1024; i += 128) shared.b(i % 64, i / 64) = b[i];
    fence_for_async_reads();
    if (threadIdx.x == 0) shared.sums.init(4);
    const auto first = shared.columns.allocate();  // 6
    ring_position<1> at;
    for (int turn = 0; turn < 2; ++turn, at.advance()) {
        if (threadIdx.x == 0) {
            shared.sums.acquire(at);
            const auto sums = first + (planted == 7 ? 32 : 0);
            tensor_memory::mma_async(sums, shared.a, shared.b, turn > 0 || planted == 2);  // 1
            tensor_memory::commit(shared.sums.landing(at));
            if (planted == 3) shared.b(0, 0) = b[1];  // 3
        }
        if (planted != 4) shared.sums.wait(at);
        if (planted == 1) shared.sums.release(at);
        for (int band = 0; band < 32; band += 16) {
            const int row = planted == 5 ? band : tensor_memory::first_row() + band;
            register_tile<16, 16> piece;
            tensor_memory::load(piece, first, row);  // 4
            store_matrix_sync(d + 16 * row, piece, 16);
        }
        if (planted != 1) shared.sums.release(at);
    }
    if (planted != 6) shared.columns.release();
}
