// Register tiles: a wave's part of a product, in one arrangement that every step of a kernel
// shares.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../rearrange.hpp"
#include "operand_tile.hpp"

namespace wavemma {

// A lane holds runs along a few rows. AMD's accumulators have runs down columns, so there the
// hardware computes the transpose. Reductions along rows, stores of rows, and use as the next
// product's A then stay within lanes on both vendors.
using tile_order = detail::conditional_t<WAVEMMA_TARGET_AMD, detail::sideways, default_order>;

// These are fragments, and take all their arithmetic, maps, reductions and broadcasts.
template <int Rows, int Cols, class Type = float>
using register_tile = fragment<accumulator, Rows, Cols, 16, Type, row_major,
                               fragment_scheduler::default_schedule, tile_order>;
template <int Rows, class Type = float>
using register_column = row_values<Rows, Type, tile_order>;
template <int Cols, class Type = float>
using register_row = col_values<Cols, Type, tile_order>;

// A tile that is loaded only to be a product's A. Lanes hold longer runs of it.
template <int Rows, int Depth, class Type>
using register_operand = fragment<matrix_a, Rows, 16, Depth, Type, row_major,
                                  fragment_scheduler::default_schedule, operand_order<Type>>;

namespace detail {

template <class Tile, int Rows, int Cols>
using resized =
    fragment<typename Tile::role, Rows, is_same<typename Tile::role, matrix_a> ? 16 : Cols,
             is_same<typename Tile::role, matrix_a> ? Cols : 16, typename Tile::element_type,
             typename Tile::layout, typename Tile::scheduler, typename Tile::order>;

// Calls visit(slot of the part, slot of the whole) for a part that starts at `Row` and `Col`.
template <class Part, class Whole, int Row, int Col, class Visit>
WAVEMMA_DEVICE void for_each_slot_of(const Visit& visit) {
    constexpr step origin{Row, Col};
    constexpr digits own = Part::map::value.slots, all = Whole::map::value.slots;
    constexpr bool fits = Row + Part::rows <= Whole::rows && Col + Part::cols <= Whole::cols &&
                          !has_padding<typename Part::map> &&
                          all.at(all.index_of(origin)) == origin &&
                          all.at(all.index_of(origin + own.last())) == origin + own.last() &&
                          stays_in_lane(Part::map::value, Whole::map::value);
    static_assert(fits,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a slice lies inside its tile, and its place and size are multiples of 16; "
                  "along a register_operand's K, of 64 bytes.");
    if constexpr (fits)
        static_for<Part::num_elements>([&](auto slot) WAVEMMA_INLINE {
            constexpr int whole = Whole::map::value.slots.index_of(
                step{Row, Col} + Part::map::value.slots.at(slot.value));
            visit(slot.value, whole);
        });
}

}  // namespace detail

// `Rows` x `Cols` of a tile, from (`Row`, `Col`) on. No element changes lanes.
template <int Rows, int Cols, int Row, int Col, class Tile>
WAVEMMA_DEVICE auto slice(const Tile& tile) {
    detail::resized<Tile, Rows, Cols> part{};
    detail::for_each_slot_of<decltype(part), Tile, Row, Col>(
        [&](int own, int whole) WAVEMMA_INLINE { part.set(own, tile.get(whole)); });
    return part;
}

// Replaces the elements from (`Row`, `Col`) on, which is how tiles are joined.
template <int Row, int Col, class Tile, class Part>
WAVEMMA_DEVICE void set_slice(Tile& tile, const Part& part) {
    detail::for_each_slot_of<Part, Tile, Row, Col>(
        [&](int own, int whole) WAVEMMA_INLINE { tile.set(whole, part.get(own)); });
}

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
