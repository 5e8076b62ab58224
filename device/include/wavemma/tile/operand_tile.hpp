// A tile in shared memory, and loads of fragments from it.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../load_store.hpp"
#include "copy_instructions.hpp"

namespace wavemma {
namespace detail {

// That of a shared_tile.
struct any_role {};

template <class Tile>
struct tile_places;

template <class Role>
using along_k = conditional_t<is_same<Role, matrix_a>, row_major, col_major>;

template <class Stored>
struct unpacked {
    using type = Stored;
};
template <class Type>
struct unpacked<packed<Type>> {
    using type = Type;
};
// The numbers that memory of this type holds.
template <class Stored>
using number_in = typename unpacked<Stored>::type;

// A line and a position in it, with the position counting bytes where `Type` is packed.
template <class Type>
WAVEMMA_HOST_DEVICE constexpr step stored_step(step at) {
    return {at.row, element<Type>::bits < 8 ? at.col * element<Type>::bits / 8 : at.col};
}

// The swizzle repeats after this many lines.
inline constexpr int swizzle_period = 16;

// What a line's chunks are exchanged by, in a box of `Chunks` of them.
template <int Chunks, bool ByElements>
WAVEMMA_HOST_DEVICE constexpr word swizzle_of(word line) {
#if WAVEMMA_TARGET_AMD && WAVEMMA_WAVE_SIZE == 64 && !WAVEMMA_TARGET_RDNA
    // Neighbouring lanes take every fourth row of an A of doubles, and neighbouring columns of B.
    if (Chunks == 8 && ByElements) return (line ^ line / 4) % 4 * 2;
#endif
#if defined(__gfx950__)
    // Its banks hold two lines of 128 bytes side by side.
    if (Chunks == 8) return line / 2 % 8;
#elif WAVEMMA_TARGET_NVIDIA
    // Loads of single 4- and 8-byte elements take two chunks from each of four lines. All else has
    // the swizzle of TMA and wgmma.
    if (Chunks == 8 && ByElements) return line % 4 * 2 + line / 4 % 2;
#endif
    return line / (8 / Chunks) % Chunks;
}

// Where a line lies among the lines that share a row of banks. RDNA's neighbouring lanes write
// lines that are 4 or 8 apart when they transpose, and those must not all come first in their rows.
template <int Chunks>
WAVEMMA_HOST_DEVICE constexpr word place_of_line(word line) {
#if WAVEMMA_TARGET_RDNA
    if (Chunks == 2) return line ^ line / 4 % 4;
    if (Chunks == 4) return line ^ (line / 4 ^ line / 8) % 2;
#endif
    return line;
}

}  // namespace detail

// The order in which fragments load fastest from an operand_tile of T.
template <class Type, int Edge = 16>
using operand_order = element_order<Edge, detail::element<Type>::bits == 6
                                              ? 0
                                              : detail::ceil_div(WAVEMMA_TARGET_NVIDIA ? 32 : 128,
                                                                 detail::element<Type>::bits)>;

// The best layout for an operand_tile of a matrix that global memory holds in `Layout`: the same
// where the target loads fragments from either, and else the one whose lines run along K.
template <class Role, class Type, class Layout>
using operand_layout = detail::conditional_t<(WAVEMMA_TARGET_NVIDIA && sizeof(Type) > 1), Layout,
                                             detail::along_k<Role>>;

// The rest of a tile from some element on.
template <class Tile>
struct tile_part {
    const Tile& tile;
    int row, col;
};

// The same, to be written.
template <class Tile>
struct tile_place {
    Tile& tile;
    int row, col;
};

// It has no gaps, and is swizzled to suit the target's banks. Its lines are cut into boxes of up to
// `BoxBytes`, which follow one another. For a type under a byte it holds `packed` bytes, and counts
// those along its lines. If it `IsChained`, each 64 bytes of a line are in the order in which the
// lanes of CDNA's accumulators hold 32 columns, so that a B in chained_order loads 16 bytes at a
// time.
template <class Role, int Rows, int Cols, class Type, class Layout = detail::along_k<Role>,
          int BoxBytes = 128, bool IsChained = false>
struct alignas(detail::chunk_bytes) operand_tile {
    using role = Role;
    using element_type = Type;
    using layout = Layout;
    static constexpr int rows = Rows, cols = Cols, widest_box = BoxBytes,
                         grain = IsChained ? 8 : detail::chunk_bytes;
    static constexpr bool is_chained = IsChained;
    using unchained = operand_tile<Role, Rows, Cols, Type, Layout, BoxBytes>;
    static constexpr bool is_row_major = detail::is_same<Layout, row_major>;
    static constexpr int lines = is_row_major ? Rows : Cols, length = is_row_major ? Cols : Rows;
    // As TMA and the tensor cores cut it.
    static constexpr int box_length = 128 / int(sizeof(Type)), boxes = length / box_length;

