// AMD's builtins and inline assembly, one to a line. Each lane writes a word in its line's row.
#include <hip/hip_runtime.h>

typedef _Float16 two_halves __attribute__((ext_vector_type(2)));
typedef _Float16 four_halves __attribute__((ext_vector_type(4)));
typedef _Float16 eight_halves __attribute__((ext_vector_type(8)));
typedef short two_shorts __attribute__((ext_vector_type(2)));
typedef short four_shorts __attribute__((vector_size(8)));
typedef int two_ints __attribute__((vector_size(8)));
typedef int four_ints __attribute__((ext_vector_type(4)));
typedef float four_floats __attribute__((vector_size(16)));
typedef float eight_floats __attribute__((ext_vector_type(8)));

#define SHARED(Type, pointer) (__attribute__((address_space(3))) Type*)(pointer)
#define AMD(name) __builtin_amdgcn_##name

template <class Type>
__device__ unsigned folded(Type value) {
    unsigned words[(sizeof(Type) + 3) / 4] = {}, all = 0;
    memcpy(words, &value, sizeof(Type));
    for (unsigned word : words) all = 31 * all + word;
    return all;
}

template <class Vector>
__device__ Vector small_numbers(unsigned word) {
    Vector numbers;
    for (unsigned at = 0; at < sizeof(Vector) / 2; ++at)
        numbers[at] = _Float16(int(word >> 3 * at & 7) - 3);
    return numbers;
}

// Each 16 lanes have 128 bytes, in rows of 16 elements. This is the lane's column of them.
template <int Bits>
__device__ unsigned long long column(const unsigned* all) {
    unsigned long long result = 0;
    for (int row = 0; row < 64 / Bits; ++row) {
        const unsigned bit = threadIdx.x / 16 * 1024 + (16 * row + threadIdx.x % 16) * Bits;
        result |= (all[bit / 32] >> bit % 32 & ((1ull << Bits) - 1)) << row * Bits;
    }
    return result;
}

// As Composable Kernel reaches it.
__device__ int load_by_name(four_ints, int, int, int) __asm("llvm.amdgcn.raw.buffer.load.i32");

#define CASE(...) out[64 * __LINE__ + lane] = folded(__VA_ARGS__)
// Where the simulator departs from AMD's manuals, the manual's formula stands in for a record.
#define SAME(found, expected) out[64 * __LINE__ + lane] = folded(found) == folded(expected) ? 1 : 2
#define ASM(Result, text, ...)                                       \
    ({                                                               \
        Result result;                                               \
        asm volatile(text : "=&v"(result) : __VA_ARGS__ : "memory"); \
        result;                                                      \
    })
#define AFTER(statement) \
    (__syncthreads(), statement, AMD(s_waitcnt)(0), __syncthreads(), staged[lane])

