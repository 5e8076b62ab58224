// Products of 4 x 64 or 64 x 4, for tiles too thin for a fragment's blocks. CDNA multiplies them as
// sixteen products of 4 x 4 that share the narrow operand.
#pragma once

#include "../detail/hide_macros.hpp"

#include "operand_tile.hpp"

#define WAVEMMA_STRIPS (WAVEMMA_TARGET_AMD && WAVEMMA_TARGET_MATRIX_CORES && !WAVEMMA_TARGET_RDNA)

namespace wavemma {
namespace detail {

template <class Role, int SizeM, int SizeN, int SizeK>
WAVEMMA_HOST_DEVICE constexpr element_map make_strip_map() {
    if (is_same<Role, accumulator>) {
        element_map map{SizeM, SizeN, {}, {}, {}};
        map.lanes.push(4, {0, 1});
        map.lanes.push(16, SizeM == 4 ? step{0, 4} : step{4, 0});
        map.slots.push(4, {1, 0});
        return map;
    }
    const int outer = is_same<Role, matrix_a> ? SizeM : SizeN;
    element_map map{outer, SizeK, {}, {}, {}};
    map.lanes.push(outer, {1, 0});
    map.lanes.push(64 / outer, {0, 0});
    map.slots.push(SizeK, {0, 1});
    return is_same<Role, matrix_a> ? map : map.transposed();
}

template <class Role, int SizeM, int SizeN, int SizeK>
struct strip_map {
    static constexpr element_map value = make_strip_map<Role, SizeM, SizeN, SizeK>();
};

template <class Role, int SizeM, int SizeN, int SizeK, class Type>
inline constexpr bool is_strip =
    (WAVEMMA_STRIPS || !(WAVEMMA_TARGET_AMD || WAVEMMA_TARGET_NVIDIA)) &&
    least(SizeM, SizeN) == 4 && greatest(SizeM, SizeN) == 64 && SizeK % 4 == 0 &&
    (is_same<Role, accumulator>
         ? is_same<Type, float>
         : element<Type>::id == kind::f16 || element<Type>::id == kind::bf16);

// sum += a * b over four of K.
template <kind Kind>
WAVEMMA_DEVICE void multiply_strips([[maybe_unused]] word* sum, [[maybe_unused]] const word* a,
                                    [[maybe_unused]] const word* b) {
#if WAVEMMA_STRIPS
    auto total = vector_of<float, 4>(sum);
    if constexpr (Kind == kind::f16) {
        total = __builtin_amdgcn_mfma_f32_4x4x4f16(vector_of<_Float16, 2>(a),
                                                   vector_of<_Float16, 2>(b), total, 0, 0, 0);
    } else {
#if defined(__gfx908__)
        for (int i = 0; i < 2; ++i)
            total = __builtin_amdgcn_mfma_f32_4x4x2bf16(vector_of<short, 1>(a + i),
                                                        vector_of<short, 1>(b + i), total, 0, 0, 0);
#else
        total = __builtin_amdgcn_mfma_f32_4x4x4bf16_1k(vector_of<short, 2>(a),
                                                       vector_of<short, 2>(b), total, 0, 0, 0);
#endif
    }
    store_vector(sum, total);
#endif
}

}  // namespace detail

// As a fragment, with f16 or bf16 operands and float sums. `strip s{};` is zero.
template <class Role, int SizeM, int SizeN, int SizeK, class Type>
struct strip : detail::registers<Type, detail::strip_map<Role, SizeM, SizeN, SizeK>> {
    static_assert(
        detail::is_strip<Role, SizeM, SizeN, SizeK, Type>,
        "wavemma: on " WAVEMMA_TARGET_NAME
        ", this is no strip. They are CDNA's, 4x64 or 64x4 with a K that is a multiple of "
        "4, and multiply f16 or bf16 into float. Use a fragment.");
};

template <class Role, int SizeM, int SizeN, int SizeK, int Rows, int Cols, class Type, class Layout>
WAVEMMA_DEVICE void load_matrix_sync(strip<Role, SizeM, SizeN, SizeK, Type>& to,
                                     tile_part<operand_tile<Role, Rows, Cols, Type, Layout>> from,
                                     int row = 0, int col = 0) {
    detail::load_operand(to, from, row, col);
}

template <int SizeM, int SizeN, int SizeK, class Type>
WAVEMMA_DEVICE void mma_sync(strip<accumulator, SizeM, SizeN, SizeK, float>& d,
                             const strip<matrix_a, SizeM, SizeN, SizeK, Type>& a,
                             const strip<matrix_b, SizeM, SizeN, SizeK, Type>& b,
                             const strip<accumulator, SizeM, SizeN, SizeK, float>& c) {
    detail::word sum[4], words_a[SizeK / 2], words_b[SizeK / 2];
    detail::copy_bytes<sizeof(sum)>(sum, c.x);
    detail::copy_bytes<sizeof(words_a)>(words_a, a.x);
    detail::copy_bytes<sizeof(words_b)>(words_b, b.x);
    WAVEMMA_UNROLL
    for (int i = 0; i < SizeK / 2; i += 2)
        detail::multiply_strips<detail::element<Type>::id>(sum, words_a + i, words_b + i);
    detail::copy_bytes<sizeof(sum)>(d.x, sum);
}

// The accumulators as an M x N fragment of floats, by shuffles.
template <class To, int SizeM, int SizeN, int SizeK>
WAVEMMA_DEVICE To fragment_cast(const strip<accumulator, SizeM, SizeN, SizeK, float>& from) {
    static_assert(To::rows == SizeM && To::cols == SizeN,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a strip is cast to a fragment with the same rows and columns.");
    return detail::assemble<To, detail::strip_map<accumulator, SizeM, SizeN, SizeK>>(from);
}

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
