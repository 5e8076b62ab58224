// Element-wise work on fragments: maps, conversion and arithmetic.
#pragma once

#include "detail/hide_macros.hpp"

#include "fragment.hpp"

namespace wavemma {
namespace detail {

template <class Fragment, class Second>
inline constexpr bool same_tile =
    Fragment::rows == Second::rows && Fragment::cols == Second::cols &&
    is_same<typename Fragment::scheduler, typename Second::scheduler>;

// A wave holds only a part of a cooperative tile, so it cannot fetch the rest.
template <class Fragment, class Second>
inline constexpr bool can_rearrange =
    !Fragment::scheduler::is_cooperative || is_same<typename Fragment::map, typename Second::map>;

template <class Fragment, class... Others>
WAVEMMA_HOST_DEVICE constexpr bool check_same_tile() {
    constexpr bool same = (same_tile<Fragment, Others> && ...),
                   movable = (can_rearrange<Fragment, Others> && ...);
    static_assert(same,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", these fragments differ in rows, columns or "
                  "scheduler. Use equal ones; broadcast() widens per-row and per-column values.");
    static_assert(!same || movable,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", cooperative fragments can meet only if their "
                  "layouts and element sizes are equal. Store to shared memory and load again.");
    return same && movable;
}

template <bool Indexed, class Fragment, class Function, class... Tiles>
WAVEMMA_DEVICE auto apply_to_slots(const Function& function, const Tiles&... tiles) {
    const auto call = [&](int slot) WAVEMMA_INLINE {
        if constexpr (Indexed)
            return function(Fragment::row(slot), Fragment::col(slot), tiles.get(slot)...);
        else
            return function(tiles.get(slot)...);
    };
    using Result = typename Fragment::template with_type<decltype(call(0))>;
    using Map = typename Fragment::map;
    constexpr bool padded = !Map::value.holds(Map::value.last_origin() + Map::value.slots.last());
    if constexpr (check_same_tile<Fragment, Result>()) {
        registers<typename Result::element_type, Map> result{};
        WAVEMMA_UNROLL
        for (int slot = 0; slot < Fragment::num_elements; ++slot)
            if (!padded || !Fragment::is_padding(slot)) result.set(slot, call(slot));
        return assemble<Result, Map>(result);
    } else {
        return Result{};
    }
}

template <bool Indexed, class Function, class Fragment, class... Others>
WAVEMMA_DEVICE auto transform(const Function& function, const Fragment& first,
                              const Others&... others) {
    if constexpr (check_same_tile<Fragment, Others...>())
        return apply_to_slots<Indexed, Fragment>(function, first,
                                                 remapped<typename Fragment::map>(others)...);
    else
        return first;
}

template <class Preferred, class Other>
using fragment_of = conditional_t<is_fragment<Preferred>, Preferred, Other>;

// `operation` on two operands, of which one may be a number, in the first fragment's type.
template <class Left, class Right, class Operation>
WAVEMMA_DEVICE auto arithmetic(const Left& left, const Right& right, Operation operation) {
    using Type = typename fragment_of<Left, Right>::element_type;
    const auto rounded = [&](const auto& x, const auto& y) WAVEMMA_INLINE {
        return convert_element<Type, false>(operation(widen(x), widen(y)));
    };
    if constexpr (is_fragment<Left> && is_fragment<Right>)
        return detail::transform<false>(rounded, left, right);
    else if constexpr (is_fragment<Left>)
        return detail::transform<false>(
            [&](const Type& x) WAVEMMA_INLINE { return rounded(x, right); }, left);
    else
        return detail::transform<false>(
            [&](const Type& y) WAVEMMA_INLINE { return rounded(left, y); }, right);
}

template <class Left, class Right>
inline constexpr bool are_operands =
    (is_fragment<Left> && (is_fragment<Right> || is_element<Right>)) ||
    (is_element<Left> && is_fragment<Right>);

}  // namespace detail

// The fragment of function(x, y, ...) over the elements at each position, padding aside. It has the
// first fragment's role and shape, and the function's result type.
template <class Function, class Fragment, class... Others,
          detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE auto transform(const Function& function, const Fragment& first,
                              const Others&... others) {
    return detail::transform<false>(function, first, others...);
}

// The same with function(row, col, x, y, ...).
template <class Function, class Fragment, class... Others,
          detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE auto transform_indexed(const Function& function, const Fragment& first,
                                      const Others&... others) {
    return detail::transform<true>(function, first, others...);
}

template <class To, class Fragment, detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE auto convert(const Fragment& from) {
#if WAVEMMA_INLINE_PTX && __CUDA_ARCH__ >= 800 || WAVEMMA_TARGET_AMD && !WAVEMMA_AMD_ROUNDS_BF16
    // One instruction packs a pair, and on NVIDIA rounds it too. The compilers would take three.
    if constexpr (detail::is_same<typename Fragment::element_type, float> &&
                  Fragment::num_elements % 2 == 0 &&
                  (detail::is_same<To, bf16> ||
                   (WAVEMMA_TARGET_NVIDIA && detail::is_same<To, f16>))) {
        auto to = detail::transform<false>([](float) WAVEMMA_INLINE { return To{}; }, from);
        WAVEMMA_UNROLL
        for (int slot = 0; slot < Fragment::num_elements; slot += 2) {
#if WAVEMMA_TARGET_AMD
            const detail::word pair = detail::halves_of<true>(
                detail::with_bf16_on_top(from.x[slot]), detail::with_bf16_on_top(from.x[slot + 1]));
#else
            detail::word pair;
            if constexpr (detail::is_same<To, bf16>)
                asm("cvt.rn.bf16x2.f32 %0, %2, %1;"
                    : "=r"(pair)
                    : "f"(from.x[slot]), "f"(from.x[slot + 1]));
            else
                asm("cvt.rn.f16x2.f32 %0, %2, %1;"
                    : "=r"(pair)
                    : "f"(from.x[slot]), "f"(from.x[slot + 1]));
#endif
            detail::copy_bytes<4>(to.x + slot, &pair);
        }
        return to;
    } else
#endif
        return detail::transform<false>([](const auto& x) WAVEMMA_INLINE { return convert<To>(x); },
                                        from);
}

template <class To, class Fragment, detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE auto saturate(const Fragment& from) {
    return detail::transform<false>([](const auto& x) WAVEMMA_INLINE { return saturate<To>(x); },
                                    from);
}

namespace detail {

// As `saturate`, by one instruction where there is one. A NaN may lose its sign.
template <class To>
WAVEMMA_DEVICE void saturate_pair(To* to, float first, float second) {
#if WAVEMMA_INLINE_PTX && __CUDA_ARCH__ >= 890
    if constexpr (is_same<To, e4m3>) {
        unsigned short pair;
        asm("cvt.rn.satfinite.e4m3x2.f32 %0, %2, %1;" : "=h"(pair) : "f"(first), "f"(second));
        copy_bytes<2>(to, &pair);
    } else
#endif
        to[0] = saturate<To>(first), to[1] = saturate<To>(second);
}

}  // namespace detail

// Element by element, between two fragments or a fragment and a number.
#define WAVEMMA_ARITHMETIC(symbol)                                                               \
    template <class Left, class Right, detail::when<detail::are_operands<Left, Right>> = 0>      \
    WAVEMMA_DEVICE auto operator symbol(const Left& left, const Right& right) {                  \
        using Fragment = detail::fragment_of<Left, Right>;                                       \
        const auto operation = [](auto x, auto y) WAVEMMA_INLINE { return x symbol y; };         \
        if constexpr (detail::check_same_tile<Fragment, detail::fragment_of<Right, Left>>())     \
            return detail::arithmetic(left, right, operation);                                   \
        else                                                                                     \
            return Fragment{};                                                                   \
    }                                                                                            \
    template <class Fragment, class Right, detail::when<detail::is_fragment<Fragment>> = 0>      \
    WAVEMMA_DEVICE Fragment& operator symbol## = (Fragment & left, const Right& right) {         \
        if constexpr (detail::check_same_tile<Fragment, detail::fragment_of<Right, Fragment>>()) \
            left = left symbol right;                                                            \
        return left;                                                                             \
    }

WAVEMMA_ARITHMETIC(+)
WAVEMMA_ARITHMETIC(-)
WAVEMMA_ARITHMETIC(*)
WAVEMMA_ARITHMETIC(/)
#undef WAVEMMA_ARITHMETIC

template <class Fragment, detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE Fragment operator-(const Fragment& tile) {
    return detail::arithmetic(tile, 0, [](auto x, int) WAVEMMA_INLINE { return -x; });
}

}  // namespace wavemma

#include "detail/restore_macros.hpp"
