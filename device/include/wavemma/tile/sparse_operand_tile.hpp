// A tile of a 2:4 left operand in shared memory, and the slices of it that a wave multiplies.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../sparse.hpp"
#include "operand_tile.hpp"
#include "schedule.hpp"

namespace wavemma {

// The depth of a slice: an instruction, or on AMD as many as take 128 bytes of K.
template <class Type>
inline constexpr int sparse_depth =
    detail::greatest(detail::sparse_choice<Type, 1024, true>::value.k,
                     WAVEMMA_TARGET_AMD ? 128 / int(sizeof(Type)) : 0);

// `Depth` counts the zeros too. It is a multiple of 64 and of sparse_depth, and `Rows` of 16.
template <int Rows, int Depth, class Type>
struct sparse_operand_tile {
    static constexpr int rows = Rows, cols = Depth;
    // Indices move in units of 8 bytes, which are of one row. For mma.sp on 16 bits, which takes
    // two bytes of each of two rows in one register, they are in turn of a row and of the eighth
    // after it.
    static constexpr bool pairs_rows = WAVEMMA_TARGET_NVIDIA && sizeof(Type) == 2;
    static constexpr int unit_bytes = 8, units = Rows * Depth / 64;

    static_assert(detail::sparse_choice<Type, Depth, true>::exists && Rows % 16 == 0 &&
                      Depth % 64 == 0 && Depth % sparse_depth<Type> == 0,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a sparse_operand_tile needs a type that sparse instructions take, a multiple "
                  "of 16 rows, and a depth that is a multiple of 64 and of sparse_depth.");

    // On NVIDIA they lie run after run, as in a sparse_tile: cp.async is slow to rearrange those.
    operand_tile<matrix_a, Rows, Depth / 2, Type, row_major, WAVEMMA_TARGET_NVIDIA ? 16 : 128>
        values;
    // On NVIDIA, zeros need legal indices too, such as 0x44.
    alignas(16) unsigned char indices[units * unit_bytes];

    // Where a row's byte of indices is. The units of 16 rows lie side by side, in different banks.
    WAVEMMA_HOST_DEVICE static constexpr unsigned index_offset(unsigned row, unsigned byte) {
        const unsigned block = (row / 16 * (Depth / 64) + byte / 8) * 128;
        if (!pairs_rows) return block + row % 16 * 8 + byte % 8;
        return block + byte / 4 % 2 * 64 + row % 8 * 8 + byte / 2 % 2 * 4 + row / 8 % 2 * 2 +
               byte % 2;
    }

    WAVEMMA_HOST_DEVICE tile_part<sparse_operand_tile> from(int row, int col) const {
        return {*this, row, col};
    }
};

namespace detail {

template <class Type>
struct sparse_slicing {
    static constexpr int depth = sparse_depth<Type>, depth_of_lane = depth * 16 / wave_size;
    using choice = sparse_choice<Type, depth, true>;
    static constexpr int run =
        choice::value.k < depth ? depth_of_lane / 2 : operand_order<Type>::run;

    // As a sparse_fragment has them.
    using native_values =
        registers<Type, value_map<instruction_group_map<choice, 16, depth, sparse_group>>>;
    using native_indices =
        registers<unsigned char, instruction_group_map<choice, 16, depth, index_group>>;

    template <class Role, int Depth, int Run>
    using piece = fragment<Role, 16, 16, Depth, Type, void, fragment_scheduler::default_schedule,
                           element_order<16, Run>>;

