// A wave's part of a block's tile: its operands, its accumulators, and how it multiplies them.
#pragma once

#include <wavemma/tile.hpp>

#include "../problem.hpp"

constexpr int waves = WAVES_M * WAVES_N, threads = waves * target::wave_size;
// A wave has `rows` x `cols` warp tiles, and a step is `slices` of them deep.
constexpr int rows = TILE_M / WAVES_M / WARP_M, cols = TILE_N / WAVES_N / WARP_N;
constexpr int slices = TILE_K / WARP_K;

// Where the matrix cores lack an 8-bit float, MMA_TYPE is f16. It is widened on the way to
// shared memory, once for the block, or else by each wave that reads it. Floats that are multiplied
// as doubles are summed as doubles too.
using Staged = STAGED_TYPE;
using Summed = wavemma::detail::conditional_t<sizeof(MMA_TYPE) == 8, double, Accumulator>;

struct stage {
#if SPARSE
    sparse_operand_tile<TILE_M, TILE_K, Staged> a;
    __device__ auto& elements_of_a() { return a.values; }
#else
    operand_tile<matrix_a, TILE_M, TILE_K, Staged, operand_layout<matrix_a, Staged, LayoutA>> a;
    __device__ auto& elements_of_a() { return a; }
#endif
    operand_tile<matrix_b, TILE_K, TILE_N, Staged, operand_layout<matrix_b, Staged, LayoutB>> b;
#if STAGES_SCALES
    alignas(16) float scales_a[TILE_M], scales_b[TILE_N];
#endif
};

// Scales that are powers of two go to the instruction, where it takes them. A stage then holds
// their codes. Other scales promote each product; and if the tile's columns share one, it is in the
// rows'.
constexpr bool scales_natively = SCALES_NATIVELY,
               has_col_scales = !TILE_SHARES_SCALE || scales_natively;

constexpr int edge = WARP_M == WARP_N ? WARP_M : 16;
using Accumulators = fragment<accumulator, WARP_M, WARP_N, WARP_K, Accumulator, LayoutD,
                              fragment_scheduler::default_schedule, element_order<edge>>;

#if WARP_M == WARP_N
template <class Role, class T>
using warp_operand = fragment<Role, WARP_M, WARP_N, WARP_K, T, void,
                              fragment_scheduler::default_schedule, operand_order<Staged, edge>>;
using WarpAccumulators = Accumulators::with_type<Summed>;
#else
template <class Role, class T>
using warp_operand = strip<Role, WARP_M, WARP_N, WARP_K, T>;
using WarpAccumulators = strip<accumulator, WARP_M, WARP_N, WARP_K, Accumulator>;
#endif

template <class Role>
using carried_operand = carried<warp_operand<Role, MMA_TYPE>>;

template <class Tile>
__device__ __forceinline__ void read_operand(carried_operand<typename Tile::role>& to,
                                             tile_part<Tile> from, int row, int col) {
    warp_operand<typename Tile::role, Staged> loaded;
    load_matrix_sync(loaded, from, row, col);
    if constexpr (sizeof(MMA_TYPE) == sizeof(Staged))
        to.set(loaded);
    else if constexpr (sizeof(MMA_TYPE) == 8)
        to.set(convert<MMA_TYPE>(loaded));
    else
        to.set(
            wavemma::detail::widened<warp_operand<typename Tile::role, MMA_TYPE>, Staged>(loaded));
}

#if SPARSE
template <class Slice, class Tile>
__device__ __forceinline__ void read_operand(Slice& to, tile_part<Tile> from, int row, int col) {
    load_matrix_sync(to, from, row, col);
}
#endif

// Element by element. Otherwise NVRTC carries the halves of a double round a loop apart, and moves
// them together for each multiply.
__device__ __forceinline__ void copy(WarpAccumulators& to, const WarpAccumulators& from) {
#pragma unroll
    for (int i = 0; i < WarpAccumulators::num_elements; ++i) to.x[i] = from.x[i];
}

#if SCALES_NATIVELY
using RowScales = warp_operand<scale_a, e8m0>;
using ColScales = warp_operand<scale_b, e8m0>;
#else
using RowScales = row_values<WARP_M, float, element_order<edge>>;
using ColScales = col_values<WARP_N, float, element_order<edge>>;
#endif

