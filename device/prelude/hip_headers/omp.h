// hipcc comes with this header. With OpenMP off its pragmas do nothing, and there is one thread.
#pragma once

#if defined(_OPENMP)
#include_next <omp.h>
#else
#include <chrono>

inline int omp_get_thread_num() { return 0; }
inline int omp_get_num_threads() { return 1; }
inline int omp_get_max_threads() { return 1; }
inline int omp_get_num_procs() { return 1; }
inline void omp_set_num_threads(int) {}
inline void omp_set_dynamic(int) {}

inline double omp_get_wtime() {
    using namespace std::chrono;
    return duration<double>(steady_clock::now().time_since_epoch()).count();
}
#endif
