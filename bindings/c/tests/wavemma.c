/* libwavemma's tests.
 *
 * usage: wavemma DEVICE CHECKPOINT_LAYER */
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <wavemma/wavemma.h>

#define LAST_ERROR wavemma_last_error
#include "checks.h"

#define OK(call) CHECK((call) == WAVEMMA_OK)
#define REFUSED(call, word) CHECK((call) == WAVEMMA_INVALID && strstr(wavemma_last_error(), word))

enum { M = 24, N = 40, K = 256, GROUPS = 3 };

static wavemma_device* device;

static wavemma_memory on_device(const void* data, size_t bytes) {
    void* memory;
    OK(wavemma_allocate(device, bytes, &memory));
    if (bytes > 0) OK(wavemma_upload(device, memory, data, bytes));
    return (wavemma_memory){memory, bytes};
}

static wavemma_memory poisoned(size_t bytes) {
    void* const data = memset(malloc(bytes + 1), 0xFF, bytes);
    const wavemma_memory memory = on_device(data, bytes);
    free(data);
    return memory;
}

static wavemma_memory as_bf16(const float* values, size_t count) {
    uint16_t* const halves = malloc(2 * count);
    for (size_t at = 0; at < count; ++at) memcpy(halves + at, (const char*)(values + at) + 2, 2);
    const wavemma_memory memory = on_device(halves, 2 * count);
    free(halves);
    return memory;
}

/* A is M x K, and each group's weights N x K. They are 2:4, and uint4 holds them exactly. */
static float a[M * K], weights[GROUPS][N * K], bias[GROUPS][N], c[M * N];

static void fill(void) {
    const float extremes[4] = {-8, 0, 7, 0};
    for (size_t at = 0; at < M * K; ++at) a[at] = (float)small_integer(0, at);
    for (size_t at = 0; at < M * N; ++at) c[at] = (float)small_integer(1, at);
    for (unsigned group = 0; group < GROUPS; ++group) {
        for (size_t at = 0; at < N; ++at) bias[group][at] = (float)small_integer(2 + group, at);
        for (size_t at = 0; at < N * K; ++at)
            weights[group][at] = at % 32 < 4 ? extremes[at % 4] : (at + at / 4) % 4 < 2 ? (float)small_integer(5 + group, at) : 0;
    }
}

static float dot(int row, int group, int col) {
    float sum = 0;
    for (int at = 0; at < K; ++at) sum += a[row * K + at] * weights[group][col * K + at];
    return sum;
}

static wavemma_problem layer(void) {
    return (wavemma_problem){.size = sizeof(wavemma_problem), .m = M, .n = N, .k = K,
                             .a = {.element = WAVEMMA_BF16}, .b = {.layout = WAVEMMA_COL_MAJOR}};
}

static wavemma_plan* plan_of(const wavemma_problem* problem) {
    wavemma_plan* plan;
    OK(wavemma_plan_create(device, problem, &plan));
    return plan;
}

static wavemma_operands inputs(void) {
    return (wavemma_operands){.size = sizeof(wavemma_operands), .a = as_bf16(a, M * K),
                              .b = as_bf16(weights[0], GROUPS * N * K), .d = poisoned(sizeof(c))};
}

/* Runs the plan, and compares D with `expected`, which is NaN where nothing is to be written. */
#define CHECK_RUN(plan, operands, expected) \
    do { \
        float d[M * N]; \
        OK(wavemma_plan_run(plan, NULL, &(operands))); \
        OK(wavemma_download(device, d, (operands).d.data, sizeof(d))); \
        for (int row = 0; row < M; ++row) \
            for (int col = 0; col < N; ++col) { \
                const float wanted = (expected), found = d[row * N + col]; \
                CHECK(found == wanted || (isnan(found) && isnan(wanted))); \
            } \
    } while (0)

static void* run_often(void* plan) {
    const wavemma_operands operands = inputs();
    for (int round = 0; round < 10; ++round) CHECK_RUN(plan, operands, dot(row, 0, col));
    return NULL;
}

