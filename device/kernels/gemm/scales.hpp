// The scales of A and B. A channel is a row of A or a column of B.
#pragma once

// Each scale serves Channels by Depth of K, where zero means all.
template <size_t Channels, size_t Depth, class Stored = float, bool Exists = true>
struct scale_blocks {
    using stored = Stored;
    static constexpr size_t depth = Depth;
    static constexpr bool along_k = Depth > 0;

    __device__ __forceinline__ static const Stored* table_of(const operand<const float>& tables,
                                                             size_t batch) {
        return reinterpret_cast<const Stored*>(tables.data) + batch * tables.batch_stride;
    }

    // An element's scale is so far into that: the sum of these two.
    __device__ __forceinline__ static size_t offset_of(const operand<const float>& tables,
                                                       size_t channel) {
        return Channels ? channel / (Channels ? Channels : 1) * tables.stride : 0;
    }
    template <class Index>
    __device__ __forceinline__ static Index offset_at(Index k) {
        return Depth ? Index(k / (Depth ? Depth : 1)) : 0;
    }

    // If these scales are of the kind asked for, those at `k` of the Count lines from `first` on:
    // Values, or one number where all share it. Otherwise 1.
    template <bool AlongK, class Values, int Count, class ChannelOf>
    __device__ __forceinline__ static auto load(const operand<const float>& tables,
                                                const ChannelOf& channel_of, size_t batch,
                                                size_t first, size_t k) {
        using T = typename Values::element_type;
        [[maybe_unused]] const auto at = [&](size_t line) {
            return convert<T>(
                table_of(tables, batch)[offset_of(tables, channel_of(line)) + offset_at(k)]);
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

using no_scales = scale_blocks<0, 0, float, false>;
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
template <bool AlongK, class F, class Problem>
__device__ __forceinline__ auto load_scales(const Problem& p, size_t batch, size_t row, size_t col,
                                            size_t k = 0) {
    using T = typename F::element_type;
    auto of_a = ScalesA::load<AlongK, row_values<F::rows, T>, F::rows>(
        p.scales_a, [&](size_t line) { return p.channel_of_a(line); }, batch, row, k);
    auto of_b = ScalesB::load<AlongK, col_values<F::cols, T>, F::cols>(
        p.scales_b, [&](size_t line) { return p.channel_of_b(line); }, batch, col, k);
    return tile_scales<decltype(of_a), decltype(of_b)>{of_a, of_b};
}
