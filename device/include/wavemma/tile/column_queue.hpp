// Stores of a warp group's accumulators to a column-major matrix.
#pragma once

#include "../detail/hide_macros.hpp"

#include "tensor_copy.hpp"
#include "warp_group.hpp"

namespace wavemma {

// As a store_queue, but one to a warp group, since it takes the rows of all four waves to fill a
// line. The map's box has `cols` lines.
template <class Type, int Buffers = 2>
class column_queue {
public:
    static constexpr int cols = store_queue<Type>::cols;

    // Its barrier, which is apart so that it need not take the 1024 bytes of a tile's alignment.
    class meeting {
    public:
        // One thread calls it, before the workgroup's first barrier.
        WAVEMMA_DEVICE void init() {
            detail::hopper::barrier_init(detail::hopper::shared_address(&state), warp_group::waves);
        }

    private:
        friend column_queue;

        WAVEMMA_DEVICE void attend(int parity) {
            synchronize_wave();
            if (lane_id() == 0)
                detail::hopper::barrier_arrive(detail::hopper::shared_address(&state));
            detail::hopper::barrier_wait(detail::hopper::shared_address(&state), parity);
        }

        unsigned long long state;
    };

    // Every lane of the group calls it, with its wave's piece and that piece's origin. `turn`
    // counts the calls, modulo `Buffers`. Call store_queue's `drain` before leaving the kernel.
    template <class Fragment>
    WAVEMMA_DEVICE void store(const tensor_map& map, const Fragment& piece, tile_origin origin,
                              int turn, meeting& group) {
        buffer& staging = buffers[turn];
        const int wave = warp_group::wave();
        if (wave == 0 && elect_one()) detail::hopper::wait_for_store_reads<Buffers - 1>();
        group.attend(0);
        write(staging, piece, 16 * wave);
        detail::hopper::fence_for_async_reads();
        group.attend(1);
        if (wave == 0 && elect_one()) {
            WAVEMMA_UNROLL
            for (int box = 0; box < buffer::boxes; ++box)
                detail::hopper::store_box(
                    &map, origin.row + box * buffer::box_length, origin.col, origin.batch,
                    detail::hopper::shared_address(staging.data) + box * cols * 128);
            detail::hopper::commit_stores();
        }
    }

private:
    using buffer = shared_tile<warp_group::rows, cols, Type, col_major>;

    template <class Fragment>
    WAVEMMA_DEVICE static void write(buffer& staging, const Fragment& piece, int top) {
        static_assert(
            detail::is_same<typename Fragment::map, typename warp_group::sum<cols, Type>::map> &&
                detail::is_same<typename Fragment::element_type, Type> && sizeof(Type) > 1,
            "wavemma: on " WAVEMMA_TARGET_NAME
            ", a column_queue<T> takes accumulators of T, of 16 bits or more, "
            "that are 16 rows by 128 bytes.");
        if constexpr (sizeof(Type) == 2) {
            detail::store_as_matrices(staging, piece, top);
        } else {
            WAVEMMA_UNROLL
            for (int slot = 0; slot < Fragment::num_elements; ++slot)
                staging(top + Fragment::row(slot), Fragment::col(slot)) = piece.x[slot];
        }
    }

    buffer buffers[Buffers];
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
