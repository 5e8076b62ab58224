// Bad input gives the status that hipSPARSELt documents, and writes nothing.
#pragma once

#include "products.hpp"

#define INVALID(call) CHECK((call) == HIPSPARSE_STATUS_INVALID_VALUE)
#define UNSUPPORTED(call) CHECK((call) == HIPSPARSE_STATUS_NOT_SUPPORTED)

// A value that its enum does not name.
template <class Enum>
Enum wrong() {
    const int number = 77;
    Enum value;
    memcpy(&value, &number, sizeof(value));
    return value;
}

template <class Object>
Object garbage() {
    Object object;
    memset(static_cast<void*>(&object), 0x5A, sizeof(object));
    return object;
}

inline void check_library(const hipsparseLtHandle_t* handle) {
    int version, minor;
    char revision[16];
    hipsparseLtInitialize();
    OK(hipsparseLtGetVersion(handle, &version));
    OK(hipsparseLtGetProperty(HIP_LIBRARY_MINOR_VERSION, &minor));
    CHECK(version == hipsparseltVersionMajor * 100000 + minor * 100 + hipsparseltVersionPatch &&
          minor == hipsparseltVersionMinor);
    OK(hipsparseLtGetGitRevision(*handle, revision));
    CHECK(!strcmp(revision, "wavemma"));
    INVALID(hipsparseLtGetGitRevision(*handle, nullptr));
    INVALID(hipsparseLtGetProperty(wrong<hipLibraryPropertyType>(), &minor));
    INVALID(hipsparseLtGetArchName(nullptr));

    auto other = garbage<hipsparseLtHandle_t>();
    INVALID(hipsparseLtInit(nullptr));
    INVALID(hipsparseLtDestroy(&other));
    CHECK(strstr(wavemmaSparseLtLastError(), "not initialised"));
    OK(hipsparseLtDestroy(nullptr));
    OK(hipsparseLtInit(&other));
    OK(hipsparseLtDestroy(&other));
    INVALID(hipsparseLtGetVersion(&other, &version));

    // The older header's structs are larger, and have no alignment. Nothing past the newer size is
    // touched.
    Bytes room(11024 + 1, poison);
    auto* const unaligned = reinterpret_cast<hipsparseLtMatDescriptor_t*>(room.data() + 1);
    OK(hipsparseLtDenseDescriptorInit(handle, unaligned, 8, 8, 8, 16, HIP_R_16F,
                                      HIPSPARSE_ORDER_COL));
    OK(hipsparseLtMatDescriptorDestroy(unaligned));
    CHECK(Bytes(room.begin() + 513, room.end()) == Bytes(11024 - 512, poison));
}

