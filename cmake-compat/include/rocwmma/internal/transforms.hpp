// Changing a fragment's role, orientation or layout.
#pragma once

#include "fragment.hpp"

namespace rocwmma {
namespace detail {

using wavemma::detail::crossed;

template <class Fragment>
struct transformed;

template <class Role, uint32_t SizeM, uint32_t SizeN, uint32_t SizeK, class Type, class Layout,
          class Scheduler>
struct transformed<fragment<Role, SizeM, SizeN, SizeK, Type, Layout, Scheduler>> {
    static constexpr bool is_shared = Scheduler::native::is_cooperative;
    template <bool Cross>
    using scheduler =
        conditional_t<is_shared && Cross, typename crossed<Scheduler>::type, Scheduler>;

    using transposed = fragment<wavemma::detail::transposed_role<Role>, SizeN, SizeM, SizeK, Type,
                                wavemma::detail::exchanged<Layout, row_major, col_major>,
                                scheduler<is_void_v<Layout>>>;

    template <class New>
    using with_layout =
        fragment<Role, SizeM, SizeN, SizeK, Type, New,
                 scheduler<is_same_v<New, col_major> != is_same_v<Layout, col_major>>>;

    static constexpr uint32_t lanes = Constants::AMDGCN_WAVE_SIZE;
    static constexpr uint32_t registers =
        arrangement<Role, SizeM, SizeN, SizeK, Type, Layout, Scheduler>::count *
        Scheduler::waveCount();
    using register_file = fragment<matrix_b, lanes, lanes, registers, Type, Layout,
                                   conditional_t<is_shared, Scheduler, scheduler_over<whole_wave>>>;
};

// The same registers under another name.
template <class To, class From>
WAVEMMA_DEVICE To renamed(const From& from) {
    To to{};
    wavemma::detail::copy_bytes<wavemma::detail::least(sizeof(to.x), sizeof(from.x))>(to.x.data,
                                                                                      from.x.data);
    return to;
}

}  // namespace detail

template <class FragT>
using apply_transpose_t = typename detail::transformed<decay_t<FragT>>::transposed;
template <class FragT, class NewDataLayoutT>
using apply_data_layout_t =
    typename detail::transformed<decay_t<FragT>>::template with_layout<NewDataLayoutT>;
template <class FragT>
using apply_register_file_t = typename detail::transformed<decay_t<FragT>>::register_file;

template <class FragT>
WAVEMMA_DEVICE apply_transpose_t<FragT> apply_transpose(const FragT& frag) {
    if constexpr (fragment_traits<FragT>::is_input)
        return detail::renamed<apply_transpose_t<FragT>>(frag);
    else
        return from_wavemma<apply_transpose_t<FragT>>(wavemma::transpose(to_wavemma(frag)));
}

template <class DataLayoutT, class FragT>
WAVEMMA_DEVICE apply_data_layout_t<FragT, DataLayoutT> apply_data_layout(const FragT& frag) {
    return from_wavemma<apply_data_layout_t<FragT, DataLayoutT>>(
        wavemma::with_layout<DataLayoutT>(to_wavemma(frag)));
}

// Between A and the other two roles the matrix is transposed, as in rocWMMA.
template <class DstFragT, class FragT>
WAVEMMA_DEVICE DstFragT apply_fragment(const FragT& frag) {
    if constexpr (fragment_traits<DstFragT>::is_matrix_a == fragment_traits<FragT>::is_matrix_a)
        return from_wavemma<DstFragT>(to_wavemma(frag));
    else if constexpr (fragment_traits<FragT>::is_matrix_a)
        return from_wavemma<DstFragT>(to_wavemma(apply_transpose(frag)));
    else
        return apply_transpose(from_wavemma<apply_transpose_t<DstFragT>>(to_wavemma(frag)));
}

template <class FragT>
WAVEMMA_DEVICE apply_register_file_t<FragT> to_register_file(const FragT& frag) {
    return detail::renamed<apply_register_file_t<FragT>>(frag);
}

template <class DstFragT, class FragT>
WAVEMMA_DEVICE DstFragT from_register_file(const FragT& frag) {
    return detail::renamed<DstFragT>(frag);
}

// 1.x's names.

template <class FragT>
using ApplyTranspose_t = apply_transpose_t<FragT>;
template <class FragT, class DataLayoutT>
using ApplyDataLayout_t = apply_data_layout_t<FragT, DataLayoutT>;
template <class FragT>
using ApplyRegisterFile_t = apply_register_file_t<FragT>;

template <class FragT>
WAVEMMA_DEVICE auto applyTranspose(const FragT& frag) {
    return apply_transpose(frag);
}

template <class DataLayoutT, uint32_t WaveCount = 1, class FragT>
WAVEMMA_DEVICE auto applyDataLayout(const FragT& frag) {
    return apply_data_layout<DataLayoutT>(frag);
}

}  // namespace rocwmma
