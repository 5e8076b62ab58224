# What there is of fp8, found by compiling: a version number proves nothing. Lacking it is no error.

# Sets WAVEMMA_FP8_TARGETS: the chosen targets whose fp8 multiply the compilers at hand build.
function(_wavemma_probe_fp8_targets)
  set(kernel [[
#include <wavemma/wavemma.hpp>
using namespace wavemma;
__global__ void square(const target::fp8* in, float* out) {
    fragment<matrix_a, 16, 16, 64, target::fp8, row_major> a;
    fragment<accumulator, 16, 16, 64, float, row_major> sum{};
    load_matrix_sync(a, in, 64);
    mma_sync(sum, a, transpose(a), sum);
    store_matrix_sync(out, sum, 16);
}
]])
  wavemma_targets_with(candidates fp8)
  set(working "")
  foreach(target IN LISTS candidates)
    _wavemma_compile_command(command ${target} assembly)
    _wavemma_compiles(compiles "${kernel}" ${command})
    if(compiles)
      list(APPEND working ${target})
    else()
      message(STATUS "wavemma: ${target} has fp8, but no compiler that was found builds it")
    endif()
  endforeach()
  set(WAVEMMA_FP8_TARGETS "${working}" CACHE INTERNAL "")
  if(NOT working)
    set(working "none of the targets")
  endif()
  message(STATUS "wavemma: fp8 multiplies compile for: ${working}")
endfunction()

# Sets WAVEMMA_HIP_FP8_OCP and WAVEMMA_HIP_FP8_FNUZ: whether HIP's headers declare those types.
function(_wavemma_probe_fp8_headers)
  set(include "${WAVEMMA_ROCM_PATH}/include")
  set(command "")
  if(WAVEMMA_CLANG AND IS_DIRECTORY "${include}/hip")
    # In the host pass the headers declare all the types that they have.
    set(command ${WAVEMMA_CLANG} -xhip --offload-host-only -nogpuinc -nogpulib -std=c++17 -S
        -D__HIP_PLATFORM_AMD__ -include__clang_hip_runtime_wrapper.h -isystem${include})
  endif()
  set(encodings OCP FNUZ)
  set(types __hip_fp8_e4m3 __hip_fp8_e4m3_fnuz)
  set(declared "")
  foreach(encoding type IN ZIP_LISTS encodings types)
    _wavemma_compiles(found "#include <hip/hip_fp8.h>\nstatic_assert(sizeof(${type}) == 1);\n" ${command})
    set(WAVEMMA_HIP_FP8_${encoding} ${found} CACHE INTERNAL "")
    if(found)
      list(APPEND declared ${encoding})
    endif()
  endforeach()
  list(JOIN declared " and " declared)
  if(NOT declared)
    set(declared "none")
  endif()
  message(STATUS "wavemma: fp8 types in HIP's headers (${include}): ${declared}; wavemma's own need no header")
endfunction()
