// The activations that are made of the logistic function.
#pragma once

#include "../approximate.hpp"

namespace wavemma::detail {

inline constexpr double log2_e = 1.4426950408889634;

// `Math` has a `scalar`; logistic(x), which is 1 / (1 + 2^x); and bounded_below(x), for the factor
// that a gate multiplies. At minus infinity the gate is zero, and so is the limit. A NaN passes
// through the gate.
template <class Math, class Scalar = typename Math::scalar>
struct gates : Math {
    WAVEMMA_DEVICE static Scalar sigmoid(Scalar x) { return Math::logistic(x * Scalar(-log2_e)); }
    WAVEMMA_DEVICE static Scalar silu(Scalar x) { return Math::bounded_below(x) * sigmoid(x); }

    // (1 + tanh(u)) / 2 is sigmoid(2u), which keeps its precision in the negative tail.
    WAVEMMA_DEVICE static Scalar gelu(Scalar x) {
        constexpr double slope = -1.5957691216057308 * log2_e;
        return Math::bounded_below(x) *
               Math::logistic(x * (Scalar(slope) + Scalar(0.044715 * slope) * (x * x)));
    }
};

struct float_math {
    using scalar = float;

    // The rounding of x costs 2^x about |x| units in the last place, where the slope is 2^-|x|.
    WAVEMMA_DEVICE static float logistic(float x) {
        return approximate::reciprocal(1 + approximate::exp2(x));
    }

    WAVEMMA_DEVICE static float bounded_below(float x) {
#if WAVEMMA_NVIDIA_COMPILER
        return fmaxf(x, -0x1.fffffep127f);
#else
        return __builtin_fmaxf(x, -0x1.fffffep127f);
#endif
    }
};

using float_gates = gates<float_math>;

}  // namespace wavemma::detail
