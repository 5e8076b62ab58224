// Moving register tiles to and from tensors, up to their edges.
#pragma once

#include "../detail/hide_macros.hpp"

#include "register_tile.hpp"
#include "tensor.hpp"

namespace wavemma {
namespace detail {

template <int Rows, int Cols>
WAVEMMA_HOST_DEVICE constexpr element_map make_wide_map() {
    element_map map{Rows, Cols, {}, {}, {}};
    map.lanes.push(4, {0, 8}), map.lanes.push(8, {1, 0});
    map.slots.push(8, {0, 1}), map.slots.push(2, {8, 0});
    map.slots.push(Cols / 32, {0, 32}), map.slots.push(Rows / 16, {16, 0});
    return map;
}

template <int Rows, int Cols>
struct wide_map {
    static constexpr element_map value = make_wide_map<Rows, Cols>();
};

// NVIDIA's lanes hold pairs along a row, and L2 is slow over parts of a sector. So each four lanes
// exchange their 16-bit pairs, until each has 16 bytes.
template <class Tile>
WAVEMMA_DEVICE auto in_long_runs(const Tile& tile) {
    using Type = typename Tile::element_type;
    if constexpr (WAVEMMA_TARGET_NVIDIA && sizeof(Type) == 2 && Tile::cols % 32 == 0 &&
                  Tile::rows % 16 == 0 &&
                  is_same<typename Tile::map,
                          typename register_tile<Tile::rows, Tile::cols>::map>) {
        registers<Type, wide_map<Tile::rows, Tile::cols>> wide;
        const int lane = lane_id();
        WAVEMMA_UNROLL
        for (int run = 0; run < Tile::num_elements / 8; ++run) {
            word pairs[4];
            WAVEMMA_UNROLL
            for (int i = 0; i < 4; ++i)
                pairs[i] = read_as<word>(tile.x + run / 2 * 16 + run % 2 * 2 + 4 * i);
            static_for<4>([&](auto swap) WAVEMMA_INLINE {
                constexpr int bit = 1 + swap.value / 2, low = swap.value % 2 * (3 - bit);
                const word first = pairs[low], second = pairs[low + bit];
                // A value: NVRTC would choose between two references in local memory.
                const word given = lane & bit ? first : second, got = shuffle(given, lane ^ bit);
                pairs[low] = lane & bit ? got : first;
                pairs[low + bit] = lane & bit ? second : got;
            });
            copy_bytes<sizeof(pairs)>(wide.x + 8 * run, pairs);
        }
        return wide;
    } else {
        return static_cast<const registers<Type, typename Tile::map>&>(tile);
    }
}

struct same_rows {
    WAVEMMA_DEVICE int operator()(int row) const { return row; }
};

// Loads `tile`, or stores it if it is const, `Length` elements at a time.
template <class Lines, int Length, int Spacing, class Tile, class Type, class LineOf>
WAVEMMA_DEVICE void transfer_runs(Tile& tile, Type* first, size_t stride, step limit,
                                  const LineOf& line_of) {
    const step own = position_of<Lines, part::lanes>(not_hoisted(lane_id()));
    static_for<Tile::num_elements / Length>([&](auto run) WAVEMMA_INLINE {
        constexpr int slot = run_shape{Length, Spacing}.first_slot(run.value),
                      lines = Lines::value.rows;
        constexpr step further = Lines::value.slots.at(slot);
        if (has_padding<Lines> && own.row + further.row >= lines) return;
        const unsigned line = unsigned(line_of(own.row + further.row));
        if (line < unsigned(limit.row) && (Length > 1 || own.col < limit.col - further.col))
            move_run<Length, Spacing, (Length > 1 ? 16 : 1)>(
                tile, slot, first, line * stride + size_t(own.col) + further.col);
    });
}

// Only a tile whose lines an edge cuts goes by elements.
template <class Tile, class Type, class Layout, class RowOf>
WAVEMMA_DEVICE void transfer_at(Tile& tile, tensor_place<Type, Layout> place, const RowOf& row_of) {
    static_assert(
        is_same<Layout, row_major> || is_same<RowOf, same_rows>,
        "wavemma: rows are gathered and scattered at a tensor's at(), and not at its transposed_at().");
    using map = typename Tile::map;
    using lines = conditional_t<is_same<Layout, row_major>, map, transposed_map<map>>;
    constexpr run_shape runs = find_runs(lines::value, 8 * sizeof(Type));
    constexpr int length = lines::value.cols;
    const step left{place.rows_left(), place.cols_left()},
        along = place.by_rows ? left : left.swapped();
    const step limit{greatest(along.row, 0), clamped(along.col, length)};
    conditional_t<is_same<Tile, const Tile>, Type, const Type>* const first = place.pointer();
    if (runs.length > 1 && !has_padding<map> && limit.col == length && place.is_aligned())
        transfer_runs<lines, runs.length, runs.spacing>(tile, first, place.whole.stride, limit,
                                                        row_of);
    else if (limit.row > 0)
        transfer_runs<lines, 1, 1>(tile, first, place.whole.stride, limit, row_of);
}

}  // namespace detail

// Loads a wave's tile or vector, converting it from the tensor's type. Every lane calls it. Its row
// i is `row_of(i)` rows on from the place, and is zero if that is negative.
template <class Tile, class Type, class Layout, class RowOf = detail::same_rows,
          detail::when<detail::is_fragment<Tile>> = 0>
WAVEMMA_DEVICE void load(Tile& tile, tensor_place<Type, Layout> from, const RowOf& row_of = {}) {
    using Stored = typename Tile::template with_type<detail::without_const<Type>>;
    Stored loaded{};
    detail::transfer_at(
        static_cast<detail::registers<typename Stored::element_type, typename Stored::map>&>(
            loaded),
        from, row_of);
    detail::mark_set(loaded);
    tile = fragment_cast<Tile>(loaded);
}

// Stores one, rounding it to the tensor's type.
template <class Tile, class Type, class Layout, class RowOf = detail::same_rows,
          detail::when<detail::is_fragment<Tile>> = 0>
WAVEMMA_DEVICE void store(tensor_place<Type, Layout> to, const Tile& tile,
                          const RowOf& row_of = {}) {
    static_assert(!detail::is_same<Type, const Type>,
                  "wavemma: this tensor is only read. Declare it without const.");
    if constexpr (!detail::is_same<Type, const Type>) {
        detail::check_is_set(tile, "the tile");
        const auto runs = detail::in_long_runs(convert<Type>(tile));
        constexpr int copies = decltype(runs)::map::value.lanes.copy_bits();
        if ((lane_id() & copies) == 0) detail::transfer_at(runs, to, row_of);
    }
}

// Adds one to a tensor of float, double or int, in no fixed order with other waves.
template <class Tile, class Type, class Layout, class RowOf = detail::same_rows,
          detail::when<detail::is_fragment<Tile>> = 0>
WAVEMMA_DEVICE void store_atomic_add(tensor_place<Type, Layout> to, const Tile& tile,
                                     const RowOf& row_of = {}) {
    constexpr int copies = Tile::map::value.lanes.copy_bits();
    if ((lane_id() & copies) != 0) return;
    WAVEMMA_UNROLL
    for (int slot = 0; slot < Tile::num_elements; ++slot) {
        const int row = Tile::is_padding(slot) ? -1 : row_of(Tile::row(slot)),
                  col = Tile::col(slot);
        if (row >= 0 && row < to.rows_left() && col < to.cols_left())
            atomicAdd(to.moved(row, col).pointer(), convert<Type>(tile.get(slot)));
    }
}

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
