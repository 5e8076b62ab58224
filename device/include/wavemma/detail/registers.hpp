// One lane's share of a tile, and moves between two ways of sharing it out.
#pragma once

#include "../types.hpp"
#include "../wave.hpp"
#include "checks.hpp"
#include "element_map.hpp"

namespace wavemma::detail {

template <class Type>
WAVEMMA_HOST_DEVICE Type read_element(const storage_t<Type>* array, size_t index) {
    constexpr int bits = element<Type>::bits;
    if constexpr (bits >= 8) {
        return array[index];
    } else {
        const size_t start = index * bits / 8;
        const int shift = int(index * bits % 8);
        // Shifted apart: clang would join the bytes into 16-bit loads, whose overlap keeps a
        // fragment out of the registers.
        word code = array[start].byte >> shift;
        if (shift + bits > 8) code |= word(array[start + 1].byte) << (8 - shift);
        return Type::from_bits(code_of_t<Type>(code & ((1u << bits) - 1)));
    }
}

template <class Type>
WAVEMMA_HOST_DEVICE void write_element(storage_t<Type>* array, size_t index, const Type& value) {
    constexpr int bits = element<Type>::bits;
    if constexpr (bits >= 8) {
        array[index] = value;
    } else {
        const size_t start = index * bits / 8;
        const int shift = int(index * bits % 8);
        const word mask = ((1u << bits) - 1) << shift, code = word(value.bits) << shift & mask;
        unsigned char& low = array[start].byte;
        low = static_cast<unsigned char>((low & ~mask) | code);
        if (shift + bits > 8) {
            unsigned char& high = array[start + 1].byte;
            high = static_cast<unsigned char>((high & ~(mask >> 8)) | code >> 8);
        }
    }
}

template <class Type>
WAVEMMA_HOST_DEVICE Type zero() {
    return bit_cast<Type>(code_of_t<Type>(0));
}

template <class Type, class Map>
struct registers {
    using element_type = Type;
    using map = Map;
    static constexpr int num_elements = Map::value.slots.size();

    // This lane's elements; packed, if they are under a byte.
    using elements =
        storage_t<Type>[element<Type>::bits < 8 ? num_elements * element<Type>::bits / 8
                                                : num_elements];
#if WAVEMMA_TARGET_AMD && WAVEMMA_GPU_CLANG && __clang_major__ < 22
    // Without the words, each copy of a fragment takes it apart into its elements.
    union {
        elements x;
        conditional_t<sizeof(elements) % 4 == 0, word[(sizeof(elements) + 3) / 4], char> words;
    };
#else
    elements x;
#endif

