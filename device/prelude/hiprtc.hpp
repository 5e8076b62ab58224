// What <hip/hip_runtime.h> has and hipRTC's built-in header lacks.
#pragma once

#include <wavemma/detail/fixed_integers.hpp>

#include "platform.hpp"
#include "runtime_macros.hpp"

#define __grid_constant__

#if !defined(INFINITY)
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#endif
