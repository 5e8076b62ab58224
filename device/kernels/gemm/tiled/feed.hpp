// A block's supply of A and B: the tiles along K, one after another.
#pragma once

#include "narrow_reader.hpp"
#include "wave.hpp"

// What a stage holds beside its two tiles.
#define HAS_EXTRAS (STAGES_SCALES || SPARSE)
#if STAGES_SCALES
#include "scale_reader.hpp"
using extra_reader = scale_reader;
#elif SPARSE
#include "sparse_readers.hpp"
using extra_reader = index_reader;
#endif

template <class Tile, class Layout, int Alignment, bool RaggedOuter, bool Gathers>
using reader = wavemma::detail::conditional_t<
    COPIES_NARROWLY && !Gathers && wavemma::detail::is_same<Layout, typename Tile::layout> &&
        (Alignment == 4 || Alignment == 8),
    narrow_reader<Tile, threads, Alignment>,
    tile_reader<Tile, Layout, threads, Alignment, ragged<RaggedOuter, RAGGED_K>, Input, Gathers>>;
#if SPARSE
using ReaderA = value_reader;
#else
using ReaderA = reader<decltype(stage::a), LayoutA, VECTOR_BYTES_A, RAGGED_M, GATHERS_A>;
#endif
using ReaderB = reader<decltype(stage::b), LayoutB, VECTOR_BYTES_B, RAGGED_N, GATHERS_B>;

// A thread's share of a stage, in registers.
struct shares {
    ReaderA::share a;
    ReaderB::share b;
#if HAS_EXTRAS
    extra_reader::share extras;
#endif
};

// Past the end it supplies zeros, so no pipeline needs a tail.
struct feed {
    static constexpr int pieces = ReaderA::pieces + ReaderB::pieces;
    ReaderA a;
    ReaderB b;
#if HAS_EXTRAS
    extra_reader extras;
#endif

    // A direct copy needs a buffer that no wave is about to read.
    template <class Reader>
    static constexpr bool is_direct = BUFFERS > 1 && Reader::is_direct;

    // Whether any of K is still to be multiplied, while so many stages wait in buffers and in
    // registers.
    __device__ __forceinline__ bool has_more(int filled, int fetched = 1) const {
        return a.depth_left() > -(filled + (is_direct<ReaderA> ? 0 : fetched)) * TILE_K;
    }

    // Starts the next stage on its way to registers, if it passes through them.
    __device__ __forceinline__ void fetch(shares& held) {
        fetch(a, held.a);
        fetch(b, held.b);
#if HAS_EXTRAS
        extras.fetch(held.extras);
#endif
    }

    // Puts the next stage in `to`, and fetches the one after.
    __device__ __forceinline__ void refill(stage& to, shares& held) {
        put(b, to.b, held.b);
        put(a, to.elements_of_a(), held.a);
#if HAS_EXTRAS
        extras.store(to, held.extras);
#endif
        fetch(held);
    }

    // The same for one piece. The pieces go in order.
    __device__ __forceinline__ void refill(stage& to, shares& held, int piece) {
#if HAS_EXTRAS
        if (piece == 0) extras.store(to, held.extras), extras.fetch(held.extras);
#endif
        if (piece < ReaderA::pieces)
            refill(a, to.elements_of_a(), held.a, piece);
        else
            refill(b, to.b, held.b, piece - ReaderA::pieces);
    }

    template <class Reader, class Share>
    __device__ __forceinline__ static void fetch(Reader& from, Share& held) {
        if constexpr (!is_direct<Reader>) from.fetch(held), from.advance();
    }

    template <class Reader, class Tile, class Share>
    __device__ __forceinline__ static void put(Reader& from, Tile& to, const Share& held) {
        if constexpr (is_direct<Reader>)
            from.copy_async(to), from.advance();
        else
            from.store(to, held);
    }

    template <class Reader, class Tile, class Share>
    __device__ __forceinline__ static void refill(Reader& from, Tile& to, Share& held, int piece) {
        if constexpr (is_direct<Reader>) {
            from.copy_async(to, piece);
        } else {
            from.store(to, held, piece);
            from.fetch(held, piece);
        }
        if (piece == Reader::pieces - 1) from.advance();
    }
};
