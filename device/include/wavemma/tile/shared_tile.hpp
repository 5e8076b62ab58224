// Dynamic shared memory, and tiles in it for TMA and the tensor cores.
#pragma once

#include "../detail/hide_macros.hpp"

#include "operand_tile.hpp"

namespace wavemma {

// The workgroup's dynamic shared memory, as one T. Launch with at least sizeof(T) bytes.
template <class Type>
WAVEMMA_DEVICE Type& dynamic_shared() {
#if defined(WAVEMMA_EMULATOR)
    return *static_cast<Type*>(wavemma_emulator::dynamic_shared());
#elif WAVEMMA_TARGET_AMD || defined(__HIP__)
    extern __attribute__((shared, aligned(1024))) unsigned char wavemma_dynamic_shared[];
    return *reinterpret_cast<Type*>(wavemma_dynamic_shared);
#elif defined(__CUDACC__)
    extern __shared__ __align__(1024) unsigned char wavemma_dynamic_shared[];
    return *reinterpret_cast<Type*>(wavemma_dynamic_shared);
#else
    static_assert(sizeof(Type) == 0,
                  "wavemma: the host has no shared memory. Compile this as HIP or CUDA.");
#endif
}

// The tile's lines (its rows if it is row-major) are cut into boxes 128 bytes wide, which follow
// one another. Within a box, the 16-byte chunk `c` of line `r` is at chunk `c ^ (r % 8)`: TMA's
// and the tensor cores' 128-byte swizzle.
template <int Rows, int Cols, class Type, class Layout = row_major>
struct alignas(1024) shared_tile : operand_tile<detail::any_role, Rows, Cols, Type, Layout> {
    static_assert(shared_tile::length % shared_tile::box_length == 0 && shared_tile::lines % 8 == 0,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a shared_tile has a multiple of 8 lines, each "
                  "a multiple of 128 bytes, of a type of at least a byte.");
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
