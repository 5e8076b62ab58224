// The epilogue of hopper.hip: a tile of D leaves piece by piece, the last of them under the first
// steps of the next tile.
#pragma once

#include "product.hpp"

// How D is written: by TMA, in rows or in columns; line by line from shared memory; or straight
// from registers.
enum class route { rows, columns, lines, registers };
constexpr route route_of_d = route(Config::route_of_d);
constexpr bool by_tma = route_of_d == route::rows || route_of_d == route::columns;
constexpr int piece_cols = route_of_d == route::registers ? 16 : store_queue<Output>::cols;
constexpr int pieces = tile_n / piece_cols, spare_cols = tile_n % piece_cols,
              deferred = Config::deferred_pieces;

// Where the registers allow, a tile's bias and scales are loaded in one go, which waits for L2
// once.
constexpr bool loads_first = HAS_EPILOGUE && !ADDS_C && deferred * piece_cols * 2 >= tile_n;

// An 8-bit D goes only by rows or from registers, but the other queues must still have a type.
using Queued = wavemma::detail::conditional_t<sizeof(Output) == 1, f16, Output>;
constexpr int d_buffers = Config::d_buffers > 0 ? Config::d_buffers : 1;

union d_queues {
    store_queue<Output, d_buffers> of_wave[consumer_waves];
    column_queue<Queued, d_buffers> of_group[consumers];
    line_queue<Queued> unaligned[route_of_d == route::lines ? consumer_waves : 1];
};
using QueueRoom = wavemma::detail::conditional_t<route_of_d == route::registers, char, d_queues>;
using Meeting = column_queue<Queued, d_buffers>::meeting;

// Finishes a wave's rows of D, and writes them piece by piece from left to right.
struct writer {
    QueueRoom& queues;
    Meeting* meetings;
    const problem& p;
    const tensor_map& map;
    bool overlaps;
    int wave, turn = 0, first_col = 0;
    tile_origin next{};

    __device__ __forceinline__ void move_to(tile_origin origin) {
        next = origin;
        first_col = origin.col;
    }

    // What is done to the whole tile before any of it waits.
    __device__ __forceinline__ auto begun(const Accumulators& acc) const {
        if constexpr (loads_first)
            return affine(acc, p, next.batch, next.row, next.col);
        else
            return acc;
    }

    template <class Piece>
    __device__ __forceinline__ auto finished(const Piece& piece) const {
        if constexpr (loads_first)
            return activated(piece, p, next.batch, next.row, next.col);
        else
            return finish(piece, p, next.batch, next.row, next.col);
    }

    template <class Piece, class Queues = QueueRoom>
    __device__ __forceinline__ void write(const Piece& piece) {
        [[maybe_unused]] Queues& own = queues;
        Output* const first = p.d.at(LayoutD{}, next.batch, next.row, next.col);
        const bounds edge{p.m - next.row, p.n - next.col};
        if constexpr (route_of_d == route::registers || (by_tma && Piece::cols != piece_cols))
            store_matrix_sync(first, with_layout<LayoutD>(piece), p.d.stride, edge,
                              aligned<ALIGNMENT_D>);
        else if constexpr (route_of_d == route::rows)
            own.of_wave[wave].store(map, piece, next, turn ^= d_buffers - 1);
        else if constexpr (route_of_d == route::columns)
            own.of_group[wave / warp_group::waves].store(map, piece, next, turn ^= d_buffers - 1,
                                                         meetings[wave / warp_group::waves]);
        else
            own.unaligned[wave].store(first, piece, p.d.stride, edge, on_left(),
                                      on_right(Piece::cols));
        next.col += Piece::cols;
    }

    __device__ __forceinline__ beside on_left() const {
        if (next.col > first_col) return beside::queued;
        return overlaps && first_col > 0 ? beside::overlap : beside::nothing;
    }

    __device__ __forceinline__ beside on_right(int cols) const {
        if (next.col - first_col < tile_n - cols) return beside::queued;
        return overlaps ? beside::overlap : beside::nothing;
    }
};

using Tile = decltype(static_cast<writer*>(nullptr)->begun({}));

// Narrowed only as it is needed: a whole tile at once takes more registers than there are.
template <int Cols>
__device__ __forceinline__ auto cut(const Tile& tile, int first) {
    if constexpr (HAS_EPILOGUE)
        return warp_group::columns<Cols>(tile, first);
    else
        return convert<Output>(warp_group::columns<Cols>(tile, first));
}

// The last pieces of a tile, which wait in registers while the tensor cores start on the
// next. The rest of their epilogue waits too.
struct deferred_pieces {
    using Piece = decltype(cut<piece_cols>({}, 0));
    static constexpr int room = deferred > 0 ? deferred : 1;
    // As whole words: left to itself, the compiler would give each 16 bits a register.
    struct words {
        unsigned packed[sizeof(Piece) / 4];
    } waiting[room];
    unsigned left = 0;  // a bit for each

    // It leaves those registers unset.
    __device__ __forceinline__ deferred_pieces() {}

    __device__ __forceinline__ void write_one(writer& out) {
        if constexpr (deferred > 0) {
            if (left == 0) return;
            // Registers cannot be indexed at run time.
            words chosen = waiting[0];
#pragma unroll
            for (int piece = 1; piece < room; ++piece)
                if (!(left >> (piece - 1) & 1)) chosen = waiting[piece];
            Piece next;
            memcpy(&next, &chosen, sizeof(Piece));
            out.write(out.finished(next));
            left &= left - 1;
        }
    }

    __device__ __forceinline__ void write_all(writer& out) {
#pragma unroll 1
        while (deferred > 0 && left > 0) write_one(out);
    }

    // Writes what cannot wait, and keeps the rest.
    __device__ __forceinline__ void take(const Tile& tile, writer& out, bool at_once) {
        if constexpr (spare_cols > 0) {
            // TMA takes whole pieces. That one overlaps the next, so not where D may
            // hold C.
            constexpr int cols = spare_cols > 0 && (ADDS_C || !by_tma) ? spare_cols : piece_cols;
            out.write(out.finished(cut<cols>(tile, 0)));
            out.next.col -= cols - spare_cols;
        }
#pragma unroll
        for (int piece = 0; piece < pieces; ++piece) {
            const int slot = piece - (pieces - deferred);
            const Piece part = cut<piece_cols>(tile, spare_cols + piece * piece_cols);
            if (slot >= 0) memcpy(waiting + slot, &part, sizeof(Piece));
            if (slot < 0 || at_once) out.write(out.finished(part));
        }
        left = at_once ? 0 : (1 << deferred) - 1;
    }
};
