// The GEMM for Hopper. A and B start each line on a 16-byte boundary, K is contiguous in both
// unless they have 16 bits or the kernel LOADS_A into registers, and no size is zero.
//
// One producer thread fills a ring of stages through TMA. Each consumer warp group
// multiplies 64 rows of each of the tile's BANDS, and stores the last under the first steps of the
// next tile. Blocks are persistent. In a cluster, those side by side share their tile of A, and
// those above each other their tile of B.
//
// A SPARSE A is 2:4, and packed in tiles.
//
// K may be cut into parts of `steps` stages. Either each part has a matrix of D to itself, or they
// go to the CLUSTER_K layers of a cluster, which add them up and take no further tile.
// Launch: a whole number of clusters along x, `threads` threads and sizeof(shared) bytes.
#include <wavemma/tile.hpp>

#include "wavemma-internal/kernels/gemm/hopper/prefetch.hpp"
#include "wavemma-internal/kernels/gemm/hopper/schedule.hpp"
#include "wavemma-internal/kernels/gemm/hopper/staged_scales.hpp"
#include "wavemma-internal/kernels/gemm/hopper/undefined.hpp"
#if SPARSE
#include "wavemma-internal/kernels/gemm/sparse_operand.hpp"
#endif

constexpr int tile_m = TILE_M, tile_n = TILE_N, tile_k = 128 / sizeof(Input), stages = STAGES;
constexpr int bands = BANDS, band_rows = tile_m / bands;
constexpr int consumers = band_rows / warp_group::rows;
constexpr int consumer_waves = consumers * warp_group::waves;
constexpr int threads = (1 + consumers) * warp_group::threads;

using Column = team<CLUSTER_M>;
using Row = team<CLUSTER_N, CLUSTER_M>;
using Layer = team<CLUSTER_M * CLUSTER_N>;
using AlongK = team<CLUSTER_K, Layer::size>;
constexpr int cluster_size = Layer::size * AlongK::size;

// How D is written: by TMA, in rows or in columns; line by line from shared memory; or
// straight from registers.
enum class route { rows, columns, lines, registers };
constexpr route route_of_d = route::ROUTE_OF_D;
constexpr bool by_tma = route_of_d == route::rows || route_of_d == route::columns;
constexpr int piece_cols = route_of_d == route::registers ? 16 : store_queue<Output>::cols;
constexpr int pieces = tile_n / piece_cols, spare_cols = tile_n % piece_cols;

// Where the registers allow, a tile's bias and scales are loaded in one go, which waits for L2
// once.
constexpr bool loads_first = HAS_EPILOGUE && !ADDS_C && DEFERRED * piece_cols * 2 >= tile_n;

using Accumulators = warp_group::sum<tile_n, Accumulator>;
using Total = cluster_sum<Accumulators, consumer_waves, AlongK>;

// The fp8 unit keeps about 14 bits of a running sum, so where PROMOTES, each 128 terms get their
// own. A multiply that reads registers, as a 2:4 one does, must end before the loop comes back to
// it.
constexpr bool waits_in_full = PROMOTES || SPARSE || LOADS_A;
static_assert(bands == 1 || PROMOTES);

// Where the epilogue is long, the second of two groups lets the first get this many steps ahead at
// the end of a tile. Each then finishes its rows while the other multiplies.
constexpr unsigned lead = SLOW_EPILOGUE && consumers == 2 && !waits_in_full && stages > 3 ? 3 : 0;

// Before 12.9, the compiler serialises multiplies into registers that nothing has written.
#if defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 9
constexpr bool starts_at_zero = true;
#else
constexpr bool starts_at_zero = PROMOTES;
#endif

using Scales = staged_scales<bands, band_rows, tile_n>;
constexpr int scale_waves = scales_along_k ? warp_group::waves - 1 : 0;

struct stage {
    // Wider than the tile where the copies come in whole boxes or equal shares.
    shared_tile<tile_k, FETCHED_N, Input, LayoutB> b;
#if SPARSE
    sparse_tile<Input> a[bands * consumers];
#else
    shared_tile<tile_m, tile_k, Input, LayoutA> a;
#endif
#if STAGES_SCALES
    Scales scales;
#endif

