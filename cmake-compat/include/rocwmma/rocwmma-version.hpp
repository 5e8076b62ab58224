// The version of rocWMMA whose interface these headers have. It stands alone.
#pragma once

#define ROCWMMA_VERSION_MAJOR 2
#define ROCWMMA_VERSION_MINOR 2
#define ROCWMMA_VERSION_PATCH 1

#if !defined(__HIPCC_RTC__) && !defined(__CUDACC_RTC__)
#include <string>

inline std::string rocwmma_get_version() {
    return std::to_string(ROCWMMA_VERSION_MAJOR) + "." + std::to_string(ROCWMMA_VERSION_MINOR) +
           "." + std::to_string(ROCWMMA_VERSION_PATCH);
}
#endif
