// rocWMMA 2.2's interface, and the 1.x names, over wavemma. docs/rocwmma.md lists the differences.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "internal/api.hpp"
#include "internal/layout_traits.hpp"
#include "internal/limits.hpp"
#include "internal/scalar_operators.hpp"
#include "internal/scheduling.hpp"
#include "internal/transforms.hpp"

#include <wavemma/detail/restore_macros.hpp>
