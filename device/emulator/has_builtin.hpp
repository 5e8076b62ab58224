// `__has_builtin`, as the GPU's compiler answers it. The emulated builtins are macros, of which the
// host's compiler would say no, and a source would then skip what the GPU runs.
#pragma once

// The operator cannot be called once it is redefined, so the host's answers are taken first.
#if __has_builtin(__builtin_assume)
#define WAVEMMA_HAS__builtin_assume
#endif
#if __has_builtin(__builtin_assume_aligned)
#define WAVEMMA_HAS__builtin_assume_aligned
#endif
#if __has_builtin(__builtin_bswap16)
#define WAVEMMA_HAS__builtin_bswap16
#endif
#if __has_builtin(__builtin_bswap32)
#define WAVEMMA_HAS__builtin_bswap32
#endif
#if __has_builtin(__builtin_bswap64)
#define WAVEMMA_HAS__builtin_bswap64
#endif
#if __has_builtin(__builtin_clz)
#define WAVEMMA_HAS__builtin_clz
#endif
#if __has_builtin(__builtin_clzll)
#define WAVEMMA_HAS__builtin_clzll
#endif
#if __has_builtin(__builtin_ctz)
#define WAVEMMA_HAS__builtin_ctz
#endif
#if __has_builtin(__builtin_ctzll)
#define WAVEMMA_HAS__builtin_ctzll
#endif
#if __has_builtin(__builtin_expect)
#define WAVEMMA_HAS__builtin_expect
#endif
#if __has_builtin(__builtin_memcpy)
#define WAVEMMA_HAS__builtin_memcpy
#endif
#if __has_builtin(__builtin_memmove)
#define WAVEMMA_HAS__builtin_memmove
#endif
#if __has_builtin(__builtin_memset)
#define WAVEMMA_HAS__builtin_memset
#endif
#if __has_builtin(__builtin_nontemporal_load)
#define WAVEMMA_HAS__builtin_nontemporal_load
#endif
#if __has_builtin(__builtin_nontemporal_store)
#define WAVEMMA_HAS__builtin_nontemporal_store
#endif
#if __has_builtin(__builtin_operator_delete)
#define WAVEMMA_HAS__builtin_operator_delete
#endif
#if __has_builtin(__builtin_operator_new)
#define WAVEMMA_HAS__builtin_operator_new
#endif
#if __has_builtin(__builtin_popcount)
#define WAVEMMA_HAS__builtin_popcount
#endif
#if __has_builtin(__builtin_popcountll)
#define WAVEMMA_HAS__builtin_popcountll
#endif
#if __has_builtin(__builtin_prefetch)
#define WAVEMMA_HAS__builtin_prefetch
#endif
#if __has_builtin(__builtin_shufflevector)
#define WAVEMMA_HAS__builtin_shufflevector
#endif
#if __has_builtin(__builtin_convertvector)
#define WAVEMMA_HAS__builtin_convertvector
#endif
#if __has_builtin(__builtin_trap)
#define WAVEMMA_HAS__builtin_trap
#endif
#if __has_builtin(__builtin_unreachable)
#define WAVEMMA_HAS__builtin_unreachable
#endif
#if __has_builtin(__builtin_bit_cast)
#define WAVEMMA_HAS__builtin_bit_cast
#endif
#if __has_builtin(__builtin_addressof)
#define WAVEMMA_HAS__builtin_addressof
#endif
#if __has_builtin(__builtin_launder)
#define WAVEMMA_HAS__builtin_launder
#endif
#if __has_builtin(__builtin_is_constant_evaluated)
#define WAVEMMA_HAS__builtin_is_constant_evaluated
#endif
#if __has_builtin(__builtin_fmaf)
#define WAVEMMA_HAS__builtin_fmaf
#endif
#if __has_builtin(__builtin_fma)
#define WAVEMMA_HAS__builtin_fma
#endif
#if __has_builtin(__make_integer_seq)
#define WAVEMMA_HAS__make_integer_seq
#endif
#if __has_builtin(__type_pack_element)
#define WAVEMMA_HAS__type_pack_element
#endif

#undef __has_builtin
#if defined(__clang__) && __clang_major__ >= 16
#define __has_builtin(name)                                                   \
    (defined(name) || defined(WAVEMMA_HAS##name) || !__is_identifier(name) || \
     __has_constexpr_builtin(name))
#else
#define __has_builtin(name) (defined(name) || defined(WAVEMMA_HAS##name))
#endif
