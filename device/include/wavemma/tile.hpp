// Tiles: swizzled shared memory, asynchronous copies, a ring of stages, and warp-group multiplies.
//
// Tiles and their readers work on every target. TMA and mbarriers come with Hopper, clusters and
// wgmma are its own (sm_90a), and tensor memory is Blackwell's (sm_100a). docs/tiles.md is the
// reference.
#pragma once

#include "detail/hide_macros.hpp"

#include "tile/shared_tile.hpp"
#include "tile/sparse_operand_tile.hpp"
#include "tile/sparse_tile.hpp"
#include "tile/strip.hpp"
#include "tile/tile_reader.hpp"
#include "wavemma.hpp"

#if WAVEMMA_TARGET_PRODUCER_WAVES || (defined(__CUDACC__) && !defined(__CUDA_ARCH__))
#include "tile/ring.hpp"
#include "tile/tensor_copy.hpp"
#include "tile/warp_group_roles.hpp"
#endif
#if defined(__CUDA_ARCH_FEAT_SM90_ALL) || (defined(__CUDACC__) && !defined(__CUDA_ARCH__))
#include "tile/cluster_sum.hpp"
#include "tile/column_queue.hpp"
#include "tile/line_queue.hpp"
#include "tile/warp_group.hpp"
#endif
#if WAVEMMA_TARGET_TENSOR_MEMORY || (defined(__CUDACC__) && !defined(__CUDA_ARCH__))
#include "tile/tensor_memory.hpp"
#endif

#include "detail/restore_macros.hpp"
