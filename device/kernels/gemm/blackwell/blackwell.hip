// The GEMM for Blackwell: TMA, and tcgen05 where the target has it, else mma.sync. A and B start
// each line on 16 bytes, K is contiguous in both unless they have 16 bits, and no size is zero.
//
// Blocks are persistent. With several parts of K, D has a matrix for each part of each batch.
// Launch: any number of blocks along x, Config::threads and Config::shared_bytes.
#include <wavemma/pipeline.hpp>

#include "wavemma-internal/kernels/gemm/config.hpp"

using Product =
    product_pipeline<Config::waves, staged<matrix_a, Config::rows, Config::depth, Input, LayoutA>,
                     staged<matrix_b, Config::depth, Config::cols, Input, LayoutB>>;
static_assert(Product::threads == Config::threads &&
              Product::launch.shared_bytes <= Config::shared_bytes);

// A tensor of one matrix repeats it.
template <class Layout>
__device__ __forceinline__ tensor_place<const Input, Layout> place(const tensor<const Input>& of,
                                                                   int row, int col, int batch) {
    return {of, row, col, of.batches > 1 ? batch : 0};
}

extern "C" __global__ void __launch_bounds__(Product::threads, 1)
    gemm(const __grid_constant__ problem p, const __grid_constant__ tensor<const Input> a,
         const __grid_constant__ tensor<const Input> b, const __grid_constant__ tensor<Output> d,
         int parts) {
    const tile_schedule<Config::rows, Config::cols, Config::depth> jobs{d.rows, d.cols, int(p.k),
                                                                        d.batches / parts, parts};
    Product::run([&](auto& stages) WAVEMMA_INLINE {
        // Only now: a next kernel that took the tensor memory first would wait for this one for
        // ever.
        wavemma::detail::take_over_stream();
        for (const int index : persistent{jobs.count()}) {
            const tile_job job = jobs[index];
            const int matrix = job.batch * parts + job.part;
            stages.multiply(place<LayoutA>(a, job.row, job.first_k, job.batch),
                            place<LayoutB>(b, job.first_k, job.col, job.batch), job.steps,
                            [&](const auto& sums, int down, int across) WAVEMMA_INLINE {
                                const int row = job.row + down, col = job.col + across;
                                stages.store(d.at(row, col, matrix),
                                             finish(sums, p, matrix, row, col));
                            });
        }
    });
}
