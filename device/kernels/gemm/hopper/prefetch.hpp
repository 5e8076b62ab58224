// TMA's first copy waits half a microsecond for its tensor map, and perhaps for the kernel before.
// Meanwhile the start of K can be on its way to L2. That is coherent, so it does not matter if the
// kernel before is still writing it.
#pragma once

#include <wavemma/tile.hpp>

#include "../problem.hpp"

// One line of cache of the 128 bytes of K from `k` on. A matrix that does not run along K has as
// many lines for each square of it, so each `channel` stands for one of those.
template <bool AlongK>
__device__ __forceinline__ void prefetch_step(const operand<const Input>& from, unsigned channel,
                                              unsigned k, size_t depth) {
    const unsigned turn = AlongK ? 0 : channel % (128 / sizeof(Input));
    const size_t line = AlongK ? channel : k + turn, along = AlongK ? k : channel - turn;
    if (k + turn < depth)
        wavemma::detail::hopper::prefetch_line(from.data + line * from.stride + along);
}

// `Threads` of each block call it, and fetch one line of cache each.
template <int Threads>
__device__ __forceinline__ void prefetch_first_steps(const problem& p, unsigned thread) {
    using wavemma::detail::by_rows;
    constexpr unsigned step_depth = 128 / sizeof(Input);
    const unsigned rows = SPARSE ? 0 : unsigned(p.m), channels = rows + unsigned(p.n);
    // The steps are a power of two: as many as there are threads for, or as K has.
    const int shift = max(0, min(__clz(channels) - __clz(gridDim.x * Threads) - 1,
                                 32 - __clz((unsigned(p.k) - 1) / step_depth)));
    const unsigned index = (thread / 32 * gridDim.x + blockIdx.x) * 32 + thread % 32;
    const unsigned channel = index >> shift, k = (index - (channel << shift)) * step_depth;
    if (channel < rows)
        prefetch_step<by_rows<LayoutA>>(p.a, channel, k, p.k);
    else if (channel < channels)
        prefetch_step<!by_rows<LayoutB>>(p.b, channel - rows, k, p.k);
}
