// What a main loop is told, as a type.
#pragma once

#include "../detail/hide_macros.hpp"

#include "operand_tile.hpp"

namespace wavemma {

// How a main loop overlaps its loads with its multiplies. The first three are Tile Engine's
// pipelines, in which every wave does both.
enum class loop_schedule { mem, compv3, compv4, producer_wave };

namespace detail {

// The type of a product's accumulators.
template <class Type>
using sum_type_of = conditional_t<is_integer(element<Type>::id), int,
                                  conditional_t<sizeof(Type) == 8, double, float>>;

// A workgroup makes `Rows` x `Cols` of D, in steps of `Depth`. The layouts are global memory's.
// Derive from it, add a `schedule`, and restate what else differs.
template <int Rows, int Cols, int Depth, class Input, class LayoutA, class LayoutB>
struct loop_config {
    static constexpr int rows = Rows, cols = Cols, depth = Depth;
    using input = Input;
    using layout_a = LayoutA;
    using layout_b = LayoutB;
    using sum_type = sum_type_of<Input>;
    // The stages in shared memory.
    static constexpr int stages = 1;

    // Where every wave loads: the grid of waves, and what one multiplies at a time.
    static constexpr int waves_down = 1, waves_across = 1;
    static constexpr int warp_rows = 16, warp_cols = 16, warp_depth = 16;
    // An 8-bit float may be widened to f16 on the way to shared memory, once for the workgroup, or
    // else by each wave that reads it. Floats that are multiplied as doubles are summed as doubles.
    using staged_type = Input;
    using multiplied_type = Input;
    using layout_d = row_major;
    // Whether the hardware computes the transpose, as for a register_tile.
    static constexpr bool is_sideways = false;
    // For `mem`: the stages on their way to registers, and Tile Engine's choice of scheduler.
    static constexpr int prefetches = 1;
    static constexpr bool is_interwave = false;

    // With a producer wave: the runs of rows that a consumer multiplies in turn, and the stages
    // that it multiplies before it waits.
    static constexpr int bands = 1, steps_per_wait = 1;
    // Whether each step is summed apart, and then added to the whole.
    static constexpr bool promotes = false;
};

}  // namespace detail
}  // namespace wavemma

#include "../detail/restore_macros.hpp"
