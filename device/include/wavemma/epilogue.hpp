// Epilogues that a kernel can take as they are. docs/pipelines.md is the reference.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/logistic.hpp"
#include "pipeline.hpp"

namespace wavemma {

// Each takes a float, and passes a NaN through.
namespace activation {

struct none {
    WAVEMMA_DEVICE float operator()(float x) const { return x; }
};
struct relu {
    WAVEMMA_DEVICE float operator()(float x) const { return x < 0 ? 0 : x; }
};
struct sigmoid {
    WAVEMMA_DEVICE float operator()(float x) const { return detail::float_gates::sigmoid(x); }
};
struct silu {
    WAVEMMA_DEVICE float operator()(float x) const { return detail::float_gates::silu(x); }
};
// The approximation by tanh.
struct gelu {
    WAVEMMA_DEVICE float operator()(float x) const { return detail::float_gates::gelu(x); }
};

}  // namespace activation

// D = activation(alpha * sums + beta * D + bias), computed in float. The bias may be null. It has a
// value for each column, and for grouped jobs a row of those for each group.
template <class Output, class Activation = activation::none, class Bias = float>
struct linear_epilogue {
    const tensor<Output>& d;
    const Bias* bias = nullptr;
    float alpha = 1, beta = 0;

    // The `finish` of a product_pipeline's multiply, for a job that has all of K.
    template <class Stages>
    WAVEMMA_DEVICE auto of(Stages& stages, tile_job job) const {
        return [this, &stages, job](const auto& sums, int down, int across) WAVEMMA_INLINE {
            const auto to = d.at(job.row + down, job.col + across, job.batch);
            stages.store(to, applied(sums, to, detail::same_rows{}, 0));
        };
    }

    // The same for a group's rows, and no others.
    template <class Stages>
    WAVEMMA_DEVICE auto of(Stages&, grouped_job job) const {
        return [this, job](const auto& sums, int down, int across) WAVEMMA_INLINE {
            const auto to = d.at(job.row + down, job.col + across);
            const auto row_of = [&](int row)
                                    WAVEMMA_INLINE { return to.row + row < job.end ? row : -1; };
            store(to, applied(sums, to, row_of, job.group), row_of);
        };
    }

private:
    template <class Sums, class Place, class RowOf>
    WAVEMMA_DEVICE auto applied(const Sums& sums, const Place& at, const RowOf& row_of,
                                int group) const {
        auto x = convert<float>(sums) * alpha;
        if (beta != 0) {
            decltype(x) before;
            load(before, at, row_of);
            x += before * beta;
        }
        if (bias) {
            register_row<Sums::cols, Bias> values;
            load_matrix_sync(values, bias + size_t(group) * size_t(d.cols) + at.col, 0,
                             bounds{1, at.cols_left()});
            x += broadcast<decltype(x)>(values);
        }
        return transform(Activation{}, x);
    }
};

// D += sums, for the parts of a split K. D holds float, double or int.
template <class Output>
struct atomic_epilogue {
    const tensor<Output>& d;

    template <class Stages>
    WAVEMMA_DEVICE auto of(Stages&, tile_job job) const {
        return [this, job](const auto& sums, int down, int across) WAVEMMA_INLINE {
            store_atomic_add(d.at(job.row + down, job.col + across, job.batch), sums);
        };
    }
};

}  // namespace wavemma

#include "detail/restore_macros.hpp"
