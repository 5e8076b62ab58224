// Kernels in rocWMMA's words. Matrices come and go as row-major floats, whatever the fragments
// hold.
#include <rocwmma/rocwmma_coop.hpp>

using namespace rocwmma;

constexpr uint32_t W = Constants::AMDGCN_WAVE_SIZE, edge = 64;

__device__ double* pool() {
    __shared__ __align__(16) double memory[edge * edge];
    return memory;
}

// The top left of `in` as a fragment, by way of memory of its own type and layout.
template <class F>
__device__ F fetch(const float* in) {
    auto* memory = reinterpret_cast<GetDataType_t<F>*>(pool());
    for (uint32_t i = threadIdx.x; i < edge * edge; i += W)
        memory[GetDataLayout_t<F>::fromMatrixCoord(make_coord2d(i / edge, i % edge), edge)] =
            convert<GetDataType_t<F>>(in[i]);
    synchronize_workgroup();
    F tile;
    load_matrix_sync(tile, memory, edge);
    synchronize_workgroup();
    return tile;
}

#if defined(ORDERS)
// Each lane's count of elements, then the elements.
template <class F>
__device__ void dump(const float* in, float*& out) {
    const F tile = fetch<F>(in);
    out[threadIdx.x * 128] = F::num_elements;
    for (uint32_t i = 0; i < F::num_elements; ++i)
        out[threadIdx.x * 128 + 1 + i] = convert<float>(tile.x[i]);
    out += W * 128;
}

extern "C" __global__ void run(const float* in, float* out) {
    dump<fragment<accumulator, 16, 16, 16, float, row_major>>(in, out);
    dump<fragment<accumulator, 32, 64, 32, half, col_major>>(in, out);
    dump<fragment<accumulator, 16, 16, 4, double, row_major>>(in, out);
    dump<fragment<matrix_a, 32, 16, 16, float16_t, row_major>>(in, out);
    dump<fragment<matrix_b, 16, 32, 32, float16_t, row_major>>(in, out);
}
#elif defined(PRODUCTS)
// The sum goes to floats element by element, so accumulators of one shape must agree in order.
template <uint32_t M, uint32_t N, uint32_t K, class T, class Sum, class LayoutA = row_major,
          class LayoutB = col_major>
__device__ void product(const float* in, float*& out) {
    fragment<accumulator, M, N, K, Sum> sum;
    fill_fragment(sum, 1);
    mma_sync(sum, fetch<fragment<matrix_a, M, N, K, T, LayoutA>>(in),
             fetch<fragment<matrix_b, M, N, K, T, LayoutB>>(in + edge * edge), sum);
    fragment<accumulator, M, N, K, conditional_t<is_same_v<Sum, double>, double, float>> result;
    for (uint32_t i = 0; i < sum.num_elements; ++i) result.x[i] = convert<float>(sum.x[i]);
    wavemma::store_matrix_sync(out, wavemma::convert<float>(to_wavemma(result)), edge,
                               mem_row_major);
    out += edge * edge;
}

extern "C" __global__ void run(const float* in, float* out) {
    product<32, 64, 32, float16_t, float, col_major, row_major>(in, out);
    product<16, 16, 16, half, half>(in, out);
    product<5, 7, 3, bfloat16_t, float>(in, out);
    product<32, 16, 16, int8_t, int32_t, col_major>(in, out);
    product<16, 16, 32, conditional_t<ROCWMMA_FP8_FNUZ, float8_fnuz_t, float8_t>, float>(in, out);
    product<16, 16, 8, xfloat32_t, float>(in, out);
    product<16, 16, 4, double, double>(in, out);
}
#elif defined(MOVES)
// Each writes the transpose of `in`. Launch: 2 x 2 waves.
template <class Scheduler>
__device__ void share(const float* in, float*& out, bool takes_part = true) {
    fragment<matrix_b, 16, edge, edge, float, row_major, Scheduler> panel;
    load_matrix_sync(panel, in, edge);
    if (takes_part)
        store_matrix_sync(out, apply_data_layout<row_major>(apply_transpose(panel)), edge);
    out += edge * edge;
}

extern "C" __global__ void run(const float* in, float* out) {
    using namespace fragment_scheduler;
    const uint32_t x = threadIdx.x / W, y = threadIdx.y, wave = 2 * x + y;
    share<coop_row_major_2d<2 * W, 2>>(in, out);
    share<coop_col_major_2d<2 * W, 2>>(in, out);
    share<coop_row_slice_2d<2 * W, 2>>(in, out, x == 1);
    share<coop_col_slice_2d<2 * W, 2>>(in, out, y == 1);
    share<single<2 * W, 2, 3>>(in, out);

    // 1.x, with the waves named at compile time, at run time, and not at all.
    for (uint32_t k = 0; k < edge; k += 16) {
        fragment<matrix_b, 16, edge, 16, float, row_major> old;
        const auto turned = [&] { return applyDataLayout<row_major, 4>(applyTranspose(old)); };
        load_matrix_coop_sync<4>(old, in + k * edge, edge, wave);
        store_matrix_coop_sync(out + k, turned(), edge);
        load_matrix_coop_sync(old, in + k * edge, edge, wave, 3);
        store_matrix_coop_sync<3, 2>(out + edge * edge + k, turned(), edge, wave);
    }
    out += 2 * edge * edge;

    // A quarter each: through the register file, then from an accumulator into A.
    using Sum = fragment<accumulator, 32, 32, 32, float, row_major>;
    __shared__ float files[4][32 * 32];
    Sum sum;
    apply_register_file_t<Sum> file;
    load_matrix_sync(sum, in + 32 * (x * edge + y), edge);
    store_matrix_sync(files[wave], to_register_file(sum), W);
    load_matrix_sync(file, files[wave], W);
    using A = fragment<matrix_a, 32, 32, 32, float, row_major>;
    store_matrix_sync(out + 32 * (y * edge + x), apply_fragment<A>(from_register_file<Sum>(file)),
                      edge);
}
#else
template <class T>
__device__ void limits(float*& out) {
    using of = numeric_limits<T>;
    const T values[] = {of::lowest(), of::min(), of::epsilon()};
    for (const T& value : values) *out++ = convert<float>(value);
}

extern "C" __global__ void run(const float* in, float* out) {
    if (threadIdx.x > 0) return;
    limits<half>(out);
    limits<float8_t>(out);
    limits<bfloat8_fnuz_t>(out);
    const float8_t seven(in[7]), three(in[3]);
    const float near_one = in[1] + 0x1.8p-11f;
    const float results[] = {seven * three,
                             seven + seven * 2,
                             convert<float>(seven - three),
                             float(three < seven),
                             xfloat32_t(near_one),
                             xfloat32_t(near_one, xfloat32_t::round_up),
                             float(convert<int>(half(in[7] / -2))),
                             convert<float>(convert<float8_t>(in[999]))};
    for (float result : results) *out++ = result;
}
#endif
