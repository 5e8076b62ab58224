/* hipSPARSELt's interface, as wavemma's libhipsparselt serves it. docs/hipsparselt.md is the manual. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#if defined(__cplusplus)
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#endif
#else
#include "without_hip.h"
/* As cudaStream_t is. */
typedef struct CUstream_st* hipStream_t;
#endif

#if !defined(WAVEMMA_PROGRAM) && (defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)) && __has_include(<hipsparse/hipsparse.h>)
#include <hipsparse/hipsparse.h>
#else
typedef enum {
    HIPSPARSE_STATUS_SUCCESS = 0,
    HIPSPARSE_STATUS_NOT_INITIALIZED = 1,
    HIPSPARSE_STATUS_ALLOC_FAILED = 2,
    HIPSPARSE_STATUS_INVALID_VALUE = 3,
    HIPSPARSE_STATUS_ARCH_MISMATCH = 4,
    HIPSPARSE_STATUS_MAPPING_ERROR = 5,
    HIPSPARSE_STATUS_EXECUTION_FAILED = 6,
    HIPSPARSE_STATUS_INTERNAL_ERROR = 7,
    HIPSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED = 8,
    HIPSPARSE_STATUS_ZERO_PIVOT = 9,
    HIPSPARSE_STATUS_NOT_SUPPORTED = 10,
    HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES = 11
} hipsparseStatus_t;

typedef enum {
    HIPSPARSE_OPERATION_NON_TRANSPOSE = 0,
    HIPSPARSE_OPERATION_TRANSPOSE = 1,
    HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE = 2
} hipsparseOperation_t;

typedef enum {
    HIPSPARSE_ORDER_COLUMN = 1,
    HIPSPARSE_ORDER_COL = 1,
    HIPSPARSE_ORDER_ROW = 2
} hipsparseOrder_t;
#endif

#define hipsparseltVersionMajor 0
#define hipsparseltVersionMinor 2
#define hipsparseltVersionPatch 9

/* The caller allocates these. They own nothing, so they may be copied. */
typedef struct hipsparseLtHandle_t { uint8_t data[512] __attribute__((aligned(16))); } hipsparseLtHandle_t;
typedef struct hipsparseLtMatDescriptor_t { uint8_t data[512] __attribute__((aligned(16))); } hipsparseLtMatDescriptor_t;
typedef struct hipsparseLtMatmulDescriptor_t { uint8_t data[512] __attribute__((aligned(16))); } hipsparseLtMatmulDescriptor_t;
typedef struct hipsparseLtMatmulAlgSelection_t { uint8_t data[512] __attribute__((aligned(16))); } hipsparseLtMatmulAlgSelection_t;
typedef struct hipsparseLtMatmulPlan_t { uint8_t data[512] __attribute__((aligned(16))); } hipsparseLtMatmulPlan_t;

typedef enum {
    HIPSPARSELT_SPARSITY_50_PERCENT = 0
} hipsparseLtSparsity_t;

/* An int, and an int64_t of elements. A stride of 0 repeats one matrix. */
typedef enum {
    HIPSPARSELT_MAT_NUM_BATCHES = 0,
    HIPSPARSELT_MAT_BATCH_STRIDE = 1
} hipsparseLtMatDescAttribute_t;

typedef enum {
    HIPSPARSELT_COMPUTE_16F = 0,
    HIPSPARSELT_COMPUTE_32I = 1,
    HIPSPARSELT_COMPUTE_32F = 2,
    HIPSPARSELT_COMPUTE_TF32 = 3,
    HIPSPARSELT_COMPUTE_TF32_FAST = 4
} hipsparseLtComputetype_t;

/* A switch is an int, a number a float, and BIAS_STRIDE an int64_t. */
typedef enum {
    HIPSPARSELT_MATMUL_ACTIVATION_RELU = 0,
    HIPSPARSELT_MATMUL_ACTIVATION_RELU_UPPERBOUND = 1,
    HIPSPARSELT_MATMUL_ACTIVATION_RELU_THRESHOLD = 2,
    HIPSPARSELT_MATMUL_ACTIVATION_GELU = 3,
    HIPSPARSELT_MATMUL_ACTIVATION_GELU_SCALING = 4,
    HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING = 5,
    HIPSPARSELT_MATMUL_BETA_VECTOR_SCALING = 6,
    HIPSPARSELT_MATMUL_BIAS_STRIDE = 7,
    HIPSPARSELT_MATMUL_BIAS_POINTER = 8,
    HIPSPARSELT_MATMUL_ACTIVATION_ABS = 9,
    HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU = 10,
    HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU_ALPHA = 11,
    HIPSPARSELT_MATMUL_ACTIVATION_SIGMOID = 12,
    HIPSPARSELT_MATMUL_ACTIVATION_TANH = 13,
    HIPSPARSELT_MATMUL_ACTIVATION_TANH_ALPHA = 14,
    HIPSPARSELT_MATMUL_ACTIVATION_TANH_BETA = 15,
    HIPSPARSELT_MATMUL_BIAS_TYPE = 16,
    HIPSPARSELT_MATMUL_SPARSE_MAT_POINTER = 17,
    HIPSPARSELT_MATMUL_GATE_RESIDUAL_MAT_POINTER = 18,
    HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC = 19
} hipsparseLtMatmulDescAttribute_t;

