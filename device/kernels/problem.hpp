// What every GEMM kernel is told, and the epilogue that they share:
//   D = activation(alpha * A * B + beta * C + bias)
//
// The host defines the macros in capitals.
#pragma once

#include <wavemma/wavemma.hpp>

using namespace wavemma;

using Input = INPUT_TYPE;
using Sum = SUM_TYPE;
using Output = OUTPUT_TYPE;
using Scalar = SCALAR_TYPE;  // the epilogue's arithmetic, and the bias
using LayoutA = LAYOUT_A;
using LayoutB = LAYOUT_B;
using LayoutD = LAYOUT_D;  // and C's

// Strides count elements. src/kernel/arguments.rs declares the same structs.
template <class T>
struct operand {
    T* data;
    size_t stride, batch_stride;

    __device__ T* at(row_major, size_t batch, size_t row, size_t col) const {
        return data + batch * batch_stride + row * stride + col;
    }
    __device__ T* at(col_major, size_t batch, size_t row, size_t col) const {
        return at(row_major{}, batch, col, row);
    }
};

struct problem {
    size_t m, n, k, batches;
    operand<const Input> a, b;
    operand<const Output> c;
    operand<Output> d;
    const Scalar* bias;
    double alpha, beta;
};

enum class bias_kind { none, per_column, per_row };

namespace activation {

__device__ inline Scalar none(Scalar x) { return x; }
// NaN fails the comparison, and so passes through.
__device__ inline Scalar relu(Scalar x) { return x < 0 ? 0 : x; }
__device__ inline Scalar sigmoid(Scalar x) { return 1 / (1 + exp(-x)); }
__device__ inline Scalar silu(Scalar x) { return x * sigmoid(x); }
__device__ inline Scalar tanh(Scalar x) { return ::tanh(x); }

// (1 + tanh(u)) / 2 is sigmoid(2u), which keeps its precision in the negative tail.
__device__ inline Scalar gelu(Scalar x) {
    return x * sigmoid(Scalar(1.5957691216057308) * x * (1 + Scalar(0.044715) * x * x));
}

__device__ inline Scalar gelu_erf(Scalar x) {
    return x * (1 + erf(x * Scalar(0.7071067811865476))) / 2;
}

}  // namespace activation

// The tile of D whose sums are `sum`, and whose first element is (row, col).
template <class F>
__device__ __forceinline__ auto finish(const F& sum, const problem& p, size_t batch, size_t row,
                                       size_t col) {
    if constexpr (!HAS_EPILOGUE) {
        return convert<Output>(sum);
    } else {
        using Values = typename F::template with_type<Scalar>;
        const bounds edge{p.m - row, p.n - col};
        Values x = convert<Scalar>(sum) * Scalar(p.alpha);
        if constexpr (ADDS_C) {
            with_layout_t<typename F::template with_type<Output>, LayoutD> c;
            load_matrix_sync(c, p.c.at(LayoutD{}, batch, row, col), p.c.stride, edge);
            x += convert<Scalar>(c) * Scalar(p.beta);
        }
        if constexpr (bias_kind::BIAS == bias_kind::per_column) {
            col_values<F::cols, Scalar> bias;
            load_matrix_sync(bias, p.bias + col, 0, edge);
            x += broadcast<Values>(bias);
        } else if constexpr (bias_kind::BIAS == bias_kind::per_row) {
            row_values<F::rows, Scalar> bias;
            load_matrix_sync(bias, p.bias + row, 0, edge);
            x += broadcast<Values>(bias);
        }
        return convert<Output>(
            transform([](Scalar value) { return activation::ACTIVATION(value); }, x));
    }
}
