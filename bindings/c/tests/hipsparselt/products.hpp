// The whole sequence, from pruning to the product, against loops that share no code with the
// library.
#pragma once

#include "matrices.hpp"

enum Feature : unsigned {
    sparse_b = 1 << 0,
    transposes_a = 1 << 1,
    transposes_b = 1 << 2,
    inputs_by_rows = 1 << 3,
    d_by_rows = 1 << 4,
    // Three products, with gaps between lines and between matrices.
    batched = 1 << 5,
    shares_a = 1 << 6,
    // With none of these, beta is 0 and C is poison.
    c_like_d = 1 << 7,
    c_in_d = 1 << 8,
    // One C for the batch, with an ld of its own.
    c_unlike_d = 1 << 9,
    alpha_vector = 1 << 10,
    bias_of_f32 = 1 << 11,
    bias_of_input = 1 << 12,
    bias_per_batch = 1 << 13,
    gated = 1 << 14,
    // The calls that take no plan, and pruning in place.
    second_forms = 1 << 15,
    // A search, and then each configuration by its id.
    searches = 1 << 16,
};

constexpr int no_activation = -1;

struct Case {
    Type input, output;
    int64_t m, n, k;
    unsigned features;
    int activation = no_activation;
};

template <class Value>
void set(const hipsparseLtHandle_t* handle, hipsparseLtMatmulDescriptor_t* product, int attribute,
         Value value) {
    const auto which = hipsparseLtMatmulDescAttribute_t(attribute);
    Value again{};
    OK(hipsparseLtMatmulDescSetAttribute(handle, product, which, &value, sizeof(value)));
    OK(hipsparseLtMatmulDescGetAttribute(handle, product, which, &again, sizeof(again)));
    CHECK(again == value);
}

inline double activated(int activation, double x) {
    switch (activation) {
        case HIPSPARSELT_MATMUL_ACTIVATION_RELU:
            return x > 2 ? std::fmin(x, 9) : 0;
        case HIPSPARSELT_MATMUL_ACTIVATION_GELU:
            return 2 * 0.5 * x * (1 + std::tanh(0.7978845608028654 * x * (1 + 0.044715 * x * x)));
        case HIPSPARSELT_MATMUL_ACTIVATION_ABS:
            return std::fabs(x);
        case HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU:
            return x > 0 ? x : 0.25 * x;
        case HIPSPARSELT_MATMUL_ACTIVATION_SIGMOID:
            return 1 / (1 + std::exp(-x));
        case HIPSPARSELT_MATMUL_ACTIVATION_TANH:
            return 3 * std::tanh(0.125 * x);
        default:
            return x;
    }
}

inline void set_activation(const hipsparseLtHandle_t* handle,
                           hipsparseLtMatmulDescriptor_t* product, int activation) {
    if (activation == no_activation) return;
    set(handle, product, HIPSPARSELT_MATMUL_ACTIVATION_GELU_SCALING, 2.0f);
    set(handle, product, HIPSPARSELT_MATMUL_ACTIVATION_RELU_THRESHOLD, 2.0f);
    set(handle, product, HIPSPARSELT_MATMUL_ACTIVATION_RELU_UPPERBOUND, 9.0f);
    set(handle, product, HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU_ALPHA, 0.25f);
    set(handle, product, HIPSPARSELT_MATMUL_ACTIVATION_TANH_ALPHA, 0.125f);
    set(handle, product, HIPSPARSELT_MATMUL_ACTIVATION_TANH_BETA, 3.0f);
    // Its scaling has switched GELU on, and the last one wins.
    if (activation != HIPSPARSELT_MATMUL_ACTIVATION_GELU) set(handle, product, activation, 1);
}

