// A ring of stages between one producer and its consumers, which may span a cluster of blocks.
#pragma once

#include "../detail/hide_macros.hpp"

#include "cluster.hpp"

namespace wavemma {

// True in one lane of the wave, always the same. Unlike a test of lane_id(), it lets the compiler
// issue that lane's copies from uniform registers. Every lane calls it.
WAVEMMA_DEVICE bool elect_one() { return detail::hopper::elect(); }

// Lets TMA, wgmma and tcgen05 see this thread's ordinary writes to shared memory. A barrier
// follows.
WAVEMMA_DEVICE void fence_for_async_reads() { detail::hopper::fence_for_async_reads(); }

// Completes when the bytes that it expects have landed. Copies take it, to report theirs.
struct arrival {
    detail::word barrier;
};

// Where one thread is in a ring. It starts at the first stage, and carries on across tiles.
template <int Stages>
struct ring_position {
    int stage = 0, lap_parity = 0;

    WAVEMMA_DEVICE void advance() {
        if (++stage < Stages) return;
        stage = 0;
        lap_parity ^= 1;
    }
};

// The barriers of `Stages` stages, in shared memory. The stages' tiles are the kernel's own. The
// blocks of `Team` fill each other's stages.
template <int Stages, class Team = team<1>>
class ring {
public:
    using position = ring_position<Stages>;

    // One thread of each block calls it, with the number of that block's waves that read a stage,
    // and of its threads that say when they have filled one.
    WAVEMMA_DEVICE void init(int consumer_waves, int producers = 1) {
        for (int stage = 0; stage < Stages; ++stage) {
            detail::hopper::barrier_init(address(full[stage]), producers);
            detail::hopper::barrier_init(address(empty[stage]), consumer_waves * Team::size);
        }
        detail::hopper::barrier_publish();
    }

    // The producer, one thread, waits until the whole team has released the stage.
    WAVEMMA_DEVICE void acquire(position at) {
        // A new barrier counts as having completed the lap before the first.
        detail::hopper::barrier_wait(address(empty[at.stage]), at.lap_parity ^ 1);
    }

    // It then says how many bytes will land in this block's copy of the stage. What it has written
    // by now, the consumers will see.
    WAVEMMA_DEVICE arrival expect(position at, int bytes) {
        detail::hopper::barrier_arrive_expecting(address(full[at.stage]), bytes);
        return landing(at);
    }

    // Another kind of producer arrives once its cp.async copies so far have landed.
    WAVEMMA_DEVICE void arrive_after_copies(position at) {
        detail::hopper::barrier_arrive_after_copies(address(full[at.stage]));
    }

    // What copies into the stage report to, in any block of the team.
    WAVEMMA_DEVICE arrival landing(position at) const { return {address(full[at.stage])}; }

    // What tcgen05 commits to, once it has read the stage, in the place of one consumer wave.
    WAVEMMA_DEVICE arrival vacating(position at) const { return {address(empty[at.stage])}; }

    // The producer calls it last. It keeps the block alive while the team may still signal it.
    WAVEMMA_DEVICE void drain(position at) {
        if constexpr (Team::size > 1) {
            for (int stage = 0; stage < Stages; ++stage, at.advance()) acquire(at);
        }
    }

    // A consumer waits until the stage's bytes have landed.
    WAVEMMA_DEVICE void wait(position at) {
        detail::hopper::barrier_wait(address(full[at.stage]), at.lap_parity);
    }

    // A consumer wave, all of it, has finished reading the stage.
    WAVEMMA_DEVICE void release(position at) { consumer(*this).release(at); }

    // One lane's addresses of the barriers, for a loop that has no time to work them out.
    class consumer {
        int first_full, rank;  // negative in a lane that signals no block

    public:
        WAVEMMA_DEVICE explicit consumer(const ring& of)
            : first_full(int(address(of.full[0]))),
              rank(lane_id() >= Team::size ? -1
                   : Team::size > 1        ? Team::rank_of(lane_id())
                                           : 0) {}

        // Left to itself, the compiler derives them again at each use.
        WAVEMMA_DEVICE void keep_in_registers() {
            detail::hopper::pin(first_full), detail::hopper::pin(rank);
        }

        // Whether `wait` would return at once. If so, it may be left out.
        WAVEMMA_DEVICE bool has_landed(position at) const {
            return detail::hopper::barrier_test(first_full + 8 * at.stage, at.lap_parity);
        }

        WAVEMMA_DEVICE void release(position at) const {
            const detail::word barrier = first_full + 8 * (Stages + at.stage);
            if (rank < 0) return;
            if constexpr (Team::size > 1)
                detail::hopper::barrier_arrive_in_block(barrier, rank);
            else
                detail::hopper::barrier_arrive(barrier);
        }
    };

private:
    WAVEMMA_DEVICE static detail::word address(const unsigned long long& barrier) {
        return detail::hopper::shared_address(&barrier);
    }

    unsigned long long full[Stages], empty[Stages];
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
