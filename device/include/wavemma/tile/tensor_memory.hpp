// Tensor memory: Blackwell's 128 lanes of 512 columns for accumulators, and the multiply (tcgen05)
// that one thread starts into them for its whole block.
#pragma once

#include "../detail/hide_macros.hpp"

#include "descriptor.hpp"
#include "register_tile.hpp"
#include "ring.hpp"
#include "shared_tile.hpp"

#if defined(WAVEMMA_EMULATOR)
#include <wavemma-internal/emulator/tcgen05.hpp>
#else
#include "tcgen05_ptx.hpp"
#endif

namespace wavemma::detail::tcgen05 {

// Whether a kind of the instruction takes these two.
WAVEMMA_HOST_DEVICE constexpr bool multiplies(kind a, kind b) {
    const auto both = [&](kind one, kind other) {
        return (a == one || a == other) && (b == one || b == other);
    };
    return (a == b && (a == kind::f16 || a == kind::bf16 || a == kind::tf32)) ||
           both(kind::e4m3, kind::e5m2) ||
           (WAVEMMA_TARGET_INTEGER_TCGEN05 && both(kind::i8, kind::u8));
}

// A type's number within its kind.
WAVEMMA_HOST_DEVICE constexpr word number_in_kind(kind type) {
    return type == kind::tf32 ? 2 : type == kind::bf16 || type == kind::e5m2 || type == kind::i8;
}

// The PTX manual's instruction descriptor, for sums of 32 bits.
WAVEMMA_HOST_DEVICE constexpr word instruction(kind a, kind b, bool a_along_k, bool b_along_k,
                                               word rows, word cols) {
    return (is_integer(a) ? 2 : 1) << 4 | number_in_kind(a) << 7 | number_in_kind(b) << 10 |
           !a_along_k << 15 | !b_along_k << 16 | cols / 8 << 17 | rows / 16 << 24;
}

// Beside that, its descriptors of the 128-byte swizzle are wgmma's.
inline constexpr unsigned long long descriptor_version = 1ull << 46;

}  // namespace wavemma::detail::tcgen05

namespace wavemma::tensor_memory {

// Row i of a product is in lane i. A wave reaches only the 32 from `first_row()` on.
inline constexpr int rows = 128, wave_rows = 32;

WAVEMMA_DEVICE int first_row() { return shuffle(int(threadIdx.x / 32), 0) % 4 * wave_rows; }

// A column of tensor memory, and those after it.
struct columns {
    detail::word address;

    WAVEMMA_DEVICE columns operator+(int count) const { return {address + count}; }
};

// A block's share of tensor memory. It lives in shared memory. Every thread of the block calls
// `allocate` once, and `release` before it leaves; each is a barrier of the block.
template <int Columns>
class allocation {
    static_assert(Columns > 0 && Columns <= 512, "wavemma: tensor memory has 512 columns.");
    static constexpr int taken = Columns <= 32    ? 32
                                 : Columns <= 64  ? 64
                                 : Columns <= 128 ? 128
                                 : Columns <= 256 ? 256
                                                  : 512;

    detail::word address;

    WAVEMMA_DEVICE static void meet() {
        detail::tcgen05::fence_before_sync();
        synchronize_workgroup();
        detail::tcgen05::fence_after_sync();
    }

public:
    WAVEMMA_DEVICE columns allocate() {
        synchronize_wave();
        if (threadIdx.x < 32) {
            detail::tcgen05::allocate(address, taken);
            detail::tcgen05::relinquish();
        }
        meet();
        return {address};
    }

    WAVEMMA_DEVICE void release() {
        meet();
        if (threadIdx.x < 32) detail::tcgen05::deallocate(address, taken);
    }
};

// One thread starts sums = (accumulate ? sums : 0) + a * b, for shared tiles. Its products run in
// order. Leave all three alone until a `commit` has arrived.
template <class TileA, class TileB>
WAVEMMA_DEVICE void mma_async(columns sums, const TileA& a, const TileB& b, bool accumulate) {
    using namespace detail;
    using TypeA = typename TileA::element_type;
    constexpr kind of_a = element<TypeA>::id, of_b = element<typename TileB::element_type>::id;
    constexpr bool a_along_k = TileA::is_row_major, b_along_k = !TileB::is_row_major;
    static_assert(
        tcgen05::multiplies(of_a, of_b) && (sizeof(TypeA) == 2 || (a_along_k && b_along_k)),
        "wavemma: on " WAVEMMA_TARGET_NAME
        ", tensor memory takes f16 or bf16; or, with a row_major A and a col_major B, "
        "tf32, two 8-bit floats, or on sm_100a and sm_110a two 8-bit integers.");
    static_assert(TileA::rows == rows && TileA::cols == TileB::rows && TileB::cols % 16 == 0 &&
                      TileB::cols <= 256,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", tensor memory takes tiles of equal K: an A of 128 rows, and a B whose "
                  "columns are a multiple of 16 up to 256.");
    constexpr word instruction =
        tcgen05::instruction(of_a, of_b, a_along_k, b_along_k, rows, TileB::cols);
    const auto from_a = descriptor<a_along_k>(a, 0) | tcgen05::descriptor_version,
               from_b = descriptor<b_along_k>(b, 0) | tcgen05::descriptor_version;
    tcgen05::fence_after_sync();
    WAVEMMA_UNROLL
    for (int k = 0; k < TileA::cols; k += 32 / int(sizeof(TypeA)))
        tcgen05::multiply<of_a>(sums.address,
                                moved_by(from_a, descriptor_step<a_along_k, TileA>(k)),
                                moved_by(from_b, descriptor_step<b_along_k, TileB>(k)), instruction,
                                accumulate || k > 0);
}

// Arrives once at `done`, when all of this thread's products so far have finished.
WAVEMMA_DEVICE void commit(arrival done) { detail::tcgen05::commit(done.barrier); }

// A wave reads 16 rows of sums, from `row` on: its `first_row()`, or 16 more.
template <class Tile>
WAVEMMA_DEVICE void load(Tile& tile, columns from, int row) {
    using namespace detail;
    static_assert(
        Tile::cols % 16 == 0 && sizeof(typename Tile::element_type) == 4 &&
            is_same<typename Tile::map, typename register_tile<16, Tile::cols>::map>,
        "wavemma: tensor memory loads into a register_tile of float or int, with 16 rows and a multiple of 16 columns.");
    int words[Tile::cols / 16][8];
    tcgen05::fence_after_sync();
    WAVEMMA_UNROLL
    for (int block = 0; block < Tile::cols / 16; ++block)
        tcgen05::load_block(words[block], from.address + (row << 16) + 16 * block);
    tcgen05::wait_for_loads();
    tcgen05::fence_before_sync();
    WAVEMMA_UNROLL
    for (int slot = 0; slot < Tile::num_elements; ++slot) {
        hopper::pin(words[slot / 8][slot % 8]);
        tile.x[slot] = bit_cast<typename Tile::element_type>(words[slot / 8][slot % 8]);
    }
    mark_set(tile);
}

}  // namespace wavemma::tensor_memory

#include "../detail/restore_macros.hpp"
