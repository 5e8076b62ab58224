// The quantised product for every target.
//
// A block makes one tile. Its waves share TILE_M rows of x through shared memory, and each reads
// COLUMNS tiles of 16 channels straight into its registers, a step ahead. If GATED, those tiles are
// of the two halves of the weights. With SPLITS of K, each part's sums go to a matrix of their own.
//
// Launch: WAVES waves and two tiles of x. With ends, there is at least one block more than there
// are tiles.
#include "wavemma-internal/kernels/quantized/jobs.hpp"

constexpr int threads = WAVES * target::wave_size, columns = COLUMNS,
              wave_channels = 16 * columns / halves;
constexpr int run = target::is_nvidia ? 4 / sizeof(X) : 8;
// The least that is whole instructions and whole runs.
constexpr int block_layout = wavemma::detail::find_block(16, kind_of_x, false);
constexpr int slice_depth = wavemma::detail::greatest(
    wavemma::detail::find_depth_rule(block_layout, kind_of_x, 8 * sizeof(X)).granule,
    wavemma::detail::greatest(
        target::is_nvidia ? 4 * run : 16,
        run* wavemma::detail::groups_in(block_layout, wavemma::detail::operand_a)));

template <class Role, class T>
using tile = fragment<Role, TILE_M, 16, slice_depth, T, void, fragment_scheduler::default_schedule,
                      element_order<16, run>>;
using Sums = fragment<accumulator, TILE_M, 16, 16, Accumulator>;
using Total = Sums::with_type<wavemma::detail::conditional_t<promotes, float, Accumulator>>;
using Channels = col_values<16>;
using Share = weight_share<tile<matrix_b, X>, Channels>;
using Rows = operand_tile<matrix_a, TILE_M, step_depth, X>;
using Reader = tile_reader<Rows, row_major, threads>;

// Adds `Depth` of a step, from `First` on. With minima it also sums x alone.
template <int First, int Depth>
__device__ __forceinline__ void add_products(Sums (&sums)[columns], [[maybe_unused]] Sums& of_x,
                                             const Share (&shares)[columns], const Rows& rows) {
    unroll<(Depth + slice_depth - 1) / slice_depth>([&](auto slice) WAVEMMA_INLINE {
        constexpr int k = (First / slice_depth + slice.value) * slice_depth;
        tile<matrix_a, X> x;
        load_matrix_sync(x, rows.from(0, 0), 0, k);
        if constexpr (Depth < slice_depth)
            x = transform_indexed(
                [](int, int col, X value) {
                    return (k + col) / Depth == First / Depth ? value : X{};
                },
                x);
#pragma unroll
        for (int i = 0; i < columns; ++i)
            mma_sync(sums[i], x, shares[i].widened<k>(), sums[i], allow_portable);
        if constexpr (has_minima) {
            tile<matrix_b, X> ones;
            fill_fragment(ones, 1);
            mma_sync(of_x, x, ones, of_x, allow_portable);
        }
    });
}

__device__ __forceinline__ void multiply_step(Total (&totals)[columns],
                                              const Share (&shares)[columns], const Rows& rows) {
#if PROMOTES
    unroll<groups>([&](auto group) WAVEMMA_INLINE {
        Sums sums[columns]{}, of_x{};
        add_products<group.value * group_depth, group_depth>(sums, of_x, shares, rows);
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            shares[i].promote<group.value>(totals[i], sums[i]);
            if constexpr (has_minima) shares[i].subtract_minimum<group.value>(totals[i], of_x);
        }
    });
#else
    add_products<0, step_depth>(totals, totals[0], shares, rows);
#endif
}

extern "C" __global__ void __launch_bounds__(threads, OCCUPANCY)
    quantized(const problem all, const routing route, const packed_weights weights,
              const operand<float> parts) {
    const unsigned index = blockIdx.x / SPLITS, part = blockIdx.x % SPLITS,
                   wave = uniform(threadIdx.x / target::wave_size);
    const job found =
        job_finder<TILE_M, WAVES * wave_channels / panel>{}.at(route, unsigned(all.n), index);
    const job own{uniform(found.group), uniform(found.panel), uniform(found.first),
                  uniform(found.end)};
    if (own.group == route.groups)
        return zero_rows(all, own, (index - own.panel) * WAVES + wave,
                         (gridDim.x - own.panel) * WAVES);

    const auto channel_of = [&](int column) {
        return own.panel * panel + wave * wave_channels +
               (GATED ? column * unsigned(all.n) : 16 * column);
    };
    const step_range steps{weights, int(part)};
    const int first_k = steps.first * step_depth;
    Reader reader(all.a.at(row_major{}, 0, own.first, first_k), all.a.stride,
                  bounds{own.end - own.first, min(int(all.k), steps.end * step_depth) - first_k});
    Rows(&rows)[2] = dynamic_shared<Rows[2]>();
    Reader::share held;
    Share shares[2][columns];
    Total totals[columns]{};

    const auto fetch = [&](int buffer, int step) WAVEMMA_INLINE {
        if constexpr (Reader::is_direct)
            reader.copy_async(rows[buffer]), commit_copies();
        else
            reader.fetch(held);
        reader.advance();
#pragma unroll
        for (int i = 0; i < columns; ++i) {
            const char* const block = weights.first_block(own.group, channel_of(i) / panel) +
                                      size_t(min(step, steps.end - 1) / TERMS) * BLOCK_BYTES;
            shares[buffer][i].load({block, true}, channel_of(i) % panel);
        }
    };
    const auto advance = [&](int buffer, int step) WAVEMMA_INLINE {
        if constexpr (Reader::is_direct)
            wait_for_copies();
        else
            reader.store(rows[buffer], held);
        synchronize_shared();
        fetch(1 - buffer, step + 1);
        keep_order();
        multiply_step(totals, shares[buffer], rows[buffer]);
        keep_order();
    };
    fetch(0, steps.first);
    int step = steps.first;
#pragma unroll 1
    for (; step + 2 <= steps.end; step += 2) advance(0, step), advance(1, step + 1);
    if (step < steps.end) advance(0, step);
    wait_for_copies();

    const group_problem p{all, route, own.group, own.end};
    const auto sums = [&](int column) WAVEMMA_INLINE {
        return scaled_by_channel(totals[column],
                                 weights.scales_of<Channels>(own.group, channel_of(column) / panel,
                                                             channel_of(column) % panel));
    };
#pragma unroll
    for (int i = 0; i < columns / halves; ++i) {
        const size_t row = own.first, col = channel_of(i);
        const bounds edge{p.m - row, p.n - col};
        if (col >= p.n) break;
        if constexpr (SPLITS > 1)
            store_matrix_sync(parts.at(row_major{}, part, row, col), sums(i), parts.stride,
                              mem_row_major, edge);
        else
            store_matrix_sync(p.d.at(row_major{}, 0, row, col),
                              finish_group(sums(i), sums(columns - 1), p, own.group, row, col),
                              p.d.stride, mem_row_major, edge);
    }
}
