# Builds libwavemma and libhipsparselt with cargo, and installs them. docs/c.md is the manual.
cmake_minimum_required(VERSION 3.21)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
file(STRINGS ${root}/Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(libwavemma VERSION ${version} LANGUAGES C)

option(WAVEMMA_HIPSPARSELT "Install libhipsparselt too" ON)
set(WAVEMMA_CARGO_PROFILE release CACHE STRING "The profile that cargo builds with")
set(WAVEMMA_CARGO_TARGET_DIR ${PROJECT_BINARY_DIR}/cargo CACHE PATH "Where cargo builds")
find_program(WAVEMMA_CARGO cargo HINTS $ENV{HOME}/.cargo/bin REQUIRED)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_custom_target(
  libraries ALL
  COMMAND ${WAVEMMA_CARGO} build --locked --profile ${WAVEMMA_CARGO_PROFILE}
          --target-dir ${WAVEMMA_CARGO_TARGET_DIR} --package wavemma-c --package wavemma-hipsparselt
  WORKING_DIRECTORY ${root}
  USES_TERMINAL VERBATIM)
string(REGEX REPLACE "^dev$" debug built ${WAVEMMA_CARGO_PROFILE})
set(built ${WAVEMMA_CARGO_TARGET_DIR}/${built})

# What Rust's standard library needs of the system.
set(system_libraries m dl pthread)
list(JOIN system_libraries " -l" system_flags)
file(RELATIVE_PATH includes_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# Installs lib${library}, its pkg-config file, and a CMake package with a target for each kind of it.
function(install_library library package package_version shared_target static_target description)
  set(own ${PROJECT_BINARY_DIR}/${package})
  configure_file(cmake/config.cmake.in ${own}/${package}-config.cmake @ONLY)
  configure_file(cmake/library.pc.in ${own}/${library}.pc @ONLY)
  write_basic_package_version_file(${own}/${package}-config-version.cmake VERSION ${package_version}
                                   COMPATIBILITY SameMajorVersion)
  file(CREATE_LINK lib${library}.so.0 ${own}/lib${library}.so SYMBOLIC)
  install(PROGRAMS ${built}/lib${library}.so TYPE LIB RENAME lib${library}.so.0)
  install(FILES ${own}/lib${library}.so ${built}/lib${library}.a TYPE LIB)
  install(FILES ${own}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  install(FILES ${own}/${package}-config.cmake ${own}/${package}-config-version.cmake
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/${package})
endfunction()

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES ${root}/LICENSE TYPE DOC)
install_library(wavemma libwavemma ${PROJECT_VERSION} wavemma::shared wavemma::static
                "Dense, 2:4, grouped and quantised products for GPUs and the CPU")

if(WAVEMMA_HIPSPARSELT)
  set(headers ${root}/device/prelude/hip_headers/hipsparselt)
  file(STRINGS ${headers}/hipsparselt.h numbers REGEX "^#define hipsparseltVersion")
  list(TRANSFORM numbers REPLACE ".* " "")
  list(JOIN numbers . interface_version)
  install(DIRECTORY ${headers} TYPE INCLUDE)
  install_library(hipsparselt hipsparselt ${interface_version} roc::hipsparselt roc::hipsparselt_static
                  "The interface of hipSPARSELt, on wavemma")
endif()
