// Stands for hipBLAS and cuBLAS: the GEMMs that programs check their kernels against, as plain
// loops on the host.
#pragma once

#include <vector>

#include "../bf16.hpp"
#include "../fp16.hpp"
#include "../hip_headers/hipsparselt/without_hip.h"
#include "runtime.hpp"

struct hipblasContext {};
using hipblasHandle_t = hipblasContext*;
using hipblasHalf = unsigned short;
enum hipblasStatus_t {
    HIPBLAS_STATUS_SUCCESS,
    HIPBLAS_STATUS_NOT_INITIALIZED,
    HIPBLAS_STATUS_ALLOC_FAILED = 3,
    HIPBLAS_STATUS_INVALID_VALUE = 7,
    HIPBLAS_STATUS_ARCH_MISMATCH,
    HIPBLAS_STATUS_MAPPING_ERROR = 11,
    HIPBLAS_STATUS_EXECUTION_FAILED = 13,
    HIPBLAS_STATUS_INTERNAL_ERROR,
    HIPBLAS_STATUS_NOT_SUPPORTED
};
enum hipblasOperation_t { HIPBLAS_OP_N, HIPBLAS_OP_T, HIPBLAS_OP_C };
enum hipblasGemmAlgo_t { HIPBLAS_GEMM_DEFAULT };
enum hipblasMath_t { HIPBLAS_DEFAULT_MATH };
// Each is the type of alpha and beta, which older interfaces name in its place.
using hipblasComputeType_t = hipDataType;
constexpr hipDataType HIPBLAS_COMPUTE_16F = HIP_R_16F, HIPBLAS_COMPUTE_32F = HIP_R_32F,
                      HIPBLAS_COMPUTE_64F = HIP_R_64F, HIPBLAS_COMPUTE_32I = HIP_R_32I;
constexpr hipDataType HIPBLAS_R_16F = HIP_R_16F, HIPBLAS_R_16B = HIP_R_16BF,
                      HIPBLAS_R_32F = HIP_R_32F, HIPBLAS_R_64F = HIP_R_64F, HIPBLAS_R_8I = HIP_R_8I,
                      HIPBLAS_R_32I = HIP_R_32I;

namespace wavemma_host {

// Calls `use` with a number of `type`.
template <class Use>
auto with_type(hipDataType type, Use use) {
    return type == HIP_R_32F    ? use(0.0f)
           : type == HIP_R_64F  ? use(0.0)
           : type == HIP_R_16F  ? use(__half{})
           : type == HIP_R_16BF ? use(__hip_bfloat16{})
           : type == HIP_R_8I   ? use(int8_t{})
                                : use(0);
}

template <class Type>
Type copy_of(Type value);

// A column-major matrix on the device.
struct blas_matrix {
    const void* start;
    hipDataType type;
    size_t stride;
    bool is_transposed;

    // Calls visit(element, its index in a dense copy), and writes the elements back if it `changes`
    // them.
    template <class Visit>
    bool visit_all(size_t rows, size_t columns, bool changes, Visit visit) const {
        const size_t length = is_transposed ? columns : rows,
                     lines = is_transposed ? rows : columns;
        return stride >= length && with_type(type, [&](auto zero) {
                   std::vector<decltype(zero)> all(length * lines ? (lines - 1) * stride + length
                                                                  : 0);
                   const size_t bytes = all.size() * sizeof(zero);
                   if (hipMemcpyAsync(all.data(), start, bytes, hipMemcpyDeviceToHost))
                       return false;
                   for (size_t line = 0; line < lines; ++line)
                       for (size_t at = 0; at < length; ++at)
                           visit(all[line * stride + at],
                                 is_transposed ? at * rows + line : line * rows + at);
                   return !changes || !hipMemcpyAsync(const_cast<void*>(start), all.data(), bytes,
                                                      hipMemcpyHostToDevice);
               });
    }
};

}  // namespace wavemma_host

