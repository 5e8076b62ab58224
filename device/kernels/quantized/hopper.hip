// The quantised product for Hopper, TRANSPOSED: the weights are wgmma's A, from registers.
//
// One wave brings x and the weights' blocks to shared memory by TMA. Each of the CONSUMERS warp
// groups widens BANDS panels, and while it does that, or promotes its sums, the others have the
// tensor cores. If GATED, the bands are of the two halves of the weights.
//
// Launch: `threads` threads and sizeof(shared) bytes. Blocks are persistent; but with SPLITS of K
// there is a cluster of that many for each tile.
#include "wavemma-internal/kernels/gemm/hopper/undefined.hpp"
#include "wavemma-internal/kernels/quantized/jobs.hpp"

constexpr int consumers = CONSUMERS, bands = BANDS, width = WIDTH, stages = STAGES;
constexpr int consumer_waves = consumers * warp_group::waves,
              threads = (1 + consumers) * warp_group::threads;
// The depth that is widened at a time.
constexpr int slice_depth = promotes ? group_depth : step_depth;
// The groups whose sums are under way at once.
constexpr int in_flight =
    wavemma::detail::least(groups, wavemma::detail::greatest(1, 64 / width / (has_minima ? 2 : 1)));

using Sums = warp_group::sum<width, Accumulator>;
using Total = warp_group::sum<width, wavemma::detail::conditional_t<promotes, float, Accumulator>>;
template <int Depth>
using of_weights = fragment<matrix_a, 16, width, Depth, X, void,
                            fragment_scheduler::default_schedule, operand_order<X>>;
using Operand = of_weights<slice_depth>;
// One instruction's. All those of a group take their minima from the same registers.
using Slice = of_weights<32 / sizeof(X)>;
using Channels = row_values<16>;
using Rows = shared_tile<step_depth, width, X, col_major>;
using Finder = job_finder<width, consumers * bands / halves>;
using Joint = cluster_sum<warp_group::sum<width>, consumer_waves, team<SPLITS>>;

// Where a wave turns a piece of D, so that each lane stores 16 bytes. The gaps spare the banks.
struct alignas(16) turntable {
    unsigned short rows[16][24];
};

struct shared {
    union {
        struct {
            Rows x[stages];
            char blocks[stages][consumers * bands][BLOCK_BYTES];
        } tiles;
        char inbox[SPLITS > 1 ? sizeof(Joint::inbox) : 1];
    };
    turntable turntables[consumer_waves];
    ring<stages> barriers;
    Joint joint;
};

__device__ __forceinline__ int panel_of(const problem& p, const job& own, int consumer, int band) {
    return own.panel + (GATED ? consumer + band * int(p.m / panel) : consumer * bands + band);
}

// Calls work(job) for each of the block's tiles, and gives the job that follows them.
template <class Work>
__device__ __forceinline__ job take_jobs(const problem& p, const routing& route, const Work& work) {
    Finder finder;
    for (unsigned index = blockIdx.x / SPLITS;; index += gridDim.x) {
        const job own = finder.at(route, unsigned(p.m), index);
        if (SPLITS == 1 && own.group == route.groups) return own;
        work(own);
        if constexpr (SPLITS > 1) return own;
    }
}

__device__ __forceinline__ void produce(shared& memory, const problem& p, const routing& route,
                                        const packed_weights& weights, const tensor_map& x) {
    ring_position<stages> position;
    const step_range steps{weights, team<SPLITS>::index()};
    // The map's box has no more rows than x has: TMA is slow to make up zeros.
    const unsigned bytes_of_x = min(route.rows, width) * step_depth * sizeof(X);
    // Weights that only this tile reads should not push x out of L2.
    const cache_policy policy{TERMS == 1 && route.rows <= width * route.groups ? eviction::first
                                                                               : eviction::normal};
    take_jobs(p, route, [&](const job& own) WAVEMMA_INLINE {
        if (elect_one()) {
            const char* panels[consumers * bands];
#pragma unroll
            for (int i = 0; i < consumers * bands; ++i)
                panels[i] = weights.first_block(own.group, panel_of(p, own, i / bands, i % bands));
#pragma unroll 1
            for (int step = steps.first; step < steps.end; ++step, position.advance()) {
                memory.barriers.acquire(position);
                auto& blocks = memory.tiles.blocks[position.stage];
                const arrival landed =
                    memory.barriers.expect(position, bytes_of_x + sizeof(blocks));
#pragma unroll
                for (int i = 0; i < consumers * bands; ++i)
                    wavemma::detail::hopper::load_bytes<false>(
                        wavemma::detail::hopper::shared_address(blocks[i]),
                        panels[i] + step / TERMS * BLOCK_BYTES, BLOCK_BYTES, landed.barrier, 0,
                        policy.bits());
                load_async(memory.tiles.x[position.stage], x, {step * step_depth, own.first},
                           landed);
            }
        }
        synchronize_wave();
    });
}

