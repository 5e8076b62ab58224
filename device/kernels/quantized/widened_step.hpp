// A step of tiled.hip for any format: each lane widens its codes to x's type.
#pragma once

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
using Share = weight_share<tile<matrix_b, X>, Channels>;
using Rows = operand_tile<matrix_a, TILE_M, step_depth, X>;
using Reader = tile_reader<Rows, row_major, threads>;

__device__ __forceinline__ Reader rows_reader(const problem& p, const job& own, step_range steps,
                                              const packed_weights&) {
    const int first_k = steps.first * step_depth;
    return {p.a.at(row_major{}, 0, own.first, first_k), p.a.stride,
            bounds{own.end - own.first, min(int(p.k), steps.end * step_depth) - first_k}};
}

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
