// The GEMM for Hopper. A and B start each line on a 16-byte boundary, K is contiguous in both
// unless they have 16 bits or the kernel loads A into registers, and no size is zero.
//
// One producer thread fills a ring of stages through TMA, and the consumer warp groups run the main
// loop on them. Blocks are persistent. In a cluster, those side by side share their tile of A, and
// those above each other their tile of B.
//
// A SPARSE A is 2:4, and packed in tiles.
//
// K may be cut into parts of `steps` stages. Either each part has a matrix of D to itself, or they
// go to the layers of a cluster, which add them up and take no further tile.
// Launch: a whole number of clusters along x, `threads` threads and sizeof(shared) bytes.
#include "wavemma-internal/kernels/gemm/hopper/prefetch.hpp"
#include "wavemma-internal/kernels/gemm/hopper/schedule.hpp"
#include "wavemma-internal/kernels/gemm/hopper/undefined.hpp"
#include "wavemma-internal/kernels/gemm/hopper/writer.hpp"

using Column = team<Config::cluster_down>;
using Row = team<Config::cluster_across, Column::size>;
using Layer = team<Column::size * Row::size>;
using AlongK = team<Config::cluster_deep, Layer::size>;
constexpr int cluster_size = Layer::size * AlongK::size;

using Product = warp_group_product<>;
using Ring = ring<stages, Layer>;
using Total = cluster_sum<Accumulators, consumer_waves, AlongK>;

// Where the epilogue is long, the second of two groups lets the first get this many steps ahead at
// the end of a tile. Each then finishes its rows while the other multiplies.
constexpr unsigned lead =
    Config::has_slow_epilogue && consumers == 2 && !Product::waits_in_full && stages > 3 ? 3 : 0;

constexpr int scale_waves = scales_along_k ? warp_group::waves - 1 : 0;

// Whether tiles side by side share some columns, so that neither writes part of a sector.
__device__ __forceinline__ bool overlaps(const schedule& work) {
    return route_of_d == route::lines && sizeof(Output) == 4 && work.overlaps;
}

// A block's tile. The producer passes it on, which spares the consumers the divisions.
struct job {
    int row, col, batch, matrix_of_d, first_k;
};

__device__ __forceinline__ job job_at(const schedule& work, unsigned index, int overlap) {
    const place at = work[index];
    return {int(at.row * Column::size + Column::index()) * Config::rows,
            int(at.col * Row::size + Row::index()) * (tile_n - overlap), int(at.batch),
            int(at.batch * work.splits.value + at.part),
            int((at.part + AlongK::index()) * work.steps) * tile_k};
}

struct shared {
    union {
        stage tiles[stages];
        char inbox[AlongK::size > 1 ? sizeof(Total::inbox) : 1];
    };
    QueueRoom queues;
    Meeting meetings[consumers];
    Ring barriers;
    ring<1> turns;  // from the leading group to the other
    Total total;
    job jobs[stages];  // of the tile that starts in each stage
};

#if SPARSE
// The hardware needs legal indices for zeros too: each group keeps its first two elements.
struct zero_tile {
    alignas(128) unsigned words[sizeof(sparse_tile<Input>) / 4];

    constexpr __host__ __device__ zero_tile() : words{} {
        for (size_t i = sizeof(sparse_tile<Input>::values) / 4; i < sizeof(words) / 4; ++i)
            words[i] = 0x44444444;
    }
};
__device__ const zero_tile zeros;

// The tile that starts at (row, k). Past the matrix's edge it is the zeros.
__device__ __forceinline__ const sparse_tile<Input>& tile_of_a(const problem& p, size_t batch,
                                                               size_t row, size_t k) {
    const void* const own = packed_a(p, batch, p.batches).values(row, k);
    return *static_cast<const sparse_tile<Input>*>(row < p.m && k < p.k ? own : &zeros);
}
#endif

__device__ __forceinline__ void produce(shared& memory, const problem& p, const schedule& work,
                                        [[maybe_unused]] const tensor_map& a, const tensor_map& b) {
    const cache_policy policy_a{work.eviction_a}, policy_b{work.eviction_b};
    const int overlap = overlaps(work) ? line_queue<Queued>::overlap_cols : 0;
    ring_position<stages> position;
    for (unsigned index = blockIdx.x / cluster_size; index < work.count;
         index += gridDim.x / cluster_size) {
        const job own = job_at(work, index, overlap);
        // A batch stride of zero repeats one matrix.
        const int batch_a = p.a.batch_stride ? own.batch : 0;
        const int batch_b = p.b.batch_stride ? own.batch : 0;
#pragma unroll 1
        for (int step = 0; step < int(work.steps); ++step, position.advance()) {
            stage& into = memory.tiles[position.stage];
            const int k = own.first_k + step * tile_k;
            memory.barriers.acquire(position);
            if (step == 0) memory.jobs[position.stage] = own;
            const arrival landed = memory.barriers.expect(
                position, sizeof(into.a) + sizeof(into.b) - work.unfilled_bytes);
#if SPARSE
#pragma unroll
            for (int strip = 0; strip < bands * consumers; ++strip)
                load_async<Row>(into.a[strip],
                                tile_of_a(p, batch_a, own.row + strip * warp_group::rows, k),
                                landed, policy_a);
#else
            load_async<Row>(into.a, a, {own.row, k, batch_a}, landed, policy_a);
#endif
            load_async<Column>(into.b, b, {k, own.col, batch_b}, landed, policy_b);
        }
    }
    memory.barriers.drain(position);
}

