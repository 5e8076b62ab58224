// What a program's host code asks of the emulator. src/program/services.rs declares the
// same structs.
#pragma once

namespace wavemma_host {

enum class memory : int { none, device, pinned, managed };

struct allocation {
    memory kind;
    void* start;
    size_t bytes;
};

struct kernel_limits {
    size_t static_shared_bytes, most_dynamic_shared_bytes;
    unsigned most_threads;
};

struct device {
    char name[64], target[64];
    size_t memory_bytes, used_bytes;
    int major, minor, compute_units, clock_khz, l2_bytes, threads_per_unit, registers_per_unit;
    int shared_bytes, most_shared_bytes, shared_bytes_per_unit;
};

// Those that give an `int` give a `hipError_t`.
struct services {
    void* (*add_unit)(const void* unit);
    void (*add_symbol)(void* unit, const void* handle, const char* name, size_t bytes);
    void (*add_managed)(void* unit, void** pointer, const void* value, const char* name,
                        size_t bytes);
    void* (*allocate)(size_t bytes, memory kind);
    int (*release)(void* start);
    // Lets kernels reach the program's own memory; with no bytes, no longer.
    int (*lend)(void* start, size_t bytes);
    int (*copy)(void* to, const void* from, size_t bytes, int direction);
    int (*fill)(void* to, unsigned value, size_t width, size_t count);
    int (*launch)(const void* kernel, const dim3* grid, const dim3* block, void** arguments,
                  size_t shared_bytes, bool is_cooperative);
    void (*synchronize)();
    void (*find)(const void* pointer, allocation*);
    int (*find_symbol)(const void* handle, allocation*);
    int (*find_kernel)(const void* kernel, kernel_limits*);
    int (*allow_shared)(const void* kernel, size_t bytes);
    void (*describe)(device*);
    double (*milliseconds)();
    void* (*find_in_hipsparselt)(const char* function);
};

}  // namespace wavemma_host

// The emulator writes the address into the program's file before it loads it. All of a program's
// libraries share the variable.
extern "C" {
__attribute__((visibility("default"), used)) inline const wavemma_host::services* wavemma_services =
    reinterpret_cast<const wavemma_host::services*>(1);
}