inline hipblasStatus_t hipblasCreate(hipblasHandle_t* handle) {
    return *handle = new hipblasContext, HIPBLAS_STATUS_SUCCESS;
}
inline hipblasStatus_t hipblasDestroy(hipblasHandle_t handle) {
    return delete handle, HIPBLAS_STATUS_SUCCESS;
}
inline hipblasStatus_t hipblasSetStream(hipblasHandle_t, hipStream_t) {
    return HIPBLAS_STATUS_SUCCESS;
}
inline hipblasStatus_t hipblasSetMathMode(hipblasHandle_t, hipblasMath_t) {
    return HIPBLAS_STATUS_SUCCESS;
}
inline const char* hipblasStatusToString(hipblasStatus_t status) {
    return status ? "invalid value" : "success";
}

// It accumulates in f64, whatever the type of the computation.
inline hipblasStatus_t hipblasGemmEx(hipblasHandle_t, hipblasOperation_t of_a,
                                     hipblasOperation_t of_b, int rows, int columns, int depth,
                                     const void* alpha, const void* a, hipDataType type_a,
                                     int stride_a, const void* b, hipDataType type_b, int stride_b,
                                     const void* beta, void* c, hipDataType type_c, int stride_c,
                                     hipblasComputeType_t computed,
                                     hipblasGemmAlgo_t = HIPBLAS_GEMM_DEFAULT) {
    using wavemma_host::blas_matrix;
    if ((rows | columns | depth | stride_a | stride_b | stride_c) < 0)
        return HIPBLAS_STATUS_INVALID_VALUE;
    const size_t height = size_t(rows), width = size_t(columns), inner = size_t(depth);
    std::vector<double> left(height * inner), right(inner * width), product(height * width);
    if (!blas_matrix{a, type_a, size_t(stride_a), of_a != HIPBLAS_OP_N}.visit_all(
            height, inner, false, [&](auto value, size_t at) { left[at] = double(value); }) ||
        !blas_matrix{b, type_b, size_t(stride_b), of_b != HIPBLAS_OP_N}.visit_all(
            inner, width, false, [&](auto value, size_t at) { right[at] = double(value); }))
        return HIPBLAS_STATUS_INVALID_VALUE;
    for (size_t column = 0; column < width; ++column)
        for (size_t step = 0; step < inner; ++step)
            for (size_t row = 0; row < height; ++row)
                product[column * height + row] +=
                    left[step * height + row] * right[column * inner + step];
    const auto scalar = [&](const void* value) {
        return wavemma_host::with_type(computed, [&](auto zero) {
            return double(*static_cast<const decltype(zero)*>(value));
        });
    };
    const double of_product = scalar(alpha), of_c = scalar(beta);
    const auto finish = [&](auto& value, size_t at) {
        value = wavemma::convert<decltype(wavemma_host::copy_of(value))>(
            of_product * product[at] + (of_c == 0 ? 0 : of_c * double(value)));
    };
    return blas_matrix{c, type_c, size_t(stride_c), false}.visit_all(height, width, true, finish)
               ? HIPBLAS_STATUS_SUCCESS
               : HIPBLAS_STATUS_INVALID_VALUE;
}

#define WAVEMMA_GEMM(name, Type, type)                                                           \
    inline hipblasStatus_t name(hipblasHandle_t handle, hipblasOperation_t of_a,                 \
                                hipblasOperation_t of_b, int rows, int columns, int depth,       \
                                const Type* alpha, const Type* a, int stride_a, const Type* b,   \
                                int stride_b, const Type* beta, Type* c, int stride_c) {         \
        return hipblasGemmEx(handle, of_a, of_b, rows, columns, depth, alpha, a, type, stride_a, \
                             b, type, stride_b, beta, c, type, stride_c, type);                  \
    }
WAVEMMA_GEMM(hipblasHgemm, hipblasHalf, HIP_R_16F)
WAVEMMA_GEMM(hipblasHgemm, __half, HIP_R_16F)
WAVEMMA_GEMM(hipblasSgemm, float, HIP_R_32F)
WAVEMMA_GEMM(hipblasDgemm, double, HIP_R_64F)
#undef WAVEMMA_GEMM
