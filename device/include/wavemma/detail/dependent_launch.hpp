// Programmatic dependent launch: from sm_90 on, a kernel may start before the one ahead of it in
// its stream has ended. Elsewhere these do nothing.
#pragma once

#include "hide_macros.hpp"

#include "config.hpp"

namespace wavemma::detail {

// A kernel that is launched to start early calls this before it touches global memory.
WAVEMMA_DEVICE void wait_for_earlier_kernels() {
#if WAVEMMA_INLINE_PTX && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// The next kernel may start once a thread of every block has called this, or has ended.
WAVEMMA_DEVICE void let_next_kernel_start() {
#if WAVEMMA_INLINE_PTX && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Both. In this order, at most one kernel waits on the multiprocessors.
WAVEMMA_DEVICE void take_over_stream() {
    wait_for_earlier_kernels();
    let_next_kernel_start();
}

}  // namespace wavemma::detail

#include "restore_macros.hpp"
