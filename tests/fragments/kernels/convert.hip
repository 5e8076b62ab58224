// Conversions of `count` values to T, from double and from float, and of as many codes from T.
#include <wavemma/types.hpp>

using namespace wavemma;

template <class T>
__device__ __forceinline__ void check(const double* values, int count, T* narrowed, const T* codes,
                                      double* widened) {
    for (int index = threadIdx.x; index < count; index += blockDim.x) {
        narrowed[4 * index] = convert<T>(values[index]);
        narrowed[4 * index + 1] = saturate<T>(values[index]);
        narrowed[4 * index + 2] = convert<T>(float(values[index]));
        narrowed[4 * index + 3] = saturate<T>(float(values[index]));
        widened[index] = convert<double>(codes[index]);
    }
}

#define CASE(index, T)                                                \
    extern "C" __global__ void case##index(                           \
        const double* values, int count, T* narrowed, const T* codes, \
        double* widened){check(values, count, narrowed, codes, widened);}
