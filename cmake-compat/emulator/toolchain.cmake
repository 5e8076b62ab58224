# Builds a HIP project for the emulator, as the first of its GPU_TARGETS. `wavemma cmake-toolchain`
# writes this file, after lines that set WAVEMMA_CXX and WAVEMMA_HEADERS.
set(_wavemma_targets ${GPU_TARGETS} ${AMDGPU_TARGETS} ${CMAKE_HIP_ARCHITECTURES} gfx942)
list(GET _wavemma_targets 0 _wavemma_target)

# CMake tests the host's compiler itself. The project's own sources go through the launcher.
set(CMAKE_CXX_COMPILER "${WAVEMMA_CXX}")
get_property(_wavemma_is_test GLOBAL PROPERTY IN_TRY_COMPILE)
if(NOT _wavemma_is_test)
  foreach(_wavemma_step CXX_COMPILER CXX_LINKER HIP_COMPILER)
    set(CMAKE_${_wavemma_step}_LAUNCHER "${CMAKE_CURRENT_LIST_DIR}/launcher" ${_wavemma_target})
  endforeach()
endif()
# A program is loaded as a library is.
set(CMAKE_C_FLAGS_INIT -fPIC)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

foreach(_wavemma_package hip hip-lang rocwmma hipblas hipsparselt)
  set(${_wavemma_package}_DIR "${CMAKE_CURRENT_LIST_DIR}/lib/cmake/${_wavemma_package}" CACHE PATH "")
endforeach()
list(PREPEND CMAKE_PREFIX_PATH "${CMAKE_CURRENT_LIST_DIR}")
list(PREPEND CMAKE_INCLUDE_PATH "${WAVEMMA_HEADERS}")

# CMake would find these out by compiling with ROCm.
set(CMAKE_HIP_COMPILER "${WAVEMMA_CXX}")
set(CMAKE_HIP_COMPILER_ID Clang)
set(CMAKE_HIP_COMPILER_VERSION 17.0.0)
set(CMAKE_HIP_COMPILER_FRONTEND_VARIANT GNU)
set(CMAKE_HIP_COMPILER_ID_RUN TRUE)
set(CMAKE_HIP_COMPILER_FORCED TRUE)
set(CMAKE_HIP_COMPILER_ROCM_ROOT "${CMAKE_CURRENT_LIST_DIR}")
set(CMAKE_HIP_PLATFORM amd)
set(CMAKE_HIP_STANDARD_COMPUTED_DEFAULT 17)
set(CMAKE_HIP_EXTENSIONS_COMPUTED_DEFAULT ON)
set(CMAKE_HIP_ARCHITECTURES ${_wavemma_target} CACHE STRING "")
set(CMAKE_HIP_LINK_EXECUTABLE
    "\"${CMAKE_CURRENT_LIST_DIR}/launcher\" ${_wavemma_target} - <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
