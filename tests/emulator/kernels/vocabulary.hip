// Small kernels for the parts of <wavemma/pipeline.hpp> that a plain product does not use.
#include <wavemma/epilogue.hpp>

using namespace wavemma;

#if defined(NARROW)
// D = 3 * A * B^T, for an A of NARROW elements. B's are OTHER: the same, or f16, to which each wave
// widens its rows.
constexpr int depth = 256;
constexpr bool widens = sizeof(OTHER) == 2;
using StoredB = storage_t<OTHER>;
using Pipeline = pipeline<4, staged<matrix_a, 64, depth * BITS / 8, packed<NARROW>>,
                          staged<matrix_b, widens ? depth : depth * BITS / 8, 64, StoredB>>;
using Wave = wave_grid<64, 64, 4, true>;

extern "C" __global__ void __launch_bounds__(Pipeline::threads)
    narrow(const __grid_constant__ tensor<const packed<NARROW>> a,
           const __grid_constant__ tensor<const StoredB> b,
           const __grid_constant__ tensor<float> d) {
    const int steps = (a.cols * 8 / BITS + depth - 1) / depth;
    Pipeline::run([&](auto& stages) {
        if (!stages.start(a.at(0, 0).across(steps), b.transposed_at(0, 0).down(steps))) return;
        register_tile<16, 64, SUM> total{};
        for (int step = 0; step < steps; ++step) {
            stages.next([&](const auto& a_tile, const auto& b_tile) {
                if constexpr (widens) {
                    register_operand<16, depth, OTHER> wide;
                    load(wide, a_tile.from(Wave::row(), 0));
                    mma(total, wide * 3, b_tile);
                } else {
                    mma(total, a_tile.from(Wave::row(), 0), b_tile);
                }
                wait_for_mma(total);
            });
        }
        store(d.at(Wave::row(), 0), total * (widens ? 1 : 3));
    });
}
WAVEMMA_DECLARE_LAUNCH(narrow, Pipeline::launch)

#elif defined(CLUSTERS)
#include <wavemma/tile.hpp>

using Total = cluster_sum<warp_group::sum<32>, 1, team<2>>;

struct memory {
    Total::inbox inbox;
    Total total;
};

// Each 16 x 32 matrix of D is the sum of two of A. Launch: a block for each matrix of A.
extern "C" __global__ void __cluster_dims__(2, 1, 1)
    pairs(const __grid_constant__ tensor<const float> a, const __grid_constant__ tensor<float> d) {
    memory& shared = dynamic_shared<memory>();
    if (threadIdx.x == 0) shared.total.init();
    synchronize_cluster<2>();
    warp_group::sum<32> own;
    load(own, a.at(0, 0, blockIdx.x));
    shared.total.add(own, 0, shared.inbox, [&](const Total::piece& sum, int, int col) {
        store(d.at(0, col, blockIdx.x / 2), sum);
    });
}
WAVEMMA_DECLARE_LAUNCH(pairs, launch_shape{32, sizeof(memory)})

#else
// For a 32 x 64 A of small integers: D = 2 * A + each row's first element + each column's sum. Two
// waves hand each other their halves through shared memory.
extern "C" __global__ void handed_over(const __grid_constant__ tensor<const float> a,
                                       const __grid_constant__ tensor<float> d) {
    __shared__ shared_tile<32, 64, f16> by_rows;
    __shared__ operand_tile<matrix_b, 32, 64, bf16, col_major> by_columns;
    __shared__ operand_tile<matrix_a, 32, 32, packed<i4>> nibbles;
    __shared__ shared_vector<32, f16> firsts;
    __shared__ shared_vector<128> sums;
    const int own = threadIdx.x / target::wave_size * 16, other = 16 - own;
    register_tile<16, 64> tile, again;
    register_operand<16, 64, f16> runs;
    register_column<16> first;
    load(tile, a.at(own, 0)), load(runs, a.at(own, 0)), load(first, a.at(own, 0));
    store(by_rows.at(own, 0), tile), store(by_columns.at(own, 0), tile),
        store(nibbles.at(own, 0), runs);
    store(firsts, first, own), store(sums, reduce_cols(tile, plus{}), 4 * own);
    __syncthreads();

    load(tile, by_rows.from(other, 0)), load(again, by_columns.from(other, 0));
    tile = tile * 2 + again;
    load(again, nibbles.from(other, 0));
    register_row<64> upper, lower;
    load(first, firsts, other), load(upper, sums), load(lower, sums, 64);
    store(d.at(other, 0), tile - again + broadcast<decltype(tile)>(first) +
                              broadcast<decltype(tile)>(upper + lower));
}
WAVEMMA_DECLARE_LAUNCH(handed_over, launch_shape{2 * target::wave_size, 0})

using Product = product_pipeline<4, staged<matrix_a, 128, 64, f16>, staged<matrix_b, 64, 64, f16>>;

// D = relu(2 * A * B^T - D + bias). B and the bias have a matrix and a row for each group of A's
// rows; with no `ends`, there is one.
extern "C" __global__ void __launch_bounds__(Product::threads)
    layer(const __grid_constant__ tensor<const f16> a, const __grid_constant__ tensor<const f16> b,
          const __grid_constant__ tensor<float> d, const f16* bias, const int* ends, int has_ends) {
    const linear_epilogue<float, activation::relu, f16> epilogue{d, bias, 2, -1};
    const tile_schedule<128, 64, 64> whole{d.rows, d.cols, a.cols};
    Product::run([&](auto& stages) {
        const auto make = [&](const auto& job, int matrix) {
            stages.multiply(a.at(job.row, 0), b.transposed_at(0, job.col, matrix),
                            (a.cols + 63) / 64, epilogue.of(stages, job));
        };
        if (has_ends)
            grouped_schedule<128, 64>{ends, b.batches, d.rows, d.cols}.each(
                [&](grouped_job job) { make(job, job.group); });
        else
            for (const int index : persistent{whole.count()}) make(whole[index], 0);
    });
}
WAVEMMA_DECLARE_LAUNCH(layer, Product::launch)

// Row by row: none, relu, sigmoid, silu and gelu of A's first row.
extern "C" __global__ void activations(const __grid_constant__ tensor<const float> a,
                                       const __grid_constant__ tensor<float> d) {
    register_row<32> x;
    load(x, a.at(0, 0));
    store(d.at(0, 0), transform(activation::none{}, x));
    store(d.at(1, 0), transform(activation::relu{}, x));
    store(d.at(2, 0), transform(activation::sigmoid{}, x));
    store(d.at(3, 0), transform(activation::silu{}, x));
    store(d.at(4, 0), transform(activation::gelu{}, x));
}
WAVEMMA_DECLARE_LAUNCH(activations, launch_shape{target::wave_size, 0})
#endif
