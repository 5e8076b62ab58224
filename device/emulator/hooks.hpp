// What a kernel calls: the emulator's entry points, and the functions that the compilers'
// sanitizers put before each access and at each step. It is compiled apart, with none of them.
#include <stdarg.h>
#include <stdio.h>

#include "abi.hpp"
#include "access.hpp"
#include "assembly.hpp"
#include "bfloat.hpp"

#define WAVEMMA_EXPORT extern "C" __attribute__((visibility("default")))

// Every `extern __shared__` array is linked to this one.
extern "C" {
alignas(1024) thread_local unsigned char wavemma_dynamic_shared[WAVEMMA_SHARED_BYTES +
                                                                WAVEMMA_RED_ZONE_BYTES];
}

namespace wavemma_emulator {

const lane_state* state() { return running_lane(); }
void* dynamic_shared() { return wavemma_dynamic_shared; }

[[gnu::noinline]] bits64 send(operation what, unsigned index, bits64 value, bits64 mask,
                              const void* details) {
    return stop_for(running_lane(),
                    {what, index, value, mask, details, __builtin_frame_address(0)});
}

bool is_read_only(const void* address, const lane_state* self) {
    for (const window* it = self->regions; it->memory.start; ++it)
        if (reinterpret_cast<unsigned long>(address) - it->memory.start < it->memory.bytes)
            return !it->memory.writable;
    return false;
}

void check_atomic(const volatile void* address, unsigned bytes) {
    check(operation::atomic, address, bytes, bytes);
}

// Code that knows its shared memory to start at zero may count from there.
char* shared_pointer(unsigned address) {
    const lane_state* self = running_lane();
    const int distance = int(address - unsigned(self->shared_start));
    if (address < WAVEMMA_SHARED_BYTES && unsigned(distance) >= self->shared_bytes)
        return reinterpret_cast<char*>(send(operation::shared_pointer, address, 1));
    return reinterpret_cast<char*>(self->shared_start) + distance;
}

// g++ fills with 0xFE. clang fills floats with ones, and the rest with 0xAA.
bool is_pattern(const void* start, unsigned bytes, bool are_integers) {
    const auto* all = static_cast<const unsigned char*>(start);
    return (*all == 0xAA || *all == 0xFE || (*all == 0xFF && !are_integers)) &&
           __builtin_memcmp(all, all + 1, bytes - 1) == 0;
}

}  // namespace wavemma_emulator

using namespace wavemma_emulator;

WAVEMMA_EXPORT void* wavemma_shared_base() { return wavemma_dynamic_shared; }

WAVEMMA_EXPORT void wavemma_start(lane_state* self, void (*enter)()) {
    // A store would take the line of cache from the host's other threads.
    if (!lanes_by_stack) lanes_by_stack = self->lanes_by_stack;
    self->running = &running;
    resume(self);
    enter();
}

