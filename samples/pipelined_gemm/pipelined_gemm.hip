// D = A * B^T in bf16, for each of a batch, at any size. A is M x K and B is N x K, as a linear
// layer's input and weight are.
// Launch: as declared below, with a workgroup for each compute unit.
#include <wavemma/pipeline.hpp>

using namespace wavemma;

constexpr int rows = 128, cols = 256, depth = 64, waves = 8;

using Pipeline = product_pipeline<waves, staged<matrix_a, rows, depth, bf16>,
                                  staged<matrix_b, depth, cols, bf16>>;

extern "C" __global__ void __launch_bounds__(Pipeline::threads, 1)
    pipelined_gemm(const __grid_constant__ tensor<const bf16> a,
                   const __grid_constant__ tensor<const bf16> b,
                   const __grid_constant__ tensor<bf16> d) {
    const tile_schedule<rows, cols, depth> jobs{d.rows, d.cols, a.cols, d.batches};
    Pipeline::run([&](auto& stages) {
        for (const int index : persistent{jobs.count()}) {
            const tile_job job = jobs[index];
            stages.multiply(a.at(job.row, 0, job.batch), b.transposed_at(0, job.col, job.batch),
                            job.steps, [&](const auto& sums, int down, int across) {
                                stages.store(d.at(job.row + down, job.col + across, job.batch),
                                             sums);
                            });
        }
    });
}
WAVEMMA_DECLARE_LAUNCH(pipelined_gemm, Pipeline::launch)
