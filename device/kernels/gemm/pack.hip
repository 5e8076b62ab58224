// Packs 2:4 matrices in the order of packed_order.hpp. Launch: any grid along x.
#include <wavemma/wavemma.hpp>

#include "wavemma-internal/kernels/gemm/packed_order.hpp"

using namespace wavemma;
using Element = ELEMENT_TYPE;
using Order = packed_order<Element>;

// Steps count elements. The host's sparse_packing.rs fills it in.
struct job {
    size_t rows, cols, matrices, row_step, col_step, batch_step;
};

// Two groups of a row, which make one byte of indices. Padding keeps the first two of each.
struct piece {
    struct alignas(4 * sizeof(Element)) {
        Element at[4];
    } values{};
    unsigned indices = 0x44;
};

// Stores make(matrix, row, number) for each piece that is not padding. Neighbours take the pieces
// that lie side by side in the source: a step's of one row, or else one of each row.
template <class Make>
__device__ __forceinline__ void fill(char* packed, const job& work, const Make& make) {
    const Order order(work.rows, work.cols, work.matrices);
    const size_t in_step = order.rows * Order::index_bytes,
                 threads = size_t(gridDim.x) * blockDim.x;
    for (size_t at = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
         at < work.matrices * order.steps * in_step; at += threads) {
        const size_t step = at / in_step % order.steps, matrix = at / in_step / order.steps;
        const size_t within = at % in_step;
        const bool is_along_k = work.col_step == 1;
        const size_t row = is_along_k ? within / Order::index_bytes : within % order.rows;
        const size_t number = step * Order::index_bytes +
                              (is_along_k ? within % Order::index_bytes : within / order.rows);
        const piece own =
            row < work.rows && 8 * number < work.cols ? make(matrix, row, number) : piece{};
        const size_t line = matrix * order.rows + row;
        *reinterpret_cast<decltype(piece::values)*>(
            packed + order.of_values(line, number * sizeof(own.values))) = own.values;
        packed[order.first_index() + order.of_indices(line, number)] = char(own.indices);
    }
}

// NaN is the largest.
__device__ __forceinline__ unsigned rank(Element value) {
    const unsigned magnitude = __float_as_uint(convert<float>(value)) & 0x7FFFFFFF;
    return magnitude > 0x7F800000 ? 0x7F800001 : magnitude;
}

// Keeps the two largest of each group of four.
extern "C" __global__ void pack(const Element* dense, char* packed, const job work) {
    fill(packed, work, [&](size_t matrix, size_t row, size_t number) WAVEMMA_INLINE {
        const Element* const line = dense + matrix * work.batch_step + row * work.row_step;
        piece kept{{}, 0};
#pragma unroll
        for (int group = 0; group < 2; ++group) {
            Element values[4];
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                const size_t col = 8 * number + 4 * group + i;
                values[i] = col < work.cols ? line[col * work.col_step] : Element{};
            }
            unsigned first = 4, second = 0;
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                int ahead = 0;
#pragma unroll
                for (int j = 0; j < 4; ++j) ahead += rank(values[j]) + (j < i) > rank(values[i]);
                if (ahead >= 2) continue;
                if (first == 4) first = i, kept.values.at[2 * group] = values[i];
                second = i, kept.values.at[2 * group + 1] = values[i];
            }
            kept.indices |= (first | second << 2) << 4 * group;
        }
        return kept;
    });
}

// From compressed matrices. The steps are their values'; their indices follow row after row.
extern "C" __global__ void repack(const Element* values, const unsigned char* indices, char* packed,
                                  const job work) {
    fill(packed, work, [&](size_t matrix, size_t row, size_t number) WAVEMMA_INLINE {
        const Element* const line = values + matrix * work.batch_step + row * work.row_step;
        piece kept{{}, indices[(matrix * work.rows + row) * ((work.cols + 7) / 8) + number]};
#pragma unroll
        for (int i = 0; i < 4; ++i)
            if (8 * number + i / 2 * 4 < work.cols)
                kept.values.at[i] = line[(4 * number + i) * work.col_step];
        return kept;
    });
}
