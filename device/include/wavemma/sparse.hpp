// A left operand with 2:4 sparsity: each aligned group of four along K has two stored values.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/sparse_maps.hpp"
#include "load_store.hpp"
#include "mma.hpp"

namespace wavemma {
namespace detail {

// The instruction that lays out a sparse tile. All that take its type and depth agree on that.
template <class Type, int SizeK, bool Trusts = false>
struct sparse_choice {
    static constexpr kind id = element<Type>::id, sum = is_integer(id) ? kind::i32 : kind::f32;
    static constexpr instruction_info value =
        find_exact({id, id, sum, 16, SizeK, false, true, Trusts});
    static constexpr bool exists = value.wrapper >= 0;
};

}  // namespace detail

namespace target {

// Whether sparse instructions multiply these types. If not, mma_sync expands A first.
template <class FragmentA, class FragmentB = FragmentA, class Accumulator = float>
inline constexpr bool has_sparse_instruction =
    detail::find_instruction({detail::element<FragmentA>::id, detail::element<FragmentB>::id,
                              detail::element<Accumulator>::id, 16, 1, false, true})
        .wrapper >= 0;

}  // namespace target

// The order in which a matrix_b meets a sparse operand of T without moving between lanes.
template <class Type>
using sparse_order = element_order<16, detail::sparse_choice<Type, 1>::value.run_b>;

// M x K, held as the target's sparse instruction takes it, or ready to be expanded.
template <int SizeM, int SizeN, int SizeK, class Type>
struct sparse_fragment {
    using element_type = Type;
    using expanded_type = fragment<matrix_a, SizeM, SizeN, SizeK, Type, row_major,
                                   fragment_scheduler::default_schedule, sparse_order<Type>>;
    static constexpr int m = SizeM, n = SizeN, k = SizeK, rows = SizeM, cols = SizeK;

    static_assert(SizeK % detail::index_group == 0 && detail::element<Type>::bits >= 8 &&
                      detail::element<Type>::bits <= 32,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a sparse_fragment needs elements of 8 to 32 bits, and a K that is a multiple "
                  "of 8. Load a shorter tile with bounds.");

    template <int Width>
    using groups = detail::conditional_t<
        detail::sparse_choice<Type, SizeK>::exists,
        detail::instruction_group_map<detail::sparse_choice<Type, SizeK>, SizeM, SizeK, Width>,
        detail::group_map<typename expanded_type::map, Width>>;

