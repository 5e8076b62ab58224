// Each kernel has a fault if `planted` is 1, and is its mended twin if it is 0. A comment with the
// kernel's name marks the line at fault. Launch: 128 threads, 512 dynamic bytes, 256 floats each
// way.
#include <wavemma/wavemma.hpp>

using namespace wavemma;

#define KERNEL(name) extern "C" __global__ void name(const float* in, float* out, int planted)
#define SELF int(threadIdx.x)

using Sum = fragment<accumulator, 16, 16, 16, float, row_major>;
typedef float eight __attribute__((vector_size(32)));

KERNEL(raw_read) {
    out[SELF] = in[128 + SELF + planted];  // raw_read
}

KERNEL(raw_write) {
    out[SELF - planted] = 1;  // raw_write
}

KERNEL(far_write) {
    out[SELF + (size_t(planted) << 40)] = 1;  // far_write
}

KERNEL(wide_read) {
    const eight piece = reinterpret_cast<const eight*>(in)[SELF % 32 + planted];  // wide_read
    if (SELF < 32) reinterpret_cast<eight*>(out)[SELF] = piece + piece;
}

KERNEL(read_only) {
    (planted ? const_cast<float*>(in) : out)[SELF] += 1;  // read_only
}

KERNEL(fragment_read) {
    Sum tile;
    load_matrix_sync(tile, in, 16 + planted);  // fragment_read
    out[SELF] = tile[0] + tile[3];
}

KERNEL(fragment_write) {
    Sum tile;
    fill_fragment(tile, 1);
    if (SELF < warpSize)
        store_matrix_sync(out + 4 * planted, tile, 16, aligned<16>);  // fragment_write
}

KERNEL(static_overrun) {
    __shared__ float first[128], second[128];
    second[SELF] = in[SELF];
    first[SELF + 128 * planted] = in[SELF];  // static_overrun
    __syncthreads();
    out[SELF] = first[127 - SELF] + second[127 - SELF];
}

KERNEL(dynamic_overrun) {
    extern __shared__ float staged[];
    staged[SELF + planted] = in[SELF];  // dynamic_overrun
}

// The next two are judged only when their lane has run on, since earlier lanes passed their lines.
KERNEL(restored_store) {
    extern __shared__ float staged[];
#pragma unroll 1
    for (int turn = 0; turn < 2 * in[0]; ++turn)
        staged[0] = in[turn] + (SELF == 64 && turn == 0) * planted;  // restored_store
}

KERNEL(last_read) {
    extern __shared__ float staged[];
    if (SELF < 128 - planted) staged[SELF] = in[SELF];
    __syncthreads();
    out[SELF] = staged[SELF];  // last_read
}

KERNEL(misaligned_vector) {
    const float4 piece = *reinterpret_cast<const float4*>(in + planted);  // misaligned_vector
    out[SELF] = piece.x + piece.w;
}

KERNEL(misaligned_store) {
    *reinterpret_cast<float2*>(out + 2 * SELF + planted) = {1, 2};  // misaligned_store
}

KERNEL(misaligned_fragment) {
    fragment<matrix_a, 16, 16, 16, f16, row_major> tile;
    const f16* halves = reinterpret_cast<const f16*>(in);
    load_matrix_sync(tile, halves + planted, 16, aligned<16>);  // misaligned_fragment
    out[SELF] = tile[0];
}

KERNEL(read_after_write) {
    __shared__ float staged[128];
    staged[SELF] = in[SELF];
    if (!planted) __syncthreads();
    if (SELF >= 64) out[SELF] = staged[SELF - 64];  // read_after_write
}

KERNEL(write_after_read) {
    __shared__ float staged[128];
    staged[SELF] = in[SELF];
    __syncthreads();
    if (SELF < 64) out[SELF] = staged[SELF + 64];
    if (!planted) __syncthreads();
    staged[SELF] = 0;  // write_after_read
}

KERNEL(fragment_race) {
    __shared__ float staged[256];
    Sum tile;
    fill_fragment(tile, 2);
    if (SELF < warpSize) store_matrix_sync(staged, tile, 16);
    if (!planted) synchronize_workgroup();
    load_matrix_sync(tile, staged, 16);  // fragment_race
    out[SELF] = tile[0];
}

KERNEL(lost_update) {
    __shared__ int total;
    if (SELF == 0) total = 0;
    __syncthreads();
    if (SELF % 64 == 0 && planted) total += 1;  // lost_update
    if (SELF % 64 == 0 && !planted) atomicAdd(&total, 1);
    __syncthreads();
    out[SELF] = float(total);
}

KERNEL(lockstep) {
    __shared__ float staged[128];
    staged[SELF] = 0;
    __syncthreads();
    staged[SELF] = in[SELF];  // lockstep
    if (!planted) synchronize_wave();
    out[SELF] = staged[SELF ^ 1];
}

KERNEL(unwritten) {
    __shared__ float staged[128];
    if (SELF < 128 - planted) staged[SELF] = in[SELF];
    __syncthreads();
    out[SELF] = staged[127 - SELF];  // unwritten
}

KERNEL(never_written) {
    __shared__ float staged[128];
    if (planted) out[SELF] = staged[SELF];  // never_written
}

KERNEL(some_lanes_wait) {
    if (SELF < 16 || !planted) __syncthreads();  // some_lanes_wait
}

KERNEL(some_waves_wait) {
    if (SELF >= 64 && planted) return;
    __syncthreads();  // some_waves_wait
}

KERNEL(two_barriers) {
    if (SELF < 64 || !planted)
        __syncthreads();  // two_barriers
    else
        __syncthreads();
}

KERNEL(some_lanes_multiply) {
    fragment<matrix_a, 16, 16, 16, f16, row_major> a;
    fragment<matrix_b, 16, 16, 16, f16, col_major> b;
    Sum sum;
    fill_fragment(a, 1), fill_fragment(b, 1), fill_fragment(sum, 0);
    if (SELF % 2 == 0 || !planted) mma_sync(sum, a, b, sum);  // some_lanes_multiply
    __syncthreads();
    out[SELF] = sum[0];
}

KERNEL(some_lanes_load) {
    Sum tile{};
    if (SELF != 5 || !planted) load_matrix_sync(tile, in, 16);  // some_lanes_load
    out[SELF] = tile[0];
}

KERNEL(endless) {
    unsigned state = 0;
    while ((state += 1 + planted) != 1001) state ^= state >> 31 << 1;  // endless
    out[SELF] = float(state);
}

KERNEL(division) {
    out[SELF] = float(1000 / (SELF + 1 - planted));  // division
}

KERNEL(assertion) {
    assert(SELF < 128 - planted);  // assertion
}

// clang-format off
__device__ float recurse(int depth) { volatile float held[1024]; held[depth & 1023] = 1; return depth ? recurse(depth - 1) * held[depth & 1023] : 0; }  // overflow
// clang-format on

KERNEL(overflow) { out[SELF] = recurse(planted ? -1 : 5); }