static void check_dense(void) {
    wavemma_problem problem = layer();
    wavemma_plan* plan = plan_of(&problem);
    pthread_t threads[4];
    for (int index = 0; index < 4; ++index) CHECK(!pthread_create(threads + index, NULL, run_often, plan));
    for (int index = 0; index < 4; ++index) CHECK(!pthread_join(threads[index], NULL));
    const char* name;
    OK(wavemma_device_name(device, &name));
    if (!strcmp(name, "cpu")) {
        wavemma_operands operands = inputs();
        wavemma_weights* packed;
        OK(wavemma_plan_pack(plan, operands.b, &packed));
        operands.b = (wavemma_memory){0}, operands.weights = packed;
        CHECK_RUN(plan, operands, dot(row, 0, col));
        OK(wavemma_weights_destroy(packed));
    }
    OK(wavemma_plan_destroy(plan));

    const double alpha = 2, other_beta = 3;
    const size_t fewer = 19;
    problem.alpha = &alpha, problem.beta = -1, problem.bias = WAVEMMA_BIAS_PER_COL, problem.activation = "relu";
    problem.fewest_rows = 17, problem.has_callers_workspace = 1;
    plan = plan_of(&problem);
    size_t bytes;
    OK(wavemma_plan_workspace_bytes(plan, &bytes));
    wavemma_operands operands = inputs();
    operands.c = on_device(c, sizeof(c)), operands.bias = on_device(bias, sizeof(bias[0])), operands.workspace = poisoned(bytes);
    operands.m = &fewer;
    CHECK_RUN(plan, operands, row < 19 ? fmaxf(2 * dot(row, 0, col) - c[row * N + col] + bias[0][col], 0) : NAN);
    operands.m = NULL, operands.beta = &other_beta, operands.d = operands.c;
    CHECK_RUN(plan, operands, fmaxf(2 * dot(row, 0, col) + 3 * c[row * N + col] + bias[0][col], 0));
    OK(wavemma_plan_destroy(plan));

    /* A's rows as two products, which share B. */
    problem = layer();
    problem.m = M / 2, problem.batches = 2, problem.b.is_shared = 1, problem.bias = WAVEMMA_BIAS_PER_COL, problem.has_bias_per_batch = 1;
    plan = plan_of(&problem), operands = inputs();
    operands.bias = on_device(bias, sizeof(bias));
    CHECK_RUN(plan, operands, dot(row, 0, col) + bias[row / (M / 2)][col]);
    OK(wavemma_plan_destroy(plan));
}

static void check_sparse(void) {
    wavemma_problem problem = layer();
    problem.sparsity = WAVEMMA_SPARSE_B;
    wavemma_plan* const plan = plan_of(&problem);
    size_t bytes;
    OK(wavemma_plan_packed_bytes(plan, &bytes));
    wavemma_operands operands = inputs();
    const wavemma_memory packed = poisoned(bytes);
    REFUSED(wavemma_plan_prune_and_pack(plan, NULL, operands.b, (wavemma_memory){packed.data, bytes - 1}), "packed");
    OK(wavemma_plan_prune_and_pack(plan, NULL, operands.b, packed));
    operands.b = packed;
    CHECK_RUN(plan, operands, dot(row, 0, col));
    OK(wavemma_plan_destroy(plan));
}

static void check_grouped_and_quantised(const char* checkpoint) {
    const int32_t ends[GROUPS] = {5, 5, M};
    wavemma_problem problem = layer();
    problem.groups = GROUPS, problem.bias = WAVEMMA_BIAS_PER_COL;
    wavemma_plan* plan = plan_of(&problem);
    wavemma_operands operands = inputs();
    operands.bias = on_device(bias, sizeof(bias));
    REFUSED(wavemma_plan_run(plan, NULL, &operands), "ends");
    operands.ends = on_device(ends, sizeof(ends));
    CHECK_RUN(plan, operands, dot(row, row < 5 ? 0 : 2, col) + bias[row < 5 ? 0 : 2][col]);
    OK(wavemma_plan_check_routing(plan, (wavemma_memory){0}));
    OK(wavemma_plan_destroy(plan));

    for (size_t groups = GROUPS; groups > 0; groups = groups > 1) {
        wavemma_weights* quantised;
        size_t sizes[3];
        OK(wavemma_weights_quantize(device, weights, WAVEMMA_F32, groups, N, K, "uint4:32", &quantised));
        OK(wavemma_weights_sizes(quantised, sizes));
        CHECK(sizes[0] == groups && sizes[1] == N && sizes[2] == K);
        problem = layer();
        problem.groups = groups > 1 ? groups : 0, problem.weights = quantised;
        plan = plan_of(&problem), operands = inputs();
        operands.weights = quantised;
        if (groups > 1) operands.ends = on_device(ends, sizeof(ends));
        CHECK_RUN(plan, operands, dot(row, groups > 1 && row >= 5 ? 2 : 0, col));
        OK(wavemma_weights_destroy(quantised));
        REFUSED(wavemma_plan_run(plan, NULL, &operands), "weights");
        OK(wavemma_plan_destroy(plan));
    }

    wavemma_weights* loaded;
    size_t sizes[3];
    CHECK(wavemma_weights_load(device, "no such file.gguf:weight", &loaded) == WAVEMMA_IO_ERROR);
    OK(wavemma_weights_load(device, checkpoint, &loaded));
    OK(wavemma_weights_sizes(loaded, sizes));
    CHECK(sizes[0] == 1 && sizes[1] > 0 && sizes[2] % 32 == 0);
    OK(wavemma_weights_destroy(loaded));
}

