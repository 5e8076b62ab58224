// Prints a digest of what each piece of the language gives. language.txt is what an H100 printed,
// built by nvcc with NVIDIA's own headers. As HIP, it has the pieces that the two share.
#if defined(__HIP__)
#include <hip/hip_bf16.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_fp8.h>
#include <hip/hip_runtime.h>
#define API(name) hip##name
#define FP8(name) __hip_fp8##name
using bf16 = __hip_bfloat16;
using bf16x2 = __hip_bfloat162;
#else
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <curand.h>
#include <curand_kernel.h>
#include <mma.h>
#define API(name) cuda##name
#define FP8(name) __nv_fp8##name
using bf16 = __nv_bfloat16;
using bf16x2 = __nv_bfloat162;
#endif

#include <cstdio>
#include <cstring>

namespace cg = cooperative_groups;
using digest = unsigned long long;

constexpr int threads = 32, rounds = 8, most_cases = 256;
constexpr unsigned lanes = ~0u;

struct record {
    char name[120];
    digest of_thread[threads];
};

template <class Type>
__host__ __device__ void mix(digest& into, const Type& value) {
    unsigned char bytes[sizeof(Type)];
    memcpy(bytes, &value, sizeof(Type));
    for (unsigned char byte : bytes) into = (into ^ byte) * 0x100000001B3 + 1;
}

__device__ unsigned word(unsigned seed) {
    seed = (seed + 1) * 0x9E3779B9u;
    return (seed ^ seed >> 15) * 0x85EBCA6Bu;
}

// From 2^-10 to 2^10, of either sign, and often halfway between two narrow numbers.
__device__ float number(unsigned seed) {
    const unsigned bits = word(seed);
    return __uint_as_float((bits & (seed % 4 ? 0x807FFFFF : 0x807FF000)) | (117 + (bits >> 24) % 20)
                                                                               << 23);
}

template <class Type>
__device__ __noinline__ void note(record*& at, const char* name, Type value) {
    for (int letter = 0; threadIdx.x == 0 && name[letter] && letter < 119; ++letter)
        at->name[letter] = name[letter];
    mix(at++->of_thread[threadIdx.x], value);
}
#define CASE(...) note(at, #__VA_ARGS__, __VA_ARGS__)

#if !defined(__HIP__)
using namespace nvcuda;

// All of each operand's elements, and so their order.
template <int Rows, int Columns, int Depth, class Input, class Total, class Memory = Input>
__device__ digest product() {
    extern __shared__ __align__(32) char bytes[];
    Memory* const staged = reinterpret_cast<Memory*>(bytes);
    for (int at = threadIdx.x; at < 512; at += threads)
        staged[at] = Memory(float(word(at) >> 28) - 8);
    __syncthreads();
    wmma::fragment<wmma::matrix_a, Rows, Columns, Depth, Input, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, Rows, Columns, Depth, Input, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, Rows, Columns, Depth, Total> total;
    wmma::load_matrix_sync(a, staged, 16);
    wmma::load_matrix_sync(b, staged, 32);
    wmma::fill_fragment(total, Total(1));
    wmma::mma_sync(total, a, b, total);
    __syncthreads();
    digest result = 0;
    mix(result, a.x), mix(result, b.x), mix(result, total.x);
    Total* const stored = reinterpret_cast<Total*>(bytes);
    wmma::store_matrix_sync(stored, total, Rows, wmma::mem_col_major);
    __syncthreads();
    mix(result, stored[threadIdx.x + 32]);
    __syncthreads();
    return result;
}

// cp.async, ldmatrix and mma.sync, as hand-written kernels join them.
__device__ float4 by_hand(const __half* from) {
    __shared__ __align__(16) __half staged[256];
    const unsigned own = unsigned(__cvta_generic_to_shared(staged + 8 * threadIdx.x));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;\n" ::"r"(own),
                 "l"(from + 8 * threadIdx.x), "r"(threadIdx.x % 7 ? 16 : 4));
    asm volatile("cp.async.commit_group;\n cp.async.wait_group %0;" ::"n"(0));
    __syncthreads();
    unsigned a[4], b[2];
    asm volatile("ldmatrix.sync.aligned.x4.m8n8.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                 : "r"(own));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(b[0]), "=r"(b[1])
                 : "r"(own));
    float4 d{1, 2, 3, 4};
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(d.x), "+f"(d.y), "+f"(d.z), "+f"(d.w)
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    __syncthreads();
    return d;
}