template <bool OfRows, class Values>
__device__ __forceinline__ void read_scales(Values& to, const float* from) {
    if constexpr (scales_natively) {
        const auto code = [&](int row, int col, e8m0) WAVEMMA_INLINE {
            return *reinterpret_cast<const e8m0*>(from + (OfRows ? row : col));
        };
        to = transform_indexed(code, Values{});
    } else {
        load_matrix_sync(to, from, 0, aligned<16>);
    }
}

// What a wave multiplies in one slice.
struct operands {
    static constexpr int pieces = cols + rows;
#if SPARSE
    sparse_slice<Staged> a[rows];
    sparse_slice_b<Staged> b[cols];
#else
    carried_operand<matrix_a> a[rows];
    carried_operand<matrix_b> b[cols];
#endif
#if STAGES_SCALES
    RowScales of_a[rows];
    ColScales of_b[cols];
#endif
};

struct wave_part {
    const int index = uniform(threadIdx.x / target::wave_size) % waves;
    const int first_row = index / WAVES_N * rows * WARP_M;
    const int first_col = index % WAVES_N * cols * WARP_N;
    WarpAccumulators acc[rows][cols] = {};

    __device__ __forceinline__ Accumulators sums(int row, int col) const {
        return fragment_cast<Accumulators>(acc[row][col]);
    }

    // B's pieces come first, since the first row needs them all.
    __device__ __forceinline__ void read(operands& to, const stage& from, int slice,
                                         int piece) const {
        const int k = slice * WARP_K, row = piece - cols;
        if (piece < cols)
            read_operand(to.b[piece], from.b.from(0, first_col), k, piece * WARP_N);
        else
            read_operand(to.a[row], from.a.from(first_row, 0), row * WARP_M, k);
#if STAGES_SCALES
        if (piece >= cols)
            read_scales<true>(to.of_a[row], from.scales_a + first_row + row * WARP_M);
        else if constexpr (has_col_scales)
            read_scales<false>(to.of_b[piece], from.scales_b + first_col + piece * WARP_N);
#endif
    }

    __device__ __forceinline__ void read(operands& to, const stage& from, int slice) const {
        unroll<operands::pieces>([&](auto piece)
                                     WAVEMMA_INLINE { read(to, from, slice, piece.value); });
    }

    __device__ __forceinline__ void multiply(const operands& held, int row, int col) {
        WarpAccumulators& sum = acc[row][col];
#if SCALES_NATIVELY
        mma_sync(sum, held.a[row].get(), held.of_a[row], held.b[col].get(), held.of_b[col], sum);
#elif STAGES_SCALES
        Accumulators part{}, scales = broadcast<Accumulators>(held.of_a[row]);
        mma_sync(part, held.a[row].get(), held.b[col].get(), part, allow_portable);
        if constexpr (has_col_scales) scales *= broadcast<Accumulators>(held.of_b[col]);
#pragma unroll
        for (int i = 0; i < Accumulators::num_elements; ++i) sum.x[i] += part.x[i] * scales.x[i];
#elif SPARSE
        mma_sync(sum, held.a[row], held.b[col], sum);
#elif WARP_M != WARP_N
        mma_sync(sum, held.a[row].get(), held.b[col].get(), sum);
#else
        if constexpr (sizeof(Summed) == 8 && target::is_nvidia) {
            WarpAccumulators last, next;
            copy(last, sum);
            mma_sync(next, held.a[row].get(), held.b[col].get(), last, allow_portable);
            copy(sum, next);
        } else {
            mma_sync(sum, held.a[row].get(), held.b[col].get(), sum, allow_portable);
        }
#endif
    }

    __device__ __forceinline__ void multiply(const operands& held, int row) {
        unroll<cols>([&](auto col) WAVEMMA_INLINE { multiply(held, row, col.value); });
    }

    __device__ __forceinline__ void multiply_column(const operands& held, int col) {
        unroll<rows>([&](auto row) WAVEMMA_INLINE { multiply(held, row.value, col); });
    }

    __device__ __forceinline__ void multiply(const operands& held) {
        unroll<rows>([&](auto row) WAVEMMA_INLINE { multiply(held, row.value); });
    }
};
