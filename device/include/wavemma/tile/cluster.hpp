// Clusters: blocks that run at the same time, and reach each other's shared memory.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../wave.hpp"
#include "hopper.hpp"

namespace wavemma {

// This block's index in its cluster.
WAVEMMA_DEVICE int cluster_rank() { return detail::hopper::cluster_rank(); }

// Waits for every thread of the cluster, after which they may use the barriers that any of them has
// initialised. It orders no other memory between blocks, which would take a microsecond.
template <int ClusterSize>
WAVEMMA_DEVICE void synchronize_cluster() {
    if constexpr (ClusterSize > 1) detail::hopper::cluster_barrier();
    synchronize_workgroup();
}

// `Size` blocks of a cluster that work together, this one among them. Their ranks are `Stride`
// apart.
template <int Size, int Stride = 1>
struct team {
    static constexpr int size = Size;

    // This block's place in the team.
    WAVEMMA_DEVICE static int index() {
        return Size > 1 ? unsigned(cluster_rank()) / Stride % Size : 0;
    }

    WAVEMMA_DEVICE static int rank_of(int member) {
        return cluster_rank() + (member - index()) * Stride;
    }

    // A bit for each member's rank.
    WAVEMMA_DEVICE static unsigned short ranks() {
        constexpr unsigned from_zero = ((1u << Size * Stride) - 1) / ((1u << Stride) - 1);
        return static_cast<unsigned short>(from_zero << rank_of(0));
    }
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