// One wave. `in` has 256 random words.
extern "C" __global__ void builtins(const unsigned* in, unsigned* out) {
    __shared__ __align__(16) unsigned staged[256];
    const unsigned lane = threadIdx.x, u = in[lane], v = in[64 + lane], w = in[128 + lane];
    const int i = int(u), j = int(v);
    const float x = float(i >> 20) / 16, y = float(j >> 24) / 64;
    const two_halves a = small_numbers<two_halves>(u), b = small_numbers<two_halves>(v);
    for (unsigned at = lane; at < 256; at += warpSize) staged[at] = in[at];
    __syncthreads();
    const unsigned lds = unsigned(size_t(SHARED(unsigned, staged)));
    constexpr int flags = WAVEMMA_WAVE_SIZE == 64 ? 0x00020000 : 0x31004000;
    const auto buffer = AMD(make_buffer_rsrc)(const_cast<unsigned*>(in), 0, 100, flags);
    const four_ints words{int(size_t(in)), int(size_t(in) >> 32), 100, flags};
    AMD(sched_barrier)(0), AMD(s_setprio)(1);
    // clang-format off
    CASE(AMD(ds_bpermute)(int(v & 0xFC), i));
    CASE(AMD(ds_permute)(int(4 * (5 * lane + 3) % (4 * warpSize)), i));
    CASE(AMD(ds_swizzle)(i, 0x041F));
    CASE(AMD(ds_swizzle)(i, 0x2878));
    CASE(AMD(ds_swizzle)(i, 0x801B));
    CASE(AMD(readfirstlane)(i));
    CASE(lane > 8 ? AMD(readfirstlane)(i) : 0);
    CASE(AMD(readlane)(i, 19));
    CASE(AMD(mbcnt_lo)(v, 1));
    CASE(AMD(update_dpp)(j, i, 0xB1, 15, 15, false));
    CASE(AMD(update_dpp)(j, i, 0x103, 15, 15, false));
    CASE(AMD(update_dpp)(j, i, 0x112, 15, 15, true));
    CASE(AMD(update_dpp)(j, i, 0x125, 5, 6, false));
    CASE(AMD(update_dpp)(j, i, 0x140, 15, 15, false));
    CASE(AMD(update_dpp)(j, i, 0x141, 15, 15, false));
    CASE(AMD(update_dpp)(j, i, 0x153, 15, 15, false));
    CASE(AMD(perm)(u, v, w & 0x07070707));
    SAME(AMD(perm)(u, v, 0x0D0C0B08), 0xFF000000 | (u >> 31) * 0xFF00 | (v >> 15 & 1) * 0xFF);
    CASE(AMD(alignbit)(u, v, w));
    CASE(AMD(alignbyte)(u, v, w & 3));
    CASE(AMD(ubfe)(u, v & 15, w & 15));
    CASE(AMD(sbfe)(u, v & 15, w & 15));
    CASE(AMD(sad_u8)(u, v, 9));
    CASE(AMD(fmed3f)(x, y, 1));
    SAME(AMD(cvt_pkrtz)(1.9999f, -65535.0f), 0xFBFF3FFF);
    CASE(AMD(cvt_pk_i16)(i >> 14, j));
    SAME(AMD(cvt_pknorm_u16)(0.0625f, x), x > 0 ? unsigned(rintf(min(x, 1) * 65535)) << 16 | 0x1000 : 0x1000);
    CASE(AMD(fdot2)(a, b, y, false));
    CASE(AMD(udot4)(u, v, 5, false));
    CASE(AMD(udot8)(u, v, 5, false));
    CASE(AMD(cvt_pk_fp8_f32)(x, y, j, true));
    CASE(AMD(cvt_pk_bf8_f32)(x, y, 0, false));
    CASE(AMD(cvt_f32_fp8)(int(u & 0x7E7E7E7E), 2));
    CASE(AMD(cvt_pk_f32_bf8)(int(u & 0x7B7B7B7B), true));
    CASE(AMD(raw_buffer_load_b32)(buffer, 4 * lane, 0, 0));
    CASE(AMD(raw_buffer_load_b16)(buffer, 2 * lane, 0, 0));
    CASE(AMD(raw_buffer_load_b128)(buffer, 4 + 16 * lane, 0, 0));
    SAME(AMD(raw_buffer_load_b128)(buffer, 92, 0, 0), (four_ints{int(in[23]), int(in[24]), 0, 0}));
    CASE(load_by_name(words, 4 * lane, 0, 0));
    CASE((AMD(raw_buffer_store_b32)(u, AMD(make_buffer_rsrc)(out, 0, 40, flags), 4 * lane, 0, 0), __threadfence(), out[lane]));
    CASE(ASM(unsigned, "v_perm_b32 %0, %1, %2, %3", "v"(u), "v"(v), "s"(0x05040100)));
#if defined(__GFX9__)
    CASE(AMD(update_dpp)(j, i, 0x142, 10, 15, false));
    CASE(AMD(update_dpp)(j, i, 0x143, 12, 15, false));
    CASE(AMD(update_dpp)(j, i, 0x138, 15, 15, false));
    CASE(AMD(update_dpp)(j, i, 0x134, 15, 15, false));
    CASE(AMD(sdot4)(i, j, 5, false));
    CASE(AMD(sdot8)(i, j, 5, false));
    CASE(AMD(mfma_f32_16x16x16f16)(small_numbers<four_halves>(u), small_numbers<four_halves>(v), four_floats{x, y, 1, 2}, 0, 0, 0));
    CASE(AMD(mfma_f32_4x4x1f32)(x, y, four_floats{1, 2, 3, 4}, 4, 3, 0));
    CASE(AMD(mfma_f32_4x4x1f32)(x, y, four_floats{1, 2, 3, 4}, 0, 0, 3));
    CASE(ASM(four_floats, "s_nop 7\n v_mfma_f32_16x16x16_f16 %0, %1, %2, 0\n s_nop 15", "v"(small_numbers<four_halves>(u)), "v"(small_numbers<four_halves>(v))));
    CASE(ASM(four_ints, "ds_read_b128 %0, %1 offset:%2\n s_waitcnt lgkmcnt(0)", "v"(lds + 16 * (v % 60)), "n"(32)));
    CASE(ASM(two_ints, "ds_read2_b32 %0, %1 offset0:3 offset1:70\n s_waitcnt lgkmcnt(0)\n s_barrier", "v"(lds + 4 * lane)));
    CASE(ASM(two_ints, "buffer_load_dwordx2 %0, %1, %2, 0 offen offset:12\n s_waitcnt vmcnt(0)", "v"(8 * lane), "s"(words)));
    CASE(ASM(unsigned, "global_load_dword %0, %1, off offset:12\n s_waitcnt vmcnt(0)", "v"(in + v % 200)));
#else
    CASE(AMD(permlane16)(v, u, 0x13579BDF, 0x02468ACE, false, false));
    CASE(AMD(permlanex16)(v, u, 0x76543210, 0xFEDCBA98, false, false));
    CASE(AMD(mov_dpp8)(u, 0x29C0BB));
    CASE(AMD(update_dpp)(j, i, 0x165, 15, 15, false));
    CASE(AMD(sudot4)(true, i, false, j, 5, false));
    CASE(ASM(eight_floats, "v_wmma_f32_16x16x16_f16 %0, %1, %2, 0", "v"(small_numbers<eight_halves>(u)), "v"(small_numbers<eight_halves>(v))));
    CASE(ASM(two_ints, "ds_load_b64 %0, %1 offset:8\n s_wait_dscnt 0", "v"(lds + 8 * (v % 100))));
#endif
#if defined(__gfx950__)
    SAME(AMD(permlane16_swap)(lane, 64 + lane, false, false), (two_ints{int(lane & 16 ? 48 + lane : lane), int(lane & 16 ? 64 + lane : 16 + lane)}));
    CASE(AMD(permlane32_swap)(u, v, false, false));
    CASE(AMD(bitop3_b32)(u, v, w, 0xCA));
    SAME(AMD(ds_read_tr16_b64_v4i16)(SHARED(four_shorts, staged + 2 * lane)), column<16>(in));
    SAME(AMD(ds_read_tr8_b64_v2i32)(SHARED(two_ints, staged + 2 * lane)), column<8>(in));
    SAME(AMD(ds_read_tr4_b64_v2i32)(SHARED(two_ints, staged + 2 * lane)), column<4>(in));
    CASE(AMD(cvt_scalef32_pk_f32_fp4)(u, 4.0f, 1));
    CASE(AMD(cvt_scalef32_pk_fp4_f32)(v, x, y, 0.5f, 2));
    CASE(AMD(cvt_scalef32_pk_f16_fp8)(u & 0x7E7E7E7E, 2.0f, true));
#endif
#if defined(__GFX9__)
    SAME(AFTER(AMD(global_load_lds)((__attribute__((address_space(1))) void*)(in + v % 256), SHARED(void, staged), 4, 0, 0)), in[v % 256]);
    SAME(AFTER(AMD(raw_ptr_buffer_load_lds)(buffer, SHARED(void, staged), 4, 4 * (v % 32), 0, 0, 0)), v % 32 < 25 ? in[v % 32] : 0);
#endif
    // clang-format on
}
