// Scales that change along K: how they reach a stage, through registers, and then the products.
#pragma once

#include "tiling.hpp"

// Scales that are powers of two go to the instruction, where it takes them. A stage then holds
// their codes. Other scales promote each product; and if the tile's columns share one, it is in the
// rows'.
constexpr bool scales_natively = Config::scales_natively,
               has_col_scales = !Config::shares_col_scale || scales_natively;

using Unscaled = wavemma::detail::dense_slice<Config>;

struct Slice : Unscaled {
    struct stage : Unscaled::stage {
        alignas(16) float scales_a[Config::rows], scales_b[Config::cols];
    };

    wavemma::detail::conditional_t<scales_natively, operand<scale_a, e8m0>,
                                   row_values<Config::warp_rows, float, element_order<edge>>>
        of_a[rows];
    wavemma::detail::conditional_t<scales_natively, operand<scale_b, e8m0>,
                                   col_values<Config::warp_cols, float, element_order<edge>>>
        of_b[cols];

    __device__ __forceinline__ void read_a(const stage& from, int first, int row, int k) {
        Unscaled::read_a(from, first, row, k);
        read_scales<true>(of_a[row], from.scales_a + first + row * Config::warp_rows);
    }

    __device__ __forceinline__ void read_b(const stage& from, int first, int col, int k) {
        Unscaled::read_b(from, first, col, k);
        if constexpr (has_col_scales)
            read_scales<false>(of_b[col], from.scales_b + first + col * Config::warp_cols);
    }

    template <class Sums>
    __device__ __forceinline__ void multiply(Sums& sum, int row, int col) const {
        if constexpr (scales_natively) {
            mma_sync(sum, a[row].get(), of_a[row], b[col].get(), of_b[col], sum);
        } else {
            Sums part{}, scales = broadcast<Sums>(of_a[row]);
            mma_sync(part, a[row].get(), b[col].get(), part, allow_portable);
            if constexpr (has_col_scales) scales *= broadcast<Sums>(of_b[col]);
#pragma unroll
            for (int i = 0; i < Sums::num_elements; ++i) sum.x[i] += part.x[i] * scales.x[i];
        }
    }

private:
    template <bool OfRows, class Values>
    __device__ __forceinline__ static void read_scales(Values& to, const float* from) {
        if constexpr (scales_natively) {
            const auto code = [&](int row, int col, e8m0) WAVEMMA_INLINE {
                return *reinterpret_cast<const e8m0*>(from + (OfRows ? row : col));
            };
            to = transform_indexed(code, Values{});
        } else {
            load_matrix_sync(to, from, 0, aligned<16>);
        }
    }
};

// One side's, for `Lines` lines of the tile. With `IsShared`, all take the first line's.
template <class Scales, int Lines, bool IsShared = false>
class side_reader {
    using Stored = typename Scales::stored;
    static constexpr unsigned bytes = sizeof(Stored);

public:
    static constexpr int count = IsShared ? 1 : (Lines + threads - 1) / threads;
    using share = wavemma::detail::whole<bytes>[count];

    template <class ChannelOf>
    __device__ __forceinline__ side_reader(const operand<const float>& tables, size_t batch,
                                           const ChannelOf& channel_of)
        : table(Scales::table_of(tables, batch)) {
#pragma unroll
        for (int i = 0; i < count; ++i)
            offsets[i] = Scales::along_k
                             ? bytes * unsigned(Scales::offset_of(tables, channel_of(line(i))))
                             : 0;
        offsets[0] = wavemma::detail::per_lane(offsets[0]);
    }

    // Threads past the last line repeat another's work, which spares them a branch.
    __device__ __forceinline__ static int line(int i) {
        return IsShared ? 0 : (threadIdx.x + i * threads) % Lines;
    }

    __device__ __forceinline__ void fetch(share& held, unsigned k, bool is_inside) const {
        const wavemma::detail::window from{
            reinterpret_cast<const char*>(table + Scales::offset_at(k)), is_inside};
#pragma unroll
        for (int i = 0; i < (Scales::along_k ? count : 0); ++i)
            held[i] = from.load<bytes>(offsets[i], true);
    }

    // What a stage holds for it.
    __device__ __forceinline__ static float value(const share& held, int i) {
        Stored scale = convert<Stored>(1.0f);
        if constexpr (Scales::along_k) memcpy(&scale, held + i, bytes);
        if constexpr (scales_natively)
            return __uint_as_float(convert<e8m0>(scale).bits);
        else
            return convert<float>(scale);
    }

private:
    const Stored* table;
    unsigned offsets[count];
};

struct ExtraReader {
    using OfA = side_reader<ScalesA, Config::rows>;
    using OfB = side_reader<ScalesB, Config::cols, !has_col_scales>;
    OfA of_a;
    OfB of_b;
    unsigned k, end;

    struct share {
        OfA::share of_a;
        OfB::share of_b;
    };

    __device__ __forceinline__ void fetch(share& held) {
        of_a.fetch(held.of_a, k, k < end), of_b.fetch(held.of_b, k, k < end);
        k += Config::depth;
    }

    __device__ __forceinline__ static void store(Slice::stage& to, const share& held) {
#pragma unroll
        for (int i = 0; i < OfA::count; ++i) {
            const float own = OfA::value(held.of_a, i);
            to.scales_a[OfA::line(i)] = has_col_scales ? own : own * OfB::value(held.of_b, 0);
        }
#pragma unroll
        for (int i = 0; i < (has_col_scales ? OfB::count : 0); ++i)
            to.scales_b[OfB::line(i)] = OfB::value(held.of_b, i);
    }
};
