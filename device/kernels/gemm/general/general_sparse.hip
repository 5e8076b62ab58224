// The GEMM with a 2:4 A that takes every size, layout, stride and target.
//
// Four waves share a TILE x TILE tile of D. They carry A's tiles and a panel of B to shared memory
// together, fetching the next while they multiply a quarter of the tile each.
// Launch: any number of blocks along x, of four waves along x.
#include "wavemma-internal/kernels/gemm/problem.hpp"
#include "wavemma-internal/kernels/gemm/sparse_operand.hpp"

using TileA = sparse_tile<Input>;

constexpr int threads = 4 * target::wave_size;
constexpr int tile = TILE, part = tile / 2, depth = TileA::cols;
// The extra 16 bytes spread the lines of shared memory over the banks.
constexpr int pitch_a = depth / 2 + TileA::run_length, pitch_b = depth + TileA::run_length;
// gfx1250 comes here if its sparse instructions fail their self-test.
constexpr bool expands =
    WAVEMMA_TARGET_GFX125X || !target::has_sparse_instruction<Input, Input, Accumulator>;
// Where A is expanded, the registers have no room for more at a time.
constexpr int step = !expands ? depth : depth / 4;

using PanelB = fragment<matrix_b, tile, tile, depth, Input, LayoutB,
                        fragment_scheduler::coop_row_major_2d<threads>>;
using Accumulators = fragment<accumulator, part, part, step, Accumulator, LayoutD>;

struct alignas(16) shared {
    Input values[tile][pitch_a], b[tile][pitch_b];
    unsigned char indices[tile][depth / 8];
};

// One thread's share of A's tiles, on its way to shared memory.
struct panel_of_a {
    template <int Bytes>
    struct alignas(Bytes) bits {
        unsigned words[Bytes / 4];
    };
    using Run = bits<16>;
    using Indices = bits<depth / 8>;
    static constexpr int count = tile * TileA::runs / threads;
    Run runs[count];
    Indices indices;

    __device__ static int own_row() { return threadIdx.x % tile; }
    __device__ static int own_run(int index) { return (index * threads + threadIdx.x) / tile; }

    __device__ __forceinline__ void load(const problem& p, size_t batch, size_t row, size_t k) {
        if (k >= p.k) return;
        const packed_a from(p, batch, p.batches);
        const size_t line = p.channel_of_a(row + own_row());
#pragma unroll
        for (int index = 0; index < count; ++index) {
            const char* const run = from.values(line, k + 2 * own_run(index) * TileA::run_length);
            memcpy(runs + index, __builtin_assume_aligned(run, 16), 16);
        }
        memcpy(&indices, __builtin_assume_aligned(from.indices(line, k), sizeof(Indices)),
               sizeof(Indices));
    }

    __device__ __forceinline__ void store(shared& to) const {
#pragma unroll
        for (int index = 0; index < count; ++index)
            *reinterpret_cast<Run*>(to.values[own_row()] + own_run(index) * TileA::run_length) =
                runs[index];
        if (threadIdx.x < tile) *reinterpret_cast<Indices*>(to.indices[own_row()]) = indices;
    }
};

__device__ __forceinline__ void multiply(Accumulators& sum, const shared& from, int row, int col) {
#pragma unroll 1
    for (int k = 0; k < depth; k += step) {
        sparse_fragment<part, part, step, Input> a;
        fragment<matrix_b, part, part, step, Input, col_major, fragment_scheduler::default_schedule,
                 sparse_order<Input>>
            b;
        load_matrix_sync(a, from.values[row] + k / 2, pitch_a, from.indices[row] + k / 8, depth / 8,
                         aligned<16>);
        load_matrix_sync(b, from.b[col] + k, pitch_b, aligned<16>);
        if constexpr (expands)
            mma_sync(sum, expand(a), b, sum, allow_portable);
        else
            mma_sync(sum, a, b, sum, allow_portable);
    }
}

extern "C" __global__ void __launch_bounds__(threads) gemm(const problem p) {
    __shared__ shared memory;
    const int wave = threadIdx.x / target::wave_size;
    const int part_row = wave / 2 * part, part_col = wave % 2 * part;
    const size_t tiles_m = (p.m + tile - 1) / tile, tiles_n = (p.n + tile - 1) / tile;

    for (size_t index = blockIdx.x; index < tiles_m * tiles_n * p.batches; index += gridDim.x) {
        // Neighbouring blocks share their weights, which are the larger operand.
        const size_t batch = index / tiles_n / tiles_m, col = index % tiles_n * tile;
        const size_t row = index / tiles_n % tiles_m * tile;
        const size_t own_row = row + part_row, own_col = col + part_col;

        panel_of_a panel_a{};
        PanelB panel_b;
        Accumulators sum{};
        total<Accumulators> whole;
        // Each pass fetches the panels at `k`, and multiplies those that the pass before fetched.
        for (size_t k = 0; k < p.k + depth; k += depth) {
            panel_a.load(p, batch, row, k);
            load_matrix_sync(panel_b, p.b.at(LayoutB{}, batch, k, col), p.b.stride,
                             bounds{p.k - k, p.n - col}, aligned<ALIGNMENT_B>);
            if (k > 0 && scales_along_k) {
                Accumulators stage{};
                multiply(stage, memory, part_row, part_col);
                sum += load_scales<true, Accumulators>(p, batch, own_row, own_col, k - depth)
                           .times(stage);
            } else if (k > 0) {
                whole.make_room<depth>(sum, k - depth);
                multiply(sum, memory, part_row, part_col);
            }
            synchronize_workgroup();
            panel_a.store(memory);
            store_matrix_sync(memory.b[0], with_layout<col_major>(panel_b), pitch_b, aligned<16>);
            synchronize_workgroup();
        }

        store_matrix_sync(p.d.at(LayoutD{}, batch, own_row, own_col),
                          finish(whole.with(sum), p, batch, own_row, own_col), p.d.stride,
                          bounds{p.m - own_row, p.n - own_col}, aligned<ALIGNMENT_D>);
    }
}
