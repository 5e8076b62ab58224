// What all pipelines share: what a stage holds, whatever fills it, and how they are launched.
#pragma once

#include "../detail/hide_macros.hpp"

#include "loop_config.hpp"
#include "multiply.hpp"
#include "tensor.hpp"

namespace wavemma {

namespace detail {

// A B that is transposed on its way, as attention's values are, is likely to meet an A that was an
// accumulator.
template <class Role, int Depth, class Type, class Layout>
inline constexpr bool is_chained =
    WAVEMMA_TARGET_AMD && !WAVEMMA_TARGET_RDNA && sizeof(Type) == 2 && Depth % 32 == 0 &&
    is_same<Role, matrix_b> && is_same<Layout, row_major>;

}  // namespace detail

// What a kernel must be launched with.
struct launch_shape {
    unsigned threads, shared_bytes;
};

// One of a stage's tiles: `Rows` x `Cols` of a product's A or B, from a matrix in `Layout`.
template <class Role, int Rows, int Cols, class Type, class Layout = detail::along_k<Role>>
struct staged {
    using tile = operand_tile<Role, Rows, Cols, Type, operand_layout<Role, Type, Layout>, 128,
                              detail::is_chained<Role, Rows, Type, Layout>>;
    using layout = Layout;
    static_assert(detail::is_same<Type, detail::number_in<Type>> ||
                      detail::is_same<Layout, detail::along_k<Role>>,
                  "wavemma: a staged tile of packed elements has its lines along K.");
    using place = tensor_place<const Type, Layout>;
    using walk = tile_walk<const Type, Layout>;
};

namespace detail {

template <class Input>
using sum_of = sum_type_of<typename Input::tile::element_type>;

// Whether TMA can fill its tile.
template <class Input>
inline constexpr bool has_boxes =
    is_boxed<typename Input::tile> &&
    is_same<typename Input::layout, typename Input::tile::layout> &&
    tile_places<typename Input::tile>::lines % tensor<char>::load_lines == 0;

// Where shared memory is as small as sm_120's, another stage is worth more than stores by TMA.
inline constexpr bool has_store_queues = WAVEMMA_TARGET_SHARED_BYTES > 128 << 10;

// The stages that fit beside a TMA pipeline's mbarriers, and what each of its waves is storing.
template <int Waves, class... Inputs>
inline constexpr int tma_stages =
    least(8, (WAVEMMA_TARGET_SHARED_BYTES - 1024 - (has_store_queues ? 4096 * Waves : 0)) /
                 (round_up(int(sizeof(typename Inputs::tile)), 1024) + ...));

// A struct with one member of each type.
template <int Index, class Type>
struct member {
    Type value;
};
template <class Indices, class... Types>
struct members;
template <int... Indices, class... Types>
struct members<sequence<Indices...>, Types...> : member<Indices, Types>... {
    // Calls visit(index, member) for each.
    template <class Visit>
    WAVEMMA_DEVICE void each(const Visit& visit) {
        (visit(constant<Indices>{}, this->member<Indices, Types>::value), ...);
    }
    template <class Use>
    WAVEMMA_DEVICE void apply(const Use& use) const {
        use(this->member<Indices, Types>::value...);
    }
};
template <class... Types>
using bundle = members<typename first<sizeof...(Types)>::type, Types...>;

template <int Index, class Type>
WAVEMMA_DEVICE Type& member_at(member<Index, Type>& all) {
    return all.value;
}

template <int Threads>
WAVEMMA_DEVICE void check_block() {
#if defined(WAVEMMA_EMULATOR)
    if (blockDim.x != Threads || blockDim.y * blockDim.z != 1)
        wavemma_emulator::fail(
            "the launch's block is not the pipeline's `threads`, along x. Launch it as the kernel declares");
#endif
}

template <class... Walks>
WAVEMMA_DEVICE int steps_in(const Walks&... walks) {
    int steps = 0;
    ((steps = greatest(steps, walks.count > 0 ? walks.delay + walks.count : 0)), ...);
    return steps;
}

// Whether a tile_reader can read `Tile`s from here on. It counts a tile's bytes in 30 bits.
template <class Tile, class Type, class Layout>
WAVEMMA_DEVICE bool has_wide_rows(const tensor_place<Type, Layout>& first) {
    constexpr size_t lines = is_same<Layout, row_major> ? Tile::rows : Tile::cols;
    return first.is_aligned() && first.whole.cols * sizeof(Type) % 16 == 0 &&
           first.whole.stride <= (1 << 30) / lines / sizeof(Type);
}

// A matrix from some element on.
template <class Type, class Layout>
struct matrix_rest {
    const Type* first;
    size_t stride;
    int rows, cols;

    matrix_rest() = default;
    WAVEMMA_DEVICE matrix_rest(const tensor_place<const Type, Layout>& from)
        : first(from.pointer()),
          stride(from.whole.stride),
          rows(from.rows_left()),
          cols(from.cols_left()) {}

    WAVEMMA_DEVICE void advance(step by) {
        const step along = is_same<Layout, row_major> ? by : by.swapped();
        first += size_t(unsigned(along.row)) * stride + unsigned(along.col);
        rows -= by.row, cols -= by.col;
    }
};

template <class Input>
using rest_of = matrix_rest<typename Input::tile::element_type, typename Input::layout>;

// For a tensor that no wide load can read. `Threads` threads call it, of which this is `thread`.
template <int Threads, class Tile, class Type, class Layout>
WAVEMMA_DEVICE void copy_by_elements(Tile& tile, const matrix_rest<Type, Layout>& from,
                                     int thread) {
    constexpr bool by_rows = is_same<Layout, row_major>;
    constexpr unsigned length = by_rows ? Tile::cols : Tile::rows;
    _Pragma("unroll 4") for (unsigned index = unsigned(not_hoisted(thread));
                             index < Tile::rows * Tile::cols; index += Threads) {
        const step own{int(index / length), int(index % length)},
            at = by_rows ? own : own.swapped();
        const bool is_inside = at.row < from.rows && at.col < from.cols;
        tile(at.row, at.col) =
            is_inside ? from.first[size_t(own.row) * from.stride + size_t(own.col)] : zero<Type>();
    }
}

}  // namespace detail
}  // namespace wavemma

#include "../detail/restore_macros.hpp"