typedef enum {
    HIPSPARSELT_MATMUL_ALG_DEFAULT = 0
} hipsparseLtMatmulAlg_t;

/* Each is an int. CONFIG_MAX_ID is the number of ids. */
typedef enum {
    HIPSPARSELT_MATMUL_ALG_CONFIG_ID = 0,
    HIPSPARSELT_MATMUL_ALG_CONFIG_MAX_ID = 1,
    HIPSPARSELT_MATMUL_SEARCH_ITERATIONS = 2,
    HIPSPARSELT_MATMUL_SPLIT_K = 3,
    HIPSPARSELT_MATMUL_SPLIT_K_MODE = 4,
    HIPSPARSELT_MATMUL_SPLIT_K_BUFFERS = 5
} hipsparseLtMatmulAlgAttribute_t;

typedef enum {
    HIPSPARSELT_PRUNE_SPMMA_TILE = 0,
    HIPSPARSELT_PRUNE_SPMMA_STRIP = 1
} hipsparseLtPruneAlg_t;

typedef enum {
    HIPSPARSELT_SPLIT_K_MODE_ONE_KERNEL = 0,
    HIPSPARSELT_SPLIT_K_MODE_TWO_KERNELS = 1
} hipsparseLtSplitKMode_t;

#if defined(__cplusplus)
extern "C" {
#endif

/* The library. The caller frees archName with free. */
void hipsparseLtInitialize(void);
hipsparseStatus_t hipsparseLtGetVersion(const hipsparseLtHandle_t* handle, int* version);
hipsparseStatus_t hipsparseLtGetProperty(hipLibraryPropertyType propertyType, int* value);
hipsparseStatus_t hipsparseLtGetGitRevision(hipsparseLtHandle_t handle, char* rev);
hipsparseStatus_t hipsparseLtGetArchName(char** archName);
hipsparseStatus_t hipsparseLtInit(hipsparseLtHandle_t* handle);
hipsparseStatus_t hipsparseLtDestroy(const hipsparseLtHandle_t* handle);

/* Matrices. Rows and columns are multiples of 8, or of 16 for a type of 8 bits. */
hipsparseStatus_t hipsparseLtDenseDescriptorInit(const hipsparseLtHandle_t* handle, hipsparseLtMatDescriptor_t* matDescr, int64_t rows, int64_t cols, int64_t ld, uint32_t alignment, hipDataType valueType, hipsparseOrder_t order);
hipsparseStatus_t hipsparseLtStructuredDescriptorInit(const hipsparseLtHandle_t* handle, hipsparseLtMatDescriptor_t* matDescr, int64_t rows, int64_t cols, int64_t ld, uint32_t alignment, hipDataType valueType, hipsparseOrder_t order, hipsparseLtSparsity_t sparsity);
hipsparseStatus_t hipsparseLtMatDescriptorDestroy(const hipsparseLtMatDescriptor_t* matDescr);
hipsparseStatus_t hipsparseLtMatDescSetAttribute(const hipsparseLtHandle_t* handle, hipsparseLtMatDescriptor_t* matDescr, hipsparseLtMatDescAttribute_t matAttribute, const void* data, size_t dataSize);
hipsparseStatus_t hipsparseLtMatDescGetAttribute(const hipsparseLtHandle_t* handle, const hipsparseLtMatDescriptor_t* matDescr, hipsparseLtMatDescAttribute_t matAttribute, void* data, size_t dataSize);

/* D = activation(alpha * op(A) * op(B) + beta * C + bias). One of A and B is structured. */
hipsparseStatus_t hipsparseLtMatmulDescriptorInit(const hipsparseLtHandle_t* handle, hipsparseLtMatmulDescriptor_t* matmulDescr, hipsparseOperation_t opA, hipsparseOperation_t opB, const hipsparseLtMatDescriptor_t* matA, const hipsparseLtMatDescriptor_t* matB, const hipsparseLtMatDescriptor_t* matC, const hipsparseLtMatDescriptor_t* matD, hipsparseLtComputetype_t computeType);
hipsparseStatus_t hipsparseLtMatmulDescSetAttribute(const hipsparseLtHandle_t* handle, hipsparseLtMatmulDescriptor_t* matmulDescr, hipsparseLtMatmulDescAttribute_t matmulAttribute, const void* data, size_t dataSize);
hipsparseStatus_t hipsparseLtMatmulDescGetAttribute(const hipsparseLtHandle_t* handle, const hipsparseLtMatmulDescriptor_t* matmulDescr, hipsparseLtMatmulDescAttribute_t matmulAttribute, void* data, size_t dataSize);

/* The choice of a kernel, and the plan. */
hipsparseStatus_t hipsparseLtMatmulAlgSelectionInit(const hipsparseLtHandle_t* handle, hipsparseLtMatmulAlgSelection_t* algSelection, const hipsparseLtMatmulDescriptor_t* matmulDescr, hipsparseLtMatmulAlg_t alg);
hipsparseStatus_t hipsparseLtMatmulAlgSelectionDestroy(const hipsparseLtMatmulAlgSelection_t* algSelection);
hipsparseStatus_t hipsparseLtMatmulAlgSetAttribute(const hipsparseLtHandle_t* handle, hipsparseLtMatmulAlgSelection_t* algSelection, hipsparseLtMatmulAlgAttribute_t attribute, const void* data, size_t dataSize);
hipsparseStatus_t hipsparseLtMatmulAlgGetAttribute(const hipsparseLtHandle_t* handle, const hipsparseLtMatmulAlgSelection_t* algSelection, hipsparseLtMatmulAlgAttribute_t attribute, void* data, size_t dataSize);
hipsparseStatus_t hipsparseLtMatmulPlanInit(const hipsparseLtHandle_t* handle, hipsparseLtMatmulPlan_t* plan, const hipsparseLtMatmulDescriptor_t* matmulDescr, const hipsparseLtMatmulAlgSelection_t* algSelection);
hipsparseStatus_t hipsparseLtMatmulPlanDestroy(const hipsparseLtMatmulPlan_t* plan);
hipsparseStatus_t hipsparseLtMatmulGetWorkspace(const hipsparseLtHandle_t* handle, const hipsparseLtMatmulPlan_t* plan, size_t* workspaceSize);

/* The structured operand is passed compressed. Alpha and beta are floats on the host. */
hipsparseStatus_t hipsparseLtMatmul(const hipsparseLtHandle_t* handle, const hipsparseLtMatmulPlan_t* plan, const void* alpha, const void* d_A, const void* d_B, const void* beta, const void* d_C, void* d_D, void* workspace, hipStream_t* streams, int32_t numStreams);
hipsparseStatus_t hipsparseLtMatmulSearch(const hipsparseLtHandle_t* handle, hipsparseLtMatmulPlan_t* plan, const void* alpha, const void* d_A, const void* d_B, const void* beta, const void* d_C, void* d_D, void* workspace, hipStream_t* streams, int32_t numStreams);

/* Pruning. d_in may be d_out. d_valid becomes 0 if the matrix is 2:4, and else 1. */
hipsparseStatus_t hipsparseLtSpMMAPrune(const hipsparseLtHandle_t* handle, const hipsparseLtMatmulDescriptor_t* matmulDescr, const void* d_in, void* d_out, hipsparseLtPruneAlg_t pruneAlg, hipStream_t stream);
hipsparseStatus_t hipsparseLtSpMMAPruneCheck(const hipsparseLtHandle_t* handle, const hipsparseLtMatmulDescriptor_t* matmulDescr, const void* d_in, int* d_valid, hipStream_t stream);
hipsparseStatus_t hipsparseLtSpMMAPrune2(const hipsparseLtHandle_t* handle, const hipsparseLtMatDescriptor_t* sparseMatDescr, int isSparseA, hipsparseOperation_t op, const void* d_in, void* d_out, hipsparseLtPruneAlg_t pruneAlg, hipStream_t stream);
hipsparseStatus_t hipsparseLtSpMMAPruneCheck2(const hipsparseLtHandle_t* handle, const hipsparseLtMatDescriptor_t* sparseMatDescr, int isSparseA, hipsparseOperation_t op, const void* d_in, int* d_valid, hipStream_t stream);

/* Compressing. It needs no d_compressBuffer. */
hipsparseStatus_t hipsparseLtSpMMACompressedSize(const hipsparseLtHandle_t* handle, const hipsparseLtMatmulPlan_t* plan, size_t* compressedSize, size_t* compressBufferSize);
hipsparseStatus_t hipsparseLtSpMMACompress(const hipsparseLtHandle_t* handle, const hipsparseLtMatmulPlan_t* plan, const void* d_dense, void* d_compressed, void* d_compressBuffer, hipStream_t stream);
hipsparseStatus_t hipsparseLtSpMMACompressedSize2(const hipsparseLtHandle_t* handle, const hipsparseLtMatDescriptor_t* sparseMatDescr, size_t* compressedSize, size_t* compressBufferSize);
hipsparseStatus_t hipsparseLtSpMMACompress2(const hipsparseLtHandle_t* handle, const hipsparseLtMatDescriptor_t* sparseMatDescr, int isSparseA, hipsparseOperation_t op, const void* d_dense, void* d_compressed, void* d_compressBuffer, hipStream_t stream);

/* wavemma's own: why this thread's last call to fail did so. The text lasts until the next does. */
const char* wavemmaSparseLtLastError(void);

#if defined(__cplusplus)
}
#endif

#if defined(WAVEMMA_PROGRAM)
#include <wavemma-internal/prelude/host/sparse_lt.hpp>
#endif
