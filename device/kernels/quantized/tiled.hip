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
using Channels = col_values<16>;

// Each has the types Total, Share, Rows and Reader, rows_reader, and multiply_step.
#if defined(BLOCK_TYPE) && GROUP_DEPTH == 16
#include "wavemma-internal/kernels/quantized/nvfp4_step.hpp"
#elif defined(BLOCK_TYPE)
#include "wavemma-internal/kernels/quantized/scaled_step.hpp"
#else
#include "wavemma-internal/kernels/quantized/widened_step.hpp"
#endif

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
    Reader reader = rows_reader(all, own, steps, weights);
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