inline void check_matrix_misuse(const hipsparseLtHandle_t* handle) {
    const auto untouched = garbage<hipsparseLtMatDescriptor_t>();
    auto matrix = untouched;
    const auto dense = [&](int64_t rows, int64_t cols, int64_t ld, uint32_t alignment = 16,
                           hipDataType type = HIP_R_16F,
                           hipsparseOrder_t order = HIPSPARSE_ORDER_COL) {
        return hipsparseLtDenseDescriptorInit(handle, &matrix, rows, cols, ld, alignment, type,
                                              order);
    };
    INVALID(hipsparseLtDenseDescriptorInit(nullptr, &matrix, 8, 8, 8, 16, HIP_R_16F,
                                           HIPSPARSE_ORDER_COL));
    INVALID(hipsparseLtDenseDescriptorInit(handle, nullptr, 8, 8, 8, 16, HIP_R_16F,
                                           HIPSPARSE_ORDER_COL));
    INVALID(dense(0, 8, 8));
    INVALID(dense(8, -8, 8));
    INVALID(dense(16, 8, 8));
    INVALID(dense(1ll << 40, 1ll << 40, 1ll << 40));
    INVALID(dense(8, 8, 8, 16, HIP_R_16F, wrong<hipsparseOrder_t>()));
    UNSUPPORTED(dense(6, 8, 8));
    UNSUPPORTED(dense(16, 8, 16, 16, HIP_R_8I));
    UNSUPPORTED(dense(8, 8, 8, 17));
    UNSUPPORTED(dense(8, 8, 8, 16, HIP_R_64F));
    UNSUPPORTED(hipsparseLtStructuredDescriptorInit(handle, &matrix, 8, 8, 8, 16, HIP_R_32F,
                                                    HIPSPARSE_ORDER_COL,
                                                    HIPSPARSELT_SPARSITY_50_PERCENT));
    INVALID(hipsparseLtStructuredDescriptorInit(handle, &matrix, 8, 8, 8, 16, HIP_R_16F,
                                                HIPSPARSE_ORDER_COL,
                                                wrong<hipsparseLtSparsity_t>()));
    int count = 0;
    INVALID(hipsparseLtMatDescGetAttribute(handle, &matrix, HIPSPARSELT_MAT_NUM_BATCHES, &count,
                                           sizeof(count)));
    CHECK(!memcmp(&matrix, &untouched, sizeof(matrix)));
    CHECK(dense(8, 8, 9) ==
          (is_on_nvidia() ? HIPSPARSE_STATUS_NOT_SUPPORTED : HIPSPARSE_STATUS_SUCCESS));

    OK(dense(8, 8, 8));
    int64_t stride = 63;
    INVALID(hipsparseLtMatDescSetAttribute(handle, &matrix, HIPSPARSELT_MAT_NUM_BATCHES, &count,
                                           sizeof(count)));
    INVALID(hipsparseLtMatDescSetAttribute(handle, &matrix, HIPSPARSELT_MAT_NUM_BATCHES, nullptr,
                                           sizeof(count)));
    INVALID(hipsparseLtMatDescSetAttribute(handle, &matrix, HIPSPARSELT_MAT_NUM_BATCHES, &stride,
                                           sizeof(stride)));
    INVALID(hipsparseLtMatDescSetAttribute(handle, &matrix, HIPSPARSELT_MAT_BATCH_STRIDE, &stride,
                                           sizeof(stride)));
    INVALID(hipsparseLtMatDescSetAttribute(handle, &matrix, wrong<hipsparseLtMatDescAttribute_t>(),
                                           &count, sizeof(count)));
    INVALID(hipsparseLtMatDescGetAttribute(handle, &matrix, HIPSPARSELT_MAT_BATCH_STRIDE, &count,
                                           sizeof(count)));
    const hipsparseLtMatDescriptor_t copy = matrix;
    OK(hipsparseLtMatDescriptorDestroy(&matrix));
    INVALID(hipsparseLtMatDescriptorDestroy(nullptr));
    INVALID(hipsparseLtMatDescGetAttribute(handle, &matrix, HIPSPARSELT_MAT_BATCH_STRIDE, &stride,
                                           sizeof(stride)));
    OK(hipsparseLtMatDescGetAttribute(handle, &copy, HIPSPARSELT_MAT_BATCH_STRIDE, &stride,
                                      sizeof(stride)));
    CHECK(stride == 64);
}

