// How a lane talks to the emulator. src/emulator/abi.rs declares the same structs.
#pragma once

namespace wavemma_emulator {

struct triple {
    unsigned x, y, z;
};

enum class operation : unsigned { wave_barrier, block_barrier, multiply, shuffle, ballot, fail };

// A lane stops at a request until its wave, or its block, has reached the same one.
struct request {
    operation what;
    unsigned index;            // the instruction, or the lane to read from
    unsigned long long value;  // what the lane offers, and then what it gets
    const void* inputs[5];     // A, B, C and the scales; or a failure's message
    void* output;
};

struct lane_state {
    triple thread, block, block_size, grid_size;
    unsigned lane;
    void* dynamic_shared;
    void (*suspend)(const void* coroutine, request*);
    const void* coroutine;
};

// The lanes of a block take turns on one host thread.
inline thread_local const lane_state* running;

inline request send(request message) {
    const lane_state* self = running;
    self->suspend(self->coroutine, &message);
    running = self;
    return message;
}

inline unsigned lane() { return running->lane; }
inline void* dynamic_shared() { return running->dynamic_shared; }
inline void wave_barrier() { send({operation::wave_barrier, 0, 0, {}, nullptr}); }
inline void block_barrier() { send({operation::block_barrier, 0, 0, {}, nullptr}); }
inline void fail(const char* message) { send({operation::fail, 0, 0, {message}, nullptr}); }

inline unsigned long long shuffle(unsigned long long value, unsigned source) {
    return send({operation::shuffle, source % WAVEMMA_WAVE_SIZE, value, {}, nullptr}).value;
}

inline unsigned long long ballot(bool vote) {
    return send({operation::ballot, 0, vote, {}, nullptr}).value;
}

inline bool all_lanes(bool vote) { return ballot(!vote) == 0; }

inline void multiply(int instruction, void* d, const void* a, const void* b, const void* c,
                     const void* scales_a, const void* scales_b) {
    send({operation::multiply, unsigned(instruction), 0, {a, b, c, scales_a, scales_b}, d});
}

// The library's wide accesses. A chunk's alignment is what the kernel vouched for.
template <class Chunk>
Chunk load(const void* from) {
    if (reinterpret_cast<unsigned long>(from) % alignof(Chunk))
        fail("a load is not aligned as vouched for");
    return *static_cast<const Chunk*>(from);
}

template <class Chunk>
void store(void* to, const Chunk& value) {
    if (reinterpret_cast<unsigned long>(to) % alignof(Chunk))
        fail("a store is not aligned as vouched for");
    *static_cast<Chunk*>(to) = value;
}

// Calls a kernel with arguments given by address, and tells the host their sizes.
template <class Kernel>
struct signature;

template <class... Parameters>
struct signature<void (*)(Parameters...)> {
    // It ends with a zero.
    static constexpr unsigned sizes[] = {sizeof(Parameters)..., 0};

    template <class T>
    static T read(const void* from) {
        alignas(T) unsigned char bytes[sizeof(T)];
        __builtin_memcpy(bytes, from, sizeof(T));
        return *reinterpret_cast<T*>(bytes);
    }

    // Braces, unlike a call's parentheses, evaluate their arguments in order.
    struct call {
        call(void (*kernel)(Parameters...), Parameters... values) { kernel(values...); }
    };

    template <auto Kernel>
    static void enter(const lane_state* state, [[maybe_unused]] const void* const* arguments) {
        running = state;
        call{Kernel, read<Parameters>(*arguments++)...};
    }
};

struct entry {
    void (*enter)(const lane_state*, const void* const*);
    const unsigned* parameter_sizes;
};

template <auto Kernel>
inline constexpr entry entry_of{signature<decltype(Kernel)>::template enter<Kernel>,
                                signature<decltype(Kernel)>::sizes};

}  // namespace wavemma_emulator
