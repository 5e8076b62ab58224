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
constexpr size_t allocation_alignment = 256;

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
int hipModuleLoadData(size_t* module, const unsigned char* code) {
    return *module = code[processor_offset], record("load");
}
int hipModuleGetFunction(size_t* function, size_t module, const char*) {
    return *function = module, 0;
}
int hipModuleLaunchKernel(size_t function, unsigned, unsigned, unsigned, unsigned threads, unsigned,
                          unsigned, unsigned, size_t stream) {
    record(stream == 0x5EED ? "on the caller's stream" : "on another stream");
    fprintf(stderr, "[device %d, code %#zx, %u threads]", current, function, threads);
    return 0;
}
#define SUCCEEDS(name) \
    int name() { return record(#name); }
SUCCEEDS(hipDeviceSynchronize)
SUCCEEDS(hipStreamCreate)
SUCCEEDS(hipStreamDestroy)
SUCCEEDS(hipStreamSynchronize)
SUCCEEDS(hipEventCreate)
SUCCEEDS(hipEventDestroy)
SUCCEEDS(hipEventRecord)
SUCCEEDS(hipEventSynchronize)
SUCCEEDS(hipEventElapsedTime)
#ifndef INCOMPLETE
SUCCEEDS(hipModuleUnload)
#endif
}
