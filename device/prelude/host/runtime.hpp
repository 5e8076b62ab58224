// HIP's runtime, for a program's host code. Only the emulator runs it; a GPU's compiler reads it to
// get at the kernels.
#pragma once

#define WAVEMMA_HAS_RUNTIME

#include <wavemma/detail/hide_macros.hpp>

#include <wavemma/detail/config.hpp>

#include "../runtime_macros.hpp"

// clang-format off
#include "services.hpp"
#include "errors.hpp"
#include "device.hpp"
#include "streams.hpp"
#include "memory.hpp"
#include "launch.hpp"
// clang-format on

#include <wavemma/detail/restore_macros.hpp>
