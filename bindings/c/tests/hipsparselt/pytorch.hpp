// The calls that PyTorch makes for a 2:4 linear layer, in its order.
#pragma once

#include <memory>

#include "products.hpp"

// It compresses into 9/16 of the dense size, whatever the query says.
class Layer {
    const hipsparseLtHandle_t* handle;
    int64_t m, n, k;
    Matrices weights, x, bias, alphas;
    Memory compressed, on_x, on_bias, on_alphas;

public:
    Layer(const hipsparseLtHandle_t* own, int64_t outputs, int64_t tokens, int64_t inputs)
        : handle(own),
          m(outputs),
          n(tokens),
          k(inputs),
          weights(pruned_by_strips(Matrices(f16, m, k, true).fill_small(1), true)),
          x(Matrices(f16, n, k, true).fill_small(2)),
          bias(Matrices(f16, 1, m, true).fill_small(3)),
          alphas(Matrices(f32, 1, m, true).fill_small(4)),
          compressed(weights.bytes.size() * 9 / 16),
          on_x(x.bytes),
          on_bias(bias.bytes),
          on_alphas(alphas.bytes) {
        hipsparseLtMatDescriptor_t matrix;
        size_t bytes, scratch_bytes;
        const Memory dense(weights.bytes);
        OK(hipsparseLtStructuredDescriptorInit(handle, &matrix, m, k, k, 16, HIP_R_16F,
                                               HIPSPARSE_ORDER_ROW,
                                               HIPSPARSELT_SPARSITY_50_PERCENT));
        OK(hipsparseLtSpMMACompressedSize2(handle, &matrix, &bytes, &scratch_bytes));
        OK(hipsparseLtSpMMACompress2(handle, &matrix, true, HIPSPARSE_OPERATION_NON_TRANSPOSE,
                                     dense.data(), compressed.data(), nullptr, nullptr));
    }

    // Gives the configuration's id. `workspace_of(bytes)` stands for its allocator.
    template <class WorkspaceOf>
    int forward(void* y, bool scales, int id, bool is_search,
                const WorkspaceOf& workspace_of) const {
        hipsparseLtMatDescriptor_t of_weights, of_x, of_y;
        hipsparseLtMatmulDescriptor_t product;
        hipsparseLtMatmulAlgSelection_t selection;
        hipsparseLtMatmulPlan_t plan;
        OK(hipsparseLtStructuredDescriptorInit(handle, &of_weights, m, k, k, 16, HIP_R_16F,
                                               HIPSPARSE_ORDER_ROW,
                                               HIPSPARSELT_SPARSITY_50_PERCENT));
        OK(hipsparseLtDenseDescriptorInit(handle, &of_x, n, k, k, 16, HIP_R_16F,
                                          HIPSPARSE_ORDER_ROW));
        OK(hipsparseLtDenseDescriptorInit(handle, &of_y, m, n, m, 16, HIP_R_16F,
                                          HIPSPARSE_ORDER_COL));
        OK(hipsparseLtMatmulDescriptorInit(handle, &product, HIPSPARSE_OPERATION_NON_TRANSPOSE,
                                           HIPSPARSE_OPERATION_TRANSPOSE, &of_weights, &of_x, &of_y,
                                           &of_y, HIPSPARSELT_COMPUTE_32F));
        void* const biases = on_bias.data();
        OK(hipsparseLtMatmulDescSetAttribute(handle, &product, HIPSPARSELT_MATMUL_BIAS_POINTER,
                                             &biases, sizeof(biases)));
        OK(hipsparseLtMatmulAlgSelectionInit(handle, &selection, &product,
                                             HIPSPARSELT_MATMUL_ALG_DEFAULT));
        OK(hipsparseLtMatmulAlgSetAttribute(handle, &selection, HIPSPARSELT_MATMUL_ALG_CONFIG_ID,
                                            &id, sizeof(id)));
        const int on = 1;
        if (scales)
            OK(hipsparseLtMatmulDescSetAttribute(
                handle, &product, HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING, &on, sizeof(on)));
        OK(hipsparseLtMatmulPlanInit(handle, &plan, &product, &selection));
        size_t bytes;
        OK(hipsparseLtMatmulGetWorkspace(handle, &plan, &bytes));
        const float one = 1, zero = 0;
        const void* const alpha = scales ? on_alphas.data() : &one;
        hipStream_t stream = nullptr;
        if (is_search) {
            OK(hipsparseLtMatmulSearch(handle, &plan, alpha, compressed.data(), on_x.data(), &zero,
                                       y, y, workspace_of(bytes), &stream, 1));
            OK(hipsparseLtMatmulAlgGetAttribute(handle, &selection,
                                                HIPSPARSELT_MATMUL_ALG_CONFIG_ID, &id, sizeof(id)));
        } else {
            OK(hipsparseLtMatmul(handle, &plan, alpha, compressed.data(), on_x.data(), &zero, y, y,
                                 workspace_of(bytes), &stream, 1));
        }
        for (const auto* matrix : {&of_weights, &of_x, &of_y})
            OK(hipsparseLtMatDescriptorDestroy(matrix));
        OK(hipsparseLtMatmulPlanDestroy(&plan));
        return id;
    }

    Matrices expected(bool scales) const {
        return Matrices(f16, n, m, true).fill([&](int, int64_t token, int64_t output) {
            double sum = 0;
            for (int64_t at = 0; at < k; ++at)
                sum += weights.get(0, output, at) * x.get(0, token, at);
            return sum * (scales ? alphas.get(0, 0, output) : 1) + bias.get(0, 0, output);
        });
    }

    int check(bool scales, int id = 0, bool is_search = false) const {
        const Matrices wanted = expected(scales);
        const Memory y(wanted.bytes.size());
        std::unique_ptr<Memory> workspace;
        id = forward(y.data(), scales, id, is_search, [&](size_t bytes) {
            return (workspace = std::make_unique<Memory>(bytes))->data();
        });
        compare(wanted, y.read(), false);
        return id;
    }
};
