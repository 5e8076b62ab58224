// A hipBLASLt that multiplies in host memory, into the sum's type alone. With REAL_HEADERS it takes
// its declarations from AMD's header, so that the test holds our numbers to theirs.
#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef REAL_HEADERS
#define __HIP_PLATFORM_AMD__
#include <hipblaslt/hipblaslt.h>
#else
using hipblasLtHandle_t = void*;
using hipblasLtMatmulDesc_t = void*;
using hipblasLtMatrixLayout_t = void*;
using hipblasLtMatmulPreference_t = void*;
using hipStream_t = void*;
enum hipblasStatus_t { HIPBLAS_STATUS_SUCCESS, HIPBLAS_STATUS_NOT_SUPPORTED = 7 };
enum { HIPBLAS_OP_N = 111, HIPBLAS_OP_T };
enum hipblasComputeType_t {
    HIPBLAS_COMPUTE_32F = 2,
    HIPBLAS_COMPUTE_32F_FAST_TF32 = 6,
    HIPBLAS_COMPUTE_64F,
    HIPBLAS_COMPUTE_32I = 9
};
enum hipDataType {
    HIP_R_32F,
    HIP_R_64F,
    HIP_R_16F,
    HIP_R_8I,
    HIP_R_32I = 10,
    HIP_R_16BF = 14,
    HIP_R_8F_E4M3 = 28,
    HIP_R_8F_E5M2,
    HIP_R_8F_E4M3_FNUZ = 1000,
    HIP_R_8F_E5M2_FNUZ
};
enum hipblasLtMatmulDescAttributes_t { HIPBLASLT_MATMUL_DESC_TRANSA, HIPBLASLT_MATMUL_DESC_TRANSB };
enum hipblasLtMatrixLayoutAttribute_t {
    HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
    HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET
};
enum hipblasLtMatmulPreferenceAttributes_t { HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES = 1 };
struct hipblasLtMatmulAlgo_t {
    uint8_t data[16];
    size_t max_workspace_bytes;
};
struct hipblasLtMatmulHeuristicResult_t {
    hipblasLtMatmulAlgo_t algo;
    size_t workspaceSize;
    hipblasStatus_t state;
    float wavesCount;
    int reserved[4];
};
#endif

using status = hipblasStatus_t;
constexpr status success = HIPBLAS_STATUS_SUCCESS, refused = HIPBLAS_STATUS_NOT_SUPPORTED;

struct matrix {
    hipDataType type;
    int64_t rows, cols, stride, batch_stride = 0;
    int32_t batches = 1;
};
struct product {
    hipblasComputeType_t compute;
    hipDataType scale;
    int32_t operation_a = 0, operation_b = 0;
};

template <class T>
static T& as(const void* at) {
    return *(T*)at;
}

template <class T>
static status set(T& field, const void* value, size_t bytes) {
    return bytes == sizeof(T) ? (field = as<T>(value), success) : refused;
}

// The test's values are small integers, so none is subnormal or special.
static double normal(unsigned code, int bits, int mantissa, int bias) {
    const unsigned size = code & ((1 << (bits - 1)) - 1), one = 1 << mantissa;
    const double value = std::ldexp(one + size % one, int(size / one) - bias - mantissa);
    return size == 0 ? 0 : code == size ? value : -value;
}

static double read(hipDataType type, const void* first, int64_t index) {
    switch (type) {
        case HIP_R_64F:
            return (&as<double>(first))[index];
        case HIP_R_32F:
            return (&as<float>(first))[index];
        case HIP_R_32I:
            return (&as<int32_t>(first))[index];
        case HIP_R_8I:
            return (&as<int8_t>(first))[index];
        case HIP_R_16F:
            return normal((&as<uint16_t>(first))[index], 16, 10, 15);
        case HIP_R_16BF:
            return normal((&as<uint16_t>(first))[index], 16, 7, 127);
        case HIP_R_8F_E4M3:
            return normal((&as<uint8_t>(first))[index], 8, 3, 7);
        case HIP_R_8F_E5M2:
            return normal((&as<uint8_t>(first))[index], 8, 2, 15);
        case HIP_R_8F_E4M3_FNUZ:
            return normal((&as<uint8_t>(first))[index], 8, 3, 8);
        case HIP_R_8F_E5M2_FNUZ:
            return normal((&as<uint8_t>(first))[index], 8, 2, 16);
        default:
            return NAN;
    }
}

static double element(const matrix& of, const void* first, int32_t operation, int64_t batch,
                      int64_t row, int64_t col) {
    if (operation == HIPBLAS_OP_T) return element(of, first, HIPBLAS_OP_N, batch, col, row);
    if (operation != HIPBLAS_OP_N || row >= of.rows || col >= of.cols) return NAN;
    return read(of.type, first, batch * of.batch_stride + col * of.stride + row);
}

static bool sums_in(hipblasComputeType_t compute, hipDataType input, hipDataType sum) {
    if (compute == HIPBLAS_COMPUTE_32F_FAST_TF32) return input == HIP_R_32F && sum == input;
    if (compute == HIPBLAS_COMPUTE_32F) return sum == HIP_R_32F;
    return compute == HIPBLAS_COMPUTE_64F ? sum == HIP_R_64F
                                          : compute == HIPBLAS_COMPUTE_32I && sum == HIP_R_32I;
}

