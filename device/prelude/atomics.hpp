// HIP's atomic functions and fences.
#pragma once

namespace wavemma_prelude {

// The address alone decides an atomic's type.
template <class Type>
struct same {
    using type = Type;
};

// Replaces the value with change(value), and returns the old one.
template <class Type, class Change>
__device__ __forceinline__ Type update(Type* address, Change change) {
    // A guess, and no load, which the emulator would take for a plain one.
    Type old{}, changed;
    atomically(address);
    do changed = change(old);
    while (!__atomic_compare_exchange(address, &old, &changed, false, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED));
    return old;
}

}  // namespace wavemma_prelude

#define WAVEMMA_ATOMIC(name, ...)                                                            \
    template <class Type>                                                                    \
    __device__ __forceinline__ Type name(Type* address,                                      \
                                         typename wavemma_prelude::same<Type>::type value) { \
        using namespace wavemma_prelude;                                                     \
        return __VA_ARGS__;                                                                  \
    }

WAVEMMA_ATOMIC(atomicAnd, __atomic_fetch_and(atomically(address), value, __ATOMIC_RELAXED))
WAVEMMA_ATOMIC(atomicOr, __atomic_fetch_or(atomically(address), value, __ATOMIC_RELAXED))
WAVEMMA_ATOMIC(atomicXor, __atomic_fetch_xor(atomically(address), value, __ATOMIC_RELAXED))
#if defined(__clang__)
WAVEMMA_ATOMIC(atomicAdd, __atomic_fetch_add(atomically(address), value, __ATOMIC_RELAXED))
WAVEMMA_ATOMIC(atomicMin, __atomic_fetch_min(atomically(address), value, __ATOMIC_RELAXED))
WAVEMMA_ATOMIC(atomicMax, __atomic_fetch_max(atomically(address), value, __ATOMIC_RELAXED))
#else
WAVEMMA_ATOMIC(atomicMin, update(address, [=](Type old) { return value < old ? value : old; }))
WAVEMMA_ATOMIC(atomicMax, update(address, [=](Type old) { return old < value ? value : old; }))
WAVEMMA_ATOMIC(atomicAdd, update(address, [=](Type old) { return old + value; }))
#endif
WAVEMMA_ATOMIC(atomicSub, atomicAdd(address, Type(0) - value))
WAVEMMA_ATOMIC(unsafeAtomicAdd, atomicAdd(address, value))
WAVEMMA_ATOMIC(safeAtomicAdd, atomicAdd(address, value))
WAVEMMA_ATOMIC(atomicAddNoRet, atomicAdd(address, value))
WAVEMMA_ATOMIC(unsafeAtomicMin, atomicMin(address, value))
WAVEMMA_ATOMIC(unsafeAtomicMax, atomicMax(address, value))
WAVEMMA_ATOMIC(safeAtomicMin, atomicMin(address, value))
WAVEMMA_ATOMIC(safeAtomicMax, atomicMax(address, value))
WAVEMMA_ATOMIC(atomicInc, update(address, [=](Type old) { return old >= value ? 0 : old + 1; }))
WAVEMMA_ATOMIC(atomicDec,
               update(address, [=](Type old) { return old == 0 || old > value ? value : old - 1; }))
#undef WAVEMMA_ATOMIC

template <class Type>
__device__ __forceinline__ Type atomicExch(Type* address,
                                           typename wavemma_prelude::same<Type>::type value) {
    Type old;
    __atomic_exchange(wavemma_prelude::atomically(address), &value, &old, __ATOMIC_RELAXED);
    return old;
}

template <class Type>
__device__ __forceinline__ Type atomicCAS(Type* address,
                                          typename wavemma_prelude::same<Type>::type old,
                                          typename wavemma_prelude::same<Type>::type value) {
    __atomic_compare_exchange(wavemma_prelude::atomically(address), &old, &value, false,
                              __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return old;
}

// Each has the device's scope.
#define WAVEMMA_SCOPE(name, scope)                                                 \
    template <class Type, class... Values>                                         \
    __device__ __forceinline__ Type name##scope(Type* address, Values... values) { \
        return name(address, values...);                                           \
    }
#define WAVEMMA_SCOPES(name) WAVEMMA_SCOPE(name, _block) WAVEMMA_SCOPE(name, _system)
WAVEMMA_SCOPES(atomicAdd)
WAVEMMA_SCOPES(atomicSub)
WAVEMMA_SCOPES(atomicMin)
WAVEMMA_SCOPES(atomicMax)
WAVEMMA_SCOPES(atomicAnd)
WAVEMMA_SCOPES(atomicOr)
WAVEMMA_SCOPES(atomicXor)
WAVEMMA_SCOPES(atomicInc)
WAVEMMA_SCOPES(atomicDec)
WAVEMMA_SCOPES(atomicExch)
WAVEMMA_SCOPES(atomicCAS)
#undef WAVEMMA_SCOPES
#undef WAVEMMA_SCOPE

__device__ __forceinline__ void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__device__ __forceinline__ void __threadfence_block() { __threadfence(); }
__device__ __forceinline__ void __threadfence_system() { __threadfence(); }