using Share = weight_share<Operand, Channels>;

// The compiler may move no use of these registers across this.
template <class Fragment>
__device__ __forceinline__ void pin(Fragment& sums) {
#pragma unroll
    for (int slot = 0; slot < Fragment::num_elements; ++slot)
        wavemma::detail::hopper::pin(sums.x[slot]);
}

// The minima of a step share one factor, so they make one product. It has the tensor cores while
// each group's sums are promoted; but a narrow tile has no registers to spare for that.
template <int First>
__device__ __forceinline__ void start_minima_and_wait(Sums& of_minima, const Share& share,
                                                      const Rows& x) {
    constexpr int slices = in_flight * group_depth / Slice::cols;
    unroll<slices>([&](auto i) WAVEMMA_INLINE {
        constexpr int k = First * group_depth + i.value * Slice::cols;
        warp_group::mma_async(of_minima, share.minima<Slice, k / group_depth>(), x, 0, k > 0, k);
    });
    warp_group::wait<(width > 32 ? slices : 0)>();
}

// `release` is called once the stage is no longer needed.
template <class Release>
__device__ __forceinline__ void multiply_step(Total& total, const Share& share, const Rows& x,
                                              const Release& release) {
#if PROMOTES
    [[maybe_unused]] Sums of_minima;
    Sums sums[in_flight];
    unroll<groups / in_flight>([&](auto batch) WAVEMMA_INLINE {
        constexpr int first = batch.value * in_flight;
        unroll<in_flight>([&](auto i) WAVEMMA_INLINE {
            constexpr int k = (first + i.value) * group_depth;
            warp_group::mma_async(sums[i.value], share.widened<k>(), x, 0, false, k);
        });
        if constexpr (has_minima) start_minima_and_wait<first>(of_minima, share, x);
#pragma unroll
        for (int i = 0; i < in_flight; ++i)
            has_minima ? pin(sums[i]) : warp_group::wait_for(sums[i]);
        if constexpr (!has_minima && first + in_flight == groups) release();
        unroll<in_flight>(
            [&](auto i) WAVEMMA_INLINE { share.promote<first + i.value>(total, sums[i.value]); });
        // Put off, the promotion would need yet another set of sums.
        if constexpr (has_minima) pin(total);
    });
    if constexpr (has_minima) {
        warp_group::wait_for(of_minima);
        release();
        share.subtract_minima(total, of_minima);
    }
#else
    warp_group::mma_async(total, share.widened<0>(), x, 0, true);
    warp_group::wait_for(total);
    release();
#endif
}

// 16 channels by 16 rows.
template <class Piece>
__device__ __forceinline__ void store([[maybe_unused]] turntable& table, const Piece& sums,
                                      const Piece& up, const group_problem& p, int group,
                                      int channel, int row) {
    if (channel >= int(p.m) || row >= int(p.n)) return;
    const auto values = finish_group(sums, up, p, group, channel, row);
    if constexpr (STORES_WHOLE_CHUNKS) {
        using chunk = wavemma::detail::whole<16>;
        const int lane = lane_id(), line = lane / 2, first = lane % 2 * 8;
        word parts[4];
        wavemma::detail::copy_bytes<wavemma::detail::least(sizeof(values), sizeof(parts))>(
            parts, values.x);
        wavemma::detail::hopper::store_matrices<true>(
            wavemma::detail::hopper::shared_address(
                &table.rows[lane / 16 * 8 + lane % 8][lane & 8]),
            parts);
        synchronize_wave();
        if (row + line < int(p.n) && channel + first < int(p.m))
            wavemma::detail::store_chunk(
                p.d.at(LayoutD{}, 0, channel + first, row + line),
                wavemma::detail::load_chunk<chunk>(&table.rows[line][first]));
        synchronize_wave();
    } else {
        store_matrix_sync(p.d.at(LayoutD{}, 0, channel, row), values, p.d.stride, mem_col_major,
                          bounds{p.m - channel, p.n - row});
    }
}

