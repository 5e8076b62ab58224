# ROCWMMA_BUILD_SAMPLES: each sample's kernels, compiled for GPU_TARGETS. Cargo builds their drivers.
file(GLOB kernels */*.hip)
wavemma_add_kernels(wavemma_samples SOURCES ${kernels})
