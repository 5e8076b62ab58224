// Stores of a wave's accumulators to a row-major matrix that TMA cannot address.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../load_store.hpp"
#include "hopper.hpp"

namespace wavemma {

// What lies to one side of a piece.
enum class beside {
    nothing,
    queued,   // the piece that this queue took last, or takes next
    overlap,  // a piece of another queue's, which has `overlap_cols` columns in common with it
};

// L2 takes several times as long over part of a 32-byte sector as over all of it. So each row is
// staged as far into a sector as it starts in memory, leaves in whole sectors, and what is left
// over waits for the next piece. It lives in shared memory, one to a wave.
template <class Type>
class line_queue {
    static constexpr unsigned size = sizeof(Type), sector = 32, line = 128;

public:
    // Pieces are up to `cols` wide, in multiples of `overlap_cols`.
    static constexpr int cols = line / size, overlap_cols = sector / size;

    // Every lane calls it, with the pieces of 16 rows from left to right.
    template <class Fragment>
    WAVEMMA_DEVICE void store(Type* data, const Fragment& piece, size_t stride, bounds edge,
                              beside left = beside::nothing, beside right = beside::nothing) {
        static_assert(
            detail::is_same<typename Fragment::map,
                            typename fragment<accumulator, 16, Fragment::cols, 16, Type>::map> &&
                detail::is_same<typename Fragment::element_type, Type> && Fragment::cols <= cols &&
                Fragment::cols % overlap_cols == 0,
            "wavemma: on " WAVEMMA_TARGET_NAME
            ", a line_queue<T> takes accumulators of T "
            "that are 16 rows by 32, 64, 96 or 128 bytes.");
        // Otherwise all that depends on the lane is kept in registers through the caller's loops.
        int lane = lane_id();
        detail::hopper::pin(lane);
        const bool is_wanted = edge.cols > (left == beside::overlap ? overlap_cols : 0);
        const beside after = edge.cols > Fragment::cols ? right : beside::nothing;
        const place at{data,
                       stride,
                       lane & 31u,
                       is_wanted ? unsigned(detail::clamped(edge.rows, 16)) : 0,
                       detail::clamped(edge.cols, Fragment::cols) * size,
                       left == beside::queued};

        char* const carried = staged[at.lane / 2] + at.lane % 2 * 16;
        // The sector that is left over moves as a whole, so all of it is given a value.
        detail::store_chunk(carried + Fragment::cols * size, vector{});
        synchronize_wave();
        stage(at, piece);
        synchronize_wave();
        // A sector that both sides of an overlap hold in full is the right one's.
        send_sectors(at, at.length - (after == beside::overlap));
        if (left == beside::nothing) send_part(at, false);
        if (after == beside::nothing) send_part(at, true);
        const vector left_over = detail::load_chunk<vector>(carried + Fragment::cols * size);
        synchronize_wave();
        detail::store_chunk(carried, left_over);
    }

private:
    using vector = detail::chunk<16, 16>;

    struct place {
        Type* data;
        size_t stride;
        unsigned lane, rows, length;  // the length is in bytes
        bool has_carry;

        // How far into a sector the row starts.
        WAVEMMA_DEVICE unsigned shift(unsigned row) const {
            return (unsigned(reinterpret_cast<size_t>(data)) + row * unsigned(stride) * size) %
                   sector;
        }
    };

    template <class Fragment>
    WAVEMMA_DEVICE void stage(const place& at, const Fragment& piece) {
        // As F::row and F::col, but from the pinned lane.
        const detail::step own =
            detail::position_of<typename Fragment::map, detail::part::lanes>(at.lane);
        WAVEMMA_UNROLL
        for (int slot = 0; slot < Fragment::num_elements; ++slot) {
            const detail::step on =
                detail::position_of<typename Fragment::map, detail::part::slots>(slot);
            const unsigned row = own.row + on.row;
            Type* const first = reinterpret_cast<Type*>(staged[row] + at.shift(row)) + own.col;
            first[on.col] = piece.x[slot];
        }
    }

    // Those that end within `length` bytes of the piece's start.
    WAVEMMA_DEVICE void send_sectors(const place& at, unsigned length) const {
        const unsigned byte = at.lane % 8 * 16, first = byte / sector * sector;
        char* to = reinterpret_cast<char*>(at.data + at.lane / 8 * at.stride) + byte;
        WAVEMMA_UNROLL
        for (unsigned top = 0; top < 16; top += 4, to += 4 * size * at.stride) {
            const unsigned row = top + at.lane / 8, shift = at.shift(row);
            if (row < at.rows && (at.has_carry || first >= shift) &&
                first + sector <= shift + length)
                detail::store_chunk(to - shift, detail::load_chunk<vector>(staged[row] + byte));
        }
    }

    // Of each row, the sector that the piece's start cuts, or its end.
    WAVEMMA_DEVICE void send_part(const place& at, bool at_end) const {
        constexpr unsigned together = 32 / overlap_cols;
        char* to = reinterpret_cast<char*>(at.data + at.lane / overlap_cols * at.stride);
        WAVEMMA_UNROLL
        for (unsigned top = 0; top < 16; top += together, to += together * size * at.stride) {
            const unsigned row = top + at.lane / overlap_cols, shift = at.shift(row);
            const unsigned byte = (at_end ? (shift + at.length) / sector * sector : 0) +
                                  at.lane % overlap_cols * size;
            if (row < at.rows && (at_end || shift > 0) && (at.has_carry || byte >= shift) &&
                byte < shift + at.length)
                *reinterpret_cast<Type*>(to + int(byte - shift)) =
                    *reinterpret_cast<const Type*>(staged[row] + byte);
        }
    }

    alignas(16) char staged[16][line + sector];
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
