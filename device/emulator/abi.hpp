// How a lane talks to the emulator. src/emulator/abi.rs declares the same structs, and says what
// each operation takes.
#pragma once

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
    block_barrier,
    cluster_barrier,
    barrier_wait,
    give_way,
    fail,
    print,
    read,
    write,
    atomic,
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

struct lane_state {
    triple wavemma_thread, wavemma_block, wavemma_block_size, wavemma_grid_size;
    unsigned lane, cluster_rank, steps_per_turn, region_count;
    const region* regions;
    const void* const* arguments;
    void (*suspend)(const void* coroutine, request*);
    const void* coroutine;
};

// hooks.hpp defines these, out of reach of the checks that the kernel is compiled with.
[[gnu::const]] const lane_state* state();
[[gnu::const]] void* dynamic_shared();
void copy_argument(void* to, unsigned index, unsigned long bytes);
void checked_copy(operation what, void* to, const void* from, unsigned bytes, unsigned alignment);
bool is_read_only(const void* address, const lane_state* self = state());
void check_atomic(const volatile void* address, unsigned bytes);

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

// A mask names the lanes that must meet. Zero means whichever reach this call.
inline void wave_barrier(bits64 mask = 0) { send(operation::wave_barrier, 0, 0, mask); }

inline bits64 shuffle(bits64 value, unsigned source, bits64 mask = 0) {
    return send(operation::shuffle, source % WAVEMMA_WAVE_SIZE, value, mask);
}

inline bits64 ballot(bool vote, bits64 mask = 0) { return send(operation::ballot, 0, vote, mask); }
inline bool all_lanes(bool vote) { return ballot(!vote) == 0; }

inline void multiply(int instruction, void* d, const void* a, const void* b, const void* c,
                     const void* scales_a, const void* scales_b) {
    const operands registers{{a, b, c, scales_a, scales_b}, d};
    send(operation::multiply, unsigned(instruction), 0, 0, &registers);
}

inline void deal_matrices(void* dealt, const void* row, bool transposed) {
    const struct {
        const void* row;
        void* dealt;
    } matrices{row, dealt};
    send(operation::deal_matrices, transposed, 0, 0, &matrices);
}

inline void start_copy(void* to, const void* from) {
    send(operation::start_copy, 0, reinterpret_cast<unsigned long>(to),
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

// Calls a kernel with arguments given by address.
template <class Kernel>
struct signature;

template <class... Parameters>
struct signature<void (*)(Parameters...)> {
    template <class Type>
    static Type read(unsigned index) {
        alignas(Type) unsigned char bytes[sizeof(Type)];
        copy_argument(bytes, index, sizeof(Type));
        return *reinterpret_cast<Type*>(bytes);
    }

    // Braces, unlike a call's parentheses, evaluate their arguments in order.
    struct call {
        call(void (*kernel)(Parameters...), Parameters... values) { kernel(values...); }
    };

    template <auto Kernel>
    static void enter() {
        [[maybe_unused]] unsigned index = 0;
        call{Kernel, read<Parameters>(index++)...};
    }
};

template <class... Parameters>
struct signature<void (*)(Parameters...) noexcept> : signature<void (*)(Parameters...)> {};

struct entry {
    void (*enter)();
    const void* kernel;
};

}  // namespace wavemma_emulator

// For the text that follows the user's source, under the user's macros.
using wavemma_entry = wavemma_emulator::entry;

template <auto Kernel>
wavemma_entry wavemma_entry_of() {
    return {wavemma_emulator::signature<decltype(Kernel)>::template enter<Kernel>,
            reinterpret_cast<const void*>(Kernel)};
}
