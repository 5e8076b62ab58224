// The functions of <wavemma/tile/hopper_ptx.hpp>, and wgmma, as calls into the emulator.
#pragma once

#include "nvidia.hpp"

WAVEMMA_BEGIN_DEVICE
namespace wavemma_emulator {

struct box_copy {
    unsigned long long map[16];
    int origin[3];
    unsigned shared, barrier;
};

struct bytes_copy {
    const void* from;
    unsigned bytes, shared, barrier;
};

// Types are numbered as in `type_number`.
struct group_product {
    void* accumulators;
    bits64 descriptors[2];
    unsigned types[2], transposed[2], width, accumulate;
    unsigned is_sparse, indices, selector;
    const int* registers = nullptr;
};

inline void copy_box(operation what, const void* map, int x, int y, int z, unsigned shared,
                     unsigned barrier, bits64 blocks) {
    box_copy copy{{}, {x, y, z}, shared, barrier};
    __builtin_memcpy(copy.map, map, sizeof(copy.map));
    send(what, 0, 0, blocks, &copy);
}

}  // namespace wavemma_emulator

namespace wavemma::detail {
namespace hopper {

using wavemma_emulator::operation;
using wavemma_emulator::send;

inline int cluster_rank() { return int(wavemma_emulator::state()->cluster_rank); }
inline void cluster_barrier() { send(operation::cluster_barrier); }
inline bool elect() {
    return __builtin_ctzll(wavemma_emulator::ballot(true, ~0ull)) == int(wavemma_emulator::lane());
}

inline word shared_address(const void* pointer) {
    return word(send(operation::shared_address, 0, reinterpret_cast<unsigned long>(pointer)));
}

inline void barrier_init(word barrier, int arrivals) {
    send(operation::barrier_init, barrier, word(arrivals));
}
inline void barrier_wait(word barrier, int parity) {
    send(operation::barrier_wait, barrier, word(parity));
}
inline void barrier_arrive_in_block(word barrier, int rank) {
    send(operation::barrier_arrive, barrier, 0, word(rank));
}
inline void barrier_arrive(word barrier) { barrier_arrive_in_block(barrier, cluster_rank()); }
inline void copy_chunk(void* to, const void* from, word is_wanted) {
    wavemma_emulator::start_copy(to, is_wanted ? from : nullptr);
}
inline void barrier_arrive_after_copies(word barrier) {
    wavemma_emulator::commit_copies();
    wavemma_emulator::wait_for_copies(0);
    barrier_arrive(barrier);
}
inline void barrier_arrive_expecting(word barrier, int bytes) {
    send(operation::barrier_arrive, barrier, word(bytes), word(cluster_rank()));
}

inline void multicast_box(word to, const void* map, int x, int y, int z, word barrier,
                          unsigned short blocks, unsigned long long) {
    wavemma_emulator::copy_box(operation::load_box, map, x, y, z, to, barrier, blocks);
}

inline void load_box(word to, const void* map, int x, int y, int z, word barrier,
                     unsigned long long) {
    multicast_box(to, map, x, y, z, barrier, static_cast<unsigned short>(1 << cluster_rank()), 0);
}

template <bool Multicast>
void load_bytes(word to, const void* from, int bytes, word barrier, unsigned short blocks,
                unsigned long long) {
    const wavemma_emulator::bytes_copy copy{from, word(bytes), to, barrier};
    send(operation::load_bytes, 0, 0, Multicast ? blocks : 1 << cluster_rank(), &copy);
}

inline void store_box(const void* map, int x, int y, int z, word from) {
    wavemma_emulator::copy_box(operation::store_box, map, x, y, z, from, 0, 0);
}

inline void send_to_block(word to, const word (&values)[4], word barrier, int rank) {
    send(operation::send_to_block, to, barrier, word(rank), values);
}

inline void commit_stores() { send(operation::commit_stores); }

template <int Pending>
void wait_for_store_reads() {
    send(operation::wait_for_stores, Pending);
}

template <bool Transposed = false>
void store_matrices(word row, const word (&parts)[4]) {
    wavemma_emulator::store_matrices(send(operation::shared_pointer, row, 16), parts, 4,
                                     Transposed);
}

inline void multiply_commit() { send(operation::commit_multiplies); }

template <int Pending>
void multiply_wait() {
    send(operation::wait_for_multiplies, Pending);
}

// These order or tune what the emulator does in one way only.
inline unsigned long long l2_policy(bool) { return 0; }
inline void barrier_publish() {}
inline bool barrier_test(word, int) { return false; }
inline void prefetch_line(const void*) {}
inline void prefetch_map(const void*) {}
inline void fence_for_async_reads() {}
inline void multiply_fence() {}
inline void pin(float&) {}
inline void pin(int&) {}
template <int Count>
void lower_registers() {}
template <int Count>
void raise_registers() {}

// The position in src/emulator/hopper/operand.rs's list of types.
constexpr unsigned type_number(kind type) {
    constexpr kind types[] = {kind::f16,  kind::bf16, kind::tf32, kind::e4m3,
                              kind::e5m2, kind::i8,   kind::u8};
    unsigned number = 0;
    while (number < 7 && types[number] != type) ++number;
    return number;
}

}  // namespace hopper

template <kind KindA, kind KindB, int Width>
struct warp_group_instruction {
    static constexpr unsigned a = hopper::type_number(KindA), b = hopper::type_number(KindB);
    static_assert(a < 7 && b < 7 &&
                      (a == b || (a > 2 && b > 2 && is_integer(KindA) == is_integer(KindB))),
                  "wavemma: sm_90a has no warp-group multiply of these types. Use f16, bf16, tf32, "
                  "two 8-bit floats or two 8-bit integers.");

    template <int TransposeA, int TransposeB>
    static void issue(conditional_t<is_integer(KindA), int, float>* d, unsigned long long from_a,
                      unsigned long long from_b, int accumulate) {
        const wavemma_emulator::group_product product{
            d, {from_a, from_b}, {a, b}, {TransposeA, TransposeB}, Width, accumulate != 0, 0, 0, 0};
        hopper::send(hopper::operation::group_multiply, 0, 0, 0, &product);
    }

    template <int TransposeB>
    static void issue_from_registers(conditional_t<is_integer(KindA), int, float>* d,
                                     const int* from_a, unsigned long long from_b, int accumulate) {
        const wavemma_emulator::group_product product{
            d, {0, from_b}, {a, b}, {0, TransposeB}, Width, accumulate != 0, 0, 0, 0, from_a};
        hopper::send(hopper::operation::group_multiply, 0, 0, 0, &product);
    }

    template <int Selector, int TransposeB>
    static void issue_sparse(conditional_t<is_integer(KindA), int, float>* d,
                             unsigned long long from_a, unsigned long long from_b, word indices,
                             int accumulate) {
        const wavemma_emulator::group_product product{
            d, {from_a, from_b}, {a, b},  {0, TransposeB}, Width, accumulate != 0,
            1, indices,          Selector};
        hopper::send(hopper::operation::group_multiply, 0, 0, 0, &product);
    }
};

}  // namespace wavemma::detail
WAVEMMA_END_DEVICE
