// Describes a kernel's parameters, as constant data that src/toolchain/parameters.rs reads from the
// compiled code. It follows the user's source, so it declares no type that the source may have.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#if defined(WAVEMMA_EMULATOR) && !defined(WAVEMMA_FRONT_END)
#define WAVEMMA_TABLE __attribute__((visibility("default")))
#else
#define WAVEMMA_TABLE __device__
#endif

namespace wavemma_parameters {

enum : unsigned char { other, signed_integer, unsigned_integer, boolean, library_type };

enum : unsigned char { by_value, by_pointer, by_tensor };

struct record {
    unsigned bytes;
    unsigned char passing, is_vector;
    // Of the innermost element. One of the library's types has its `kind` for `detail`, and an
    // integer its bytes.
    unsigned char sort, detail;
    // The compiler's spelling of `spelled`, which ends with the element's.
    char spelling[120];
};

template <int Rank>
struct rank : rank<Rank - 1> {};
template <>
struct rank<0> {};

template <class Type>
struct bare {
    using type = Type;
};
template <class Type>
struct bare<Type&> : bare<Type> {};
template <class Type>
struct bare<Type&&> : bare<Type> {};
template <class Type>
struct bare<const Type> : bare<Type> {};
template <class Type>
struct bare<volatile Type> : bare<Type> {};
template <class Type>
struct bare<const volatile Type> : bare<Type> {};

template <class Type>
__host__ __device__ Type&& any();

// Declared only. The first that is valid gives a vector's or an array's elements.
template <class Type, class = decltype(any<Type&>().y)>
__host__ __device__ auto element_of(rank<2>) -> bare<decltype(any<Type&>().x)>;
template <class Type, class = char[__is_class(Type) ? -1 : 1]>
__host__ __device__ auto element_of(rank<1>) -> bare<decltype(any<Type&>()[0])>;
template <class Type>
__host__ __device__ bare<Type> element_of(rank<0>);

template <class Type, class Element = typename decltype(element_of<Type>(rank<2>{}))::type>
struct innermost : innermost<Element> {
    static constexpr bool is_vector = true;
};
template <class Type>
struct innermost<Type, Type> {
    using type = Type;
    static constexpr bool is_vector = false;
};
template <class Type, class Element>
struct innermost<Type*, Element> : innermost<void, void> {};

template <class Type, int Kind = Type::wavemma_kind>
__host__ __device__ constexpr record sorted(rank<2>) {
    return {0, 0, 0, library_type, Kind, {}};
}
template <class Type, class = char[__is_class(Type) || __is_union(Type) ? -1 : 1],
          class = decltype(Type() << 1)>
__host__ __device__ constexpr record sorted(rank<1>) {
    const bool is_bool = !__is_enum(Type) && Type(2) == Type(1),
               is_signed = __is_enum(Type) || Type(-1) < Type(0);
    return {
        0, 0, 0, is_bool ? boolean : is_signed ? signed_integer : unsigned_integer, sizeof(Type),
        {}};
}
template <class Type>
__host__ __device__ constexpr record sorted(rank<0>) {
    return {};
}

template <class Type>
__host__ __device__ constexpr record spelled(record it) {
    constexpr int length = sizeof(__PRETTY_FUNCTION__), room = sizeof(it.spelling);
    for (int i = 0; i < length && i < room; ++i)
        it.spelling[i] = __PRETTY_FUNCTION__[length > room ? length - room + i : i];
    return it;
}

template <class Parameter, class Value, unsigned char Passing>
__host__ __device__ constexpr record described() {
    using inner = innermost<typename bare<Value>::type>;
    record it = spelled<typename inner::type>(sorted<typename inner::type>(rank<2>{}));
    it.bytes = sizeof(Parameter), it.passing = Passing, it.is_vector = inner::is_vector;
    return it;
}

template <class Type, class = void>
struct parameter {
    static constexpr record value = described<Type, Type, by_value>();
};
template <class Type>
struct parameter<Type*> {
    static constexpr record value = described<Type*, Type, by_pointer>();
};
template <class Type>
struct parameter<Type, decltype(void(sizeof(typename Type::wavemma_tensor_of)))> {
    static constexpr record value = described<Type, typename Type::wavemma_tensor_of, by_tensor>();
};

template <int Count>
struct table {
    // One more, with no bytes but a name, so that the table is never all zeros and left out.
    record of[Count + 1];
};

template <class Kernel>
struct signature;
template <class... Parameters>
struct signature<void (*)(Parameters...)> {
    static constexpr table<sizeof...(Parameters)> value{
        {parameter<Parameters>::value..., spelled<void>({})}};
};
template <class... Parameters>
struct signature<void (*)(Parameters...) noexcept> : signature<void (*)(Parameters...)> {};

}  // namespace wavemma_parameters

template <class Kernel>
constexpr auto wavemma_table_of = wavemma_parameters::signature<Kernel>::value;

#include <wavemma/detail/restore_macros.hpp>
