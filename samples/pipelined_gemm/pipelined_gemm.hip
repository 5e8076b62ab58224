// D = A * B^T in bf16, for each of a batch, at any size. A is M x K and B is N x K, as a linear
// layer's input and weight are.
// Launch: as declared below, with a workgroup for each compute unit.
#include <wavemma/pipeline.hpp>

using namespace wavemma;

constexpr int rows = 128, cols = 256, depth = 64, waves = 8;

using Pipeline =
    pipeline<waves, staged<matrix_a, rows, depth, bf16>, staged<matrix_b, depth, cols, bf16>>;
using Wave = wave_grid<rows, cols, waves>;

extern "C" __global__ void __launch_bounds__(Pipeline::threads, 1)
    pipelined_gemm(const __grid_constant__ tensor<const bf16> a,
                   const __grid_constant__ tensor<const bf16> b,
                   const __grid_constant__ tensor<bf16> d) {
    const tile_schedule<rows, cols, depth> jobs{d.rows, d.cols, a.cols, d.batches};
    Pipeline::run([&](auto& stages) {
        for (const int index : persistent{jobs.count()}) {
            const tile_job job = jobs[index];
            // A wave that only loads has then done its part of this job.
            if (!stages.start(a.at(job.row, 0, job.batch).across(job.steps),
                              b.transposed_at(0, job.col, job.batch).down(job.steps)))
                continue;

            const int row = Wave::row(), col = Wave::col();
            register_tile<Wave::rows, Wave::cols> total{};
            for (int step = 0; step < job.steps; ++step) {
                stages.next([&](const auto& a_tile, const auto& b_tile) {
                    mma(total, a_tile.from(row, 0), b_tile.from(0, col));
                    wait_for_mma(total);
                });
            }
            stages.store(d.at(job.row + row, job.col + col, job.batch), total);
        }
    });
}
WAVEMMA_DECLARE_LAUNCH(pipelined_gemm, Pipeline::launch)
