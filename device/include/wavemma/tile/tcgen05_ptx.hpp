// Blackwell's instructions for tensor memory, one function each.
//
// An address has its lane in the upper 16 bits, and its column in the lower.
#pragma once

#include "../detail/hide_macros.hpp"

#include "hopper.hpp"

namespace wavemma::detail::tcgen05 {

WAVEMMA_DEVICE void allocate(word& address, int columns) {
    asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], %1;" ::"r"(
                     hopper::shared_address(&address)),
                 "r"(columns)
                 : "memory");
}

WAVEMMA_DEVICE void relinquish() {
    asm volatile("tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;" ::: "memory");
}

WAVEMMA_DEVICE void deallocate(word address, int columns) {
    asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, %1;" ::"r"(address),
                 "r"(columns)
                 : "memory");
}

#define WAVEMMA_TCGEN05_MMA(name)                                                          \
    asm volatile(                                                                          \
        "{ .reg .pred adds; setp.ne.b32 adds, %4, 0; tcgen05.mma.cta_group::1.kind::" name \
        " [%0], %1, %2, %3, adds; }" ::"r"(sums),                                          \
        "l"(a), "l"(b), "r"(instruction), "r"(accumulate)                                  \
        : "memory")

// `Kind` is the type of either operand.
template <kind Kind>
WAVEMMA_DEVICE void multiply(word sums, unsigned long long a, unsigned long long b,
                             word instruction, int accumulate) {
    if constexpr (Kind == kind::f16 || Kind == kind::bf16)
        WAVEMMA_TCGEN05_MMA("f16");
    else if constexpr (Kind == kind::tf32)
        WAVEMMA_TCGEN05_MMA("tf32");
    else if constexpr (is_integer(Kind))
        WAVEMMA_TCGEN05_MMA("i8");
    else
        WAVEMMA_TCGEN05_MMA("f8f6f4");
}

#undef WAVEMMA_TCGEN05_MMA

WAVEMMA_DEVICE void commit(word barrier) {
    asm volatile(
        "tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];" ::"r"(barrier)
        : "memory");
}

// 16 lanes by 16 columns, dealt out as an accumulator of mma.sync is.
WAVEMMA_DEVICE void load_block(int (&to)[8], word address) {
    asm volatile("tcgen05.ld.sync.aligned.16x256b.x2.b32 {%0, %1, %2, %3, %4, %5, %6, %7}, [%8];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]), "=r"(to[4]), "=r"(to[5]),
                   "=r"(to[6]), "=r"(to[7])
                 : "r"(address)
                 : "memory");
}

WAVEMMA_DEVICE void wait_for_loads() {
    asm volatile("tcgen05.wait::ld.sync.aligned;" ::: "memory");
}

WAVEMMA_DEVICE void fence_before_sync() {
    asm volatile("tcgen05.fence::before_thread_sync;" ::: "memory");
}

WAVEMMA_DEVICE void fence_after_sync() {
    asm volatile("tcgen05.fence::after_thread_sync;" ::: "memory");
}

}  // namespace wavemma::detail::tcgen05

#include "../detail/restore_macros.hpp"
