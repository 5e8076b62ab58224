# wavemma::wavemma, under the name that rocWMMA gives its target.
if(NOT TARGET roc::rocwmma)
  add_library(roc::rocwmma INTERFACE IMPORTED GLOBAL)
  # Programs count on rocWMMA's target to bring HIP's, which they find themselves.
  target_link_libraries(roc::rocwmma INTERFACE wavemma::wavemma
                        $<TARGET_NAME_IF_EXISTS:hip::device> $<TARGET_NAME_IF_EXISTS:hip::host>)
endif()