__device__ unsigned predicated(unsigned a, unsigned b) {
    asm("{ .reg .pred p; setp.lt.u32 p, %0, %1; @p lop3.b32 %0, %0, %1, 0xF0F0, 0x6A; }"
        : "+r"(a)
        : "r"(b));
    return a;
}

__device__ uint2 drawn(unsigned seed) {
    curandState state;
    curand_init(digest(seed) << 20, threadIdx.x, seed % 100, &state);
    const unsigned first = curand(&state);
    return {first, __float_as_uint(curand_uniform(&state))};
}
#endif

__global__ void cases(record* at, [[maybe_unused]] const __half* halves, unsigned round) {
    const unsigned seed = 4 * (round * threads + threadIdx.x) + threadIdx.x % 4, u = word(seed),
                   v = word(~seed);
    const int i = int(u) >> threadIdx.x, j = int(v);
    const float x = number(seed), y = number(seed + 5000), z = number(seed + 9000);
    const __half h(x), g(y), k(z);
    const bf16 b(x), c(y);
    const __half2 hg(h, g), gk(g, k);
    const bf16x2 bc(b, c), cb(c, b);
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    // clang-format off
    CASE(h); CASE(b); CASE(__float2half_rz(x)); CASE(__float2half_rd(x)); CASE(__float2half_ru(x * 100));
    CASE(__float2bfloat16_rz(x)); CASE(__float2bfloat16_rd(x)); CASE(__float2bfloat16_ru(x)); CASE(__double2half(double(x) * y));
    CASE(__half2int_rn(h)); CASE(__half2int_rd(h)); CASE(__half2uint_ru(h)); CASE(__half2short_rz(h)); CASE(__half2ll_rn(h));
    CASE(__int2half_rn(i)); CASE(__int2half_rz(i)); CASE(__uint2half_rd(u >> 14)); CASE(__short2half_ru(short(j))); CASE(__ll2half_rn(i));
    CASE(__bfloat162int_rn(b)); CASE(__int2bfloat16_rn(i)); CASE(__half_as_ushort(h)); CASE(__bfloat162float(b));
    CASE(__hadd(h, g)); CASE(__hsub(h, g)); CASE(__hmul(h, g)); CASE(h / g); CASE(__hfma(h, g, k)); CASE(__hneg(h)); CASE(__habs(h));
    CASE(__hadd_sat(h, g)); CASE(__hmul_sat(h, g)); CASE(__hfma_sat(h, g, k)); CASE(__hfma_relu(h, g, k)); CASE(__hmax(h, g)); CASE(__hmin_nan(h, g));
    CASE(__hadd2(hg, gk)); CASE(hg * gk); CASE(__hfma2(hg, gk, hg)); CASE(__hmax2(hg, gk)); CASE(__hlt2(hg, gk)); CASE(__hbgt2(hg, gk)); CASE(__hgeu(h, g));
    CASE(__lowhigh2highlow(hg)); CASE(__highs2half2(hg, gk)); CASE(__half22float2(hg)); CASE(__floats2half2_rn(x, y)); CASE(__hisinf(h * g));
    CASE(hfloor(h)); CASE(hceil(h)); CASE(hrint(h)); CASE(h2trunc(hg)); CASE(hsqrt(__habs(h)));
    CASE(b + c); CASE(b * c); CASE(__hfma(b, c, b)); CASE(__hmul2(bc, cb)); CASE(__hsub2(bc, cb)); CASE(__hle(b, c)); CASE(__bfloat1622float2(bc));
    CASE(FP8(_e4m3)(x)); CASE(FP8(_e5m2)(x * 100)); CASE(FP8(x2_e4m3)(make_float2(x, y))); CASE(float4(FP8(x4_e5m2)(make_float4(x, y, z, 1))));
    CASE(__float2int_rn(x)); CASE(__float2int_rd(x * 1e8f)); CASE(__float2uint_rz(x)); CASE(__int2float_ru(j)); CASE(__double2float_rd(double(x) * y));
    CASE(__popc(u)); CASE(__clz(i)); CASE(__ffs(i)); CASE(__brev(u)); CASE(__byte_perm(u, v, u & 0x7777)); CASE(__funnelshift_l(u, v, u)); CASE(__funnelshift_rc(u, v, u % 40));
    CASE(__mulhi(i, j)); CASE(__umul24(u, v)); CASE(__mul24(i, j)); CASE(__sad(i, j, u)); CASE(__rhadd(i, j)); CASE(__dp4a(i, j, 3)); CASE(__dp4a(u, v, 3u));
    CASE(__fmaf_rn(x, y, z)); CASE(__fdiv_rn(x, y)); CASE(__fsqrt_rn(fabsf(x))); CASE(__saturatef(x)); CASE(fmodf(x, y)); CASE(roundf(x)); CASE(min(i, j)); CASE(max(x, y));
    CASE(__shfl_sync(lanes, x, v % 32)); CASE(__shfl_up_sync(lanes, u, 3, 8)); CASE(__shfl_down_sync(lanes, double(x), 5)); CASE(__shfl_xor_sync(lanes, hg, 9, 16));
    CASE(unsigned(__ballot_sync(lanes, x > 0))); CASE(__any_sync(lanes, x > 900)); CASE(unsigned(__match_any_sync(lanes, u >> 30))); CASE(__reduce_add_sync(lanes, u));
    CASE(__syncthreads_count(x > 0)); CASE(tile.shfl_down(u, 3)); CASE(unsigned(tile.ballot(x > 0))); CASE(unsigned(tile.meta_group_rank())); CASE(cg::reduce(tile, u, cg::plus<unsigned>()));
#if !defined(__HIP__)
    CASE(product<16, 16, 16, __half, float>()); CASE(product<16, 16, 16, __half, __half>());
    CASE(product<32, 8, 16, __half, float>()); CASE(product<8, 32, 16, __half, float>());
    CASE(product<16, 16, 16, bf16, float>()); CASE(product<32, 8, 16, bf16, float>()); CASE(product<8, 32, 16, bf16, float>());
    CASE(product<16, 16, 16, signed char, int>()); CASE(product<32, 8, 16, signed char, int>()); CASE(product<8, 32, 16, signed char, int>());
    CASE(product<16, 16, 8, wmma::precision::tf32, float, float>()); CASE(product<8, 8, 4, double, double>());
    CASE(wmma::__float_to_tf32(x)); CASE(by_hand(halves)); CASE(predicated(u, v)); CASE(drawn(seed));
#endif
    // clang-format on
}

int main() {
    record* records;
    __half* halves;
    if (API(MallocManaged)(&records, most_cases * sizeof(record)) ||
        API(MallocManaged)(&halves, 40000))
        return 1;
    memset(records, 0, most_cases * sizeof(record));
    for (int at = 0; at < 256; ++at) halves[at] = __half(float(at * at % 13 - 6));
    for (unsigned round = 0; round < rounds; ++round)
        cases<<<1, threads, 4096>>>(records, halves, round);
    if (API(DeviceSynchronize)()) return 1;
    for (const record* it = records; it->name[0]; ++it) {
        digest whole = 0;
        mix(whole, it->of_thread);
        printf("%08x %s\n", unsigned(whole >> 32), it->name);
    }
#if !defined(__HIP__)
    curandGenerator_t generator;
    float* const uniform = reinterpret_cast<float*>(halves);
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandSetPseudoRandomGeneratorSeed(generator, 1337);
    for (int call = 0; call < 2; ++call) {
        if (curandGenerateUniform(generator, uniform, 10000) || cudaDeviceSynchronize()) return 1;
        printf("%a %a %a curandGenerateUniform\n", uniform[0], uniform[1], uniform[9999]);
    }
#endif
}