    WAVEMMA_HOST_DEVICE Type get(int slot) const { return read_element<Type>(x, size_t(slot)); }
    WAVEMMA_HOST_DEVICE void set(int slot, const Type& value) {
        write_element(x, size_t(slot), value);
    }
};

// The lane bits that, when `From` is read for `To`, decide which slot is read.
WAVEMMA_HOST_DEVICE constexpr int slot_choosing_bits(const element_map& to,
                                                     const element_map& from) {
    int bits = 0;
    for (int bit = 1; bit < to.lanes.size(); bit *= 2)
        bits |= from.slots.index_of(to.lanes.at(bit)) ? bit : 0;
    return bits;
}

// Whether each lane already holds all that it needs.
WAVEMMA_HOST_DEVICE constexpr bool stays_in_lane(const element_map& to, const element_map& from) {
    for (int bit = 1; bit < to.lanes.size(); bit *= 2)
        if (!(from.lanes.copy_bits() & bit) && !(from.lanes.at(bit) == to.lanes.at(bit)))
            return false;
    return true;
}

// The `index`th number made of `bits` alone.
WAVEMMA_HOST_DEVICE constexpr int subset(int bits, int index) {
    int chosen = 0;
    while (index-- > 0) chosen = (chosen - bits) & bits;
    return chosen;
}

WAVEMMA_HOST_DEVICE constexpr int subset_count(int bits) {
    int count = 1;
    for (; bits != 0; bits &= bits - 1) count *= 2;
    return count;
}

template <class To, class From>
struct remap_plan {
    static constexpr int choosing = slot_choosing_bits(To::value, From::value);
    static constexpr bool in_lane = stays_in_lane(To::value, From::value);
};

// One element for `lane`, from the lane `source`. Lane 0 finds its own in `first_slot`.
template <class To, class From, class Type, class Storage>
WAVEMMA_DEVICE Type fetch(const registers<Type, Storage>& from, int lane,
                          [[maybe_unused]] int source, int first_slot) {
    using plan = remap_plan<To, From>;
    code_of_t<Type> code = 0;
    static_for<subset_count(plan::choosing)>([&](auto choice) WAVEMMA_INLINE {
        constexpr int lanes = subset(plan::choosing, choice.value);
        constexpr int further = From::value.slots.index_of(To::value.lanes.at(lanes));
        if (first_slot + further < registers<Type, Storage>::num_elements) {
            auto found = bit_cast<code_of_t<Type>>(from.get(first_slot + further));
            if constexpr (!plan::in_lane) found = shuffle(found, source);
            code = (lane & plan::choosing) == lanes ? found : code;
        }
    });
    return bit_cast<Type>(code);
}

// Fills `to`, taken as laid out by `To`, from `from`, taken as laid out by `From`. It costs nothing
// where lanes keep their elements, and otherwise a shuffle for each slot that an element may be in.
template <class To, class From, class Type, class ToStorage, class FromStorage>
WAVEMMA_DEVICE void remap(registers<Type, ToStorage>& to,
                          const registers<Type, FromStorage>& from) {
    if constexpr (is_same<To, From>) {
        copy_bytes<sizeof(to.x)>(to.x, from.x);
    } else {
        const int lane = lane_id();
        const int source = lane_holding<From>(position_of<To, part::lanes>(lane));
        to = {};
        static_for<To::value.slots.size()>([&](auto slot) WAVEMMA_INLINE {
            constexpr step at = To::value.slots.at(slot.value);
            constexpr int first_slot = From::value.slots.index_of(at);
            constexpr int lane_shift = From::value.lanes.index_of(at);
            if constexpr (From::value.holds(at))
                to.set(slot.value, fetch<To, From>(from, lane, source + lane_shift, first_slot));
        });
    }
}

template <class To, class Type, class From>
WAVEMMA_DEVICE registers<Type, To> remapped(const registers<Type, From>& from) {
    registers<Type, To> to;
    remap<To, From>(to, from);
    return to;
}

template <class Map>
inline constexpr bool has_padding =
    !Map::value.holds(Map::value.last_origin() + Map::value.slots.last());

// Sets every element outside the declared rows and columns to `value`.
template <class Type, class Map>
WAVEMMA_DEVICE void fill_padding(registers<Type, Map>& tile, [[maybe_unused]] const Type& value) {
    if constexpr (has_padding<Map>) {
        constexpr int rows = Map::value.rows, cols = Map::value.cols;
        const step origin = position_of<Map, part::lanes>(lane_id());
        static_for<Map::value.slots.size()>([&](auto slot) WAVEMMA_INLINE {
            constexpr step at = Map::value.slots.at(slot.value);
            if constexpr (!Map::value.holds(Map::value.last_origin() + at))
                if (origin.row + at.row >= rows || origin.col + at.col >= cols)
                    tile.set(slot.value, value);
        });
    }
}

template <class To, bool Saturate = false, class From, class Map>
WAVEMMA_DEVICE registers<To, Map> converted(const registers<From, Map>& from) {
    if constexpr (is_same<To, From> && !Saturate) {
        return from;
    } else {
        registers<To, Map> to{};
        WAVEMMA_UNROLL
        for (int slot = 0; slot < registers<To, Map>::num_elements; ++slot)
            to.set(slot, convert_element<To, Saturate>(from.get(slot)));
        return to;
    }
}

}  // namespace wavemma::detail
