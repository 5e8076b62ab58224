#pragma once

#include <wavemma/wavemma.hpp>

using Rows = wavemma::fragment<wavemma::matrix_a, 16, 16, COLS, wavemma::f16, wavemma::row_major>;
using Gram = wavemma::fragment<wavemma::accumulator, 16, 16, COLS, float, wavemma::row_major>;
