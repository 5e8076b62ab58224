// A fast kernel, written once: tensors, a pipeline of shared tiles, register tiles, and one mma.
//
// The target decides what stands under them. docs/pipelines.md is the reference.
#pragma once

#include "detail/hide_macros.hpp"

#include "approximate.hpp"
#include "reduce.hpp"
#include "target.hpp"
#include "tile/tensor_access.hpp"
#include "tile/tile_schedule.hpp"

#if WAVEMMA_TARGET_PRODUCER_WAVES
#include "tile/tma_pipeline.hpp"
#endif
#if !defined(__CUDA_ARCH_FEAT_SM90_ALL)
#include "tile/copy_pipeline.hpp"
#endif
#if WAVEMMA_TARGET_TENSOR_MEMORY
#include "tile/tensor_memory_pipeline.hpp"
#endif

namespace wavemma {

// `Waves` waves multiply, while the next tiles of `Inputs`, each a `staged`, are on their way. It
// has as many stages as fit, and takes the workgroup's dynamic shared memory.
template <int Waves, class... Inputs>
class pipeline {
    // Hopper has no other. On Blackwell, cp.async serves what TMA would serve badly.
    static constexpr bool has_producer =
        WAVEMMA_WARP_GROUPS ||
        (WAVEMMA_TARGET_PRODUCER_WAVES && Waves % 4 == 0 && Waves <= 16 &&
         (detail::has_boxes<Inputs> && ...) && detail::tma_stages<Waves, Inputs...> > 1);
    // AMD's waits cannot tell one stage's loads from the next, so it has no use for a third.
    static constexpr int fitting =
        target::is_host ? 1
        : has_producer
            ? detail::tma_stages<Waves, Inputs...>
            : detail::least(target::is_amd ? 2 : 4,
                            target::shared_bytes /
                                (detail::round_up(int(sizeof(typename Inputs::tile)), 16) + ...));
    static_assert(
        fitting > 0,
        "wavemma: one stage of this pipeline needs more shared memory than " WAVEMMA_TARGET_NAME
        " gives a workgroup, which is target::shared_bytes. Use smaller tiles.");

public:
    static constexpr int stages = detail::greatest(1, fitting);

private:
#if WAVEMMA_WARP_GROUPS
    using own = detail::tma_pipeline<Waves, stages, Inputs...>;
#elif WAVEMMA_TARGET_PRODUCER_WAVES
    using own = detail::conditional_t<has_producer, detail::tma_pipeline<Waves, stages, Inputs...>,
                                      detail::copy_pipeline<Waves, stages, Inputs...>>;
#else
    using own = detail::copy_pipeline<Waves, stages, Inputs...>;
#endif

public:
    static constexpr int threads = own::threads;
    static constexpr launch_shape launch{threads, sizeof(typename own::memory)};

    // Every thread calls it, once. It calls body(stages), whose parameter is `auto&`.
    template <class Body>
    WAVEMMA_DEVICE static void run(const Body& body) {
        detail::check_block<threads>();
        own::run(body);
    }
};

namespace detail {

// A product_pipeline whose waves keep the sums in their registers.
template <int Waves, class Left, class Right>
struct register_pipeline : pipeline<Waves, Left, Right> {
    template <class Stages>
    struct role {
        Stages& stages;

        template <class Finish>
        WAVEMMA_DEVICE void multiply(const typename Left::walk& a, const typename Right::walk& b,
                                     const Finish& finish) {
            using Wave = wave_grid<Left::tile::rows, Right::tile::cols, Waves>;
            if (!stages.start(a, b)) return;
            const int row = Wave::row(), col = Wave::col(), steps = steps_in(a, b);
            register_tile<Wave::rows, Wave::cols, sum_of<Left>> total{};
            for (int step = 0; step < steps; ++step) {
                stages.next([&](const auto& left, const auto& right) WAVEMMA_INLINE {
                    mma(total, left.from(row, 0), right.from(0, col));
                    wait_for_mma(total);
                });
            }
            // An epilogue on the whole tile would need as many registers again.
            static_for<Wave::rows / 16>([&](auto band) WAVEMMA_INLINE {
                finish(slice<16, Wave::cols, 16 * band.value, 0>(total), row + 16 * band.value,
                       col);
            });
        }

        template <class Place, class Tile>
        WAVEMMA_DEVICE void store(const Place& to, const Tile& tile) {
            stages.store(to, tile);
        }
    };

    template <class Body>
    WAVEMMA_DEVICE static void run(const Body& body) {
        pipeline<Waves, Left, Right>::run([&](auto& stages) WAVEMMA_INLINE {
            role<decltype(stages)> own{stages};
            body(own);
        });
    }
};

}  // namespace detail

// A pipeline that also runs the loop along K, and so may keep the sums in tensor memory. Its stages
// have multiply(walk of A, walk of B, finish), which calls finish(sums, row, col) for each piece of
// the product that falls to this wave; and store.
template <int Waves, class Left, class Right>
#if WAVEMMA_TARGET_TENSOR_MEMORY
using product_pipeline = detail::conditional_t<detail::suits_tensor_memory<Waves, Left, Right>,
                                               detail::tensor_memory_pipeline<Waves, Left, Right>,
                                               detail::register_pipeline<Waves, Left, Right>>;
#else
using product_pipeline = detail::register_pipeline<Waves, Left, Right>;
#endif

}  // namespace wavemma

// Tells the host what `kernel` must be launched with, which differs from target to target.
#if defined(WAVEMMA_EMULATOR) && !defined(WAVEMMA_FRONT_END)
#define WAVEMMA_LAUNCH_PLACE __attribute__((visibility("default")))
#else
#define WAVEMMA_LAUNCH_PLACE __device__ __attribute__((used))
#endif
#define WAVEMMA_DECLARE_LAUNCH(kernel, ...)                             \
    extern "C" {                                                        \
    WAVEMMA_LAUNCH_PLACE wavemma::launch_shape wavemma_launch_##kernel{ \
        (__VA_ARGS__).threads, (__VA_ARGS__).shared_bytes};             \
    }

#include "detail/restore_macros.hpp"
