# Stands for the packages of HIP, rocWMMA, hipBLAS and hipSPARSELt. The emulator's compiler brings all their headers.
foreach(name hip::host hip::device hip::amdhip64 hip-lang::host hip-lang::device roc::rocwmma roc::hipblas
             roc::hipsparselt)
  if(NOT TARGET ${name})
    add_library(${name} INTERFACE IMPORTED)
  endif()
endforeach()
set(HIP_PLATFORM amd)
set(hip_LIBRARIES hip::host hip::device)
set(rocwmma_LIBRARIES roc::rocwmma)
set(rocwmma_INCLUDE_DIR "${WAVEMMA_HEADERS}")
set(rocwmma_INCLUDE_DIRS "${WAVEMMA_HEADERS}")