static void check_misuse(void) {
    wavemma_device* other = NULL;
    wavemma_plan* plan = NULL;
    wavemma_problem problem = layer();
    REFUSED(wavemma_device_open("gpu", &other), "emu:TARGET");
    REFUSED(wavemma_device_open("cpu", NULL), "device");
    REFUSED(wavemma_plan_create(NULL, &problem, &plan), "device");
    REFUSED(wavemma_plan_create((wavemma_device*)&problem, &problem, &plan), "device");
    REFUSED(wavemma_plan_create(device, NULL, &plan), "problem");
    REFUSED(wavemma_free(device, &problem), "memory");
#define REFUSES(change, word) problem = layer(), problem.change; REFUSED(wavemma_plan_create(device, &problem, &plan), word)
    REFUSES(size = 0, "sizeof");
    REFUSES(a.element = WAVEMMA_DEFAULT_TYPE, "a.element");
    REFUSES(d.element = (wavemma_type)77, "d.element");
    REFUSES(b.layout = (wavemma_layout)-1, "b.layout");
    REFUSES(a.stride = K - 1, "stride");
    REFUSES(a.alignment = 3, "alignment");
    REFUSES(m = SIZE_MAX, "2^63");
    REFUSES(activation = "rleu", "relu");
    REFUSES(is_gated = 1, "groups");
    CHECK(!other && !plan);

    /* A later header's struct is larger, and an earlier one's smaller. */
    struct { wavemma_problem known; size_t added; } later = {layer(), 1};
    later.known.size = sizeof(later);
    CHECK(wavemma_plan_create(device, &later.known, &plan) == WAVEMMA_UNSUPPORTED);
    later.known.size = offsetof(wavemma_problem, groups), later.known.groups = 7;
    plan = plan_of(&later.known);

    const wavemma_operands right = inputs();
    wavemma_operands operands = right;
    operands.a.bytes -= 2;
    REFUSED(wavemma_plan_run(plan, NULL, &operands), "A");
    operands = right, operands.b.data = NULL;
    REFUSED(wavemma_plan_run(plan, NULL, &operands), "null");
    operands = right, operands.a.data = (const char*)operands.a.data + 1;
    REFUSED(wavemma_plan_run(plan, NULL, &operands), "multiple");
    operands = right, operands.d = right.b;
    REFUSED(wavemma_plan_run(plan, NULL, &operands), "overlaps");
    operands = right, operands.bias = right.a;
    REFUSED(wavemma_plan_run(plan, NULL, &operands), "bias");
    REFUSED(wavemma_device_close((wavemma_device*)plan), "device");
    OK(wavemma_plan_destroy(plan));
    REFUSED(wavemma_plan_run(plan, NULL, &right), "destroyed");
    REFUSED(wavemma_plan_destroy(plan), "destroyed");

    problem = layer();
    problem.groups = GROUPS, problem.is_gated = 1, problem.n = N / 2, problem.has_callers_workspace = 1;
    plan = plan_of(&problem);
    size_t bytes;
    OK(wavemma_plan_workspace_bytes(plan, &bytes));
    operands = right, operands.ends = on_device((int32_t[]){1, 2, 3}, 12), operands.workspace = poisoned(bytes);
    operands.workspace.bytes -= 1;
    REFUSED(wavemma_plan_run(plan, NULL, &operands), "workspace");
    OK(wavemma_plan_destroy(plan));

    float d[M * N];
    REFUSED(wavemma_download(device, d, right.d.data, sizeof(d) + 1), "too few");
    OK(wavemma_download(device, d, right.d.data, sizeof(d)));
    for (int at = 0; at < M * N; ++at) CHECK(isnan(d[at]));
}

int main(int count, char** arguments) {
    CHECK(count == 3);
    OK(wavemma_device_open(arguments[1], &device));
    fill();
    check_dense(), check_sparse(), check_grouped_and_quantised(arguments[2]), check_misuse();
    const wavemma_problem problem = layer();
    for (int index = 0; index < 100000; ++index) OK(wavemma_plan_destroy(plan_of(&problem)));
    OK(wavemma_device_synchronize(device));
    OK(wavemma_device_close(device));
    printf("all are right with wavemma %s\n", wavemma_version());
}
