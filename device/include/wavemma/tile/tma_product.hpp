// A product_pipeline with a producer wave, whose accumulators are in registers.
#pragma once

#include "../detail/hide_macros.hpp"

#include "main_loop.hpp"
#include "tma_pipeline.hpp"

namespace wavemma::detail {

template <int Waves, class Left, class Right>
struct tma_product {
    static constexpr int stages = greatest(1, tma_stages<Waves, Left, Right>);
    using base = tma_pipeline<Waves, stages, Left, Right>;
    using grid = wave_grid<Left::tile::rows, Right::tile::cols, Waves>;
    static constexpr int threads = base::threads;
    static constexpr launch_shape launch{threads, sizeof(typename base::memory)};
    static_assert(
        tma_stages<Waves, Left, Right> > 0,
        "wavemma: one stage of this pipeline needs more shared memory than " WAVEMMA_TARGET_NAME
        " gives a workgroup, which is target::shared_bytes. Use smaller tiles.");

    struct product {
        struct config : loop_config<Left::tile::rows, Right::tile::cols, Left::tile::cols,
                                    typename Left::tile::element_type, typename Left::layout,
                                    typename Right::layout> {
            static constexpr loop_schedule schedule = loop_schedule::producer_wave;
        };
        using sums = register_tile<grid::rows, grid::cols, sum_of<Left>>;
        static constexpr int bands = 1;
        static constexpr bool is_alone = Waves == 4;
        static constexpr bool waits_in_full =
            stages < 3 ||
            !takes_wgmma<sums, tile_part<typename Left::tile>, typename Right::tile>();

        const typename base::loader::stage* tiles;
        int row = grid::row(), col = grid::col();
        sums total{};

        WAVEMMA_DEVICE void start(int stage, int, bool) {
            tiles[stage].apply([&](const auto& a, const auto& b) WAVEMMA_INLINE {
                mma(total, a.tile.from(row, 0), b.tile.from(0, col));
            });
        }

        WAVEMMA_DEVICE static void wait_for_earlier() {
#if WAVEMMA_WARP_GROUPS
            warp_group::wait<1>();
#endif
        }

        template <class Release>
        WAVEMMA_DEVICE void finish(int, int, const Release& release) {
            wait_for_mma(total);
            synchronize_wave();
            release();
        }
    };

    template <class Role>
    struct with_loop {
        Role& role;

        template <class Finish>
        WAVEMMA_DEVICE void multiply(const typename Left::place& a, const typename Right::place& b,
                                     int steps, [[maybe_unused]] const Finish& finish) {
            role.start(a.across(steps), b.down(steps));
            if constexpr (is_same<Role, typename base::consumer>) {
                product wave{role.shared.stages};
                if (steps > 0) {
                    ring_feed<ring<stages>> source{role.shared.barriers};
                    source.position = role.position, source.steps = unsigned(steps);
                    main_loop(wave, source);
                    role.position = source.position;
                }
                // An epilogue on the whole tile would need as many registers again.
                static_for<grid::rows / 16>([&](auto band) WAVEMMA_INLINE {
                    finish(slice<16, grid::cols, 16 * band.value, 0>(wave.total),
                           wave.row + 16 * band.value, wave.col);
                });
            }
        }

        template <class Place, class Tile>
        WAVEMMA_DEVICE void store(const Place& to, const Tile& tile) {
            role.store(to, tile);
        }
    };

    template <class Role, class Body>
    WAVEMMA_DEVICE static void run_as(Role& role, const Body& body) {
        with_loop<Role> own{role};
        body(own);
    }

    template <class Body>
    WAVEMMA_DEVICE static void run(const Body& body) {
        check_block<threads>();
        base::run([&](auto& role) WAVEMMA_INLINE { run_as(role, body); });
    }
};

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
