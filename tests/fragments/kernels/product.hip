// d = a * b + c on one tile, with layouts, strides and bounds chosen at run time. It also stores A
// back, where its type and layout allow.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

struct arguments {
    unsigned long long stride_a, stride_b, stride_sum, rows, cols, depth;
    layout_t layout_a, layout_b, layout_sum;
    // Elements before each matrix, to break its alignment.
    unsigned skipped;
};

template <int M, int N, int K, class A, class B, class Sum, class Order, bool Scaled>
__device__ __forceinline__ void multiply(const storage_t<A>* a, const storage_t<B>* b, const Sum* c,
                                         const e8m0* scales, Sum* d, storage_t<A>* a_again,
                                         arguments p) {
    using own = fragment_scheduler::default_schedule;
    fragment<matrix_a, M, N, K, A, row_major, own, Order> a_tile;
    fragment<matrix_b, M, N, K, B, void, own, Order> b_tile;
    fragment<accumulator, M, N, K, Sum, void, own, Order> c_tile, d_tile;
    load_matrix_sync(a_tile, a + p.skipped, p.stride_a, p.layout_a, bounds{p.rows, p.depth});
    load_matrix_sync(b_tile, b + p.skipped, p.stride_b, bounds{p.depth, p.cols}, p.layout_b);
    load_matrix_sync(c_tile, c + p.skipped, p.stride_sum, p.layout_sum, bounds{p.rows, p.cols});
    if constexpr (Scaled) {
        fragment<scale_a, M, N, K, e8m0, row_major, own, Order> of_a;
        fragment<scale_b, M, N, K, e8m0, row_major, own, Order> of_b;
        load_matrix_sync(of_a, scales, K / 32);
        load_matrix_sync(of_b, scales + M * (K / 32), N);
        mma_sync(d_tile, a_tile, of_a, b_tile, of_b, c_tile, allow_portable);
    } else {
        mma_sync(d_tile, a_tile, b_tile, c_tile, allow_portable);
    }
    store_matrix_sync(d + p.skipped, d_tile, p.stride_sum, p.layout_sum, bounds{p.rows, p.cols});
    if (p.layout_a == mem_row_major)
        store_matrix_sync(a_again + p.skipped, a_tile, p.stride_a, bounds{p.rows, p.depth});
}

#define CASE(index, M, N, K, A, B, Sum, ...)                                                    \
    extern "C" __global__ void __launch_bounds__(64) case##index(                               \
        const storage_t<A>* a, const storage_t<B>* b, const Sum* c, const e8m0* scales, Sum* d, \
        storage_t<A>* a_again,                                                                  \
        arguments p){multiply<M, N, K, A, B, Sum, __VA_ARGS__>(a, b, c, scales, d, a_again, p);}
