// rocWMMA's fragment. It holds its elements in rocWMMA's order; each operation lends them to the
// wavemma fragment of the same tile, which only renames registers.
#pragma once

#include <wavemma/rearrange.hpp>

#include "integers.hpp"
#include "schedulers.hpp"
#include "vector.hpp"

namespace rocwmma {
namespace detail {

// The sizes that rocWMMA reports: padded, unless every operand fills whole registers as it is.
template <uint32_t SizeM, uint32_t SizeN, uint32_t SizeK, class Type>
struct padded_shape {
    static constexpr uint32_t per_word = sizeof(Type) < 4 ? 4 / sizeof(Type) : 1;
    static constexpr uint32_t per_register = per_word * Constants::AMDGCN_WAVE_SIZE;
    static constexpr bool is_whole = SizeM * SizeK % per_register == 0 &&
                                     SizeN * SizeK % per_register == 0 &&
                                     SizeM * SizeN % per_register == 0;
    static constexpr uint32_t m = is_whole ? SizeM : next_multiple(SizeM, 16u),
                              n = is_whole ? SizeN : next_multiple(SizeN, 16u);
    static constexpr uint32_t k =
        is_whole ? SizeK
                 : next_multiple(
                       SizeK, wavemma::detail::greatest(per_word, per_register / (m < n ? m : n)));
};

template <class Role, uint32_t SizeM, uint32_t SizeN, uint32_t SizeK, class Type, class Layout,
          class Scheduler>
struct arrangement {
    using shape = padded_shape<SizeM, SizeN, SizeK, Type>;
    static constexpr bool is_operand =
        !is_same_v<Role, accumulator> && !Scheduler::native::is_cooperative;

    // A lane holds one run along K. A and B must agree on it, so it comes from K alone.
    static constexpr int groups = wavemma::detail::groups_in(0, wavemma::detail::operand_a);
    static constexpr int run = next_pow2(ceil_div(int(SizeK), groups));
    using plain_order = wavemma::element_order<16, is_operand ? run : 0, true>;
    using order = conditional_t<is_crosswise<Scheduler>, wavemma::detail::crosswise<plain_order>,
                                plain_order>;
    using native = wavemma::fragment<Role, SizeM, SizeN, SizeK, Type, Layout,
                                     typename Scheduler::native, order>;

    // wavemma's slots along K, for each row of A or column of B.
    WAVEMMA_HOST_DEVICE static constexpr int native_depth() {
        if constexpr (is_operand)
            return native::map::padded_depth / groups;
        else
            return native::num_elements;
    }

    // Of those, `depth` are kept: the rest only fill up the target's instruction.
    static constexpr int stride = native_depth(), lines = native::num_elements / stride;
    static constexpr int depth = is_operand && stride % run == 0 ? run : stride;
    static constexpr int count = lines * depth;
    // Elements are numbered as memory has them.
    static constexpr bool lines_first =
        lines > 1 &&
        is_same_v<Layout, conditional_t<is_same_v<Role, matrix_a>, col_major, row_major>>;
    static constexpr bool is_native = !lines_first && depth == stride;

    WAVEMMA_HOST_DEVICE static constexpr int native_slot(int index) {
        return lines_first ? index % lines * stride + index / lines
                           : index / depth * stride + index % depth;
    }
};

template <class Type>
using packed_word =
    conditional_t<sizeof(Type) == 8, Type,
                  conditional_t<!is_integral_v<Type>, float,
                                conditional_t<is_signed_v<Type>, int32_t, uint32_t>>>;

}  // namespace detail

template <class MatrixT, uint32_t FragM, uint32_t FragN, uint32_t FragK, class DataT,
          class DataLayoutT = void, class Scheduler = fragment_scheduler::default_schedule>
class fragment {
    using shape = detail::padded_shape<FragM, FragN, FragK, DataT>;
    using word = detail::packed_word<DataT>;
    static constexpr bool is_a = is_same_v<MatrixT, matrix_a>, is_b = is_same_v<MatrixT, matrix_b>;

public:
    using arrangement =
        detail::arrangement<MatrixT, FragM, FragN, FragK, DataT, DataLayoutT, Scheduler>;
    using element_type = DataT;
    static constexpr uint32_t num_elements = arrangement::count;

    WAVEMMA_HOST_DEVICE static constexpr uint32_t size() { return num_elements; }
    WAVEMMA_HOST_DEVICE static constexpr uint32_t height() { return is_b ? shape::k : shape::m; }
    WAVEMMA_HOST_DEVICE static constexpr uint32_t width() { return is_a ? shape::k : shape::n; }
#if !defined(blockDim)  // a macro, on the emulator
    WAVEMMA_HOST_DEVICE static constexpr uint32_t blockDim() { return is_a ? shape::m : shape::n; }
#endif
    WAVEMMA_HOST_DEVICE static constexpr uint32_t kDim() {
        return is_a || is_b ? shape::k : shape::m;
    }

