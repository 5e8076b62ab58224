// The kernel's settings: `Config`, a loop_config that the host writes.
#pragma once

#include <wavemma/tile.hpp>
#include <wavemma/tile/main_loop.hpp>

#include "problem.hpp"

template <int Rows, int Cols, int Depth>
using loop_of = wavemma::detail::loop_config<Rows, Cols, Depth, Input, LayoutA, LayoutB>;

#include <configuration>
