// Stands for the C library's headers under NVRTC and hipRTC, which have their functions and not the
// files.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

namespace std {

using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::ptrdiff_t, ::size_t;
using ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t, ::uintptr_t;

using ::abs, ::ceil, ::cos, ::erf, ::exp, ::exp2, ::fabs, ::floor, ::fma, ::fmax, ::fmin, ::isinf;
using ::isnan, ::log, ::log2, ::memcpy, ::memset, ::pow, ::printf, ::round, ::sin, ::sqrt, ::tanh;

}  // namespace std

#include <wavemma/detail/restore_macros.hpp>