    detail::registers<Type, detail::value_map<groups<detail::sparse_group>>> values;
    detail::registers<unsigned char, groups<detail::index_group>> indices;
};

namespace detail {

// What load_matrix_sync needs to know of one of a sparse fragment's two arrays.
template <class Registers>
struct sparse_part : Registers {
    using layout = row_major;
    using scheduler = fragment_scheduler::default_schedule;
    static constexpr int rows = Registers::map::value.rows, cols = Registers::map::value.cols;
};

template <class Registers>
inline constexpr bool is_fragment<sparse_part<Registers>> = true;

template <class Registers, class Unit, class... Options>
WAVEMMA_DEVICE void load_part(Registers& part, const Unit* data, size_t stride,
                              Options... options) {
    sparse_part<Registers> loaded;
    load_matrix_sync(loaded, data, stride, options...);
    part = loaded;
}

// NVIDIA's instructions want the second of two positions above the first, even for the padding.
WAVEMMA_DEVICE word with_legal_padding(word indices) {
    return target::is_nvidia ? indices | (~(indices | indices >> 1) & 0x44444444) : indices;
}

// sum += a * b, with the sparse instruction `Plan::value`. `indices_from(slot, count)` gives a word
// that starts with so many of A's bytes of indices, or with four if they are more.
template <class Plan, class Accumulator, class AccumulatorMap, class FragmentA, class FragmentB,
          class MapB, class IndicesFrom>
WAVEMMA_DEVICE void issue_sparse(registers<Accumulator, AccumulatorMap>& sum, const FragmentA& a,
                                 const registers<FragmentB, MapB>& b,
                                 const IndicesFrom& indices_from) {
    using tiles = tiling<Plan, AccumulatorMap, typename FragmentA::expanded_type::map>;
    using cut_b = typename MapB::template recut<tiles::depth, tiles::it.run_b>;
    const auto& right = prepared<cut_b>(b, zero<FragmentB>());

    static_for<tiles::rows * tiles::cols>([&](auto tile) WAVEMMA_INLINE {
        constexpr int row = tile.value / tiles::cols, col = tile.value % tiles::cols;
        constexpr int slot = tiles::first_slot(row, col), steps = tiles::steps;
        constexpr int value_slots = decltype(a.values)::num_elements / tiles::rows / steps;
        constexpr int index_slots = decltype(a.indices)::num_elements / tiles::rows / steps;
        if constexpr (AccumulatorMap::value.holds(AccumulatorMap::value.slots.at(slot))) {
            word total[tiles::accumulator_slots * sizeof(Accumulator) / 4];
            copy_bytes<sizeof(total)>(total, sum.x + slot);
            WAVEMMA_UNROLL
            for (int k = 0; k < steps; ++k) {
                word words_a[value_slots * sizeof(a.values.x[0]) / 4];
                word words_b[tiles::step_slots * sizeof(FragmentB) / 4];
                copy_bytes<sizeof(words_a)>(words_a, a.values.x + (row * steps + k) * value_slots);
                copy_bytes<sizeof(words_b)>(words_b,
                                            right.x + (col * steps + k) * tiles::step_slots);
                word indices[ceil_div(index_slots, 4)];
                WAVEMMA_UNROLL
                for (int i = 0; i < index_slots; i += 4)
                    indices[i / 4] = indices_from((row * steps + k) * index_slots + i,
                                                  constant<least(index_slots, 4)>{});
                instruction<tiles::it.wrapper>::issue(total, words_a, words_b, total, indices,
                                                      indices);
            }
            copy_bytes<sizeof(total)>(sum.x + slot, total);
        }
    });
}

}  // namespace detail

// Each row of the tile is K / 2 values and K / 8 bytes of indices; both arrays are row-major. The
// options are bounds{rows, cols} of the expanded matrix, and aligned<bytes> for the values.
template <int SizeM, int SizeN, int SizeK, class Type, class Unit, class... Options>
WAVEMMA_DEVICE void load_matrix_sync(sparse_fragment<SizeM, SizeN, SizeK, Type>& tile,
                                     const Unit* values, size_t value_stride,
                                     const unsigned char* indices, size_t index_stride,
                                     Options... options) {
    using namespace detail;
    constexpr bool known = ((is_same<Options, bounds> || alignment_in<Options> > 0) && ...);
    static_assert(known, "wavemma: on " WAVEMMA_TARGET_NAME
                         ", a sparse load got an unknown option. The compressed form is row-major; "
                         "after the strides come bounds{rows, cols} and aligned<bytes>.");
    constexpr aligned_to<greatest(1, (0 | ... | alignment_in<Options>))> alignment{};
    if constexpr (known && (is_same<Options, bounds> || ...)) {
        const bounds edge = pick<bounds>(options...);
        const int cols = clamped(edge.cols, SizeK);
        load_part(tile.values, values, value_stride, alignment,
                  bounds{edge.rows, 2 * ceil_div(cols, sparse_group)});
        load_part(tile.indices, indices, index_stride,
                  bounds{edge.rows, ceil_div(cols, index_group)});
    } else if constexpr (known) {
        load_part(tile.values, values, value_stride, alignment);
        load_part(tile.indices, indices, index_stride);
    }
}

// The same matrix with its zeros, as a matrix_a. Every lane of the wave must call it.
template <int SizeM, int SizeN, int SizeK, class Type>
WAVEMMA_DEVICE auto expand(const sparse_fragment<SizeM, SizeN, SizeK, Type>& tile) {
    using namespace detail;
    using Sparse = sparse_fragment<SizeM, SizeN, SizeK, Type>;
    using Dense = typename Sparse::expanded_type;
    using Pair = code_t<2 * element<Type>::bits>;
    using pair_map = group_map<typename Dense::map, sparse_group>;
    using index_map = group_map<typename Dense::map, index_group>;
    const auto pairs = remapped<pair_map>(
        bit_cast<registers<Pair, typename Sparse::template groups<sparse_group>>>(tile.values));
    const auto indices = remapped<index_map>(tile.indices);

    Dense dense;
    const int origin = position_of<typename Dense::map, part::lanes>(lane_id()).col;
    static_for<Dense::num_elements>([&](auto slot) WAVEMMA_INLINE {
        constexpr step at = Dense::map::value.slots.at(slot.value);
        constexpr int pair_slot = pair_map::value.slots.index_of({at.row, at.col / sparse_group});
        constexpr int index_slot = index_map::value.slots.index_of({at.row, at.col / index_group});
        const int col = origin + at.col, nibble = indices.x[index_slot] >> (col & 4);
        const Pair pair = pairs.x[pair_slot];
        const Pair chosen = (col & 3) == (nibble & 3)        ? pair
                            : (col & 3) == (nibble >> 2 & 3) ? pair >> element<Type>::bits
                                                             : 0;
        dense.x[slot.value] = bit_cast<Type>(code_of_t<Type>(chosen));
    });
    return dense;
}

// d = a * b + c, for the types that the dense call takes, and with allow_portable as there.
template <class FragmentD, int SizeM, int SizeN, int SizeK, class Type, class FragmentB,
          class FragmentC, class... Portable,
          detail::when<(detail::is_same<Portable, allow_portable_t> && ...)> = 0>
WAVEMMA_DEVICE void mma_sync(FragmentD& d, const sparse_fragment<SizeM, SizeN, SizeK, Type>& a,
                             const FragmentB& b, const FragmentC& c, Portable...) {
    using namespace detail;
    using Dense = typename sparse_fragment<SizeM, SizeN, SizeK, Type>::expanded_type;
    if constexpr (report<find_misuse<(sizeof...(Portable) > 0), FragmentD, Dense, FragmentB,
                                     FragmentC>()>()) {
        using chosen = plan<Dense, FragmentB, FragmentC, false, true>;
#if WAVEMMA_IS_CHECKED
        if (chosen::value.wrapper >= 0) check_is_set(b, "B"), check_is_set(c, "the accumulator");
#endif
        [[maybe_unused]] const auto indices = [&](int slot, auto count) WAVEMMA_INLINE {
            return with_legal_padding(read_as<word, decltype(count)::value>(a.indices.x + slot));
        };
        if constexpr (chosen::value.wrapper >= 0)
            accumulate<chosen>(
                d, c, [&](auto& sum) WAVEMMA_INLINE { issue_sparse<chosen>(sum, a, b, indices); });
        else
            multiply<false>(d, expand(a), b, c, no_scales{}, no_scales{});
    }
}

}  // namespace wavemma

#include "detail/restore_macros.hpp"
