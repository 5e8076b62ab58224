// Quantises a row-major matrix to fp8, with a scale for each block of BLOCK_ROWS by 128 columns
// that takes its largest finite magnitude to the type's.
//
// Sixteen lanes take a block, eight elements of a row each. Launch: any grid along x, of 256
// threads.
#include <wavemma/wavemma.hpp>

using namespace wavemma;
using From = FROM_TYPE;
using To = TO_TYPE;
using Scale = SCALE_TYPE;

constexpr int run = 8, team = 16;

template <class T>
struct alignas(IS_ALIGNED ? (run * sizeof(T) < 16 ? run * sizeof(T) : 16) : sizeof(T)) elements {
    T of[run];
};

// src/ops/quantize.rs fills it in.
struct job {
    size_t rows, cols, stride, across, blocks;
};

// Zeros past the matrix.
__device__ __forceinline__ elements<From> load(const From* from, const job& work, size_t row,
                                               size_t col) {
    elements<From> held{};
    const From* const first = from + row * work.stride + col;
    if (IS_ALIGNED && row < work.rows && col < work.cols)
        return *reinterpret_cast<const elements<From>*>(first);
#pragma unroll
    for (int i = 0; i < (IS_ALIGNED ? 0 : run); ++i)
        if (row < work.rows && col + i < work.cols) held.of[i] = first[i];
    return held;
}

// Never so small that its reciprocal overflows.
__device__ __forceinline__ float scale_for(float largest) {
    const float scale = fmaxf(largest / LARGEST, 0x1p-126f);
    return sizeof(Scale) == 1 ? __uint_as_float((__float_as_uint(scale) + 0x7FFFFF) & 0x7F800000)
                              : scale;
}

extern "C" __global__ void __launch_bounds__(256)
    quantize(const From* from, To* to, Scale* scales, const job work) {
    const size_t teams = size_t(gridDim.x) * blockDim.x / team,
                 own_team = (size_t(blockIdx.x) * blockDim.x + threadIdx.x) / team;
    // A wave's teams go round together, since they shuffle together.
    for (size_t first = 0; first < work.blocks; first += teams) {
        const size_t block = first + own_team, band = block / work.across, top = band * BLOCK_ROWS;
        const size_t col = (block - band * work.across) * team * run + threadIdx.x % team * run;
        elements<From> held{};
        float largest = 0;
        for (int row = 0; row < BLOCK_ROWS; ++row) {
            held = load(from, work, top + row, col);
#pragma unroll
            for (const From& element : held.of) {
                const float magnitude = fabsf(convert<float>(element));
                largest = magnitude > largest && magnitude <= 0x1.fffffep127f ? magnitude : largest;
            }
        }
#pragma unroll
        for (int other = 1; other < team; other *= 2)
            largest = fmaxf(largest, shuffle(largest, lane_id() ^ other));
        const float scale = scale_for(largest), factor = 1 / scale;
        if (block < work.blocks && threadIdx.x % team == 0) scales[block] = convert<Scale>(scale);
        for (size_t row = top; row < top + BLOCK_ROWS && row < work.rows && col < work.cols;
             ++row) {
            if constexpr (BLOCK_ROWS > 1) held = load(from, work, row, col);
            elements<To> narrow;
            const auto scaled = [&](int i) {
                const float value = convert<float>(held.of[i]) * factor;
                // An infinity must not pass for the largest number.
                return fabsf(value) <= 0x1.fffffep127f ? value : __uint_as_float(0x7FC00000);
            };
#pragma unroll
            for (int i = 0; i < run; i += 2)
                wavemma::detail::saturate_pair(narrow.of + i, scaled(i), scaled(i + 1));
            To* const place = to + row * work.cols + col;
            if constexpr (IS_ALIGNED) *reinterpret_cast<elements<To>*>(place) = narrow;
#pragma unroll
            for (int i = 0; i < (IS_ALIGNED ? 0 : run); ++i)
                if (col + i < work.cols) place[i] = narrow.of[i];
        }
    }
}
