# A project that was written for rocWMMA. Only the place that it is found in has changed:
#   cmake -B build -DCMAKE_PREFIX_PATH=<where wavemma is installed> -DGPU_TARGETS='gfx942;gfx1201'
cmake_minimum_required(VERSION 3.21)
project(scaled_gemm LANGUAGES CXX)

find_package(rocwmma 2.2 REQUIRED)

# Code objects for hipModuleLoad. With ROCm, list the file in a HIP target that links roc::rocwmma.
wavemma_add_kernels(scaled_gemm SOURCES scaled_gemm.hip)

add_executable(describe describe.cpp)
target_link_libraries(describe PRIVATE roc::rocwmma)
target_compile_definitions(describe PRIVATE "TARGETS=\"$<JOIN:${WAVEMMA_TARGETS}, >\"")
