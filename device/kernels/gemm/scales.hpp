// The scales of A and B. A channel is a row of A or a column of B.
#pragma once

// Each scale serves Channels by Depth of K, where zero means all.
template <size_t Channels, size_t Depth, bool Exists = true>
struct scale_blocks {
    static constexpr bool along_k = Depth > 0;

    // If these scales are of the kind asked for, those at `k` of the Count channels from `first`
    // on: Values, or one number where all share it. Otherwise 1.
    template <bool AlongK, class Values, int Count>
    __device__ __forceinline__ static auto load(const operand<const float>& table, size_t channels,
                                                size_t batch, size_t first, size_t k) {
        using T = typename Values::element_type;
        constexpr size_t height = Channels ? Channels : 1, depth = Depth ? Depth : 1;
        // Channels past the last repeat its scale, so that no load needs a branch.
        [[maybe_unused]] const auto at = [&](size_t channel) {
            const size_t inside = channel < channels ? channel : channels - 1;
            return T(*table.at(row_major{}, batch, Channels ? inside / height : 0,
                               Depth ? k / depth : 0));
        };
        if constexpr (!Exists || along_k != AlongK)
            return T(1);
        else if constexpr (Channels == 0 || (AlongK && Channels % Count == 0))
            return at(first);
        else
            return transform_indexed([&](int row, int col, T) { return at(first + row + col); },
                                     Values{});
    }
};

using no_scales = scale_blocks<0, 0, false>;
using ScalesA = SCALES_A;
using ScalesB = SCALES_B;
constexpr bool scales_along_k = ScalesA::along_k || ScalesB::along_k;

// The scales of a tile of D: each side's are one number, or a value for each row or column.
template <class OfA, class OfB>
struct tile_scales {
    OfA of_a;
    OfB of_b;

    // A number joins the other side's scales first, which leaves one product for each element.
    template <class F>
    __device__ __forceinline__ F times(const F& tile) const {
        if constexpr (!__is_class(OfA) && !__is_class(OfB))
            return tile * (of_a * of_b);
        else if constexpr (!__is_class(OfA) || !__is_class(OfB))
            return tile * broadcast<F>(of_a * of_b);
        else
            return tile * broadcast<F>(of_a) * broadcast<F>(of_b);
    }
};

// Those of a tile F that change along K, at `k`; or if not AlongK, the others. The tile's first
// element is (row, col), which if AlongK are multiples of its sizes.
template <bool AlongK, class F>
__device__ __forceinline__ auto load_scales(const problem& p, size_t batch, size_t row, size_t col,
                                            size_t k = 0) {
    using T = typename F::element_type;
    auto of_a =
        ScalesA::load<AlongK, row_values<F::rows, T>, F::rows>(p.scales_a, p.m, batch, row, k);
    auto of_b =
        ScalesB::load<AlongK, col_values<F::cols, T>, F::cols>(p.scales_b, p.n, batch, col, k);
    return tile_scales<decltype(of_a), decltype(of_b)>{of_a, of_b};
}
