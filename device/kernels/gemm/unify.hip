// Readies one operand of a product of mixed types, or with zero points, for a kernel of one type.
//
// If it COPIES, each element is converted and takes its block's scale; a byte has its sign flipped.
// If it SUMS, each channel gets the term `factor * (the sum of its bytes) + constant`.
//
// Launch: any grid along x, of `threads`. A team of them takes a channel at a time.
#include <wavemma/wavemma.hpp>

using namespace wavemma;
using From = FROM_TYPE;
using To = TO_TYPE;
using Scale = SCALE_TYPE;

// Neighbouring threads read neighbouring elements.
constexpr int threads = 256, team = IS_ALONG_K ? 64 : 8, teams = threads / team;
constexpr int run = IS_ALONG_K && IS_ALIGNED ? 16 : 1;

// src/ops/gemm/families/kernels/unify.rs fills it in. Steps are by matrix, by channel and along K.
struct job {
    const wavemma::storage_t<From>* from;
    To* to;
    const Scale* scales;
    long long* terms;
    size_t matrices, channels, depth, from_steps[3], to_steps[3], scale_steps[2], block[2];
    long long factor, constant;
};

template <class T>
struct alignas(run * sizeof(T) < 16 ? run * sizeof(T) : 16) elements {
    T of[run];
};

template <class T>
__device__ __forceinline__ To converted(T value, [[maybe_unused]] const job& work,
                                        [[maybe_unused]] size_t matrix,
                                        [[maybe_unused]] size_t channel,
                                        [[maybe_unused]] size_t k) {
    if constexpr (sizeof(To) == 1)
        return To(convert<int>(value) ^ (COPIES ? 0x80 : 0));
    else if constexpr (HAS_SCALES)
        return convert<To>(
            convert<float>(value) *
            convert<float>(
                work.scales[matrix * work.scale_steps[0] +
                            channel / work.block[0] * work.scale_steps[1] + k / work.block[1]]));
    else
        return convert<To>(convert<float>(value));
}

extern "C" __global__ void __launch_bounds__(threads) unify(const job work) {
    __shared__ long long sums[team][teams];
    const int member = IS_ALONG_K ? threadIdx.x % team : threadIdx.x / teams,
              own = IS_ALONG_K ? threadIdx.x / team : threadIdx.x % teams;
    for (size_t first = size_t(blockIdx.x) * teams; first < work.matrices * work.channels;
         first += size_t(gridDim.x) * teams) {
        const size_t matrix = (first + own) / work.channels,
                     channel = (first + own) % work.channels;
        const size_t from = matrix * work.from_steps[0] + channel * work.from_steps[1],
                     to = matrix * work.to_steps[0] + channel * work.to_steps[1];
        long long sum = 0;
        for (size_t k = member * run; matrix < work.matrices && k < work.depth; k += team * run) {
            elements<From> read;
            elements<To> made;
            if constexpr (run > 1)
                read = *reinterpret_cast<const elements<From>*>(work.from + from + k);
            else
                read.of[0] =
                    wavemma::detail::read_element<From>(work.from, from + k * work.from_steps[2]);
            int part = 0;
#pragma unroll
            for (int i = 0; i < run; ++i) {
                made.of[i] = converted(read.of[i], work, matrix, channel, k + i);
                if constexpr (SUMS) part += convert<int>(made.of[i]);
            }
            sum += part;
            if constexpr (COPIES)
                *reinterpret_cast<elements<To>*>(work.to + to + k * work.to_steps[2]) = made;
        }
        if constexpr (SUMS) {
            sums[member][own] = sum;
            synchronize_workgroup();
            if (member == 0 && matrix < work.matrices) {
                for (int other = 1; other < team; ++other) sum += sums[other][own];
                work.terms[first + own] = work.factor * sum + work.constant;
            }
            synchronize_workgroup();
        }
    }
}
