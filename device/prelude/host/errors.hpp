// The runtime's errors, which have the same numbers under HIP and CUDA.
#pragma once

#define WAVEMMA_EACH_ERROR(WAVEMMA_DEFINE)                                                       \
    WAVEMMA_DEFINE(Success, 0, "no error")                                                       \
    WAVEMMA_DEFINE(ErrorInvalidValue, 1, "invalid argument")                                     \
    WAVEMMA_DEFINE(ErrorOutOfMemory, 2, "out of memory")                                         \
    WAVEMMA_DEFINE(ErrorNotInitialized, 3, "initialization error")                               \
    WAVEMMA_DEFINE(ErrorInvalidConfiguration, 9, "invalid configuration argument")               \
    WAVEMMA_DEFINE(ErrorInvalidSymbol, 13, "invalid device symbol")                              \
    WAVEMMA_DEFINE(ErrorInvalidDevicePointer, 17, "invalid device pointer")                      \
    WAVEMMA_DEFINE(ErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")         \
    WAVEMMA_DEFINE(ErrorInsufficientDriver, 35,                                                  \
                   "driver version is insufficient for runtime version")                         \
    WAVEMMA_DEFINE(ErrorInvalidDeviceFunction, 98, "invalid device function")                    \
    WAVEMMA_DEFINE(ErrorNoDevice, 100, "no device is detected")                                  \
    WAVEMMA_DEFINE(ErrorInvalidDevice, 101, "invalid device ordinal")                            \
    WAVEMMA_DEFINE(ErrorInvalidHandle, 400, "invalid resource handle")                           \
    WAVEMMA_DEFINE(ErrorNotReady, 600, "device not ready")                                       \
    WAVEMMA_DEFINE(ErrorIllegalAddress, 700, "an illegal memory access was encountered")         \
    WAVEMMA_DEFINE(ErrorLaunchOutOfResources, 701, "too many resources requested for launch")    \
    WAVEMMA_DEFINE(ErrorAssert, 710, "device-side assert triggered")                             \
    WAVEMMA_DEFINE(ErrorLaunchFailure, 719, "unspecified launch failure")                        \
    WAVEMMA_DEFINE(ErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch") \
    WAVEMMA_DEFINE(ErrorNotSupported, 801, "operation not supported")                            \
    WAVEMMA_DEFINE(ErrorUnknown, 999, "unknown error")

#define WAVEMMA_NUMBER(name, number, text) hip##name = number,
enum hipError_t {
    WAVEMMA_EACH_ERROR(WAVEMMA_NUMBER) hipErrorMemoryAllocation = hipErrorOutOfMemory,
    hipErrorInvalidResourceHandle = hipErrorInvalidHandle
};
#undef WAVEMMA_NUMBER

namespace wavemma_host {

__attribute__((visibility("default"))) inline hipError_t& last_error() {
    static thread_local hipError_t error = hipSuccess;
    return error;
}

inline hipError_t noted(int status) {
    return status == 0 ? hipSuccess : last_error() = hipError_t(status);
}

}  // namespace wavemma_host

inline hipError_t hipPeekAtLastError() { return wavemma_host::last_error(); }
inline hipError_t hipGetLastError() {
    const hipError_t error = hipPeekAtLastError();
    return wavemma_host::last_error() = hipSuccess, error;
}

#define WAVEMMA_NAME(name, number, text) error == number ? "hip" #name:
inline const char* hipGetErrorName(hipError_t error) {
    return WAVEMMA_EACH_ERROR(WAVEMMA_NAME) "hipErrorUnknown";
}
#undef WAVEMMA_NAME
#define WAVEMMA_TEXT(name, number, text) error == number ? text:
inline const char* hipGetErrorString(hipError_t error) {
    return WAVEMMA_EACH_ERROR(WAVEMMA_TEXT) "unknown error";
}
#undef WAVEMMA_TEXT
