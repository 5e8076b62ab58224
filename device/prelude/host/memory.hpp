// Allocating, copying and filling memory.
#pragma once

using hipDeviceptr_t = void*;
enum hipMemcpyKind {
    hipMemcpyHostToHost,
    hipMemcpyHostToDevice,
    hipMemcpyDeviceToHost,
    hipMemcpyDeviceToDevice,
    hipMemcpyDefault
};
enum hipMemoryType {
    hipMemoryTypeUnregistered,
    hipMemoryTypeHost,
    hipMemoryTypeDevice,
    hipMemoryTypeManaged
};
enum : unsigned {
    hipHostMallocDefault = 0,
    hipHostMallocPortable = 1,
    hipHostMallocMapped = 2,
    hipHostMallocWriteCombined = 4,
    hipHostMallocCoherent = 1u << 30,
    hipHostMallocNonCoherent = 1u << 31,
    hipHostRegisterDefault = 0,
    hipHostRegisterPortable = 1,
    hipHostRegisterMapped = 2,
    hipMemAttachGlobal = 1,
    hipMemAttachHost = 2,
    hipMemAttachSingle = 4,
};

enum hipMemoryAdvise {
    hipMemAdviseSetReadMostly = 1,
    hipMemAdviseSetPreferredLocation = 3,
    hipMemAdviseSetAccessedBy = 5,
    hipMemAdviseSetCoarseGrain = 100
};

struct hipPointerAttribute_t {
    hipMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
    int isManaged;
};

#define HIP_SYMBOL(variable) variable

namespace wavemma_host {

template <class Type>
hipError_t allocate(Type** pointer, size_t bytes, memory kind) {
    if (!pointer) return noted(hipErrorInvalidValue);
    *pointer = bytes ? static_cast<Type*>(wavemma_services->allocate(bytes, kind)) : nullptr;
    return noted(*pointer || !bytes ? hipSuccess : hipErrorOutOfMemory);
}

// A symbol is given as the variable, or as its address.
template <class Symbol>
hipError_t find_symbol(const Symbol& symbol, allocation* found) {
    int status = wavemma_services->find_symbol(
        const_cast<const char*>(&reinterpret_cast<const volatile char&>(symbol)), found);
    if constexpr (__is_pointer(Symbol))
        if (status != 0) status = wavemma_services->find_symbol(symbol, found);
    return noted(status);
}

}  // namespace wavemma_host

#define WAVEMMA_ALLOCATOR(name, kind, ...)                                         \
    template <class Type>                                                          \
    hipError_t name(Type** pointer, size_t bytes, ##__VA_ARGS__) {                 \
        return wavemma_host::allocate(pointer, bytes, wavemma_host::memory::kind); \
    }                                                                              \
    inline hipError_t name(void** pointer, size_t bytes, ##__VA_ARGS__) {          \
        return name<void>(pointer, bytes);                                         \
    }
WAVEMMA_ALLOCATOR(hipMalloc, device)
WAVEMMA_ALLOCATOR(hipMallocAsync, device, hipStream_t = nullptr)
WAVEMMA_ALLOCATOR(hipMallocManaged, managed, unsigned = hipMemAttachGlobal)
WAVEMMA_ALLOCATOR(hipHostMalloc, pinned, unsigned = 0)
WAVEMMA_ALLOCATOR(hipHostAlloc, pinned, unsigned = 0)
WAVEMMA_ALLOCATOR(hipMallocHost, pinned, unsigned = 0)
#undef WAVEMMA_ALLOCATOR

template <class Type>
hipError_t hipMallocPitch(Type** pointer, size_t* pitch, size_t width, size_t height) {
    return *pitch = (width + 511) / 512 * 512, hipMalloc(pointer, *pitch * height);
}

inline hipError_t hipFree(void* pointer) {
    return wavemma_host::noted(wavemma_services->release(pointer));
}
inline hipError_t hipFreeAsync(void* pointer, hipStream_t) { return hipFree(pointer); }
inline hipError_t hipHostFree(void* pointer) { return hipFree(pointer); }
inline hipError_t hipFreeHost(void* pointer) { return hipFree(pointer); }

inline hipError_t hipHostRegister(void* start, size_t bytes, unsigned) {
    return wavemma_host::noted(wavemma_services->lend(start, bytes));
}
inline hipError_t hipHostUnregister(void* start) { return hipHostRegister(start, 0, 0); }
inline hipError_t hipMemPrefetchAsync(const void*, size_t, int, hipStream_t = nullptr) {
    return hipSuccess;
}

inline hipError_t hipMemAdvise(const void*, size_t, hipMemoryAdvise, int) { return hipSuccess; }
inline hipError_t hipStreamAttachMemAsync(hipStream_t, void*, size_t = 0, unsigned = 0) {
    return hipSuccess;
}

inline hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
    using wavemma_host::memory;
    wavemma_host::allocation found;
    wavemma_services->find(pointer, &found);
    const hipMemoryType types[] = {hipMemoryTypeUnregistered, hipMemoryTypeDevice,
                                   hipMemoryTypeHost, hipMemoryTypeManaged};
    void* const own = const_cast<void*>(pointer);
    *attributes = {types[int(found.kind)], 0, found.kind == memory::none ? nullptr : own,
                   found.kind == memory::device ? nullptr : own, found.kind == memory::managed};
    return hipSuccess;
}

