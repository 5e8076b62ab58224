// Hopper's pipeline: a producer wave fills the stages by TMA, and mbarriers hand them over.
#pragma once

#include "../detail/hide_macros.hpp"

#include "ring.hpp"
#include "stage.hpp"
#include "tensor_access.hpp"
#include "tensor_copy.hpp"

namespace wavemma::detail {

template <int Waves, int Stages, class... Inputs>
struct tma_pipeline {
    static constexpr int groups = Waves / warp_group::waves;
    static constexpr int threads = (groups + 1) * warp_group::threads;
    static_assert(Waves % warp_group::waves == 0 && groups <= 4,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a pipeline has 4, 8, 12 or 16 waves, since four multiply together.");

    // The swizzle goes by the address.
    template <class Tile>
    struct alignas(1024) slot {
        Tile tile;
    };
    using stage = bundle<slot<typename Inputs::tile>...>;

    struct memory {
        stage stages[Stages];
        // Its size is the same for every type.
        store_queue<float> outputs[Waves];
        ring<Stages> barriers;
        ring<1> turns[groups];
    };

    struct role {
        memory& shared;
        ring_position<Stages> position;
    };

    struct producer : role {
        template <class Input>
        static constexpr bool has_boxes =
            is_boxed<typename Input::tile> &&
            is_same<typename Input::layout, typename Input::tile::layout> &&
            tile_places<typename Input::tile>::lines % tensor<char>::load_lines == 0;

        template <class Tile, class Place>
        WAVEMMA_DEVICE static void start_boxes(Tile& tile, const Place& from, arrival done) {
            using places = tile_places<Tile>;
            constexpr int lines = tensor<char>::load_lines, length = 128 / places::bytes;
            const word first = hopper::shared_address(tile.data);
            WAVEMMA_UNROLL
            for (int box = 0; box < places::length / length * (places::lines / lines); ++box)
                hopper::load_box(first + box * lines * 128, from.whole.load_map,
                                 from.position() + box / (places::lines / lines) * length,
                                 from.line() + box % (places::lines / lines) * lines, from.batch,
                                 done.barrier, hopper::l2_policy(false));
        }

        WAVEMMA_DEVICE bool start(const typename Inputs::walk&... walks) {
            const int steps = steps_in(walks...);
            const bool by_tma = ((has_boxes<Inputs> && walks.first.has_maps()) && ...);
            _Pragma("unroll 1") for (int step = 0; step < steps; ++step, this->position.advance()) {
                this->shared.barriers.acquire(this->position);
                fill(typename first<sizeof...(Inputs)>::type{}, step, by_tma, walks...);
            }
            return false;
        }

        template <int... Indices>
        WAVEMMA_DEVICE void fill(sequence<Indices...>, int step, bool by_tma,
                                 const typename Inputs::walk&... walks) {
            stage& to = this->shared.stages[this->position.stage];
            if (!by_tma) {
                ((walks.has(step) ? copy_by_elements<32>(
                                        member_at<Indices>(to).tile,
                                        walks.template at<typename Inputs::tile>(step), lane_id())
                                  : void()),
                 ...);
                hopper::fence_for_async_reads();
                synchronize_wave();
            }
            if (!elect_one()) return;
            const int bytes =
                ((by_tma && walks.has(step) ? int(sizeof(typename Inputs::tile)) : 0) + ...);
            const arrival done = this->shared.barriers.expect(this->position, bytes);
            if constexpr ((has_boxes<Inputs> && ...))
                ((by_tma && walks.has(step)
                      ? start_boxes(member_at<Indices>(to).tile,
                                    walks.template at<typename Inputs::tile>(step), done)
                      : void()),
                 ...);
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
            constexpr int cols = 128 / sizeof(Type);
            if constexpr (is_same<Layout, row_major> && sizeof(Type) > 1 &&
                          !is_same<Type, const Type> && Tile::rows == 16 &&
                          Tile::cols % cols == 0 &&
                          is_same<typename Tile::map,
                                  typename register_tile<16, Tile::cols>::map>) {
                // TMA writes whole 16 bytes, past a row's end too.
                if (to.has_maps() && to.whole.cols * sizeof(Type) % 16 == 0) {
                    auto& queue = reinterpret_cast<store_queue<Type>&>(
                        this->shared.outputs[group * warp_group::waves + warp_group::wave()]);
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
            store_queue<float>::drain();
        }
    }
};

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
