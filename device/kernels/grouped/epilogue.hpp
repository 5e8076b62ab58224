// The GEMM's epilogue for one group, with a gate and a weight for each row:
//   D = activation(affine(gate)) * affine(up) * row_weight * d_scale
// In a TRANSPOSED product, the rows that are routed are the kernel's columns.
#pragma once

#include "../gemm/problem.hpp"
#include "routing.hpp"

// The problem as far as one group's tiles see it: it ends with the group's rows, and has its bias.
struct group_problem : problem {
    const routing& route;
    // Where D's columns start among the weights'.
    size_t first_channel = 0;

    __device__ __forceinline__ group_problem(const problem& all, const routing& route, int group,
                                             int end)
        : problem(all), route(route) {
        if constexpr (!ALONG_K) (TRANSPOSED ? n : m) = end;
        if constexpr (ADDS_BIAS) bias += group * channels() * (GATED ? 2 : 1);
    }

    __device__ size_t channels() const { return TRANSPOSED ? m : n; }

    // The same for the second half of the weights.
    __device__ __forceinline__ group_problem upper_half() const {
        group_problem half = *this;
        half.first_channel = channels();
        if constexpr (ADDS_BIAS) half.bias += channels();
        return half;
    }

    __device__ size_t source_channel(size_t row) const { return max(route.source_of(int(row)), 0); }

    __device__ size_t channel_of_a(size_t row) const {
        const size_t inside = problem::channel_of_a(row);
        return TRANSPOSED ? first_channel + inside : source_channel(inside);
    }
    __device__ size_t channel_of_b(size_t col) const {
        const size_t inside = problem::channel_of_b(col);
        return TRANSPOSED ? source_channel(inside) : first_channel + inside;
    }
};

// `up` counts only if the product is GATED.
template <class F>
__device__ __forceinline__ auto finish_group(const F& sum, [[maybe_unused]] const F& up,
                                             const group_problem& p, size_t group, size_t row,
                                             size_t col) {
    if constexpr (!HAS_EPILOGUE && !GATED && !WEIGHS_ROWS) {
        return convert<Output>(sum);
    } else {
        auto x = apply_activation(affine(sum, p, group, row, col), p, group, row, col);
        if constexpr (GATED) x *= affine(up, p.upper_half(), group, row, col);
        if constexpr (WEIGHS_ROWS) {
            wavemma::detail::conditional_t<TRANSPOSED, col_values<F::cols, float>,
                                           row_values<F::rows, float>>
                weights;
            load_matrix_sync(weights, p.route.row_weights + (TRANSPOSED ? col : row), 0,
                             bounds{p.m - row, p.n - col});
            x *= broadcast<decltype(x)>(convert<Scalar>(weights));
        }
        return as_output(x, p, group, row, col);
    }
}
