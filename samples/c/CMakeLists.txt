cmake_minimum_required(VERSION 3.21)
project(samples_in_c LANGUAGES C)

find_package(libwavemma REQUIRED)
add_executable(linear linear.c)
target_link_libraries(linear PRIVATE wavemma::shared)
add_executable(linear_static linear.c)
target_link_libraries(linear_static PRIVATE wavemma::static)