extern "C" {

// src/toolchain/lowering puts calls of the next few into the front end's code.
void wavemma_copy_argument(void* to, unsigned index, unsigned long bytes) {
    copy_argument(to, index, bytes);
}
void wavemma_refuse() { fail("this statement is not emulated"); }
char* wavemma_shared_pointer(unsigned address) {
    const unsigned long start = running_lane()->shared_start;
    return reinterpret_cast<char*>(start) + int(address - start);
}
char* wavemma_load_shared_pointer(const unsigned* from) {
    return *from == 0 ? nullptr : wavemma_shared_pointer(*from);
}
void wavemma_store_shared_pointer(unsigned long pointer, unsigned* to) { *to = unsigned(pointer); }

void wavemma_before_atomic(void* at, unsigned bytes, bool writes) {
#if defined(WAVEMMA_CHECKS)
    check(writes ? operation::atomic : operation::atomic_read, at, bytes, bytes);
#else
    // Nothing else would make a lane that spins give way.
    if (const lane_state* self = running_lane(); self && --self->steps_left % 256 == 0) give_way();
#endif
}

// In shared memory it is how code in lockstep does without barriers. In global memory it is a flag.
void wavemma_before_volatile(void* at, unsigned bytes, bool writes) {
    if (const lane_state* self = running_lane();
        !self || address_of(at) - self->shared_start >= self->shared_bytes)
        return wavemma_before_atomic(at, bytes & -bytes, writes);
    meet_active();
#if defined(WAVEMMA_CHECKS)
    check(writes ? operation::write : operation::read, at, bytes);
#else
    if (const lane_state* self = running_lane(); self && --self->steps_left % 256 == 0) give_way();
#endif
}

// The linker sends the kernel's calls of each `name` to `__wrap_name`.
void* __real_memcpy(void*, const void*, size_t);
void* __real_memmove(void*, const void*, size_t);
void* __real_memset(void*, int, size_t);

int __wrap_printf(const char* format, ...) {
    char text[4096];
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(text, sizeof(text), format, values);
    va_end(values);
    if (length > 0 && running_lane()) send(operation::print, 0, 0, 0, text);
    return length;
}

void __wrap___assert_fail(const char* condition, const char*, unsigned, const char*) {
    char text[1024];
    snprintf(text, sizeof(text), "the assertion `%s` failed", condition);
    fail(text);
}

#if defined(WAVEMMA_CHECKS)
#define WAVEMMA_CHECK(what, address, bytes) check(operation::what, address, bytes)
#else
#define WAVEMMA_CHECK(what, address, bytes)
#endif

void* __wrap_memcpy(void* to, const void* from, size_t bytes) {
#if defined(WAVEMMA_CHECKS)
    check_source(from, bytes);
    check(operation::write, to, bytes);
#endif
    return __real_memmove(to, from, bytes);
}

void* __wrap_memmove(void* to, const void* from, size_t bytes) {
    return __wrap_memcpy(to, from, bytes);
}

void* __wrap_memset(void* to, int byte, size_t bytes) {
    WAVEMMA_CHECK(write, to, bytes);
    return __real_memset(to, byte, bytes);
}

#if defined(WAVEMMA_CHECKS)
void __sanitizer_cov_trace_pc() {
    const lane_state* self = running_lane();
    if (!self || __builtin_expect(--self->steps_left != 0, true)) return;
    self->steps_left = self->steps_per_turn;
    give_way();
}

struct misuse_of_type {
    const void* source_and_type[3];
    unsigned char log_alignment;
};

void __ubsan_handle_type_mismatch_v1(const misuse_of_type* misuse, unsigned long address) {
    const unsigned alignment = 1u << misuse->log_alignment;
    send(operation::read, alignment, address, 0);
}

// clang's address sanitizer sees accesses of every width, which its thread sanitizer does not.
// With g++ it is the other way round: its address sanitizer skips a write after a read.
#if defined(__clang__)
#define WAVEMMA_WIDTH(bytes)                                                        \
    void __asan_load##bytes##_noabort(void* at) { WAVEMMA_CHECK(read, at, bytes); } \
    void __asan_store##bytes##_noabort(void* at) { WAVEMMA_CHECK(write, at, bytes); }
void __asan_loadN_noabort(void* at, size_t bytes) { WAVEMMA_CHECK(read, at, bytes); }
void __asan_storeN_noabort(void* at, size_t bytes) { WAVEMMA_CHECK(write, at, bytes); }
void* __asan_memcpy(void* to, const void* from, size_t bytes) {
    return __wrap_memcpy(to, from, bytes);
}
void* __asan_memmove(void* to, const void* from, size_t bytes) {
    return __wrap_memcpy(to, from, bytes);
}
void* __asan_memset(void* to, int byte, size_t bytes) { return __wrap_memset(to, byte, bytes); }
void __asan_handle_no_return() {}
#else
#define WAVEMMA_UPDATE(bits, Type, name, builtin)                                \
    Type __tsan_atomic##bits##_##name(Type* at, Type value, int) {               \
        return check_atomic(at, bits / 8), builtin(at, value, __ATOMIC_SEQ_CST); \
    }
