// Copies a batch of matrices to where the copy engine can read them: to lines that are aligned, and
// if TRANSPOSES, that run the other way.
//
// Both sides are taken as row-major, and `rows` and `cols` are the source's.
// Launch: one block of `threads` threads for each tile.
#include <wavemma/wavemma.hpp>

using namespace wavemma;
using T = ELEMENT_TYPE;

constexpr int threads = 256, tile_rows = TILE_ROWS, tile_cols = TILE_COLS;
using all_waves = fragment_scheduler::coop_row_major_2d<threads>;

struct side {
    T* data;
    size_t stride, batch_stride;
};

extern "C" __global__ void __launch_bounds__(threads)
    repack(side from, side to, size_t rows, size_t cols) {
    const unsigned down = unsigned((rows - 1) / tile_rows + 1),
                   across = unsigned((cols - 1) / tile_cols + 1);
    const size_t batch = blockIdx.x / across / down;
    const size_t row = size_t(blockIdx.x / across % down) * tile_rows,
                 col = size_t(blockIdx.x % across) * tile_cols;

    fragment<matrix_a, tile_rows, 1, tile_cols, T, row_major, all_waves> tile;
    load_matrix_sync(tile, from.data + batch * from.batch_stride + row * from.stride + col,
                     from.stride, bounds{rows - row, cols - col}, aligned<ALIGNMENT>);
    T* const matrix = to.data + batch * to.batch_stride;
    if constexpr (TRANSPOSES) {
        constexpr int pitch = tile_rows + 16 / sizeof(T);
        __shared__ __align__(16) T turned[tile_cols * pitch];
        store_matrix_sync(turned, with_layout<col_major>(tile), pitch, aligned<16>);
        synchronize_workgroup();
        fragment<matrix_a, tile_cols, 1, tile_rows, T, row_major, all_waves> flipped;
        load_matrix_sync(flipped, turned, pitch, aligned<16>);
        store_matrix_sync(matrix + col * to.stride + row, flipped, to.stride,
                          bounds{cols - col, rows - row}, aligned<16>);
    } else {
        store_matrix_sync(matrix + row * to.stride + col, tile, to.stride,
                          bounds{rows - row, cols - col}, aligned<16>);
    }
}
