// The main loop's two parts, for the host's Config and this problem: a Wave, and its Feed.
#pragma once

#include "narrow_reader.hpp"

#if SPARSE
#include "sparse_slices.hpp"
#elif STAGES_SCALES
#include "scaled_slices.hpp"
#else
#include "tiling.hpp"
using Slice = wavemma::detail::dense_slice<Config>;
using ExtraReader = wavemma::detail::no_extras;
#endif

template <class Tile, class Layout, int Alignment, bool RaggedOuter, bool Gathers>
using reader = wavemma::detail::conditional_t<
    Config::copies_narrowly && !Gathers &&
        wavemma::detail::is_same<Layout, typename Tile::layout> &&
        (Alignment == 4 || Alignment == 8),
    narrow_reader<Tile, threads, Alignment>,
    tile_reader<Tile, Layout, threads, Alignment, ragged<RaggedOuter, Config::has_ragged_depth>,
                Input, Gathers>>;
#if !SPARSE
using ReaderA = reader<Tiling::tile_a, LayoutA, Config::vector_bytes_a, Config::has_ragged_rows,
                       Config::gathers_a>;
#endif
using ReaderB = reader<Tiling::tile_b, LayoutB, Config::vector_bytes_b, Config::has_ragged_cols,
                       Config::gathers_b>;

using Wave = wavemma::detail::wave_product<Slice>;
using Feed = wavemma::detail::tile_feed<Config, ReaderA, ReaderB, ExtraReader>;
static_assert(Config::stages * sizeof(Slice::stage) <= Config::shared_bytes);
