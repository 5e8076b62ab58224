// Fill, load, store and multiply.
//
// A HIP program's host pass only parses kernels, so there the bodies are left out to save time.
#pragma once

#include <wavemma/mma.hpp>

#include "fragment.hpp"

namespace rocwmma {

namespace detail {

using wavemma::detail::narrow_offsets;

}  // namespace detail

using wavemma::synchronize_workgroup;

template <class FragT, class DataT, class = typename FragT::arrangement>
WAVEMMA_DEVICE void fill_fragment(FragT& frag, DataT value) {
    const auto filling = rocwmma::convert<typename FragT::element_type>(value);
    WAVEMMA_UNROLL
    for (uint32_t i = 0; i < FragT::num_elements; ++i) frag.x[i] = filling;
    wavemma::detail::mark_set(frag);
}

template <class FragT, class DataT, class Native = typename FragT::arrangement::native>
WAVEMMA_DEVICE void load_matrix_sync(FragT& frag, const DataT* data, uint32_t ldm) {
    Native tile;
    if constexpr (!ROCWMMA_ARCH_HOST)
        wavemma::load_matrix_sync(tile, data, ldm, detail::narrow_offsets{});
    detail::assign(frag, tile);
}

template <class FragT, class DataT, class Native = typename FragT::arrangement::native>
WAVEMMA_DEVICE void load_matrix_sync(FragT& frag, const DataT* data, uint32_t ldm,
                                     layout_t layout) {
    Native tile;
    if constexpr (!ROCWMMA_ARCH_HOST)
        wavemma::load_matrix_sync(tile, data, ldm, layout, detail::narrow_offsets{});
    detail::assign(frag, tile);
}

template <class FragT, class DataT, class Native = typename FragT::arrangement::native>
WAVEMMA_DEVICE void store_matrix_sync(DataT* data, const FragT& frag, uint32_t ldm) {
    Native tile;
    detail::lend(tile, frag);
    if constexpr (!ROCWMMA_ARCH_HOST)
        wavemma::store_matrix_sync(data, tile, ldm, detail::narrow_offsets{});
}

template <class FragT, class DataT, class Native = typename FragT::arrangement::native>
WAVEMMA_DEVICE void store_matrix_sync(DataT* data, const FragT& frag, uint32_t ldm,
                                      layout_t layout) {
    Native tile;
    detail::lend(tile, frag);
    if constexpr (!ROCWMMA_ARCH_HOST)
        wavemma::store_matrix_sync(data, tile, ldm, layout, detail::narrow_offsets{});
}

// Programs build one kernel for all their targets and choose at run time. So where there is no
// instruction for the types, and rocWMMA would multiply nothing, this uses ordinary arithmetic.
template <class FragA, class FragB, class FragAccumIn, class FragAccumOut,
          class Native = typename FragAccumOut::arrangement::native>
WAVEMMA_DEVICE void mma_sync(FragAccumOut& d, const FragA& a, const FragB& b,
                             const FragAccumIn& c) {
    typename FragA::arrangement::native left;
    typename FragB::arrangement::native right;
    typename FragAccumIn::arrangement::native before;
    detail::lend(left, a), detail::lend(right, b), detail::lend(before, c);
    Native sum;
    if constexpr (!ROCWMMA_ARCH_HOST)
        wavemma::mma_sync(sum, left, right, before, wavemma::allow_portable);
    detail::assign(d, sum);
}

}  // namespace rocwmma
