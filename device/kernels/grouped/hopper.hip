// The grouped product for Hopper. It computes the transpose: the weights are wgmma's A, and a
// group's rows are its columns, whose number may differ from tile to tile. So a tile is only as
// wide as its rows need, and a group of one row streams its weights like any other.
//
// Blocks are persistent, and draw their tiles from a counter. In the producer's group the first
// wave finds each tile and starts its TMA copies; the others gather rows and stage scales. Each of
// two consumers multiplies 64 rows of each of the BANDS. If GATED, the bands are of the two halves
// of the weights. ALONG_K, the groups cut K, and each has a matrix of D. Launch: `threads` threads,
// sizeof(shared) bytes, and any number of blocks along x.
#include "wavemma-internal/kernels/gemm/hopper/staged_scales.hpp"
#include "wavemma-internal/kernels/grouped/epilogue.hpp"

constexpr int bands = BANDS, band_rows = 128, tile_n = TILE_N, tile_k = 128 / sizeof(Input),
              stages = STAGES;
constexpr int rows_of_d = GATED ? band_rows : bands * band_rows;
constexpr int consumers = 2, consumer_waves = consumers * warp_group::waves;
constexpr int threads = (1 + consumers) * warp_group::threads;
// A tile's width is a multiple of this, and its rows come in boxes.
constexpr int granule = GRANULE, box_lines = BOX_LINES;
static_assert(box_lines % granule == 0 && tile_n % box_lines == 0);

constexpr int gather_waves = GATHERS ? 2 : 0, scale_waves = scales_along_k ? 3 - gather_waves : 0;

using Accumulators = warp_group::sum<tile_n, Accumulator>;
using Scales = staged_scales<bands, band_rows, tile_n>;
using Queue = column_queue<Output, D_BUFFERS>;

struct stage {
    shared_tile<band_rows, tile_k, Input, LayoutA> a[bands];
    shared_tile<tile_k, tile_n, Input, LayoutB> b;
#if STAGES_SCALES
    Scales scales;
#endif
};

// A tile. Its group's rows end at `end`, and it has `count` of them from `first` on. After the last
// comes one whose group is `groups`, with the rows that no group has.
struct job {
    int group, row, col, first, count, end, steps;
};

struct shared {
    stage tiles[stages];
    Queue queues[consumers];
    Queue::meeting meetings[consumers];
    ring<stages> barriers;
    ring<2> job_barriers;
    job jobs[2];
};

// TMA checks bounds only against the whole of a matrix. So the maps of rows are of overlapping
// windows, each `size` rows long, and a box starts as far before a window's end as its group has
// rows left.
struct window_place {
    static constexpr int size = 256;
    int line, window;

    __device__ window_place(int row, int end)
        : line(size - min(end - row, size)), window(min(end, row + size)) {}
};

__device__ __forceinline__ job job_at(group_walk<ALONG_K ? 0 : tile_n>& walk, const problem& p,
                                      const routing& route, unsigned ticket) {
    const unsigned down = (unsigned(p.m) + rows_of_d - 1) / rows_of_d,
                   across = (unsigned(p.n) + tile_n - 1) / tile_n;
    const unsigned per_strip = ALONG_K ? down * across : down;
    const group_rows own = walk.find(route, ticket / per_strip);
    const int rows = own.end - own.start;
    if (own.index == route.groups) return {own.index, 0, 0, own.start, rows, own.end, 0};
    const banded at = banded::tile<2048 / tile_n>(ticket - own.first_strip * per_strip,
                                                  ALONG_K ? across : own.strips, down);
    if constexpr (ALONG_K)
        return {own.index, at.col * rows_of_d,          at.row * tile_n, own.start, rows,
                own.end,   (rows + tile_k - 1) / tile_k};
    // Equal strips waste least.
    const int width = ((rows - 1) / own.strips / granule + 1) * granule,
              first = own.start + at.row * width;
    return {own.index,
            at.col * rows_of_d,
            first,
            first,
            min(width, own.end - first),
            own.end,
            int(p.k + tile_k - 1) / tile_k};
}

__device__ __forceinline__ void start_copies(shared& memory, ring_position<stages>& position,
                                             const problem& p, const job& own, const tensor_map& a,
                                             const tensor_map& b) {
    const int boxes = GATHERS   ? 0
                      : ALONG_K ? tile_n / box_lines
                                : (own.count + box_lines - 1) / box_lines;
    // Weights that only this tile reads should not push the rows out of L2.
    const bool is_alone = !ALONG_K && own.count == own.end - own.first && own.count <= tile_n / 2;
    const cache_policy policy{is_alone ? eviction::first : eviction::normal};
#pragma unroll 1
    for (int step = 0; step < own.steps; ++step, position.advance()) {
        stage& into = memory.tiles[position.stage];
        memory.barriers.acquire(position);
        const arrival landed =
            memory.barriers.expect(position, sizeof(into.a) + boxes * box_lines * 128);
#if ALONG_K
        const window_place at{own.first + step * tile_k, own.end};
        for (int band = 0; band < bands; ++band)
            load_async(into.a[band], a, {own.row + band * band_rows, at.line, at.window}, landed,
                       policy);
        load_async(into.b, b, {at.line, own.col, at.window}, landed);
        (void)p;
#else
#pragma unroll
        for (int band = 0; band < bands; ++band)
            load_async(into.a[band], a,
                       {own.row + band * (GATED ? int(p.m) : band_rows), step * tile_k,
                        p.a.batch_stride ? own.group : 0},
                       landed, policy);
        using Box = shared_tile<tile_k, box_lines, Input, LayoutB>;
#pragma unroll 1
        for (int box = 0; box < boxes; ++box) {
            const window_place at{own.first + box * box_lines, own.first + own.count};
            load_async(reinterpret_cast<Box*>(&into.b)[box], b, {step * tile_k, at.line, at.window},
                       landed);
        }
#endif
    }
}

