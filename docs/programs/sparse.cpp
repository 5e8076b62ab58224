// D = A * B with hipSPARSELt, for a 2:4 A. All three are 32 x 32, f16 and row-major.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <hipsparselt/hipsparselt.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call) ((call) == 0 || (printf("line %d failed\n", __LINE__), exit(2), false))

int main() {
    const int size = 32, all = size * size;
    __half *a, *b, *d;
    for (__half** matrix : {&a, &b, &d}) CHECK(hipMallocManaged(matrix, all * sizeof(__half)));
    for (int at = 0; at < all; ++at) a[at] = at % 7 - 3, b[at] = at % 5 - 2, d[at] = 0.5f;

    hipsparseLtHandle_t handle;
    hipsparseLtMatDescriptor_t sparse, dense;
    hipsparseLtMatmulDescriptor_t product;
    hipsparseLtMatmulAlgSelection_t selection;
    hipsparseLtMatmulPlan_t plan;
    const auto plain = HIPSPARSE_OPERATION_NON_TRANSPOSE;
    CHECK(hipsparseLtInit(&handle));
    CHECK(hipsparseLtStructuredDescriptorInit(&handle, &sparse, size, size, size, 16, HIP_R_16F,
                                              HIPSPARSE_ORDER_ROW,
                                              HIPSPARSELT_SPARSITY_50_PERCENT));
    CHECK(hipsparseLtDenseDescriptorInit(&handle, &dense, size, size, size, 16, HIP_R_16F,
                                         HIPSPARSE_ORDER_ROW));
    CHECK(hipsparseLtMatmulDescriptorInit(&handle, &product, plain, plain, &sparse, &dense, &dense,
                                          &dense, HIPSPARSELT_COMPUTE_32F));
    CHECK(hipsparseLtMatmulAlgSelectionInit(&handle, &selection, &product,
                                            HIPSPARSELT_MATMUL_ALG_DEFAULT));
    CHECK(hipsparseLtMatmulPlanInit(&handle, &plan, &product, &selection));

    size_t compressed_bytes, scratch_bytes, workspace_bytes;
    void *compressed, *workspace;
    CHECK(hipsparseLtSpMMACompressedSize(&handle, &plan, &compressed_bytes, &scratch_bytes));
    CHECK(hipsparseLtMatmulGetWorkspace(&handle, &plan, &workspace_bytes));
    CHECK(hipMalloc(&compressed, compressed_bytes) || hipMalloc(&workspace, workspace_bytes));

    const float alpha = 1, beta = 0;
    CHECK(hipsparseLtSpMMAPrune(&handle, &product, a, a, HIPSPARSELT_PRUNE_SPMMA_STRIP, nullptr));
    CHECK(hipsparseLtSpMMACompress(&handle, &plan, a, compressed, nullptr, nullptr));
    CHECK(hipsparseLtMatmul(&handle, &plan, &alpha, compressed, b, &beta, d, d, workspace, nullptr,
                            0));
    CHECK(hipDeviceSynchronize());

    int wrong = 0;
    for (int at = 0; at < all; ++at) {
        float expected = 0;
        for (int k = 0; k < size; ++k)
            expected += float(a[at / size * size + k]) * float(b[k * size + at % size]);
        wrong += float(d[at]) != expected;
    }
    printf("%d of %d elements are wrong\n", wrong, all);
    return wrong > 0;
}
