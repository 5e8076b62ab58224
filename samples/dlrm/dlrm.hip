// DLRM's dot interaction. A sample X has `features` rows of `width`, and the first is the dense
// one. Its output is that row, then the dot product of each row with each one before it. Launch,
// for both kernels: one block of one wave for each sample.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

constexpr int features = 27, width = 64, outputs = width + features * (features - 1) / 2;

// Where the product of a row and an earlier one is in a sample's output.
__device__ int pair_index(int later, int earlier) {
    return width + later * (later - 1) / 2 + earlier;
}

extern "C" __global__ void forward(const f16* input, float* output) {
    const f16* x = input + size_t(blockIdx.x) * features * width;
    output += size_t(blockIdx.x) * outputs;
    fragment<matrix_a, features, features, width, f16, row_major> rows;
    fragment<accumulator, features, features, width, float> dots{};
    load_matrix_sync(rows, x, width, aligned<16>);
    mma_sync(dots, rows, transpose(rows), dots);

    for (int i = lane_id(); i < width; i += target::wave_size) output[i] = x[i];
    // Each lane knows which elements it holds, so the triangle needs no trip through memory.
#pragma unroll
    for (int slot = 0; slot < dots.num_elements; ++slot)
        if (!dots.is_padding(slot) && dots.col(slot) < dots.row(slot))
            output[pair_index(dots.row(slot), dots.col(slot))] = dots[slot];
}

// dX = G X, where G is the symmetric matrix of the pairs' gradients; the dense row adds its own.
extern "C" __global__ void backward(const f16* input, const f16* output_gradient,
                                    float* input_gradient) {
    const size_t start = size_t(blockIdx.x) * features * width;
    const f16* upstream = output_gradient + size_t(blockIdx.x) * outputs;
    const auto of_pair = [&](int row, int col, f16) WAVEMMA_INLINE {
        return row == col ? f16(0) : upstream[pair_index(max(row, col), min(row, col))];
    };
    const auto of_dense = [&](int row, int col, float)
                              WAVEMMA_INLINE { return row == 0 ? float(upstream[col]) : 0.0f; };
    const auto pairs =
        transform_indexed(of_pair, fragment<matrix_a, features, width, features, f16>{});
    auto sum = transform_indexed(
        of_dense, fragment<accumulator, features, width, features, float, row_major>{});

    fragment<matrix_b, features, width, features, f16, row_major> x;
    load_matrix_sync(x, input + start, width);
    mma_sync(sum, pairs, x, sum);
    store_matrix_sync(input_gradient + start, sum, width);
}
