# wavemma_add_kernels(<name> SOURCES <file>... [REQUIRES <capability>] [OPTIONS <flag>...])
#
# Adds the target <name>_kernels. It compiles each file for each of WAVEMMA_TARGETS, or for those
# with the capability, to <name>/<file's stem>.<target>.co in the current binary folder, and its
# WAVEMMA_OBJECTS property lists those files. It needs neither ROCm nor CMake's HIP language.
function(wavemma_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" REQUIRES "SOURCES;OPTIONS")
  if(NOT given_SOURCES OR given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "wavemma_add_kernels takes a name, SOURCES, and optionally REQUIRES and OPTIONS")
  endif()
  get_property(refusal GLOBAL PROPERTY WAVEMMA_UNKNOWN_TARGET)
  if(refusal)
    message(FATAL_ERROR "${refusal}")
  endif()
  set(targets ${WAVEMMA_TARGETS})
  if(given_REQUIRES)
    wavemma_targets_with(targets ${given_REQUIRES})
  endif()
  set(emit object)
  if(BUILD_OFFLOAD_COMPRESS AND WAVEMMA_CAN_COMPRESS)
    set(emit compressed)
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(objects "")
  set(listings "")
  foreach(source IN LISTS given_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM LAST_ONLY stem)
    foreach(target IN LISTS targets)
      string(REPLACE ":" "_" label ${target})
      set(output ${folder}/${stem}.${label})
      _wavemma_add_rule(${output}.co ${source} ${target} ${emit} ${given_OPTIONS})
      list(APPEND objects ${output}.co)
      if(ROCWMMA_BUILD_ASSEMBLY)
        set(listing ${output}.s)
        if(target MATCHES "^sm_")
          set(listing ${output}.ptx)
        endif()
        _wavemma_add_rule(${listing} ${source} ${target} assembly ${given_OPTIONS})
        list(APPEND listings ${listing})
      endif()
    endforeach()
  endforeach()
  file(MAKE_DIRECTORY ${folder})
  add_custom_target(${name}_kernels ALL DEPENDS ${objects} ${listings})
  set_target_properties(${name}_kernels PROPERTIES WAVEMMA_OBJECTS "${objects}")
endfunction()

function(_wavemma_add_rule output source target emit)
  _wavemma_compile_command(command ${target} ${emit})
  if(NOT command)
    message(FATAL_ERROR "wavemma: no compiler for ${target}. AMD's targets need ROCm, or clang-22 and "
                        "lld-22 (WAVEMMA_CLANG); NVIDIA's need nvcc (WAVEMMA_NVCC).")
  endif()
  cmake_path(GET output FILENAME file)
  string(REPLACE " " "\\ " rule "${output}")
  if(target MATCHES "^sm_")
    set(list_headers -MD -MT ${rule} -MF ${output}.d)
  else()
    # clang's driver drops -MD when it compiles device code alone.
    set(list_headers -Xclang -dependency-file -Xclang ${output}.d -Xclang -MT -Xclang ${rule})
  endif()
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${command} ${ARGN} ${source} -o ${output} ${list_headers}
    DEPENDS ${source}
    DEPFILE ${output}.d
    COMMENT "Compiling ${file}"
    VERBATIM)
endfunction()
