// A tile in shared memory, swizzled so that neither rows nor columns collide in the banks.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../fragment.hpp"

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
struct alignas(1024) shared_tile {
    using element_type = Type;
    using layout = Layout;
    static constexpr int rows = Rows, cols = Cols;
    static constexpr bool is_row_major = detail::is_same<Layout, row_major>;
    static constexpr int lines = is_row_major ? Rows : Cols, length = is_row_major ? Cols : Rows;
    static constexpr int box_length = 128 / int(sizeof(Type)), boxes = length / box_length;

    static_assert(detail::element<Type>::bits >= 8 && length % box_length == 0 && lines % 8 == 0,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a shared_tile has a multiple of 8 lines, each "
                  "a multiple of 128 bytes, of a type of at least a byte.");

    Type data[Rows * Cols];

    // Where element (row, col) is in `data`.
    WAVEMMA_HOST_DEVICE static constexpr int offset(int row, int col) {
        constexpr unsigned chunk = box_length / 8;
        const unsigned line = is_row_major ? row : col, position = is_row_major ? col : row;
        const unsigned within = position % box_length ^ line % 8 * chunk;
        return int((position / box_length * lines + line) * box_length + within);
    }

    WAVEMMA_HOST_DEVICE Type& operator()(int row, int col) { return data[offset(row, col)]; }
    WAVEMMA_HOST_DEVICE const Type& operator()(int row, int col) const {
        return data[offset(row, col)];
    }
};

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
