// One product for every target: by wgmma on Hopper, and by fragments elsewhere.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../mma.hpp"
#include "register_tile.hpp"
#include "schedule.hpp"
#include "shared_tile.hpp"

#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define WAVEMMA_WARP_GROUPS 1
#include "warp_group.hpp"
#else
#define WAVEMMA_WARP_GROUPS 0
#endif

namespace wavemma {

// Where `Waves` waves divide a workgroup's `Rows` x `Cols` between them. wgmma gives each 16 whole
// rows. Elsewhere parts are near to square, which reads least, unless `WholeRows` are asked for.
template <int Rows, int Cols, int Waves, bool WholeRows = false>
struct wave_grid {
private:
    WAVEMMA_HOST_DEVICE static constexpr int choose_across() {
        int count = 1;
        while (!WholeRows && Waves % (2 * count) == 0 && Cols % (32 * count) == 0 &&
               (Rows / (Waves / count) < 16 ||
                (!WAVEMMA_WARP_GROUPS && Cols / count > 2 * Rows / (Waves / count))))
            count *= 2;
        return count;
    }
    static constexpr int across = choose_across();

public:
    // Of one wave's part.
    static constexpr int rows = Rows / (Waves / across), cols = Cols / across;
    static_assert(
        rows % 16 == 0 && rows * Waves / across == Rows && rows > 0 && cols % 16 == 0,
        "wavemma: on " WAVEMMA_TARGET_NAME
        ", a wave_grid gives each wave a multiple of 16 rows and columns. Use fewer waves, or a larger tile.");

