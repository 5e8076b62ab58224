// clang's AMDGPU builtins, other than the matrix ones. Those that the target lacks stay undefined.
#pragma once

#include <wavemma/detail/amd_indices.hpp>

#include "amd_lanes.hpp"
#include "amd_memory.hpp"
#include "amd_numbers.hpp"

// clang-format off
#define __builtin_amdgcn_wavefrontsize() unsigned(WAVEMMA_WAVE_SIZE)
#define __builtin_amdgcn_ballot_w32(...) unsigned(wavemma_emulator::ballot(__VA_ARGS__))
#define __builtin_amdgcn_ballot_w64(...) wavemma_emulator::ballot(__VA_ARGS__)
#define __builtin_amdgcn_read_exec() wavemma_emulator::ballot(true)
#define __builtin_amdgcn_read_exec_lo() unsigned(wavemma_emulator::ballot(true))
#define __builtin_amdgcn_read_exec_hi() unsigned(wavemma_emulator::ballot(true) >> 32)
#define __builtin_amdgcn_mbcnt_lo(...) wavemma_emulator::count_below(0, __VA_ARGS__)
#define __builtin_amdgcn_mbcnt_hi(...) wavemma_emulator::count_below(32, __VA_ARGS__)
#define __builtin_amdgcn_ds_bpermute(...) wavemma_emulator::permute(__VA_ARGS__)
#define __builtin_amdgcn_ds_permute(...) wavemma_emulator::send_to_lane(__VA_ARGS__)
#define __builtin_amdgcn_ds_swizzle(...) wavemma_emulator::swizzle(__VA_ARGS__)
#define __builtin_amdgcn_readlane(...) wavemma_emulator::read_lane(__VA_ARGS__)
#define __builtin_amdgcn_readfirstlane(...) wavemma_emulator::read_first_lane(__VA_ARGS__)
#define __builtin_amdgcn_update_dpp(...) wavemma_emulator::update_dpp(__VA_ARGS__)
#define __builtin_amdgcn_mov_dpp(...) wavemma_emulator::update_dpp(0, __VA_ARGS__)
#define __builtin_amdgcn_wave_barrier() wavemma_emulator::wave_barrier()
#define __builtin_amdgcn_s_barrier() wavemma_emulator::block_barrier()
#define __builtin_amdgcn_s_sleep(...) wavemma_emulator::give_way()
#define __builtin_amdgcn_s_waitcnt(...) wavemma_emulator::meet_active()
#define __builtin_amdgcn_s_memtime() (unsigned long)(clock64())
#define __builtin_amdgcn_s_memrealtime() (unsigned long)(clock64())

// Lanes take turns, so a block's memory is always in order, and there is nothing to schedule.
#define __builtin_amdgcn_fence(...) ((void)0)
#define __builtin_amdgcn_s_setprio(...) ((void)0)
#define __builtin_amdgcn_sched_barrier(...) ((void)0)
#define __builtin_amdgcn_sched_group_barrier(...) ((void)0)
#define __builtin_amdgcn_iglp_opt(...) ((void)0)
#define __builtin_amdgcn_s_prefetch_data(...) ((void)0)

#define __amdgpu_buffer_rsrc_t wavemma_buffer
#define __builtin_amdgcn_make_buffer_rsrc(...) wavemma_emulator::make_buffer(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_load_b8(...) wavemma_emulator::buffer_load<unsigned char>(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_load_b16(...) wavemma_emulator::buffer_load<unsigned short>(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_load_b32(...) wavemma_emulator::buffer_load<unsigned>(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_load_b64(...) wavemma_emulator::buffer_load<wavemma_emulator::words_of<2>::type>(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_load_b96(...) wavemma_emulator::buffer_load<wavemma_emulator::words_of<3>::type, 12>(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_load_b128(...) wavemma_emulator::buffer_load<wavemma_emulator::words_of<4>::type>(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_store_b8(...) wavemma_emulator::buffer_store<unsigned char>(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_store_b16(...) wavemma_emulator::buffer_store<unsigned short>(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_store_b32(...) wavemma_emulator::buffer_store<unsigned>(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_store_b64(...) wavemma_emulator::buffer_store<wavemma_emulator::words_of<2>::type>(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_store_b96(...) wavemma_emulator::buffer_store<wavemma_emulator::words_of<3>::type, 12>(__VA_ARGS__)
#define __builtin_amdgcn_raw_buffer_store_b128(...) wavemma_emulator::buffer_store<wavemma_emulator::words_of<4>::type>(__VA_ARGS__)
#define __builtin_amdgcn_raw_ptr_buffer_load_lds(...) wavemma_emulator::buffer_load_lds(__VA_ARGS__)
#define __builtin_amdgcn_global_atomic_fadd_f32(address, ...) atomicAdd((float*)(unsigned long)(address), __VA_ARGS__)
#define __builtin_amdgcn_global_atomic_fadd_f64(address, ...) atomicAdd((double*)(unsigned long)(address), __VA_ARGS__)
#define __builtin_amdgcn_flat_atomic_fadd_f32(address, ...) atomicAdd((float*)(unsigned long)(address), __VA_ARGS__)
#define __builtin_amdgcn_flat_atomic_fadd_f64(address, ...) atomicAdd((double*)(unsigned long)(address), __VA_ARGS__)

