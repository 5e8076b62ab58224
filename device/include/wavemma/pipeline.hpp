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

#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
#include "tile/tma_pipeline.hpp"
#else
#include "tile/copy_pipeline.hpp"
#endif

namespace wavemma {

// What a kernel must be launched with.
struct launch_shape {
    unsigned threads, shared_bytes;
};

// `Waves` waves multiply, while the next tiles of `Inputs`, each a `staged`, are on their way. It
// has as many stages as fit, and takes the workgroup's dynamic shared memory.
template <int Waves, class... Inputs>
class pipeline {
    static constexpr int stage_bytes =
        (detail::round_up(int(sizeof(typename Inputs::tile)), WAVEMMA_WARP_GROUPS ? 1024 : 16) +
         ...);
    // Hopper's also holds mbarriers, and what each wave is storing.
    static constexpr int room =
        target::is_host ? stage_bytes
                        : target::shared_bytes - (WAVEMMA_WARP_GROUPS ? 1024 + 4096 * Waves : 0);
    static_assert(
        stage_bytes <= room,
        "wavemma: one stage of this pipeline needs more shared memory than " WAVEMMA_TARGET_NAME
        " gives a workgroup, which is target::shared_bytes. Use smaller tiles.");

public:
    // AMD's waits cannot tell one stage's loads from the next, so it has no use for a third.
    static constexpr int stages =
        detail::greatest(1, detail::least(room / stage_bytes, WAVEMMA_WARP_GROUPS ? 8
                                                              : target::is_amd    ? 2
                                                                                  : 4));

private:
#if WAVEMMA_WARP_GROUPS
    using own = detail::tma_pipeline<Waves, stages, Inputs...>;
#else
    using own = detail::copy_pipeline<Waves, stages, Inputs...>;
#endif

public:
    static constexpr int threads = own::threads;
    static constexpr launch_shape launch{threads, sizeof(typename own::memory)};

    // Every thread calls it, once. It calls body(stages), whose parameter is `auto&`.
    template <class Body>
    WAVEMMA_DEVICE static void run(const Body& body) {
#if defined(WAVEMMA_EMULATOR)
        if (blockDim.x != threads || blockDim.y * blockDim.z != 1)
            wavemma_emulator::fail(
                "the launch's block is not the pipeline's `threads`, along x. Launch it as the kernel declares");
#endif
        own::run(body);
    }
};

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