    // Where the instruction's runs of values are shorter than a read of shared memory, each value
    // meets elements of B in its own lane. So K may be dealt to the lanes in longer runs.
    static constexpr bool is_reordered =
        find_runs(native_values::map::value, element<Type>::bits).length < run;
    using values = piece<matrix_a, depth / 2, run>;
    using native_b = piece<matrix_b, depth, choice::value.run_b>;
    struct native {
        using expanded_type = piece<matrix_a, depth, choice::value.run_b>;
        native_values values;
        native_indices indices;
    };
    using b = conditional_t<is_reordered, piece<matrix_b, depth, 2 * run>, native_b>;
    // A lane's indices are then one run too.
    using one_run = piece<matrix_a, depth, depth_of_lane>;
    using index_map = conditional_t<is_reordered, group_map<typename one_run::map, index_group>,
                                    typename native_indices::map>;
};

}  // namespace detail

// 16 rows by sparse_depth, in whole registers: it may be carried from one pass of a loop to the
// next.
template <class Type>
struct sparse_slice {
    carried<typename detail::sparse_slicing<Type>::values> values;
    detail::word
        indices[detail::ceil_div(detail::sparse_slicing<Type>::native_indices::num_elements, 4)];
};

// The 16 columns of B that it multiplies.
template <class Type>
struct sparse_slice_b {
    carried<typename detail::sparse_slicing<Type>::b> elements;
};

template <int Rows, int Cols, class Type, class Layout>
WAVEMMA_DEVICE void load_matrix_sync(
    sparse_slice_b<Type>& to, tile_part<operand_tile<matrix_b, Rows, Cols, Type, Layout>> from,
    int row = 0, int col = 0) {
    typename detail::sparse_slicing<Type>::b elements;
    // mma.sp takes all of K for eight columns in consecutive registers.
    detail::load_operand<4>(elements, from, row, col);
    to.elements.set(elements);
}

// As a fragment's load from an operand_tile.
template <int Rows, int Depth, class Type>
WAVEMMA_DEVICE void load_matrix_sync(sparse_slice<Type>& to,
                                     tile_part<sparse_operand_tile<Rows, Depth, Type>> from,
                                     int row = 0, int col = 0) {
    using namespace detail;
    using slicing = sparse_slicing<Type>;
    using map = typename slicing::index_map;
    typename slicing::values values;
    load_matrix_sync(values, from.tile.values.from(from.row, from.col / 2), row, col / 2);
    to.values.set(values);

    const auto offset = [](step at) WAVEMMA_INLINE {
        return sparse_operand_tile<Rows, Depth, Type>::index_offset(at.row, at.col);
    };
    const step own =
        step{from.row, from.col / index_group} + position_of<map, part::lanes>(lane_id());
    constexpr int bytes = slicing::native_indices::num_elements;
    meet_for_load();
    const auto read = load_chunk<whole<bytes>>(from.tile.indices + offset(own) +
                                               offset({row, col / index_group}));
    if constexpr (bytes >= 4)
        copy_bytes<bytes>(to.indices, &read);
    else
        to.indices[0] = bit_cast<code_t<8 * bytes>>(read);
    meet_for_load();
}

// d = a * b + c, for accumulators of 16 x 16 whose K is sparse_depth.
template <class Accumulator, class Type>
WAVEMMA_DEVICE void mma_sync(Accumulator& d, const sparse_slice<Type>& a,
                             const sparse_slice_b<Type>& b, const Accumulator& c) {
    using namespace detail;
    using slicing = sparse_slicing<Type>;
    typename slicing::native left;
    if constexpr (slicing::is_reordered)
        left.values = bit_cast<typename slicing::native_values>(a.values.get());
    else
        left.values = remapped<typename slicing::native_values::map>(a.values.get());
    const auto right = bit_cast<typename slicing::native_b>(b.elements.get());
    // An instruction ignores the bits above its own.
    const auto indices = [&](int slot, auto)
                             WAVEMMA_INLINE { return a.indices[slot / 4] >> slot % 4 * 8; };
    using chosen = plan<typename slicing::native::expanded_type, typename slicing::native_b,
                        Accumulator, false, true, true>;
    accumulate<chosen>(
        d, c, [&](auto& sum) WAVEMMA_INLINE { issue_sparse<chosen>(sum, left, right, indices); });
}

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