// Bit for bit, gaps and all. A smooth activation may be off by one rounding, and by what f32 loses.
inline void compare(const Matrices& expected, const Bytes& found, bool is_smooth) {
    const Type type = expected.type;
    for (size_t at = 0; at < found.size(); at += type.bytes) {
        if (!memcmp(&found[at], &expected.bytes[at], type.bytes)) continue;
        const double wanted = type.decode(&expected.bytes[at]), got = type.decode(&found[at]);
        const double slack =
            is_smooth ? std::ldexp(std::fabs(wanted), -std::min(type.mantissa_bits, 18)) + 1e-6 : 0;
        if (!(std::fabs(got - wanted) <= slack))
            fprintf(stderr, "element %zu is %g, not %g\n", at / type.bytes, got, wanted);
        CHECK(std::fabs(got - wanted) <= slack);
    }
}

inline void check_product(const hipsparseLtHandle_t* handle, const Case& it) {
    const auto has = [&](unsigned features) { return (it.features & features) != 0; };
    const int64_t m = it.m, n = it.n, k = it.k, gap = has(batched) ? 16 : 0;
    const int batches = has(batched) ? 3 : 1;
    const bool flips_a = has(transposes_a), flips_b = has(transposes_b),
               by_rows = has(inputs_by_rows);
    Matrices a(it.input, flips_a ? k : m, flips_a ? m : k, by_rows, batches, gap, has(shares_a));
    Matrices b(it.input, flips_b ? n : k, flips_b ? k : n, by_rows, batches, gap);
    Matrices d(it.output, m, n, has(d_by_rows), batches, gap), gate = Matrices(d).fill_small(30);
    Matrices c = has(c_unlike_d) ? Matrices(it.output, m, n, has(d_by_rows), batches, 32, true) : d;
    const Type bias_type = has(bias_of_input) ? it.input : f32;
    Matrices bias(bias_type, 1, m, true, batches, 3, !has(bias_per_batch)), alphas(f32, 1, m, true);
    const float alpha = 2, beta = has(c_like_d | c_in_d | c_unlike_d) ? -3 : 0;
    a.fill_small(0), b.fill_small(10), bias.fill_small(40);
    alphas.fill([](int, int64_t, int64_t row) { return 0.5 * double(1 + row % 3); });
    if (beta != 0) c.fill_small(20);

    hipsparseLtMatDescriptor_t of_a, of_b, of_c, of_d;
    a.describe(handle, &of_a, !has(sparse_b)), b.describe(handle, &of_b, has(sparse_b));
    c.describe(handle, &of_c, false), d.describe(handle, &of_d, false);
    hipsparseLtMatmulDescriptor_t product;
    const auto op_a = hipsparseOperation_t(flips_a), op_b = hipsparseOperation_t(flips_b);
    OK(hipsparseLtMatmulDescriptorInit(
        handle, &product, op_a, op_b, &of_a, &of_b, &of_c, &of_d,
        it.input.code == HIP_R_8I ? HIPSPARSELT_COMPUTE_32I : HIPSPARSELT_COMPUTE_32F));
    const Memory on_bias(bias.bytes), on_alphas(alphas.bytes), on_gate(gate.bytes), on_c(c.bytes);
    set_activation(handle, &product, it.activation);
    set(handle, &product, HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING, int(has(alpha_vector)));
    if (has(bias_of_f32)) set(handle, &product, HIPSPARSELT_MATMUL_BIAS_TYPE, HIP_R_32F);
    if (has(bias_of_f32 | bias_of_input))
        set(handle, &product, HIPSPARSELT_MATMUL_BIAS_POINTER, on_bias.data());
    set(handle, &product, HIPSPARSELT_MATMUL_BIAS_STRIDE, bias.stride);
    if (has(gated)) {
        set(handle, &product, HIPSPARSELT_MATMUL_GATE_RESIDUAL_MAT_POINTER, on_gate.data());
        set(handle, &product, HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC, &of_d);
    }
    hipsparseLtMatmulAlgSelection_t selection;
    hipsparseLtMatmulPlan_t plan;
    OK(hipsparseLtMatmulAlgSelectionInit(handle, &selection, &product,
                                         HIPSPARSELT_MATMUL_ALG_DEFAULT));
    OK(hipsparseLtMatmulPlanInit(handle, &plan, &product, &selection));

    Matrices& weights = has(sparse_b) ? b : a;
    const auto* const structured = has(sparse_b) ? &of_b : &of_a;
    const int is_a = !has(sparse_b);
    const auto op = is_a ? op_a : op_b;
    const Memory unpruned(weights.bytes), apart(weights.bytes.size()), flag(sizeof(int)),
        other((is_a ? b : a).bytes);
    const Memory& pruned = has(second_forms) ? unpruned : apart;
    const auto is_too_dense = [&](const Memory& memory) {
        int* const to = static_cast<int*>(flag.data());
        OK(has(second_forms)
               ? hipsparseLtSpMMAPruneCheck2(handle, structured, is_a, op, memory.data(), to,
                                             nullptr)
               : hipsparseLtSpMMAPruneCheck(handle, &product, memory.data(), to, nullptr));
        return i32.decode(flag.read().data());
    };
    CHECK(is_too_dense(unpruned) == 1);
    const auto strip = HIPSPARSELT_PRUNE_SPMMA_STRIP;
    OK(has(second_forms) ? hipsparseLtSpMMAPrune2(handle, structured, is_a, op, unpruned.data(),
                                                  pruned.data(), strip, nullptr)
                         : hipsparseLtSpMMAPrune(handle, &product, unpruned.data(), pruned.data(),
                                                 strip, nullptr));
    weights = pruned_by_strips(weights, is_a ? !flips_a : flips_b);
    CHECK(pruned.read() == weights.bytes && is_too_dense(pruned) == 0);

    size_t bytes, scratch_bytes, workspace_bytes;
    OK(has(second_forms)
           ? hipsparseLtSpMMACompressedSize2(handle, structured, &bytes, &scratch_bytes)
           : hipsparseLtSpMMACompressedSize(handle, &plan, &bytes, &scratch_bytes));
    const size_t elements = (weights.stride ? batches : 1) * weights.rows * weights.cols;
    CHECK(bytes == elements / 2 * it.input.bytes + elements / 8 && scratch_bytes == 0);
    OK(hipsparseLtMatmulGetWorkspace(handle, &plan, &workspace_bytes));
    const Memory compressed(bytes), workspace(workspace_bytes);
    OK(has(second_forms) ? hipsparseLtSpMMACompress2(handle, structured, is_a, op, pruned.data(),
                                                     compressed.data(), nullptr, nullptr)
                         : hipsparseLtSpMMACompress(handle, &plan, pruned.data(), compressed.data(),
                                                    nullptr, nullptr));

    const Matrices expected = Matrices(d).fill([&](int batch, int64_t row, int64_t col) {
        double x = 0;
        for (int64_t at = 0; at < k; ++at)
            x += (flips_a ? a.get(batch, at, row) : a.get(batch, row, at)) *
                 (flips_b ? b.get(batch, col, at) : b.get(batch, at, col));
        x *= has(alpha_vector) ? alphas.get(0, 0, row) : alpha;
        x += (beta != 0 ? beta * c.get(batch, row, col) : 0) +
             (has(bias_of_f32 | bias_of_input) ? bias.get(batch, 0, row) : 0);
        return has(gated) ? gate.get(batch, row, col) * (activated(it.activation, x) + 1)
                          : activated(it.activation, x);
    });
    const bool is_smooth = it.activation == HIPSPARSELT_MATMUL_ACTIVATION_GELU ||
                           it.activation >= HIPSPARSELT_MATMUL_ACTIVATION_SIGMOID;
    const auto run = [&](auto function) {
        const Memory result(has(c_in_d) ? c.bytes : d.bytes);
        OK(function(handle, &plan, has(alpha_vector) ? on_alphas.data() : &alpha,
                    (is_a ? compressed : other).data(), (is_a ? other : compressed).data(), &beta,
                    (has(c_in_d) ? result : on_c).data(), result.data(), workspace.data(), nullptr,
                    0));
        compare(expected, result.read(), is_smooth);
    };
    run(hipsparseLtMatmul);
    if (has(searches)) {
        run(hipsparseLtMatmulSearch);
        int count, id;
        OK(hipsparseLtMatmulAlgGetAttribute(
            handle, &selection, HIPSPARSELT_MATMUL_ALG_CONFIG_MAX_ID, &count, sizeof(count)));
        OK(hipsparseLtMatmulAlgGetAttribute(handle, &selection, HIPSPARSELT_MATMUL_ALG_CONFIG_ID,
                                            &id, sizeof(id)));
        CHECK(0 <= id && id < count && count <= 10);
        for (id = 0; id < count; ++id) {
            OK(hipsparseLtMatmulAlgSetAttribute(handle, &selection,
                                                HIPSPARSELT_MATMUL_ALG_CONFIG_ID, &id, sizeof(id)));
            run(hipsparseLtMatmul);
        }
    }
    OK(hipsparseLtMatmulPlanDestroy(&plan));
    OK(hipsparseLtMatmulAlgSelectionDestroy(&selection));
}

