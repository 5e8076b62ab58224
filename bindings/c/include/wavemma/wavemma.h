/* wavemma's products, for C. docs/c.md is the manual.
 *
 * cbindgen writes this file: WAVEMMA_BLESS=1 cargo test -p wavemma-c */

#pragma once

#include <stddef.h>
#include <stdint.h>

// What each call returns. After any but `WAVEMMA_OK`, `wavemma_last_error` says more.
typedef enum wavemma_status {
    // Done, or queued.
    WAVEMMA_OK,
    // An argument, a name or a file breaks a rule.
    WAVEMMA_INVALID,
    // The request is valid, but not on this device or with this kernel.
    WAVEMMA_UNSUPPORTED,
    // The host or the device has too little memory.
    WAVEMMA_OUT_OF_MEMORY,
    // A device or its driver is absent, or has failed.
    WAVEMMA_DEVICE_ERROR,
    // A compiler is absent, or has failed.
    WAVEMMA_COMPILER_ERROR,
    // A file cannot be read.
    WAVEMMA_IO_ERROR,
    // A fault of the library's own.
    WAVEMMA_INTERNAL_ERROR,
} wavemma_status;

// The type of a matrix's elements.
typedef enum wavemma_type {
    // The default that the field names.
    WAVEMMA_DEFAULT_TYPE,
    WAVEMMA_F64,
    WAVEMMA_F32,
    WAVEMMA_TF32,
    WAVEMMA_F16,
    WAVEMMA_BF16,
    WAVEMMA_E4M3,
    WAVEMMA_E5M2,
    WAVEMMA_E4M3_FNUZ,
    WAVEMMA_E5M2_FNUZ,
    WAVEMMA_I32,
    WAVEMMA_I8,
    WAVEMMA_U8,
    // Two to a byte, the first in the low bits.
    WAVEMMA_I4,
    // A power of two, for scales.
    WAVEMMA_E8M0,
} wavemma_type;

// Which way a matrix's lines run.
typedef enum wavemma_layout {
    WAVEMMA_ROW_MAJOR,
    WAVEMMA_COL_MAJOR,
} wavemma_layout;

// Whether a bias is added, and what it has a value for.
typedef enum wavemma_bias {
    WAVEMMA_NO_BIAS,
    WAVEMMA_BIAS_PER_COL,
    WAVEMMA_BIAS_PER_ROW,
} wavemma_bias;

// Which operand is 2:4 along K.
typedef enum wavemma_sparsity {
    WAVEMMA_DENSE,
    WAVEMMA_SPARSE_A,
    WAVEMMA_SPARSE_B,
} wavemma_sparsity;

// A GPU, the CPU, or an emulated GPU.
typedef struct wavemma_device wavemma_device;

// One product, ready to run any number of times, from any thread.
typedef struct wavemma_plan wavemma_plan;

// Weights on a device: quantised ones, or a dense B that was packed for the CPU.
typedef struct wavemma_weights wavemma_weights;

// How A, B or D lies in memory.
typedef struct wavemma_matrix {
    // A has no default. B's is A's type, and D's the accumulator's: f32, f64 or i32.
    enum wavemma_type element;
    enum wavemma_layout layout;
    // The elements from one line to the next. 0 leaves no gaps.
    size_t stride;
    // The elements from one matrix of the batch to the next; for a grouped B, from one group's to the next.
    // 0 leaves no gaps.
    size_t batch_stride;
    // One A or B serves the whole batch.
    uint8_t is_shared;
    // The bytes that its address will be a multiple of. 0 stands for 16.
    uint32_t alignment;
    // What is subtracted from each element of an integer A or B.
    int32_t zero_point;
    // What A or B is multiplied by: f32 scales for each "tensor", each "channel", or blocks such as "1x128".
    const char *scales;
    // Those scales are `WAVEMMA_E8M0`.
    uint8_t has_e8m0_scales;
} wavemma_matrix;

