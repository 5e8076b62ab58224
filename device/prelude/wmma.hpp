// Stands for <mma.h>: `nvcuda::wmma`, over the library's fragments.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include <wavemma/load_store.hpp>
#include <wavemma/mma.hpp>

#include "fp16.hpp"

namespace nvcuda::wmma {

using wavemma::accumulator, wavemma::col_major, wavemma::matrix_a, wavemma::matrix_b,
    wavemma::row_major;
using wavemma::layout_t, wavemma::mem_col_major, wavemma::mem_row_major;

namespace precision {
using wavemma::tf32;
}

// Rounds to nearest, and ties away from zero.
WAVEMMA_DEVICE float __float_to_tf32(float value) {
    return value != value ? value : __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1FFFu);
}

// NVIDIA does not promise an order for `x`, but programs count on the one that it has.
template <class Role, int SizeM, int SizeN, int SizeK, class Type, class Layout = void>
struct fragment {
    using element_type = Type;
    using storage_element_type =
        wavemma::detail::conditional_t<wavemma::detail::is_same<Type, precision::tf32>, float,
                                       Type>;
    // NVIDIA computes this shape as the transpose of the opposite one.
    static constexpr bool is_transposed = SizeM < SizeN;
    template <class Own, class One, class Other>
    using swapped = wavemma::detail::conditional_t<
        is_transposed && wavemma::detail::is_same<Own, One>, Other,
        wavemma::detail::conditional_t<is_transposed && wavemma::detail::is_same<Own, Other>, One,
                                       Own>>;
    using native =
        wavemma::fragment<swapped<Role, matrix_a, matrix_b>, is_transposed ? SizeN : SizeM,
                          is_transposed ? SizeM : SizeN, SizeK, Type,
                          swapped<Layout, row_major, col_major>,
                          wavemma::fragment_scheduler::default_schedule,
                          wavemma::element_order<16, sizeof(Type) < 4 ? 4 / sizeof(Type) : 1>>;

    WAVEMMA_DEVICE static layout_t native_order(layout_t order) {
        return layout_t(order ^ is_transposed);
    }

    // The elements that this lane has of the tile. Those of A and B in f16 are repeated to 16.
    static constexpr int held = native::rows * native::cols / WAVEMMA_WAVE_SIZE;
    static constexpr int num_elements =
        wavemma::detail::is_same<Type, __half> && !wavemma::detail::is_same<Role, accumulator>
            ? 16
            : wavemma::detail::greatest(held, 1);
    static constexpr int num_storage_elements = num_elements;

    storage_element_type x[num_elements];

    // The place in `x` of the native fragment's `slot`, or -1 in the padding. The registers go down
    // 16 rows first, and then across.
    WAVEMMA_HOST_DEVICE static constexpr int place_of(int slot) {
        int place = 0;
        for (int other = 0; other < native::num_elements; ++other)
            place += rank_of(other) >= 0 && rank_of(other) < rank_of(slot);
        return rank_of(slot) < 0 ? -1 : place;
    }

    WAVEMMA_DEVICE native to_native() const {
        native tile{};
        wavemma::detail::static_for<native::num_elements>([&](auto slot) WAVEMMA_INLINE {
            if constexpr (constexpr int place = place_of(slot.value); place >= 0)
                tile.x[slot.value] = wavemma::detail::bit_cast<Type>(x[place]);
        });
        return tile;
    }

    WAVEMMA_DEVICE void assign(const native& tile) {
        wavemma::detail::static_for<native::num_elements>([&](auto slot) WAVEMMA_INLINE {
            if constexpr (constexpr int place = place_of(slot.value); place >= 0)
                for (int copy = place; copy < num_elements;
                     copy += wavemma::detail::greatest(held, 1))
                    x[copy] = wavemma::detail::bit_cast<storage_element_type>(tile.x[slot.value]);
        });
    }

private:
    WAVEMMA_HOST_DEVICE static constexpr int rank_of(int slot) {
        const wavemma::detail::step at = native::map::value.slots.at(slot);
        const int run =
            wavemma::detail::is_same<typename native::role, matrix_a> ? native::order::run : 2;
        return at.row >= native::rows || at.col >= native::cols
                   ? -1
                   : ((at.row / 16 * native::cols + at.col / run) * 16 + at.row % 16) * run +
                         at.col % run;
    }
};

#define WAVEMMA_OF_FRAGMENT                                                                      \
    template <class Role, int SizeM, int SizeN, int SizeK, class Type, class Layout, class Unit, \
              class... Order>                                                                    \
    WAVEMMA_DEVICE
#define WAVEMMA_FRAGMENT fragment<Role, SizeM, SizeN, SizeK, Type, Layout>

WAVEMMA_OF_FRAGMENT void fill_fragment(WAVEMMA_FRAGMENT& tile, const Unit& value) {
    for (auto& element : tile.x)
        element = static_cast<typename WAVEMMA_FRAGMENT::storage_element_type>(value);
    wavemma::detail::mark_set(tile.to_native());
}

WAVEMMA_OF_FRAGMENT void load_matrix_sync(WAVEMMA_FRAGMENT& tile, const Unit* data, unsigned stride,
                                          Order... order) {
    const typename WAVEMMA_FRAGMENT::storage_element_type* typed = data;
    typename WAVEMMA_FRAGMENT::native loaded;
    wavemma::load_matrix_sync(loaded, reinterpret_cast<const Type*>(typed), stride,
                              wavemma::aligned<4>, tile.native_order(order)...);
    tile.assign(loaded);
}

WAVEMMA_OF_FRAGMENT void store_matrix_sync(Unit* data, const WAVEMMA_FRAGMENT& tile,
                                           unsigned stride, Order... order) {
    wavemma::store_matrix_sync(data, tile.to_native(), stride, wavemma::aligned<4>,
                               tile.native_order(order)...);
}
#undef WAVEMMA_FRAGMENT
#undef WAVEMMA_OF_FRAGMENT

template <class FragmentD, class FragmentA, class FragmentB, class FragmentC,
          class = typename FragmentD::native>
WAVEMMA_DEVICE void mma_sync(FragmentD& d, const FragmentA& a, const FragmentB& b,
                             const FragmentC& c, bool saturates = false) {
    using Type = typename FragmentD::element_type;
    constexpr bool is_integer = wavemma::detail::is_same<Type, int>;
    const auto before = c.to_native();
    wavemma::detail::check_is_set(before, "the accumulator");
    typename FragmentD::native total{};
    for (int slot = 0; slot < total.num_elements && !(saturates && is_integer); ++slot)
        total.x[slot] = wavemma::convert<Type>(before.x[slot]);
    if constexpr (FragmentD::is_transposed)
        wavemma::mma_sync(total, b.to_native(), a.to_native(), total, wavemma::allow_portable);
    else
        wavemma::mma_sync(total, a.to_native(), b.to_native(), total, wavemma::allow_portable);
    for (int slot = 0; slot < total.num_elements && saturates; ++slot) {
        const double exact = double(total.x[slot]) + (is_integer ? double(before.x[slot]) : 0);
        total.x[slot] = wavemma::saturate<Type>(exact == exact ? exact : 0);
    }
    d.assign(total);
}

}  // namespace nvcuda::wmma

#include <wavemma/detail/restore_macros.hpp>
