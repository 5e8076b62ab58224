// Warp groups: four consecutive waves that multiply shared tiles together (wgmma).
#pragma once

#include "../detail/hide_macros.hpp"

#include "descriptor.hpp"
#include "shared_tile.hpp"
#include "sparse_tile.hpp"
#include "warp_group_roles.hpp"

namespace wavemma::detail {

template <kind KindA, kind KindB, int Width>
struct warp_group_instruction;

}  // namespace wavemma::detail

#if !defined(WAVEMMA_EMULATOR)
#include "../generated/warp_group.hpp"
#endif

namespace wavemma::warp_group {

inline constexpr int rows = 64;

// One wave's 16 rows of the group's sum: an ordinary accumulator.
template <int Cols, class Type = float>
using sum = fragment<accumulator, 16, Cols, 16, Type>;

// Starts total = (accumulate ? total : 0) + (64 rows of `a` from `row`) * (the first columns of
// `b`). Leave `total`, and both tiles, alone until `wait` says that it is done. With `later_bytes`,
// the tiles are those so much further on, as in a later stage of a ring; that takes fewer
// instructions.
template <class Accumulator, class TileA, class TileB>
WAVEMMA_DEVICE void mma_async(Accumulator& total, const TileA& a, int row, const TileB& b,
                              bool accumulate, unsigned later_bytes = 0) {
    using TypeA = typename TileA::element_type;
    constexpr bool a_along_k = TileA::is_row_major, b_along_k = !TileB::is_row_major;
    constexpr int depth = 32 / int(sizeof(TypeA));
    static_assert(TileA::cols == TileB::rows && TileB::cols >= Accumulator::cols &&
                      Accumulator::rows == 16 && Accumulator::cols % 16 == 0 &&
                      Accumulator::cols <= 384,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", mma_async needs tiles of equal K, and a "
                  "warp_group::sum no wider than B: a multiple of 16 up to 384.");
    static_assert(sizeof(TypeA) == 2 || (a_along_k && b_along_k),
                  "wavemma: " WAVEMMA_TARGET_NAME
                  " transposes only 16-bit tiles. Make A row_major and "
                  "B col_major.");
    // An accumulator that is wider than any instruction takes two.
    constexpr int left = Accumulator::cols > 256 ? 128 : Accumulator::cols,
                  right = Accumulator::cols - left;
    constexpr auto of_a = detail::element<TypeA>::id,
                   of_b = detail::element<typename TileB::element_type>::id;

    const auto from_a = detail::descriptor<a_along_k>(a, row),
               from_b = detail::descriptor<b_along_k>(b, 0);
    WAVEMMA_UNROLL
    for (int slot = 0; slot < Accumulator::num_elements; ++slot) detail::hopper::pin(total.x[slot]);
    detail::hopper::multiply_fence();
    WAVEMMA_UNROLL
    for (int k = 0; k < TileA::cols; k += depth) {
        const auto at_a = detail::moved_by(
                       from_a, later_bytes / 16 + detail::descriptor_step<a_along_k, TileA>(k)),
                   at_b = detail::moved_by(
                       from_b, later_bytes / 16 + detail::descriptor_step<b_along_k, TileB>(k));
        detail::warp_group_instruction<of_a, of_b, left>::template issue<!a_along_k, !b_along_k>(
            total.x, at_a, at_b, accumulate || k > 0);
        if constexpr (right > 0)
            detail::warp_group_instruction<of_a, of_b, right>::template issue<!a_along_k,
                                                                              !b_along_k>(
                total.x + left / 2, at_a, at_b + detail::bytes_before<b_along_k, TileB>(left) / 16,
                accumulate || k > 0);
    }
    detail::hopper::multiply_commit();
}

// The same for an `a` of which each wave holds its 16 rows, and for the columns of `b` from `col`
// on and its rows from `first_k` on. `a` is a matrix_a fragment in operand_order, and must not
// change until the wait either.
template <class Accumulator, class FragmentA, class TileB,
          detail::when<detail::is_fragment<FragmentA>> = 0>
WAVEMMA_DEVICE void mma_async(Accumulator& total, const FragmentA& a, const TileB& b, int col,
                              bool accumulate, int first_k = 0) {
    using TypeA = typename FragmentA::element_type;
    constexpr bool b_along_k = !TileB::is_row_major;
    constexpr int depth = 32 / int(sizeof(TypeA)), steps = FragmentA::cols / depth;
    static_assert(
        FragmentA::rows == 16 && FragmentA::cols <= TileB::rows && FragmentA::cols % depth == 0 &&
            FragmentA::map::run * sizeof(TypeA) == 4 && Accumulator::rows == 16 &&
            Accumulator::cols % 16 == 0 && Accumulator::cols <= 256 &&
            (sizeof(TypeA) == 2 || b_along_k),
        "wavemma: on " WAVEMMA_TARGET_NAME
        ", mma_async takes from registers 16 rows in operand_order, with a multiple of 32 bytes of B's K, into a "
        "multiple of 16 columns up to 256. Only a 16-bit B may be row_major.");
    using instruction =
        detail::warp_group_instruction<detail::element<TypeA>::id,
                                       detail::element<typename TileB::element_type>::id,
                                       Accumulator::cols>;

    // A lane's slots go along K for its upper row, and then for its lower.
    int words[steps][4];
    WAVEMMA_UNROLL
    for (int i = 0; i < 4 * steps; ++i) {
        const int word = i % 2 * 2 * steps + i / 2;
        detail::copy_bytes<4>(&words[i / 4][i % 4], a.x + word * FragmentA::map::run);
        detail::hopper::pin(words[i / 4][i % 4]);
    }
    const auto from_b = detail::descriptor<b_along_k>(b, col);
    WAVEMMA_UNROLL
    for (int slot = 0; slot < Accumulator::num_elements; ++slot) detail::hopper::pin(total.x[slot]);
    detail::hopper::multiply_fence();
    WAVEMMA_UNROLL
    for (int step = 0; step < steps; ++step)
        instruction::template issue_from_registers<!b_along_k>(
            total.x, words[step],
            from_b + detail::descriptor_step<b_along_k, TileB>(first_k + step * depth),
            accumulate || step > 0);
    detail::hopper::multiply_commit();
}

// The same for a sparse `a`, whose accumulators are at most 256 wide. It reads its indices from a
// register for as long as it runs, so wait for it before a loop comes back to the same call.
template <class Accumulator, class Type, class TileB>
WAVEMMA_DEVICE void mma_async(Accumulator& total, const sparse_tile<Type>& a, const TileB& b,
                              bool accumulate) {
    using detail::word;
    constexpr bool b_along_k = !TileB::is_row_major;
    constexpr int half = sparse_tile<Type>::cols / 2;
    static_assert(
        TileB::rows == 2 * half && TileB::cols >= Accumulator::cols && Accumulator::rows == 16 &&
            Accumulator::cols % 16 == 0 && Accumulator::cols <= 256 &&
            (sizeof(Type) == 2 || b_along_k),
        "wavemma: on " WAVEMMA_TARGET_NAME
        ", a sparse mma_async needs a B of 128 bytes of K, col_major if it has 8 bits, and a "
        "warp_group::sum no wider than B: a multiple of 16 up to 256.");
    using instruction =
        detail::warp_group_instruction<detail::element<Type>::id,
                                       detail::element<typename TileB::element_type>::id,
                                       Accumulator::cols>;

    // A 16-bit instruction reads the indices of half of the lanes, so one register serves both.
    const unsigned lane = lane_id(), row = threadIdx.x / 32 % waves * 16 + lane / 4;
    word indices[2];
    if constexpr (sizeof(Type) == 2) {
        const auto* from = reinterpret_cast<const unsigned short*>(a.indices) + row * 4 + lane % 4;
        indices[0] = indices[1] = from[0] | word(from[8 * 4]) << 16;
    } else {
        const auto* from =
            reinterpret_cast<const word*>(a.indices[row + lane % 2 * 8]) + lane / 2 % 2;
        indices[0] = from[0], indices[1] = from[2];
    }
    // One lane releases the tile for all, so every lane's read must come before that.
    synchronize_wave();

    // With no swizzle, the distances are from run to run and from eight rows to the next.
    constexpr unsigned long long next_run = sizeof(a.values[0]) / 16, eight_rows = 8;
    const auto from_a = eight_rows << 32 | next_run << 16 |
                        detail::hopper::shared_address(a.values) % (1 << 18) / 16;
    const auto from_b = detail::descriptor<b_along_k>(b, 0);
    WAVEMMA_UNROLL
    for (int slot = 0; slot < Accumulator::num_elements; ++slot) detail::hopper::pin(total.x[slot]);
    detail::hopper::multiply_fence();
    instruction::template issue_sparse<0, !b_along_k>(total.x, from_a, from_b, indices[0],
                                                      accumulate);
    instruction::template issue_sparse<sizeof(Type) == 2, !b_along_k>(
        total.x, from_a + 2 * next_run, from_b + detail::descriptor_step<b_along_k, TileB>(half),
        indices[1], true);
    detail::hopper::multiply_commit();
}

// Waits until at most `Pending` of this wave's mma_async calls are unfinished.
template <int Pending>
WAVEMMA_DEVICE void wait() {
    detail::hopper::multiply_wait<Pending>();
}

// Waits for them all, after which `total` may be read.
template <class Accumulator>
WAVEMMA_DEVICE void wait_for(Accumulator& total) {
    wait<0>();
    WAVEMMA_UNROLL
    for (int slot = 0; slot < Accumulator::num_elements; ++slot) detail::hopper::pin(total.x[slot]);
}

// `Cols` columns of a wave's accumulator, from `first` on. Both are multiples of 16, and `first`
// must be a constant once loops are unrolled.
template <int Cols, class Accumulator>
WAVEMMA_DEVICE auto columns(const Accumulator& total, int first) {
    sum<Cols, typename Accumulator::element_type> part;
    WAVEMMA_UNROLL
    for (int slot = 0; slot < Cols / 2; ++slot) part.x[slot] = total.x[first / 2 + slot];
    return part;
}

}  // namespace wavemma::warp_group

#include "../detail/restore_macros.hpp"
