// Launches pipelined_gemm.hip from C++, and checks it. nvcc builds this as it is.
#include <wavemma/make_tensor.hpp>

#include <cstdio>
#include <vector>

#include "pipelined_gemm.hip"

template <class Value>
bf16* upload(int count, Value value) {
    std::vector<bf16> values(count);
    for (int index = 0; index < count; ++index) values[index] = bf16(float(value(index)));
    bf16* data;
    cudaMalloc(&data, count * sizeof(bf16));
    cudaMemcpy(data, values.data(), count * sizeof(bf16), cudaMemcpyHostToDevice);
    return data;
}

int main() {
    constexpr int m = 130, n = 72, k = 136;
    const auto of_a = [](int index) { return index % 3 - 1; };
    const auto of_b = [](int index) { return index % 7 % 3 - 1; };
    const bf16 *a = upload(m * k, of_a), *b = upload(n * k, of_b);
    bf16* d = upload(m * n, [](int) { return 999; });

    launch_shape shape;
    cudaMemcpyFromSymbol(&shape, wavemma_launch_pipelined_gemm, sizeof(shape));
    cudaFuncSetAttribute(pipelined_gemm, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         shape.shared_bytes);
    pipelined_gemm<<<2, shape.threads, shape.shared_bytes>>>(
        make_tensor(a, 1, m, k), make_tensor(b, 1, n, k), make_tensor(d, 1, m, n));

    std::vector<bf16> found(m * n);
    cudaMemcpy(found.data(), d, m * n * sizeof(bf16), cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int index = 0; index < m * n; ++index) {
        int sum = 0;
        for (int i = 0; i < k; ++i) sum += of_a(index / n * k + i) * of_b(index % n * k + i);
        wrong += float(found[index]) != float(sum);
    }
    std::printf("%d elements are wrong: %s\n", wrong, cudaGetErrorString(cudaGetLastError()));
    return wrong != 0;
}