template <class Type>
hipError_t hipHostGetDevicePointer(Type** on_device, void* on_host, unsigned) {
    hipPointerAttribute_t attributes;
    hipPointerGetAttributes(&attributes, on_host);
    *on_device = static_cast<Type*>(attributes.devicePointer);
    return wavemma_host::noted(*on_device ? hipSuccess : hipErrorInvalidValue);
}

inline hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind direction,
                                 hipStream_t = nullptr) {
    return wavemma_host::noted(wavemma_services->copy(to, from, bytes, direction));
}
inline hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind direction) {
    return hipDeviceSynchronize(), hipMemcpyAsync(to, from, bytes, direction);
}
inline hipError_t hipMemcpyWithStream(void* to, const void* from, size_t bytes,
                                      hipMemcpyKind direction, hipStream_t) {
    return hipMemcpy(to, from, bytes, direction);
}

#define WAVEMMA_COPY(name, direction)                                                      \
    inline hipError_t name(void* to, const void* from, size_t bytes) {                     \
        return hipMemcpy(to, from, bytes, direction);                                      \
    }                                                                                      \
    inline hipError_t name##Async(void* to, const void* from, size_t bytes, hipStream_t) { \
        return hipMemcpyAsync(to, from, bytes, direction);                                 \
    }
WAVEMMA_COPY(hipMemcpyHtoD, hipMemcpyHostToDevice)
WAVEMMA_COPY(hipMemcpyDtoH, hipMemcpyDeviceToHost)
WAVEMMA_COPY(hipMemcpyDtoD, hipMemcpyDeviceToDevice)
#undef WAVEMMA_COPY

inline hipError_t hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                   size_t width, size_t height, hipMemcpyKind direction,
                                   hipStream_t = nullptr) {
    hipError_t status = wavemma_host::noted(
        width > to_pitch || width > from_pitch ? hipErrorInvalidValue : hipSuccess);
    for (size_t row = 0; row < height && status == hipSuccess; ++row)
        status =
            hipMemcpyAsync(static_cast<char*>(to) + row * to_pitch,
                           static_cast<const char*>(from) + row * from_pitch, width, direction);
    return status;
}
inline hipError_t hipMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, hipMemcpyKind direction) {
    return hipDeviceSynchronize(),
           hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, direction);
}

#define WAVEMMA_FILL(name, width)                                                              \
    inline hipError_t name(void* to, int value, size_t count) {                                \
        return wavemma_host::noted(wavemma_services->fill(to, unsigned(value), width, count)); \
    }                                                                                          \
    inline hipError_t name##Async(void* to, int value, size_t count, hipStream_t = nullptr) {  \
        return name(to, value, count);                                                         \
    }
WAVEMMA_FILL(hipMemset, 1)
WAVEMMA_FILL(hipMemsetD8, 1)
WAVEMMA_FILL(hipMemsetD16, 2)
WAVEMMA_FILL(hipMemsetD32, 4)
#undef WAVEMMA_FILL

inline hipError_t hipMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    hipError_t status = hipSuccess;
    for (size_t row = 0; row < height && status == hipSuccess; ++row)
        status = hipMemset(static_cast<char*>(to) + row * pitch, value, width);
    return status;
}

template <class Symbol>
hipError_t hipGetSymbolAddress(void** address, const Symbol& symbol) {
    wavemma_host::allocation found{};
    const hipError_t status = wavemma_host::find_symbol(symbol, &found);
    return *address = found.start, status;
}
template <class Symbol>
hipError_t hipGetSymbolSize(size_t* bytes, const Symbol& symbol) {
    wavemma_host::allocation found{};
    const hipError_t status = wavemma_host::find_symbol(symbol, &found);
    return *bytes = found.bytes, status;
}

#define WAVEMMA_SYMBOL_COPIES(suffix)                                                             \
    template <class Symbol>                                                                       \
    hipError_t hipMemcpyToSymbol##suffix(                                                         \
        const Symbol& symbol, const void* from, size_t bytes, size_t offset = 0,                  \
        hipMemcpyKind direction = hipMemcpyHostToDevice, hipStream_t = nullptr) {                 \
        void* start;                                                                              \
        const hipError_t status = hipGetSymbolAddress(&start, symbol);                            \
        return status ? status                                                                    \
                      : hipMemcpy##suffix(static_cast<char*>(start) + offset, from, bytes,        \
                                          direction);                                             \
    }                                                                                             \
    template <class Symbol>                                                                       \
    hipError_t hipMemcpyFromSymbol##suffix(                                                       \
        void* to, const Symbol& symbol, size_t bytes, size_t offset = 0,                          \
        hipMemcpyKind direction = hipMemcpyDeviceToHost, hipStream_t = nullptr) {                 \
        void* start;                                                                              \
        const hipError_t status = hipGetSymbolAddress(&start, symbol);                            \
        return status                                                                             \
                   ? status                                                                       \
                   : hipMemcpy##suffix(to, static_cast<char*>(start) + offset, bytes, direction); \
    }
WAVEMMA_SYMBOL_COPIES()
WAVEMMA_SYMBOL_COPIES(Async)
#undef WAVEMMA_SYMBOL_COPIES
