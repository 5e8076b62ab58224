// Hopper's lowest wrappers: inline PTX, or the emulator's functions of the same names.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../detail/encoding.hpp"

#if defined(WAVEMMA_EMULATOR)
#include <wavemma-internal/emulator/hopper.hpp>
#else
#include "hopper_ptx.hpp"
#endif

#include "../detail/restore_macros.hpp"
