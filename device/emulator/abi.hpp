// How a lane talks to the emulator. src/emulator/abi.rs declares the same structs, and says what
// each operation takes.
#pragma once

// Under clang's HIP front end, the functions between these two are the device's too.
#if defined(WAVEMMA_FRONT_END)
#define WAVEMMA_BEGIN_DEVICE _Pragma("clang force_cuda_host_device begin")
#define WAVEMMA_END_DEVICE _Pragma("clang force_cuda_host_device end")
#else
#define WAVEMMA_BEGIN_DEVICE
#define WAVEMMA_END_DEVICE
#endif

WAVEMMA_BEGIN_DEVICE
namespace wavemma_emulator {

using bits64 = unsigned long long;

struct triple {
    unsigned x, y, z;
};

enum class operation : unsigned {
    wave_barrier,
    multiply,
    shuffle,
    ballot,
    deal_matrices,
    group_multiply,
    commit_multiplies,
    wait_for_multiplies,
    allocate_columns,
    relinquish_columns,
    free_columns,
    tensor_load,
    block_barrier,
    cluster_barrier,
    barrier_wait,
    give_way,
    fail,
    print,
    misuse,
    unset,
    looks_unset,
    fall_back,
    grid_barrier,
    read,
    write,
    atomic,
    atomic_read,
    start_copy,
    commit_copies,
    wait_for_copies,
    shared_address,
    shared_pointer,
    barrier_init,
    barrier_arrive,
    load_box,
    load_bytes,
    store_box,
    send_to_block,
    commit_stores,
    wait_for_stores,
    tensor_multiply,
    tensor_commit,
};

struct request {
    operation what;
    unsigned index;
    bits64 value, mask;
    const void *details, *frame;
};

struct operands {
    const void* inputs[5];  // A, B, C and the scales
    void* output;
};

struct region {
    unsigned long start, bytes;
    bool writable;
};

struct window {
    region memory;
    unsigned long settled;
};

constexpr unsigned log_entries = 256, log_sites = 1024, logged_store_bytes = 16;

struct access_log {
    struct entry {
        unsigned long address;
        unsigned bytes;
        unsigned short site;
        bool writes;
        unsigned char other_value[logged_store_bytes];
    } entries[log_entries];
    struct {
        bits64 key, site;
    } sites[log_sites];
    unsigned count, stores;
};

constexpr unsigned long page_bytes = 4096, page_entries = 1 << 14;
constexpr unsigned long stack_entry_bytes = 1 << 19, stack_entries = 1 << 16;

struct lane_state {
    triple wavemma_thread, wavemma_block, wavemma_block_size, wavemma_grid_size;
    unsigned lane, cluster_rank, steps_per_turn;
    mutable unsigned steps_left;
    const window* regions;
    const volatile unsigned long* open_pages;
    unsigned long shared_start, shared_bytes;
    const volatile unsigned* quiet;
    access_log* log;
    const void* const* arguments;
    mutable unsigned m0;
    void (*suspend)(const void* coroutine, request*);
    const void* coroutine;
    const lane_state* volatile* lanes_by_stack;
    const lane_state** running;
};

// hooks.hpp defines these, out of reach of the checks that the kernel is compiled with.
[[gnu::const]] const lane_state* state();
[[gnu::const]] void* dynamic_shared();
void copy_argument(void* to, unsigned index, unsigned long bytes);
void copy_whole(void* to, const void* from, unsigned bytes, unsigned alignment);
void checked_copy(operation what, void* to, const void* from, unsigned bytes, unsigned alignment);
bool is_read_only(const void* address, const lane_state* self = state());
void check_atomic(const volatile void* address, unsigned bytes);
bool is_pattern(const void* start, unsigned bytes, bool are_integers);
// An address in shared memory has 32 bits, which are the low ones of the host's pointer.
char* shared_pointer(unsigned address);

// Stops the lane until the emulator has answered. Calls from two branches must stay two calls.
#if defined(__clang__)
[[clang::nomerge]]
#endif
bits64 send(operation what, unsigned index = 0, bits64 value = 0, bits64 mask = 0,
            const void* details = nullptr);

inline unsigned lane() { return state()->lane; }
inline void fail(const char* message) { send(operation::fail, 0, 0, 0, message); }
inline void give_way() { send(operation::give_way); }
inline void block_barrier() { send(operation::block_barrier); }
inline void grid_barrier() { send(operation::grid_barrier); }

// A mask names the lanes that must meet. Zero means whichever reach this call.
inline void wave_barrier(bits64 mask = 0) { send(operation::wave_barrier, 0, 0, mask); }

inline bits64 shuffle(bits64 value, unsigned source, bits64 mask = 0) {
    return send(operation::shuffle, source % WAVEMMA_WAVE_SIZE, value, mask);
}

inline bits64 ballot(bool vote, bits64 mask = 0) { return send(operation::ballot, 0, vote, mask); }
// The lanes that reach this call wait for each other, as lanes in lockstep do.
inline void meet_active() { ballot(true); }
inline bool all_lanes(bool vote) { return ballot(!vote) == 0; }

inline void multiply(int instruction, void* d, const void* a, const void* b, const void* c,
                     const void* scales_a, const void* scales_b, bits64 modifiers = 0) {
    const operands registers{{a, b, c, scales_a, scales_b}, d};
    send(operation::multiply, unsigned(instruction), modifiers, 0, &registers);
}

inline void deal_matrices(void* dealt, const void* row, bool transposed) {
    const struct {
        const void* row;
        void* dealt;
    } matrices{row, dealt};
    send(operation::deal_matrices, transposed, 0, 0, &matrices);
}

// The bytes past the first `read` are zeros.
inline void start_copy(void* to, const void* from, unsigned bytes = 16, unsigned read = 16) {
    send(operation::start_copy, bytes | (from ? read : 0) << 8, reinterpret_cast<unsigned long>(to),
         reinterpret_cast<unsigned long>(from));
}
inline void commit_copies() { send(operation::commit_copies); }
inline void wait_for_copies(unsigned pending) { send(operation::wait_for_copies, pending); }

// The library's wide accesses. A chunk's alignment is what the kernel vouched for.
template <class Chunk>
Chunk load(const void* from) {
#if defined(WAVEMMA_CHECKS)
    Chunk value;
    checked_copy(operation::read, &value, from, sizeof(Chunk), alignof(Chunk));
    return value;
#else
    if (reinterpret_cast<unsigned long>(from) % alignof(Chunk))
        fail("a load is not aligned as vouched for");
    return *static_cast<const Chunk*>(from);
#endif
}

template <class Chunk>
void store(void* to, const Chunk& value) {
#if defined(WAVEMMA_CHECKS)
    checked_copy(operation::write, to, &value, sizeof(Chunk), alignof(Chunk));
#else
    if (reinterpret_cast<unsigned long>(to) % alignof(Chunk))
        fail("a store is not aligned as vouched for");
    *static_cast<Chunk*>(to) = value;
#endif
}

// An instruction's access, of any alignment.
inline void read_bytes(void* to, const void* from, unsigned bytes) {
    checked_copy(operation::read, to, from, bytes, 1);
}
inline void write_bytes(void* to, const void* from, unsigned bytes) {
    checked_copy(operation::write, to, from, bytes, 1);
}

// A pointer or a number, as an address in shared memory.
template <class Address>
char* in_shared(Address address) {
    return shared_pointer(unsigned((unsigned long)address));
}

}  // namespace wavemma_emulator
WAVEMMA_END_DEVICE