#if STAGES_SCALES
__device__ __forceinline__ void supply_scales(shared& memory, const problem& p,
                                              const schedule& work) {
    ring_position<stages> position;
    for (unsigned index = blockIdx.x / cluster_size; index < work.count;
         index += gridDim.x / cluster_size) {
        const job own = job_at(work, index, 0);
        Scales::supply<32 * scale_waves>(
            memory.barriers, position,
            [&](int index) -> Scales& { return memory.tiles[index].scales; }, p, own.batch,
            own.first_k, work.steps, threadIdx.x - 32,
            [&](int row) { return p.channel_of_a(own.row + row); },
            [&](int col) { return p.channel_of_b(own.col + col); });
    }
}
#endif

// What a consumer does between its multiplies.
struct chores {
    ring<1>& turns;
    writer out;
    unsigned write_mask, write_turn, passes_at, yields_at;
    ring_position<1> lap{};
    deferred_pieces behind{};

    __device__ __forceinline__ void before(unsigned step) {
        if (lead > 0 && step == yields_at) turns.acquire(lap);
    }

    __device__ __forceinline__ void during(unsigned step) {
        if (lead > 0 && step == passes_at) turns.release(lap);
        const bool may_write =
            (step & write_mask) == write_turn ||
            (Config::steps_per_wait == 2 && ((step + 1) & write_mask) == write_turn);
        if (may_write) behind.write_one(out);
    }
};

__device__ __forceinline__ void consume(shared& memory, const problem& p, const schedule& work,
                                        const tensor_map& d, int group) {
    const int wave = group * warp_group::waves + warp_group::wave();
    // A tile that is longer than the ring keeps the leader from getting a whole lap ahead.
    const bool takes_turns = lead > 0 && work.steps > 2 * stages;
    // The groups write at different steps, so that the others keep the tensor cores busy.
    chores meanwhile{memory.turns,
                     {memory.queues, memory.meetings, p, d, overlaps(work), wave},
                     work.write_mask,
                     group * (work.write_mask + 1) / consumers,
                     takes_turns && group == 0 ? work.steps - 1 : ~0u,
                     takes_turns && group == 1 ? work.steps - lead : ~0u};
    writer& out = meanwhile.out;
    wavemma::detail::ring_feed<Ring> source{memory.barriers};
    source.steps = work.steps, source.has_landed = true;
    if constexpr (Product::is_alone) source.own.keep_in_registers();
    for (unsigned index = blockIdx.x / cluster_size; index < work.count;
         index += gridDim.x / cluster_size) {
        meanwhile.lap.advance();
        memory.barriers.wait(source.position);
        const job own = memory.jobs[source.position.stage];
        Product product(memory.tiles, group, wave);
        wavemma::detail::main_loop(product, source, meanwhile);

        if constexpr (AlongK::size > 1) {
            const auto write = [&](const Total::piece& total, int of_wave, int col) {
                out.move_to({own.row + 16 * of_wave, own.col + col, own.matrix_of_d});
                out.write(out.finished(total));
            };
            memory.total.add(product.accumulators[0], wave,
                             reinterpret_cast<Total::inbox&>(memory.inbox), write);
            return;
        } else {
            meanwhile.behind.write_all(out);
            const bool is_last_tile = index + gridDim.x / cluster_size >= work.count;
#pragma unroll
            for (int band = 0; band < bands; ++band) {
                out.move_to({own.row + 16 * wave + band * band_rows, own.col, own.matrix_of_d});
                meanwhile.behind.take(out.begun(product.accumulators[band]), out,
                                      is_last_tile || band + 1 < bands);
            }
        }
    }
    if constexpr (by_tma) store_queue<Output>::drain();
}

extern "C" __global__ void __launch_bounds__(threads, 1)
#if HAS_CLUSTERS
    __cluster_dims__(cluster_size, 1, 1)
#endif
        gemm(const __grid_constant__ problem p, const __grid_constant__ schedule work,
             const __grid_constant__ tensor_map a, const __grid_constant__ tensor_map b,
             const __grid_constant__ tensor_map d) {
    static_assert(sizeof(shared) == Config::shared_bytes);
    shared& memory = dynamic_shared<shared>();
    if (threadIdx.x == 0) {
        if constexpr (!SPARSE) a.prefetch();
        b.prefetch();
        if constexpr (route_of_d == route::columns)
            for (auto& meeting : memory.meetings) meeting.init();
        memory.barriers.init(consumer_waves, 1 + scale_waves);
        if constexpr (lead > 0) memory.turns.init(warp_group::waves);
        if constexpr (AlongK::size > 1) memory.total.init();
    }
    if (work.unfilled_bytes > 0) leave_undefined(memory.tiles);
    if (by_tma && threadIdx.x == warp_group::threads) d.prefetch();
    if (threadIdx.x >= warp_group::threads)
        prefetch_first_steps<consumers * warp_group::threads>(p, threadIdx.x - warp_group::threads);
    synchronize_cluster<cluster_size>();
    wavemma::detail::take_over_stream();

    // With one consumer there are enough registers to go round.
    const int group = warp_group::index();
    if (group == 0) {
        if constexpr (consumers > 1) warp_group::lower_registers<consumers == 2 ? 40 : 32>();
        if (warp_group::wave() == 0 && elect_one()) produce(memory, p, work, a, b);
#if STAGES_SCALES
        if (warp_group::wave() > 0) supply_scales(memory, p, work);
#endif
    } else {
        if constexpr (consumers > 1) warp_group::raise_registers<consumers == 2 ? 232 : 160>();
        consume(memory, p, work, d, group - 1);
    }
}
