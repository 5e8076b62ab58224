// A fast kernel, written once: tensors, a pipeline of shared tiles, register tiles, and one mma.
//
// The target decides what stands under them. docs/pipelines.md is the reference.
#pragma once

#include "detail/hide_macros.hpp"

#include "approximate.hpp"
#include "reduce.hpp"
#include "target.hpp"
#include "tile/copying_product.hpp"
#include "tile/grouped_schedule.hpp"
#include "tile/shared_access.hpp"

#if WAVEMMA_TARGET_PRODUCER_WAVES
#include "tile/tma_product.hpp"
#endif
#if !defined(__CUDA_ARCH_FEAT_SM90_ALL)
#include "tile/copy_pipeline.hpp"
#endif
#if WAVEMMA_TARGET_TENSOR_MEMORY
#include "tile/tensor_memory_pipeline.hpp"
#endif

namespace wavemma {
namespace detail {

// Hopper has no other kind. On Blackwell, cp.async serves what TMA would serve badly.
template <int Waves, class... Inputs>
inline constexpr bool has_producer =
    WAVEMMA_WARP_GROUPS || (WAVEMMA_TARGET_PRODUCER_WAVES && Waves % 4 == 0 && Waves <= 16 &&
                            (has_boxes<Inputs> && ...) && tma_stages<Waves, Inputs...> > 1);

#if WAVEMMA_TARGET_PRODUCER_WAVES
template <int Waves, class Left, class Right>
using register_product =
    conditional_t<has_producer<Waves, Left, Right>, tma_product<Waves, Left, Right>,
                  copying_product<Waves, Left, Right>>;
#else
template <int Waves, class Left, class Right>
using register_product = copying_product<Waves, Left, Right>;
#endif

}  // namespace detail

// `Waves` waves multiply, while the next tiles of `Inputs`, each a `staged`, are on their way. It
// has as many stages as fit, and takes the workgroup's dynamic shared memory.
template <int Waves, class... Inputs>
class pipeline {
    static constexpr bool has_producer = detail::has_producer<Waves, Inputs...>;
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

// A pipeline that also runs the main loop, and so may keep the sums in tensor memory. Its stages
// have multiply(place of A, place of B, steps, finish), which calls finish(sums, row, col) for each
// piece of the product that falls to this wave; and store.
template <int Waves, class Left, class Right>
#if WAVEMMA_TARGET_TENSOR_MEMORY
using product_pipeline = detail::conditional_t<detail::suits_tensor_memory<Waves, Left, Right>,
                                               detail::tensor_memory_pipeline<Waves, Left, Right>,
                                               detail::register_product<Waves, Left, Right>>;
#else
using product_pipeline = detail::register_product<Waves, Left, Right>;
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
