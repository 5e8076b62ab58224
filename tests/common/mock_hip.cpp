// A HIP runtime with two GPUs that run nothing: a gfx90a and a gfx1100, or MOCK_0 and MOCK_1. The
// one whose index is MOCK_INTEGRATED says that it is. It prints what is loaded and launched.
#include <cstdio>
#include <cstdlib>
#include <cstring>

static thread_local int current;
// Where hipDeviceProp_tR0600 has these.
constexpr int compute_units_offset = 388, integrated_offset = 396, architecture_offset = 1160;
// An AMD code object's processor is the low byte of the ELF header's flags.
constexpr int processor_offset = 48;
constexpr size_t allocation_alignment = 256, capturing_stream = 0x5EED;
constexpr int not_ready = 600;

// With RECORDS it also prints each call that a graph could not capture.
static int record([[maybe_unused]] const char* call) {
#ifdef RECORDS
    fprintf(stderr, "[%s]", call);
#endif
    return 0;
}

extern "C" {
const char* hipGetErrorString(int) { return "the mock says no"; }
int hipGetDeviceCount(int* count) { return *count = 2, getenv("MOCK_FAILS") ? 35 : 0; }
int hipSetDevice(int device) { return current = device, 0; }
int hipGetDevice(int* device) { return *device = current, 0; }
int hipGetDevicePropertiesR0600(char* properties, int device) {
    strcpy(properties, "Mock");
    const char *name = getenv(device ? "MOCK_1" : "MOCK_0"),
               *integrated = getenv("MOCK_INTEGRATED");
    const char* usual = device ? "gfx1100" : "gfx90a:sramecc+:xnack-";
    strcpy(properties + architecture_offset, name ? name : usual);
    properties[integrated_offset] = integrated && atoi(integrated) == device;
    properties[compute_units_offset] = 8;
    return 0;
}
int hipMalloc(void** address, size_t bytes) {
    return record("allocate"), posix_memalign(address, allocation_alignment, bytes) ? 2 : 0;
}
int hipFree(void* address) { return free(address), record("free"); }
int hipMemcpyHtoD(void* to, const void* from, size_t bytes) {
    return memcpy(to, from, bytes), record("copy");
}
int hipMemcpyDtoH(void* to, const void* from, size_t bytes) {
    return memcpy(to, from, bytes), record("copy");
}
int hipMemsetD8Async(void* to, unsigned char byte, size_t bytes, void*) {
    return memset(to, byte, bytes), record("fill");
}
// An event is its stream's number plus 1, once it is recorded.
int hipEventCreate(size_t** event) { return *event = new size_t{}, record("hipEventCreate"); }
int hipEventRecord(size_t* event, size_t stream) {
    return *event = stream + 1, record("hipEventRecord");
}
int hipStreamWaitEvent(size_t stream, const size_t* event, unsigned) {
    char text[64];
    return snprintf(text, sizeof(text), "%zu follows %zu", stream, *event - 1), record(text);
}
int hipEventQuery(const size_t*) { return not_ready; }
int hipStreamIsCapturing(size_t stream, unsigned* status) {
    return *status = stream == capturing_stream, 0;
}
int hipModuleLoadData(size_t* module, const unsigned char* code) {
    return *module = code[processor_offset], record("load");
}
int hipModuleGetFunction(size_t* function, size_t module, const char*) {
    return *function = module, 0;
}
int hipModuleLaunchKernel(size_t function, unsigned, unsigned, unsigned, unsigned threads, unsigned,
                          unsigned, unsigned, size_t stream) {
    record(stream == capturing_stream ? "on the caller's stream" : "on another stream");
    fprintf(stderr, "[device %d, code %#zx, %u threads]", current, function, threads);
    return 0;
}
#define SUCCEEDS(name) \
    int name() { return record(#name); }
SUCCEEDS(hipDeviceSynchronize)
SUCCEEDS(hipStreamCreate)
SUCCEEDS(hipStreamDestroy)
SUCCEEDS(hipStreamSynchronize)
SUCCEEDS(hipEventDestroy)
SUCCEEDS(hipEventSynchronize)
SUCCEEDS(hipEventElapsedTime)
#ifndef INCOMPLETE
SUCCEEDS(hipModuleUnload)
#endif
}
