// The order in which the blocks of hopper.hip take their tiles. The host's schedule.rs
// declares the same structs.
#pragma once

#include <wavemma/tile.hpp>

// Divides numbers under 2^31 in two instructions. A true division takes thirty, and the first copy
// would wait for them all to be fetched.
struct divisor {
    unsigned value, multiplier, shift;

    __device__ unsigned quotient(unsigned x) const {
        return (__umulhi(x, multiplier) + x) >> shift;
    }
    __device__ unsigned remainder(unsigned x) const { return x - quotient(x) * value; }
};

// A cluster's tile, counted in such tiles, and which part of K it is.
struct place {
    unsigned row, col, batch, part;
};

struct schedule {
    unsigned count, steps, across;  // the tiles in all, the stages of each, and the tiles in a row
    divisor per_matrix, per_band, band, last_band, splits;
    unsigned last_band_number;
    unsigned write_mask;  // one step in this many, plus one, writes a piece of the last tile
    unsigned overlaps;
    unsigned unfilled_bytes;  // of a stage, where a matrix has fewer lines than a box would
    wavemma::eviction eviction_a, eviction_b;

    // Tiles are numbered down bands, so that the blocks which run together share their panels of A
    // and B in L2. Every other band runs backwards, to start on the panels that the last ended on.
    __device__ place operator[](unsigned index) const {
        const unsigned matrix = per_matrix.quotient(index), within = per_matrix.remainder(index);
        const unsigned number = per_band.quotient(within), inside = per_band.remainder(within);
        const divisor height = number == last_band_number ? last_band : band;
        const unsigned col = height.quotient(inside);
        return {number * band.value + height.remainder(inside), number % 2 ? across - 1 - col : col,
                splits.quotient(matrix), splits.remainder(matrix)};
    }
};
