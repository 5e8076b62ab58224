// The basic traits of <type_traits> and <utility>, for hipRTC and NVRTC.
#pragma once

#include "language.hpp"

namespace rocwmma {

template <class Type, Type Value>
struct integral_constant {
    using value_type = Type;
    using type = integral_constant;
    static constexpr Type value = Value;
    WAVEMMA_HOST_DEVICE constexpr operator Type() const { return Value; }
};
template <bool Value>
using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

using wavemma::detail::conditional, wavemma::detail::conditional_t;

namespace detail {

template <class Type>
struct is_type {
    using type = Type;
};

}  // namespace detail

template <bool Condition, class Type = void>
struct enable_if {};
template <class Type>
struct enable_if<true, Type> : detail::is_type<Type> {};
template <bool Condition, class Type = void>
using enable_if_t = typename enable_if<Condition, Type>::type;

// name<Pattern>::type is T, and any other type stays as it is.
#define WAVEMMA_REMOVES(name, Pattern)               \
    template <class Type>                            \
    struct name : detail::is_type<Type> {};          \
    template <class Type>                            \
    struct name<Pattern> : detail::is_type<Type> {}; \
    template <class Type>                            \
    using name##_t = typename name<Type>::type

WAVEMMA_REMOVES(remove_const, const Type);
WAVEMMA_REMOVES(remove_volatile, volatile Type);
WAVEMMA_REMOVES(remove_pointer, Type*);
WAVEMMA_REMOVES(remove_reference, Type&);
#undef WAVEMMA_REMOVES
template <class Type>
struct remove_reference<Type&&> : detail::is_type<Type> {};
template <class Type>
using remove_cv = remove_const<remove_volatile_t<Type>>;
template <class Type>
using remove_cv_t = typename remove_cv<Type>::type;

template <class Type>
WAVEMMA_HOST_DEVICE Type&& declval();
template <class Type>
WAVEMMA_HOST_DEVICE constexpr Type&& forward(remove_reference_t<Type>& value) {
    return static_cast<Type&&>(value);
}
template <class Type>
WAVEMMA_HOST_DEVICE constexpr remove_reference_t<Type>&& move(Type&& value) {
    return static_cast<remove_reference_t<Type>&&>(value);
}

namespace detail {

template <class Type>
WAVEMMA_HOST_DEVICE is_type<Type> by_value(Type);

template <class Type, class... Listed>
inline constexpr bool is_one_of = (wavemma::detail::is_same<remove_cv_t<Type>, Listed> || ...);

template <class Type>
inline constexpr bool is_bounded_array = false;
template <class Type, size_t Count>
inline constexpr bool is_bounded_array<Type[Count]> = true;

template <class From, class To, class = void>
inline constexpr bool converts = false;
template <class From, class To>
inline constexpr bool converts<From, To, decltype(void(by_value<To>(declval<From>())))> = true;

}  // namespace detail

template <class Type>
using decay = decltype(detail::by_value(declval<Type>()));
template <class Type>
using decay_t = typename decay<Type>::type;

template <class TypeA, class TypeB>
inline constexpr bool is_same_v = wavemma::detail::is_same<TypeA, TypeB>;
template <class TypeA, class TypeB>
struct is_same : bool_constant<is_same_v<TypeA, TypeB>> {};
template <class From, class To>
inline constexpr bool is_convertible_v = detail::converts<From, To>;
template <class From, class To>
struct is_convertible : bool_constant<is_convertible_v<From, To>> {};

#define WAVEMMA_TRAIT(name, ...)                   \
    template <class Type>                          \
    struct name : bool_constant<(__VA_ARGS__)> {}; \
    template <class Type>                          \
    inline constexpr bool name##_v = name<Type>::value

WAVEMMA_TRAIT(is_void, detail::is_one_of<Type, void>);
WAVEMMA_TRAIT(is_const, !is_same_v<Type, remove_const_t<Type>>);
WAVEMMA_TRAIT(is_array, detail::is_bounded_array<Type>);
WAVEMMA_TRAIT(is_pointer, !is_same_v<remove_cv_t<Type>, remove_pointer_t<remove_cv_t<Type>>>);
WAVEMMA_TRAIT(is_reference, !is_same_v<Type, remove_reference_t<Type>>);
WAVEMMA_TRAIT(is_lvalue_reference, is_same_v<Type, remove_reference_t<Type>&>);
WAVEMMA_TRAIT(is_rvalue_reference, is_same_v<Type, remove_reference_t<Type>&&>);
WAVEMMA_TRAIT(is_floating_point, detail::is_one_of<Type, float, double>);
WAVEMMA_TRAIT(is_signed, is_floating_point_v<Type> ||
                             detail::is_one_of<Type, signed char, short, int, long, long long>);
WAVEMMA_TRAIT(is_arithmetic, is_signed_v<Type> ||
                                 detail::is_one_of<Type, bool, char, unsigned char, unsigned short,
                                                   unsigned, unsigned long, unsigned long long>);
WAVEMMA_TRAIT(is_integral, is_arithmetic_v<Type> && !is_floating_point_v<Type>);
#undef WAVEMMA_TRAIT

}  // namespace rocwmma
