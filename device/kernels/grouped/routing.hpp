// Which rows belong to which group.
//
// Ends that fall or pass the last row are moved to the nearest that do not, and a row whose index
// is out of range reads as zero. Both are noted in `status`.
#pragma once

#include <wavemma/tile/grouped_schedule.hpp>
#include <wavemma/wavemma.hpp>

using namespace wavemma;
using wavemma::detail::banded;
using wavemma::detail::group_rows;
using wavemma::detail::group_walk;

// The host zeroes it before each launch.
struct run_status {
    unsigned tickets, has_bad_ends, has_bad_index;
};

// src/ops/grouped/families/arguments.rs declares the same struct.
struct routing {
    const void *ends, *indices;
    const float* row_weights;
    run_status* status;
    int groups, rows, source_rows;
    // Whether the integers have 64 bits.
    int has_wide_ends, has_wide_indices, unused;

    __device__ static long long integer_at(const void* all, bool is_wide, int index) {
        return is_wide ? static_cast<const long long*>(all)[index]
                       : static_cast<const int*>(all)[index];
    }

    // The row of A that a row of D is made from, or -1.
    __device__ __forceinline__ int source_of(int row) const {
        if constexpr (!GATHERS) return row;
        const long long index = integer_at(indices, has_wide_indices, row);
        if (index >= 0 && index < source_rows) return int(index);
        status->has_bad_index = 1;
        return -1;
    }

    __device__ __forceinline__ long long stated_end(int group) const {
        return integer_at(ends, has_wide_ends, group);
    }

    __device__ __forceinline__ void note_bad_end() const { status->has_bad_ends = 1; }
};
