// Tiles: swizzled shared memory, asynchronous copies, a ring of stages, and warp-group multiplies.
//
// Tiles and their readers work on every target. TMA, mbarriers, clusters and wgmma
// are Hopper's (sm_90a). docs/tiles.md is the reference.
#pragma once

#include "detail/hide_macros.hpp"

#include "tile/shared_tile.hpp"
#include "tile/sparse_operand_tile.hpp"
#include "tile/sparse_tile.hpp"
#include "tile/strip.hpp"
#include "tile/tile_reader.hpp"
#include "wavemma.hpp"

#if defined(__CUDA_ARCH_FEAT_SM90_ALL) || (defined(__CUDACC__) && !defined(__CUDA_ARCH__))
#include "tile/cluster_sum.hpp"
#include "tile/column_queue.hpp"
#include "tile/line_queue.hpp"
#include "tile/ring.hpp"
#include "tile/tensor_copy.hpp"
#include "tile/warp_group.hpp"
#endif

#include "detail/restore_macros.hpp"
