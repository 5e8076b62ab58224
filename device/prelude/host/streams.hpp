// Streams and events. Work is done as it is queued, which is one of the orders that streams allow.
#pragma once

struct ihipStream_t {};
struct ihipEvent_t {
    // Negative until it is recorded.
    double milliseconds = -1;
    unsigned flags;
};
using hipStream_t = ihipStream_t*;
using hipEvent_t = ihipEvent_t*;
using hipStreamCallback_t = void (*)(hipStream_t, hipError_t, void*);
using hipHostFn_t = void (*)(void*);

#define hipStreamDefault 0
#define hipStreamNonBlocking 1
#define hipStreamLegacy (reinterpret_cast<hipStream_t>(1))
#define hipStreamPerThread (reinterpret_cast<hipStream_t>(2))
enum : unsigned { hipEventDefault, hipEventBlockingSync, hipEventDisableTiming };

inline hipError_t hipStreamCreate(hipStream_t* stream) {
    return *stream = new ihipStream_t, hipSuccess;
}
inline hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned) {
    return hipStreamCreate(stream);
}
inline hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned, int) {
    return hipStreamCreate(stream);
}
inline hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return *least = *greatest = 0, hipSuccess;
}
inline hipError_t hipStreamDestroy(hipStream_t stream) {
    return delete stream, wavemma_host::noted(stream ? hipSuccess : hipErrorInvalidHandle);
}
inline hipError_t hipStreamSynchronize(hipStream_t) { return hipDeviceSynchronize(); }
inline hipError_t hipStreamQuery(hipStream_t) { return hipDeviceSynchronize(); }
inline hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned = 0) { return hipSuccess; }
inline hipError_t hipLaunchHostFunc(hipStream_t, hipHostFn_t call, void* data) {
    return call(data), hipSuccess;
}
inline hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t call, void* data,
                                       unsigned) {
    return call(stream, hipSuccess, data), hipSuccess;
}

inline hipError_t hipEventCreate(hipEvent_t* event, unsigned flags = 0) {
    return *event = new ihipEvent_t{-1, flags}, hipSuccess;
}
inline hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
    return hipEventCreate(event, flags);
}
inline hipError_t hipEventDestroy(hipEvent_t event) {
    return delete event, wavemma_host::noted(event ? hipSuccess : hipErrorInvalidHandle);
}
inline hipError_t hipEventSynchronize(hipEvent_t) { return hipDeviceSynchronize(); }
inline hipError_t hipEventQuery(hipEvent_t) { return hipDeviceSynchronize(); }

inline hipError_t hipEventRecord(hipEvent_t event, hipStream_t = nullptr) {
    if (!event) return wavemma_host::noted(hipErrorInvalidHandle);
    return event->milliseconds = wavemma_services->milliseconds(), hipSuccess;
}

// The time is the emulator's own, and says nothing of a GPU's.
inline hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
    const auto has_time = [](hipEvent_t event) {
        return event && event->milliseconds >= 0 && !(event->flags & hipEventDisableTiming);
    };
    if (!has_time(start) || !has_time(stop)) return wavemma_host::noted(hipErrorInvalidHandle);
    return *milliseconds = float(stop->milliseconds - start->milliseconds), hipSuccess;
}
