// Stands for <cuda_runtime.h>.
#pragma once

#include "runtime.hpp"

#if defined(WAVEMMA_HAS_RUNTIME)
#include "host/cuda_names.hpp"
#endif
