// The grouped product for Hopper. Blocks are persistent, and draw their tiles from a counter.
//
// It mostly computes the TRANSPOSED product: the weights are wgmma's A, and a group's rows are its
// columns, whose number may differ from tile to tile. So a tile is only as wide as its rows need,
// and a group of one row streams its weights like any other. If GATED, the bands are of the two
// halves of the weights. ALONG_K, the groups cut K, and each has a matrix of D. But a lane has two
// rows of a band and a quarter of its columns, so large groups whose rows have scales along K are
// faster as they stand.
//
// TMA checks bounds only against the whole of a matrix. So where a box must stop at a group's edge,
// the map is of overlapping windows: one starts at each row, and is as long as a box. The map's
// address stays the matrix's own, since TMA touches that address for what it cuts off.
//
// Launch: `threads` threads, sizeof(shared) bytes, and any number of blocks along x.
#include "wavemma-internal/kernels/grouped/hopper/consumers.hpp"
#include "wavemma-internal/kernels/grouped/hopper/producers.hpp"

extern "C" __global__ void __launch_bounds__(threads, 1)
    grouped(const __grid_constant__ problem p, const __grid_constant__ routing route,
            const __grid_constant__ tensor_map a, const __grid_constant__ tensor_map b,
            const __grid_constant__ tensor_map d) {
    static_assert(sizeof(shared) == Config::shared_bytes);
    shared& memory = dynamic_shared<shared>();
    if (threadIdx.x == 0) {
        a.prefetch();
        if constexpr (!GATHERS) b.prefetch();
#if TRANSPOSED
        for (auto& meeting : memory.meetings) meeting.init();
#endif
        memory.barriers.init(consumer_waves, 1 + 32 * gather_waves + scale_waves);
        memory.job_barriers.init(consumer_waves + gather_waves + scale_waves);
    }
    synchronize_workgroup();

    const int group = warp_group::index();
    if (group == 0) {
        warp_group::lower_registers<40>();
        const int wave = warp_group::wave();
        if (wave == 0) produce(memory, p, route, a, b);
#if GATHERS
        if (wave > 0 && wave <= gather_waves) gather(memory, p, route);
#endif
#if STAGES_SCALES
        if (wave > gather_waves) supply_scales(memory, p, route);
#endif
    } else {
        warp_group::raise_registers<232>();
        consume(memory, p, route, d, group - 1);
    }
}
