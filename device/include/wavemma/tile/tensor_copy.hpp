// Asynchronous copies between global memory and shared tiles, by the tensor memory accelerator
// (TMA).
#pragma once

#include "../detail/hide_macros.hpp"

#include "../load_store.hpp"
#include "ring.hpp"
#include "shared_tile.hpp"
#include "sparse_tile.hpp"
#include "tensor.hpp"

namespace wavemma {

// The driver's description of a batch of matrices: rank 3, with boxes 128 bytes wide and the
// 128-byte swizzle. Pass it to the kernel by value, as `const __grid_constant__ tensor_map`.
struct alignas(128) tensor_map {
    unsigned long long opaque[16];

    // Hides the delay of the first copy.
    WAVEMMA_DEVICE void prefetch() const { detail::hopper::prefetch_map(this); }
};

// A tile's first element in a batch of matrices. What lies outside the matrix loads as zero, and is
// not stored.
struct tile_origin {
    int row, col, batch = 0;
};

// When L2 drops what a copy moves. Data that goes first keeps the rest there.
enum class eviction { normal, first };

class cache_policy {
public:
    WAVEMMA_DEVICE explicit cache_policy(eviction order = eviction::normal)
        : encoded(detail::hopper::l2_policy(order == eviction::first)) {}

    WAVEMMA_DEVICE unsigned long long bits() const { return encoded; }

private:
    unsigned long long encoded;
};

// One thread starts filling `tile`; `done` gets sizeof(tile) bytes. If a team of blocks all want
// this tile, each calls it, fetches its share of the lines, and sends that to all. The map's box
// has the lines of one share, or half of them if they are over 256.
template <class Team = team<1>, class Type, int Rows, int Cols, class Layout>
WAVEMMA_DEVICE void load_async(shared_tile<Rows, Cols, Type, Layout>& tile, const tensor_map& map,
                               tile_origin origin, arrival done,
                               cache_policy policy = cache_policy{}) {
    using Tile = shared_tile<Rows, Cols, Type, Layout>;
    constexpr int share = Tile::lines / Team::size, copies = share > 256 ? 2 : 1;
    static_assert(Tile::lines % (8 * copies * Team::size) == 0 && share <= 512,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", each block copies a multiple of 8 lines of a "
                  "tile up to 256, or of 16 up to 512.");
    WAVEMMA_UNROLL
    for (int copy = 0; copy < Tile::boxes * copies; ++copy) {
        const int box = copy / copies, own = Team::index() * share + copy % copies * share / 2;
        const int line = (Tile::is_row_major ? origin.row : origin.col) + own;
        const int position =
            (Tile::is_row_major ? origin.col : origin.row) + box * Tile::box_length;
        const detail::word to =
            detail::hopper::shared_address(tile.data) + (box * Tile::lines + own) * 128;
        if constexpr (Team::size > 1)
            detail::hopper::multicast_box(to, &map, position, line, origin.batch, done.barrier,
                                          Team::ranks(), policy.bits());
        else
            detail::hopper::load_box(to, &map, position, line, origin.batch, done.barrier,
                                     policy.bits());
    }
}

// The same from a tensor that has its maps, in the tile's layout. The tile has a multiple of 64
// lines.
template <class Tile, class Type, class Layout>
WAVEMMA_DEVICE void load_async(Tile& tile, const tensor_place<Type, Layout>& from, arrival done) {
    constexpr int lines = tensor<Type>::load_lines, down = Tile::lines / lines;
    static_assert(
        Tile::lines % lines == 0 && Tile::length % Tile::box_length == 0 &&
            detail::is_same<Layout, typename Tile::layout> &&
            sizeof(Type) == sizeof(typename Tile::element_type),
        "wavemma: a tile that TMA fills from a tensor has its type and layout, and a multiple of 64 lines of a multiple of 128 bytes.");
    const detail::word first = detail::hopper::shared_address(tile.data);
    WAVEMMA_UNROLL
    for (int box = 0; box < Tile::boxes * down; ++box)
        detail::hopper::load_box(first + box * lines * 128, from.whole.load_map,
                                 from.position() + box / down * Tile::box_length,
                                 from.line() + box % down * lines, from.batch, done.barrier,
                                 detail::hopper::l2_policy(false));
}

// The same for a sparse tile, which needs no map.
template <class Team = team<1>, class Type>
WAVEMMA_DEVICE void load_async(sparse_tile<Type>& tile, const sparse_tile<Type>& global,
                               arrival done, cache_policy policy = cache_policy{}) {
    constexpr int size = sizeof(tile), share = detail::ceil_div(size / 128, Team::size) * 128;
    const int first = Team::index() * share;
    detail::hopper::load_bytes<(Team::size > 1)>(detail::hopper::shared_address(&tile) + first,
                                                 reinterpret_cast<const char*>(&global) + first,
                                                 size - first < share ? size - first : share,
                                                 done.barrier, Team::ranks(), policy.bits());
}

namespace detail {

// Writes a wave's 16 rows of 16-bit accumulators to a shared tile, from row `top` on.
template <class Tile, class Fragment>
WAVEMMA_DEVICE void store_as_matrices(Tile& tile, const Fragment& piece, int top) {
    const int lane = lane_id(), row = Tile::is_row_major ? lane % 16 : lane & 8,
              col = lane / 16 * 8 + (Tile::is_row_major ? 0 : lane % 8);
    WAVEMMA_UNROLL
    for (int block = 0; block < Fragment::cols / 16; ++block) {
        word parts[4];
        copy_bytes<sizeof(parts)>(parts, piece.x + 8 * block);
        hopper::store_matrices<!Tile::is_row_major>(
            hopper::shared_address(&tile(top + row, 16 * block + col)), parts);
    }
}

}  // namespace detail

// Carries one wave's accumulators to global memory in whole lines, under whatever the wave does
// next. It lives in shared memory, one to a wave. The map's box has 16 lines.
template <class Type, int Buffers = 2>
class store_queue {
public:
    // The width of the pieces that it takes.
    static constexpr int cols = 128 / int(sizeof(Type));

