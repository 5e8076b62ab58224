// Loading and storing fragments, from global or shared memory.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/transfer.hpp"
#include "fragment.hpp"

namespace wavemma {

// The options of a load or store, which follow the stride in any order.

// The layout of memory, where the fragment has none or another.
enum layout_t : unsigned { mem_row_major, mem_col_major };

// How many rows and columns exist from the tile's first element on. They may be more than the
// tile's, or zero, or negative. Past them a load gives zeros and a store writes nothing.
struct bounds {
    long long rows, cols;

    template <class Rows, class Cols>
    WAVEMMA_HOST_DEVICE constexpr bounds(Rows row_count, Cols col_count)
        : rows(static_cast<long long>(row_count)), cols(static_cast<long long>(col_count)) {}
};

// The caller vouches that the pointer and the stride are multiples of this many bytes.
template <int Bytes>
struct aligned_to {};
template <int Bytes>
inline constexpr aligned_to<Bytes> aligned{};

namespace detail {

// The tile spans under 2^32 elements, as rocWMMA has it. That spares a lane a few registers.
struct narrow_offsets {};

template <class Option>
inline constexpr int alignment_in = 0;
template <int Bytes>
inline constexpr int alignment_in<aligned_to<Bytes>> = Bytes;

template <class Option>
inline constexpr bool is_option =
    is_same<Option, layout_t> || is_same<Option, bounds> || is_same<Option, narrow_offsets> ||
    (alignment_in<Option> > 0 && power_of_two_in(alignment_in<Option>) == alignment_in<Option>);

template <class Wanted, class First, class... Rest>
WAVEMMA_DEVICE Wanted pick(const First& first, const Rest&... rest) {
    if constexpr (is_same<First, Wanted>)
        return first;
    else
        return pick<Wanted>(rest...);
}

// Two spellings of one encoding, such as __half and f16, may stand for each other.
template <class Type, class Unit>
inline constexpr bool is_memory_for =
    is_same<Unit, storage_t<Type>> ||
    (element<Type>::bits >= 8 && element<Type>::id < kind::opaque &&
     element<Unit>::id == element<Type>::id);

template <bool RowMajor, class Fragment, class Tile, class Unit, class... Options>
WAVEMMA_DEVICE void transfer_lines(Tile& tile, Unit* data, size_t stride, Options... options) {
    using lines =
        conditional_t<RowMajor, typename Fragment::map, transposed_map<typename Fragment::map>>;
    constexpr int alignment = greatest(sizeof(Unit), least((0 | ... | alignment_in<Options>), 16));
    constexpr int line_count = lines::value.rows, line_length = lines::value.cols;
    using offset = conditional_t<(is_same<Options, narrow_offsets> || ...), unsigned, size_t>;
    const int wave = Fragment::scheduler::wave_index();
#if WAVEMMA_IS_CHECKED
    if constexpr (is_same<const Tile, Tile>) {
        const bounds edge = pick<bounds>(options..., bounds{Fragment::rows, Fragment::cols});
        const step size{clamped(edge.rows, Fragment::rows), clamped(edge.cols, Fragment::cols)};
        check_store(stride, RowMajor ? size : size.swapped());
    }
#endif
    if constexpr ((is_same<Options, bounds> || ...)) {
        const bounds edge = pick<bounds>(options...);
        if (edge.rows < Fragment::rows || edge.cols < Fragment::cols) {
            const step limit{clamped(edge.rows, Fragment::rows),
                             clamped(edge.cols, Fragment::cols)};
            transfer<lines, alignment, true, offset>(tile, data, stride, wave,
                                                     RowMajor ? limit : limit.swapped());
            return;
        }
    }
    transfer<lines, alignment, false, offset>(tile, data, stride, wave, {line_count, line_length});
}

template <class Fragment, class Tile, class Unit, class... Options>
WAVEMMA_DEVICE void transfer_fragment(Tile& tile, Unit* data, size_t stride, Options... options) {
#if WAVEMMA_IS_CHECKED
    check_block(Fragment::scheduler::threads_x, Fragment::scheduler::threads_y);
#endif
    if (!Fragment::scheduler::takes_part()) return;
    if constexpr (!(is_same<Options, layout_t> || ...))
        transfer_lines<is_same<typename Fragment::layout, row_major>, Fragment>(tile, data, stride,
                                                                                options...);
    else if (pick<layout_t>(options...) == mem_row_major)
        transfer_lines<true, Fragment>(tile, data, stride, options...);
    else
        transfer_lines<false, Fragment>(tile, data, stride, options...);
}

// Lanes cannot share a byte that they write.
template <class Fragment, class... Options>
WAVEMMA_HOST_DEVICE constexpr bool stores_whole_bytes() {
    constexpr int bits = element<typename Fragment::element_type>::bits;
    if (bits >= 8) return true;
    if ((is_same<Options, layout_t> || ...)) return false;
    const element_map map = Fragment::map::value;
    return find_runs(is_same<typename Fragment::layout, row_major> ? map : map.transposed(), bits)
               .length > 1;
}

template <bool Store, class Fragment, class Unit, class... Options>
WAVEMMA_HOST_DEVICE constexpr bool check_transfer() {
    constexpr bool typed = is_memory_for<typename Fragment::element_type, Unit>;
    constexpr bool known = (is_option<Options> && ...);
    constexpr bool laid_out =
        !is_same<typename Fragment::layout, void> || (is_same<Options, layout_t> || ...);
    constexpr bool whole = !Store || stores_whole_bytes<Fragment, Options...>();
    static_assert(typed,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", the pointer's type is not the fragment's. Use "
                  "a fragment of the memory's type and convert<T>() it; types under a byte take a "
                  "packed<T> pointer.");
    static_assert(!typed || known,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a load or store got an unknown option. After "
                  "the stride come mem_row_major or mem_col_major, bounds{rows, cols}, and "
                  "aligned<bytes> with a power of two.");
    static_assert(!typed || !known || laid_out,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", this fragment has no layout. Declare it "
                  "row_major or col_major, or pass mem_row_major or mem_col_major.");
    static_assert(!typed || !known || !laid_out || whole,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", this store would have lanes share bytes. "
                  "Store types under a byte from a row_major matrix_a or a col_major matrix_b.");
    return typed && known && laid_out && whole;
}

}  // namespace detail

// Element (r, c) is data[r * stride + c] in row-major memory and data[c * stride + r] in
// column-major. Every lane of the wave calls it with the same arguments. For types under a byte,
// each line starts on a whole byte.
template <class Fragment, class Unit, class... Options,
          detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE void load_matrix_sync(Fragment& tile, const Unit* data, size_t stride,
                                     Options... options) {
    if constexpr (detail::check_transfer<false, Fragment, Unit, Options...>()) {
        using Type = typename Fragment::element_type;
        detail::registers<Type, typename Fragment::map>& held = tile;
        held = {};
        detail::meet_before_load(data);
        detail::transfer_fragment<Fragment>(held, reinterpret_cast<const storage_t<Type>*>(data),
                                            stride, options...);
#if WAVEMMA_IS_CHECKED
        detail::mark_set(held);
        detail::meet_and_compare(data, stride);
#else
        detail::meet_for_load();
#endif
    }
}

template <class Fragment, class Unit, class... Options,
          detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE void store_matrix_sync(Unit* data, const Fragment& tile, size_t stride,
                                      Options... options) {
    if constexpr (detail::check_transfer<true, Fragment, Unit, Options...>()) {
        using Type = typename Fragment::element_type;
        const detail::registers<Type, typename Fragment::map>& held = tile;
        constexpr int copy_bits = Fragment::map::value.lanes.copy_bits();
#if WAVEMMA_IS_CHECKED
        detail::check_is_set(held, "the fragment");
        detail::meet_and_compare(data, stride);
#else
        synchronize_wave();
#endif
        if ((lane_id() & copy_bits) == 0)
            detail::transfer_fragment<Fragment>(held, reinterpret_cast<storage_t<Type>*>(data),
                                                stride, options...);
        synchronize_wave();
    }
}

}  // namespace wavemma

#include "detail/restore_macros.hpp"
