// Hopper's instructions for copies, barriers and clusters, one function each.
//
// Shared memory is addressed by 32-bit offsets, and `box` coordinates run innermost first.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../detail/config.hpp"

// sm_120 has no fast copy into a cluster's memory, even into the block's own part of it.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 1200
#define WAVEMMA_OWN_SHARED "shared::cta"
#else
#define WAVEMMA_OWN_SHARED "shared::cluster"
#endif

namespace wavemma::detail::hopper {

WAVEMMA_DEVICE word shared_address(const void* pointer) {
    return word(__cvta_generic_to_shared(pointer));
}

WAVEMMA_DEVICE void barrier_init(word barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals)
                 : "memory");
}

WAVEMMA_DEVICE void barrier_publish() {
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

WAVEMMA_DEVICE void barrier_arrive(word barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

WAVEMMA_DEVICE void barrier_arrive_in_block(word barrier, int rank) {
    asm volatile(
        "{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;"
        " mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(barrier),
        "r"(rank)
        : "memory");
}

WAVEMMA_DEVICE void barrier_arrive_expecting(word barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                 : "memory");
}

// Starts a copy of 16 bytes to shared memory, or of zeros where `is_wanted` is zero.
WAVEMMA_DEVICE void copy_chunk(void* to, const void* from, word is_wanted) {
    asm volatile(
        "{ .reg .pred skip; setp.eq.u32 skip, %2, 0; cp.async.cg.shared.global.L2::128B [%0], [%1], 16, skip; }" ::
            "r"(shared_address(to)),
        "l"(from), "r"(is_wanted)
        : "memory");
}

WAVEMMA_DEVICE void barrier_arrive_after_copies(word barrier) {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(barrier) : "memory");
}

WAVEMMA_DEVICE void barrier_wait(word barrier, int parity) {
    asm volatile(
        "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
        " @!done bra again; }" ::"r"(barrier),
        "r"(parity)
        : "memory");
}

WAVEMMA_DEVICE bool barrier_test(word barrier, int parity) {
    int is_done;
    asm volatile(
        "{ .reg .pred done; mbarrier.test_wait.parity.shared::cta.b64 done, [%1], %2;"
        " selp.b32 %0, 1, 0, done; }"
        : "=r"(is_done)
        : "r"(barrier), "r"(parity)
        : "memory");
    return is_done;
}

WAVEMMA_DEVICE void prefetch_line(const void* global) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(global));
}

WAVEMMA_DEVICE void prefetch_map(const void* map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(map) : "memory");
}

// The other policy is the encoding of no hint at all. What createpolicy makes of evict_normal is
// not: it slows a GEMM by a fifth.
WAVEMMA_DEVICE unsigned long long l2_policy(bool evict_first) {
    unsigned long long first;
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(first));
    return evict_first ? first : 1ull << 60;
}

WAVEMMA_DEVICE void load_box(word to, const void* map, int x, int y, int z, word barrier,
                             unsigned long long policy) {
    asm volatile("cp.async.bulk.tensor.3d." WAVEMMA_OWN_SHARED
                 ".global.mbarrier::complete_tx::bytes.L2::cache_hint"
                 " [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(to),
                 "l"(map), "r"(x), "r"(y), "r"(z), "r"(barrier), "l"(policy)
                 : "memory");
}

// Lands at the same offset, and signals the same barrier, in each block of `blocks`.
WAVEMMA_DEVICE void multicast_box(word to, const void* map, int x, int y, int z, word barrier,
                                  unsigned short blocks, unsigned long long policy) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
        ".L2::cache_hint [%0], [%1, {%2, %3, %4}], [%5], %6, %7;" ::"r"(to),
        "l"(map), "r"(x), "r"(y), "r"(z), "r"(barrier), "h"(blocks), "l"(policy)
        : "memory");
}

// Copies a multiple of 16 bytes as they lie, to each block of `blocks` if it is a `Multicast`.
template <bool Multicast>
WAVEMMA_DEVICE void load_bytes(word to, const void* from, int bytes, word barrier,
                               unsigned short blocks, unsigned long long policy) {
    if constexpr (Multicast)
        asm volatile(
            "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
            ".L2::cache_hint [%0], [%1], %2, [%3], %4, %5;" ::"r"(to),
            "l"(from), "r"(bytes), "r"(barrier), "h"(blocks), "l"(policy)
            : "memory");
    else
        asm volatile("cp.async.bulk." WAVEMMA_OWN_SHARED
                     ".global.mbarrier::complete_tx::bytes.L2::cache_hint"
                     " [%0], [%1], %2, [%3], %4;" ::"r"(to),
                     "l"(from), "r"(bytes), "r"(barrier), "l"(policy)
                     : "memory");
}

WAVEMMA_DEVICE void store_box(const void* map, int x, int y, int z, word from) {
    asm volatile(
        "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(
            map),
        "r"(x), "r"(y), "r"(z), "r"(from)
        : "memory");
}

// Sends 16 bytes to the same offset in block `rank`, and reports them to the same barrier there.
WAVEMMA_DEVICE void send_to_block(word to, const word (&values)[4], word barrier, int rank) {
    asm volatile(
        "{ .reg .b32 to, done; mapa.shared::cluster.u32 to, %0, %2; mapa.shared::cluster.u32 done, %1, %2;"
        " st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [to], {%3, %4, %5, %6}, [done]; }" ::
            "r"(to),
        "r"(barrier), "r"(rank), "r"(values[0]), "r"(values[1]), "r"(values[2]), "r"(values[3])
        : "memory");
}

WAVEMMA_DEVICE void commit_stores() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }

template <int Pending>
WAVEMMA_DEVICE void wait_for_store_reads() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Pending) : "memory");
}

// Lets TMA and the tensor cores see this thread's ordinary writes to shared memory.
WAVEMMA_DEVICE void fence_for_async_reads() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// Stores four 8x8 matrices of 16-bit elements; lane 8i + r gives the address of row r of the ith.
template <bool Transposed = false>
WAVEMMA_DEVICE void store_matrices(word row, const word (&parts)[4]) {
    if constexpr (Transposed)
        asm volatile(
            "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row),
            "r"(parts[0]), "r"(parts[1]), "r"(parts[2]), "r"(parts[3])
            : "memory");
    else
        asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row),
                     "r"(parts[0]), "r"(parts[1]), "r"(parts[2]), "r"(parts[3])
                     : "memory");
}

WAVEMMA_DEVICE bool elect() {
    int chosen;
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.b32 %0, 1, 0, p; }"
                 : "=r"(chosen));
    return chosen;
}

WAVEMMA_DEVICE int cluster_rank() {
    int rank;
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
    return rank;
}

WAVEMMA_DEVICE void cluster_barrier() {
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

template <int Count>
WAVEMMA_DEVICE void lower_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}

template <int Count>
WAVEMMA_DEVICE void raise_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}

WAVEMMA_DEVICE void multiply_fence() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
WAVEMMA_DEVICE void multiply_commit() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int Pending>
WAVEMMA_DEVICE void multiply_wait() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

// Keeps the compiler from moving any use of a register past this point.
WAVEMMA_DEVICE void pin(float& value) { asm volatile("" : "+f"(value)::"memory"); }
WAVEMMA_DEVICE void pin(int& value) { asm volatile("" : "+r"(value)::"memory"); }

}  // namespace wavemma::detail::hopper

#include "../detail/restore_macros.hpp"
