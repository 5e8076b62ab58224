// rocWMMA 1.x's cooperative loads and stores, on ordinary fragments.
//
// A wave's share is a band of A's rows or of B's columns, held in the fragment's first registers.
// Transposing the fragment or changing its layout therefore leaves the share as it is.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include "rocwmma.hpp"

namespace rocwmma {
namespace detail {

template <class Fragment, int Bands>
struct band_of {
    using whole = typename Fragment::arrangement::native;
    static constexpr bool of_cols = fragment_traits<Fragment>::is_matrix_b;
    static constexpr int extent = (of_cols ? whole::n : whole::m) / Bands;
    static constexpr bool can_halve = extent % 32 == 0;
    using tile =
        wavemma::fragment<typename whole::role, of_cols ? whole::m : extent,
                          of_cols ? extent : whole::n, whole::k, typename Fragment::element_type,
                          typename whole::layout, typename whole::scheduler, typename whole::order>;

    WAVEMMA_DEVICE static size_t offset(uint32_t index, uint32_t ldm) {
        return size_t(index * extent) *
               (of_cols == fragment_traits<Fragment>::is_col_major ? ldm : 1);
    }
};

// Calls move(band_of<F, bands>) with as many bands as there are waves for, if this wave gets one.
template <class Fragment, int Bands = 1, class Move>
WAVEMMA_DEVICE void with_band(uint32_t index, uint32_t waves, const Move& move) {
#if WAVEMMA_IS_CHECKED
    if (waves * WAVEMMA_WAVE_SIZE > blockDim.x * blockDim.y * blockDim.z)
        wavemma::detail::check_block(waves * WAVEMMA_WAVE_SIZE, 1);
#endif
    if constexpr (band_of<Fragment, Bands>::can_halve)
        if (waves >= 2 * Bands) return with_band<Fragment, 2 * Bands>(index, waves, move);
    if (index < Bands) move(band_of<Fragment, Bands>{});
}

using workgroup = MappingUtil<1, 1, void, void>;

WAVEMMA_DEVICE uint32_t waves_in_workgroup() {
    return workgroup::workgroupDim()[0] * workgroup::workgroupDim()[1];
}

WAVEMMA_DEVICE uint32_t wave_in_workgroup() {
    return workgroup::waveCoord()[0] * workgroup::workgroupDim()[1] + workgroup::waveCoord()[1];
}

}  // namespace detail

// The last argument, a split count, is ignored as in rocWMMA.
template <class FragT, class DataT>
WAVEMMA_DEVICE void load_matrix_coop_sync(FragT& frag, const DataT* data, uint32_t ldm,
                                          uint32_t waveIndex = detail::wave_in_workgroup(),
                                          uint32_t waveCount = detail::waves_in_workgroup(),
                                          uint32_t = 0) {
    typename FragT::arrangement::native whole{};
    detail::with_band<FragT>(waveIndex, waveCount, [&](auto band) WAVEMMA_INLINE {
        typename decltype(band)::tile share;
        wavemma::load_matrix_sync(share, data + band.offset(waveIndex, ldm), ldm);
        wavemma::detail::copy_bytes<sizeof(share.x)>(whole.x, share.x);
    });
    frag = from_wavemma<FragT>(whole);
}

template <class FragT, class DataT>
WAVEMMA_DEVICE void store_matrix_coop_sync(DataT* data, const FragT& frag, uint32_t ldm,
                                           uint32_t waveIndex = detail::wave_in_workgroup(),
                                           uint32_t waveCount = detail::waves_in_workgroup(),
                                           uint32_t = 0) {
    const auto whole = to_wavemma(frag);
    detail::with_band<FragT>(waveIndex, waveCount, [&](auto band) WAVEMMA_INLINE {
        const auto share = wavemma::detail::relabelled<typename decltype(band)::tile>(whole);
        wavemma::store_matrix_sync(data + band.offset(waveIndex, ldm), share, ldm);
    });
}

template <uint32_t WaveCount, uint32_t SplitCount = 1, class FragT, class DataT>
WAVEMMA_DEVICE void load_matrix_coop_sync(FragT& frag, const DataT* data, uint32_t ldm,
                                          uint32_t waveIndex) {
    load_matrix_coop_sync(frag, data, ldm, waveIndex, WaveCount);
}

template <uint32_t WaveCount, uint32_t SplitCount = 1, class FragT, class DataT>
WAVEMMA_DEVICE void store_matrix_coop_sync(DataT* data, const FragT& frag, uint32_t ldm,
                                           uint32_t waveIndex) {
    store_matrix_coop_sync(data, frag, ldm, waveIndex, WaveCount);
}

}  // namespace rocwmma

#include <wavemma/detail/restore_macros.hpp>