    // Starts multiplying the stage that is `later` ones on from this.
    __device__ __forceinline__ void start(unsigned later, Accumulators& acc, int band, int group,
                                          bool accumulate) const {
        const int strip = band * consumers + group;
#if SPARSE
        warp_group::mma_async(acc, this[later].a[strip], this[later].b, accumulate);
#elif LOADS_A
        const int top = strip * warp_group::rows + 16 * warp_group::wave();
        const auto held = transform_indexed(
            [&](int row, int col, Input) WAVEMMA_INLINE { return this[later].a(top + row, col); },
            fragment<matrix_a, 16, tile_n, tile_k, Input, void,
                     fragment_scheduler::default_schedule, operand_order<Input> >{});
        // One lane releases the stage for all, so every lane's reads must come before that.
        synchronize_wave();
        warp_group::mma_async(acc, held, this[later].b, 0, accumulate);
#else
        warp_group::mma_async(acc, a, strip * warp_group::rows, b, accumulate,
                              later * sizeof(stage));
#endif
    }
};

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
    return {int(at.row * Column::size + Column::index()) * tile_m,
            int(at.col * Row::size + Row::index()) * (tile_n - overlap), int(at.batch),
            int(at.batch * work.splits.value + at.part),
            int((at.part + AlongK::index()) * work.steps) * tile_k};
}

// An 8-bit D goes only by rows or from registers, but the other queues must still have a type.
using Queued = wavemma::detail::conditional_t<sizeof(Output) == 1, f16, Output>;

struct shared {
    union {
        stage tiles[stages];
        char inbox[AlongK::size > 1 ? sizeof(Total::inbox) : 1];
    };
#if D_BUFFERS
    union {
        store_queue<Output, D_BUFFERS> of_wave[consumer_waves];
        column_queue<Queued, D_BUFFERS> of_group[consumers];
        line_queue<Queued> unaligned[route_of_d == route::lines ? consumer_waves : 1];
    } queues;
    column_queue<Queued, D_BUFFERS>::meeting meetings[consumers];
#endif
    ring<stages, Layer> barriers;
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

// Finishes a wave's rows of D, and writes them piece by piece from left to right.
struct writer {
    shared& memory;
    const problem& p;
    const tensor_map& map;
    bool overlaps;
    int wave, turn = 0, first_col = 0;
    tile_origin next{};

    __device__ __forceinline__ void move_to(tile_origin origin) {
        next = origin;
        first_col = origin.col;
    }

    // What is done to the whole tile before any of it waits.
    __device__ __forceinline__ auto begun(const Accumulators& acc) const {
        if constexpr (loads_first)
            return affine(acc, p, next.batch, next.row, next.col);
        else
            return acc;
    }

    template <class Piece>
    __device__ __forceinline__ auto finished(const Piece& piece) const {
        if constexpr (loads_first)
            return activated(piece, p, next.batch, next.row, next.col);
        else
            return finish(piece, p, next.batch, next.row, next.col);
    }

    template <class Piece>
    __device__ __forceinline__ void write(const Piece& piece) {
        Output* const first = p.d.at(LayoutD{}, next.batch, next.row, next.col);
        const bounds edge{p.m - next.row, p.n - next.col};
        if constexpr (route_of_d == route::registers || (by_tma && Piece::cols != piece_cols))
            store_matrix_sync(first, with_layout<LayoutD>(piece), p.d.stride, edge,
                              aligned<ALIGNMENT_D>);
#if D_BUFFERS
        else if constexpr (route_of_d == route::rows)
            memory.queues.of_wave[wave].store(map, piece, next, turn ^= D_BUFFERS - 1);
        else if constexpr (route_of_d == route::columns)
            memory.queues.of_group[wave / warp_group::waves].store(
                map, piece, next, turn ^= D_BUFFERS - 1, memory.meetings[wave / warp_group::waves]);
        else
            memory.queues.unaligned[wave].store(first, piece, p.d.stride, edge, on_left(),
                                                on_right(Piece::cols));
#endif
        next.col += Piece::cols;
    }

    __device__ __forceinline__ beside on_left() const {
        if (next.col > first_col) return beside::queued;
        return overlaps && first_col > 0 ? beside::overlap : beside::nothing;
    }