#define __builtin_amdgcn_exp2f(...) __builtin_exp2f(__VA_ARGS__)
#define __builtin_amdgcn_logf(...) __builtin_log2f(__VA_ARGS__)
#define __builtin_amdgcn_sqrtf(...) __builtin_sqrtf(__VA_ARGS__)
#define __builtin_amdgcn_sqrt(...) __builtin_sqrt(__VA_ARGS__)
#define __builtin_amdgcn_rsqf(...) rsqrtf(__VA_ARGS__)
#define __builtin_amdgcn_rsq(...) rsqrt(double(__VA_ARGS__))
#define __builtin_amdgcn_rcpf(...) __frcp_rn(__VA_ARGS__)
#define __builtin_amdgcn_rcp(...) __drcp_rn(__VA_ARGS__)
#define __builtin_amdgcn_sinf(...) sinpif<>(2 * (__VA_ARGS__))
#define __builtin_amdgcn_cosf(...) cospif<>(2 * (__VA_ARGS__))
#define __builtin_amdgcn_ldexpf(...) __builtin_ldexpf(__VA_ARGS__)
#define __builtin_amdgcn_fmed3f(...) wavemma_emulator::median(__VA_ARGS__)
#define __builtin_amdgcn_perm(...) wavemma_emulator::permute_bytes(__VA_ARGS__)
#define __builtin_amdgcn_alignbit(...) wavemma_emulator::align_bits(__VA_ARGS__)
#define __builtin_amdgcn_alignbyte(high, low, ...) wavemma_emulator::align_bits(high, low, 8 * (__VA_ARGS__))
#define __builtin_amdgcn_ubfe(...) wavemma_emulator::extract_bits<unsigned>(__VA_ARGS__)
#define __builtin_amdgcn_sbfe(...) wavemma_emulator::extract_bits<int>(__VA_ARGS__)
#define __builtin_amdgcn_sad_u8(...) wavemma_emulator::absolute_differences(8, __VA_ARGS__)
#define __builtin_amdgcn_sad_u16(...) wavemma_emulator::absolute_differences(16, __VA_ARGS__)
#define __builtin_amdgcn_cvt_pkrtz(...) __builtin_bit_cast(wavemma_emulator::several<_Float16>, wavemma_emulator::pack_toward_zero(__VA_ARGS__))
#define __builtin_amdgcn_cvt_pk_i16(...) wavemma_emulator::pack_clamped<short>(__VA_ARGS__, -32768)
#define __builtin_amdgcn_cvt_pk_u16(...) wavemma_emulator::pack_clamped<unsigned short>(__VA_ARGS__, 0)
#define __builtin_amdgcn_cvt_pknorm_i16(...) wavemma_emulator::pack_clamped<short>(__VA_ARGS__, -32767, 32767)
#define __builtin_amdgcn_cvt_pknorm_u16(...) wavemma_emulator::pack_clamped<unsigned short>(__VA_ARGS__, 0, 65535)
#define __builtin_amdgcn_cvt_pk_u8_f32(...) wavemma_emulator::pack_byte(__VA_ARGS__)
#define __builtin_amdgcn_cvt_off_f32_i4(...) (wavemma_emulator::signed_field(__VA_ARGS__, 4, 0) / 16.0f)
#define __builtin_amdgcn_fdot2(...) wavemma_emulator::float_dot<wavemma_emulator::kind::f16, wavemma_emulator::kind::f16>(__VA_ARGS__)
#define __builtin_amdgcn_sdot2(a, b, ...) wavemma_emulator::integer_dot<int, 16>(true, __builtin_bit_cast(unsigned, a), true, __builtin_bit_cast(unsigned, b), __VA_ARGS__)
#define __builtin_amdgcn_sdot4(a, b, ...) wavemma_emulator::integer_dot<int, 8>(true, a, true, b, __VA_ARGS__)
#define __builtin_amdgcn_sdot8(a, b, ...) wavemma_emulator::integer_dot<int, 4>(true, a, true, b, __VA_ARGS__)
#define __builtin_amdgcn_udot2(a, b, ...) wavemma_emulator::integer_dot<unsigned, 16>(false, __builtin_bit_cast(unsigned, a), false, __builtin_bit_cast(unsigned, b), __VA_ARGS__)
#define __builtin_amdgcn_udot4(a, b, ...) wavemma_emulator::integer_dot<unsigned, 8>(false, a, false, b, __VA_ARGS__)
#define __builtin_amdgcn_udot8(a, b, ...) wavemma_emulator::integer_dot<unsigned, 4>(false, a, false, b, __VA_ARGS__)

