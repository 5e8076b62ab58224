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
    }

    WAVEMMA_DEVICE bool start(const typename Inputs::walk&... walks) {
        adopt(typename first<sizeof...(Inputs)>::type{}, walks...);
        is_wide = ((walks.first.is_aligned() && has_wide_rows<Inputs>(walks.first.whole)) && ...);
        filled = 0;
        if constexpr (is_direct) {
            synchronize_shared();
            for (; filled < Stages - 1; ++filled) fill(shared().stages[(buffer + filled) % Stages]);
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
            fill(shared().stages[buffer > 0 ? buffer - 1 : Stages - 1]), ++filled;
        } else {
            if constexpr (Stages == 1) synchronize_shared();
            fill(own), ++filled;
            fetch();
            synchronize_shared();
        }
        own.apply(use);
        buffer = buffer + 1 < Stages ? buffer + 1 : 0;
    }

    template <class Work>
    WAVEMMA_DEVICE void in_turn(const Work& work) {
        work();
    }

    template <class Place, class Tile>
    WAVEMMA_DEVICE void store(const Place& to, const Tile& tile) {
        wavemma::store(to, tile);
    }

private:
    template <class Input>
    struct feed {
        using tile = typename Input::tile;
        using type = typename tile::element_type;
        using reader = tile_reader<tile, typename Input::layout, threads>;

        const tensor<const type>* whole;
        int row, col, batch, row_step, col_step, count, delay;
        typename reader::share held;

        WAVEMMA_DEVICE typename Input::walk walk() const {
            return {{*whole, row, col, batch}, row_step, col_step, count, delay};
        }

        WAVEMMA_DEVICE auto place(int step) const { return walk().template at<tile>(step); }

        // It touches nothing unless the tile `is_wanted`.
        WAVEMMA_DEVICE reader at(int step, bool is_wanted) const {
            const auto from = place(step);
            return {from.pointer(),
                    whole->stride,
                    {is_wanted ? from.rows_left() : 0, is_wanted ? from.cols_left() : 0}};
        }
    };

    static constexpr bool is_direct = Stages > 1 && (feed<Inputs>::reader::is_direct && ...);

    bundle<feed<Inputs>...> feeds;
    // The step whose tiles go to shared memory next, and the stage that is used next.
    int filled, buffer = 0;
    bool is_wide;

    WAVEMMA_DEVICE static memory& shared() { return dynamic_shared<memory>(); }

    // A reader counts a tile's bytes in 30 bits.
    template <class Input, class Type>
    WAVEMMA_DEVICE static bool has_wide_rows(const tensor<Type>& whole) {
        constexpr size_t lines =
            is_same<typename Input::layout, row_major> ? Input::tile::rows : Input::tile::cols;
        return whole.cols * sizeof(Type) % 16 == 0 &&
               whole.stride <= (1 << 30) / lines / sizeof(Type);
    }

    template <int... Indices>
    WAVEMMA_DEVICE void adopt(sequence<Indices...>, const typename Inputs::walk&... walks) {
        const auto take = [](auto& to, const auto& from) WAVEMMA_INLINE {
            to.whole = &from.first.whole, to.row = from.first.row, to.col = from.first.col,
            to.batch = from.first.batch;
            to.row_step = from.row_step, to.col_step = from.col_step, to.count = from.count,
            to.delay = from.delay;
        };
        (take(member_at<Indices>(feeds), walks), ...);
    }

    WAVEMMA_DEVICE void fetch() {
        feeds.each([&](auto, auto& it) WAVEMMA_INLINE {
            it.at(filled, is_wide && it.walk().has(filled)).fetch(it.held);
        });
    }

    WAVEMMA_DEVICE void fill(stage& to) {
        if (is_wide) {
            feeds.each([&](auto index, auto& it) WAVEMMA_INLINE {
                if constexpr (!is_direct)
                    it.at(filled, true).store(member_at<index.value>(to), it.held);
                else if (it.walk().has(filled))
                    it.at(filled, true).copy_async(member_at<index.value>(to));
            });
        } else {
            feeds.each([&](auto index, auto& it) WAVEMMA_INLINE {
                if (it.walk().has(filled))
                    copy_by_elements<threads>(member_at<index.value>(to), it.place(filled),
                                              int(threadIdx.x));
            });
        }
        if constexpr (is_direct) commit_copies();
    }
};

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
