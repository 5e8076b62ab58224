// A stage of Hopper's ring, and a consumer wave's side of the main loop.
#pragma once

#include "staged_scales.hpp"
#if SPARSE
#include "../sparse_operand.hpp"
#endif

// Each consumer warp group multiplies 64 rows of each of the tile's bands.
constexpr int bands = Config::bands, band_rows = Config::rows / bands, tile_n = Config::cols,
              tile_k = Config::depth, stages = Config::stages;
constexpr int consumers = band_rows / warp_group::rows,
              consumer_waves = consumers * warp_group::waves;
constexpr int threads = (1 + consumers) * warp_group::threads;

using Accumulators = warp_group::sum<tile_n, Accumulator>;
using Scales = staged_scales<bands, band_rows, tile_n>;

struct stage {
    // Wider than the tile where the copies come in whole boxes or equal shares.
    shared_tile<tile_k, Config::fetched_cols, Input, LayoutB> b;
#if SPARSE
    sparse_tile<Input> a[bands * consumers];
#else
    shared_tile<Config::rows, tile_k, Input, LayoutA> a;
#endif
#if STAGES_SCALES
    Scales scales;
#endif
};

// Before 12.9, the compiler serialises multiplies into registers that nothing has written.
#if defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 9
constexpr bool starts_at_zero = true;
#else
constexpr bool starts_at_zero = Config::promotes;
#endif

// The first `Cols` columns of the tile's first `Bands`. With `HasCopies`, cp.async fills a part of
// each stage.
template <int Cols = tile_n, int Bands = bands, bool HasCopies = false>
struct warp_group_product {
    using config = Config;
    static constexpr int bands = Bands;
    static constexpr bool is_alone = consumers == 1;
    // The fp8 unit keeps about 14 bits of a running sum, so it promotes each 128 terms. A multiply
    // that reads registers, as a 2:4 one does, must end before the loop comes back to it.
    static constexpr bool waits_in_full = Config::promotes || SPARSE || Config::loads_a;

    const stage* tiles;
    int group, wave;
    warp_group::sum<Cols, Accumulator> accumulators[Bands], part;

    // `wave` counts among all the consumers.
    __device__ __forceinline__ warp_group_product(const stage* tiles, int group, int wave)
        : tiles(tiles), group(group), wave(wave) {
        if constexpr (starts_at_zero) {
#pragma unroll
            for (auto& band : accumulators) fill_fragment(band, 0);
        }
    }

    __device__ __forceinline__ void start(unsigned index, int band, bool accumulates) {
        const int strip = band * consumers + group;
        if (HasCopies && band == 0) fence_for_async_reads();
#if SPARSE
        warp_group::mma_async(running(band), tiles[index].a[strip], tiles[index].b, accumulates);
#else
        if constexpr (Config::loads_a) {
            const int top = band * band_rows + 16 * wave;
            const auto held = transform_indexed(
                [&](int row, int col, Input)
                    WAVEMMA_INLINE { return tiles[index].a(top + row, col); },
                fragment<matrix_a, 16, Cols, tile_k, Input, void,
                         fragment_scheduler::default_schedule, operand_order<Input> >{});
            // One lane releases the stage for all, so every lane's reads must come before that.
            synchronize_wave();
            warp_group::mma_async(running(band), held, tiles[index].b, 0, accumulates);
        } else {
            warp_group::mma_async(running(band), tiles->a, strip * warp_group::rows, tiles->b,
                                  accumulates, index * sizeof(stage));
        }
#endif
    }

    __device__ __forceinline__ static void wait_for_earlier() { warp_group::wait<1>(); }

    template <class Release>
    __device__ __forceinline__ void finish([[maybe_unused]] unsigned index, int band,
                                           const Release& release) {
#if STAGES_SCALES
        const Scales& scales = tiles[index].scales;
        const auto held = scales.read(band, 16 * wave);
        warp_group::wait_for(part);
        if constexpr (!Scales::is_read_late) release();
        scales.add(accumulators[band], part, band, held);
        if constexpr (Scales::is_read_late) release();
#else
        warp_group::wait_for(running(band));
        release();
        if constexpr (Config::promotes) accumulators[band] += part;
#endif
    }

private:
    __device__ __forceinline__ auto& running(int band) {
        return Config::promotes ? part : accumulators[band];
    }
};
