// Changing a fragment's role, orientation or layout without going through memory.
#pragma once

#include "elementwise.hpp"

namespace wavemma {
namespace detail {

template <class T, class One, class Other>
using exchanged = conditional_t<is_same<T, One>, Other, conditional_t<is_same<T, Other>, One, T>>;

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
template <class F, bool Cross>
using order_keeping = conditional_t<F::scheduler::is_cooperative && Cross,
                                    typename crossed<typename F::order>::type, typename F::order>;

// The same registers under another name.
template <class To, class From>
WAVEMMA_DEVICE To relabelled(const From& from) {
    To to;
    copy_bytes<sizeof(to.x)>(to.x, from.x);
    return to;
}

}  // namespace detail

template <class F>
using transposed_t =
    fragment<detail::transposed_role<typename F::role>, F::n, F::m, F::k, typename F::element_type,
             detail::exchanged<typename F::layout, row_major, col_major>, typename F::scheduler,
             detail::order_keeping<F, detail::is_same<typename F::layout, void>>>;

template <class F, class Layout>
using with_layout_t = fragment<
    typename F::role, F::m, F::n, F::k, typename F::element_type, Layout, typename F::scheduler,
    detail::order_keeping<F, detail::by_rows<Layout> != detail::by_rows<typename F::layout>>>;

// The transposed matrix, with the opposite layout. A becomes B and B becomes A, at no cost; an
// accumulator stays one, and its elements change lanes.
template <class F, detail::when<detail::is_fragment<F>> = 0>
WAVEMMA_DEVICE transposed_t<F> transpose(const F& tile) {
    if constexpr (F::scheduler::is_cooperative)
        return detail::relabelled<transposed_t<F>>(tile);
    else
        return detail::assemble<transposed_t<F>, detail::transposed_map<typename F::map>>(tile);
}

// The same matrix, to be stored in `Layout`. No element moves.
template <class Layout, class F, detail::when<detail::is_fragment<F>> = 0>
WAVEMMA_DEVICE with_layout_t<F, Layout> with_layout(const F& tile) {
    return detail::relabelled<with_layout_t<F, Layout>>(tile);
}

// The same matrix in another role, type or element order: an accumulator as the next product's A or
// B, for one. `To` has the same rows and columns.
template <class To, class F, detail::when<detail::is_fragment<F>> = 0>
WAVEMMA_DEVICE To fragment_cast(const F& from) {
    if constexpr (detail::check_same_tile<To, F>())
        return detail::assemble<To, typename F::map>(
            detail::converted<typename To::element_type>(from));
    else
        return To{};
}

}  // namespace wavemma
