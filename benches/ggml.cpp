// Times llama.cpp's product of one row by Q4_0 and Q4_K weights, as the peer of `wavemma bench
// --weights`.
//
// Link it to llama.cpp's ggml, built for the processor. Its arguments are N, K and the threads.
#include <ggml-alloc.h>
#include <ggml-backend.h>
#include <ggml-cpu.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

// The plain layout, and those that ggml repacks weights to.
static std::vector<ggml_backend_buffer_type_t> layouts() {
    std::vector all{ggml_backend_cpu_buffer_type()};
    const auto extras =
        reinterpret_cast<ggml_backend_dev_get_extra_bufts_t>(ggml_backend_reg_get_proc_address(
            ggml_backend_cpu_reg(), "ggml_backend_dev_get_extra_bufts"));
    for (auto* extra = extras(ggml_backend_reg_dev_get(ggml_backend_cpu_reg(), 0)); *extra; ++extra)
        all.push_back(*extra);
    return all;
}

// The median of 60 runs.
static long microseconds(ggml_backend_t backend, ggml_backend_buffer_type_t layout, ggml_type type,
                         long n, long k) {
    ggml_context *model = ggml_init({1 << 20, nullptr, true}),
                 *call = ggml_init({1 << 20, nullptr, true});
    ggml_tensor *weights = ggml_new_tensor_2d(model, type, k, n),
                *x = ggml_new_tensor_2d(call, GGML_TYPE_F32, k, 1);
    ggml_cgraph* graph = ggml_new_graph(call);
    ggml_build_forward_expand(graph, ggml_mul_mat(call, weights, x));
    ggml_backend_buffer_t buffers[]{ggml_backend_alloc_ctx_tensors_from_buft(model, layout),
                                    ggml_backend_alloc_ctx_tensors(call, backend)};

    std::vector<float> row(k);
    std::generate(row.begin(), row.end(), [generator = std::mt19937()]() mutable {
        return std::normal_distribution<float>()(generator);
    });
    std::vector<char> blocks(ggml_nbytes(weights));
    const size_t row_bytes = ggml_quantize_chunk(type, row.data(), blocks.data(), 0, 1, k, nullptr);
    for (long i = 1; i < n; ++i) std::memcpy(&blocks[i * row_bytes], blocks.data(), row_bytes);
    ggml_backend_tensor_set(weights, blocks.data(), 0, blocks.size());
    ggml_backend_tensor_set(x, row.data(), 0, ggml_nbytes(x));

    std::vector<long> times(60);
    for (long& time : times) {
        const long start = ggml_time_us();
        ggml_backend_graph_compute(backend, graph);
        time = ggml_time_us() - start;
    }
    for (auto buffer : buffers) ggml_backend_buffer_free(buffer);
    for (auto context : {model, call}) ggml_free(context);
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

int main(int count, char** arguments) {
    if (count != 4) return std::fputs("give N, K and the threads\n", stderr), 2;
    const int n = std::atoi(arguments[1]), k = std::atoi(arguments[2]),
              threads = std::atoi(arguments[3]);
    ggml_backend_t backend = ggml_backend_cpu_init();
    ggml_threadpool_params pool = ggml_threadpool_params_default(threads);
    ggml_backend_cpu_set_n_threads(backend, threads);
    ggml_backend_cpu_set_threadpool(backend, ggml_threadpool_new(&pool));
    for (const ggml_type type : {GGML_TYPE_Q4_0, GGML_TYPE_Q4_K})
        for (const auto layout : layouts())
            std::printf("%s\t%s\t%ld us\n", ggml_type_name(type), ggml_backend_buft_name(layout),
                        microseconds(backend, layout, type, n, k));
}
