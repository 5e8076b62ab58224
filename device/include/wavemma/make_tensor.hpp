// Host code's way to a kernel's `tensor` argument, for programs that hipcc or nvcc builds.
#pragma once

#if defined(__CUDACC__) && !defined(WAVEMMA_EMULATOR) && !defined(WAVEMMA_HAS_RUNTIME)
#define WAVEMMA_ENCODES_MAPS
#include <cudaTypedefs.h>

namespace wavemma::detail {

// It stands before macros are hidden, since with per-thread default streams this call is one.
inline void* map_encoder() {
    void* entry = nullptr;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &entry, 12000, cudaEnableDefault);
    return entry;
}

}  // namespace wavemma::detail
#endif

#include "detail/hide_macros.hpp"

#include "tile/tensor.hpp"

namespace wavemma {
namespace detail {

#if defined(WAVEMMA_ENCODES_MAPS)
// False where the current device has no TMA, or the driver refuses the tensor.
template <class Type>
bool encode_map(unsigned long long (&map)[16], const tensor<Type>& of, unsigned lines) {
    static const auto encode = reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(map_encoder());
    constexpr auto element = sizeof(Type) == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                             : sizeof(Type) == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                             : sizeof(Type) == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32
                                                 : CU_TENSOR_MAP_DATA_TYPE_UINT64;
    const cuuint64_t extents[] = {cuuint64_t(of.cols), cuuint64_t(of.rows), cuuint64_t(of.batches)};
    const cuuint64_t strides[] = {of.stride * sizeof(Type), of.batch_stride * sizeof(Type)};
    const cuuint32_t box[] = {128 / sizeof(Type), lines, 1}, every_element[] = {1, 1, 1};
    // Wide fetches cost time where rows straddle lines of cache.
    const auto fetch = strides[0] % 128 == 0 ? CU_TENSOR_MAP_L2_PROMOTION_L2_256B
                                             : CU_TENSOR_MAP_L2_PROMOTION_L2_128B;
    return encode &&
           encode(reinterpret_cast<CUtensorMap*>(map), element, 3,
                  const_cast<without_const<Type>*>(of.data), extents, strides, box, every_element,
                  CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, fetch,
                  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
}
#endif

}  // namespace detail

// Row-major matrices in device memory. Strides are in elements.
template <class Type>
tensor<Type> make_tensor(Type* data, int batches, int rows, int cols, size_t batch_stride,
                         size_t stride) {
    tensor<Type> it{{},   {},   data,    stride, batches > 1 ? batch_stride : 0,
                    rows, cols, batches, 0,      {}};
#if defined(WAVEMMA_ENCODES_MAPS)
    it.has_maps = it.is_aligned() && detail::encode_map(it.load_map, it, it.load_lines) &&
                  detail::encode_map(it.store_map, it, it.store_lines);
#endif
    return it;
}

template <class Type>
tensor<Type> make_tensor(Type* data, int batches, int rows, int cols) {
    return make_tensor(data, batches, rows, cols, size_t(rows) * size_t(cols), size_t(cols));
}

}  // namespace wavemma

#include "detail/restore_macros.hpp"
