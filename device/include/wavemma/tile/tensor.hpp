// Global tiles: a batch of matrices as a kernel's parameter, and places in it.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../fragment.hpp"

#if !defined(__grid_constant__) && !defined(__CUDACC__)
#define __grid_constant__
#endif

#if defined(__CUDACC__)
#define WAVEMMA_MAP_ALIGNMENT 128
#else
#define WAVEMMA_MAP_ALIGNMENT 16
#endif

namespace wavemma {

namespace detail {

// clang would work out each lane's addresses ahead of the loop over jobs, and hold them throughout.
WAVEMMA_DEVICE int not_hoisted(int value) {
#if WAVEMMA_TARGET_AMD && !defined(WAVEMMA_EMULATOR)
    asm volatile("" : "+v"(value));
#endif
    return value;
}

}  // namespace detail

template <class Type, class Layout>
struct tensor_place;

// A batch of row-major matrices in global memory. Take it as `const __grid_constant__ tensor<T>`,
// with a const T if it is only read. src/runtime/tensor.rs declares the same struct.
template <class Type>
struct alignas(WAVEMMA_MAP_ALIGNMENT) tensor {
    using wavemma_tensor_of =
        detail::conditional_t<detail::is_element<detail::without_const<Type>>, Type, unsigned char>;
    static_assert(
        detail::element<detail::without_const<Type>>::bits >= 8,
        "wavemma: a tensor's elements are numbers of at least a byte. Take narrower ones as packed<T>.");

    // TMA's descriptions, if it `has_maps`. A box is 128 bytes wide: a warp group's lines to load,
    // and a wave's to store.
    static constexpr int load_lines = 64, store_lines = 16;
    unsigned long long load_map[16], store_map[16];
    Type* data;
    size_t stride, batch_stride;
    int rows, cols, batches, has_maps;
    char unused[88];

    WAVEMMA_DEVICE tensor_place<Type, row_major> at(int row, int col, int batch = 0) const {
        return {*this, row, col, batch};
    }

    // A place in the transposes of its matrices, which are column-major.
    WAVEMMA_DEVICE tensor_place<Type, col_major> transposed_at(int row, int col,
                                                               int batch = 0) const {
        return {*this, row, col, batch};
    }

    // Whether each of its rows starts on 16 bytes.
    WAVEMMA_HOST_DEVICE bool is_aligned() const {
        return (reinterpret_cast<size_t>(data) | (stride | batch_stride) * sizeof(Type)) % 16 == 0;
    }
};

// Tiles that follow one another from `first` on, one to each step of a pipeline.
template <class Type, class Layout>
struct tile_walk {
    tensor_place<Type, Layout> first;
    // In tiles.
    int row_step, col_step;
    int count, delay = 0;

    // The same tiles, each so many steps later.
    WAVEMMA_DEVICE tile_walk delayed(int steps) const {
        return {first, row_step, col_step, count, delay + steps};
    }

    WAVEMMA_DEVICE bool has(int step) const { return unsigned(step - delay) < unsigned(count); }

    template <class Tile>
    WAVEMMA_DEVICE tensor_place<Type, Layout> at(int step) const {
        return first.moved((step - delay) * row_step * Tile::rows,
                           (step - delay) * col_step * Tile::cols);
    }
};

// A tile's first element. No coordinate is negative. What lies past the matrix loads as zero, and
// is not stored.
template <class Type, class Layout>
struct tensor_place {
    static constexpr bool by_rows = detail::is_same<Layout, row_major>;

    const tensor<Type>& whole;
    int row, col, batch;

    WAVEMMA_DEVICE tensor_place moved(int rows, int cols) const {
        return {whole, row + rows, col + cols, batch};
    }

    WAVEMMA_DEVICE tile_walk<Type, Layout> down(int count) const { return {*this, 1, 0, count}; }
    WAVEMMA_DEVICE tile_walk<Type, Layout> across(int count) const { return {*this, 0, 1, count}; }

    // The tensor's own row and column.
    WAVEMMA_DEVICE int line() const { return by_rows ? row : col; }
    WAVEMMA_DEVICE int position() const { return by_rows ? col : row; }

    WAVEMMA_DEVICE Type* pointer() const {
        return whole.data + size_t(batch) * whole.batch_stride + size_t(line()) * whole.stride +
               position();
    }

    WAVEMMA_DEVICE bool is_aligned() const {
        return whole.is_aligned() && position() * sizeof(Type) % 16 == 0;
    }

    // Whether TMA can start here.
    WAVEMMA_DEVICE bool has_maps() const {
        return whole.has_maps && position() * sizeof(Type) % 16 == 0;
    }

    // How much of the matrix there is from here on.
    WAVEMMA_DEVICE int rows_left() const {
        return batch < whole.batches ? (by_rows ? whole.rows : whole.cols) - row : 0;
    }
    WAVEMMA_DEVICE int cols_left() const {
        return batch < whole.batches ? (by_rows ? whole.cols : whole.rows) - col : 0;
    }
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
