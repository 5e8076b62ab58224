// The epilogue that every GEMM kernel shares:
//   D = expression(activation(alpha * scales * A * B + beta * C + bias))
// and then (D * gate + residual) * d_scale.
#pragma once

#include <wavemma/detail/logistic.hpp>

#include "scales.hpp"

struct double_math {
    using scalar = double;
    __device__ static double logistic(double x) {
        return 1 / (1 + exp(x / wavemma::detail::log2_e));
    }
    __device__ static double bounded_below(double x) { return fmax(x, -0x1.fffffffffffffp1023); }
};

struct activation
    : wavemma::detail::gates<wavemma::detail::conditional_t<sizeof(Scalar) == 8, double_math,
                                                            wavemma::detail::float_math>> {
    Scalar first, second;

    __device__ static Scalar none(Scalar x) { return x; }
    // NaN fails the comparisons, and so passes through.
    __device__ static Scalar relu(Scalar x) { return x < 0 ? 0 : x; }
    __device__ Scalar clamp(Scalar x) const { return x < first ? first : x > second ? second : x; }
    __device__ static Scalar abs(Scalar x) { return x <= 0 ? 0 - x : x; }
    __device__ Scalar leaky_relu(Scalar x) const { return x <= 0 ? first * x : x; }

    __device__ Scalar bounded_relu(Scalar x) const {
        const Scalar passed = x <= first ? 0 : x;
        return passed > second ? second : passed;
    }

    __device__ static Scalar tanh(Scalar x) { return ::tanh(x); }
    __device__ Scalar scaled_tanh(Scalar x) const { return second * tanh(first * x); }

    __device__ Scalar scaled_gelu(Scalar x) const { return first * gelu(x); }

    __device__ static Scalar gelu_erf(Scalar x) {
        return bounded_below(x) * ((1 + erf(x * Scalar(0.7071067811865476))) / 2);
    }
};

__device__ __forceinline__ Scalar expression([[maybe_unused]] Scalar x,
                                             [[maybe_unused]] long long batch,
                                             [[maybe_unused]] long long row,
                                             [[maybe_unused]] long long col) {
    return Scalar((
#include <your-epilogue>
        ));
}

// A tile of a matrix that lies as C does. Here and below, the tile's first element is (row, col).
template <class F>
__device__ __forceinline__ auto load_like_d(const void* first, const problem& p, size_t batch,
                                            size_t row, size_t col) {
    const operand<const Output> matrix{static_cast<const Output*>(first), p.c.stride,
                                       p.c.batch_stride};
    with_layout_t<typename F::template with_type<Output>, LayoutD> tile;
    load_matrix_sync(tile, matrix.at(LayoutD{}, batch, row, col), matrix.stride,
                     bounds{p.m - row, p.n - col});
    return convert<Scalar>(tile);
}

// Sums of integers, with what their zero points add.
template <class F>
__device__ __forceinline__ auto corrected(const F& sum, [[maybe_unused]] const problem& p,
                                          [[maybe_unused]] size_t batch,
                                          [[maybe_unused]] size_t row,
                                          [[maybe_unused]] size_t col) {
#if CORRECTS_ROWS || CORRECTS_COLS
    // Unsigned sums wrap, to a result that fits.
    using Exact = wavemma::detail::conditional_t<sizeof(typename F::element_type) == 8, double,
                                                 CORRECTED_TYPE>;
    const auto term = [&](int side, size_t channel) {
        return Exact(p.terms[side].data[batch * p.terms[side].batch_stride + channel]);
    };
    const auto add = [&](int down, int across, auto value) {
        const Exact all = Exact(value) + (CORRECTS_ROWS ? term(0, p.channel_of_a(row + down)) : 0) +
                          (CORRECTS_COLS ? term(1, p.channel_of_b(col + across)) : 0);
        return wavemma::detail::conditional_t<sizeof(Exact) == 8, double, int>(all);
    };
    return transform_indexed(add, sum);
#else
    return sum;
#endif
}

// The first half.
template <class F, class Problem>
__device__ __forceinline__ auto affine(const F& sum, const Problem& p, size_t batch, size_t row,
                                       size_t col) {
    using Values = typename F::template with_type<Scalar>;
    [[maybe_unused]] const bounds edge{p.m - row, p.n - col};
    Values x{};
    if constexpr (ADDS_PRODUCT)
        x = load_scales<false, Values>(p, batch, row, col)
                .times(convert<Scalar>(corrected(sum, p, batch, row, col))) *
            Scalar(p.alpha);
    if constexpr (ADDS_C) x += load_like_d<F>(p.c.data, p, batch, row, col) * Scalar(p.beta);
    if constexpr (ADDS_BIAS && !BIAS_PER_ROW) {
        col_values<F::cols, Bias> bias;
        load_matrix_sync(bias, p.bias + (BIAS_PER_BATCH ? batch * p.n : 0) + col, 0, edge);
        x += broadcast<Values>(convert<Scalar>(bias));
    } else if constexpr (ADDS_BIAS) {
        row_values<F::rows, Bias> bias;
        load_matrix_sync(bias, p.bias + (BIAS_PER_BATCH ? batch * p.m : 0) + row, 0, edge);
        x += broadcast<Values>(convert<Scalar>(bias));
    }
    return x;
}

template <class F>
__device__ __forceinline__ auto apply_activation(const F& x, const problem& p, size_t batch,
                                                 size_t row, size_t col) {
    const activation functions{{}, Scalar(p.activation[0]), Scalar(p.activation[1])};
    const auto last = [&](int down, int across, Scalar value) {
        const size_t i = row + down, j = col + across;
        return expression(functions.ACTIVATION(value), batch, TRANSPOSED ? j : i,
                          TRANSPOSED ? i : j);
    };
    return transform_indexed(last, x);
}

template <class F>
__device__ __forceinline__ auto as_output(F result, [[maybe_unused]] const problem& p,
                                          [[maybe_unused]] size_t batch,
                                          [[maybe_unused]] size_t row,
                                          [[maybe_unused]] size_t col) {
#if GATE >= 0
    result *= load_like_d<F>(p.step_inputs[GATE], p, batch, row, col);
#endif
#if RESIDUAL >= 0
    result += load_like_d<F>(p.step_inputs[RESIDUAL], p, batch, row, col);
#endif
#if D_SCALE >= 0
    result = result * Scalar(*static_cast<const float*>(p.step_inputs[D_SCALE]));
#endif
    if constexpr (sizeof(Output) == 1)
        return saturate<Output>(result);
    else
        return convert<Output>(result);
}

// The second half.
template <class F>
__device__ __forceinline__ auto activated(const F& x, const problem& p, size_t batch, size_t row,
                                          size_t col) {
    return as_output(apply_activation(x, p, batch, row, col), p, batch, row, col);
}

// The tile of D whose accumulators are `sum`.
template <class F>
__device__ __forceinline__ auto finish(const F& sum, const problem& p, size_t batch, size_t row,
                                       size_t col) {
    if constexpr (HAS_EPILOGUE)
        return activated(affine(sum, p, batch, row, col), p, batch, row, col);
    else
        return convert<Output>(sum);
}