__device__ __forceinline__ void produce(shared& memory, const problem& p, const routing& route,
                                        const tensor_map& a, const tensor_map& b) {
    group_walk<ALONG_K ? 0 : tile_n> walk;
    ring_position<stages> position;
    ring_position<2> turn;
    for (unsigned ticket = blockIdx.x;; turn.advance()) {
        const job own = job_at(walk, p, route, ticket);
        if (elect_one()) {
            memory.job_barriers.acquire(turn);
            memory.jobs[turn.stage] = own;
            memory.job_barriers.expect(turn, 0);
            start_copies(memory, position, p, own, a, b);
        }
        if (own.group == route.groups) return;
        synchronize_wave();
        if (lane_id() == 0) ticket = gridDim.x + atomicAdd(&route.status->tickets, 1u);
        ticket = shuffle(ticket, 0);
    }
}

// Calls work(job) for each of the block's tiles, and gives the job that follows them.
template <class Work>
__device__ __forceinline__ job take_jobs(shared& memory, const routing& route, const Work& work) {
    for (ring_position<2> turn;; turn.advance()) {
        memory.job_barriers.wait(turn);
        // The shuffle tells the compiler that all the lanes agree.
        const job own = shuffle(memory.jobs[turn.stage], 0);
        memory.job_barriers.release(turn);
        if (own.group == route.groups) return own;
        work(own);
    }
}

// TMA cannot gather, so these waves copy the rows with cp.async.
#if GATHERS
__device__ __forceinline__ void gather(shared& memory, const problem& p, const routing& route) {
    using Tile = operand_tile<matrix_b, tile_k, tile_n, Input>;
    using Reader =
        tile_reader<Tile, col_major, 32 * gather_waves, 16, ragged<true, true>, Input, true>;
    ring_position<stages> position;
    take_jobs(memory, route, [&](const job& own) {
        Reader rows{p.b.data, p.b.stride, {p.k, tile_n}};
        rows.gather(
            [&](int row) { return row < own.count ? route.source_of(own.first + row) : -1; });
#pragma unroll 1
        for (int step = 0; step < own.steps; ++step, position.advance(), rows.advance()) {
            memory.barriers.acquire(position);
            unroll<Reader::pieces>([&](auto piece) {
                if (piece.value * tile_n / Reader::pieces / granule * granule < own.count)
                    rows.copy_async(reinterpret_cast<Tile&>(memory.tiles[position.stage].b),
                                    piece.value);
            });
            memory.barriers.arrive_after_copies(position);
        }
    });
    commit_copies();
    wait_for_copies();
}
#endif

#if STAGES_SCALES
__device__ __forceinline__ void supply_scales(shared& memory, const problem& all,
                                              const routing& route) {
    ring_position<stages> position;
    take_jobs(memory, route, [&](const job& own) {
        const group_problem p{all, route, own.group, own.end};
        const auto of_row = [&](int row) {
            return GATED ? p.channel_of_a(own.row + row % band_rows) + row / band_rows * p.m
                         : p.channel_of_a(own.row + row);
        };
        Scales::supply<32 * scale_waves>(
            memory.barriers, position,
            [&](int index) -> Scales& { return memory.tiles[index].scales; }, p, own.group, 0,
            own.steps, threadIdx.x - 32 * (1 + gather_waves), of_row,
            [&](int col) { return p.channel_of_b(own.col + col); });
    });
}
#endif

