// Adding up a tile that several blocks of a cluster each hold a part of, such as a part of K.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../elementwise.hpp"
#include "ring.hpp"
#include "warp_group.hpp"

namespace wavemma {

// In each block of `Team`, `Waves` waves each hold an Accumulator. They are cut into pieces of 16 x
// 16, which are dealt out to the blocks, and each block adds up its own in the team's order. It
// lives in shared memory, and serves once.
template <class Accumulator, int Waves, class Team>
class cluster_sum {
    using Type = typename Accumulator::element_type;
    static constexpr int per_wave = Accumulator::cols / 16, pieces = Waves * per_wave;

    struct alignas(16) quad {
        Type values[4];
    };

public:
    using piece = warp_group::sum<16, Type>;

    // Where a block receives the parts. It may share its place with stages that have been used up.
    struct inbox {
        quad parts[(pieces + Team::size - 1) / Team::size][Team::size][2][32];
    };

    // One thread of each block calls it, before synchronize_cluster.
    WAVEMMA_DEVICE void init() { barriers.init(Waves); }

    // Each of the waves calls it, once it has no other use for the memory of `box`. For each piece
    // that falls to this wave it calls use(total, wave, col), with the wave and the column that it
    // is from.
    template <class Use>
    WAVEMMA_DEVICE void add(const Accumulator& own, int wave, inbox& box, const Use& use) {
        const int lane = lane_id(), block = Team::index();
        const int owned = (pieces - block + Team::size - 1) / Team::size;
        if (wave == 0 && lane == 0) barriers.expect({}, owned * int(sizeof(box.parts[0])));
        synchronize_wave();
        barriers.release({});
        barriers.acquire({0, 1});
        WAVEMMA_UNROLL
        for (int half = 0; half < 2 * per_wave; ++half) {
            const unsigned number = wave * per_wave + half / 2;
            detail::word values[4];
            detail::copy_bytes<sizeof(values)>(values, own.x + 4 * half);
            const quad& to = box.parts[number / Team::size][block][half % 2][lane];
            detail::hopper::send_to_block(detail::hopper::shared_address(&to), values,
                                          barriers.landing({}).barrier,
                                          Team::rank_of(number % Team::size));
        }
        barriers.wait({});
        for (int slot = wave; slot < owned; slot += Waves) {
            piece total{};
            WAVEMMA_UNROLL
            for (int half = 0; half < 2 * Team::size; ++half) {
                const quad part = box.parts[slot][half / 2][half % 2][lane];
                WAVEMMA_UNROLL
                for (int i = 0; i < 4; ++i) add_to(total.x[half % 2 * 4 + i], part.values[i]);
            }
            const unsigned number = slot * Team::size + block;
            use(total, int(number / per_wave), int(number % per_wave * 16));
        }
    }

private:
    WAVEMMA_DEVICE static void add_to(float& sum, float part) { sum += part; }
    // Integer sums wrap, as in the tensor cores.
    WAVEMMA_DEVICE static void add_to(int& sum, int part) {
        sum = int(unsigned(sum) + unsigned(part));
    }

    ring<1, Team> barriers;
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
