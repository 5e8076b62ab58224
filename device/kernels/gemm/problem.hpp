// What every GEMM kernel is told. The host defines the macros in capitals.
#pragma once

#include <wavemma/detail/dependent_launch.hpp>
#include <wavemma/wavemma.hpp>

using namespace wavemma;

using Input = INPUT_TYPE;
using Accumulator = ACCUMULATOR_TYPE;
using Output = OUTPUT_TYPE;
using Scalar = SCALAR_TYPE;  // the epilogue's arithmetic
using Bias = BIAS_TYPE;
using LayoutA = LAYOUT_A;
using LayoutB = LAYOUT_B;
using LayoutD = LAYOUT_D;  // and C's

// Strides count elements. src/ops/gemm/families/kernels/arguments.rs declares the same structs.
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
    operand<const float> scales_a, scales_b;  // a row for each block of channels
    const Bias* bias;
    double alpha, beta;
    double activation[2];  // its numbers, in the order in which they are written
#if STEP_INPUTS
    const void* step_inputs[STEP_INPUTS];  // each step's macro is its index here, or -1
    // What zero points add to each row, and to each column.
    struct {
        const long long* data;
        size_t batch_stride;
    } terms[2];
#endif

    // Whose scales a row or a column of D takes. Those past the last repeat its scale, so that no
    // load needs a branch.
    __device__ size_t channel_of_a(size_t row) const { return row < m ? row : m - 1; }
    __device__ size_t channel_of_b(size_t col) const { return col < n ? col : n - 1; }
};

// The accumulators of all of K. EXACT_DEPTH is zero, or the most terms that surely fit in an
// Accumulator of integers: they are then moved to doubles before they can wrap.
template <class Accumulators>
struct total {
    typename Accumulators::template with_type<double> earlier{};

    // Takes over `sum`, which is about to get the terms from `k` to `k + Step`, if it is time to.
    template <int Step>
    __device__ __forceinline__ void make_room(Accumulators& sum, size_t k) {
        if constexpr (EXACT_DEPTH > 0) {
            if (k / Step % (EXACT_DEPTH / Step) == 0) take(sum);
        }
    }

    __device__ __forceinline__ void take(Accumulators& sum) {
        earlier += convert<double>(sum);
        sum = Accumulators{};
    }

    __device__ __forceinline__ auto with(const Accumulators& sum) const {
        if constexpr (EXACT_DEPTH > 0)
            return earlier + convert<double>(sum);
        else
            return sum;
    }
};

// These need the above.
#include "epilogue.hpp"
