// The main loop: the walk along K of the library's products and of product_pipeline, in the
// schedule that its loop_config names.
#pragma once

#include "../detail/hide_macros.hpp"

#include "shared_tile.hpp"
#include "tile_feed.hpp"
#include "wave_product.hpp"

namespace wavemma::detail {

// The `Turn`th of `Turns` equal shares of `Count` calls of `work`, the odd ones early.
template <int Count, int Turn, int Turns, class Work>
WAVEMMA_DEVICE void take_turn(const Work& work) {
    constexpr int begin = (Turn * Count + Turns - 1) / Turns;
    constexpr int end = ((Turn + 1) * Count + Turns - 1) / Turns;
    if constexpr (Turn < Turns)
        unroll<end - begin>([&](auto i) WAVEMMA_INLINE { work(begin + i.value); });
}

// Multiplies the rows from `First` to `End`, counted through all the slices, and makes `Count`
// calls of `work` between them.
template <int First, int End, int Count, class Wave, class Work>
WAVEMMA_DEVICE void multiply_while(Wave& wave, const typename Wave::slice* held, const Work& work) {
    constexpr int turns = End - First;
    if constexpr (turns == 0) take_turn<Count, 0, 1>(work);
    unroll<turns>([&](auto turn) WAVEMMA_INLINE {
        take_turn<Count, turn.value, turns>(work);
        wave.multiply_row(held[(First + turn.value) / Wave::rows],
                          (First + turn.value) % Wave::rows);
        keep_order();
    });
}

// Multiplies a stage, with a barrier after its last read.
template <class Wave>
WAVEMMA_DEVICE void multiply_stage(Wave& wave, const typename Wave::stage& shared) {
    if constexpr (Wave::config::is_interwave) {
        // While this workgroup's waves multiply in one unbroken run, another's load.
        unroll<Wave::slices>([&](auto i) WAVEMMA_INLINE {
            typename Wave::slice held;
            wave.read(held, shared, i.value);
            synchronize_shared();
            set_priority<1>();
            wave.multiply(held);
            set_priority<0>();
        });
    } else {
        typename Wave::slice held[Wave::slices];
        unroll<Wave::slices>([&](auto i)
                                 WAVEMMA_INLINE { wave.read(held[i.value], shared, i.value); });
        unroll<Wave::slices>([&](auto i) WAVEMMA_INLINE { wave.multiply(held[i.value]); });
        synchronize_shared();
    }
}

// One stage, with several more on their way to registers.
template <class Wave, class Feed>
WAVEMMA_DEVICE void loop_mem(Wave& wave, Feed& source, typename Wave::stage& shared) {
    constexpr int prefetches = Wave::config::prefetches;
    typename Feed::shares queue[prefetches];
    unroll<prefetches>([&](auto slot) WAVEMMA_INLINE { source.fetch(queue[slot.value]); });
    while (true) {
        WAVEMMA_UNROLL
        for (auto& oldest : queue) {
            source.refill(shared, oldest);
            synchronize_shared();
            multiply_stage(wave, shared);
            if (!source.has_more(0, prefetches)) return;
        }
    }
}

// One stage. A wave takes all its operands, so that it can be refilled under the middle half of
// their multiplies; the last rows wait, to cover the reads of the next step.
template <class Wave, class Feed>
WAVEMMA_DEVICE void loop_compv3(Wave& wave, Feed& source, typename Wave::stage& shared) {
    constexpr int all = Wave::slices * Wave::rows, early = all / 4,
                  late = all - least(early, Wave::rows);
    constexpr int pieces = Wave::pieces, last = Wave::slices - 1;
    typename Feed::shares next;
    typename Wave::slice held[Wave::slices] = {};
    source.fetch(next);
    source.refill(shared, next);
    do {
        synchronize_shared();
        multiply_while<late, all, last * pieces>(wave, held, [&](int i) WAVEMMA_INLINE {
            wave.read(held[i / pieces], shared, i / pieces, i % pieces);
        });
        // The first rows can cover the reads of the last slice, unless they are of it.
        unroll<(last == 0 ? pieces : 0)>([&](auto i) WAVEMMA_INLINE {
            wave.read(held[last], shared, last, i.value);
            keep_order();
        });
        multiply_while<0, early, (last > 0 ? pieces : 0)>(
            wave, held, [&](int i) WAVEMMA_INLINE { wave.read(held[last], shared, last, i); });
        synchronize_shared();
        // One slice is too short to be worth a wait for each piece.
        if constexpr (last == 0) source.refill(shared, next);
        multiply_while<early, late, (last > 0 ? Feed::pieces : 0)>(
            wave, held, [&](int i) WAVEMMA_INLINE { source.refill(shared, next, i); });
    } while (source.has_more(1));
    multiply_while<late, all, 0>(wave, held, [](int) {});
}

// Several stages and one barrier a step. Each slice is read into one set of operands while the
// slice before is multiplied from the other, and the stage of the step before is refilled.
template <class Wave, class Feed>
WAVEMMA_DEVICE void loop_compv4(Wave& wave, Feed& source, typename Wave::stage* shared) {
    constexpr int stages = Wave::config::stages, slices = Wave::slices, rows = Wave::rows,
                  cols = Wave::cols;
    // Without room for two sets of B it goes column by column, and reads each again as soon as it
    // has been multiplied.
    constexpr bool by_columns = !Wave::slice::fits_twice;
    constexpr int lines = by_columns ? cols : rows;
    // A pass must end on the set that it began with, so with odd slices it is two steps.
    constexpr int steps_per_pass = 1 + slices % 2;
    // A direct copy that the very next step needs must start early.
    constexpr bool is_urgent = stages == 2 && Feed::has_direct_reader;
    // On NVIDIA a copy that follows a read costs idle cycles, so a slice's copies go together.
    constexpr int burst = WAVEMMA_TARGET_NVIDIA ? lines : 1, turns = slices * lines / burst;
    constexpr int refill_turns = is_urgent ? (turns + 1) / 2 : turns;
    typename Feed::shares next;
    source.fetch(next);
    unroll<stages - 1>([&](auto i) WAVEMMA_INLINE {
        source.refill(shared[i.value], next);
        commit_copies();
    });

    typename Wave::slice sets[2] = {};
    int full = 0, spent = stages - 1;
    do {
        unroll<steps_per_pass>([&](auto pass) WAVEMMA_INLINE {
            constexpr int first_slice = pass.value * slices;
            wait_for_copies<stages - 2>();
            synchronize_shared();
            unroll<slices * lines>([&](auto turn) WAVEMMA_INLINE {
                constexpr int number = turn.value / lines, line = turn.value % lines;
                constexpr int set = (first_slice + number) % 2;
                const auto read = [&](int i) WAVEMMA_INLINE {
                    wave.read(sets[set], shared[full], number, i);
                };
                if constexpr (by_columns)
                    take_turn<rows, line, 1>([&](int i) WAVEMMA_INLINE { read(cols + i); });
                else  // The reads end a row early, so that the barrier need not wait for them.
                    take_turn<Wave::pieces, line, rows - (rows > 1)>(read);
                if constexpr ((turn.value + 1) % burst == 0)
                    take_turn<Feed::pieces, turn.value / burst, refill_turns>(
                        [&](int i) WAVEMMA_INLINE { source.refill(shared[spent], next, i); });
                if constexpr (by_columns)
                    wave.multiply_column(sets[1 - set], line), read(line);
                else
                    wave.multiply_row(sets[1 - set], line);
                keep_order();
            });
            commit_copies();
            if constexpr (stages == 2)
                full ^= 1, spent = full ^ 1;
            else
                spent = full, full = full == stages - 1 ? 0 : full + 1;
        });
    } while (source.has_more(stages - 1));
    wave.multiply(sets[1]);
    wait_for_copies();
}

// What a consumer wave does besides multiplying, such as storing its last tile.
struct no_chores {
    WAVEMMA_DEVICE void before(unsigned) {}
    // While the multiplies from this step on are under way.
    WAVEMMA_DEVICE void during(unsigned) {}
};

// A consumer wave's place in the ring that a producer fills.
template <class Ring>
struct ring_feed {
    Ring& barriers;
    typename Ring::consumer own{barriers};
    typename Ring::position position{};
    // Those of the next product, at least one; and whether its first is known to have landed.
    unsigned steps = 0;
    bool has_landed = false;
};

// Each step's multiplies end before the next step's start.
template <class Wave, class Ring, class Chores>
WAVEMMA_DEVICE void loop_waiting(Wave& wave, ring_feed<Ring>& source, Chores& chores) {
    using config = typename Wave::config;
    auto& position = source.position;
    unsigned pass = 0;
    _Pragma("unroll 1") do {
        const auto earlier = position;
        if constexpr (config::steps_per_wait == 2) position.advance();
        WAVEMMA_UNROLL
        for (int band = 0; band < Wave::bands; ++band) {
            const bool is_last = band + 1 == Wave::bands;
            if (band == 0) source.barriers.wait(earlier);
            wave.start(earlier.stage, band, !config::promotes && pass > 0);
            if constexpr (config::steps_per_wait == 2) {
                if (band == 0) source.barriers.wait(position);
                wave.start(position.stage, band, true);
                if (is_last) wave.wait_for_earlier(), source.own.release(earlier);
            }
            if (is_last) chores.during(pass);
            wave.finish(position.stage, band, [&]() WAVEMMA_INLINE {
                if (is_last) source.own.release(position);
            });
        }
        position.advance();
    }
    while ((pass += config::steps_per_wait) < source.steps);
}

// One step stays in flight, so that the tensor cores never wait for this loop.
template <class Wave, class Ring, class Chores>
WAVEMMA_DEVICE void loop_overlapping(Wave& wave, ring_feed<Ring>& source, Chores& chores) {
    auto& position = source.position;
    typename Ring::position earlier;
    unsigned pass = 0;
    [[maybe_unused]] bool has_landed = source.has_landed;
    _Pragma("unroll 1") do {
        chores.before(pass);
        if (!Wave::is_alone || !has_landed) source.barriers.wait(position);
        wave.start(position.stage, 0, pass > 0);
        // With no other warp group to fill them, the gaps between two steps are lost.
        auto next = position;
        next.advance();
        if constexpr (Wave::is_alone) has_landed = source.own.has_landed(next);
        wave.wait_for_earlier();
        if (pass > 0) source.own.release(earlier);
        WAVEMMA_UNROLL
        for (int band = 1; band < Wave::bands; ++band) wave.start(position.stage, band, pass > 0);
        chores.during(pass);
        earlier = position;
        position.advance();
    }
    while (++pass < source.steps);
    WAVEMMA_UNROLL
    for (int band = 0; band < Wave::bands; ++band) wave.finish(earlier.stage, band, [] {});
    source.own.release(earlier);
}

// Makes the wave's accumulators the product of all that `source` supplies.
//
// Where every wave loads, `wave` is a wave_product and `source` a tile_feed. The stages are at the
// start of dynamic shared memory, which is left free but for a barrier.
//
// With a producer wave, `source` is a ring_feed. `wave` has start(stage, band, accumulates),
// wait_for_earlier(), and finish(stage, band, release). Its loops run at least once: a path round
// them would make the compiler serialise wgmma.
template <class Wave, class Feed, class Chores = no_chores>
WAVEMMA_DEVICE void main_loop(Wave& wave, Feed& source, [[maybe_unused]] Chores&& chores = {}) {
    constexpr loop_schedule schedule = Wave::config::schedule;
    if constexpr (schedule == loop_schedule::mem)
        loop_mem(wave, source, dynamic_shared<typename Wave::stage>());
    else if constexpr (schedule == loop_schedule::compv3)
        loop_compv3(wave, source, dynamic_shared<typename Wave::stage>());
    else if constexpr (schedule == loop_schedule::compv4)
        loop_compv4(wave, source, &dynamic_shared<typename Wave::stage>());
    else if constexpr (Wave::waits_in_full)
        loop_waiting(wave, source, chores);
    else
        loop_overlapping(wave, source, chores);
}

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
