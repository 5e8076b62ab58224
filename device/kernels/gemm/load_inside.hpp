// Loading a fragment at the edge of a matrix, with no branch.
#pragma once

#include <wavemma/tile/copy_instructions.hpp>
#include <wavemma/wavemma.hpp>

// As load_matrix_sync with bounds{rows, cols}, where the address, the stride and the length of the
// lines are all multiples of `VectorBytes`, and the tile spans at most 1 GiB. Each load is then
// wholly inside or outside, and all of them are on their way at once.
template <int VectorBytes, bool IsReadOnce = false, class F, class T>
__device__ __forceinline__ void load_inside(F& tile, const T* first, size_t stride, int rows,
                                            int cols) {
    using namespace wavemma::detail;
    constexpr bool are_rows = by_rows<typename F::layout>;
    using lines = conditional_t<are_rows, typename F::map, transposed_map<typename F::map>>;
    constexpr int spacing = find_runs(lines::value, 8 * sizeof(T)).spacing;
    constexpr int length =
        least(find_runs(lines::value, 8 * sizeof(T)).length, ceil_div(VectorBytes, sizeof(T)));
    const step own = position_of<lines, part::lanes>(wavemma::lane_id()) +
                     position_of<lines, part::waves>(F::scheduler::wave_index());
    const step extent{least(rows, F::rows), least(cols, F::cols)};
    const step room = (are_rows ? extent : extent.swapped()) + own * -1;

    whole<length * sizeof(T)> runs[F::num_elements / length] = {};
    static_for<F::num_elements / length>([&](auto run) WAVEMMA_INLINE {
        constexpr step at = lines::value.slots.at(run_shape{length, spacing}.first_slot(run.value));
        const word line = (word(own.row + at.row) * word(stride) + word(own.col)) * sizeof(T);
        const window source{reinterpret_cast<const char*>(first + at.col), true};
        const bool is_inside = at.row < room.row && at.col < room.col;
        if constexpr (lines::value.holds(at))
            runs[run.value] = IsReadOnce ? source.stream<length * sizeof(T)>(line, is_inside)
                                         : source.load<length * sizeof(T)>(line, is_inside);
    });
    // Whole words stay whole where they can.
    if constexpr (spacing == 1 || length == 1) {
        copy_bytes<sizeof(runs)>(tile.x, runs);
    } else {
        T elements[F::num_elements];
        copy_bytes<sizeof(runs)>(elements, runs);
#pragma unroll
        for (int i = 0; i < F::num_elements; ++i)
            tile.x[run_shape{length, spacing}.first_slot(i / length) + i % length * spacing] =
                elements[i];
    }
    mark_set(tile);
}
