// A wave's part of a workgroup's tile, where it multiplies fragments: its operands and its
// accumulators.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../detail/widen.hpp"
#include "../mma.hpp"
#include "../rearrange.hpp"
#include "loop_config.hpp"
#include "schedule.hpp"
#include "strip.hpp"

namespace wavemma::detail {

template <class Config, class Role, class Type,
          bool IsSquare = Config::warp_rows == Config::warp_cols>
struct warp_tile {
    static constexpr int edge = Config::warp_rows;
    using type = fragment<Role, edge, edge, Config::warp_depth, Type, void,
                          fragment_scheduler::default_schedule,
                          operand_order<typename Config::staged_type, edge>>;
};
template <class Config, class Role, class Type>
struct warp_tile<Config, Role, Type, false> {
    using type = strip<Role, Config::warp_rows, Config::warp_cols, Config::warp_depth, Type>;
};

// How a main loop's tile is cut. A wave has `rows` x `cols` warp tiles, and a step is `slices` of
// them deep.
template <class Config>
struct wave_tiling {
    using config = Config;
    static constexpr int waves = Config::waves_down * Config::waves_across,
                         threads = waves * wave_size;
    static constexpr int rows = Config::rows / Config::waves_down / Config::warp_rows,
                         cols = Config::cols / Config::waves_across / Config::warp_cols,
                         slices = Config::depth / Config::warp_depth;
    static constexpr bool is_square = Config::warp_rows == Config::warp_cols;
    static constexpr int edge = is_square ? Config::warp_rows : 16;

    using staged_type = typename Config::staged_type;
    using tile_a = operand_tile<matrix_a, Config::rows, Config::depth, staged_type,
                                operand_layout<matrix_a, staged_type, typename Config::layout_a>>;
    using tile_b = operand_tile<matrix_b, Config::depth, Config::cols, staged_type,
                                operand_layout<matrix_b, staged_type, typename Config::layout_b>>;

    // A warp tile's accumulators as an epilogue gets them, and as they grow.
    using finished = fragment<accumulator, Config::warp_rows, Config::warp_cols, Config::warp_depth,
                              typename Config::sum_type, typename Config::layout_d,
                              fragment_scheduler::default_schedule, element_order<edge>>;
    using summed_type = conditional_t<sizeof(typename Config::multiplied_type) == 8, double,
                                      typename Config::sum_type>;
    using sums = conditional_t<is_square, typename finished::template with_type<summed_type>,
                               typename warp_tile<Config, accumulator, summed_type, false>::type>;
};

// What a wave multiplies in one slice of a dense product. Other products have a type like it.
template <class Config>
struct dense_slice : wave_tiling<Config> {
    using tiling = wave_tiling<Config>;
    // Whether compv4 has the registers for two.
    static constexpr bool fits_twice = true;

    struct stage {
        typename tiling::tile_a a;
        typename tiling::tile_b b;

        WAVEMMA_DEVICE auto& elements_of_a() { return a; }
    };

    template <class Role, class Type = typename Config::multiplied_type>
    using operand = typename warp_tile<Config, Role, Type>::type;

    carried<operand<matrix_a>> a[tiling::rows];
    carried<operand<matrix_b>> b[tiling::cols];

    // `first` is the wave's first row, or column.
    WAVEMMA_DEVICE void read_a(const stage& from, int first, int row, int k) {
        read(a[row], from.a.from(first, 0), row * Config::warp_rows, k);
    }
    WAVEMMA_DEVICE void read_b(const stage& from, int first, int col, int k) {
        read(b[col], from.b.from(0, first), k, col * Config::warp_cols);
    }

    WAVEMMA_DEVICE void multiply(typename tiling::sums& sum, int row, int col) const {
        if constexpr (!tiling::is_square) {
            mma_sync(sum, a[row].get(), b[col].get(), sum);
        } else if constexpr (Config::is_sideways) {
            mma_sync(sum, transpose(b[col].get()), transpose(a[row].get()), sum, allow_portable);
        } else if constexpr (sizeof(typename tiling::summed_type) == 8 && WAVEMMA_TARGET_NVIDIA) {
            typename tiling::sums last, next;
            copy(last, sum);
            mma_sync(next, a[row].get(), b[col].get(), last, allow_portable);
            copy(sum, next);
        } else {
            mma_sync(sum, a[row].get(), b[col].get(), sum, allow_portable);
        }
    }

private:
    template <class Operand, class Tile>
    WAVEMMA_DEVICE static void read(carried<Operand>& to, tile_part<Tile> from, int row, int col) {
        using Staged = typename tiling::staged_type;
        using Multiplied = typename Config::multiplied_type;
        operand<typename Tile::role, Staged> loaded;
        load_matrix_sync(loaded, from, row, col);
        if constexpr (sizeof(Multiplied) == sizeof(Staged))
            to.set(loaded);
        else if constexpr (sizeof(Multiplied) == 8)
            to.set(convert<Multiplied>(loaded));
        else
            to.set(widened<Operand, Staged>(loaded));
    }

    // Element by element. Otherwise NVRTC carries the halves of a double round a loop apart, and
    // moves them together for each multiply.
    WAVEMMA_DEVICE static void copy(typename tiling::sums& to, const typename tiling::sums& from) {
        WAVEMMA_UNROLL
        for (int i = 0; i < tiling::sums::num_elements; ++i) to.x[i] = from.x[i];
    }
};

template <class Slice>
struct wave_product : wave_tiling<typename Slice::config> {
    using config = typename Slice::config;
    using tiling = wave_tiling<config>;
    using slice = Slice;
    using stage = typename Slice::stage;
    using tiling::cols;
    using tiling::rows;
    // The reads of one slice.
    static constexpr int pieces = cols + rows;

    const int index = uniform(int(threadIdx.x / wave_size)) % tiling::waves;
    const int first_row = index / config::waves_across * rows * config::warp_rows;
    const int first_col = index % config::waves_across * cols * config::warp_cols;
    typename tiling::sums accumulators[rows][cols] = {};

    WAVEMMA_DEVICE auto warp_tile_at(int row, int col) const {
        return fragment_cast<typename tiling::finished>(accumulators[row][col]);
    }

    // B's pieces come first, since the first row needs them all.
    WAVEMMA_DEVICE void read(Slice& to, const stage& from, int number, int piece) const {
        if (piece < cols)
            to.read_b(from, first_col, piece, number * config::warp_depth);
        else
            to.read_a(from, first_row, piece - cols, number * config::warp_depth);
    }

    WAVEMMA_DEVICE void read(Slice& to, const stage& from, int number) const {
        unroll<pieces>([&](auto piece) WAVEMMA_INLINE { read(to, from, number, piece.value); });
    }

    WAVEMMA_DEVICE void multiply_row(const Slice& held, int row) {
        unroll<cols>([&](auto col) WAVEMMA_INLINE {
            held.multiply(accumulators[row][col.value], row, col.value);
        });
    }

    WAVEMMA_DEVICE void multiply_column(const Slice& held, int col) {
        unroll<rows>([&](auto row) WAVEMMA_INLINE {
            held.multiply(accumulators[row.value][col], row.value, col);
        });
    }

    WAVEMMA_DEVICE void multiply(const Slice& held) {
        unroll<rows>([&](auto row) WAVEMMA_INLINE { multiply_row(held, row.value); });
    }
};

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
