# The tests of both libraries, built against their installed packages. With the emulator's toolchain
# file, that of libhipsparselt is a whole program.
cmake_minimum_required(VERSION 3.21)
project(tests LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(hipsparselt REQUIRED)
add_executable(hipsparselt hipsparselt/main.cpp)
target_link_libraries(hipsparselt PRIVATE roc::hipsparselt pthread)

if(NOT CMAKE_TOOLCHAIN_FILE)
  find_package(libwavemma REQUIRED)
  target_link_libraries(hipsparselt PRIVATE wavemma::shared)
  add_executable(wavemma wavemma.c)
  target_link_libraries(wavemma PRIVATE wavemma::shared m pthread)
endif()
