// Generated from the catalogue by src/codegen. Do not edit.
#pragma once

// clang defines __AMDGCN__ in the host pass too.
#if defined(__AMDGCN__) && defined(__HIP_DEVICE_COMPILE__)
#define WAVEMMA_TARGET_AMD 1
#else
#define WAVEMMA_TARGET_AMD 0
#endif
#if defined(__CUDA_ARCH__)
#define WAVEMMA_TARGET_NVIDIA 1
#else
#define WAVEMMA_TARGET_NVIDIA 0
#endif

// No macro gives the wave size in clang 22, but some builtins exist for one size alone.
#if defined(WAVEMMA_WAVE_SIZE)
#elif WAVEMMA_TARGET_NVIDIA
#define WAVEMMA_WAVE_SIZE 32
#elif !WAVEMMA_TARGET_AMD
#define WAVEMMA_WAVE_SIZE 64
#elif __clang_major__ < 19
#define WAVEMMA_WAVE_SIZE __AMDGCN_WAVEFRONT_SIZE
#elif __has_builtin(__builtin_amdgcn_ballot_w32)
#define WAVEMMA_WAVE_SIZE 32
#else
#define WAVEMMA_WAVE_SIZE 64
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900 && defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define WAVEMMA_TARGET_NAME "sm_90a"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 232448
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4, e4m3, e5m2"
#define WAVEMMA_TARGET_TABLES "../generated/sm90a_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 1200 && defined(__CUDA_ARCH_FEAT_SM120_ALL)
#define WAVEMMA_TARGET_NAME "sm_120a"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 101376
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4, e4m3, e5m2, e2m3, e3m2, e2m1"
#define WAVEMMA_TARGET_TABLES "../generated/sm120a_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 1210 && defined(__CUDA_ARCH_FEAT_SM121_ALL)
#define WAVEMMA_TARGET_NAME "sm_121a"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 101376
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4, e4m3, e5m2, e2m3, e3m2, e2m1"
#define WAVEMMA_TARGET_TABLES "../generated/sm120a_wave32.hpp"
#elif defined(__gfx900__)
#define WAVEMMA_TARGET_NAME "gfx900"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#elif defined(__gfx906__)
#define WAVEMMA_TARGET_NAME "gfx906"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#elif defined(__gfx90c__)
#define WAVEMMA_TARGET_NAME "gfx90c"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#elif defined(__gfx9_generic__)
#define WAVEMMA_TARGET_NAME "gfx9-generic"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#elif defined(__gfx908__)
#define WAVEMMA_TARGET_NAME "gfx908"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f32, f16, bf16, i8"
#define WAVEMMA_TARGET_TABLES "../generated/cdna1_wave64.hpp"
#elif defined(__gfx90a__)
#define WAVEMMA_TARGET_NAME "gfx90a"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f64, f32, f16, bf16, i8"
#define WAVEMMA_TARGET_TABLES "../generated/cdna2_wave64.hpp"
#elif defined(__gfx942__)
#define WAVEMMA_TARGET_NAME "gfx942"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f64, f32, tf32, f16, bf16, i8, e4m3fnuz, e5m2fnuz"
#define WAVEMMA_TARGET_TABLES "../generated/cdna3_wave64.hpp"
#elif defined(__gfx950__)
#define WAVEMMA_TARGET_NAME "gfx950"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 163840
#define WAVEMMA_TARGET_TYPES "f64, f32, f16, bf16, i8, e4m3, e5m2, e2m3, e3m2, e2m1"
#define WAVEMMA_TARGET_TABLES "../generated/cdna4_wave64.hpp"
#elif defined(__gfx9_4_generic__)
#define WAVEMMA_TARGET_NAME "gfx9-4-generic"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f64, f32, f16, bf16, i8"
#define WAVEMMA_TARGET_TABLES "../generated/cdna3generic_wave64.hpp"
#elif defined(__gfx1010__)
#define WAVEMMA_TARGET_NAME "gfx1010"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif defined(__gfx1012__)
#define WAVEMMA_TARGET_NAME "gfx1012"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif defined(__gfx10_1_generic__)
#define WAVEMMA_TARGET_NAME "gfx10-1-generic"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif defined(__gfx1030__)
#define WAVEMMA_TARGET_NAME "gfx1030"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif defined(__gfx1031__)
#define WAVEMMA_TARGET_NAME "gfx1031"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif defined(__gfx1032__)
#define WAVEMMA_TARGET_NAME "gfx1032"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif defined(__gfx1033__)
#define WAVEMMA_TARGET_NAME "gfx1033"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif defined(__gfx1034__)
#define WAVEMMA_TARGET_NAME "gfx1034"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif defined(__gfx1035__)
#define WAVEMMA_TARGET_NAME "gfx1035"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif defined(__gfx1036__)
#define WAVEMMA_TARGET_NAME "gfx1036"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif defined(__gfx10_3_generic__)
#define WAVEMMA_TARGET_NAME "gfx10-3-generic"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif defined(__gfx1100__)
#define WAVEMMA_TARGET_NAME "gfx1100"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave64.hpp"
#endif
#elif defined(__gfx1101__)
#define WAVEMMA_TARGET_NAME "gfx1101"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave64.hpp"
#endif
#elif defined(__gfx1102__)
#define WAVEMMA_TARGET_NAME "gfx1102"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave64.hpp"
#endif
#elif defined(__gfx1103__)
#define WAVEMMA_TARGET_NAME "gfx1103"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave64.hpp"
#endif
#elif defined(__gfx1150__)
#define WAVEMMA_TARGET_NAME "gfx1150"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave64.hpp"
#endif
#elif defined(__gfx1151__)
#define WAVEMMA_TARGET_NAME "gfx1151"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave64.hpp"
#endif
#elif defined(__gfx1152__)
#define WAVEMMA_TARGET_NAME "gfx1152"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave64.hpp"
#endif
#elif defined(__gfx1153__)
#define WAVEMMA_TARGET_NAME "gfx1153"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave64.hpp"
#endif
#elif defined(__gfx11_generic__)
#define WAVEMMA_TARGET_NAME "gfx11-generic"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna3_wave64.hpp"
#endif
#elif defined(__gfx1200__)
#define WAVEMMA_TARGET_NAME "gfx1200"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4, e4m3, e5m2"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna4_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna4_wave64.hpp"
#endif
#elif defined(__gfx1201__)
#define WAVEMMA_TARGET_NAME "gfx1201"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4, e4m3, e5m2"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna4_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna4_wave64.hpp"
#endif
#elif defined(__gfx12_generic__)
#define WAVEMMA_TARGET_NAME "gfx12-generic"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, bf16, i8, u8, i4, u4, e4m3, e5m2"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/rdna4_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/rdna4_wave64.hpp"
#endif
#elif defined(__gfx1250__)
#define WAVEMMA_TARGET_NAME "gfx1250"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 327680
#define WAVEMMA_TARGET_TYPES "f32, f16, bf16, i8, u8, e4m3, e5m2, e2m3, e3m2, e2m1"
#define WAVEMMA_TARGET_TABLES "../generated/gfx1250_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
#define WAVEMMA_TARGET_NAME "sm_75"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "f16, i8, u8, i4, u4"
#define WAVEMMA_TARGET_TABLES "../generated/sm75_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 800
#define WAVEMMA_TARGET_NAME "sm_80"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 166912
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4"
#define WAVEMMA_TARGET_TABLES "../generated/sm80_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 860
#define WAVEMMA_TARGET_NAME "sm_86"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 101376
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4"
#define WAVEMMA_TARGET_TABLES "../generated/sm80_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 870
#define WAVEMMA_TARGET_NAME "sm_87"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 166912
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4"
#define WAVEMMA_TARGET_TABLES "../generated/sm80_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 890
#define WAVEMMA_TARGET_NAME "sm_89"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 101376
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4, e4m3, e5m2"
#define WAVEMMA_TARGET_TABLES "../generated/sm89_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
#define WAVEMMA_TARGET_NAME "sm_90"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 232448
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4, e4m3, e5m2"
#define WAVEMMA_TARGET_TABLES "../generated/sm90_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 1000
#define WAVEMMA_TARGET_NAME "sm_100"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 232448
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4, e4m3, e5m2"
#define WAVEMMA_TARGET_TABLES "../generated/sm90_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 1030
#define WAVEMMA_TARGET_NAME "sm_103"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 232448
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4, e4m3, e5m2"
#define WAVEMMA_TARGET_TABLES "../generated/sm90_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 1100
#define WAVEMMA_TARGET_NAME "sm_110"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 232448
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4, e4m3, e5m2"
#define WAVEMMA_TARGET_TABLES "../generated/sm90_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 1200
#define WAVEMMA_TARGET_NAME "sm_120"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 101376
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4, e4m3, e5m2"
#define WAVEMMA_TARGET_TABLES "../generated/sm90_wave32.hpp"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 1210
#define WAVEMMA_TARGET_NAME "sm_121"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 0
#define WAVEMMA_TARGET_MATRIX_CORES 1
#define WAVEMMA_TARGET_SHARED_BYTES 101376
#define WAVEMMA_TARGET_TYPES "f64, tf32, f16, bf16, i8, u8, i4, u4, e4m3, e5m2"
#define WAVEMMA_TARGET_TABLES "../generated/sm90_wave32.hpp"
#elif WAVEMMA_TARGET_AMD
#define WAVEMMA_TARGET_NAME __amdgcn_processor__
#define WAVEMMA_TARGET_KNOWN 0
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "nothing that this version of wavemma knows of: the processor has no row in its table"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#elif WAVEMMA_TARGET_NVIDIA
#define WAVEMMA_QUOTE(text) #text
#define WAVEMMA_TEXT_OF(macro) WAVEMMA_QUOTE(macro)
#define WAVEMMA_TARGET_NAME "__CUDA_ARCH__ " WAVEMMA_TEXT_OF(__CUDA_ARCH__)
#define WAVEMMA_TARGET_KNOWN 0
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES "nothing that this version of wavemma knows of: the processor has no row in its table"
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#else
#define WAVEMMA_TARGET_NAME "the host"
#define WAVEMMA_TARGET_KNOWN 1
#define WAVEMMA_TARGET_RDNA 1
#define WAVEMMA_TARGET_MATRIX_CORES 0
#define WAVEMMA_TARGET_SHARED_BYTES 65536
#define WAVEMMA_TARGET_TYPES ""
#if WAVEMMA_WAVE_SIZE == 32
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave32.hpp"
#else
#define WAVEMMA_TARGET_TABLES "../generated/portable_wave64.hpp"
#endif
#endif
