// Attention, forward: O = softmax(Q K^T / sqrt(HEAD_SIZE)) V in bf16, at any length.
//
// Each tensor is heads x tokens x HEAD_SIZE. K and V may have fewer heads than Q, and then each
// serves a group. If CAUSAL, the last query sees every key, and each one before it sees one fewer.
//
// To decode, pass a group's queries as the tokens of one head, and SPLIT the keys into `parts`. O
// then has a matrix of f32 for each part of each head, which `merge` combines by their `weights`.
// Launch: as declared below, with a workgroup for each compute unit.
#include <wavemma/pipeline.hpp>

using namespace wavemma;

#if !defined(HEAD_SIZE)
#define HEAD_SIZE 128
#endif
#if !defined(CAUSAL)
#define CAUSAL 0
#endif
#if !defined(SPLIT)
#define SPLIT 0
#endif
#if !defined(WAVES)
#define WAVES (SPLIT ? 4 : 8)
#endif
#if !defined(KEYS)
// Registers set how many keys a step takes. RDNA has the fewest to spare.
#define KEYS (target::is_nvidia ? (target::shared_bytes > 200000 ? 128 : 64) : target::wave_size)
#endif

// A wave of 64 lanes has room for 32 queries, which then share each read of K and V.
constexpr int rows = SPLIT ? 16 : target::wave_size / 2;
constexpr int size = HEAD_SIZE, waves = WAVES, queries = rows * waves, keys = KEYS;
// Scores are scaled by log2(e) too, so that the exponential is the hardware's.
constexpr float scale = 1.4426950f * (size == 64 ? 0.125f : 0.088388348f);
static_assert(size == 64 || size == 128, "HEAD_SIZE is 64 or 128.");

using Pipeline = pipeline<waves, staged<matrix_b, size, keys, bf16, col_major>,
                          staged<matrix_b, keys, size, bf16, row_major>>;
using Wave = wave_grid<queries, size, waves, true>;
using Scores = register_tile<rows, keys>;
using Output = register_tile<rows, size>;
using PerQuery = register_column<rows>;
using Input = tensor<const bf16>;
#if SPLIT
using Result = tensor<float>;
#else
using Result = tensor<bf16>;
#endif

// A softmax that meets its scores a tile at a time. Weights are taken against the highest score so
// far, and the earlier ones fade when that rises.
struct running_softmax {
    PerQuery highest, fade;
    // Lanes add up what they hold, and meet only at the end.
    register_tile<rows, 16> totals{};

    __device__ running_softmax() { fill_fragment(highest, -0x1p127f); }

    // Turns scores into weights.
    __device__ __forceinline__ void weigh(Scores& scores) {
        const auto larger = [](float x, float y) { return fmaxf(x, y); };
        const PerQuery top = transform(larger, highest, reduce_rows(scores, larger));
        fade = transform([](float x) { return approximate::exp2(x * scale); }, highest - top);
        highest = top;
        const auto weight = [](float score, float less) {
            return approximate::exp2(fmaf(score, scale, less));
        };
        scores = transform(weight, scores, broadcast<Scores>(top * -scale));
        totals *= broadcast<decltype(totals)>(fade);
        unroll<keys / 16>([&](auto i) { totals += slice<rows, 16, 0, 16 * i.value>(scores); });
    }
};

// One tile of queries, against one part of the keys.
struct job {
    int row, head, kv_head, matrix, first_key, steps;

    __device__ __forceinline__ job(int index, const Input& q, const Input& k, unsigned parts) {
        const unsigned tiles = (q.rows + queries - 1u) / queries, matrices = q.batches * parts;
        // Causal tiles go from the longest to the shortest. Others share a head's K and V in L2.
        row = uniform(CAUSAL ? tiles - 1 - index / matrices : index % tiles) * queries;
        matrix = uniform(CAUSAL ? index % matrices : index / tiles);
        head = uniform(matrix / parts), kv_head = uniform(head / (unsigned(q.batches) / k.batches));
        const int end = CAUSAL ? k.rows - max(q.rows - row - queries, 0) : k.rows;
        const int all = (max(end, 1) + keys - 1) / keys, share = uniform((all + parts - 1) / parts);
        const int first = (matrix - head * parts) * share;
        first_key = first * keys, steps = max(min(share, all - first), 1);
    }
};

