// The pipeline in which every wave loads: by cp.async or loads to LDS where the target has them,
// and else through registers. A producer wave would hold as many registers as one that multiplies.
#pragma once

#include "../detail/hide_macros.hpp"

#include "shared_tile.hpp"
#include "stage.hpp"
#include "tensor_access.hpp"
#include "tile_reader.hpp"

namespace wavemma::detail {

template <int Waves, int Stages, class... Inputs>
class copy_pipeline {
public:
    static constexpr int threads = Waves * wave_size;
    using stage = bundle<typename Inputs::tile...>;

    struct memory {
        stage stages[Stages];
    };

    template <class Body>
    WAVEMMA_DEVICE static void run(const Body& body) {
        copy_pipeline stages;
        body(stages);
        if constexpr (is_direct) wait_for_copies();
    }

    WAVEMMA_DEVICE bool start(const typename Inputs::walk&... walks) {
        adopt(typename first<sizeof...(Inputs)>::type{}, walks...);
        is_wide = (has_wide_rows<typename Inputs::tile>(walks.first) && ...);
        if constexpr (is_direct) {
            // The last steps before this filled their stages with zeros, to spare a branch.
            wait_for_copies();
            synchronize_shared();
            for (int i = 0; i < Stages - 1; ++i) fill(shared().stages[(buffer + i) % Stages]);
        } else {
            fetch();
        }
        return true;
    }

    template <class Use>
    WAVEMMA_DEVICE void next(const Use& use) {
        stage& own = shared().stages[buffer];
        if constexpr (is_direct) {
            wait_for_copies<Stages - 2>();
            synchronize_shared();
            fill(shared().stages[buffer > 0 ? buffer - 1 : Stages - 1]);
        } else {
            if constexpr (Stages == 1) synchronize_shared();
            fill(own);
            fetch();
            synchronize_shared();
        }
        own.apply(use);
        buffer = buffer + 1 < Stages ? buffer + 1 : 0;
    }

    // Ping-pong: of the two waves on one of AMD's SIMDs, the one that multiplies goes first, and
    // the other's arithmetic fills its gaps.
    template <class Work>
    WAVEMMA_DEVICE void in_turn(const Work& work) {
        if constexpr (Waves > 4) set_priority<1>();
        work();
        if constexpr (Waves > 4) set_priority<0>();
    }

    template <class Place, class Tile>
    WAVEMMA_DEVICE void store(const Place& to, const Tile& tile) {
        wavemma::store(to, tile);
    }

private:
    template <class Input>
    struct feed {
        using tile = typename Input::tile;
        using reader = tile_reader<tile, typename Input::layout, threads>;

        // From the tile that goes to shared memory next.
        rest_of<Input> rest;
        step distance;
        // Those of the walk's steps that have gone by; it is negative during the delay.
        int passed, count;
        typename reader::share held;

        WAVEMMA_DEVICE void adopt(const typename Input::walk& walk) {
            rest = walk.first;
            distance = {walk.row_step * tile::rows, walk.col_step * tile::cols};
            passed = -walk.delay, count = greatest(walk.count, 0);
        }

        WAVEMMA_DEVICE bool is_wanted() const { return unsigned(passed) < unsigned(count); }

        // It touches nothing unless it `is_open`.
        WAVEMMA_DEVICE reader opened(bool is_open) const {
            constexpr bool is_a = is_same<typename tile::role, matrix_a>;
            return {rest.first,
                    rest.stride,
                    {is_open || is_a ? rest.rows : 0, is_open || !is_a ? rest.cols : 0}};
        }

        WAVEMMA_DEVICE void advance() {
            if (passed++ >= 0) rest.advance(distance);
        }
    };

    static constexpr bool is_direct = Stages > 1 && (feed<Inputs>::reader::is_direct && ...);

    bundle<feed<Inputs>...> feeds;
    // The stage that is used next.
    int buffer = 0;
    bool is_wide;

    WAVEMMA_DEVICE static memory& shared() { return dynamic_shared<memory>(); }

    template <int... Indices>
    WAVEMMA_DEVICE void adopt(sequence<Indices...>, const typename Inputs::walk&... walks) {
        (member_at<Indices>(feeds).adopt(walks), ...);
    }

    WAVEMMA_DEVICE void fetch() {
        feeds.each([&](auto, auto& it)
                       WAVEMMA_INLINE { it.opened(is_wide && it.is_wanted()).fetch(it.held); });
    }

    WAVEMMA_DEVICE void fill(stage& to) {
        if (__builtin_expect(is_wide, true)) {
            feeds.each([&](auto index, auto& it) WAVEMMA_INLINE {
                if constexpr (is_direct)
                    it.opened(it.is_wanted()).copy_async(member_at<index.value>(to));
                else
                    it.opened(true).store(member_at<index.value>(to), it.held);
            });
        } else {
            feeds.each([&](auto index, auto& it) WAVEMMA_INLINE {
                if (it.is_wanted())
                    copy_by_elements<threads>(member_at<index.value>(to), it.rest,
                                              int(threadIdx.x));
            });
        }
        feeds.each([](auto, auto& it) WAVEMMA_INLINE { it.advance(); });
        if constexpr (is_direct) commit_copies();
    }
};

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
