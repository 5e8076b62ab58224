# ROCWMMA_BUILD_TESTS: on each target, the drop-in's types are right and its calls compile cleanly.
# The tests that run kernels need the emulator, and so cargo.
foreach(target IN LISTS WAVEMMA_TARGETS)
  _wavemma_compile_command(command ${target} object)
  if(NOT command OR target MATCHES "^sm_")
    message(STATUS "wavemma: no test for ${target}, since they need a clang for AMD's GPUs")
    continue()
  endif()
  string(REPLACE ":" "_" label ${target})
  add_test(NAME surface.${label}
           COMMAND ${command} -Wall -Wextra -Werror ${CMAKE_CURRENT_SOURCE_DIR}/surface.hip -o surface.${label}.co)
endforeach()
