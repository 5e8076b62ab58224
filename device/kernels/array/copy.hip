// Copies `count` elements from one set of strides to another. Launch: any grid along x.
#include <wavemma/wavemma.hpp>

using From = FROM_TYPE;
using To = TO_TYPE;

// The finest axis is first, and strides count bytes. src/array/copy.rs declares the same.
struct walks {
    struct {
        size_t size;
        long long from, to;
    } along[16];
};

template <class T>
__device__ __forceinline__ void put(T& to, const T& from) {
    to = from;
}

template <class T, class U>
__device__ __forceinline__ void put(T& to, const U& from) {
    to = wavemma::convert<T>(from);
}

extern "C" __global__ void copy(const char* from, char* to, size_t count,
                                const __grid_constant__ walks axes) {
    const size_t threads = size_t(gridDim.x) * blockDim.x;
    for (size_t at = size_t(blockIdx.x) * blockDim.x + threadIdx.x; at < count; at += threads) {
        const char* source = from;
        char* place = to;
        for (size_t rest = at, axis = 0; rest > 0; rest /= axes.along[axis++].size) {
            const long long index = rest % axes.along[axis].size;
            source += index * axes.along[axis].from;
            place += index * axes.along[axis].to;
        }
        put(*reinterpret_cast<To*>(place), *reinterpret_cast<const From*>(source));
    }
}