inline void check_product_misuse(const hipsparseLtHandle_t* handle) {
    hipsparseLtMatDescriptor_t sparse, dense, wider, by_rows, of_bf16, sparse_i8, dense_i8;
    const Matrices square = Matrices(f16, 16, 16, false).fill_small(0);
    square.describe(handle, &sparse, true), square.describe(handle, &dense, false);
    Matrices(f16, 16, 24, false).describe(handle, &wider, false);
    Matrices(f16, 16, 16, true).describe(handle, &by_rows, false);
    Matrices(bf16, 16, 16, false).describe(handle, &of_bf16, false);
    Matrices(i8, 16, 16, false).describe(handle, &sparse_i8, true),
        Matrices(i8, 16, 16, false).describe(handle, &dense_i8, false);
    hipsparseLtMatmulDescriptor_t product;
    using Matrix = const hipsparseLtMatDescriptor_t*;
    const auto plain = HIPSPARSE_OPERATION_NON_TRANSPOSE;
    const auto describe = [&](Matrix a, Matrix b, Matrix c, Matrix d,
                              hipsparseLtComputetype_t compute = HIPSPARSELT_COMPUTE_32F,
                              hipsparseOperation_t op = HIPSPARSE_OPERATION_NON_TRANSPOSE) {
        return hipsparseLtMatmulDescriptorInit(handle, &product, op, plain, a, b, c, d, compute);
    };
    INVALID(describe(&sparse, nullptr, &dense, &dense));
    INVALID(describe(&sparse, reinterpret_cast<Matrix>(handle), &dense, &dense));
    INVALID(describe(&sparse, &wider, &dense, &dense));
    INVALID(describe(&sparse, &dense, &sparse, &dense));
    INVALID(describe(&sparse, &dense, &by_rows, &dense));
    INVALID(describe(&sparse, &dense, &dense, &dense, wrong<hipsparseLtComputetype_t>()));
    INVALID(describe(&sparse, &dense, &dense, &dense, HIPSPARSELT_COMPUTE_32F,
                     HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE));
    UNSUPPORTED(describe(&sparse, &sparse, &dense, &dense));
    UNSUPPORTED(describe(&dense, &dense, &dense, &dense));
    UNSUPPORTED(describe(&sparse, &of_bf16, &dense, &dense));
    UNSUPPORTED(describe(&sparse, &dense, &dense, &dense, HIPSPARSELT_COMPUTE_32I));

    int number = 1;
    const int64_t short_stride = 8;
    OK(describe(&sparse_i8, &dense_i8, &dense_i8, &dense_i8, HIPSPARSELT_COMPUTE_32I));
    UNSUPPORTED(hipsparseLtMatmulDescSetAttribute(
        handle, &product, HIPSPARSELT_MATMUL_ACTIVATION_TANH, &number, sizeof(number)));
    OK(describe(&sparse, &dense, &dense, &dense));
    UNSUPPORTED(hipsparseLtMatmulDescSetAttribute(
        handle, &product, HIPSPARSELT_MATMUL_BETA_VECTOR_SCALING, &number, sizeof(number)));
    INVALID(hipsparseLtMatmulDescSetAttribute(handle, &product, HIPSPARSELT_MATMUL_ACTIVATION_RELU,
                                              &number, 1));
    INVALID(hipsparseLtMatmulDescSetAttribute(handle, &product, HIPSPARSELT_MATMUL_BIAS_STRIDE,
                                              &short_stride, sizeof(short_stride)));
    INVALID(hipsparseLtMatmulDescGetAttribute(handle, &product, HIPSPARSELT_MATMUL_BIAS_POINTER,
                                              &number, sizeof(number)));

    auto selection = garbage<hipsparseLtMatmulAlgSelection_t>();
    auto plan = garbage<hipsparseLtMatmulPlan_t>();
    const auto choose = [&](hipsparseLtMatmulAlgAttribute_t attribute, int value) {
        return hipsparseLtMatmulAlgSetAttribute(handle, &selection, attribute, &value,
                                                sizeof(value));
    };
    INVALID(hipsparseLtMatmulPlanInit(handle, &plan, &product, &selection));
    INVALID(hipsparseLtMatmulAlgSelectionInit(handle, &selection, &product,
                                              wrong<hipsparseLtMatmulAlg_t>()));
    OK(hipsparseLtMatmulAlgSelectionInit(handle, &selection, &product,
                                         HIPSPARSELT_MATMUL_ALG_DEFAULT));
    INVALID(choose(HIPSPARSELT_MATMUL_ALG_CONFIG_ID, 10));
    INVALID(choose(HIPSPARSELT_MATMUL_ALG_CONFIG_ID, -1));
    INVALID(choose(HIPSPARSELT_MATMUL_ALG_CONFIG_MAX_ID, 1));
    INVALID(choose(HIPSPARSELT_MATMUL_SEARCH_ITERATIONS, 0));
    UNSUPPORTED(choose(HIPSPARSELT_MATMUL_SPLIT_K, 2));
    // A product sees later changes to its matrices, as in the original.
    for (const int count : {2, 1}) {
        OK(hipsparseLtMatDescSetAttribute(handle, &sparse, HIPSPARSELT_MAT_NUM_BATCHES, &count,
                                          sizeof(count)));
        CHECK(hipsparseLtMatmulPlanInit(handle, &plan, &product, &selection) ==
              (count == 1 ? HIPSPARSE_STATUS_SUCCESS : HIPSPARSE_STATUS_INVALID_VALUE));
    }

    size_t bytes;
    OK(hipsparseLtMatmulGetWorkspace(handle, &plan, &bytes));
    CHECK(bytes > 0);
    const Memory in(square.bytes), out(square.bytes.size()), room(bytes);
    void *const a = in.data(), *const d = out.data(), *const workspace = room.data();
    const float one = 1;
    hipStream_t stream = nullptr;
    INVALID(hipsparseLtMatmul(handle, &plan, nullptr, a, a, &one, a, d, workspace, &stream, 1));
    INVALID(hipsparseLtMatmul(handle, &plan, &one, a, a, &one, nullptr, d, workspace, &stream, 1));
    INVALID(hipsparseLtMatmul(handle, &plan, &one, a, a, &one, a, d, nullptr, &stream, 1));
    INVALID(hipsparseLtMatmul(handle, &plan, &one, a, a, &one, a, d, workspace, &stream, -1));
    INVALID(hipsparseLtMatmulSearch(handle, &plan, &one, a, a, &one, a, d, workspace, nullptr, 1));
    INVALID(
        hipsparseLtSpMMAPrune(handle, &product, nullptr, d, HIPSPARSELT_PRUNE_SPMMA_STRIP, stream));
    INVALID(hipsparseLtSpMMAPrune(handle, &product, a, d, wrong<hipsparseLtPruneAlg_t>(), stream));
    UNSUPPORTED(hipsparseLtSpMMAPrune2(handle, &dense, 1, plain, a, d,
                                       HIPSPARSELT_PRUNE_SPMMA_STRIP, stream));
    INVALID(hipsparseLtSpMMAPruneCheck(handle, &product, a, nullptr, stream));
    INVALID(hipsparseLtSpMMACompressedSize(handle, &plan, &bytes, nullptr));
    INVALID(hipsparseLtSpMMACompress(handle, &plan, a, nullptr, nullptr, stream));
#if !defined(WAVEMMA_PROGRAM)
    // The emulator reports these as faults too.
    INVALID(hipsparseLtMatmul(handle, &plan, &one, static_cast<char*>(a) + 2, a, &one, a, d,
                              workspace, &stream, 1));
    INVALID(hipsparseLtMatmul(handle, &plan, &one, a, static_cast<char*>(a) + 1, &one, a, d,
                              workspace, &stream, 1));
    INVALID(hipsparseLtMatmul(handle, &plan, &one, a, d, &one, a, d, workspace, &stream, 1));
    INVALID(hipsparseLtSpMMACompress(handle, &plan, d, d, nullptr, stream));
#endif
    OK(hipsparseLtMatmulPlanDestroy(&plan));
    INVALID(hipsparseLtMatmulPlanDestroy(&plan));
    INVALID(hipsparseLtMatmul(handle, &plan, &one, a, a, &one, a, d, workspace, &stream, 1));
    CHECK(out.read() == Bytes(square.bytes.size(), poison));
}
