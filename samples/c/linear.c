// y = relu(x * w^T + bias), on the current GPU or the CPU, or on the device that is named.
#include <stdio.h>
#include <stdlib.h>
#include <wavemma/wavemma.h>

static void check(wavemma_status status) {
    if (status == WAVEMMA_OK) return;
    fprintf(stderr, "%s\n", wavemma_last_error());
    exit(1);
}

static wavemma_memory upload(wavemma_device* device, const float* values, size_t bytes) {
    void* memory;
    check(wavemma_allocate(device, bytes, &memory));
    check(wavemma_upload(device, memory, values, bytes));
    return (wavemma_memory){memory, bytes};
}

int main(int count, char** arguments) {
    const float x[2][3] = {{1, 2, 3}, {4, 5, 6}}, w[2][3] = {{1, 0, -1}, {2, 1, 0}}, bias[2] = {1, 10};
    float y[2][2] = {{-1, -1}, {-1, -1}};

    wavemma_device* device;
    wavemma_plan* plan;
    const wavemma_problem problem = {
        .size = sizeof(problem),
        .m = 2, .n = 2, .k = 3,
        .a = {.element = WAVEMMA_F32},
        .b = {.layout = WAVEMMA_COL_MAJOR},
        .bias = WAVEMMA_BIAS_PER_COL,
        .activation = "relu",
    };
    check(wavemma_device_open(count > 1 ? arguments[1] : NULL, &device));
    check(wavemma_plan_create(device, &problem, &plan));

    const wavemma_operands operands = {
        .size = sizeof(operands),
        .a = upload(device, x[0], sizeof(x)),
        .b = upload(device, w[0], sizeof(w)),
        .bias = upload(device, bias, sizeof(bias)),
        .d = upload(device, y[0], sizeof(y)),
    };
    check(wavemma_plan_run(plan, NULL, &operands));
    check(wavemma_download(device, y, operands.d.data, sizeof(y)));
    printf("%g %g\n%g %g\n", y[0][0], y[0][1], y[1][0], y[1][1]);

    check(wavemma_plan_destroy(plan));
    check(wavemma_device_close(device));
    return y[0][0] == 0 && y[0][1] == 14 && y[1][0] == 0 && y[1][1] == 23 ? 0 : 1;
}
