// The operations on whole fragments. Each writes one M x N result, row-major, after the last.
#include <wavemma/wavemma.hpp>

using namespace wavemma;
using namespace wavemma::fragment_scheduler;

template <int M, int N, class Order>
__device__ __forceinline__ void operate(const float* in, float* out) {
    using Sum = fragment<accumulator, M, N, 16, float, row_major, default_schedule, Order>;
    using A = fragment<matrix_a, M, 16, N, f16, row_major, default_schedule, Order>;
    using B = fragment<matrix_b, 16, N, M, signed char, row_major, default_schedule, Order>;
    const auto write = [&](const auto& tile) {
        store_matrix_sync(out, convert<float>(tile), N, mem_row_major);
        out += M * N;
    };
    Sum x;
    load_matrix_sync(x, in, N);
    const A as_a = fragment_cast<A>(x);
    const B as_b = fragment_cast<B>(x);

    write((2 * x + x * x - 1.0f) / 2);
    write(transform_indexed([](int row, int col, float value) { return value + 100 * row - col; },
                            -x));
    write(as_a);
    write(as_b);
    write(fragment_cast<Sum>(as_a) + convert<double>(x));
    write(saturate<e2m1>(convert<bf16>(x)));
    write(broadcast<Sum>(reduce_rows(x - 20, maximum{})));
    write(broadcast<Sum>(reduce_cols(x + 1, plus{})));
    write(broadcast<B>(reduce_cols(as_b + 20, minimum{})));
    write(broadcast<A>(reduce_rows(as_a, plus{})));
    // Stored column-major, a transpose is the matrix again.
    store_matrix_sync(out, transpose(x), N);
    out += M * N;
    store_matrix_sync(out, convert<float>(transpose(as_a)), N);
    out += M * N;

    // Padding that was filled, or mapped, takes no part in a product.
    fragment<matrix_a, M, N, M, f16, row_major, default_schedule, Order> ones;
    fill_fragment(ones, 1);
    Sum total{};
    mma_sync(total, ones,
             fragment_cast<fragment<matrix_b, M, N, M, f16, void, default_schedule, Order>>(x),
             total);
    write(total);
}

// Where each thread says that its elements are: 256 slots a thread, as 1000 * row + column.
template <class F>
__device__ __forceinline__ void locate(int* out) {
    for (int slot = 0; slot < F::num_elements; ++slot)
        out[256 * threadIdx.x + slot] =
            F::is_padding(slot) ? -2 : 1000 * F::row(slot) + F::col(slot);
}

// Four waves copy `in`, M x K and row-major, to shared memory in both layouts, and one copies it
// out.
template <int M, int K, class T, class Scheduler>
__device__ __forceinline__ void cooperate(const T* in, T* out) {
    __shared__ __align__(16) T staged[2 * M * K];
    fragment<matrix_a, M, 16, K, T, row_major, Scheduler> panel;
    load_matrix_sync(panel, in, K);
    // Where each of two slices holds the tile, the waves on the diagonal hold it once between them.
    if (Scheduler::wave_count != 2 || threadIdx.x / target::wave_size == threadIdx.y) {
        store_matrix_sync(staged, panel, K);
        store_matrix_sync(staged + M * K, with_layout<row_major>(transpose(panel)), M);
    }
    synchronize_workgroup();
    if (threadIdx.y == 0)
        for (int index = threadIdx.x; index < 2 * M * K; index += blockDim.x)
            out[index] = staged[index];
}

constexpr int two_waves = 2 * target::wave_size;

#define OPERATE(index, ...)                                        \
    extern "C" __global__ void __launch_bounds__(256) case##index( \
        const float* in, float* out){operate<__VA_ARGS__>(in, out);}
#define LOCATE(index, ...) \
    extern "C"             \
        __global__ void __launch_bounds__(256) case##index(int* out){locate<__VA_ARGS__>(out);}
#define COOPERATE(index, M, K, T, ...)                             \
    extern "C" __global__ void __launch_bounds__(256) case##index( \
        const T* in, T* out){cooperate<M, K, T, __VA_ARGS__>(in, out);}
