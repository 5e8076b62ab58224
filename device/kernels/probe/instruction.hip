// Issues one instruction on raw registers: 32 words a lane for each of A, B, C and the scales.
#include <wavemma/wavemma.hpp>

template <int Wrapper>
__device__ __forceinline__ void issue(const unsigned* in, unsigned* out) {
    const unsigned* own = in + 32 * wavemma::lane_id();
    constexpr int next = 32 * 64;
    wavemma::detail::instruction<Wrapper>::issue(out + 32 * wavemma::lane_id(), own, own + next,
                                                 own + 2 * next, own + 3 * next, own + 4 * next);
}

#define CASE(index) \
    extern "C"      \
        __global__ void case##index(const unsigned* in, unsigned* out){issue<index>(in, out);}