extern "C" __global__ void __launch_bounds__(Pipeline::threads, 1)
    attention(const __grid_constant__ Input q, const __grid_constant__ Input k,
              const __grid_constant__ Input v, const __grid_constant__ Result o,
              [[maybe_unused]] const __grid_constant__ tensor<float> weights, int split) {
    const int parts = SPLIT ? split : 1;
    const persistent jobs{(q.rows + queries - 1) / queries * q.batches * parts};
    if (jobs.count == 0) return;
    Pipeline::run([&](auto& stages) {
        register_operand<rows, size, bf16> query;
        const auto prepare = [&](int index) {
            const job next(min(index, jobs.count - 1), q, k, parts);
            load(query, q.at(next.row + Wave::row(), 0, next.head));
            return next;
        };
        job next = prepare(*jobs.begin());
        for (auto index = jobs.begin(); index != jobs.end();) {
            const job now = next;
            const int row = now.row + Wave::row(), first = now.first_key, steps = now.steps,
                      matrix = now.matrix;
            ++index;
            // V comes a step after K, so that a tile's softmax runs under the last one's product.
            if (!stages.start(k.transposed_at(0, first, now.kv_head).across(steps),
                              v.at(first, 0, now.kv_head).down(steps).delayed(1))) {
                next = prepare(*index);
                continue;
            }
            running_softmax softmax;
            Scores scores{};
            Output output{};
            const auto weigh = [&](int key) {
                const int seen = k.rows - key - (CAUSAL ? q.rows - 1 - row : 0);
                if (__builtin_expect(seen < keys, false)) {
                    const auto hide = [&](int down, int across, float score) {
                        return across < seen + (CAUSAL ? down : 0) ? score : -INFINITY;
                    };
                    scores = transform_indexed(hide, scores);
                }
                softmax.weigh(scores);
            };

            stages.next([&](const auto& key_tile, const auto&) {
                stages.in_turn([&] { mma(scores, query, key_tile, false); });
                wait_for_mma(scores);
            });
            weigh(first);
            for (int step = 1; step < steps; ++step) {
                const auto probabilities = convert<bf16>(scores);
                stages.next([&](const auto& key_tile, const auto& value_tile) {
                    // Meanwhile the other waves are at their softmax.
                    stages.in_turn([&] {
                        mma(scores, query, key_tile, false);
                        output *= broadcast<Output>(softmax.fade);
                        mma(output, probabilities, value_tile);
                    });
                    wait_for_mma<1>(scores);
                    weigh(first + step * keys);
                    // With small heads the softmax is the longer part.
                    if constexpr (size == 64) compute_now(scores);
                    wait_for_mma(output);
                });
            }
            const auto probabilities = convert<bf16>(scores);
            output *= broadcast<Output>(softmax.fade);
            stages.next([&](const auto&, const auto& value_tile) {
                stages.in_turn([&] { mma(output, probabilities, value_tile); });
                // The next queries arrive while these are finished.
                next = prepare(*index);
                wait_for_mma(output);
            });

            // A query that sees no key gets zeros.
            const PerQuery total = reduce_rows(softmax.totals, plus{});
            const auto share_of = [](float x) { return x > 0 ? approximate::reciprocal(x) : 0; };
            stages.store(o.at(row, 0, matrix),
                         output * broadcast<Output>(transform(share_of, total)));
            if constexpr (SPLIT)
                store(weights.transposed_at(row, 0, matrix),
                      transform([](float top, float x) { return top * scale + log2f(x); },
                                softmax.highest, total));
        }
    });
}
WAVEMMA_DECLARE_LAUNCH(attention, Pipeline::launch)

// `weights` holds log2 of each part's total, in one row for each matrix of `partial`.
// Launch: a grid of (heads, queries), and HEAD_SIZE threads.
extern "C" __global__ void merge(const __grid_constant__ tensor<const float> partial,
                                 const __grid_constant__ tensor<const float> weights,
                                 const __grid_constant__ tensor<bf16> o) {
    const int head = blockIdx.x, query = blockIdx.y, col = threadIdx.x,
              parts = partial.batches / o.batches;
    float highest = -0x1p127f, total = 0, sum = 0;
#pragma unroll 8
    for (int matrix = head * parts; matrix < (head + 1) * parts; ++matrix) {
        const float own = *weights.at(0, query, matrix).pointer(), top = fmaxf(highest, own);
        const float fade = approximate::exp2(highest - top), weight = approximate::exp2(own - top);
        sum = sum * fade + weight * *partial.at(query, col, matrix).pointer();
        total = total * fade + weight;
        highest = top;
    }
    *o.at(query, col, head).pointer() = bf16(total > 0 ? sum / total : 0);
}
