// Blackwell's pipeline for a product. One wave fills the stages by TMA, another starts tcgen05 on
// them, and the rest finish one tile's sums while the next tile's grow beside them.
#pragma once

#include "../detail/hide_macros.hpp"

#include "tensor_memory.hpp"
#include "tma_transfers.hpp"

namespace wavemma::detail {

template <int Waves, class Left, class Right>
inline constexpr bool suits_tensor_memory =
    (Waves == 4 || Waves == 8) && has_boxes<Left> && has_boxes<Right> &&
    tma_stages<Waves, Left, Right> > 1 &&
    Left::tile::rows == tensor_memory::rows&& Right::tile::cols % 64 == 0 &&
    Right::tile::cols <= 256 &&
    tcgen05::multiplies(element<typename Left::tile::element_type>::id,
                        element<typename Right::tile::element_type>::id) &&
    (tile_places<typename Left::tile>::bytes == 2 ||
     (tile_places<typename Left::tile>::is_along_k &&
      tile_places<typename Right::tile>::is_along_k));

template <int Waves, class Left, class Right>
struct tensor_memory_pipeline {
    static constexpr int stages = tma_stages<Waves, Left, Right>, cols = Right::tile::cols;
    static constexpr int threads = (Waves + 2) * wave_size;
    using loader = tma_loader<stages, Left, Right>;

    struct memory {
        typename loader::stage tiles[stages];
        store_queue<float> outputs[Waves];
        ring<stages> barriers;
        // Its two stages are sets of columns.
        ring<2> sums;
        tensor_memory::allocation<2 * cols> columns;
    };
    static constexpr launch_shape launch{threads, sizeof(memory)};

    struct role {
        memory& shared;
        tensor_memory::columns first;
        ring_position<stages> position{};
        ring_position<2> set{};

        template <class Place, class Tile>
        WAVEMMA_DEVICE void store(const Place&, const Tile&) {}
    };

    struct producer : role {
        template <class Finish>
        WAVEMMA_DEVICE void multiply(const typename Left::place& a, const typename Right::place& b,
                                     int steps, const Finish&) {
            loader::load(this->shared.tiles, this->shared.barriers, this->position, a.across(steps),
                         b.down(steps));
        }
    };

    struct issuer : role {
        template <class Finish>
        WAVEMMA_DEVICE void multiply(const typename Left::place&, const typename Right::place&,
                                     int steps, const Finish&) {
            memory& shared = this->shared;
            if (steps <= 0) return;
            shared.sums.acquire(this->set);
            _Pragma("unroll 1") for (int step = 0; step < steps; ++step, this->position.advance()) {
                shared.barriers.wait(this->position);
                if (!elect_one()) continue;
                const auto& tiles = shared.tiles[this->position.stage];
                tiles.apply([&](const auto& left, const auto& right) {
                    tensor_memory::mma_async(this->first + this->set.stage * cols, left.tile,
                                             right.tile, step > 0);
                });
                tensor_memory::commit(shared.barriers.vacating(this->position));
                if (step + 1 == steps) tensor_memory::commit(shared.sums.landing(this->set));
            }
            this->set.advance();
        }
    };

    struct finisher : role {
        int wave, pieces = 0;

        template <class Finish>
        WAVEMMA_DEVICE void multiply(const typename Left::place&, const typename Right::place&,
                                     int steps, const Finish& finish) {
            // With eight waves, two share each 32 rows.
            constexpr int share = cols / (Waves / 4), width = least(64, power_of_two_in(share));
            const bool has_sums = steps > 0;
            const int top = tensor_memory::first_row(), left = wave / 4 * share;
            if (has_sums) this->shared.sums.wait(this->set);
            _Pragma("unroll 1") for (int index = 0; index < 2 * share / width; ++index) {
                const int row = top + index % 2 * 16, col = left + index / 2 * width;
                register_tile<16, width, sum_of<Left>> piece{};
                if (has_sums)
                    tensor_memory::load(piece, this->first + (this->set.stage * cols + col), row);
                finish(piece, row, col);
            }
            if (!has_sums) return;
            synchronize_wave();
            this->shared.sums.release(this->set);
            this->set.advance();
        }

        template <class Place, class Tile>
        WAVEMMA_DEVICE void store(const Place& to, const Tile& tile) {
            store_through(this->shared.outputs[wave], pieces, to, tile);
        }
    };

    template <class Body>
    WAVEMMA_DEVICE static void run(const Body& body) {
        check_block<threads>();
        memory& shared = dynamic_shared<memory>();
        if (threadIdx.x == 0) shared.barriers.init(1), shared.sums.init(Waves);
        const role common{shared, shared.columns.allocate()};
        const int wave = shuffle(int(threadIdx.x / wave_size), 0);
        if (wave == Waves) {
            producer own{common};
            body(own);
        } else if (wave == Waves + 1) {
            issuer own{common};
            body(own);
        } else {
            finisher own{common, wave};
            body(own);
            store_queue<float>::drain();
        }
        synchronize_wave();
        shared.columns.release();
    }
};

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
