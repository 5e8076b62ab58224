// Adds up the parts of a product whose K was split, in a fixed order, and finishes D.
//
// `parts` holds `splits` row-major matrices for each batch, with strides that are multiples of 16
// bytes. Launch: one block for each 16 x 16 of D, of up to `most_waves` waves that share its parts.
#include "wavemma-internal/kernels/gemm/problem.hpp"

using Tile = fragment<accumulator, 16, 16, 1, Accumulator, row_major>;
// How many parts are on their way from memory at once.
constexpr int in_flight = 6, most_waves = 8;

extern "C" __global__ void __launch_bounds__(most_waves* target::wave_size, 1)
    reduce(const problem p, const operand<const Accumulator> parts, unsigned splits) {
    const unsigned down = unsigned((p.m + 15) / 16), across = unsigned((p.n + 15) / 16);
    const size_t batch = blockIdx.x / across / down;
    const size_t row = blockIdx.x / across % down * 16, col = blockIdx.x % across * 16;
    wavemma::detail::take_over_stream();

    // The parts are padded to whole tiles, so that no load needs bounds, and none waits for
    // another.
    Tile sum{};
    total<Tile> whole;
    const unsigned wave = threadIdx.x / target::wave_size, waves = blockDim.x / target::wave_size;
    for (unsigned first = wave * in_flight; first < splits; first += waves * in_flight) {
        Tile fetched[in_flight];
#pragma unroll
        for (int i = 0; i < in_flight; ++i) {
            const size_t part = batch * splits + min(first + i, splits - 1);
            load_matrix_sync(fetched[i], parts.at(row_major{}, part, row, col), parts.stride,
                             aligned<16>);
        }
#pragma unroll
        for (int i = 0; i < in_flight; ++i) {
            if constexpr (EXACT_DEPTH > 0) whole.take(sum);
            if (first + i < splits) sum += fetched[i];
        }
    }
    auto all = whole.with(sum);
    if (waves > 1) {
        __shared__ __align__(16) decltype(all)::element_type of_wave[most_waves][16 * 16];
        if (wave > 0) store_matrix_sync(of_wave[wave], all, 16, aligned<16>);
        synchronize_workgroup();
        if (wave > 0) return;
        for (unsigned other = 1; other < waves; ++other) {
            decltype(all) next;
            load_matrix_sync(next, of_wave[other], 16, aligned<16>);
            all += next;
        }
    }
    store_matrix_sync(p.d.at(row_major{}, batch, row, col), finish(all, p, batch, row, col),
                      p.d.stride, bounds{p.m - row, p.n - col}, aligned<ALIGNMENT_D>);
}
