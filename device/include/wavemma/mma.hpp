// Multiplying fragments.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/portable.hpp"
#include "target.hpp"

namespace wavemma {

// Lets mma_sync use ordinary arithmetic where the target has no instruction for the types.
struct allow_portable_t {};
inline constexpr allow_portable_t allow_portable{};

namespace detail {

template <class FragmentA, class FragmentB, class FragmentC, bool Scaled, bool Sparse = false,
          bool Trusts = false>
struct plan {
    static constexpr kind a = element<typename FragmentA::element_type>::id;
    static constexpr kind b = element<typename FragmentB::element_type>::id;
    static constexpr kind sum = element<typename FragmentC::element_type>::id;
    static constexpr instruction_info value = find_instruction(
        {a, b, sum, FragmentC::order::edge, greatest(FragmentA::k, 1), Scaled, Sparse, Trusts});
};

template <class Fragment, class Other>
inline constexpr bool same_shape =
    Fragment::m == Other::m && Fragment::n == Other::n && Fragment::k == Other::k;

template <class Fragment, class Other>
inline constexpr bool same_blocks = Fragment::order::edge == Other::order::edge &&
                                    Fragment::order::interleaved == Other::order::interleaved;

enum class misuse {
    none,
    roles,
    shapes,
    sharing,
    orders,
    accumulator_types,
    scales,
    types,
    fp8,
    no_instruction
};

template <bool Portable, class FragmentD, class FragmentA, class FragmentB, class FragmentC,
          class... Scales>
WAVEMMA_HOST_DEVICE constexpr misuse find_misuse() {
    constexpr bool scaled = sizeof...(Scales) > 0;
    using chosen = plan<FragmentA, FragmentB, FragmentC, scaled>;
    if (!is_same<typename FragmentD::role, accumulator> ||
        !is_same<typename FragmentA::role, matrix_a> ||
        !is_same<typename FragmentB::role, matrix_b> ||
        !is_same<typename FragmentC::role, accumulator>)
        return misuse::roles;
    // An accumulator's K says nothing about what it holds.
    if (!same_shape<FragmentA, FragmentB> || !(same_shape<FragmentA, Scales> && ...) ||
        FragmentC::m != FragmentA::m || FragmentC::n != FragmentA::n ||
        FragmentD::m != FragmentA::m || FragmentD::n != FragmentA::n)
        return misuse::shapes;
    if (FragmentD::scheduler::is_cooperative || FragmentA::scheduler::is_cooperative ||
        FragmentB::scheduler::is_cooperative || FragmentC::scheduler::is_cooperative ||
        (Scales::scheduler::is_cooperative || ...))
        return misuse::sharing;
    if (!same_blocks<FragmentA, FragmentB> || !same_blocks<FragmentA, FragmentC> ||
        !same_blocks<FragmentA, FragmentD> || is_same<typename FragmentC::order, sideways> ||
        is_same<typename FragmentD::order, sideways> || !(same_blocks<FragmentA, Scales> && ...))
        return misuse::orders;
    if (!is_same<typename FragmentC::element_type, typename FragmentD::element_type>)
        return misuse::accumulator_types;
    if (!(is_same<typename Scales::element_type, e8m0> && ...) ||
        (scaled && FragmentA::k % scale_block != 0))
        return misuse::scales;
    if (!is_meaningful(chosen::a, chosen::b, chosen::sum, scaled)) return misuse::types;
    if (chosen::value.wrapper >= 0 || Portable || always_portable) return misuse::none;
    const bool ocp = chosen::a == kind::e4m3 || chosen::a == kind::e5m2;
    const bool fnuz = chosen::a == kind::e4m3fnuz || chosen::a == kind::e5m2fnuz;
    if (!scaled && ((ocp && target::has_fp8_fnuz) || (fnuz && target::has_fp8_ocp)))
        return misuse::fp8;
    return misuse::no_instruction;
}

template <misuse Found>
WAVEMMA_HOST_DEVICE constexpr bool report() {
    static_assert(Found != misuse::roles,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", mma_sync got fragments in the wrong roles. It "
                  "takes (accumulator, matrix_a, matrix_b, accumulator), or with block scales "
                  "(accumulator, matrix_a, scale_a, matrix_b, scale_b, accumulator).");
    static_assert(Found != misuse::shapes, "wavemma: on " WAVEMMA_TARGET_NAME
                                           ", mma_sync got fragments of different shapes. "
                                           "Declare them all with the same M, N and K.");
    static_assert(Found != misuse::sharing,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", mma_sync got a cooperative fragment, of which a "
                  "wave holds only a part. Store it to shared memory and load a default one.");
    static_assert(Found != misuse::orders,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", mma_sync got fragments in different element "
                  "orders. Declare them all with the same one, or use fragment_cast.");
    static_assert(Found != misuse::accumulator_types,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", mma_sync got accumulators of two types. Accumulate in "
                  "one type, then convert<T>() the result.");
    static_assert(Found != misuse::scales, "wavemma: on " WAVEMMA_TARGET_NAME
                                           ", block scales must be e8m0, and K a multiple of "
                                           "32.");
    static_assert(Found != misuse::types,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", these types cannot be multiplied into this "
                  "accumulator. Integers sum in int, double in double, and other floats in float, "
                  "f16 or bf16; block scales go with e4m3, e5m2, e2m3, e3m2 and e2m1.");
    static_assert(Found != misuse::fp8,
                  "wavemma: " WAVEMMA_TARGET_NAME
                  " multiplies the other fp8 encoding: the same byte "
                  "means another number there. Use target::fp8 and target::bf8, convert<T>() the "
                  "fragments, or pass allow_portable.");
    static_assert(Found != misuse::no_instruction,
                  "wavemma: " WAVEMMA_TARGET_NAME
                  " has no matrix instruction for these types. It "
                  "multiplies " WAVEMMA_TARGET_TYPES
                  ". Convert the fragments, or pass allow_portable "
                  "to mma_sync to use ordinary arithmetic.");
    return Found == misuse::none;
}

// d = c, and then add_product(d), in the type that `Plan`'s instruction sums in.
template <class Plan, class FragmentD, class FragmentC, class AddProduct>
WAVEMMA_DEVICE void accumulate(FragmentD& d, const FragmentC& c, const AddProduct& add_product) {
    using Accumulator = typename FragmentC::element_type;
    using Wide = conditional_t<(Plan::value.wrapper >= 0 && Plan::value.sum == Plan::sum),
                               Accumulator, decltype(widen(Accumulator{}))>;
    registers<Accumulator, typename FragmentD::map>& result = d;
    if constexpr (is_same<Wide, Accumulator>) {
        // In place: each copy of a large fragment is dear to the optimiser.
        result = c;
        add_product(result);
    } else {
        auto sum = converted<Wide>(c);
        add_product(sum);
        result = converted<Accumulator>(sum);
    }
}

template <bool Scaled, class FragmentD, class FragmentA, class FragmentB, class FragmentC,
          class ScalesA, class ScalesB>
WAVEMMA_DEVICE void multiply(FragmentD& d, const FragmentA& a, const FragmentB& b,
                             const FragmentC& c, const ScalesA& scales_a, const ScalesB& scales_b) {
    using chosen = plan<FragmentA, FragmentB, FragmentC, Scaled>;
#if WAVEMMA_IS_CHECKED
    check_is_set(a, "A"), check_is_set(b, "B"), check_is_set(c, "the accumulator");
    if (chosen::value.wrapper < 0) note_fallback(chosen::a, chosen::b);
#endif
    accumulate<chosen>(d, c, [&](auto& sum) WAVEMMA_INLINE {
        if constexpr (chosen::value.wrapper >= 0)
            issue_product<chosen>(sum, a, b, scales_a, scales_b);
        else
            portable_product(sum, a, b, scales_a, scales_b);
    });
}

}  // namespace detail

// d = a * b + c. `d` and `c` may be one object. Every lane of the wave must call it.
template <class FragmentD, class FragmentA, class FragmentB, class FragmentC,
          detail::when<detail::is_fragment<FragmentA>> = 0>
WAVEMMA_DEVICE void mma_sync(FragmentD& d, const FragmentA& a, const FragmentB& b,
                             const FragmentC& c) {
    if constexpr (detail::report<
                      detail::find_misuse<false, FragmentD, FragmentA, FragmentB, FragmentC>()>())
        detail::multiply<false>(d, a, b, c, detail::no_scales{}, detail::no_scales{});
}

template <class FragmentD, class FragmentA, class FragmentB, class FragmentC,
          detail::when<detail::is_fragment<FragmentA>> = 0>
WAVEMMA_DEVICE void mma_sync(FragmentD& d, const FragmentA& a, const FragmentB& b,
                             const FragmentC& c, allow_portable_t) {
    if constexpr (detail::report<
                      detail::find_misuse<true, FragmentD, FragmentA, FragmentB, FragmentC>()>())
        detail::multiply<false>(d, a, b, c, detail::no_scales{}, detail::no_scales{});
}

// The same with MX block scales: each 32 elements along K of A and of B have a factor of their own.
template <class FragmentD, class FragmentA, class ScalesA, class FragmentB, class ScalesB,
          class FragmentC, class... Portable,
          detail::when<detail::is_fragment<FragmentA> &&
                       (detail::is_same<Portable, allow_portable_t> && ...)> = 0>
WAVEMMA_DEVICE void mma_sync(FragmentD& d, const FragmentA& a, const ScalesA& scales_a,
                             const FragmentB& b, const ScalesB& scales_b, const FragmentC& c,
                             Portable...) {
    using detail::misuse;
    constexpr bool roles = detail::is_same<typename ScalesA::role, scale_a> &&
                           detail::is_same<typename ScalesB::role, scale_b>;
    constexpr misuse found =
        roles ? detail::find_misuse<(sizeof...(Portable) > 0), FragmentD, FragmentA, FragmentB,
                                    FragmentC, ScalesA, ScalesB>()
              : misuse::roles;
    if constexpr (detail::report<found>()) detail::multiply<true>(d, a, b, c, scales_a, scales_b);
}

}  // namespace wavemma

#include "detail/restore_macros.hpp"
