// The transforms come with the main header.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "rocwmma.hpp"

#include <wavemma/detail/restore_macros.hpp>
