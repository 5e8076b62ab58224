// The pipeline from Hopper on: a producer wave fills the stages by TMA, and mbarriers hand them
// over.
#pragma once

#include "../detail/hide_macros.hpp"

#include "tma_transfers.hpp"
#include "warp_group_roles.hpp"

namespace wavemma::detail {

template <int Waves, int Stages, class... Inputs>
struct tma_pipeline {
    static constexpr int groups = Waves / warp_group::waves;
    static constexpr int threads = (groups + 1) * warp_group::threads;
    static_assert(Waves % warp_group::waves == 0 && groups <= 4,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a pipeline has 4, 8, 12 or 16 waves, since four multiply together.");

    using loader = tma_loader<Stages, Inputs...>;

    struct memory {
        typename loader::stage stages[Stages];
        conditional_t<has_store_queues, store_queue<float>, char> outputs[Waves];
        ring<Stages> barriers;
        ring<1> turns[groups];
    };

    struct role {
        memory& shared;
        ring_position<Stages> position;
    };

    struct producer : role {
        WAVEMMA_DEVICE bool start(const typename Inputs::walk&... walks) {
            loader::load(this->shared.stages, this->shared.barriers, this->position, walks...);
            return false;
        }

        template <class Use>
        WAVEMMA_DEVICE void next(const Use&) {}
        template <class Work>
        WAVEMMA_DEVICE void in_turn(const Work&) {}
        template <class Place, class Tile>
        WAVEMMA_DEVICE void store(const Place&, const Tile&) {}
    };

    struct consumer : role {
        int group;
        // The first group's turn has come before it begins.
        ring_position<1> turn{0, group > 0};
        int pieces = 0;

        WAVEMMA_DEVICE bool start(const typename Inputs::walk&...) { return true; }

        template <class Use>
        WAVEMMA_DEVICE void next(const Use& use) {
            this->shared.barriers.wait(this->position);
            this->shared.stages[this->position.stage].apply(
                [&](const auto&... slots) { use(slots.tile...); });
            synchronize_wave();
            this->shared.barriers.release(this->position);
            this->position.advance();
        }

        template <class Work>
        WAVEMMA_DEVICE void in_turn(const Work& work) {
            if constexpr (groups > 1) this->shared.turns[group].acquire(turn), turn.advance();
            work();
            if constexpr (groups > 1)
                this->shared.turns[group + 1 < groups ? group + 1 : 0].release({});
        }

        template <class Type, class Layout, class Tile>
        WAVEMMA_DEVICE void store(tensor_place<Type, Layout> to, const Tile& tile) {
            if constexpr (has_store_queues)
                store_through(this->shared.outputs[group * warp_group::waves + warp_group::wave()],
                              pieces, to, tile);
            else
                wavemma::store(to, tile);
        }
    };

    template <class Body>
    WAVEMMA_DEVICE static void run(const Body& body) {
        memory& shared = dynamic_shared<memory>();
        if (threadIdx.x == 0) {
            shared.barriers.init(Waves);
            for (ring<1>& turn : shared.turns) turn.init(warp_group::waves);
        }
        synchronize_workgroup();
        // The producer's group comes last, and hands most of its registers to the others.
        const int group = warp_group::index();
        if (group == groups) {
            if constexpr (groups > 1) warp_group::lower_registers<groups == 2 ? 40 : 32>();
            producer stages{{shared, {}}};
            if (warp_group::wave() == 0) body(stages);
        } else {
            if constexpr (groups > 1)
                warp_group::raise_registers<groups == 2 ? 232 : groups == 3 ? 160 : 112>();
            consumer stages{{shared, {}}, group};
            body(stages);
            if constexpr (has_store_queues) store_queue<float>::drain();
        }
    }
};

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
