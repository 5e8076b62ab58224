// Reductions along a fragment's rows or columns, and broadcasts back.
#pragma once

#include "detail/hide_macros.hpp"

#include "fragment.hpp"

namespace wavemma {

struct plus {
    template <class Type>
    WAVEMMA_HOST_DEVICE Type operator()(Type x, Type y) const {
        return x + y;
    }
};

// Both pass over a NaN, as fmax and fmin do.
struct maximum {
    template <class Type>
    WAVEMMA_HOST_DEVICE Type operator()(Type x, Type y) const {
        return x < y || x != x ? y : x;
    }
};

struct minimum {
    template <class Type>
    WAVEMMA_HOST_DEVICE Type operator()(Type x, Type y) const {
        return y < x || x != x ? y : x;
    }
};

namespace detail {

// Combines the elements of each row (`Rows`) or column: first within a lane, then across lanes.
template <bool Rows, class Result, class Fragment, class Operation>
WAVEMMA_DEVICE Result reduce(const Fragment& tile, const Operation& operation) {
    static_assert(!Fragment::scheduler::is_cooperative,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a cooperative fragment cannot be reduced, since "
                  "a wave holds only a part of it. Load a default fragment instead.");
    using Map = typename Fragment::map;
    using Kept = reduced_map<Map, Rows>;
    using Along = projected_map<Map, !Rows>;
    using Wide = decltype(widen(tile.get(0)));
    constexpr int extent = Rows ? Fragment::cols : Fragment::rows;
    constexpr bool padded =
        !Along::value.holds(Along::value.last_origin() + Along::value.slots.last());
    const int lane = lane_id();
    const auto origin = [](int of) WAVEMMA_INLINE {
        const step at = position_of<Along, part::lanes>(of);
        return at.row + at.col;
    };

    registers<Wide, Kept> totals{};
    static_for<Fragment::num_elements>([&](auto slot) WAVEMMA_INLINE {
        constexpr step at = Map::value.slots.at(slot.value);
        constexpr int kept = Kept::value.slots.index_of(at), offset = Rows ? at.col : at.row;
        const Wide value = widen(tile.get(slot.value));
        if constexpr (offset == 0)
            totals.x[kept] = value;
        else if (!padded || origin(lane) + offset < extent)
            totals.x[kept] = operation(totals.x[kept], value);
    });

    // A lane with nothing but padding has no total. Its partner's, the lower, is then the pair's.
    int merged = 0;
    static_for<lane_bits>([&](auto bit) WAVEMMA_INLINE {
        constexpr int mask = 1 << bit.value;
        if constexpr (!(Along::value.lanes.copy_bits() & mask)) {
            const bool upper = (lane & mask) != 0;
            const bool both = !padded || origin((lane | mask) & ~merged) < extent;
            WAVEMMA_UNROLL
            for (Wide& total : totals.x) {
                const Wide other = shuffle(total, lane ^ mask);
                // Ordering the two by lane would make NVIDIA's compiler branch around the shuffles.
                total = both ? Wide(operation(total, other)) : upper ? other : total;
            }
            merged |= mask;
        }
    });
    return assemble<Result, Kept>(converted<typename Fragment::element_type>(totals));
}

}  // namespace detail

// operation(x, y) over each row. It must be associative and commutative, and works on int, float or
// double. Every lane of the wave must call it.
template <class Fragment, class Operation>
WAVEMMA_DEVICE auto reduce_rows(const Fragment& tile, const Operation& operation) {
    using result =
        row_values<Fragment::rows, typename Fragment::element_type, typename Fragment::order>;
    return detail::reduce<true, result>(tile, operation);
}

// The same over each column.
template <class Fragment, class Operation>
WAVEMMA_DEVICE auto reduce_cols(const Fragment& tile, const Operation& operation) {
    using result =
        col_values<Fragment::cols, typename Fragment::element_type, typename Fragment::order>;
    return detail::reduce<false, result>(tile, operation);
}

// A fragment of type F whose every column is the row_values, or whose every row is the col_values.
template <class Fragment, class Values>
WAVEMMA_DEVICE Fragment broadcast(const Values& values) {
    constexpr bool rows = detail::is_same<typename Values::role, per_row>;
    constexpr bool cols = detail::is_same<typename Values::role, per_col>;
    constexpr bool fits =
        !Fragment::scheduler::is_cooperative &&
        ((rows && Values::rows == Fragment::rows) || (cols && Values::cols == Fragment::cols));
    static_assert(fits, "wavemma: on " WAVEMMA_TARGET_NAME
                        ", broadcast<F> needs row_values with F's rows or "
                        "col_values with F's columns, and an F that is not cooperative.");
    Fragment result{};
    if constexpr (fits) {
        // Each value crosses lanes once, if at all, and is then copied within its lane.
        using kept = detail::reduced_map<typename Fragment::map, rows>;
        const auto own =
            detail::remapped<kept>(detail::converted<typename Fragment::element_type>(values));
        detail::remap<detail::projected_map<typename Fragment::map, rows>, kept>(result, own);
    }
    return result;
}

}  // namespace wavemma

#include "detail/restore_macros.hpp"
