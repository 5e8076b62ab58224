// A packed 2:4 A: its values reach a stage as any tile does, and its indices through registers.
#pragma once

#include "../sparse_operand.hpp"
#include "tiling.hpp"

using SparseTile = sparse_operand_tile<Config::rows, Config::depth, Input>;

struct Slice : Tiling {
    // Two sets of B would not fit in NVIDIA's registers.
    static constexpr bool fits_twice = !target::is_nvidia;

    struct stage {
        SparseTile a;
        tile_b b;

        __device__ auto& elements_of_a() { return a.values; }
    };

    sparse_slice<Input> a[rows];
    sparse_slice_b<Input> b[cols];

    __device__ __forceinline__ void read_a(const stage& from, int first, int row, int k) {
        load_matrix_sync(a[row], from.a.from(first, 0), row * Config::warp_rows, k);
    }

    __device__ __forceinline__ void read_b(const stage& from, int first, int col, int k) {
        load_matrix_sync(b[col], from.b.from(0, first), k, col * Config::warp_cols);
    }

    __device__ __forceinline__ void multiply(sums& sum, int row, int col) const {
        mma_sync(sum, a[row], b[col], sum);
    }
};

// Each is made for the tile that starts at (row, k), and has `extent` of the matrix before it.
class ReaderA : public tile_reader<decltype(SparseTile::values), row_major, threads, 16,
                                   ragged<Config::has_ragged_rows, Config::has_ragged_depth, 2>,
                                   Input, packed_a::is_in_tiles> {
    size_t step_bytes;

public:
    __device__ __forceinline__ ReaderA(const packed_a& from, int row, int k, bounds extent)
        : tile_reader(reinterpret_cast<const Input*>(from.values(row, k)),
                      from.steps * packed_a::tile::cols / 2, extent),
          step_bytes(from.of_values(0, Config::depth / 2 * sizeof(Input))) {
#if WAVEMMA_TARGET_NVIDIA
        gather_chunks([&](int down, int across)
                          WAVEMMA_INLINE { return from.of_values(down, across * sizeof(Input)); });
#endif
    }

    __device__ __forceinline__ void advance() { tile_reader::advance(step_bytes); }
};

class ExtraReader {
    using word = wavemma::detail::word;
    static constexpr int count = (SparseTile::units + threads - 1) / threads;
    // A unit's rows, and its bytes of each.
    static constexpr unsigned lines = SparseTile::pairs_rows ? 2 : 1,
                              bytes = SparseTile::unit_bytes / lines;
    const char* start;
    size_t step_bytes;
    int left;
    unsigned offsets[count];

    // Threads past the last unit repeat another's work, which spares them a branch.
    __device__ __forceinline__ static unsigned unit(int i) {
        return (threadIdx.x + i * threads) % SparseTile::units;
    }
    __device__ __forceinline__ static unsigned first_row(int i) {
        return unit(i) / (Config::depth / 4) * 16 + unit(i) % (16 / lines);
    }
    __device__ __forceinline__ static unsigned first_byte(int i) {
        return unit(i) % (Config::depth / 4) / (16 / lines) * bytes;
    }

public:
    using share = wavemma::detail::whole<bytes>[count][lines];

    // Rows past the edge repeat the first. Tiles are padded, so there the eighth after it exists.
    __device__ __forceinline__ ExtraReader(const packed_a& from, int row, int k, bounds extent)
        : start(from.indices(row, k)),
          step_bytes(from.of_indices(0, Config::depth / 8)),
          left(int(extent.cols)) {
#pragma unroll
        for (int i = 0; i < count; ++i)
            offsets[i] = unsigned(
                from.of_indices(first_row(i) < extent.rows ? first_row(i) : 0, first_byte(i)));
    }

    __device__ __forceinline__ void fetch(share& held) {
        unroll<count * lines>([&](auto load) WAVEMMA_INLINE {
            constexpr int i = load.value / lines, line = load.value % lines;
            const wavemma::detail::window from{start + line * 8 * packed_a::index_bytes, left > 0};
            held[i][line] = from.load<bytes>(
                offsets[i], !Config::has_ragged_depth || int(8 * first_byte(i)) < left);
        });
        start += step_bytes, left -= Config::depth;
    }

    __device__ __forceinline__ static void store(Slice::stage& to, const share& held) {
        using namespace wavemma::detail;
#pragma unroll
        for (int i = 0; i < count; ++i) {
            word loaded[2];
            copy_bytes<sizeof(loaded)>(loaded, held[i]);
            const word first = with_legal_padding(loaded[0]),
                       second = with_legal_padding(loaded[1]);
            const word words[2] = {lines == 1 ? first : (first & 0xFFFF) | second << 16,
                                   lines == 1 ? second : first >> 16 | (second & 0xFFFF0000)};
            store_chunk(to.a.indices + unit(i) * sizeof(words),
                        read_as<whole<sizeof(words)>>(words));
        }
    }
};
