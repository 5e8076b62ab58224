# find_package(rocwmma): wavemma, under rocWMMA's names.
include("${CMAKE_CURRENT_LIST_DIR}/../wavemma/wavemma-config.cmake")
set(rocwmma_INCLUDE_DIR "${wavemma_INCLUDE_DIR}")
set(rocwmma_INCLUDE_DIRS "${wavemma_INCLUDE_DIR}")
set(rocwmma_LIBRARIES roc::rocwmma)
include("${CMAKE_CURRENT_LIST_DIR}/../wavemma/cmake/RocwmmaTarget.cmake")
