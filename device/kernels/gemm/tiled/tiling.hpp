// How the host's Config cuts a block's tile.
#pragma once

#include "../config.hpp"

using Tiling = wavemma::detail::wave_tiling<Config>;
constexpr int threads = Tiling::threads;
