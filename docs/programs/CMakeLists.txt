cmake_minimum_required(VERSION 3.21)
project(hgemm LANGUAGES CXX HIP)
find_package(rocwmma REQUIRED)

add_executable(hgemm hgemm.hip)
target_link_libraries(hgemm PRIVATE roc::rocwmma)

enable_testing()
add_test(NAME hgemm COMMAND hgemm 128)
