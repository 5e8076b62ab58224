// What the statements of inline assembly do. src/toolchain/lowering/assembly turns each into calls
// of these, and passes every operand by reference, padded with zeros to at least 8 bytes.
#pragma once

#include "amd_lanes.hpp"
#include "amd_memory.hpp"
#include "amd_numbers.hpp"
#include "nvidia.hpp"

namespace wavemma_emulator {

using number = const unsigned&;
using offset = const int&;
using wide_number = const bits64&;

// Fills the register from `bytes` on with the sign of what is below.
inline void extend_sign(unsigned char* value, unsigned bytes) {
    if (value[bytes - 1] & 0x80) __builtin_memset(value + bytes, 0xFF, 8 - bytes);
}

#define WAVEMMA_STEP(name) extern "C" void wavemma_asm_##name

WAVEMMA_STEP(move)(char* to, number to_offset, const char* from, number from_offset, number bytes) {
    __builtin_memmove(to + to_offset, from + from_offset, bytes);
}
WAVEMMA_STEP(extend_sign)(unsigned char* value, number bytes) { extend_sign(value, bytes); }
WAVEMMA_STEP(meet)() { meet_active(); }
WAVEMMA_STEP(sleep)() { give_way(); }
WAVEMMA_STEP(barrier)() { block_barrier(); }
WAVEMMA_STEP(wave_barrier)(number mask) { wave_barrier(mask); }
WAVEMMA_STEP(lane)(unsigned& to) { to = lane(); }
WAVEMMA_STEP(set_m0)(number value) { state()->m0 = value; }
WAVEMMA_STEP(get_m0)(unsigned& to) { to = state()->m0; }

WAVEMMA_STEP(multiply)(number index, void* d, const void* a, const void* b, const void* c,
                       const void* scales_a, const void* scales_b, wide_number modifiers) {
    multiply(int(index), d, a, b, c, scales_a, scales_b, modifiers);
}

WAVEMMA_STEP(shared_address)(char*& to, number address, offset by, number scale) {
    to = shared_pointer(address + unsigned(by) * scale);
}
WAVEMMA_STEP(global_address)(char*& to, char* const& start, number of_lane, offset by) {
    to = start + of_lane + by;
}
WAVEMMA_STEP(load)(void* to, char* const& from, number bytes) { read_bytes(to, from, bytes); }
// PTX wants an access aligned to its whole width.
WAVEMMA_STEP(load_aligned)(void* to, char* const& from, number bytes) {
    checked_copy(operation::read, to, from, bytes, bytes);
}
WAVEMMA_STEP(store_aligned)(char* const& to, const void* from, number bytes) {
    checked_copy(operation::write, to, from, bytes, bytes);
}
WAVEMMA_STEP(store)(char* const& to, const void* from, number bytes) {
    write_bytes(to, from, bytes);
}

WAVEMMA_STEP(buffer_load)(void* to, number bytes, const buffer_resource& buffer, number of_lane,
                          number by, number scalar) {
    buffer.read(to, bytes, of_lane + by, scalar);
}
WAVEMMA_STEP(buffer_store)(const void* from, number bytes, const buffer_resource& buffer,
                           number of_lane, number by, number scalar) {
    buffer.write(from, bytes, of_lane + by, scalar);
}
WAVEMMA_STEP(buffer_load_lds)(number to, number bytes, const buffer_resource& buffer,
                              offset of_lane, offset by, offset scalar) {
    buffer_load_lds(buffer, to, bytes, of_lane, scalar, by, 0);
}
WAVEMMA_STEP(global_load_lds)(number to, char* const& from, number bytes, offset by) {
    global_load_lds(from, to, bytes, by, 0);
}
WAVEMMA_STEP(read_transposed)(bits64& to, char* const& from, number bits) {
    to = bits == 16  ? read_transposed<bits64, 16>(from)
         : bits == 8 ? read_transposed<bits64, 8>(from)
                     : read_transposed<bits64, 4>(from);
}

WAVEMMA_STEP(load_matrices)(unsigned* to, char* const& row, number count, number transposed) {
    load_matrices(to, row, count, transposed);
}
WAVEMMA_STEP(store_matrices)(const unsigned* from, wide_number row, number count,
                             number transposed) {
    store_matrices(row, from, count, transposed);
}
WAVEMMA_STEP(start_copy)(char* const& to, char* const& from, number bytes, number read) {
    start_copy(to, from, bytes, read);
}
WAVEMMA_STEP(commit_copies)() { commit_copies(); }
WAVEMMA_STEP(wait_for_copies)(number pending) { wait_for_copies(pending); }

// Instructions that only compute, each under its mnemonic with `_` for `.`: the types of its result
// and of its operands, and the result. The host reads the names from these lines.
#define WAVEMMA_COMPUTE(name, Result, Type, ...)                                                  \
    WAVEMMA_STEP(name)(Result & to, const Type& a, const Type& b, const Type& c, const Type& d) { \
        to = static_cast<Result>(__VA_ARGS__);                                                    \
    }
// clang-format off
WAVEMMA_COMPUTE(v_mov_b32, unsigned, unsigned, a)
WAVEMMA_COMPUTE(s_mov_b32, unsigned, unsigned, a)
WAVEMMA_COMPUTE(v_accvgpr_read_b32, unsigned, unsigned, a)
WAVEMMA_COMPUTE(v_accvgpr_write_b32, unsigned, unsigned, a)
WAVEMMA_COMPUTE(v_accvgpr_mov_b32, unsigned, unsigned, a)
WAVEMMA_COMPUTE(v_accvgpr_read, unsigned, unsigned, a)
WAVEMMA_COMPUTE(v_accvgpr_write, unsigned, unsigned, a)
WAVEMMA_COMPUTE(v_mov_b64, bits64, bits64, a)
WAVEMMA_COMPUTE(v_readfirstlane_b32, int, int, read_first_lane(a))
WAVEMMA_COMPUTE(v_add_u32, unsigned, unsigned, a + b)
WAVEMMA_COMPUTE(v_add_nc_u32, unsigned, unsigned, a + b)
WAVEMMA_COMPUTE(s_add_u32, unsigned, unsigned, a + b)
WAVEMMA_COMPUTE(v_sub_u32, unsigned, unsigned, a - b)
WAVEMMA_COMPUTE(v_and_b32, unsigned, unsigned, a & b)
WAVEMMA_COMPUTE(v_or_b32, unsigned, unsigned, a | b)
WAVEMMA_COMPUTE(v_xor_b32, unsigned, unsigned, a ^ b)
WAVEMMA_COMPUTE(v_lshlrev_b32, unsigned, unsigned, b << a % 32)
WAVEMMA_COMPUTE(v_lshrrev_b32, unsigned, unsigned, b >> a % 32)
WAVEMMA_COMPUTE(v_and_or_b32, unsigned, unsigned, (a & b) | c)
WAVEMMA_COMPUTE(v_perm_b32, unsigned, unsigned, permute_bytes(a, b, c))
WAVEMMA_COMPUTE(v_add_f32, float, float, a + b)
WAVEMMA_COMPUTE(v_sub_f32, float, float, a - b)
WAVEMMA_COMPUTE(v_mul_f32, float, float, a * b)
WAVEMMA_COMPUTE(v_fma_f32, float, float, __builtin_fmaf(a, b, c))
WAVEMMA_COMPUTE(v_fmac_f32, float, float, __builtin_fmaf(a, b, to))
WAVEMMA_COMPUTE(v_max_f32, float, float, __builtin_fmaxf(a, b))
WAVEMMA_COMPUTE(v_min_f32, float, float, __builtin_fminf(a, b))
WAVEMMA_COMPUTE(v_max3_f32, float, float, __builtin_fmaxf(__builtin_fmaxf(a, b), c))
WAVEMMA_COMPUTE(v_exp_f32, float, float, __builtin_exp2f(a))
WAVEMMA_COMPUTE(v_rcp_f32, float, float, 1 / a)
WAVEMMA_COMPUTE(v_cvt_f32_f16, float, unsigned, unpack_one<kind::f16>(a, 0))
WAVEMMA_COMPUTE(v_cvt_f16_f32, unsigned, float, pack_two<kind::f16>(a, 0))
WAVEMMA_COMPUTE(v_cvt_pk_bf16_f32, unsigned, float, pack_two<kind::bf16>(a, b))
WAVEMMA_COMPUTE(v_cvt_pkrtz_f16_f32, unsigned, float, pack_toward_zero(a, b))
WAVEMMA_COMPUTE(add_s32, unsigned, unsigned, a + b)
WAVEMMA_COMPUTE(add_u32, unsigned, unsigned, a + b)
WAVEMMA_COMPUTE(add_s64, bits64, bits64, a + b)
WAVEMMA_COMPUTE(add_u64, bits64, bits64, a + b)
WAVEMMA_COMPUTE(and_b32, unsigned, unsigned, a & b)
WAVEMMA_COMPUTE(or_b32, unsigned, unsigned, a | b)
WAVEMMA_COMPUTE(xor_b32, unsigned, unsigned, a ^ b)
WAVEMMA_COMPUTE(lop3_b32, unsigned, unsigned, by_table(a, b, c, d))
WAVEMMA_COMPUTE(selp_b32, unsigned, unsigned, c ? a : b)
WAVEMMA_COMPUTE(selp_u32, unsigned, unsigned, c ? a : b)
WAVEMMA_COMPUTE(add_f32, float, float, a + b)
WAVEMMA_COMPUTE(mul_f32, float, float, a * b)
WAVEMMA_COMPUTE(fma_rn_f32, float, float, __builtin_fmaf(a, b, c))
WAVEMMA_COMPUTE(ex2_approx_f32, float, float, __builtin_exp2f(a))
WAVEMMA_COMPUTE(ex2_approx_ftz_f32, float, float, __builtin_exp2f(a))
WAVEMMA_COMPUTE(tanh_approx_f32, float, float, __builtin_tanhf(a))
WAVEMMA_COMPUTE(rcp_approx_ftz_f32, float, float, 1 / a)
WAVEMMA_COMPUTE(cvta_to_global_u64, bits64, bits64, a)
WAVEMMA_COMPUTE(setp_eq_b32, unsigned, int, a == b)
WAVEMMA_COMPUTE(setp_eq_s32, unsigned, int, a == b)
WAVEMMA_COMPUTE(setp_eq_u32, unsigned, int, a == b)
WAVEMMA_COMPUTE(setp_ne_b32, unsigned, int, a != b)
WAVEMMA_COMPUTE(setp_ne_s32, unsigned, int, a != b)
WAVEMMA_COMPUTE(setp_ne_u32, unsigned, int, a != b)
WAVEMMA_COMPUTE(setp_lt_s32, unsigned, int, a < b)
WAVEMMA_COMPUTE(setp_lt_u32, unsigned, unsigned, a < b)
WAVEMMA_COMPUTE(setp_ge_s32, unsigned, int, a >= b)
WAVEMMA_COMPUTE(setp_ge_u32, unsigned, unsigned, a >= b)
WAVEMMA_COMPUTE(cvt_u32_u64, unsigned, bits64, a)
WAVEMMA_COMPUTE(cvt_u64_u32, bits64, unsigned, a)
WAVEMMA_COMPUTE(cvta_to_shared_u64, bits64, unsigned, a)
WAVEMMA_COMPUTE(cvta_shared_u64, char*, unsigned, shared_pointer(a))
WAVEMMA_COMPUTE(cvt_rna_tf32_f32, unsigned, unsigned, a << 1 > 0xFF000000 ? a : (a + 0x1000) & ~0x1FFFu)
WAVEMMA_COMPUTE(cvt_rn_f16x2_f32, unsigned, float, pack_two<kind::f16>(b, a))
WAVEMMA_COMPUTE(cvt_rn_bf16x2_f32, unsigned, float, pack_two<kind::bf16>(b, a))
// clang-format on
#undef WAVEMMA_COMPUTE
#undef WAVEMMA_STEP

}  // namespace wavemma_emulator
