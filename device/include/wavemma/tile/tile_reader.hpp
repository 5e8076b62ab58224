// Carries A or B from global memory to shared memory, one tile after another along K.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../detail/widen.hpp"
#include "operand_tile.hpp"
#include "schedule.hpp"

namespace wavemma {

// Which of a matrix's extents may end within a tile. `outer` is A's rows, or B's columns. Each
// stored element stands for `Spread` of K's, as the values of a 2:4 matrix do for two.
template <bool Outer, bool Depth, int Spread = 1>
struct ragged {
    static constexpr bool outer = Outer, depth = Depth;
    static constexpr int spread = Spread;
};

namespace detail {

// A piece is what a thread moves at once: `run` elements from each of `lines` lines of global
// memory. Where the layouts agree, the threads fill the tile's chunks in order.
template <class Tile>
struct straight_pieces {
    using places = tile_places<Tile>;
    static constexpr int run = chunk_bytes / places::bytes, lines = 1;
    static_assert(!Tile::is_chained);

    WAVEMMA_DEVICE static step place(word index) { return places::of_chunk(index); }
};

WAVEMMA_HOST_DEVICE constexpr step crossed_piece(int lines, int length, int bytes, int grain,
                                                 int threads) {
    const int widest = chunk_bytes / bytes;
    step piece{grain / bytes, least(widest, power_of_two_in(length))};
    while (piece.row * piece.col > greatest(lines * length / threads, 1))
        (piece.row >= piece.col ? piece.row : piece.col) /= 2;
    return piece;
}

// Where they differ, a thread transposes a block in its registers. Neighbours then write side by
// side in one line of the tile, and so to different banks.
template <class Tile, int Threads>
struct crossed_pieces {
    using places = tile_places<Tile>;
    static constexpr int lines =
        crossed_piece(places::length, places::lines, places::bytes, Tile::grain, Threads).row;
    static constexpr int run =
        crossed_piece(places::length, places::lines, places::bytes, Tile::grain, Threads).col;

    WAVEMMA_DEVICE static step place(word index) {
        constexpr word down = places::length / lines;
        return {int(index % down * lines), int(index / down * run)};
    }
};

}  // namespace detail

// All `Threads` of a workgroup that lies along x make one each, with the same arguments. Global
// memory is in `Layout`; its address, its stride and the length of its lines are multiples of
// `Alignment` bytes, and a tile spans at most 1 GiB of it. What lies past the matrix reads as
// zero. It holds `Stored`: the tile's own type, or an 8-bit float that is widened into a tile of
// f16.
//
// A thread's share of a tile is `pieces` pieces. Each call takes one or all, so that a kernel may
// spread them between its multiplies. One that `Gathers` must be told where from, by `gather`.
template <class Tile, class Layout, int Threads, int Alignment = 16,
          class Ragged = ragged<true, true>, class Stored = typename Tile::element_type,
          bool Gathers = false>
class tile_reader {
    using Type = typename Tile::element_type;
    using step = detail::step;
    using word = detail::word;
    static constexpr bool is_straight = detail::is_same<Layout, typename Tile::layout>;
    static constexpr bool is_a = detail::is_same<typename Tile::role, matrix_a>;
    static constexpr bool is_along_k =
        detail::is_same<Layout, detail::along_k<typename Tile::role>>;
    using cut = detail::conditional_t<is_straight, detail::straight_pieces<Tile>,
                                      detail::crossed_pieces<Tile, Threads>>;

    static constexpr bool widens = !detail::is_same<Stored, Type>;
    static_assert(
        !widens || (detail::is_fp8<Stored> && detail::element<Type>::id == detail::kind::f16),
        "wavemma: a tile_reader reads its tile's own type, or 8-bit floats into a tile of f16.");

    static constexpr int bytes = sizeof(Stored), depth = is_a ? Tile::cols : Tile::rows;
    static constexpr int all_pieces = Tile::rows * Tile::cols / (cut::lines * cut::run);
    // A wave's pieces lie in groups that follow one another.
    static constexpr int waves = Threads / detail::wave_size;
    static constexpr int group =
        all_pieces % Threads
            ? 1
            : detail::least(detail::power_of_two_in(all_pieces / Threads), detail::copies_at_once);
    // The elements in one load.
    static constexpr int width = detail::least(cut::run, detail::ceil_div(Alignment, bytes));
    using load = detail::whole<width * bytes>;

public:
    static constexpr int pieces = detail::ceil_div(all_pieces, Threads);
    // Whether copy_async passes by the registers, and returns at once.
    static constexpr bool is_direct =
        WAVEMMA_DIRECT_COPIES && is_straight && Alignment >= 16 && !widens;

    // A thread's share of a tile, in its registers.
    struct share {
        load loads[pieces][cut::lines][cut::run / width];
    };