    __device__ __forceinline__ beside on_right(int cols) const {
        if (next.col - first_col < tile_n - cols) return beside::queued;
        return overlaps ? beside::overlap : beside::nothing;
    }
};

using Tile = decltype(static_cast<writer*>(nullptr)->begun({}));

// Narrowed only as it is needed: a whole tile at once takes more registers than there are.
template <int Cols>
__device__ __forceinline__ auto cut(const Tile& tile, int first) {
    if constexpr (HAS_EPILOGUE)
        return warp_group::columns<Cols>(tile, first);
    else
        return convert<Output>(warp_group::columns<Cols>(tile, first));
}

// The last DEFERRED pieces of a tile, which wait in registers while the tensor cores start on the
// next. The rest of their epilogue waits too.
struct deferred_pieces {
    using Piece = decltype(cut<piece_cols>({}, 0));
    static constexpr int room = DEFERRED > 0 ? DEFERRED : 1;
    // As whole words: left to itself, the compiler would give each 16 bits a register.
    struct words {
        unsigned packed[sizeof(Piece) / 4];
    } waiting[room];
    unsigned left = 0;  // a bit for each

    __device__ __forceinline__ void write_one(writer& out) {
        if constexpr (DEFERRED > 0) {
            if (left == 0) return;
            // Registers cannot be indexed at run time.
            words chosen = waiting[0];
#pragma unroll
            for (int piece = 1; piece < room; ++piece)
                if (!(left >> (piece - 1) & 1)) chosen = waiting[piece];
            Piece next;
            memcpy(&next, &chosen, sizeof(Piece));
            out.write(out.finished(next));
            left &= left - 1;
        }
    }

    __device__ __forceinline__ void write_all(writer& out) {
#pragma unroll 1
        while (DEFERRED > 0 && left > 0) write_one(out);
    }

