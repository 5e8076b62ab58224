// What a whole program has without asking: the runtime, and the headers that the vendors' own bring
// in.
#pragma once

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

#include "runtime.hpp"

#if defined(__CUDACC__) || defined(WAVEMMA_CUDA_PROGRAM)
#include "cuda_names.hpp"
#endif