// D = activation(alpha * A * B + beta * C + bias), with A of m x k and B of k x n. C lies as D does.
//
// Start from zeros, which are the defaults. A flag is 0 or 1.
typedef struct wavemma_problem {
    // sizeof(wavemma_problem).
    size_t size;
    size_t m;
    size_t n;
    size_t k;
    struct wavemma_matrix a;
    struct wavemma_matrix b;
    struct wavemma_matrix d;
    // How many independent products there are. 0 stands for 1.
    size_t batches;
    // NULL stands for 1.
    const double *alpha;
    // At 0, C is not read.
    double beta;
    enum wavemma_bias bias;
    // The default is f32, or f64 where A is f64 or D is f64 or i32.
    enum wavemma_type bias_type;
    // Such as "relu", "gelu", "silu" or "clamp:0:6".
    const char *activation;
    // After the activation, D is multiplied by a gate, a residual is added, and one f32 scales the outcome.
    uint8_t has_gate;
    uint8_t has_residual;
    uint8_t has_d_scale;
    // Each product of the batch has a bias of its own.
    uint8_t has_bias_per_batch;
    // Hopper's fp8 unit may keep whole sums to about 14 bits.
    uint8_t has_coarse_sums;
    // Makes it a 2:4 product.
    enum wavemma_sparsity sparsity;
    // For a dense or 2:4 product: each run may have any m from this up to the problem's.
    size_t fewest_rows;
    // Makes it a grouped product: A's rows fall into so many groups, each with a B of its own.
    size_t groups;
    // A has so many rows, from which `indices` gathers the m that are multiplied.
    size_t source_rows;
    // B has 2 * n columns, and the activation of the first half's product multiplies the second's.
    uint8_t is_gated;
    // Each row of D is multiplied by an f32.
    uint8_t has_row_weights;
    // The groups cut K, and each has a matrix of D: the gradient of the weights.
    uint8_t groups_cut_k;
    // What a quantised product rounds each row of A to: "int8", "mxfp8", "mxfp4" or "nvfp4".
    const char *dynamic;
    // Quantised weights make it a product with weights of their format, in B's place.
    const struct wavemma_weights *weights;
    // The kernel to use, in the place of the library's choice.
    const char *kernel;
    // The plan allocates no workspace, and each run brings one.
    uint8_t has_callers_workspace;
} wavemma_problem;

// Memory on the plan's device. One that is too small is refused.
typedef struct wavemma_memory {
    const void *data;
    size_t bytes;
} wavemma_memory;

// Start from zeros, and give what the problem has. D and the workspace are written, and overlap nothing else.
typedef struct wavemma_operands {
    // sizeof(wavemma_operands).
    size_t size;
    // Of these two, a 2:4 one is what `wavemma_plan_prune_and_pack` wrote.
    struct wavemma_memory a;
    struct wavemma_memory b;
    // In B's place.
    const struct wavemma_weights *weights;
    // It may be D.
    struct wavemma_memory c;
    struct wavemma_memory d;
    struct wavemma_memory bias;
    struct wavemma_memory a_scales;
    struct wavemma_memory b_scales;
    // These two lie as D does.
    struct wavemma_memory gate;
    struct wavemma_memory residual;
    struct wavemma_memory d_scale;
    // An int32_t for each group: the row after its last.
    struct wavemma_memory ends;
    // An int32_t for each row of D: its row of A.
    struct wavemma_memory indices;
    struct wavemma_memory row_weights;
    // It starts on a multiple of 256 bytes. Without it, the plan uses its own.
    struct wavemma_memory workspace;
    // For a dense or 2:4 product, each of these that is not NULL stands in the place of the problem's.
    const size_t *m;
    const double *alpha;
    const double *beta;
} wavemma_operands;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Opens "cuda:N", "hip:N", "cpu", or an emulator such as "emu:gfx942". NULL is the thread's current GPU, and "auto"
// the best one; with no GPU, both are the CPU.
enum wavemma_status wavemma_device_open(const char *name,
                                        struct wavemma_device **device);

// Frees what `wavemma_allocate` gave too. Plans and weights that were made on it stay good.
enum wavemma_status wavemma_device_close(struct wavemma_device *device);

// The name that opens it. The text lasts until it is closed.
enum wavemma_status wavemma_device_name(const struct wavemma_device *device, const char **name);

