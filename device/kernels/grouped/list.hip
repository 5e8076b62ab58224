// Unrelated products in one launch, on the tiled family's main loop.
//
// Launch: `threads` along x, Config::shared_bytes, and a block for each tile of each of the `count`
// products.
#include "wavemma-internal/kernels/gemm/tiled/epilogues.hpp"

// src/ops/grouped/list/kernel.rs declares the same structs.
struct entry {
    size_t stride_a, stride_b, stride_d;
    unsigned m, n, k, first_tile;
};

struct addresses {
    struct {
        const Input *a, *b;
        Output* d;
    } of[MOST_PRODUCTS];
};

extern "C" __global__ void __launch_bounds__(threads, Config::occupancy)
    list(const problem shared_parts, const entry* __restrict__ entries, unsigned count,
         const __grid_constant__ addresses all) {
    unsigned index = 0;
    for (unsigned step = 128; step > 0; step /= 2)
        if (index + step < count && entries[index + step].first_tile <= blockIdx.x) index += step;
    const entry own = entries[index];
    problem p = shared_parts;
    p.m = own.m, p.n = own.n, p.k = own.k;
    p.a = {all.of[index].a, own.stride_a, 0}, p.b = {all.of[index].b, own.stride_b, 0};
    p.d = {all.of[index].d, own.stride_d, 0}, p.c = {p.d.data, own.stride_d, 0};

    const unsigned down = (own.m + Config::rows - 1) / Config::rows,
                   tile = blockIdx.x - own.first_tile;
    const int row = uniform(tile % down * Config::rows), col = uniform(tile / down * Config::cols);
    Feed source{{p.a.at(LayoutA{}, 0, row, 0), p.a.stride, {p.m - row, p.k}},
                {p.b.at(LayoutB{}, 0, 0, col), p.b.stride, {p.k, p.n - col}}};
    make_dense_tile(source, p, {0, row, col});
}
