// Fused causal attention: O = softmax(Q K^T / sqrt(128)) V, where a token sees none after it.
// Each of Q, K, V and O is heads x tokens x 128 in f16, and tokens is a multiple of 128.
// Launch: grid (heads, tokens / 128), `waves` waves to a block.
//
// A wave owns a few queries, and walks over the keys with a running maximum and total, so the
// scores never leave its registers. The block stages each tile of K and V in shared memory.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

constexpr int head_size = 128, queries = 128, waves = 8, own = queries / waves;
constexpr int threads = waves * target::wave_size;
// RDNA 3 holds each operand twice, so there a stage is shorter and Q is read again for each.
constexpr bool is_tight = target::is_amd && target::wave_size == 32;
// A stage has `steps` of 16 keys. Q K^T takes the head `depth` at a time.
constexpr int keys = is_tight ? 32 : 64, steps = keys / 16, depth = 64;

// An accumulator becomes the next product's A without leaving its lane on NVIDIA, but its B on AMD.
// So AMD holds the transpose of every tile, which loads from the same memory by the same call.
constexpr bool upright = target::is_nvidia;

template <class F>
__device__ auto oriented() {
    if constexpr (upright)
        return F{};
    else
        return transposed_t<F>{};
}

// Interleaved, a lane's columns of V are consecutive, and it reads them in one access.
template <class Role, int N, int K, class T, class Layout, int Run = 0>
using tile =
    decltype(oriented<fragment<Role, own, N, K, T, Layout, fragment_scheduler::default_schedule,
                               element_order<16, Run, true>>>());

using Query = tile<matrix_a, 16, depth, f16, row_major, 16>;
using Keys = tile<matrix_b, 16, depth, f16, col_major, 16>;
using Scores = tile<accumulator, 16, depth, float, row_major>;
using Weights = tile<matrix_a, head_size, 16, f16, row_major, chained_order::run>;
using Values = tile<matrix_b, head_size, 16, f16, row_major, chained_order::run>;
using Output = tile<accumulator, head_size, 16, float, row_major>;
using Staged = fragment<matrix_b, own, head_size, keys, f16, row_major,
                        fragment_scheduler::coop_row_major_2d<threads>>;

template <class Sum, class A, class B>
__device__ __forceinline__ void multiply_add(Sum& sum, const A& a, const B& b) {
    if constexpr (upright)
        mma_sync(sum, a, b, sum);
    else
        mma_sync(sum, b, a, sum);
}

template <class Operation>
__device__ __forceinline__ auto per_query(const Scores (&scores)[steps], Operation operation) {
    Scores all = scores[0];
#pragma unroll
    for (int step = 1; step < steps; ++step) all = transform(operation, all, scores[step]);
    if constexpr (upright)
        return reduce_rows(all, operation);
    else
        return reduce_cols(all, operation);
}

extern "C" __global__ void __launch_bounds__(threads, 1)
    attention(const f16* q, const f16* k, const f16* v, f16* o, int tokens) {
    constexpr int stride = head_size + 8;  // the padding spreads the rows over the banks
    __shared__ __align__(16) f16 k_shared[keys * stride], v_shared[keys * stride];

    // The last queries have the most keys, so they start first.
    const int end = (gridDim.y - blockIdx.y) * queries;
    const int first = end - queries + threadIdx.x / target::wave_size * own;
    const size_t head = size_t(blockIdx.x) * tokens * head_size,
                 own_rows = head + size_t(first) * head_size;

    Query query[head_size / depth];
#pragma unroll
    for (int i = 0; i < head_size / depth; ++i)
        load_matrix_sync(query[i], q + own_rows + i * depth, head_size, aligned<16>);
    Output output{};
    Scores scores[steps];
    decltype(per_query(scores, plus{})) highest, total{};
    fill_fragment(highest, -INFINITY);

    // Each tile is fetched from global memory while the one before it is multiplied.
    Staged next;
    const auto fetch = [&](const f16* from, int key) WAVEMMA_INLINE {
        load_matrix_sync(next, from + head + size_t(key) * head_size, head_size, aligned<16>);
    };
    fetch(k, 0);
    for (int key = 0; key < end; key += keys) {
        store_matrix_sync(k_shared, next, stride, aligned<16>);
        fetch(v, key);
        synchronize_workgroup();
#pragma unroll
        for (int i = 0; i < head_size / depth; ++i) {
            if (is_tight)
                load_matrix_sync(query[i], q + own_rows + i * depth, head_size, aligned<16>);
#pragma unroll
            for (int step = 0; step < steps; ++step) {
                Keys part;
                load_matrix_sync(part, k_shared + 16 * step * stride + i * depth, stride,
                                 aligned<16>);
                if (i == 0) scores[step] = {};
                multiply_add(scores[step], query[i], part);
            }
        }
        store_matrix_sync(v_shared, next, stride, aligned<16>);
        fetch(k, min(key + keys, end - keys));

        if (key + keys > first) {
#pragma unroll
            for (int step = 0; step < steps; ++step) {
                const auto hide_later = [&](int row, int col, float score) WAVEMMA_INLINE {
                    const int ahead = key + 16 * step - first + (upright ? col - row : row - col);
                    return ahead > 0 ? -INFINITY : score;
                };
                scores[step] = transform_indexed(hide_later, scores[step]);
            }
        }

        // Weights are taken against the highest score so far, and the old ones fade when it rises.
        const auto larger = [](float x, float y) WAVEMMA_INLINE { return fmaxf(x, y); };
        const auto weight = [](float score, float top) WAVEMMA_INLINE {
            constexpr float scale = 0.12751743f;  // log2(e) / sqrt(128)
            return exp2f(fmaf(score, scale, -scale * top));
        };
        const auto top = transform(larger, highest, per_query(scores, larger));
        const auto fade = transform(weight, highest, top);
        highest = top;
#pragma unroll
        for (Scores& step : scores) step = transform(weight, step, broadcast<Scores>(top));
        total = total * fade + per_query(scores, plus{});
        output *= broadcast<Output>(fade);

        synchronize_workgroup();
#pragma unroll
        for (int step = 0; step < steps; ++step) {
            Values part;
            load_matrix_sync(part, v_shared + 16 * step * stride, stride, aligned<16>);
            multiply_add(output, fragment_cast<Weights>(scores[step]), part);
        }
    }
    store_matrix_sync(o + own_rows, convert<f16>(output * broadcast<Output>(1 / total)), head_size,
                      aligned<16>);
}
