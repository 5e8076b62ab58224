// libhipsparselt's tests. They run on the current GPU or the CPU, and as a whole program on the
// emulator.
//
// usage: main [brief | time]
#include <chrono>
#include <string>
#include <thread>

#include "formats.hpp"
#include "misuse.hpp"
#include "pytorch.hpp"

// The threads share the handle, and their plans' kernels.
void check_threads(const Layer& layer) {
    std::vector<std::thread> threads;
    for (int index = 0; index < 4; ++index)
        threads.emplace_back([&, index] {
            for (int round = 0; round < 20; ++round) layer.check((index + round) % 2);
        });
    for (std::thread& thread : threads) thread.join();
}

// More shapes than the library keeps plans for. What it leaked, the sanitizer would report.
void make_many_plans(const hipsparseLtHandle_t* handle, int shapes) {
    for (int index = 0; index < 100000; ++index) {
        hipsparseLtMatDescriptor_t a, b;
        hipsparseLtMatmulDescriptor_t product;
        hipsparseLtMatmulAlgSelection_t selection;
        hipsparseLtMatmulPlan_t plan;
        const auto plain = HIPSPARSE_OPERATION_NON_TRANSPOSE;
        OK(hipsparseLtStructuredDescriptorInit(handle, &a, 64, 64, 64, 16, HIP_R_16F,
                                               HIPSPARSE_ORDER_COL,
                                               HIPSPARSELT_SPARSITY_50_PERCENT));
        OK(hipsparseLtDenseDescriptorInit(handle, &b, 64, 8 + 8 * (index % shapes), 64, 16,
                                          HIP_R_16F, HIPSPARSE_ORDER_COL));
        OK(hipsparseLtMatmulDescriptorInit(handle, &product, plain, plain, &a, &b, &b, &b,
                                           HIPSPARSELT_COMPUTE_32F));
        OK(hipsparseLtMatmulAlgSelectionInit(handle, &selection, &product,
                                             HIPSPARSELT_MATMUL_ALG_DEFAULT));
        OK(hipsparseLtMatmulPlanInit(handle, &plan, &product, &selection));
        OK(hipsparseLtMatmulPlanDestroy(&plan));
    }
}

// The host's time for PyTorch's sequence. Each round is short, so that the GPU's queue never fills.
void time_pytorch(const hipsparseLtHandle_t* handle) {
    for (const int64_t tokens : {16, 512}) {
        const Layer layer(handle, 1024, tokens, 1024);
        layer.check(false);
        const Memory y(2 * 1024 * tokens), workspace(32 << 20);
        std::vector<double> times;
        for (int round = 0; round < 101; ++round, y.read()) {
            const auto start = std::chrono::steady_clock::now();
            for (int call = 0; call < 50; ++call)
                layer.forward(y.data(), false, 0, false, [&](size_t) { return workspace.data(); });
            times.push_back(
                std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
                    .count() /
                50);
        }
        std::sort(times.begin(), times.end());
        printf("1024 x %d x 1024: %.1f us of host time\n", int(tokens), times[times.size() / 2]);
    }
}

int main(int count, char** arguments) {
    const std::string mode = count > 1 ? arguments[1] : "";
    const bool is_brief = mode == "brief";
    hipsparseLtHandle_t handle;
    OK(hipsparseLtInit(&handle));
    if (mode == "time") return time_pytorch(&handle), 0;

    check_library(&handle), check_matrix_misuse(&handle), check_product_misuse(&handle);
    for (const bool by_rows : {false, true}) {
        check_tiles(&handle, by_rows);
        check_format(&handle, by_rows, 40), check_format(&handle, by_rows, 128);
    }
    const std::vector<Case> cases = product_cases(is_brief);
    for (const Case& it : cases) {
        printf("%s%d", &it == cases.data() ? "product " : " ", int(&it - cases.data())),
            fflush(stdout);
        check_product(&handle, it);
    }
    const Layer layer(&handle, 128, 16, 64);
    layer.check(false);
    if (!is_brief) {
        layer.check(true, layer.check(true, 0, true));
        Layer(&handle, 40, 24, 72).check(false);
        check_threads(layer);
        char* device;
        OK(hipsparseLtGetArchName(&device));
        // A GPU would compile a kernel for each kind of shape.
        make_many_plans(&handle, strcmp(device, "cpu") ? 4 : 20000);
        free(device);
    }
    OK(hipsparseLtDestroy(&handle));
    puts("\nall are right");
}