__device__ __forceinline__ void consume(shared& memory, const problem& all, const routing& route,
                                        const packed_weights& weights, int consumer) {
    ring_position<stages> position;
    const step_range steps{weights, team<SPLITS>::index()};
    const int first = 16 * warp_group::wave(),
              wave = consumer * warp_group::waves + warp_group::wave();
    const job rest = take_jobs(all, route, [&](const job& own) WAVEMMA_INLINE {
        Total totals[bands]{};
        Channels scales[bands];
#pragma unroll
        for (int band = 0; band < bands; ++band)
            scales[band] =
                weights.scales_of<Channels>(own.group, panel_of(all, own, consumer, band), first);
        int step = steps.first;
#pragma unroll 1
        do {
            memory.barriers.wait(position);
#pragma unroll
            for (int band = 0; band < bands; ++band) {
                Share share;
                share.load({memory.tiles.blocks[position.stage][consumer * bands + band], true},
                           first);
                // One lane releases the stage for all, so every lane's reads must come before that.
                synchronize_wave();
                multiply_step(totals[band], share, memory.tiles.x[position.stage],
                              [&]() WAVEMMA_INLINE {
                                  if (band + 1 == bands) memory.barriers.release(position);
                              });
            }
            position.advance();
        } while (++step < steps.end);

        const group_problem p{all, route, own.group, own.end};
        if constexpr (SPLITS > 1) {
            memory.joint.add(scaled_by_channel(totals[0], scales[0]), wave,
                             reinterpret_cast<Joint::inbox&>(memory.inbox),
                             [&](const auto& sums, int of_wave, int col) WAVEMMA_INLINE {
                                 store(memory.turntables[wave], sums, sums, p, 0,
                                       own.panel * panel + 16 * of_wave, own.first + col);
                             });
        } else {
#pragma unroll
            for (int i = 0; i < bands / halves * width / 16; ++i) {
                const int band = i / (width / 16), col = i % (width / 16) * 16;
                const auto piece = [&](int of) {
                    return scaled_by_channel(warp_group::columns<16>(totals[of], col), scales[of]);
                };
                store(memory.turntables[wave], piece(band), piece(bands - 1), p, own.group,
                      panel_of(all, own, consumer, band) * panel + first, own.first + col);
            }
        }
    });
    zero_rows(all, rest, blockIdx.x * consumer_waves + wave, gridDim.x * consumer_waves);
}

extern "C" __global__ void __launch_bounds__(threads, RESIDENTS)
#if SPLITS > 1
    __cluster_dims__(SPLITS, 1, 1)
#endif
        quantized(const __grid_constant__ problem p, const __grid_constant__ routing route,
                  const __grid_constant__ packed_weights weights,
                  const __grid_constant__ tensor_map x) {
    static_assert(sizeof(shared) <= SHARED_BYTES && (SPLITS == 1 || (bands == 1 && !HAS_ENDS)));
    shared& memory = dynamic_shared<shared>();
    if (threadIdx.x == 0) {
        x.prefetch();
        memory.barriers.init(consumer_waves);
        if constexpr (SPLITS > 1) memory.joint.init();
    }
    if (route.rows < width) leave_undefined(memory.tiles.x);
    synchronize_cluster<SPLITS>();
    wavemma::detail::take_over_stream();

    constexpr int at_launch = 512 / (RESIDENTS * (1 + consumers)) / 8 * 8,
                  of_producer = consumers == 2 && RESIDENTS == 1 ? 40 : 32;
    constexpr int of_consumer = wavemma::detail::least(
        232, (at_launch * (1 + consumers) - of_producer) / consumers / 8 * 8);
    const int group = warp_group::index();
    if (group == 0) {
        warp_group::lower_registers<of_producer>();
        if (warp_group::wave() == 0) produce(memory, p, route, weights, x);
    } else {
        warp_group::raise_registers<of_consumer>();
        consume(memory, p, route, weights, group - 1);
    }
}
