// What differs between compilers, and the few type traits that stand in for <type_traits>.
#pragma once

#include "../generated/target.hpp"

// The emulator defines a GPU compiler's macros, and makes none of its code.
#if (defined(__HIP__) || defined(__CUDA__)) && !defined(WAVEMMA_EMULATOR)
#define WAVEMMA_GPU_CLANG 1
#else
#define WAVEMMA_GPU_CLANG 0
#endif
#if defined(__CUDACC__) && !defined(__clang__) && !defined(WAVEMMA_EMULATOR)
#define WAVEMMA_NVIDIA_COMPILER 1
#else
#define WAVEMMA_NVIDIA_COMPILER 0
#endif

#if WAVEMMA_GPU_CLANG
#define WAVEMMA_DEVICE __attribute__((device, always_inline)) inline
#define WAVEMMA_HOST_DEVICE __attribute__((host, device, always_inline)) inline
#elif defined(WAVEMMA_FRONT_END)
#define WAVEMMA_DEVICE __attribute__((device)) inline
#define WAVEMMA_HOST_DEVICE __attribute__((host, device)) inline
#elif WAVEMMA_NVIDIA_COMPILER
#define WAVEMMA_DEVICE __device__ __forceinline__
#define WAVEMMA_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define WAVEMMA_DEVICE inline
#define WAVEMMA_HOST_DEVICE inline
#endif

// A lambda that is not inlined would put the fragments that it touches in scratch memory.
#if WAVEMMA_GPU_CLANG
#define WAVEMMA_INLINE __attribute__((always_inline))
#else
#define WAVEMMA_INLINE
#endif

#if WAVEMMA_GPU_CLANG || WAVEMMA_NVIDIA_COMPILER && defined(__CUDA_ARCH__)
#define WAVEMMA_UNROLL _Pragma("unroll")
#else
#define WAVEMMA_UNROLL
#endif

#if defined(__CUDACC_RTC__) && !defined(WAVEMMA_EMULATOR)
#define WAVEMMA_MAY_ALIAS
#else
#define WAVEMMA_MAY_ALIAS __attribute__((may_alias))
#endif

// The emulator cannot run inline PTX, so each wrapper of some calls into it instead.
#if WAVEMMA_TARGET_NVIDIA && !defined(WAVEMMA_EMULATOR)
#define WAVEMMA_INLINE_PTX 1
#else
#define WAVEMMA_INLINE_PTX 0
#endif

#if defined(WAVEMMA_EMULATOR)
#define WAVEMMA_HAS_BUILTIN(name) 1
#else
#define WAVEMMA_HAS_BUILTIN(name) __has_builtin(name)
#endif

namespace wavemma {

using size_t = decltype(sizeof(0));

namespace detail {

using word = unsigned;

template <class TypeA, class TypeB>
inline constexpr bool is_same = false;
template <class TypeA>
inline constexpr bool is_same<TypeA, TypeA> = true;

template <bool Condition, class Then, class Else>
struct conditional {
    using type = Then;
};
template <class Then, class Else>
struct conditional<false, Then, Else> {
    using type = Else;
};
template <bool Condition, class Then, class Else>
using conditional_t = typename conditional<Condition, Then, Else>::type;

template <class Type>
struct unqualified {
    using type = Type;
};
template <class Type>
struct unqualified<const Type> : unqualified<Type> {};
template <class Type>
using without_const = typename unqualified<Type>::type;

template <bool Condition>
struct enable_if {};
template <>
struct enable_if<true> {
    using type = int;
};
template <bool Condition>
using when = typename enable_if<Condition>::type;

template <int Value>
struct constant {
    static constexpr int value = Value;
};

template <int... Indices>
struct sequence {
    template <int... Last>
    using doubled = sequence<Indices..., (int(sizeof...(Indices)) + Indices)..., Last...>;
};

template <int Count>
struct first {
    using half = typename first<Count / 2>::type;
    using type = conditional_t<Count % 2 == 0, typename half::template doubled<>,
                               typename half::template doubled<Count - 1>>;
};
template <>
struct first<0> {
    using type = sequence<>;
};

template <class Body, int... Indices>
WAVEMMA_HOST_DEVICE void for_each_index([[maybe_unused]] const Body& body, sequence<Indices...>) {
    // A list, because compilers limit how long a fold may be.
    const int in_order[] = {0, (body(constant<Indices>{}), 0)...};
    (void)in_order;
}

// Calls body(constant<0>), body(constant<1>) and so on: a loop that is always unrolled.
template <int Count, class Body>
WAVEMMA_HOST_DEVICE void static_for(const Body& body) {
    for_each_index(body, typename first<Count>::type{});
}

template <int Bytes>
WAVEMMA_HOST_DEVICE void copy_bytes(void* to, const void* from) {
#if WAVEMMA_NVIDIA_COMPILER
    memcpy(to, from, Bytes);
#else
    __builtin_memcpy(to, from, Bytes);
#endif
}

// A `To` whose first `Bytes` bytes are those at `from`, and whose others are zero.
template <class To, int Bytes = sizeof(To)>
WAVEMMA_HOST_DEVICE To read_as(const void* from) {
    To to{};
    copy_bytes<Bytes>(&to, from);
    return to;
}

template <class To, class From>
WAVEMMA_HOST_DEVICE To bit_cast(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    return read_as<To>(&from);
}

WAVEMMA_HOST_DEVICE constexpr int least(int a, int b) { return a < b ? a : b; }
WAVEMMA_HOST_DEVICE constexpr int greatest(int a, int b) { return a < b ? b : a; }
WAVEMMA_HOST_DEVICE constexpr int clamped(long long extent, int most) {
    return int(extent < 0 ? 0 : extent < most ? extent : most);
}
WAVEMMA_HOST_DEVICE constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }
WAVEMMA_HOST_DEVICE constexpr int round_up(int a, int b) { return ceil_div(a, b) * b; }
// The largest power of two that divides `n`.
WAVEMMA_HOST_DEVICE constexpr int power_of_two_in(int n) { return n & -n; }

}  // namespace detail
}  // namespace wavemma
