# The installed package, under both of its names, and CPack's archive of it.
include(CMakePackageConfigHelpers)

set(package_folder share/cmake/wavemma)
install(DIRECTORY device/include/ cmake-compat/include/ DESTINATION include)
install(DIRECTORY device/prelude DESTINATION include/wavemma-internal)
install(FILES cmake-compat/processors.tsv DESTINATION ${package_folder})
install(DIRECTORY cmake-compat/cmake DESTINATION ${package_folder}
        PATTERN Install.cmake EXCLUDE PATTERN "*-config.cmake" EXCLUDE)
install(FILES LICENSE DESTINATION share/doc/wavemma)

file(STRINGS cmake-compat/include/rocwmma/rocwmma-version.hpp numbers REGEX "^#define ROCWMMA_VERSION_")
list(TRANSFORM numbers REPLACE ".* " "")
list(JOIN numbers . rocwmma_VERSION)
# The drop-in has the 1.x names too, so any request up to its own version is met.
set(rocwmma_compatibility AnyNewerVersion)
set(wavemma_compatibility SameMinorVersion)
foreach(package wavemma rocwmma)
  set(version_file ${PROJECT_BINARY_DIR}/${package}-config-version.cmake)
  write_basic_package_version_file(${version_file} VERSION ${${package}_VERSION}
                                   COMPATIBILITY ${${package}_compatibility} ARCH_INDEPENDENT)
  install(FILES cmake-compat/cmake/${package}-config.cmake ${version_file} DESTINATION share/cmake/${package})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ CACHE STRING "The kinds of package that cpack makes")
  set(CPACK_SYSTEM_NAME noarch)
  set(CPACK_PACKAGE_CONTACT "wavemma's maintainers")
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
  set(CPACK_RPM_PACKAGE_ARCHITECTURE noarch)
  include(CPack)
endif()
