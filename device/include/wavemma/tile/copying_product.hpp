// A product_pipeline in which every wave loads.
#pragma once

#include "../detail/hide_macros.hpp"

#include "main_loop.hpp"
#include "stage.hpp"
#include "tensor_access.hpp"

namespace wavemma::detail {

// How every wave of a product_pipeline loads and multiplies. A step is as deep as the target's
// registers allow, which may be less than `Left`'s tile.
template <int Waves, class Left, class Right>
struct copying_choices {
    using input = typename Left::tile::element_type;
    using grid = wave_grid<Left::tile::rows, Right::tile::cols, Waves>;
    static constexpr int bytes = sizeof(input), lines = Left::tile::rows + Right::tile::cols;
    static constexpr int block = find_block(16, element<input>::id, false);
    static constexpr int warp_depth = least(Left::tile::cols, slice_depth<input>);
    // RDNA 3's lanes hold each operand twice, and gfx1250's instructions are twice as deep.
    static constexpr int most_bytes =
        WAVEMMA_WAVE_SIZE == 64 || WAVEMMA_TARGET_SHARED_BYTES > 128 << 10 && WAVEMMA_TARGET_NVIDIA
            ? 128
        : groups_in(block, operand_a) == 1 ? 32
                                           : 64;
    static constexpr int depth =
        power_of_two_in(Left::tile::cols) % warp_depth
            ? Left::tile::cols
            : greatest(warp_depth, least(power_of_two_in(Left::tile::cols), most_bytes / bytes));
    static constexpr int room = WAVEMMA_TARGET_SHARED_BYTES / (lines * depth * bytes);
    // compv3 holds all of a step's operands, and compv4 two slices of them.
    static constexpr loop_schedule schedule =
        room > 1 && depth > warp_depth && (WAVEMMA_DIRECT_COPIES || WAVEMMA_WAVE_SIZE == 32)
            ? loop_schedule::compv4
            : loop_schedule::compv3;
    static constexpr int stages = schedule == loop_schedule::compv3                ? 1
                                  : WAVEMMA_DIRECT_COPIES && WAVEMMA_TARGET_NVIDIA ? least(room, 4)
                                                                                   : 2;
};

template <int Waves, class Left, class Right>
struct copying_product {
    using choices = copying_choices<Waves, Left, Right>;
    using input = typename choices::input;
    using grid = typename choices::grid;

    struct config : loop_config<Left::tile::rows, Right::tile::cols, choices::depth, input,
                                typename Left::layout, typename Right::layout> {
        static constexpr loop_schedule schedule = choices::schedule;
        static constexpr int stages = choices::stages, warp_depth = choices::warp_depth;
        static constexpr int waves_down = Left::tile::rows / grid::rows,
                             waves_across = Waves / waves_down;
        static constexpr bool is_sideways = is_same<tile_order, sideways>;
    };
    using product = wave_product<dense_slice<config>>;

    static constexpr int threads = product::threads;
    static constexpr launch_shape launch{threads, config::stages * sizeof(typename product::stage)};
    static_assert(
        target::is_host || launch.shared_bytes <= target::shared_bytes,
        "wavemma: one stage of this pipeline needs more shared memory than " WAVEMMA_TARGET_NAME
        " gives a workgroup, which is target::shared_bytes. Use smaller tiles.");

    template <class Tile, class Input, bool HasRaggedDepth>
    using reader = tile_reader<Tile, typename Input::layout, threads, chunk_bytes,
                               ragged<true, HasRaggedDepth>>;

    template <class Input, class Tile>
    WAVEMMA_DEVICE static void fill(Tile& tile, const rest_of<Input>& from, bool is_wide) {
        if (!is_wide) return copy_by_elements<threads>(tile, from, int(threadIdx.x));
        const reader<Tile, Input, true> source(from.first, from.stride, {from.rows, from.cols});
        typename reader<Tile, Input, true>::share held;
        source.fetch(held), source.store(tile, held);
    }

    template <class Finish>
    WAVEMMA_DEVICE static void multiply(const typename Left::place& a,
                                        const typename Right::place& b, int steps,
                                        const Finish& finish) {
        const int depth = least(least(a.cols_left(), b.rows_left()), steps * Left::tile::cols);
        const bool is_wide = has_wide_rows<typename product::tile_a>(a) &&
                             has_wide_rows<typename product::tile_b>(b);
        // The main loop takes whole steps, which spares it a check of each load.
        const int whole = is_wide ? depth / config::depth * config::depth : 0;
        product wave;
        synchronize_shared();
        if (whole > 0) {
            tile_feed<config, reader<typename product::tile_a, Left, false>,
                      reader<typename product::tile_b, Right, false>>
                source{{a.pointer(), a.whole.stride, {a.rows_left(), whole}},
                       {b.pointer(), b.whole.stride, {whole, b.cols_left()}}};
            main_loop(wave, source);
            synchronize_shared();
        }
        auto& shared = dynamic_shared<typename product::stage>();
        for (int k = whole; k < depth; k += config::depth) {
            fill<Left>(shared.a, a.moved(0, k), is_wide);
            fill<Right>(shared.b, b.moved(k, 0), is_wide);
            synchronize_shared();
            _Pragma("unroll 1") for (int number = 0; number < product::slices; ++number) {
                typename product::slice held;
                wave.read(held, shared, number), wave.multiply(held);
            }
            synchronize_shared();
        }
        // An epilogue on the whole tile would need as many registers again.
        static_for<product::rows>([&](auto row) WAVEMMA_INLINE {
            using piece = register_tile<16, 16, typename config::sum_type>;
            register_tile<16, grid::cols, typename config::sum_type> band;
            static_for<product::cols>([&](auto col) WAVEMMA_INLINE {
                set_slice<0, 16 * col.value>(
                    band, relabelled<piece>(wave.accumulators[row.value][col.value]));
            });
            finish(band, wave.first_row + 16 * row.value, wave.first_col);
        });
    }

    template <class Place, class Tile>
    WAVEMMA_DEVICE static void store(const Place& to, const Tile& tile) {
        wavemma::store(to, tile);
    }

    template <class Body>
    WAVEMMA_DEVICE static void run(const Body& body) {
        check_block<threads>();
        copying_product stages;
        body(stages);
    }
};

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