    static_assert(detail::is_same<Role, matrix_a> || detail::is_same<Role, matrix_b> ||
                      detail::is_same<Role, detail::any_role>,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", an operand_tile's first argument must be matrix_a or matrix_b.");
    static_assert(detail::element<Type>::bits >= 8 && length * sizeof(Type) % 16 == 0,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", an operand_tile's lines are multiples of 16 bytes, of a type of at least a "
                  "byte. Hold a narrower one as packed<T>.");

    Type data[Rows * Cols];

    WAVEMMA_HOST_DEVICE Type& operator()(int row, int col) { return data[index_of(row, col)]; }
    WAVEMMA_HOST_DEVICE const Type& operator()(int row, int col) const {
        return data[index_of(row, col)];
    }

    WAVEMMA_HOST_DEVICE tile_place<operand_tile> at(int row, int col) { return {*this, row, col}; }
    WAVEMMA_HOST_DEVICE tile_part<operand_tile> from(int row, int col) const {
        return {*this, row, col};
    }

private:
    WAVEMMA_HOST_DEVICE static constexpr int index_of(int row, int col) {
        using places = detail::tile_places<operand_tile>;
        return int(places::offset(places::by_line({row, col})) / sizeof(Type));
    }
};

namespace detail {

// Where things are in an operand_tile. A `step` here is a line and a position in it.
template <class Tile>
struct tile_places {
    static constexpr bool by_rows = Tile::is_row_major;
    static constexpr int bytes = sizeof(typename Tile::element_type), lines = Tile::lines,
                         length = Tile::length;
    static constexpr int box_bytes = least(Tile::widest_box, power_of_two_in(length* bytes));
    static constexpr int box_chunks = box_bytes / chunk_bytes;
    static constexpr bool is_along_k = is_same<typename Tile::layout, along_k<typename Tile::role>>;
    // A shared_tile has TMA's swizzle on every target.
    static constexpr bool has_role = !is_same<typename Tile::role, any_role>;
    static constexpr bool by_elements = has_role && bytes > (is_along_k ? 4 : 2);

    WAVEMMA_HOST_DEVICE static constexpr word swizzle(word line) {
        return has_role ? swizzle_of<box_chunks, by_elements>(line) : line % 8;
    }

    WAVEMMA_HOST_DEVICE static constexpr step by_line(step at) {
        return by_rows ? at : at.swapped();
    }

    // Twice gives the line itself.
    WAVEMMA_HOST_DEVICE static constexpr word moved(word line) {
        return lines % 4 == 0 ? place_of_line<box_chunks>(line) : line;
    }

    // In bytes.
    WAVEMMA_HOST_DEVICE static constexpr word offset(step at) {
        const word line = word(at.row), stated = word(at.col) * bytes;
        const word byte =
            Tile::is_chained ? (stated & ~56u) | (stated & 24) << 1 | (stated & 32) >> 2 : stated;
        return (byte / box_bytes * lines + moved(line)) * box_bytes +
               (byte % box_bytes ^ swizzle(line) * chunk_bytes);
    }

