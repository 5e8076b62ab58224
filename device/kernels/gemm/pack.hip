// Packs a matrix into the tiles of sparse_operand.hpp, keeping the two largest of each group of
// four. A thread takes two groups at a time, which make one byte of indices. Launch: any grid along
// x.
#include <wavemma/wavemma.hpp>

using namespace wavemma;
using Element = ELEMENT_TYPE;

constexpr int tile_rows = 64, tile_cols = 128 / sizeof(Element), run_bytes = 16;
constexpr int index_bytes_of_row = tile_cols / 8, value_bytes = tile_rows * 64;
constexpr int tile_bytes = value_bytes + tile_rows * index_bytes_of_row;

// Steps count elements. src/ops/gemm/families/kernels/sparse_tiles.rs fills it in.
struct job {
    size_t rows, cols, row_step, col_step, batch_step, down, along, tiles;
};

// NaN is the largest.
__device__ __forceinline__ unsigned rank(Element value) {
    const unsigned magnitude = __float_as_uint(convert<float>(value)) & 0x7FFFFFFF;
    return magnitude > 0x7F800000 ? 0x7F800001 : magnitude;
}

extern "C" __global__ void pack(const Element* dense, unsigned char* packed, const job work) {
    constexpr int pieces = tile_rows * index_bytes_of_row;
    const size_t threads = size_t(gridDim.x) * blockDim.x;
    for (size_t at = size_t(blockIdx.x) * blockDim.x + threadIdx.x; at < work.tiles * pieces;
         at += threads) {
        const int line = at % pieces / index_bytes_of_row, piece = at % index_bytes_of_row;
        // The first tile is all zeros.
        const bool is_real = at >= pieces;
        const size_t tile = is_real ? at / pieces - 1 : 0, band = is_real ? tile / work.along : 0;
        const size_t batch = is_real ? band / work.down : 0;
        const size_t row = (band - batch * work.down) * tile_rows + line;
        const size_t first_col = (tile - band * work.along) * tile_cols + 8 * piece;
        struct alignas(4 * sizeof(Element)) {
            Element values[4];
        } kept;
        unsigned indices = 0;
#pragma unroll
        for (int group = 0; group < 2; ++group) {
            Element values[4];
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                const size_t col = first_col + 4 * group + i;
                const bool is_inside = is_real && row < work.rows && col < work.cols;
                values[i] =
                    is_inside
                        ? dense[batch * work.batch_step + row * work.row_step + col * work.col_step]
                        : Element{};
            }
            unsigned first = 4, second = 0;
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                int ahead = 0;
#pragma unroll
                for (int j = 0; j < 4; ++j) ahead += rank(values[j]) + (j < i) > rank(values[i]);
                if (ahead >= 2) continue;
                if (first == 4) first = i, kept.values[2 * group] = values[i];
                second = i, kept.values[2 * group + 1] = values[i];
            }
            indices |= (first | second << 2) << 4 * group;
        }
        unsigned char* const to = packed + at / pieces * tile_bytes;
        const int offset = piece * sizeof(kept);
        unsigned char* const run = to + (offset / run_bytes * tile_rows + line) * run_bytes;
        *reinterpret_cast<decltype(kept)*>(run + offset % run_bytes) = kept;
        to[value_bytes + line * index_bytes_of_row + piece] = indices;
    }
}