    // `extent` counts from `first`, the first tile's first element, and is under 2^31 each way.
    WAVEMMA_DEVICE tile_reader(const Stored* first, size_t stride, bounds extent)
        : start(reinterpret_cast<const char*>(first)),
          stride_bytes(stride * bytes),
          outer_left(int(is_a ? extent.rows : extent.cols)),
          left(int(is_a ? extent.cols : extent.rows)),
          first_of_wave(word(uniform(detail::wave_x())) % waves * group * detail::wave_size) {}

    // Takes row `i` of A, or that column of B, from `source_of(i)` on from `first`, within 2 GiB. A
    // negative one reads as zero. Unless K is contiguous, each 16 must stay side by side.
    template <class SourceOf>
    WAVEMMA_DEVICE void gather(const SourceOf& source_of) {
        static_assert(
            Gathers && (is_straight || !is_along_k),
            "wavemma: a tile_reader gathers if its last argument is true, and not from lines along K into a tile of the other layout.");
        unroll<pieces * loads_across>([&](auto i) WAVEMMA_INLINE {
            constexpr int piece = i.value / loads_across;
            step at = cut::place(index_of(piece)) + step{0, i.value % loads_across * width};
            int& outer = is_along_k ? at.row : at.col;
            outer = has(piece) ? source_of(outer) : -1;
            gathered[i.value] = outer < 0 ? outside : offset_of(at);
        });
    }

    // For memory in an order of its own: the 16 bytes that start with element (row, col) of a tile
    // are `offset_of(row, col)` bytes on from that tile's start. Lines run along K.
    template <class OffsetOf>
    WAVEMMA_DEVICE void gather_chunks(const OffsetOf& offset_of) {
        static_assert(Gathers && is_straight && is_along_k && is_a && Alignment >= 16);
        unroll<pieces>([&](auto piece) WAVEMMA_INLINE {
            const step at = cut::place(index_of(piece.value));
            const bool is_real = has(piece.value) && (!Ragged::outer || at.row < outer_left);
            gathered[piece.value] = is_real ? word(offset_of(at.row, at.col)) % outside : outside;
        });
    }

    // Moves on to the next tile. There may be none: all then reads as zero.
    WAVEMMA_DEVICE void advance() { advance(depth * (is_along_k ? bytes : stride_bytes)); }

    // The same, where that tile starts `distance` bytes on.
    WAVEMMA_DEVICE void advance(size_t distance) {
        start += distance;
        left -= depth * Ragged::spread;
    }

    // How much of K there is from the current tile on; zero or less past the end.
    WAVEMMA_DEVICE int depth_left() const { return left; }

    // Starts loading the current tile. The first use of `held` waits for it.
    WAVEMMA_DEVICE void fetch(share& held, int piece) const {
        const step origin = cut::place(index_of(piece));
        // Lines that cross K share one count of those that are left, and so one register.
        constexpr bool counts_lines = Ragged::depth && !is_along_k && cut::lines > 1;
        const int lines_left =
            counts_lines ? int(detail::per_lane(word(left - origin.row * Ragged::spread))) : 0;
        WAVEMMA_UNROLL
        for (int line = 0; line < cut::lines; ++line) {
            WAVEMMA_UNROLL
            for (int i = 0; i < cut::run / width; ++i) {
                const step at = origin + step{line, i * width};
                const bool is_deep_enough =
                    counts_lines ? line * Ragged::spread < lines_left : has_depth(at);
                held.loads[piece][line][i] = source().template load<width * bytes>(
                    offset_of(at, piece, {line, i}),
                    has(piece) && has_channel(at, piece, i) && is_deep_enough);
            }
        }
    }

    WAVEMMA_DEVICE void store(Tile& tile, const share& held, int piece) const {
        if (!has(piece)) return;
        char* data = reinterpret_cast<char*>(tile.data);
        using written = detail::whole<(is_straight ? cut::run : cut::lines) * sizeof(Type)>;
        if constexpr (is_straight) {
            detail::store_chunk(
                data + index_of(0) * detail::chunk_bytes + distance_to(piece) * detail::chunk_bytes,
                for_tile<written>(held.loads[piece]));
        } else if constexpr (WAVEMMA_TARGET_RDNA && bytes == 2 && cut::lines > 1 && cut::run > 1) {
            // Left to itself, RDNA 3's compiler moves each half of a register alone.
            const step origin = cut::place(index_of(piece)).swapped();
            word block[cut::lines / 2][2][cut::run / 2], column[cut::lines / 2];
            detail::copy_bytes<sizeof(block)>(block, held.loads[piece]);
            unroll<cut::run>([&](auto i) WAVEMMA_INLINE {
                WAVEMMA_UNROLL
                for (int pair = 0; pair < cut::lines / 2; ++pair)
                    column[pair] = detail::halves_of<i.value % 2>(block[pair][0][i.value / 2],
                                                                  block[pair][1][i.value / 2]);
                detail::store_chunk(detail::tile_places<Tile>::address(data, origin, {i.value, 0}),
                                    for_tile<written>(column));
            });
        } else {
            const step origin = cut::place(index_of(piece)).swapped();
            detail::code_of_t<Stored> block[cut::lines][cut::run], column[cut::lines];
            detail::copy_bytes<sizeof(block)>(block, held.loads[piece]);
            WAVEMMA_UNROLL
            for (int i = 0; i < cut::run; ++i) {
                WAVEMMA_UNROLL
                for (int line = 0; line < cut::lines; ++line) column[line] = block[line][i];
                detail::store_chunk(detail::tile_places<Tile>::address(data, origin, {i, 0}),
                                    for_tile<written>(column));
            }
        }
    }

