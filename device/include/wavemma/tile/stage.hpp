// What all pipelines share: what a stage holds, whatever fills it, and how they are launched.
#pragma once

#include "../detail/hide_macros.hpp"

#include "multiply.hpp"
#include "tensor.hpp"

namespace wavemma {

// What a kernel must be launched with.
struct launch_shape {
    unsigned threads, shared_bytes;
};

// One of a stage's tiles: `Rows` x `Cols` of a product's A or B, from a matrix in `Layout`.
template <class Role, int Rows, int Cols, class Type, class Layout = detail::along_k<Role>>
struct staged {
    using tile = operand_tile<Role, Rows, Cols, Type, operand_layout<Role, Type, Layout>>;
    using layout = Layout;
    using walk = tile_walk<const Type, Layout>;
};

namespace detail {

// The type of a product's sums.
template <class Input, class Type = typename Input::tile::element_type>
using sum_of = conditional_t<is_integer(element<Type>::id), int,
                             conditional_t<sizeof(Type) == 8, double, float>>;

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

// For a tensor that no wide load can read. `Threads` threads call it, of which this is `thread`.
template <int Threads, class Tile, class Place>
WAVEMMA_DEVICE void copy_by_elements(Tile& tile, const Place& from, int thread) {
    using Type = typename Tile::element_type;
    constexpr unsigned length = Place::by_rows ? Tile::cols : Tile::rows;
    const Type* const first = from.pointer();
    _Pragma("unroll 4") for (unsigned index = unsigned(not_hoisted(thread));
                             index < Tile::rows * Tile::cols; index += Threads) {
        const step own{int(index / length), int(index % length)},
            at = Place::by_rows ? own : own.swapped();
        const bool is_inside = at.row < from.rows_left() && at.col < from.cols_left();
        tile(at.row, at.col) =
            is_inside ? first[size_t(own.row) * from.whole.stride + size_t(own.col)] : zero<Type>();
    }
}

}  // namespace detail
}  // namespace wavemma

#include "../detail/restore_macros.hpp"