extern "C" {
status hipblasLtCreate(hipblasLtHandle_t* handle) { return *handle = new int, success; }
status hipblasLtDestroy(hipblasLtHandle_t handle) { return delete (int*)handle, success; }

status hipblasLtMatmulDescCreate(hipblasLtMatmulDesc_t* made, hipblasComputeType_t compute,
                                 hipDataType scale) {
    return *made = hipblasLtMatmulDesc_t(new product{compute, scale}), success;
}
status hipblasLtMatmulDescDestroy(hipblasLtMatmulDesc_t it) { return delete (product*)it, success; }
status hipblasLtMatmulDescSetAttribute(hipblasLtMatmulDesc_t it,
                                       hipblasLtMatmulDescAttributes_t key, const void* value,
                                       size_t bytes) {
    if (key == HIPBLASLT_MATMUL_DESC_TRANSA) return set(as<product>(it).operation_a, value, bytes);
    if (key == HIPBLASLT_MATMUL_DESC_TRANSB) return set(as<product>(it).operation_b, value, bytes);
    return refused;
}

status hipblasLtMatrixLayoutCreate(hipblasLtMatrixLayout_t* made, hipDataType type, uint64_t rows,
                                   uint64_t cols, int64_t stride) {
    *made = hipblasLtMatrixLayout_t(new matrix{type, int64_t(rows), int64_t(cols), stride});
    return success;
}
status hipblasLtMatrixLayoutDestroy(hipblasLtMatrixLayout_t it) {
    return delete (matrix*)it, success;
}
status hipblasLtMatrixLayoutSetAttribute(hipblasLtMatrixLayout_t it,
                                         hipblasLtMatrixLayoutAttribute_t key, const void* value,
                                         size_t bytes) {
    if (key == HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT)
        return set(as<matrix>(it).batches, value, bytes);
    if (key != HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET) return refused;
    return set(as<matrix>(it).batch_stride, value, bytes);
}

status hipblasLtMatmulPreferenceCreate(hipblasLtMatmulPreference_t* made) {
    return *made = hipblasLtMatmulPreference_t(new uint64_t{}), success;
}
status hipblasLtMatmulPreferenceDestroy(hipblasLtMatmulPreference_t it) {
    return delete (uint64_t*)it, success;
}
status hipblasLtMatmulPreferenceSetAttribute(hipblasLtMatmulPreference_t it,
                                             hipblasLtMatmulPreferenceAttributes_t key,
                                             const void* value, size_t bytes) {
    if (key != HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES) return refused;
    return set(as<uint64_t>(it), value, bytes);
}

// Offers three algorithms. The first is fast and writes nothing, and the second has failed.
status hipblasLtMatmulAlgoGetHeuristic(hipblasLtHandle_t, hipblasLtMatmulDesc_t what,
                                       hipblasLtMatrixLayout_t a, hipblasLtMatrixLayout_t,
                                       hipblasLtMatrixLayout_t, hipblasLtMatrixLayout_t d,
                                       hipblasLtMatmulPreference_t preference, int wanted,
                                       hipblasLtMatmulHeuristicResult_t* results, int* count) {
    const product& job = as<product>(what);
    if (as<matrix>(d).type != job.scale || !sums_in(job.compute, as<matrix>(a).type, job.scale))
        return refused;
    for (*count = 0; *count < 3 && *count < wanted; ++*count) {
        auto& result = results[*count];
        memset(result.algo.data, *count, sizeof(result.algo.data));
        result.algo.max_workspace_bytes = result.workspaceSize = as<uint64_t>(preference);
        result.state = *count == 1 ? refused : success;
        result.wavesCount = 1;
    }
    return success;
}

status hipblasLtMatmul(hipblasLtHandle_t, hipblasLtMatmulDesc_t what, const void* alpha,
                       const void* a, hipblasLtMatrixLayout_t layout_a, const void* b,
                       hipblasLtMatrixLayout_t layout_b, const void* beta, const void*,
                       hipblasLtMatrixLayout_t, void* d, hipblasLtMatrixLayout_t layout_d,
                       const hipblasLtMatmulAlgo_t* algorithm, void*, size_t workspace_bytes,
                       hipStream_t) {
    const product& job = as<product>(what);
    const matrix &of_a = as<matrix>(layout_a), &of_b = as<matrix>(layout_b),
                 &of_d = as<matrix>(layout_d);
    if (algorithm->data[15] == 0) return success;
    if (algorithm->data[15] != 2 || algorithm->max_workspace_bytes != workspace_bytes ||
        read(job.scale, beta, 0) != 0)
        return refused;
    const int64_t depth = job.operation_a == HIPBLAS_OP_N ? of_a.cols : of_a.rows;
    for (int64_t index = 0; index < of_d.batches * of_d.rows * of_d.cols; ++index) {
        const int64_t row = index % of_d.rows, col = index / of_d.rows % of_d.cols,
                      batch = index / of_d.rows / of_d.cols;
        double sum = 0;
        for (int64_t k = 0; k < depth; ++k)
            sum += element(of_a, a, job.operation_a, batch, row, k) *
                   element(of_b, b, job.operation_b, batch, k, col);
        sum *= read(job.scale, alpha, 0);
        const int64_t at = batch * of_d.batch_stride + col * of_d.stride + row;
        if (of_d.type == HIP_R_64F) (&as<double>(d))[at] = sum;
        if (of_d.type == HIP_R_32F) (&as<float>(d))[at] = float(sum);
        if (of_d.type == HIP_R_32I) (&as<int32_t>(d))[at] = int32_t(sum);
    }
    return success;
}
}
