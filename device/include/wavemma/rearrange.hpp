// Changing a fragment's role, orientation or layout without going through memory.
#pragma once

#include "detail/hide_macros.hpp"

#include "elementwise.hpp"

namespace wavemma {
namespace detail {

template <class Type, class One, class Other>
using exchanged =
    conditional_t<is_same<Type, One>, Other, conditional_t<is_same<Type, Other>, One, Type>>;

template <class Role>
using transposed_role =
    exchanged<exchanged<exchanged<Role, matrix_a, matrix_b>, scale_a, scale_b>, per_row, per_col>;

// A cooperative fragment with no layout holds its elements as a row-major one does.
template <class Layout>
inline constexpr bool by_rows = !is_same<Layout, col_major>;

template <class Order>
struct crossed {
    using type = crosswise<Order>;
};
template <class Order>
struct crossed<crosswise<Order>> {
    using type = Order;
};

// F's order, crossed if that is what keeps a cooperative fragment's elements where they are.
template <class Fragment, bool Cross>
using order_keeping =
    conditional_t<Fragment::scheduler::is_cooperative && Cross,
                  typename crossed<typename Fragment::order>::type, typename Fragment::order>;

// The same registers under another name.
template <class To, class From>
WAVEMMA_DEVICE To relabelled(const From& from) {
    To to;
    copy_bytes<sizeof(to.x)>(to.x, from.x);
    return to;
}

}  // namespace detail

template <class Fragment>
using transposed_t =
    fragment<detail::transposed_role<typename Fragment::role>, Fragment::n, Fragment::m,
             Fragment::k, typename Fragment::element_type,
             detail::exchanged<typename Fragment::layout, row_major, col_major>,
             typename Fragment::scheduler,
             detail::order_keeping<Fragment, detail::is_same<typename Fragment::layout, void>>>;

template <class Fragment, class Layout>
using with_layout_t =
    fragment<typename Fragment::role, Fragment::m, Fragment::n, Fragment::k,
             typename Fragment::element_type, Layout, typename Fragment::scheduler,
             detail::order_keeping<Fragment, detail::by_rows<Layout> !=
                                                 detail::by_rows<typename Fragment::layout>>>;

// The transposed matrix, with the opposite layout. A becomes B and B becomes A, at no cost; an
// accumulator stays one, and its elements change lanes.
template <class Fragment, detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE transposed_t<Fragment> transpose(const Fragment& tile) {
    if constexpr (Fragment::scheduler::is_cooperative)
        return detail::relabelled<transposed_t<Fragment>>(tile);
    else
        return detail::assemble<transposed_t<Fragment>,
                                detail::transposed_map<typename Fragment::map>>(tile);
}

// The same matrix, to be stored in `Layout`. No element moves.
template <class Layout, class Fragment, detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE with_layout_t<Fragment, Layout> with_layout(const Fragment& tile) {
    return detail::relabelled<with_layout_t<Fragment, Layout>>(tile);
}

// The same matrix in another role, type or element order: an accumulator as the next product's A or
// B, for one. `To` has the same rows and columns.
template <class To, class Fragment, detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE To fragment_cast(const Fragment& from) {
    if constexpr (detail::check_same_tile<To, Fragment>())
        return detail::assemble<To, typename Fragment::map>(
            detail::converted<typename To::element_type>(from));
    else
        return To{};
}

}  // namespace wavemma

#include "detail/restore_macros.hpp"