    // Starts copying the current tile; see commit_copies. Unless `is_direct`, it fetches and
    // stores. A piece may start the next few with it, so ask for them all, in order.
    WAVEMMA_DEVICE void copy_async(Tile& tile, int piece) const {
        if constexpr (is_direct) {
            if (piece % group != 0 || !has(piece)) return;
            word offsets[group];
            bool wanted[group];
            WAVEMMA_UNROLL
            for (int i = 0; i < group; ++i) {
                const step at = cut::place(index_of(piece + i));
                offsets[i] = offset_of(at, piece + i, {0, 0});
                wanted[i] = has_channel(at, piece + i, 0) && has_depth(at);
            }
            const word first = first_of_wave + distance_to(piece);
            source().copy(reinterpret_cast<char*>(tile.data) + first * detail::chunk_bytes, offsets,
                          wanted);
        } else {
            share held;
            fetch(held, piece);
            store(tile, held, piece);
        }
    }

    WAVEMMA_DEVICE void fetch(share& held) const {
        unroll<pieces>([&](auto piece) WAVEMMA_INLINE { fetch(held, piece.value); });
    }
    WAVEMMA_DEVICE void store(Tile& tile, const share& held) const {
        // The last first, so that one wait serves for all.
        unroll<pieces>([&](auto i) WAVEMMA_INLINE { store(tile, held, pieces - 1 - i.value); });
    }
    WAVEMMA_DEVICE void copy_async(Tile& tile) const {
        unroll<pieces>([&](auto piece) WAVEMMA_INLINE { copy_async(tile, piece.value); });
    }

private:
    const char* start;
    size_t stride_bytes;
    int outer_left, left;
    word first_of_wave;
    // For each piece, or each of its loads where those differ in their row of A or column of B.
    static constexpr int loads_across = is_along_k ? 1 : cut::run / width;
    static constexpr word outside = 1u << 31;
    word gathered[Gathers ? pieces * loads_across : 1];

    template <class Written, class Codes>
    WAVEMMA_DEVICE static Written for_tile(const Codes& codes) {
        if constexpr (widens)
            return detail::widened<Written, Stored>(codes);
        else
            return detail::bit_cast<Written>(codes);
    }

    WAVEMMA_DEVICE detail::window source() const { return {start, left > 0}; }

    WAVEMMA_DEVICE static word distance_to(int piece) {
        return word(piece / group * group * Threads + piece % group * detail::wave_size);
    }
    WAVEMMA_DEVICE word index_of(int piece) const {
        return distance_to(piece) + first_of_wave + word(lane_id());
    }
    WAVEMMA_DEVICE bool has(int piece) const {
        return (piece + 1) * Threads <= all_pieces || index_of(piece) < all_pieces;
    }

    // Here a `step` is a line of global memory and a position in it.
    WAVEMMA_DEVICE word offset_of(step at) const {
        return word(at.row) * word(stride_bytes) + word(at.col) * bytes;
    }
    // Here `within` is a line of the piece, and a load of that line.
    WAVEMMA_DEVICE word offset_of(step at, int piece, step within) const {
        if constexpr (!Gathers)
            return offset_of(at);
        else if constexpr (is_along_k)
            return gathered[piece] + word(within.col * width * bytes);
        else
            return gathered[piece * loads_across + within.col] + offset_of({within.row, 0});
    }
    WAVEMMA_DEVICE bool has_depth(step at) const {
        return !Ragged::depth || (is_along_k ? at.col : at.row) * Ragged::spread < left;
    }
    // Whether there is that row of A, or that column of B.
    WAVEMMA_DEVICE bool has_channel(step at, int piece, int across) const {
        if constexpr (Gathers)
            return gathered[piece * loads_across + across % loads_across] != outside;
        else
            return !Ragged::outer || (is_along_k ? at.row : at.col) < outer_left;
    }
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
