// The GEMM for Hopper. A and B start each line on a 16-byte boundary; no size is zero.
//
// One producer thread fills a ring of stages through the copy engine. Each consumer warp group
// multiplies 64 rows of the block's tile, and stores them while the ring refills. Blocks are
// persistent, and in a cluster of two they share the tile of A or of B that both need.
// Launch: a whole number of clusters along x, one block to a multiprocessor, `threads` threads and
// sizeof(shared) bytes.
#include <wavemma/tile.hpp>

#include "wavemma-internal/kernels/problem.hpp"

constexpr int tile_m = TILE_M, tile_n = TILE_N, tile_k = 128 / sizeof(Input), stages = STAGES;
constexpr int cluster_m = CLUSTER_M, cluster_n = CLUSTER_N, cluster_size = cluster_m * cluster_n;
constexpr int consumers = tile_m / warp_group::rows, consumer_waves = consumers * warp_group::waves;
constexpr int threads = (1 + consumers) * warp_group::threads;

struct stage {
    shared_tile<Input, tile_m, tile_k, LayoutA> a;
    shared_tile<Input, tile_k, tile_n, LayoutB> b;
};

struct shared {
    stage tiles[stages];
    store_queue<Output> queues[consumer_waves];
    ring<stages, cluster_size> barriers;
};

// Clusters' tiles are numbered down bands a few tiles high, so that the blocks which run together
// share their panels of A and B in L2.
struct tile_order {
    unsigned down, across, count;

    __device__ explicit tile_order(const problem& p)
        : down(unsigned((p.m - 1) / (tile_m * cluster_m) + 1)),
          across(unsigned((p.n - 1) / (tile_n * cluster_n) + 1)),
          count(down * across * unsigned(p.batches)) {}

    __device__ tile_origin operator[](unsigned index) const {
        constexpr unsigned band = BAND / cluster_m;
        const unsigned within = index % (down * across), first = within / (band * across) * band;
        const unsigned height = min(band, down - first), place = within - first * across;
        const int rank = cluster_size > 1 ? cluster_rank() : 0;
        // Every other band runs backwards, to start on the panels of B that the last ended on.
        const unsigned column = first / band % 2 ? across - 1 - place / height : place / height;
        return {int((first + place % height) * cluster_m + rank % cluster_m) * tile_m,
                int(column * cluster_n + rank / cluster_m) * tile_n, int(index / (down * across))};
    }
};

__device__ __forceinline__ void produce(shared& memory, const problem& p, const tensor_map& a,
                                        const tensor_map& b) {
    const tile_order order(p);
    ring_position<stages> position;
    for (unsigned index = blockIdx.x / cluster_size; index < order.count;
         index += gridDim.x / cluster_size) {
        const tile_origin at = order[index];
        // A batch stride of zero repeats one matrix.
        const int batch_a = p.a.batch_stride ? at.batch : 0,
                  batch_b = p.b.batch_stride ? at.batch : 0;
        for (int k = 0; k < int(p.k); k += tile_k, position.advance()) {
            stage& into = memory.tiles[position.stage];
            const arrival landed = memory.barriers.acquire(position, sizeof(stage));
            load_async<cluster_n>(into.a, a, {at.row, k, batch_a}, landed);
            load_async<cluster_m>(into.b, b, {k, at.col, batch_b}, landed);
        }
    }
}

__device__ __forceinline__ void consume(shared& memory, const problem& p, const tensor_map& d,
                                        int group) {
    const tile_order order(p);
    const int group_row = group * warp_group::rows;
    auto& queue = memory.queues[group * warp_group::waves + warp_group::wave()];
    ring_position<stages> position;
    int turn = 0;
    for (unsigned index = blockIdx.x / cluster_size; index < order.count;
         index += gridDim.x / cluster_size) {
        const tile_origin at = order[index];
        warp_group::sum<tile_n, Sum> sum;
        ring_position<stages> previous;
        // At least one pass: a path round the loop would make the compiler serialise the
        // multiplies.
        int k = 0;
#pragma unroll 1
        do {
            const stage& from = memory.tiles[position.stage];
            memory.barriers.wait(position);
            warp_group::mma_async(sum, from.a, group_row, from.b, k > 0);
            // One multiply stays in flight, so that the tensor cores never wait for this loop.
            warp_group::wait<1>();
            if (k > 0) memory.barriers.release(previous);
            previous = position;
            position.advance();
        } while ((k += tile_k) < int(p.k));
        warp_group::wait_for(sum);
        memory.barriers.release(previous);

        constexpr int width = store_queue<Output>::cols;
        const int row = at.row + group_row + 16 * warp_group::wave();
#pragma unroll
        for (int first = 0; first < tile_n; first += width, turn ^= 1) {
            const int col = at.col + first;
            const auto piece =
                finish(warp_group::columns<width>(sum, first), p, at.batch, row, col);
            if constexpr (COPIES_D)
                queue.store(d, piece, {row, col, at.batch}, turn);
            else
                store_matrix_sync(p.d.at(row_major{}, at.batch, row, col), piece, p.d.stride,
                                  mem_row_major, bounds{p.m - row, p.n - col},
                                  aligned<ALIGNMENT_D>);
        }
    }
    queue.drain();
}

extern "C" __global__ void __launch_bounds__(threads, 1) __cluster_dims__(cluster_size, 1, 1)
    gemm(const __grid_constant__ problem p, const __grid_constant__ tensor_map a,
         const __grid_constant__ tensor_map b, const __grid_constant__ tensor_map d) {
    static_assert(sizeof(shared) == SHARED_BYTES);
    shared& memory = dynamic_shared<shared>();
    if (threadIdx.x == 0) {
        a.prefetch();
        b.prefetch();
        memory.barriers.init(consumer_waves);
    }
    synchronize_cluster<cluster_size>();

    // Only with two consumers are there too few registers to go round.
    const int group = warp_group::index();
    if (group == 0) {
        if constexpr (consumers > 1) warp_group::lower_registers<40>();
        if (warp_group::wave() == 0 && elect_one()) produce(memory, p, a, b);
    } else {
        if constexpr (consumers > 1) warp_group::raise_registers<232>();
        consume(memory, p, d, group - 1);
    }
    if constexpr (cluster_size > 1) synchronize_cluster<cluster_size>();
}