// Waits for all that has been queued on it.
enum wavemma_status wavemma_device_synchronize(const struct wavemma_device *device);

// Zeroed memory on the device. A GPU and the CPU take your own memory too; an emulator takes only this.
enum wavemma_status wavemma_allocate(const struct wavemma_device *device,
                                     size_t bytes,
                                     void **memory);

// Frees it once the device has finished its work. It does not wait for that. NULL is let pass.
enum wavemma_status wavemma_free(const struct wavemma_device *device, void *memory);

// Waits for the device, and copies from the host into memory from `wavemma_allocate`.
enum wavemma_status wavemma_upload(const struct wavemma_device *device,
                                   void *to,
                                   const void *from,
                                   size_t bytes);

// Waits for the device, and copies from such memory to the host.
enum wavemma_status wavemma_download(const struct wavemma_device *device,
                                     void *to,
                                     const void *from,
                                     size_t bytes);

// Chooses a kernel, and compiles it unless it is in the cache.
enum wavemma_status wavemma_plan_create(const struct wavemma_device *device,
                                        const struct wavemma_problem *problem,
                                        struct wavemma_plan **plan);

// Work that has been queued goes on. NULL is let pass.
enum wavemma_status wavemma_plan_destroy(struct wavemma_plan *plan);

// The name of its kernel. The text lasts until it is destroyed.
enum wavemma_status wavemma_plan_kernel(const struct wavemma_plan *plan, const char **name);

// The workspace that a run needs.
enum wavemma_status wavemma_plan_workspace_bytes(const struct wavemma_plan *plan, size_t *bytes);

// Queues the product on a cudaStream_t or hipStream_t, or NULL for the default one. Off a GPU it runs at once.
enum wavemma_status wavemma_plan_run(const struct wavemma_plan *plan,
                                     void *stream,
                                     const struct wavemma_operands *operands);

// The memory that `wavemma_plan_prune_and_pack` fills.
enum wavemma_status wavemma_plan_packed_bytes(const struct wavemma_plan *plan, size_t *bytes);

// Queues packing the 2:4 operand from `dense`, which lies as the problem says. Of each four elements along K the
// two largest stay. The result is for this kind of device and this version, and not for storing.
enum wavemma_status wavemma_plan_prune_and_pack(const struct wavemma_plan *plan,
                                                void *stream,
                                                struct wavemma_memory dense,
                                                struct wavemma_memory packed);

// Packs a dense B for the CPU, so that runs need not. They then take `weights` in its place.
enum wavemma_status wavemma_plan_pack(const struct wavemma_plan *plan,
                                      struct wavemma_memory b,
                                      struct wavemma_weights **weights);

// Waits for the last run with this workspace, or with none, and fails if that met a wrong end or index. A GPU cannot
// refuse those beforehand.
enum wavemma_status wavemma_plan_check_routing(const struct wavemma_plan *plan,
                                               struct wavemma_memory workspace);

// Why this thread's last call to fail did so. The text lasts until the next one fails.
const char *wavemma_last_error(void);

// The library's version, such as "0.1.0".
const char *wavemma_version(void);

// Reads a quantised layer, such as "model.safetensors:mlp.up_proj" or "model.gguf:output.weight".
enum wavemma_status wavemma_weights_load(const struct wavemma_device *device,
                                         const char *layer,
                                         struct wavemma_weights **weights);

// Rounds `groups` row-major matrices of n x k on the host to a `format`, such as "int4", "int8", "fp8" or "mxfp4".
// A product with no groups takes 1.
enum wavemma_status wavemma_weights_quantize(const struct wavemma_device *device,
                                             const void *elements,
                                             enum wavemma_type element,
                                             size_t groups,
                                             size_t n,
                                             size_t k,
                                             const char *format,
                                             struct wavemma_weights **weights);

// Writes three numbers: their groups, n and k.
enum wavemma_status wavemma_weights_sizes(const struct wavemma_weights *weights, size_t *sizes);

// Frees them once the device has finished its work. NULL is let pass.
enum wavemma_status wavemma_weights_destroy(struct wavemma_weights *weights);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