#if defined(__GFX9__) || defined(__GFX10__)
#define __builtin_amdgcn_global_load_lds(...) wavemma_emulator::global_load_lds(__VA_ARGS__)
#define __builtin_amdgcn_load_to_lds(...) wavemma_emulator::global_load_lds(__VA_ARGS__)
#endif

#if WAVEMMA_EMULATED_RDNA
#define __builtin_amdgcn_permlane16(...) wavemma_emulator::permute_16(0, __VA_ARGS__)
#define __builtin_amdgcn_permlanex16(...) wavemma_emulator::permute_16(16, __VA_ARGS__)
#define __builtin_amdgcn_permlane64(...) wavemma_emulator::swap_halves(__VA_ARGS__)
#define __builtin_amdgcn_mov_dpp8(...) wavemma_emulator::dpp8(__VA_ARGS__)
#endif

#if defined(__GFX11__) || defined(__GFX12__)
#define __builtin_amdgcn_sudot4(...) wavemma_emulator::integer_dot<int, 8>(__VA_ARGS__)
#define __builtin_amdgcn_sudot8(...) wavemma_emulator::integer_dot<int, 4>(__VA_ARGS__)
#define __builtin_amdgcn_fdot2_f32_bf16(...) wavemma_emulator::float_dot<wavemma_emulator::kind::bf16, wavemma_emulator::kind::bf16>(__VA_ARGS__)
#endif

#if defined(__GFX11__)
#define __builtin_amdgcn_wmma_f16_16x16x16_f16_tied_w32 __builtin_amdgcn_wmma_f16_16x16x16_f16_w32
#define __builtin_amdgcn_wmma_f16_16x16x16_f16_tied_w64 __builtin_amdgcn_wmma_f16_16x16x16_f16_w64
#define __builtin_amdgcn_wmma_bf16_16x16x16_bf16_tied_w32 __builtin_amdgcn_wmma_bf16_16x16x16_bf16_w32
#define __builtin_amdgcn_wmma_bf16_16x16x16_bf16_tied_w64 __builtin_amdgcn_wmma_bf16_16x16x16_bf16_w64
#endif

#if defined(__GFX12__)
#define __builtin_amdgcn_s_barrier_signal(barrier) wavemma_emulator::check_barrier(barrier)
#define __builtin_amdgcn_s_barrier_wait(barrier) (wavemma_emulator::check_barrier(barrier), wavemma_emulator::block_barrier())
#define __builtin_amdgcn_dot4_f32_fp8_fp8(...) wavemma_emulator::float_dot<wavemma_emulator::fp8, wavemma_emulator::fp8>(__VA_ARGS__)
#define __builtin_amdgcn_dot4_f32_fp8_bf8(...) wavemma_emulator::float_dot<wavemma_emulator::fp8, wavemma_emulator::bf8>(__VA_ARGS__)
#define __builtin_amdgcn_dot4_f32_bf8_fp8(...) wavemma_emulator::float_dot<wavemma_emulator::bf8, wavemma_emulator::fp8>(__VA_ARGS__)
#define __builtin_amdgcn_dot4_f32_bf8_bf8(...) wavemma_emulator::float_dot<wavemma_emulator::bf8, wavemma_emulator::bf8>(__VA_ARGS__)
#endif

