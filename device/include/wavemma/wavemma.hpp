// Fragments: write a matrix-core kernel once, for every AMD and NVIDIA generation.
//
// C++17, with no other include. docs/cpp.md is the reference.
#pragma once

#include "detail/hide_macros.hpp"

#include "elementwise.hpp"
#include "fragment.hpp"
#include "load_store.hpp"
#include "mma.hpp"
#include "rearrange.hpp"
#include "reduce.hpp"
#include "sparse.hpp"
#include "target.hpp"

#include "detail/restore_macros.hpp"