#define WAVEMMA_SWAP(bits, Type, strength)                                                       \
    bool __tsan_atomic##bits##_compare_exchange_##strength(Type* at, Type* old, Type value, int, \
                                                           int) {                                \
        check_atomic(at, bits / 8);                                                              \
        return __atomic_compare_exchange_n(at, old, value, false, __ATOMIC_SEQ_CST,              \
                                           __ATOMIC_SEQ_CST);                                    \
    }
#define WAVEMMA_ATOMICS(bits, Type)                               \
    Type __tsan_atomic##bits##_load(Type* at, int) {              \
        wavemma_before_atomic(at, bits / 8, false);               \
        return __atomic_load_n(at, __ATOMIC_SEQ_CST);             \
    }                                                             \
    void __tsan_atomic##bits##_store(Type* at, Type value, int) { \
        check_atomic(at, bits / 8);                               \
        __atomic_store_n(at, value, __ATOMIC_SEQ_CST);            \
    }                                                             \
    WAVEMMA_UPDATE(bits, Type, exchange, __atomic_exchange_n)     \
    WAVEMMA_UPDATE(bits, Type, fetch_add, __atomic_fetch_add)     \
    WAVEMMA_UPDATE(bits, Type, fetch_sub, __atomic_fetch_sub)     \
    WAVEMMA_UPDATE(bits, Type, fetch_and, __atomic_fetch_and)     \
    WAVEMMA_UPDATE(bits, Type, fetch_or, __atomic_fetch_or)       \
    WAVEMMA_UPDATE(bits, Type, fetch_xor, __atomic_fetch_xor)     \
    WAVEMMA_SWAP(bits, Type, strong)                              \
    WAVEMMA_SWAP(bits, Type, weak)
WAVEMMA_ATOMICS(16, unsigned short)
WAVEMMA_ATOMICS(32, unsigned)
WAVEMMA_ATOMICS(64, unsigned long)
#define WAVEMMA_WIDTH(bytes)                                                                  \
    void __tsan_read##bytes(void* at) { WAVEMMA_CHECK(read, at, bytes); }                     \
    void __tsan_write##bytes(void* at) { WAVEMMA_CHECK(write, at, bytes); }                   \
    void __tsan_volatile_read##bytes(void* at) { wavemma_before_volatile(at, bytes, false); } \
    void __tsan_volatile_write##bytes(void* at) { wavemma_before_volatile(at, bytes, true); }
void __tsan_read_range(void* at, size_t bytes) { WAVEMMA_CHECK(read, at, bytes); }
void __tsan_write_range(void* at, size_t bytes) { WAVEMMA_CHECK(write, at, bytes); }
void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_vptr_update(void*, void*) {}
void __tsan_init() {}
#endif
WAVEMMA_WIDTH(1)
WAVEMMA_WIDTH(2)
WAVEMMA_WIDTH(4)
WAVEMMA_WIDTH(8)
WAVEMMA_WIDTH(16)
#endif

}  // extern "C"

void wavemma_emulator::copy_argument(void* to, unsigned index, unsigned long bytes) {
    __real_memcpy(to, running_lane()->arguments[index], bytes);
}

[[gnu::noinline]] void wavemma_emulator::checked_copy(operation what, void* to, const void* from,
                                                      unsigned bytes, unsigned alignment) {
#if defined(WAVEMMA_CHECKS)
    check(what, what == operation::read ? from : to, bytes, alignment);
#endif
    __real_memcpy(to, from, bytes);
}

void wavemma_emulator::copy_whole(void* to, const void* from, unsigned bytes, unsigned alignment) {
    check_source(from, bytes, alignment);
    check(operation::write, to, bytes, alignment);
    __real_memmove(to, from, bytes);
}
