// How a pipeline with a producer wave fills its stages and stores its results, by TMA.
#pragma once

#include "../detail/hide_macros.hpp"

#include "ring.hpp"
#include "stage.hpp"
#include "tensor_access.hpp"
#include "tensor_copy.hpp"

namespace wavemma::detail {

// The swizzle goes by the address.
template <class Tile>
struct alignas(1024) tma_slot {
    Tile tile;
};

template <int Stages, class... Inputs>
struct tma_loader {
    using stage = bundle<tma_slot<typename Inputs::tile>...>;

    // One wave calls it, and so fills a stage for each step of the walks.
    WAVEMMA_DEVICE static void load(stage (&stages)[Stages], ring<Stages>& barriers,
                                    ring_position<Stages>& position,
                                    const typename Inputs::walk&... walks) {
        const int steps = steps_in(walks...);
        const bool by_tma = ((has_boxes<Inputs> && walks.first.has_maps()) && ...);
        _Pragma("unroll 1") for (int step = 0; step < steps; ++step, position.advance()) {
            barriers.acquire(position);
            fill(typename first<sizeof...(Inputs)>::type{}, stages[position.stage], barriers,
                 position, step, by_tma, walks...);
        }
    }

private:
    template <int... Indices>
    WAVEMMA_DEVICE static void fill(sequence<Indices...>, stage& to, ring<Stages>& barriers,
                                    ring_position<Stages> position, int step, bool by_tma,
                                    const typename Inputs::walk&... walks) {
        if (!by_tma) {
            ((walks.has(step)
                  ? copy_by_elements<32>(
                        member_at<Indices>(to).tile,
                        rest_of<Inputs>(walks.template at<typename Inputs::tile>(step)), lane_id())
                  : void()),
             ...);
            hopper::fence_for_async_reads();
            synchronize_wave();
        }
        if (!elect_one()) return;
        const int bytes =
            ((by_tma && walks.has(step) ? int(sizeof(typename Inputs::tile)) : 0) + ...);
        const arrival done = barriers.expect(position, bytes);
        if constexpr ((has_boxes<Inputs> && ...))
            ((by_tma && walks.has(step)
                  ? load_async(member_at<Indices>(to).tile,
                               walks.template at<typename Inputs::tile>(step), done)
                  : void()),
             ...);
    }
};

// Stores a wave's tile through its `room`, whose size suits every type, if TMA can. `pieces` counts
// those that it has taken.
template <class Type, class Layout, class Tile>
WAVEMMA_DEVICE void store_through([[maybe_unused]] store_queue<float>& room,
                                  [[maybe_unused]] int& pieces, tensor_place<Type, Layout> to,
                                  const Tile& tile) {
    constexpr int cols = 128 / sizeof(Type);
    if constexpr (is_same<Layout, row_major> && sizeof(Type) > 1 && !is_same<Type, const Type> &&
                  Tile::rows == 16 && Tile::cols % cols == 0 &&
                  is_same<typename Tile::map, typename register_tile<16, Tile::cols>::map>) {
        // TMA writes whole 16 bytes, past a row's end too.
        if (to.has_maps() && to.whole.cols * sizeof(Type) % 16 == 0) {
            auto& queue = reinterpret_cast<store_queue<Type>&>(room);
            static_for<Tile::cols / cols>([&](auto i) WAVEMMA_INLINE {
                queue.store(reinterpret_cast<const tensor_map&>(to.whole.store_map),
                            convert<Type>(slice<16, cols, 0, i.value * cols>(tile)),
                            {to.row, to.col + i.value * cols, to.batch}, pieces++ & 1);
            });
            return;
        }
    }
    wavemma::store(to, tile);
}

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