    struct Traits {
        static constexpr uint32_t Size = num_elements;
        using AccessT = VecT<DataT, Size>;
        using StorageT = VecT<word, ceil_div(Size * sizeof(DataT), sizeof(word))>;
    };

    // The whole tile's, before any split between waves.
    struct IOTraits {
        static constexpr uint32_t ThreadsPerIO = Constants::AMDGCN_WAVE_SIZE;
        static constexpr uint32_t ElementCount =
            (is_b ? shape::k : shape::m) * (is_a ? shape::k : shape::n);
        static constexpr uint32_t UnpackedSize = ceil_div(ElementCount, ThreadsPerIO);
        static constexpr uint32_t PackedSize = ceil_div(UnpackedSize, shape::per_word);
        static constexpr uint32_t UnpackedVRegCount = UnpackedSize * sizeof(word) / 4;
        static constexpr uint32_t PackedVRegCount = PackedSize * sizeof(word) / 4;
    };

    union {
        // clang passes a union by value as its first widest member. If that were the packed floats,
        // it would leave 16-bit elements in scratch memory.
        wavemma::detail::code_t<8 * sizeof(word)>
            bits[sizeof(typename Traits::StorageT) / sizeof(word)];
        typename Traits::AccessT x, mAccess;
        typename Traits::StorageT mStorage;
    };

    WAVEMMA_HOST_DEVICE DataT& operator[](uint32_t index) { return x[index]; }
    WAVEMMA_HOST_DEVICE const DataT& operator[](uint32_t index) const { return x[index]; }
    WAVEMMA_HOST_DEVICE typename Traits::StorageT& operator*() { return mStorage; }
    WAVEMMA_HOST_DEVICE const typename Traits::StorageT& operator*() const { return mStorage; }
};

// Into a reference, since clang returns a fragment element by element, which is slow to compile.
namespace detail {

template <class Fragment>
WAVEMMA_DEVICE void lend(typename Fragment::arrangement::native& to, const Fragment& from) {
    using held = typename Fragment::arrangement;
    if constexpr (held::is_native) {
        wavemma::detail::copy_bytes<sizeof(to.x)>(to.x, from.x.data);
    } else {
        to = {};
        WAVEMMA_UNROLL
        for (int i = 0; i < held::count; ++i) to.x[held::native_slot(i)] = from.x.data[i];
    }
}

template <class Fragment, class Native>
WAVEMMA_DEVICE void assign(Fragment& to, const Native& from) {
    using held = typename Fragment::arrangement;
    if constexpr (!is_same_v<Native, typename held::native>) {
        detail::assign(to, wavemma::fragment_cast<typename held::native>(from));
    } else if constexpr (held::is_native) {
        wavemma::detail::copy_bytes<sizeof(from.x)>(to.x.data, from.x);
    } else {
        WAVEMMA_UNROLL
        for (int i = 0; i < held::count; ++i) to.x.data[i] = from.x[held::native_slot(i)];
    }
}

}  // namespace detail

// The wavemma fragment of the same tile, for what rocWMMA has no call for. wavemma's own addition.
template <class Fragment>
WAVEMMA_DEVICE typename Fragment::arrangement::native to_wavemma(const Fragment& from) {
    typename Fragment::arrangement::native to;
    detail::lend(to, from);
    return to;
}

// The way back, from any wavemma fragment with F's rows and columns.
template <class Fragment, class Native>
WAVEMMA_DEVICE Fragment from_wavemma(const Native& from) {
    Fragment to;
    detail::assign(to, from);
    return to;
}

template <class Fragment>
struct fragment_traits;

template <class Fragment>
struct fragment_traits<const Fragment> : fragment_traits<Fragment> {};

template <class Role, uint32_t SizeM, uint32_t SizeN, uint32_t SizeK, class Type, class Layout,
          class Schedule>
struct fragment_traits<fragment<Role, SizeM, SizeN, SizeK, Type, Layout, Schedule>> {
    using MatrixT = Role;
    using DataT = Type;
    using DataLayoutT = Layout;
    using Scheduler = Schedule;
    using AccessT =
        typename fragment<Role, SizeM, SizeN, SizeK, Type, Layout, Schedule>::Traits::AccessT;
    using StorageT =
        typename fragment<Role, SizeM, SizeN, SizeK, Type, Layout, Schedule>::Traits::StorageT;
    static constexpr uint32_t FragM = SizeM, FragN = SizeN, FragK = SizeK, Size = AccessT::size();
    static constexpr bool is_matrix_a = is_same_v<Role, matrix_a>,
                          is_matrix_b = is_same_v<Role, matrix_b>;
    static constexpr bool is_accumulator = is_same_v<Role, accumulator>, is_input = !is_accumulator;
    static constexpr bool is_row_major = is_same_v<Layout, row_major>,
                          is_col_major = is_same_v<Layout, col_major>;
};

}  // namespace rocwmma
