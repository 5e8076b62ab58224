// Copies A, B or both to where TMA can read them: to lines that are aligned, and that
// may run the other way. A FORM is the template arguments of `copy_tile`.
//
// Launch: one block of `threads` threads for each tile, A's first.
#include <wavemma/detail/dependent_launch.hpp>
#include <wavemma/wavemma.hpp>

using namespace wavemma;
using T = ELEMENT_TYPE;

constexpr int threads = 256;
using all_waves = fragment_scheduler::coop_row_major_2d<threads>;

struct side {
    T* data;
    size_t stride, batch_stride;
};

// Both sides are taken as row-major, and `rows` and `cols` are the source's. repack.rs
// declares the same struct.
struct job {
    side from, to;
    size_t rows, cols;
};

template <int TileRows, int TileCols, int Alignment, bool Transposes>
__device__ __forceinline__ void copy_tile(const job& work, unsigned tile_index) {
    const auto [from, to, rows, cols] = work;
    const unsigned down = unsigned((rows - 1) / TileRows + 1),
                   across = unsigned((cols - 1) / TileCols + 1);
    const size_t batch = tile_index / across / down;
    const size_t row = size_t(tile_index / across % down) * TileRows,
                 col = size_t(tile_index % across) * TileCols;

    fragment<matrix_a, TileRows, 1, TileCols, T, row_major, all_waves> tile;
    load_matrix_sync(tile, from.data + batch * from.batch_stride + row * from.stride + col,
                     from.stride, bounds{rows - row, cols - col}, aligned<Alignment>);
    T* const matrix = to.data + batch * to.batch_stride;
    if constexpr (Transposes) {
        constexpr int pitch = TileRows + 16 / sizeof(T);
        __shared__ __align__(16) T turned[TileCols * pitch];
        store_matrix_sync(turned, with_layout<col_major>(tile), pitch, aligned<16>);
        synchronize_workgroup();
        fragment<matrix_a, TileCols, 1, TileRows, T, row_major, all_waves> flipped;
        load_matrix_sync(flipped, turned, pitch, aligned<16>);
        store_matrix_sync(matrix + col * to.stride + row, flipped, to.stride,
                          bounds{cols - col, rows - row}, aligned<16>);
    } else {
        store_matrix_sync(matrix + row * to.stride + col, tile, to.stride,
                          bounds{rows - row, cols - col}, aligned<16>);
    }
}

// With one operand to copy, the two jobs are the same, and the first has all the tiles.
extern "C" __global__ void __launch_bounds__(threads)
    repack(job first, job last, unsigned tiles_of_first) {
    wavemma::detail::take_over_stream();
    if (blockIdx.x < tiles_of_first)
        copy_tile<FIRST_FORM>(first, blockIdx.x);
    else if constexpr (COPIES > 1)
        copy_tile<LAST_FORM>(last, blockIdx.x - tiles_of_first);
}
