// D += A * B over parts of K, for any INPUT and either layout of each operand: with a loop of its
// own, or with the WHOLE_LOOP left to the pipeline.
#include <wavemma/epilogue.hpp>

using namespace wavemma;

using Input = INPUT;
using Sum = ACCUMULATOR;
constexpr int rows = 64, cols = 64, depth = 128 / sizeof(Input);

__device__ auto place(row_major, const tensor<const Input>& of, int row, int col, int batch) {
    return of.at(row, col, batch);
}
__device__ auto place(col_major, const tensor<const Input>& of, int row, int col, int batch) {
    return of.transposed_at(row, col, batch);
}

#if !WHOLE_LOOP
using Pipeline = pipeline<4, staged<matrix_a, rows, depth, Input, LAYOUT_A>,
                          staged<matrix_b, depth, cols, Input, LAYOUT_B>>;
using Wave = wave_grid<rows, cols, 4>;

extern "C" __global__ void __launch_bounds__(Pipeline::threads)
    product(const __grid_constant__ tensor<const Input> a,
            const __grid_constant__ tensor<const Input> b, const __grid_constant__ tensor<Sum> d,
            int k, int parts) {
    const tile_schedule<rows, cols, depth> jobs{d.rows, d.cols, k, d.batches, parts};
    Pipeline::run([&](auto& stages) {
        for (const int index : persistent{jobs.count()}) {
            const tile_job job = jobs[index];
            if (!stages.start(
                    place(LAYOUT_A{}, a, job.row, job.first_k, job.batch).across(job.steps),
                    place(LAYOUT_B{}, b, job.first_k, job.col, job.batch).down(job.steps)))
                continue;
            const auto to = d.at(job.row + Wave::row(), job.col + Wave::col(), job.batch);
            register_tile<Wave::rows, Wave::cols, Sum> total{}, before{};
            if (parts == 1) load(before, to);
            for (int step = 0; step < job.steps; ++step) {
                stages.next([&](const auto& a_tile, const auto& b_tile) {
                    mma(total, a_tile.from(Wave::row(), 0), b_tile.from(0, Wave::col()));
                    wait_for_mma(total);
                });
            }
            set_slice<0, 16>(before, slice<16, 16, 0, 16>(before + total));
            set_slice<0, 16>(total, register_tile<16, 16, Sum>{});
            if (parts == 1)
                stages.store(to, before + total);
            else
                store_atomic_add(to, before + total);
        }
    });
}
WAVEMMA_DECLARE_LAUNCH(product, Pipeline::launch)
#else
using Product = product_pipeline<4, staged<matrix_a, 128, depth, Input, LAYOUT_A>,
                                 staged<matrix_b, depth, cols, Input, LAYOUT_B>>;

extern "C" __global__ void __launch_bounds__(Product::threads)
    product(const __grid_constant__ tensor<const Input> a,
            const __grid_constant__ tensor<const Input> b, const __grid_constant__ tensor<Sum> d,
            int k, int parts) {
    const tile_schedule<128, cols, depth> jobs{d.rows, d.cols, k, d.batches, parts};
    const atomic_epilogue<Sum> epilogue{d};
    Product::run([&](auto& stages) {
        for (const int index : persistent{jobs.count()}) {
            const tile_job job = jobs[index];
            stages.multiply(place(LAYOUT_A{}, a, job.row, job.first_k, job.batch),
                            place(LAYOUT_B{}, b, job.first_k, job.col, job.batch), job.steps,
                            epilogue.of(stages, job));
        }
    });
}
WAVEMMA_DECLARE_LAUNCH(product, Product::launch)
#endif