    // `turn` counts the wave's calls, modulo `Buffers`. Every lane calls it.
    template <class Fragment>
    WAVEMMA_DEVICE void store(const tensor_map& map, const Fragment& piece, tile_origin origin,
                              int turn) {
        buffer& staging = buffers[turn];
        if (elect_one()) detail::hopper::wait_for_store_reads<Buffers - 1>();
        synchronize_wave();
        write(staging, piece);
        detail::hopper::fence_for_async_reads();
        synchronize_wave();
        if (elect_one()) {
            detail::hopper::store_box(&map, origin.col, origin.row, origin.batch,
                                      detail::hopper::shared_address(staging.data));
            detail::hopper::commit_stores();
        }
    }

    // Call it before leaving the kernel, which gives the shared memory away.
    WAVEMMA_DEVICE static void drain() {
        if (elect_one()) detail::hopper::wait_for_store_reads<0>();
    }

private:
    using buffer = shared_tile<16, cols, Type>;

    template <class Fragment>
    WAVEMMA_DEVICE static void write(buffer& staging, const Fragment& piece) {
        static_assert(detail::is_same<typename Fragment::map,
                                      typename fragment<accumulator, 16, cols, 16, Type>::map> &&
                          detail::is_same<typename Fragment::element_type, Type>,
                      "wavemma: on " WAVEMMA_TARGET_NAME
                      ", a store_queue<T> takes accumulators of T "
                      "that are 16 rows by 128 bytes.");
        if constexpr (sizeof(Type) == 2) {
            detail::store_as_matrices(staging, piece, 0);
        } else {
            // A lane's elements come in pairs along a row.
            struct alignas(2 * sizeof(Type)) pair {
                Type first, second;
            };
            WAVEMMA_UNROLL
            for (int slot = 0; slot < Fragment::num_elements; slot += 2)
                *reinterpret_cast<pair*>(&staging(Fragment::row(slot), Fragment::col(slot))) = {
                    piece.x[slot], piece.x[slot + 1]};
        }
    }

    buffer buffers[Buffers];
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