    // The address of `own + constant`. What the swizzle does not touch is added last, so that it
    // becomes part of the instruction and takes no register.
    template <class Byte>
    WAVEMMA_DEVICE static Byte* address(Byte* data, step own, step constant) {
        const step near{constant.row % swizzle_period, constant.col % (box_bytes / bytes)};
        return settled(data + offset(own + near)) + offset(constant + near * -1);
    }

    // What the `index`th chunk of memory starts with.
    WAVEMMA_HOST_DEVICE static constexpr step of_chunk(word index) {
        const word line = moved(index / box_chunks % lines), box = index / box_chunks / lines;
        const word within = index % box_chunks ^ swizzle(line);
        return {int(line), int((box * box_chunks + within) * (chunk_bytes / bytes))};
    }
};

// Any layout and order, in the widest accesses that they allow. `row` and `col` count elements.
template <class Held, class Tile>
WAVEMMA_DEVICE void load_runs(Held& to, tile_part<Tile> from, int row, int col) {
    using Type = number_in<typename Tile::element_type>;
    using places = tile_places<Tile>;
    using lines =
        conditional_t<places::by_rows, typename Held::map, transposed_map<typename Held::map>>;
    constexpr int bits = element<Type>::bits,
                  length = least(find_runs(lines::value, bits).length,
                                 bits < 8 ? 32 : Tile::grain * 8 / bits);
    constexpr int spacing = find_runs(lines::value, bits).spacing, run_bytes = length * bits / 8;
    const char* const data = reinterpret_cast<const char*>(from.tile.data);
    const step origin = places::by_line({from.row, from.col}),
               further = places::by_line({row, col});
    const step own = position_of<lines, part::lanes>(lane_id());
    meet_for_load();
    static_for<Held::num_elements / length>([&](auto run) WAVEMMA_INLINE {
        constexpr int slot = run_shape{length, spacing}.first_slot(run.value);
        constexpr step at = lines::value.slots.at(slot);
        [[maybe_unused]] const auto address = [&](int byte) WAVEMMA_INLINE {
            return places::address(data, origin + stored_step<Type>(own),
                                   stored_step<Type>(further + at) + step{0, byte});
        };
        if constexpr (bits < 8 && length == 1) {
            // An element may start within a byte, and end in the next chunk.
            const step exact = own + further + at, first = origin + stored_step<Type>(exact);
            const int shift = exact.col * bits % 8;
            const auto byte = [&](int later) WAVEMMA_INLINE {
                return word(
                    load_chunk<unsigned char>(data + places::offset(first + step{0, later})));
            };
            const word code = (byte(0) | (shift + bits > 8 ? byte(1) << 8 : 0)) >> shift;
            to.set(slot, Type::from_bits(code_of_t<Type>(code & ((1u << bits) - 1))));
        } else if constexpr (spacing == 1 && length > 1) {
            // A double that was read as two words would be moved into a pair of registers. A run of
            // 6-bit elements goes in pieces that cross no chunk.
            constexpr int piece = power_of_two_in(run_bytes);
            static_for<run_bytes / piece>([&](auto i) WAVEMMA_INLINE {
                const auto read = load_chunk<whole<piece>>(address(i.value * piece));
                copy_bytes<piece>(to.x + stored_step<Type>({0, slot}).col + i.value * piece, &read);
            });
        } else {
            move_run<length, spacing, chunk_bytes>(to, slot,
                                                   reinterpret_cast<const Type*>(address(0)), 0);
        }
    });
    meet_for_load();
}

#if WAVEMMA_TARGET_NVIDIA
// Blocks of four matrices, each of 8 rows of A or columns of B by 16 bytes of K, and each block in
// one instruction. `Down` of the four lie above each other, so that they come in the order of the
// multiply's registers and none is moved.
template <int Down, class Fragment, class Tile>
WAVEMMA_DEVICE void load_blocks(Fragment& to, tile_part<Tile> from, int first_row, int first_col) {
    using places = tile_places<Tile>;
    const char* const data = reinterpret_cast<const char*>(from.tile.data);
    const step origin = places::by_line({from.row, from.col}),
               further = places::by_line({first_row, first_col});
    constexpr bool is_a = is_same<typename Fragment::role, matrix_a>,
                   transposed = is_a != places::by_rows;
    constexpr int depth = chunk_bytes / places::bytes;
    constexpr int rows = is_a ? 8 : depth, cols = is_a ? depth : 8;
    constexpr int block_rows = Down * rows, block_cols = 4 / Down * cols;
    const int lane = lane_id();
    const step matrix{lane / 8 % Down * rows, lane / (8 * Down) * cols};
    const step own = origin + places::by_line(matrix) + step{lane % 8, 0};
    static_for<Fragment::rows / block_rows*(Fragment::cols / block_cols)>(
        [&](auto block) WAVEMMA_INLINE {
            constexpr int across = Fragment::cols / block_cols;
            constexpr int row = block.value / across * block_rows;
            constexpr int col = block.value % across * block_cols;
            word words[4];
            load_four_matrices<transposed>(
                words, places::address(data, own, further + places::by_line({row, col})));
            static_for<4>([&](auto i) WAVEMMA_INLINE {
                constexpr int slot = Fragment::map::value.slots.index_of(
                    {row + i.value % Down * rows, col + i.value / Down * cols});
                copy_bytes<4>(to.x + slot, words + i.value);
            });
        });
}
#endif

template <class Fragment, class Tile>
WAVEMMA_HOST_DEVICE constexpr bool is_chained_load() {
    if constexpr (Tile::is_chained)
        return is_same<typename Fragment::order, chained_order> && Fragment::k % 32 == 0;
    else
        return false;
}

template <int Down = 2, class Fragment, class Tile>
WAVEMMA_DEVICE void load_operand(Fragment& to, tile_part<Tile> from, int row, int col) {
#if WAVEMMA_TARGET_NVIDIA
    using Stored = typename Tile::element_type;
    constexpr int bytes = sizeof(Stored);
    constexpr bool is_along_k = is_same<typename Tile::layout, along_k<typename Fragment::role>>;
    if constexpr (Fragment::map::run * bytes == 4 && !Fragment::order::interleaved &&
                  is_same<Stored, number_in<Stored>> && Fragment::k * bytes % 32 == 0 &&
                  (is_along_k || bytes == 2))
        load_blocks<Down>(to, from, row, col);
    else
#else
    if constexpr (is_chained_load<Fragment, Tile>()) {
        registers<typename Fragment::element_type,
                  typename Fragment::map::template recut<Fragment::map::padded_depth, 8>>
            stored;
        using unchained = typename Tile::unchained;
        load_runs(
            stored,
            tile_part<unchained>{reinterpret_cast<const unchained&>(from.tile), from.row, from.col},
            row, col);
        copy_bytes<sizeof(stored)>(to.x, stored.x);
    } else
#endif
        load_runs(to, from, row, col);
}

}  // namespace detail

// Loads from `tile.from(r, c)`, a further `row` and `col` on; all four are multiples of the
// fragment's rows and columns. In a packed tile, `from` counts bytes and the others elements. Loads
// that differ only in a constant `row` and `col` share their address registers. Every lane of the
// wave calls it with the same arguments.
template <class Fragment, class Tile, detail::when<detail::is_fragment<Fragment>> = 0>
WAVEMMA_DEVICE void load_matrix_sync(Fragment& to, tile_part<Tile> from, int row = 0, int col = 0) {
    using map = typename Fragment::map;
    constexpr bool matches = detail::is_same<typename Fragment::role, typename Tile::role> &&
                             detail::is_same<typename Fragment::element_type,
                                             detail::number_in<typename Tile::element_type>> &&
                             !Fragment::scheduler::is_cooperative &&
                             map::value.holds(map::value.last_origin() + map::value.slots.last());
    static_assert(matches,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a fragment that loads from an operand_tile has its role and type, "
                  "the default schedule, and a whole number of the target's instructions.");
    if constexpr (matches) detail::load_operand(to, from, row, col);
}

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