    // Where this wave's part starts.
    WAVEMMA_DEVICE static int row() { return wave() / across * rows; }
    WAVEMMA_DEVICE static int col() { return wave() % across * cols; }

private:
    WAVEMMA_DEVICE static int wave() {
        // Both tell their compiler that all the lanes agree.
        return int(unsigned(WAVEMMA_WARP_GROUPS ? shuffle(detail::wave_x(), 0)
                                                : uniform(detail::wave_x())) %
                   Waves);
    }
};

namespace detail {

// The elements in so much of a line of a shared tile.
template <class Tile>
WAVEMMA_HOST_DEVICE constexpr int elements_in(int length) {
    return length * 8 * int(sizeof(typename Tile::element_type)) /
           element<number_in<typename Tile::element_type>>::bits;
}

template <class Operand>
struct left_operand {
    using type = typename Operand::element_type;
    static constexpr int rows = Operand::rows, depth = Operand::cols;
    static constexpr bool is_shared = false, is_sound = is_fragment<Operand>;
};
template <class Tile>
struct left_operand<tile_part<Tile>> {
    using tile = Tile;
    using type = number_in<typename Tile::element_type>;
    static constexpr int rows = Tile::rows, depth = elements_in<Tile>(Tile::cols);
    static constexpr bool is_shared = true, is_sound = is_same<typename Tile::role, matrix_a>;
};

// The order of K in which `Left` becomes an instruction's operand without leaving its lane.
template <class Left, class Type>
WAVEMMA_HOST_DEVICE constexpr auto order_for() {
    if constexpr (left_operand<Left>::is_shared || WAVEMMA_TARGET_NVIDIA)
        return operand_order<Type>{};
    else if constexpr (is_same<typename Left::role, matrix_a>)
        return typename Left::order{};
    else
        return chained_order{};
}

template <class Operand, class Tile>
WAVEMMA_DEVICE Operand as_operand(const Tile& tile) {
    if constexpr (sizeof(Operand) == 32 && Operand::num_elements == 16 && Operand::rows == 16 &&
                  Operand::cols == 16 && sizeof(Tile) == 16 &&
                  is_same<typename Tile::order, sideways>) {
        // RDNA 3 has a row's even columns in one lane and its odd ones in another, and both need
        // all.
        word own[4], all[8];
        copy_bytes<sizeof(own)>(own, tile.x);
        WAVEMMA_UNROLL
        for (int i = 0; i < 4; ++i) {
            const word held = own[i], other = shuffle(held, lane_id() ^ 16);
            const word even = lane_id() < 16 ? held : other, odd = lane_id() < 16 ? other : held;
            all[2 * i] = halves_of<false>(even, odd), all[2 * i + 1] = halves_of<true>(even, odd);
        }
        return bit_cast<Operand>(all);
    } else {
        return fragment_cast<Operand>(tile);
    }
}

// The least depth that is whole instructions and whole runs. On NVIDIA, ldmatrix and the faster
// form of mma.sync take 32 bytes.
template <class Type, int Block = find_block(16, element<Type>::id, false)>
inline constexpr int slice_depth =
    greatest(find_depth_rule(Block, element<Type>::id, element<Type>::bits).granule,
             WAVEMMA_TARGET_NVIDIA ? 32 / int(sizeof(Type))
                                   : operand_order<Type>::run* groups_in(Block, operand_a));

template <class Total, class Left, class TileB>
WAVEMMA_DEVICE void multiply_by_fragments(Total& total, const Left& a, tile_part<TileB> b) {
    using TypeA = typename left_operand<Left>::type;
    using order = decltype(order_for<Left, TypeA>());
    using one_wave = fragment_scheduler::default_schedule;
    constexpr int all = left_operand<Left>::depth,
                  depth = least(all, greatest(16, slice_depth<TypeA>));
    // A slice of B is kept to 64 columns.
    constexpr int rows = Total::rows, cols = least(64, power_of_two_in(Total::cols));
    static_for<all / depth>([&](auto slice_k) WAVEMMA_INLINE {
        constexpr int k = slice_k.value * depth;
        fragment<matrix_a, rows, cols, depth, TypeA, void, one_wave, order> left;
        if constexpr (left_operand<Left>::is_shared)
            load_matrix_sync(left, a, 0, k);
        else
            left = as_operand<decltype(left)>(slice<rows, depth, 0, k>(a));
        static_for<Total::cols / cols>([&](auto slice_n) WAVEMMA_INLINE {
            constexpr int col = slice_n.value * cols;
            fragment<matrix_b, rows, cols, depth, number_in<typename TileB::element_type>, void,
                     one_wave, order>
                right;
            load_matrix_sync(right, b, k, col);
            auto part = slice<rows, cols, 0, col>(total);
            if constexpr (is_same<tile_order, sideways>) {
                auto turned = relabelled<
                    fragment<accumulator, cols, rows, depth, typename Total::element_type>>(part);
                mma_sync(turned, relabelled<transposed_t<decltype(right)>>(right),
                         relabelled<transposed_t<decltype(left)>>(left), turned);
                part = relabelled<decltype(part)>(turned);
            } else {
                mma_sync(part, left, right, part);
            }
            set_slice<0, col>(total, part);
        });
    });
}

// Whether TMA can write it and wgmma read it.
template <class Tile>
inline constexpr bool is_boxed =
    tile_places<Tile>::box_bytes == 128 && tile_places<Tile>::lines % 8 == 0 &&
    !tile_places<Tile>::by_elements;

#if WAVEMMA_WARP_GROUPS
template <class Tile>
inline constexpr bool suits_wgmma =
    is_boxed<Tile> && element<typename Tile::element_type>::id != kind::f32 &&
    is_element<typename Tile::element_type> &&
    (tile_places<Tile>::is_along_k || tile_places<Tile>::bytes == 2);

template <class Total, class Left, class TileB>
WAVEMMA_HOST_DEVICE constexpr bool takes_wgmma() {
    if (Total::rows != 16 || Total::cols > 256 || sizeof(typename Total::element_type) != 4 ||
        !suits_wgmma<TileB> || !(tile_places<TileB>::is_along_k || Total::cols % 64 == 0))
        return false;
    if constexpr (left_operand<Left>::is_shared) {
        using TileA = typename left_operand<Left>::tile;
        return suits_wgmma<TileA> && TileA::rows % 64 == 0 && Total::cols == TileB::cols;
    }
    return true;
}
#else
template <class Total, class Left, class TileB>
WAVEMMA_HOST_DEVICE constexpr bool takes_wgmma() {
    return false;
}
#endif

}  // namespace detail

// Starts total = (accumulates ? total : 0) + a * b, over all of their K. `b` is a part of a shared
// tile. `a` is one too, at this wave's rows, or is in registers. Leave all three alone until
// wait_for_mma. Each four waves, from the first on, make the same calls.
template <class Total, class Left, class TileB>
WAVEMMA_DEVICE void mma(Total& total, const Left& a, tile_part<TileB> b, bool accumulates = true) {
    using left = detail::left_operand<Left>;
    constexpr bool has_roles =
        left::is_sound && detail::is_same<typename TileB::role, matrix_b> &&
        detail::is_same<
            typename Total::map,
            typename register_tile<Total::rows, Total::cols, typename Total::element_type>::map>;
    constexpr bool has_shapes =
        left::depth == detail::elements_in<TileB>(TileB::rows) && Total::cols <= TileB::cols &&
        (left::is_shared ? Total::rows <= left::rows : Total::rows == left::rows) &&
        Total::rows % 16 == 0 && Total::cols % 16 == 0;
    constexpr bool has_types =
        detail::element<typename left::type>::bits ==
        detail::element<detail::number_in<typename TileB::element_type>>::bits;
    static_assert(
        has_roles,
        "wavemma: mma takes a register_tile, then a tile of matrix_a or one in registers, then a tile of matrix_b.");
    static_assert(
        !has_roles || has_shapes,
        "wavemma: mma's shapes do not match. A's columns are B's rows, and the total has A's rows and at most B's columns, both multiples of 16.");
    static_assert(
        !has_roles || !has_shapes || has_types,
        "wavemma: mma's operands have elements of two widths. convert<T>() the one in registers to the other's type.");
    if constexpr (has_roles && has_shapes && has_types) {
#if WAVEMMA_WARP_GROUPS
        if constexpr (detail::takes_wgmma<Total, Left, TileB>()) {
            if constexpr (left::is_shared)
                warp_group::mma_async(total, a.tile, a.row / 64 * 64, b.tile, accumulates);
            else
                warp_group::mma_async(
                    total, fragment_cast<register_operand<16, left::depth, typename left::type>>(a),
                    b.tile, b.col, accumulates);
        } else
#endif
        {
            if (!accumulates) total = Total{};
            detail::multiply_by_fragments(total, a, b);
#if WAVEMMA_WARP_GROUPS
            // So that it counts among the pending ones.
            detail::hopper::multiply_commit();
#endif
        }
    }
}

// The same for the whole of `b`.
template <class Total, class Left, int Rows, int Cols, class Type, class Layout, class Role,
          int BoxBytes, bool IsChained>
WAVEMMA_DEVICE void mma(Total& total, const Left& a,
                        const operand_tile<Role, Rows, Cols, Type, Layout, BoxBytes, IsChained>& b,
                        bool accumulates = true) {
    mma(total, a, b.from(0, 0), accumulates);
}

// Waits until all but the last `Pending` products are done, after which `total` may be used.
template <int Pending = 0, class Total>
WAVEMMA_DEVICE void wait_for_mma([[maybe_unused]] Total& total) {
#if WAVEMMA_WARP_GROUPS
    warp_group::wait<Pending>();
    if constexpr (sizeof(typename Total::element_type) == 4) {
        WAVEMMA_UNROLL
        for (int slot = 0; slot < Total::num_elements; ++slot) detail::hopper::pin(total.x[slot]);
    }
#endif
}

// Keeps the arithmetic that makes `tile` ahead of the next wait_for_mma, and so under the product.
// ptxas would raise the wait above it, but raises nothing past a loop.
template <class Tile>
WAVEMMA_DEVICE void compute_now([[maybe_unused]] Tile& tile) {
#if WAVEMMA_WARP_GROUPS && WAVEMMA_INLINE_PTX
    WAVEMMA_UNROLL
    for (int slot = 0; slot < Tile::num_elements; ++slot) detail::hopper::pin(tile.x[slot]);
    _Pragma("unroll 1") for (int never = 65535; never < int(gridDim.y); ++never) __nanosleep(1);
#endif
}

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
