// Stands for <cuda_pipeline.h>, and for the pipelines of one thread in <cuda/pipeline>.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include <wavemma/detail/config.hpp>

// Off the emulator the copy is made at once, which every wait allows.
WAVEMMA_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes,
                                            size_t zeros = 0) {
#if defined(WAVEMMA_EMULATOR)
    wavemma_emulator::start_copy(to, from, unsigned(bytes), unsigned(bytes - zeros));
#else
    memcpy(to, from, bytes - zeros);
    memset(static_cast<char*>(to) + (bytes - zeros), 0, zeros);
#endif
}

WAVEMMA_DEVICE void __pipeline_commit() {
#if defined(WAVEMMA_EMULATOR)
    wavemma_emulator::commit_copies();
#endif
}

WAVEMMA_DEVICE void __pipeline_wait_prior([[maybe_unused]] size_t pending) {
#if defined(WAVEMMA_EMULATOR)
    wavemma_emulator::wait_for_copies(unsigned(pending));
#endif
}

namespace cuda {

enum thread_scope { thread_scope_thread };

template <size_t Alignment>
struct aligned_size_t {
    size_t value;

    constexpr explicit aligned_size_t(size_t bytes) : value(bytes) {}
    constexpr operator size_t() const { return value; }
};

template <thread_scope Scope>
struct pipeline {
    unsigned pending = 0;

    WAVEMMA_DEVICE void producer_acquire() {}
    WAVEMMA_DEVICE void producer_commit() { __pipeline_commit(), ++pending; }
    WAVEMMA_DEVICE void consumer_wait() { __pipeline_wait_prior(pending > 0 ? --pending : 0); }
    WAVEMMA_DEVICE void consumer_release() {}
};

WAVEMMA_DEVICE pipeline<thread_scope_thread> make_pipeline() { return {}; }

template <unsigned Pending>
WAVEMMA_DEVICE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>& stages) {
    __pipeline_wait_prior(stages.pending = min(stages.pending, Pending));
}

WAVEMMA_DEVICE void memcpy_async(void* to, const void* from, size_t bytes,
                                 pipeline<thread_scope_thread>&) {
    const size_t all = size_t(to) | size_t(from) | bytes | 16, width = all & -all;
    if (width < 4) return void(memcpy(to, from, bytes));
    for (size_t done = 0; done < bytes; done += width)
        __pipeline_memcpy_async(static_cast<char*>(to) + done,
                                static_cast<const char*>(from) + done, width);
}

}  // namespace cuda

#include <wavemma/detail/restore_macros.hpp>