#if WAVEMMA_EMULATED_FP8
#define __builtin_amdgcn_cvt_f32_fp8(...) wavemma_emulator::unpack_one<wavemma_emulator::fp8>(__VA_ARGS__)
#define __builtin_amdgcn_cvt_pk_f32_fp8(...) wavemma_emulator::unpack_two<wavemma_emulator::fp8>(__VA_ARGS__)
#define __builtin_amdgcn_cvt_pk_fp8_f32(...) int(wavemma_emulator::pack_two<wavemma_emulator::fp8>(__VA_ARGS__))
#define __builtin_amdgcn_cvt_f32_bf8(...) wavemma_emulator::unpack_one<wavemma_emulator::bf8>(__VA_ARGS__)
#define __builtin_amdgcn_cvt_pk_f32_bf8(...) wavemma_emulator::unpack_two<wavemma_emulator::bf8>(__VA_ARGS__)
#define __builtin_amdgcn_cvt_pk_bf8_f32(...) int(wavemma_emulator::pack_two<wavemma_emulator::bf8>(__VA_ARGS__))
#endif

#if defined(__gfx950__) || WAVEMMA_TARGET_GFX125X
#define __builtin_amdgcn_permlane16_swap(...) wavemma_emulator::swap_groups(16, __VA_ARGS__)
#define __builtin_amdgcn_bitop3_b32(...) wavemma_emulator::by_table(__VA_ARGS__)
#endif

