// Moves a lane's elements between memory and its registers, in the widest accesses that fit.
#pragma once

#include "registers.hpp"

namespace wavemma::detail {

// `Bytes` bytes that the compiler may take to be aligned to `Alignment`.
template <int Bytes, int Alignment>
struct alignas(Alignment) chunk {
    code_t<8 * least(Alignment, 4)> parts[Bytes / least(Alignment, 4)];
} WAVEMMA_MAY_ALIAS;

// The emulator checks and counts these at their true width.
template <class Chunk>
WAVEMMA_DEVICE Chunk load_chunk(const void* from) {
#if defined(WAVEMMA_EMULATOR)
    return wavemma_emulator::load<Chunk>(from);
#else
    return *static_cast<const Chunk*>(from);
#endif
}

template <class Chunk>
WAVEMMA_DEVICE void store_chunk(void* to, const Chunk& value) {
#if defined(WAVEMMA_EMULATOR)
    wavemma_emulator::store(to, value);
#else
    *static_cast<Chunk*>(to) = value;
#endif
}

// Elements that are neighbours in memory and in one lane: `length` of them, `spacing` slots apart.
struct run_shape {
    int length, spacing;

    WAVEMMA_HOST_DEVICE constexpr int first_slot(int run) const {
        return run / spacing * spacing * length + run % spacing;
    }
};

// `map` has the lines of memory as its rows.
WAVEMMA_HOST_DEVICE constexpr run_shape find_runs(const element_map& map, int bits) {
    for (int i = 0; i < map.slots.count; ++i) {
        if (!(map.slots.list[i].stride == step{0, 1})) continue;
        const run_shape runs{
            least(power_of_two_in(map.slots.list[i].radix), bits == 6 ? 32 : 128 / bits),
            map.slots.weight(i)};
        // Packed elements move together only as whole bytes of both memory and the registers.
        if (bits >= 8 || (runs.spacing == 1 && runs.length * bits % 8 == 0)) return runs;
    }
    return {1, 1};
}

template <int Length, int Spacing, int Alignment, class Type, class Map>
WAVEMMA_DEVICE void move_run(registers<Type, Map>& tile, int slot, const storage_t<Type>* data,
                             size_t index) {
    constexpr int bits = element<Type>::bits, bytes = Length * bits / 8;
    if constexpr (Length == 1) {
        tile.set(slot, read_element<Type>(data, index));
    } else {
        using piece = chunk<bytes, least(Alignment, power_of_two_in(bytes))>;
        const piece read = load_chunk<piece>(data + (bits < 8 ? index * bits / 8 : index));
        if constexpr (Spacing == 1) {
            copy_bytes<bytes>(tile.x + (bits < 8 ? slot * bits / 8 : slot), &read);
        } else {
            Type elements[Length];
            copy_bytes<bytes>(elements, &read);
            WAVEMMA_UNROLL
            for (int i = 0; i < Length; ++i) tile.x[slot + i * Spacing] = elements[i];
        }
    }
}

template <int Length, int Spacing, int Alignment, class Type, class Map>
WAVEMMA_DEVICE void move_run(const registers<Type, Map>& tile, int slot, storage_t<Type>* data,
                             size_t index) {
    constexpr int bits = element<Type>::bits, bytes = Length * bits / 8;
    if constexpr (Length == 1) {
        write_element(data, index, tile.get(slot));
    } else {
        using piece = chunk<bytes, least(Alignment, power_of_two_in(bytes))>;
        piece written;
        if constexpr (Spacing == 1) {
            copy_bytes<bytes>(&written, tile.x + (bits < 8 ? slot * bits / 8 : slot));
        } else {
            Type elements[Length];
            WAVEMMA_UNROLL
            for (int i = 0; i < Length; ++i) elements[i] = tile.x[slot + i * Spacing];
            copy_bytes<bytes>(&written, elements);
        }
        store_chunk(data + (bits < 8 ? index * bits / 8 : index), written);
    }
}

// As much of a run as there is `room` for.
template <int Length, int Spacing, int Alignment, class Tile, class Unit>
WAVEMMA_DEVICE void move_within(Tile& tile, int slot, Unit* data, size_t index, int room) {
    if (room >= Length) {
        move_run<Length, Spacing, Alignment>(tile, slot, data, index);
    } else if (room > 0) {
        static_for<Length - 1>([&](auto i) WAVEMMA_INLINE {
            if (i.value < room)
                move_run<1, 1, 1>(tile, slot + i.value * Spacing, data, index + i.value);
        });
    }
}

// gfx1250's deep operands leave few registers to spare. Its compiler cannot tell that this is
// lane_id(), so it keeps nothing that the loads derived from that alive until a later store.
WAVEMMA_DEVICE int lane_id_for_store() {
#if WAVEMMA_TARGET_GFX125X
    return int(__builtin_amdgcn_mbcnt_lo(~0u, WAVEMMA_WAVE_SIZE) % WAVEMMA_WAVE_SIZE);
#else
    return lane_id();
#endif
}

// Loads `tile`, or stores it if it is const. `Lines` is its map with memory's lines as the rows.
// Elements past `limit` are skipped; unless `Bounded`, that is the tile's own declared size.
template <class Lines, int Alignment, bool Bounded, class Offset, class Tile, class Unit>
WAVEMMA_DEVICE void transfer(Tile& tile, Unit* data, size_t stride, int wave, step limit) {
    using Type = typename Tile::element_type;
    constexpr int length = find_runs(Lines::value, element<Type>::bits).length;
    constexpr int spacing = find_runs(Lines::value, element<Type>::bits).spacing;
    const int lane = is_same<Tile, const Tile> ? lane_id_for_store() : lane_id();
    const step origin =
        position_of<Lines, part::lanes>(lane) + position_of<Lines, part::waves>(wave);
    const size_t start = Offset(unsigned(origin.row)) * Offset(stride) + unsigned(origin.col);

    static_for<Tile::num_elements / length>([&](auto run) WAVEMMA_INLINE {
        constexpr int slot = run_shape{length, spacing}.first_slot(run.value);
        constexpr step at = Lines::value.slots.at(slot);
        constexpr step farthest = Lines::value.last_origin() + at + step{0, length - 1};
        [[maybe_unused]] const size_t index = start + size_t(at.row) * stride + size_t(at.col);
        if constexpr (!Bounded && Lines::value.holds(farthest)) {
            move_run<length, spacing, Alignment>(tile, slot, data, index);
        } else if constexpr (Lines::value.holds(at)) {
            const int room = origin.row + at.row < limit.row ? limit.col - origin.col - at.col : 0;
            move_within<length, spacing, Alignment>(tile, slot, data, index, room);
        }
    });
}

}  // namespace wavemma::detail