    // Writes what cannot wait, and keeps the rest.
    __device__ __forceinline__ void take(const Tile& tile, writer& out, bool at_once) {
        if constexpr (spare_cols > 0) {
            // TMA takes whole pieces. That one overlaps the next, so not where D may
            // hold C.
            constexpr int cols = spare_cols > 0 && (ADDS_C || !by_tma) ? spare_cols : piece_cols;
            out.write(out.finished(cut<cols>(tile, 0)));
            out.next.col -= cols - spare_cols;
        }
#pragma unroll
        for (int piece = 0; piece < pieces; ++piece) {
            const int slot = piece - (pieces - DEFERRED);
            const Piece part = cut<piece_cols>(tile, spare_cols + piece * piece_cols);
            if (slot >= 0) memcpy(waiting + slot, &part, sizeof(Piece));
            if (slot < 0 || at_once) out.write(out.finished(part));
        }
        left = at_once ? 0 : (1 << DEFERRED) - 1;
    }
};

__device__ __forceinline__ void consume(shared& memory, const problem& p, const schedule& work,
                                        const tensor_map& d, int group) {
    const int wave = group * warp_group::waves + warp_group::wave();
    writer out{memory, p, d, overlaps(work), wave};
    deferred_pieces behind;
    // The groups write at different steps, so that the others keep the tensor cores busy.
    const unsigned turn = group * (work.write_mask + 1) / consumers;
    // A tile that is longer than the ring keeps the leader from getting a whole lap ahead.
    const bool takes_turns = lead > 0 && work.steps > 2 * stages;
    const unsigned passes_at = takes_turns && group == 0 ? work.steps - 1 : ~0u;
    const unsigned yields_at = takes_turns && group == 1 ? work.steps - lead : ~0u;
    // With no other group to fill them, the gaps between one step's multiplies and the next's are
    // lost.
    constexpr bool is_alone = consumers == 1;
    ring<stages, Layer>::consumer own_barriers(memory.barriers);
    if constexpr (is_alone) own_barriers.keep_in_registers();
    ring_position<1> lap;
    ring_position<stages> position;
    for (unsigned index = blockIdx.x / cluster_size; index < work.count;
         index += gridDim.x / cluster_size) {
        lap.advance();
        memory.barriers.wait(position);
        const job own = memory.jobs[position.stage];
        const int row = own.row + 16 * wave;

        Accumulators acc[bands];
        [[maybe_unused]] Accumulators part;
        if constexpr (starts_at_zero) {
#pragma unroll
            for (Accumulators& band : acc) fill_fragment(band, 0);
        }
        ring_position<stages> previous;
        // At least one pass: a path round the loop would make the compiler serialise the
        // multiplies.
        unsigned step = 0;
        [[maybe_unused]] bool has_landed = true;
#pragma unroll 1
        do {
            if constexpr (waits_in_full) {
                previous = position;
                if constexpr (STEPS_PER_WAIT == 2) position.advance();
#pragma unroll
                for (int band = 0; band < bands; ++band) {
                    const bool is_last = band + 1 == bands;
                    Accumulators& running = PROMOTES ? part : acc[band];
                    if (band == 0) memory.barriers.wait(previous);
                    memory.tiles->start(previous.stage, running, band, group,
                                        !PROMOTES && step > 0);
                    bool may_write = (step & work.write_mask) == turn;
                    if constexpr (STEPS_PER_WAIT == 2) {
                        may_write |= ((step + 1) & work.write_mask) == turn;
                        if (band == 0) memory.barriers.wait(position);
                        memory.tiles->start(position.stage, running, band, group, true);
                        if (is_last) warp_group::wait<1>(), own_barriers.release(previous);
                    }
                    if (is_last && may_write) behind.write_one(out);
#if STAGES_SCALES
                    const Scales& scales = memory.tiles[position.stage].scales;
                    const auto held = scales.read(band, 16 * wave);
                    warp_group::wait_for(running);
                    if (is_last && !Scales::is_read_late) own_barriers.release(position);
                    scales.add(acc[band], part, band, held);
                    if (is_last && Scales::is_read_late) own_barriers.release(position);
#else
                    warp_group::wait_for(running);
                    if (is_last) own_barriers.release(position);
                    if constexpr (PROMOTES) acc[band] += part;
#endif
                }
            } else {
                if (lead > 0 && step == yields_at) memory.turns.acquire(lap);
                // One stage stays in flight, so that the tensor cores never wait for this loop.
                if (!is_alone || !has_landed) memory.barriers.wait(position);
                memory.tiles->start(position.stage, acc[0], 0, group, step > 0);
                ring_position<stages> next = position;
                next.advance();
                if constexpr (is_alone) has_landed = own_barriers.has_landed(next);
                warp_group::wait<1>();
                if (step > 0) own_barriers.release(previous);
                if (lead > 0 && step == passes_at) memory.turns.release(lap);
                if ((step & work.write_mask) == turn) behind.write_one(out);
                previous = position;
            }
            position.advance();
        } while ((step += STEPS_PER_WAIT) < work.steps);
        if constexpr (!waits_in_full) {
            warp_group::wait_for(acc[0]);
            own_barriers.release(previous);
        }

        if constexpr (AlongK::size > 1) {
            const auto write = [&](const Total::piece& total, int of_wave, int col) {
                out.move_to({own.row + 16 * of_wave, own.col + col, own.matrix_of_d});
                out.write(out.finished(total));
            };
            memory.total.add(acc[0], wave, reinterpret_cast<Total::inbox&>(memory.inbox), write);
            return;
        } else {
            behind.write_all(out);
            const bool is_last_tile = index + gridDim.x / cluster_size >= work.count;
#pragma unroll
            for (int band = 0; band < bands; ++band) {
                out.move_to({row + band * band_rows, own.col, own.matrix_of_d});
                behind.take(out.begun(acc[band]), out, is_last_tile || band + 1 < bands);
            }
        }
    }
    if constexpr (by_tma) store_queue<Output>::drain();
}

extern "C" __global__ void __launch_bounds__(threads, 1)
#if CLUSTER_M * CLUSTER_N * CLUSTER_K > 1
    __cluster_dims__(cluster_size, 1, 1)
#endif
        gemm(const __grid_constant__ problem p, const __grid_constant__ schedule work,
             const __grid_constant__ tensor_map a, const __grid_constant__ tensor_map b,
             const __grid_constant__ tensor_map d) {
    static_assert(sizeof(shared) == SHARED_BYTES);
    shared& memory = dynamic_shared<shared>();
    if (threadIdx.x == 0) {
        if constexpr (!SPARSE) a.prefetch();
        b.prefetch();
#if D_BUFFERS
        if constexpr (route_of_d == route::columns)
            for (auto& meeting : memory.meetings) meeting.init();
#endif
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
