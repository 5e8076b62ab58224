// Moving register tiles to and from shared tiles and vectors.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../wave.hpp"
#include "register_tile.hpp"

namespace wavemma {

// `Length` values in shared memory: one for each row, or for each column.
template <int Length, class Type = float>
struct alignas(16) shared_vector {
    Type data[Length];

    WAVEMMA_HOST_DEVICE Type& operator[](int index) { return data[index]; }
    WAVEMMA_HOST_DEVICE const Type& operator[](int index) const { return data[index]; }
};

// Loads a register_column or a register_row from `first` on, converting it. Every lane calls it.
template <class Values, int Length, class Type>
WAVEMMA_DEVICE void load(Values& values, const shared_vector<Length, Type>& from, int first = 0) {
    typename Values::template with_type<Type> loaded;
    load_matrix_sync(loaded, from.data + first, 0);
    values = fragment_cast<Values>(loaded);
}

template <class Values, int Length, class Type>
WAVEMMA_DEVICE void store(shared_vector<Length, Type>& to, const Values& values, int first = 0) {
    store_matrix_sync(to.data + first, convert<Type>(values), 0);
}

// Loads a wave's tile from a shared one, converting it from that one's type. The place is a
// multiple of 16 elements each way. Every lane calls it.
template <class Tile, class Shared, detail::when<detail::is_fragment<Tile>> = 0>
WAVEMMA_DEVICE void load(Tile& tile, tile_part<Shared> from) {
    static_assert(
        !detail::has_padding<typename Tile::map>,
        "wavemma: a tile that is loaded from shared memory has a multiple of 16 rows and columns.");
    detail::registers<detail::number_in<typename Shared::element_type>, typename Tile::map>
        loaded{};
    detail::load_runs(loaded, from, 0, 0);
    tile = detail::assemble<Tile, typename Tile::map>(
        detail::converted<typename Tile::element_type>(loaded));
    detail::mark_set(tile);
}

// Stores one, rounding it. Other waves may read it after a barrier.
template <class Tile, class Shared, detail::when<detail::is_fragment<Tile>> = 0>
WAVEMMA_DEVICE void store(tile_place<Shared> to, const Tile& tile) {
    using namespace detail;
    using places = tile_places<Shared>;
    using Type = number_in<typename Shared::element_type>;
    using lines =
        conditional_t<places::by_rows, typename Tile::map, transposed_map<typename Tile::map>>;
    constexpr int bits = element<Type>::bits;
    constexpr run_shape runs = find_runs(lines::value, bits);
    static_assert(
        !has_padding<typename Tile::map> && (bits >= 8 || (bits == 4 && runs.length > 1)),
        "wavemma: a tile that is stored in shared memory has a multiple of 16 rows and columns, and its lanes share no byte there. Convert it to a wider type.");
    static_assert(!Shared::is_chained);
    check_is_set(tile, "the tile");
    const registers<Type, typename Tile::map> rounded = converted<Type>(tile);
    const step own = position_of<lines, part::lanes>(lane_id());
    const step origin = places::by_line({to.row, to.col}) + stored_step<Type>(own);
    constexpr int copies = Tile::map::value.lanes.copy_bits();
    synchronize_wave();
    if ((lane_id() & copies) == 0)
        static_for<Tile::num_elements / runs.length>([&](auto run) WAVEMMA_INLINE {
            constexpr run_shape shape = find_runs(lines::value, bits);
            constexpr int slot = shape.first_slot(run.value);
            constexpr step at = stored_step<Type>(lines::value.slots.at(slot));
            char* const first = places::address(reinterpret_cast<char*>(to.tile.data), origin, at);
            move_run<shape.length, shape.spacing, chunk_bytes>(
                rounded, slot, reinterpret_cast<storage_t<Type>*>(first), 0);
        });
    synchronize_wave();
}

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
