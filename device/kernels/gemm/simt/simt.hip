// The GEMM for floats that the matrix cores lack. Each thread holds LANE_M x LANE_N of the tile in
// registers, and adds an outer product to it for each step along K.
//
// Launch: the grid of grid.hpp, with `threads` along x.
#include <wavemma/tile/schedule.hpp>

#include "wavemma-internal/kernels/gemm/grid.hpp"
#include "wavemma-internal/kernels/gemm/load_inside.hpp"

constexpr int down = TILE_M / LANE_M, across = TILE_N / LANE_N, threads = down * across;
constexpr int waves = threads / target::wave_size;
// A thread's rows, and its columns, come in runs of four.
constexpr int run = 4;
// Neighbouring threads make a patch, so that they read few different operands.
constexpr int patch_cols = 8, patch_rows = 4;

struct alignas(16) quad {
    Accumulator values[run];
};

// Each line is one step along K. The extra quad spreads the lines over the banks.
template <int Length>
using panel = quad[TILE_K][Length / run + 1];
template <int Length>
constexpr int pitch = Length + run;

union shared {
    struct {
        panel<TILE_M> a;
        panel<TILE_N> b;
    } stages[2];
    // One run of rows by one run of columns from each thread.
    quad sums[down * run][across + 2];
};

template <class Role, class Layout>
using share = fragment<Role, TILE_M, TILE_N, TILE_K, Input, Layout,
                       fragment_scheduler::coop_row_major_2d<threads>>;

// A cooperative fragment keeps its elements in their lanes only while their size is the same.
template <class Share>
__device__ __forceinline__ void put(Accumulator* to, const Share& from, int stride) {
    using namespace wavemma::detail;
    using lines = conditional_t<by_rows<typename Share::layout>, typename Share::map,
                                transposed_map<typename Share::map>>;
    const auto wide = converted<Accumulator>(from);
    transfer<lines, 16, false, unsigned>(wide, to, stride, Share::scheduler::wave_index(),
                                         {lines::value.rows, lines::value.cols});
}

// A thread's operands for one step along K.
struct operands {
    quad a[LANE_M / run], b[LANE_N / run];
};

struct thread_tile {
    const int row =
        threadIdx.x / (patch_rows * across) * patch_rows + threadIdx.x / patch_cols % patch_rows;
    const int col = threadIdx.x / (patch_rows * patch_cols) % (across / patch_cols) * patch_cols +
                    threadIdx.x % patch_cols;
    Accumulator sums[LANE_M][LANE_N] = {};

    __device__ __forceinline__ void read(operands& to, const shared& from, int stage, int k) const {
        using wavemma::detail::load_chunk;
        unroll<LANE_M / run>([&](auto i) WAVEMMA_INLINE {
            to.a[i.value] = load_chunk<quad>(from.stages[stage].a[k] + i.value * down + row);
        });
        unroll<LANE_N / run>([&](auto j) WAVEMMA_INLINE {
            to.b[j.value] = load_chunk<quad>(from.stages[stage].b[k] + j.value * across + col);
        });
    }

    // Every other row goes backwards, so that each multiply reuses an operand of the last.
    __device__ __forceinline__ void multiply(const operands& held) {
#pragma unroll
        for (int i = 0; i < LANE_M; ++i) {
#pragma unroll
            for (int turn = 0; turn < LANE_N; ++turn) {
                const int j = i % 2 ? LANE_N - 1 - turn : turn;
                sums[i][j] += held.a[i / run].values[i % run] * held.b[j / run].values[j % run];
            }
        }
    }

    // The sums pass through shared memory, to become the fragments that the epilogue takes.
    __device__ __forceinline__ void write(shared& memory, const problem& p,
                                          const block_tile& tile) const {
        using Piece = fragment<accumulator, 16, 32, 1, Accumulator, row_major>;
        constexpr int pieces_across = across * run / Piece::cols;
        constexpr int pieces = down * run / Piece::rows * pieces_across;
#pragma unroll 1
        for (int pass = 0; pass < LANE_M / run * (LANE_N / run); ++pass) {
            synchronize_workgroup();
            // Registers cannot be indexed at run time.
            unroll<LANE_M * LANE_N / run>([&](auto index) WAVEMMA_INLINE {
                constexpr int i = index.value / (LANE_N / run), j = index.value % (LANE_N / run);
                const Accumulator* const own = sums[i] + j * run;
                if (pass == i / run * (LANE_N / run) + j)
                    wavemma::detail::store_chunk(&memory.sums[row * run + i % run][col],
                                                 quad{own[0], own[1], own[2], own[3]});
            });
            synchronize_workgroup();
#pragma unroll 1
            for (int piece = threadIdx.x / target::wave_size; piece < pieces; piece += waves) {
                const int i = piece / pieces_across * Piece::rows,
                          j = piece % pieces_across * Piece::cols;
                Piece part;
                load_matrix_sync(part, memory.sums[i][j / run].values, (across + 2) * run,
                                 aligned<16>);
                tile.write(part, p, pass / (LANE_N / run) * down * run + i,
                           pass % (LANE_N / run) * across * run + j);
            }
        }
    }
};

extern "C" __global__ void __launch_bounds__(threads, OCCUPANCY)
    gemm(const problem p, unsigned splits, int part_depth) {
    __shared__ shared memory;
    const block_tile tile(p, splits, part_depth);
    wavemma::detail::let_next_kernel_start();

    share<matrix_a, LayoutA> a;
    share<matrix_b, LayoutB> b;
    const auto fetch = [&](int k) WAVEMMA_INLINE {
        load_inside<VECTOR_BYTES_A>(a, p.a.at(LayoutA{}, tile.batch, tile.row, tile.first_k + k),
                                    p.a.stride, int(p.m) - tile.row, tile.depth - k);
        load_inside<VECTOR_BYTES_B>(b, p.b.at(LayoutB{}, tile.batch, tile.first_k + k, tile.col),
                                    p.b.stride, tile.depth - k, int(p.n) - tile.col);
    };
    const auto fill = [&](int stage) WAVEMMA_INLINE {
        put(memory.stages[stage].a[0][0].values, with_layout<col_major>(a), pitch<TILE_M>);
        put(memory.stages[stage].b[0][0].values, with_layout<row_major>(b), pitch<TILE_N>);
        synchronize_shared();
    };

    thread_tile own;
    operands sets[2];
    fetch(0);
    fill(0);
    own.read(sets[0], memory, 0, 0);
#pragma unroll 1
    for (int k = 0, stage = 0; k < tile.depth; k += TILE_K) {
        fetch(k + TILE_K);
        unroll<TILE_K>([&](auto step) WAVEMMA_INLINE {
            if constexpr (step.value == TILE_K - 1) fill(stage ^= 1);
            own.read(sets[(step.value + 1) % 2], memory, stage, (step.value + 1) % TILE_K);
            own.multiply(sets[step.value % 2]);
            keep_order();
        });
    }
    own.write(memory, p, tile);
}