// Each case compiles kernels, so the emulator takes only the first few.
inline std::vector<Case> product_cases(bool is_brief) {
    std::vector<Case> cases{
        {f16, f16, 72, 40, 136,
         batched | c_unlike_d | alpha_vector | bias_of_input | bias_per_batch,
         HIPSPARSELT_MATMUL_ACTIVATION_RELU},
        {i8, i8, 32, 64, 256, sparse_b | batched | c_in_d | bias_of_f32 | second_forms},
        {bf16, bf16, 64, 24, 128, inputs_by_rows | transposes_b | d_by_rows | searches},
    };
    if (is_brief) return cases;
    for (unsigned placing = 0; placing < 2 * d_by_rows; ++placing)
        cases.push_back({f16, f16, placing % 3 ? 64 : 40, placing % 3 ? 128 : 24,
                         placing % 3 ? 192 : 104,
                         placing | (placing % 5 < 2 ? batched | c_like_d : 0) |
                             (placing % 7 < 3 ? second_forms : 0u)});
    for (const auto activation :
         {HIPSPARSELT_MATMUL_ACTIVATION_GELU, HIPSPARSELT_MATMUL_ACTIVATION_ABS,
          HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU, HIPSPARSELT_MATMUL_ACTIVATION_SIGMOID,
          HIPSPARSELT_MATMUL_ACTIVATION_TANH})
        cases.push_back({f16, f16, 24, 16, 16,
                         bias_of_f32 | (activation % 2 ? sparse_b : d_by_rows), activation});
    cases.insert(
        cases.end(),
        {
            {bf16, bf16, 64, 72, 64,
             sparse_b | batched | alpha_vector | bias_of_input | bias_per_batch | d_by_rows},
            {bf16, bf16, 64, 32, 64,
             batched | shares_a | alpha_vector | gated | transposes_a | c_like_d},
            {f16, f16, 64, 16, 8192,
             batched | transposes_a | bias_of_f32 | bias_per_batch | c_unlike_d | searches},
            {i8, i32, 48, 32, 144, transposes_a | bias_of_f32 | c_like_d},
            {i8, i8, 64, 16, 128, alpha_vector | inputs_by_rows | transposes_b,
             HIPSPARSELT_MATMUL_ACTIVATION_RELU},
            {i8, f16, 16, 48, 32, sparse_b | transposes_b | alpha_vector},
            {i8, bf16, 64, 16, 128, batched | shares_a},
            {e4m3, f32, 64, 32, 256, transposes_a | bias_of_f32},
            {e5m2, bf16, 16, 32, 48, sparse_b | c_in_d},
            {e4m3_fnuz, f32, 32, 16, 128, inputs_by_rows},
        });
    return cases;
}
