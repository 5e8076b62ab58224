// A fragment: one tile of a matrix, spread over the registers of a wave.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/fragment_maps.hpp"
#include "detail/registers.hpp"
#include "scheduler.hpp"

namespace wavemma {

// Roles, for a product of M x N x K.
struct matrix_a {};     // M x K
struct matrix_b {};     // K x N
struct accumulator {};  // M x N
struct scale_a {};      // M x (K / 32): A's block scales
struct scale_b {};      // (K / 32) x N: B's block scales
struct per_row {};      // M x 1: one value for each row of an accumulator
struct per_col {};      // 1 x N: one value for each column

// Layouts in memory.
struct row_major {};
struct col_major {};

// Which lane and slot hold which element. The fragments of one multiply have the same order.
//   Edge: the square instruction that is used, 16 or, on CDNA, 32.
//   Run: how many consecutive elements along K a lane holds, a power of two; 0 for 16 bytes' worth.
//   Interleaved: deal rows and columns to the blocks in turn, and keep f64 sums in the hardware's
//     own order, as rocWMMA 2 does.
template <int Edge = 16, int Run = 0, bool Interleaved = false>
struct element_order {
    static constexpr int edge = Edge, run = Run;
    static constexpr bool interleaved = Interleaved;
};

using default_order = element_order<>;
using interleaved_order = element_order<16, 0, true>;
// K in the order of an accumulator's slots, so that the result of one product becomes an operand of
// the next without leaving its lane: matrix_a on NVIDIA, matrix_b on CDNA and RDNA 4.
using chained_order =
    element_order<16, detail::accumulator_map<0, false, 16, 16>::value.slots.list[0].radix>;

namespace detail {

inline constexpr int largest_extent = 4096, most_elements = 512;

// A cooperative fragment whose layout was changed still holds its elements as they were loaded.
template <class Order>
struct crosswise : Order {};

template <class Order>
inline constexpr bool is_crosswise = false;
template <class Order>
inline constexpr bool is_crosswise<crosswise<Order>> = true;

// Accumulators in this order hold the transpose of what the hardware's do: see register_tile.
struct sideways : element_order<> {};

template <int Block, class Order, int Rows, int Cols>
using sum_map = conditional_t<is_same<Order, sideways>,
                              transposed_map<accumulator_map<Block, false, Cols, Rows>>,
                              accumulator_map<Block, Order::interleaved, Rows, Cols>>;

template <class Role>
inline constexpr bool is_role =
    is_same<Role, matrix_a> || is_same<Role, matrix_b> || is_same<Role, accumulator> ||
    is_same<Role, scale_a> || is_same<Role, scale_b> || is_same<Role, per_row> ||
    is_same<Role, per_col>;

WAVEMMA_HOST_DEVICE constexpr bool is_extent(int size) {
    return size >= 1 && size <= largest_extent;
}

template <class Role>
WAVEMMA_HOST_DEVICE constexpr step extent_of(int m, int n, int k) {
    const int scales = ceil_div(k, scale_block);
    if (is_same<Role, matrix_a> || is_same<Role, scale_a>)
        return {m, is_same<Role, scale_a> ? scales : k};
    if (is_same<Role, matrix_b> || is_same<Role, scale_b>)
        return {is_same<Role, scale_b> ? scales : k, n};
    return {is_same<Role, per_col> ? 1 : m, is_same<Role, per_row> ? 1 : n};
}

template <class Role, int SizeM, int SizeN, int SizeK, class Type, class Layout, class Scheduler,
          class Order>
WAVEMMA_HOST_DEVICE constexpr auto choose_map() {
    constexpr int bits = least(element<Type>::bits, 64);
    constexpr bool interleaved = Order::interleaved;
    constexpr int block = greatest(find_block(Order::edge, element<Type>::id, interleaved), 0);
    constexpr step size = extent_of<Role>(SizeM, SizeN, SizeK);
    if constexpr (!is_extent(SizeM) || !is_extent(SizeN) || !is_extent(SizeK)) {
        return accumulator_map<0, false, 16, 16>{};  // refused below; this keeps the errors to one
    } else if constexpr (Scheduler::is_cooperative) {
        constexpr bool by_rows = is_same<Layout, col_major> == is_crosswise<Order>;
        return shared_map<by_rows, size.row, size.col, bits, Scheduler::wave_count>{};
    } else if constexpr (is_same<Role, matrix_a> || is_same<Role, matrix_b>) {
        constexpr depth_rule rule = find_depth_rule(block, element<Type>::id, bits);
        constexpr int padded = round_up(SizeK, rule.granule);
        constexpr int run =
            fitting_run(block, padded, Order::run > 0 ? Order::run : rule.widest_run);
        constexpr bool is_a = is_same<Role, matrix_a>;
        return operand_map<(is_a ? operand_a : operand_b), block, interleaved,
                           (is_a ? SizeM : SizeN), SizeK, padded, power_of_two_in(run)>{};
    } else if constexpr (is_same<Role, scale_a> || is_same<Role, scale_b>) {
        constexpr operand which = is_same<Role, scale_a> ? operand_scale_a : operand_scale_b;
        constexpr int count = ceil_div(SizeK, scale_block);
        return operand_map<which, block, interleaved, (which == operand_scale_a ? SizeM : SizeN),
                           count, round_up(count, groups_in(block, which)), 1>{};
    } else if constexpr (is_same<Role, per_row> || is_same<Role, per_col>) {
        return reduced_map<sum_map<block, Order, size.row, size.col>, is_same<Role, per_row>>{};
    } else {
        return sum_map<block, Order, SizeM, SizeN>{};
    }
}

template <class Role, int SizeM, int SizeN, int SizeK, class Type, class Layout, class Scheduler,
          class Order>
using map_of = decltype(choose_map<Role, SizeM, SizeN, SizeK, Type, Layout, Scheduler, Order>());

}  // namespace detail

// Any M, N and K will do: the tile is padded inside to the target's instructions. Loads zero the
// padding; stores, multiplies and reductions ignore it.
template <class Role, int SizeM, int SizeN, int SizeK, class Type, class Layout = void,
          class Scheduler = fragment_scheduler::default_schedule, class Order = default_order>
struct fragment
    : detail::registers<Type,
                        detail::map_of<Role, SizeM, SizeN, SizeK, Type, Layout, Scheduler, Order>> {
    using role = Role;
    using layout = Layout;
    using scheduler = Scheduler;
    using order = Order;
    static constexpr int m = SizeM, n = SizeN, k = SizeK;
    static constexpr int rows = detail::extent_of<Role>(SizeM, SizeN, SizeK).row;
    static constexpr int cols = detail::extent_of<Role>(SizeM, SizeN, SizeK).col;

    // The same fragment with another element type.
    template <class Other>
    using with_type = fragment<Role, SizeM, SizeN, SizeK, Other, Layout, Scheduler, Order>;

    static_assert(detail::is_role<Role>,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a fragment's first argument must be its role: "
                  "matrix_a, matrix_b, accumulator, scale_a, scale_b, per_row or per_col.");
    static_assert(detail::is_extent(SizeM) && detail::is_extent(SizeN) && detail::is_extent(SizeK),
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a fragment's M, N and K must each be from 1 "
                  "to 4096. 16x16x16 suits every type.");
    static_assert(detail::is_element<Type>,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", this is not an element type. Use a built-in "
                  "number, or one of wavemma's such as f16, bf16 or e4m3.");
    static_assert(detail::is_same<Layout, void> || detail::is_same<Layout, row_major> ||
                      detail::is_same<Layout, col_major>,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a fragment's layout must be row_major, "
                  "col_major, or void to name one at each load and store.");
    static_assert(detail::find_block(Order::edge, detail::kind::none, false) >= 0,
                  "wavemma: " WAVEMMA_TARGET_NAME
                  " has no instruction with this element_order's "
                  "edge. Every target has 16; only CDNA has 32.");
    static_assert(Order::run >= 0 && detail::power_of_two_in(Order::run) == Order::run,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", an element_order's run must be a power of "
                  "two, or 0 for the default.");
    static_assert(fragment::num_elements <= detail::most_elements,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", this fragment would put more than 512 "
                  "elements in each lane. Use a smaller one, and loop over the tile.");

    // The row and column of the element in this lane's `slot`. They may lie in the padding.
    WAVEMMA_DEVICE static int row(int slot) { return position(slot).row; }
    WAVEMMA_DEVICE static int col(int slot) { return position(slot).col; }
    WAVEMMA_DEVICE static bool is_padding(int slot) {
        return row(slot) >= rows || col(slot) >= cols;
    }

    WAVEMMA_HOST_DEVICE storage_t<Type>& operator[](int slot) { return this->x[slot]; }
    WAVEMMA_HOST_DEVICE const storage_t<Type>& operator[](int slot) const { return this->x[slot]; }

private:
    WAVEMMA_DEVICE static detail::step position(int slot) {
        using map = typename fragment::map;
        return detail::position_of<map, detail::part::lanes>(lane_id()) +
               detail::position_of<map, detail::part::waves>(Scheduler::wave_index()) +
               detail::position_of<map, detail::part::slots>(slot);
    }
};

// One value for each row, or column, of every accumulator with that many and the same order.
template <int SizeM, class Type = float, class Order = default_order>
using row_values =
    fragment<per_row, SizeM, 1, 1, Type, col_major, fragment_scheduler::default_schedule, Order>;
template <int SizeN, class Type = float, class Order = default_order>
using col_values =
    fragment<per_col, 1, SizeN, 1, Type, row_major, fragment_scheduler::default_schedule, Order>;

namespace detail {

template <class Fragment>
inline constexpr bool is_fragment = false;
template <class Role, int SizeM, int SizeN, int SizeK, class Type, class Layout, class Scheduler,
          class Order>
inline constexpr bool
    is_fragment<fragment<Role, SizeM, SizeN, SizeK, Type, Layout, Scheduler, Order>> = true;

// A fragment of type F that holds the elements of `tile`, which is laid out by `Map`.
template <class Fragment, class Map, class Type, class Storage>
WAVEMMA_DEVICE Fragment assemble(const registers<Type, Storage>& tile) {
    Fragment result;
    remap<typename Fragment::map, Map>(result, tile);
    return result;
}

}  // namespace detail

// Sets every element to `value`, converted to the fragment's type.
template <class Fragment, class Value, detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE void fill_fragment(Fragment& tile, const Value& value) {
    using Type = typename Fragment::element_type;
    const Type filling = convert<Type>(value);
    if constexpr (detail::element<Type>::bits < 8) tile = Fragment{};
    WAVEMMA_UNROLL
    for (int slot = 0; slot < Fragment::num_elements; ++slot) tile.set(slot, filling);
    detail::mark_set(tile);
}

}  // namespace wavemma

#include "detail/restore_macros.hpp"