// The first `Width` columns of a tile, over at least one step.
template <int Width>
__device__ __forceinline__ void multiply(Accumulators (&whole)[bands], shared& memory,
                                         ring_position<stages>& position, int steps, int group) {
    warp_group::sum<Width, Accumulator> acc[bands]{};
    [[maybe_unused]] ring_position<stages> previous;
    int step = 0;
#pragma unroll 1
    do {
        memory.barriers.wait(position);
        const stage& from = memory.tiles[position.stage];
        if constexpr (GATHERS) wavemma::detail::hopper::fence_for_async_reads();
#pragma unroll
        for (int band = 0; band < bands; ++band) {
#if PROMOTES
            // The fp8 unit keeps about 14 bits of a running sum, so each 128 terms get their own.
            const bool is_last = band + 1 == bands;
            warp_group::sum<Width, Accumulator> part;
            warp_group::mma_async(part, from.a[band], group * warp_group::rows, from.b, false);
#if STAGES_SCALES
            const auto held =
                from.scales.read(band, group * warp_group::rows + 16 * warp_group::wave());
            warp_group::wait_for(part);
            from.scales.add(acc[band], part, band, held);
            if (is_last) memory.barriers.release(position);
#else
            warp_group::wait_for(part);
            if (is_last) memory.barriers.release(position);
            acc[band] += part;
#endif
#else
            warp_group::mma_async(acc[band], from.a[band], group * warp_group::rows, from.b, true);
            // One product stays in flight, so that the tensor cores never wait for this loop.
            if (band == 0) warp_group::wait<1>();
            if (band == 0 && step > 0) memory.barriers.release(previous);
#endif
        }
        previous = position;
        position.advance();
    } while (++step < steps);
#pragma unroll
    for (int band = 0; band < bands; ++band) {
        if constexpr (!PROMOTES) warp_group::wait_for(acc[band]);
#pragma unroll
        for (int slot = 0; slot < Width / 2; ++slot) whole[band].x[slot] = acc[band].x[slot];
    }
    if constexpr (!PROMOTES) memory.barriers.release(previous);
}

__device__ __forceinline__ void zero_rows(const problem& p, int first, int count) {
    struct alignas(16) chunk {
        int words[4];
    };
    const unsigned chunks = unsigned(p.m * sizeof(Output) / sizeof(chunk));
    for (int row = blockIdx.x * consumer_waves + threadIdx.x / 32 % consumer_waves; row < count;
         row += gridDim.x * consumer_waves)
        for (unsigned i = lane_id(); i < chunks; i += 32)
            reinterpret_cast<chunk*>(p.d.at(col_major{}, 0, 0, first + row))[i] = {};
}

__device__ __forceinline__ void consume(shared& memory, const problem& all, const routing& route,
                                        const tensor_map& d, int group) {
    ring_position<stages> position;
    int turn = 0;
    const job rest = take_jobs(memory, route, [&](const job& own) {
        const int width = ALONG_K ? tile_n : (own.count + granule - 1) / granule * granule;
        Accumulators acc[bands]{};
        unroll<ALONG_K ? 1 : tile_n / granule>([&](auto narrower) WAVEMMA_INLINE {
            constexpr int cols = tile_n - narrower.value * granule;
            if (width == cols && own.steps > 0)
                multiply<cols>(acc, memory, position, own.steps, group);
        });

        const group_problem p{all, route, own.group, own.first + own.count};
#pragma unroll
        for (int band = 0; band < rows_of_d / band_rows; ++band) {
            const int row = own.row + band * band_rows + group * warp_group::rows;
#pragma unroll
            for (int first = 0; first < tile_n; first += Queue::cols) {
                if (first >= width) break;
                const auto piece = [&](int of) {
                    return warp_group::columns<Queue::cols>(acc[of], first);
                };
                const int col = own.col + first;
                const window_place at{col, own.first + own.count};
                memory.queues[group].store(d,
                                           finish_group(piece(band), piece(bands - 1), p, own.group,
                                                        row + 16 * warp_group::wave(), col),
                                           ALONG_K ? tile_origin{row, col, own.group}
                                                   : tile_origin{row, at.line, at.window},
                                           turn ^= D_BUFFERS - 1, memory.meetings[group]);
            }
        }
    });
    if constexpr (!ALONG_K) zero_rows(all, rest.first, rest.count);
    store_queue<Output>::drain();
}

extern "C" __global__ void __launch_bounds__(threads, 1)
    grouped(const __grid_constant__ problem p, const __grid_constant__ routing route,
            const __grid_constant__ tensor_map a, const __grid_constant__ tensor_map b,
            const __grid_constant__ tensor_map d) {
    static_assert(sizeof(shared) == SHARED_BYTES);
    shared& memory = dynamic_shared<shared>();
    if (threadIdx.x == 0) {
        a.prefetch();
        if constexpr (!GATHERS) b.prefetch();
        for (auto& meeting : memory.meetings) meeting.init();
        memory.barriers.init(consumer_waves, 1 + 32 * gather_waves + scale_waves);
        memory.job_barriers.init(consumer_waves + gather_waves + scale_waves);
    }
    synchronize_workgroup();

    const int group = warp_group::index();
    if (group == 0) {
        warp_group::lower_registers<40>();
        const int wave = warp_group::wave();
        if (wave == 0) produce(memory, p, route, a, b);
#if GATHERS
        if (wave > 0 && wave <= gather_waves) gather(memory, p, route);
#endif
#if STAGES_SCALES
        if (wave > gather_waves) supply_scales(memory, p, route);
#endif
    } else {
        warp_group::raise_registers<232>();
        consume(memory, p, route, d, group - 1);
    }
}