#if defined(__gfx950__)
#define __builtin_amdgcn_permlane32_swap(...) wavemma_emulator::swap_groups(32, __VA_ARGS__)
#define __builtin_amdgcn_fdot2c_f32_bf16(...) wavemma_emulator::float_dot<wavemma_emulator::kind::bf16, wavemma_emulator::kind::bf16>(__VA_ARGS__)
#define __builtin_amdgcn_ds_read_tr4_b64_v2i32(...) wavemma_emulator::read_transposed<wavemma_emulator::several<int>, 4>(__VA_ARGS__)
#define __builtin_amdgcn_ds_read_tr8_b64_v2i32(...) wavemma_emulator::read_transposed<wavemma_emulator::several<int>, 8>(__VA_ARGS__)
#define __builtin_amdgcn_ds_read_tr16_b64_v4i16(...) wavemma_emulator::read_transposed<wavemma_emulator::several<short, 4>, 16>(__VA_ARGS__)
#define __builtin_amdgcn_ds_read_tr16_b64_v4f16(...) wavemma_emulator::read_transposed<wavemma_emulator::several<_Float16, 4>, 16>(__VA_ARGS__)
#define __builtin_amdgcn_ds_read_tr16_b64_v4bf16(...) wavemma_emulator::read_transposed<wavemma_emulator::several<__bf16, 4>, 16>(__VA_ARGS__)
#define __builtin_amdgcn_cvt_scalef32_f32_fp8(word, scale, byte) wavemma_emulator::unpack_one<wavemma_emulator::fp8>(word, byte, scale)
#define __builtin_amdgcn_cvt_scalef32_f32_bf8(word, scale, byte) wavemma_emulator::unpack_one<wavemma_emulator::bf8>(word, byte, scale)
#define __builtin_amdgcn_cvt_scalef32_pk_f32_fp8(word, scale, pair) wavemma_emulator::unpack_two<wavemma_emulator::fp8>(word, pair, scale)
#define __builtin_amdgcn_cvt_scalef32_pk_fp8_f32(old, low, high, scale, pair) __builtin_bit_cast(wavemma_emulator::several<short>, wavemma_emulator::pack_two<wavemma_emulator::fp8>(low, high, __builtin_bit_cast(unsigned, old), pair, scale))
#define __builtin_amdgcn_cvt_scalef32_pk_f16_fp8(word, scale, pair) wavemma_emulator::repack<wavemma_emulator::kind::f16, wavemma_emulator::fp8>(wavemma_emulator::several<_Float16>{}, word, pair, scale, 1, 0)
#define __builtin_amdgcn_cvt_scalef32_pk_fp8_f16(old, values, scale, pair) wavemma_emulator::repack<wavemma_emulator::fp8, wavemma_emulator::kind::f16>(old, values, 0, 1, scale, pair)
#define __builtin_amdgcn_cvt_scalef32_pk_bf16_fp8(word, scale, pair) wavemma_emulator::repack<wavemma_emulator::kind::bf16, wavemma_emulator::fp8>(wavemma_emulator::several<__bf16>{}, word, pair, scale, 1, 0)
#define __builtin_amdgcn_cvt_scalef32_pk_fp8_bf16(old, values, scale, pair) wavemma_emulator::repack<wavemma_emulator::fp8, wavemma_emulator::kind::bf16>(old, values, 0, 1, scale, pair)
#define __builtin_amdgcn_cvt_scalef32_pk_f32_bf8(word, scale, pair) wavemma_emulator::unpack_two<wavemma_emulator::bf8>(word, pair, scale)
#define __builtin_amdgcn_cvt_scalef32_pk_bf8_f32(old, low, high, scale, pair) __builtin_bit_cast(wavemma_emulator::several<short>, wavemma_emulator::pack_two<wavemma_emulator::bf8>(low, high, __builtin_bit_cast(unsigned, old), pair, scale))
#define __builtin_amdgcn_cvt_scalef32_pk_f16_bf8(word, scale, pair) wavemma_emulator::repack<wavemma_emulator::kind::f16, wavemma_emulator::bf8>(wavemma_emulator::several<_Float16>{}, word, pair, scale, 1, 0)
#define __builtin_amdgcn_cvt_scalef32_pk_bf8_f16(old, values, scale, pair) wavemma_emulator::repack<wavemma_emulator::bf8, wavemma_emulator::kind::f16>(old, values, 0, 1, scale, pair)
#define __builtin_amdgcn_cvt_scalef32_pk_bf16_bf8(word, scale, pair) wavemma_emulator::repack<wavemma_emulator::kind::bf16, wavemma_emulator::bf8>(wavemma_emulator::several<__bf16>{}, word, pair, scale, 1, 0)
#define __builtin_amdgcn_cvt_scalef32_pk_bf8_bf16(old, values, scale, pair) wavemma_emulator::repack<wavemma_emulator::bf8, wavemma_emulator::kind::bf16>(old, values, 0, 1, scale, pair)
#define __builtin_amdgcn_cvt_scalef32_pk_f32_fp4(word, scale, pair) wavemma_emulator::unpack_two<wavemma_emulator::kind::e2m1>(word, pair, scale)
#define __builtin_amdgcn_cvt_scalef32_pk_fp4_f32(old, low, high, scale, pair) wavemma_emulator::pack_two<wavemma_emulator::kind::e2m1>(low, high, old, pair, scale)
#define __builtin_amdgcn_cvt_scalef32_pk_f16_fp4(word, scale, pair) wavemma_emulator::repack<wavemma_emulator::kind::f16, wavemma_emulator::kind::e2m1>(wavemma_emulator::several<_Float16>{}, word, pair, scale, 1, 0)
#define __builtin_amdgcn_cvt_scalef32_pk_fp4_f16(old, values, scale, pair) wavemma_emulator::repack<wavemma_emulator::kind::e2m1, wavemma_emulator::kind::f16>(old, values, 0, 1, scale, pair)
#define __builtin_amdgcn_cvt_scalef32_pk_bf16_fp4(word, scale, pair) wavemma_emulator::repack<wavemma_emulator::kind::bf16, wavemma_emulator::kind::e2m1>(wavemma_emulator::several<__bf16>{}, word, pair, scale, 1, 0)
#define __builtin_amdgcn_cvt_scalef32_pk_fp4_bf16(old, values, scale, pair) wavemma_emulator::repack<wavemma_emulator::kind::e2m1, wavemma_emulator::kind::bf16>(old, values, 0, 1, scale, pair)
#endif
// clang-format on

using wavemma_buffer = wavemma_emulator::buffer_resource;
