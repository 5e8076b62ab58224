// A workgroup's supply of A and B, where every wave loads: the tiles along K, one after another.
#pragma once

#include "../detail/hide_macros.hpp"

#include "tile_reader.hpp"

namespace wavemma::detail {

// What a stage holds beside its two tiles, such as scales, comes through a type like this.
struct no_extras {
    struct share {};

    WAVEMMA_DEVICE void fetch(share&) {}
    template <class Stage>
    WAVEMMA_DEVICE static void store(Stage&, const share&) {}
};

// Past the end it supplies zeros, so no schedule needs a tail.
template <class Config, class ReaderA, class ReaderB, class Extras = no_extras>
struct tile_feed {
    static constexpr int pieces = ReaderA::pieces + ReaderB::pieces;
    static constexpr bool has_direct_reader = ReaderA::is_direct || ReaderB::is_direct;

    // A thread's share of a stage, in registers.
    struct shares {
        typename ReaderA::share a;
        typename ReaderB::share b;
        typename Extras::share extras;
    };

    ReaderA a;
    ReaderB b;
    Extras extras{};

    // Whether any of K is still to be multiplied, while so many stages wait in shared memory and in
    // registers.
    WAVEMMA_DEVICE bool has_more(int filled, int fetched = 1) const {
        return a.depth_left() > -(filled + (is_direct<ReaderA> ? 0 : fetched)) * Config::depth;
    }

    // Starts the next stage on its way to registers, if it passes through them.
    WAVEMMA_DEVICE void fetch(shares& held) {
        fetch(a, held.a);
        fetch(b, held.b);
        extras.fetch(held.extras);
    }

    // Puts the next stage in `to`, and fetches the one after.
    template <class Stage>
    WAVEMMA_DEVICE void refill(Stage& to, shares& held) {
        put(b, to.b, held.b);
        put(a, to.elements_of_a(), held.a);
        extras.store(to, held.extras);
        fetch(held);
    }

    // The same for one piece. The pieces go in order.
    template <class Stage>
    WAVEMMA_DEVICE void refill(Stage& to, shares& held, int piece) {
        if (piece == 0) extras.store(to, held.extras), extras.fetch(held.extras);
        if (piece < ReaderA::pieces)
            refill(a, to.elements_of_a(), held.a, piece);
        else
            refill(b, to.b, held.b, piece - ReaderA::pieces);
    }

private:
    // A direct copy needs a stage that no wave is about to read.
    template <class Reader>
    static constexpr bool is_direct = Config::stages > 1 && Reader::is_direct;

    template <class Reader, class Share>
    WAVEMMA_DEVICE static void fetch(Reader& from, Share& held) {
        if constexpr (!is_direct<Reader>) from.fetch(held), from.advance();
    }

    template <class Reader, class Tile, class Share>
    WAVEMMA_DEVICE static void put(Reader& from, Tile& to, const Share& held) {
        if constexpr (is_direct<Reader>)
            from.copy_async(to), from.advance();
        else
            from.store(to, held);
    }

    template <class Reader, class Tile, class Share>
    WAVEMMA_DEVICE static void refill(Reader& from, Tile& to, Share& held, int piece) {
        if constexpr (is_direct<Reader>) {
            from.copy_async(to, piece);
        } else {
            from.store(to, held, piece);
            from.fetch(held, piece);
        }
        if (piece == Reader::pieces - 1) from.advance();
    }
};

}  // namespace wavemma::detail

#include "../detail/restore_macros.hpp"
