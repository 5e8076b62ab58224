// 64 rows of a 2:4 left operand, in the order in which a warp group reads them.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../fragment.hpp"

namespace wavemma {

// Its K is 128 bytes before compression. The same bytes serve in global and in shared memory, so
// one copy moves it.
template <class Type>
struct alignas(128) sparse_tile {
    using element_type = Type;
    static constexpr int rows = 64, cols = 128 / int(sizeof(Type));
    // Each row's stored values are cut into runs of 16 bytes.
    static constexpr int run_length = 16 / int(sizeof(Type)), runs = cols / 2 / run_length;

    static_assert(
        detail::element<Type>::bits == 8 || detail::element<Type>::bits == 16,
        "wavemma: on " WAVEMMA_TARGET_NAME
        ", a sparse_tile holds elements of 8 or 16 bits. Convert them, or multiply densely.");

    Type values[runs][rows][run_length];
    unsigned char indices[rows][cols / 8];
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
