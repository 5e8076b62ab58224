// Launching kernels, and what clang's code for `<<<>>>` and for registering a source calls.
#pragma once

enum hipFuncAttribute {
    hipFuncAttributeMaxDynamicSharedMemorySize = 8,
    hipFuncAttributePreferredSharedMemoryCarveout
};

struct hipFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, maxDynamicSharedSizeBytes, numRegs;
};

namespace wavemma_host {

struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    configuration* outer;
};

// A launch's arguments may launch too.
__attribute__((visibility("default"))) inline configuration*& pending() {
    static thread_local configuration* innermost;
    return innermost;
}

struct wrapped_unit {
    int magic, version;
    const void* unit;
};

}  // namespace wavemma_host

#define WAVEMMA_CALLED_BY_CLANG extern "C" __attribute__((used)) inline
#define WAVEMMA_LAUNCHING(api)                                                                     \
    WAVEMMA_CALLED_BY_CLANG int __##api##PushCallConfiguration(                                    \
        dim3 grid, dim3 block, size_t shared_bytes = 0, hipStream_t = nullptr) {                   \
        using namespace wavemma_host;                                                              \
        return pending() = new configuration{grid, block, shared_bytes, pending()}, 0;             \
    }                                                                                              \
    WAVEMMA_CALLED_BY_CLANG int __##api##PopCallConfiguration(                                     \
        dim3* grid, dim3* block, size_t* shared_bytes, hipStream_t* stream) {                      \
        const wavemma_host::configuration* it = wavemma_host::pending();                           \
        *grid = it->grid, *block = it->block, *shared_bytes = it->shared_bytes, *stream = nullptr; \
        return wavemma_host::pending() = it->outer, delete it, 0;                                  \
    }                                                                                              \
    WAVEMMA_CALLED_BY_CLANG hipError_t api##LaunchKernel(                                          \
        const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes = 0,      \
        hipStream_t = nullptr) {                                                                   \
        return wavemma_host::noted(                                                                \
            wavemma_services->launch(kernel, &grid, &block, arguments, shared_bytes, false));      \
    }                                                                                              \
    WAVEMMA_CALLED_BY_CLANG void* __##api##RegisterFatBinary(                                      \
        const wavemma_host::wrapped_unit* wrapped) {                                               \
        return wavemma_services->add_unit(wrapped->unit);                                          \
    }                                                                                              \
    WAVEMMA_CALLED_BY_CLANG void __##api##RegisterFatBinaryEnd(void*) {}                           \
    WAVEMMA_CALLED_BY_CLANG void __##api##UnregisterFatBinary(void*) {}                            \
    WAVEMMA_CALLED_BY_CLANG int __##api##RegisterFunction(void* unit, const void* handle,          \
                                                          const char* name, const char*, int,      \
                                                          void*, void*, void*, void*, void*) {     \
        return wavemma_services->add_symbol(unit, handle, name, 0), 0;                             \
    }                                                                                              \
    WAVEMMA_CALLED_BY_CLANG void __##api##RegisterVar(void* unit, const void* handle,              \
                                                      const char* name, const char*, int,          \
                                                      size_t bytes, int, int) {                    \
        wavemma_services->add_symbol(unit, handle, name, bytes);                                   \
    }                                                                                              \
    WAVEMMA_CALLED_BY_CLANG void __##api##RegisterManagedVar(                                      \
        void* unit, void** pointer, const void* value, const char* name, size_t bytes, unsigned) { \
        wavemma_services->add_managed(unit, pointer, value, name, bytes);                          \
    }                                                                                              \
    template <class... Parameters>                                                                 \
    hipError_t api##LaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,             \
                                 void** arguments, size_t shared_bytes = 0,                        \
                                 hipStream_t = nullptr) {                                          \
        return api##LaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments,    \
                                 shared_bytes);                                                    \
    }
WAVEMMA_LAUNCHING(hip)
WAVEMMA_LAUNCHING(cuda)
#undef WAVEMMA_LAUNCHING
#undef WAVEMMA_CALLED_BY_CLANG

#define HIP_KERNEL_NAME(...) __VA_ARGS__
// clang-format off
#define WAVEMMA_LAUNCH(kernel, grid, block, shared_bytes, stream, ...) \
    do kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__); while (false)
// clang-format on
#define hipLaunchKernelGGL(kernel, ...) WAVEMMA_LAUNCH((kernel), __VA_ARGS__)

template <class... Arguments, class Kernel = void (*)(Arguments...)>
void hipExtLaunchKernelGGL(Kernel kernel, dim3 grid, dim3 block, unsigned shared_bytes,
                           hipStream_t stream, hipEvent_t start, hipEvent_t stop, unsigned,
                           Arguments... arguments) {
    if (start) hipEventRecord(start);
    hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, arguments...);
    if (stop) hipEventRecord(stop);
}

template <class Kernel>
hipError_t hipLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                      size_t shared_bytes = 0, hipStream_t = nullptr) {
    return wavemma_host::noted(wavemma_services->launch((const void*)kernel, &grid, &block,
                                                        arguments, shared_bytes, true));
}

template <class Kernel>
hipError_t hipFuncSetAttribute(Kernel* kernel, hipFuncAttribute attribute, int value) {
    if (attribute != hipFuncAttributeMaxDynamicSharedMemorySize) return hipSuccess;
    return wavemma_host::noted(wavemma_services->allow_shared((const void*)kernel, size_t(value)));
}

template <class Kernel>
hipError_t hipFuncSetCacheConfig(Kernel*, hipFuncCache_t) {
    return hipSuccess;
}

// Registers are not counted, here or in the occupancy.
template <class Kernel>
hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, Kernel* kernel) {
    wavemma_host::kernel_limits limits{};
    const int status = wavemma_services->find_kernel((const void*)kernel, &limits);
    *attributes = {limits.static_shared_bytes,
                   0,
                   0,
                   int(limits.most_threads),
                   int(limits.most_dynamic_shared_bytes),
                   0};
    return wavemma_host::noted(status);
}

template <class Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* kernel, int threads,
                                                        size_t shared_bytes) {
    hipFuncAttributes attributes;
    const hipError_t status = hipFuncGetAttributes(&attributes, kernel);
    const wavemma_host::device card = wavemma_host::the_device();
    const int lanes =
        wavemma::detail::round_up(wavemma::detail::greatest(threads, 64), WAVEMMA_WAVE_SIZE);
    const int shared = wavemma::detail::greatest(int(shared_bytes + attributes.sharedSizeBytes), 1);
    return *blocks = wavemma::detail::least(card.threads_per_unit / lanes,
                                            card.shared_bytes_per_unit / shared),
           status;
}

template <class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Kernel* kernel,
                                             size_t shared_bytes = 0, int most_threads = 0) {
    hipFuncAttributes attributes;
    hipFuncGetAttributes(&attributes, kernel);
    *threads = wavemma::detail::least(attributes.maxThreadsPerBlock,
                                      most_threads > 0 ? most_threads : 1024);
    const hipError_t status =
        hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, *threads, shared_bytes);
    return *blocks *= wavemma_host::the_device().compute_units, status;
}
