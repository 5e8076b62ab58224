// The three ways to walk along K. Each adds all that it is fed to the wave's accumulators, and
// leaves shared memory free but for a barrier.
#pragma once

#include "feed.hpp"

// The `Turn`th of `Turns` equal shares of `Count` calls of `work`, the odd ones early.
template <int Count, int Turn, int Turns, class Work>
__device__ __forceinline__ void take_turn(const Work& work) {
    constexpr int first = (Turn * Count + Turns - 1) / Turns;
    constexpr int end = ((Turn + 1) * Count + Turns - 1) / Turns;
    if constexpr (Turn < Turns)
        unroll<end - first>([&](auto i) WAVEMMA_INLINE { work(first + i.value); });
}

// Multiplies the rows from `First` to `End`, counted through all the slices, and makes `Count`
// calls of `work` between them.
template <int First, int End, int Count, class Work>
__device__ __forceinline__ void multiply_while(wave_part& wave, const operands* held,
                                               const Work& work) {
    constexpr int turns = End - First;
    if constexpr (turns == 0) take_turn<Count, 0, 1>(work);
    unroll<turns>([&](auto turn) WAVEMMA_INLINE {
        take_turn<Count, turn.value, turns>(work);
        wave.multiply(held[(First + turn.value) / rows], (First + turn.value) % rows);
        keep_order();
    });
}

namespace scheduler {

// Each multiplies a stage, and has a barrier after its last read.
__device__ __forceinline__ void intrawave(wave_part& wave, const stage& shared) {
    operands held[slices];
    unroll<slices>([&](auto i) WAVEMMA_INLINE { wave.read(held[i.value], shared, i.value); });
    unroll<slices>([&](auto i) WAVEMMA_INLINE { wave.multiply(held[i.value]); });
    synchronize_shared();
}

// While this block's waves multiply in one unbroken run, another block's load.
__device__ __forceinline__ void interwave(wave_part& wave, const stage& shared) {
    unroll<slices>([&](auto slice) WAVEMMA_INLINE {
        operands held;
        wave.read(held, shared, slice.value);
        synchronize_shared();
        set_priority<1>();
        wave.multiply(held);
        set_priority<0>();
    });
}

}  // namespace scheduler

namespace pipeline {

// One buffer, with PREFETCHES stages on their way to registers.
__device__ __forceinline__ void mem(wave_part& wave, feed& source, stage* shared) {
    shares ring[PREFETCHES];
    unroll<PREFETCHES>([&](auto slot) WAVEMMA_INLINE { source.fetch(ring[slot.value]); });
    while (true) {
#pragma unroll
        for (shares& oldest : ring) {
            source.refill(*shared, oldest);
            synchronize_shared();
            scheduler::SCHEDULER(wave, *shared);
            if (!source.has_more(0, PREFETCHES)) return;
        }
    }
}

// One buffer. A wave takes a whole stage's operands, so that the buffer can be refilled under the
// middle half of their multiplies; the last rows wait, to cover the reads of the next stage.
__device__ __forceinline__ void compv3(wave_part& wave, feed& source, stage* shared) {
    constexpr int all = slices * rows, early = all / 4, late = all - (early < rows ? early : rows);
    constexpr int pieces = operands::pieces, last = slices - 1;
    shares next;
    operands held[slices] = {};
    source.fetch(next);
    source.refill(*shared, next);
    do {
        synchronize_shared();
        multiply_while<late, all, last * pieces>(wave, held, [&](int i) WAVEMMA_INLINE {
            wave.read(held[i / pieces], *shared, i / pieces, i % pieces);
        });
        // The first rows can cover the reads of the last slice, unless they are of it.
        unroll<(last == 0 ? pieces : 0)>([&](auto i) WAVEMMA_INLINE {
            wave.read(held[last], *shared, last, i.value);
            keep_order();
        });
        multiply_while<0, early, (last > 0 ? pieces : 0)>(
            wave, held, [&](int i) WAVEMMA_INLINE { wave.read(held[last], *shared, last, i); });
        synchronize_shared();
        // One slice is too short to be worth a wait for each piece.
        if constexpr (last == 0) source.refill(*shared, next);
        multiply_while<early, late, (last > 0 ? feed::pieces : 0)>(
            wave, held, [&](int i) WAVEMMA_INLINE { source.refill(*shared, next, i); });
    } while (source.has_more(1));
    multiply_while<late, all, 0>(wave, held, [](int) {});
}

// BUFFERS buffers and one barrier a step. Each slice is read into one set of operands while the
// slice before is multiplied from the other, and the buffer of the step before is refilled.
__device__ __forceinline__ void compv4(wave_part& wave, feed& source, stage* shared) {
    // Two sets of a 2:4 product's B would not fit in NVIDIA's registers. So it goes column by
    // column, and reads each again as soon as it has been multiplied.
    constexpr bool by_columns = SPARSE && target::is_nvidia;
    constexpr int lines = by_columns ? cols : rows;
    // A pass must end on the set that it began with, so with odd slices it is two steps.
    constexpr int steps_per_pass = 1 + slices % 2;
    // A direct copy that the very next step needs must start early.
    constexpr bool is_urgent = BUFFERS == 2 && (ReaderA::is_direct || ReaderB::is_direct);
    // On NVIDIA a copy that follows a read costs idle cycles, so a slice's copies go together.
    constexpr int burst = target::is_nvidia ? lines : 1, turns = slices * lines / burst;
    constexpr int refill_turns = is_urgent ? (turns + 1) / 2 : turns;
    shares next;
    source.fetch(next);
    unroll<BUFFERS - 1>([&](auto buffer) WAVEMMA_INLINE {
        source.refill(shared[buffer.value], next);
        commit_copies();
    });

    operands sets[2] = {};
    int full = 0, spent = BUFFERS - 1;
    do {
        unroll<steps_per_pass>([&](auto step) WAVEMMA_INLINE {
            constexpr int first_slice = step.value * slices;
            wait_for_copies<BUFFERS - 2>();
            synchronize_shared();
            unroll<slices * lines>([&](auto turn) WAVEMMA_INLINE {
                constexpr int slice = turn.value / lines, line = turn.value % lines;
                constexpr int set = (first_slice + slice) % 2;
                const auto read = [&](int i) WAVEMMA_INLINE {
                    wave.read(sets[set], shared[full], slice, i);
                };
                if constexpr (by_columns)
                    take_turn<rows, line, 1>([&](int i) WAVEMMA_INLINE { read(cols + i); });
                else  // The reads end a row early, so that the barrier need not wait for them.
                    take_turn<operands::pieces, line, rows - (rows > 1)>(read);
                if constexpr ((turn.value + 1) % burst == 0)
                    take_turn<feed::pieces, turn.value / burst, refill_turns>(
                        [&](int i) WAVEMMA_INLINE { source.refill(shared[spent], next, i); });
                if constexpr (by_columns)
                    wave.multiply_column(sets[1 - set], line), read(line);
                else
                    wave.multiply(sets[1 - set], line);
                keep_order();
            });
            commit_copies();
            spent = full;
            full = full == BUFFERS - 1 ? 0 : full + 1;
        });
    } while (source.has_more(BUFFERS - 1));
    wave.multiply(sets[1]);
    wait_for_copies();
}

}  // namespace pipeline
