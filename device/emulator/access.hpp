// The test that comes before each access of a checked kernel. It passes most by itself, in a few
// instructions and with no call, and stops the lane for the emulator to judge the rest.
#pragma once

#include "abi.hpp"

#if defined(WAVEMMA_DEBUG)
// For a debugger's conditions. A debug build runs one block at a time.
wavemma_emulator::triple threadIdx, blockIdx;
#endif

namespace wavemma_emulator {
namespace {

// The lanes of a block take turns on one host thread. There is none while globals are constructed.
thread_local const lane_state* running;

// Each use of a library's thread-local is a call, so lanes are also listed by where their stacks
// lie. A state is at the top of its stack, and no stack is ever freed: an entry that lies just
// above a frame is that frame's lane.
const lane_state* volatile* lanes_by_stack;

[[gnu::always_inline]] inline unsigned long address_of(const volatile void* pointer) {
    return reinterpret_cast<unsigned long>(pointer);
}

[[gnu::always_inline]] inline const lane_state* volatile& entry_of(const void* frame) {
    return lanes_by_stack[address_of(frame) / stack_entry_bytes % stack_entries];
}

[[gnu::always_inline]] inline bool find_listed(const void* frame, const lane_state*& self) {
    if (__builtin_expect(!lanes_by_stack, false)) return false;
    self = entry_of(frame);
    return __builtin_expect(address_of(self) - address_of(frame) < stack_entry_bytes, true);
}

[[gnu::noinline]] const lane_state* list_running(const void* frame) {
    const lane_state* self = running;
    if (self && address_of(self) - address_of(frame) < stack_entry_bytes) entry_of(frame) = self;
    return self;
}

[[gnu::always_inline]] inline const lane_state* running_lane() {
    const void* frame = __builtin_frame_address(0);
    const lane_state* self;
    return find_listed(frame, self) ? self : list_running(frame);
}

[[gnu::always_inline]] inline void resume(const lane_state* self) {
    *self->running = self;
#if defined(WAVEMMA_DEBUG)
    threadIdx = self->wavemma_thread;
    blockIdx = self->wavemma_block;
#endif
}

[[gnu::always_inline]] inline bits64 stop_for(const lane_state* self, request message) {
    self->suspend(self->coroutine, &message);
    resume(self);
    return message.value;
}

// Whether these bytes have been read so widely that one more read tells nothing.
[[gnu::always_inline]] inline bool are_settled(unsigned long bits, unsigned long address,
                                               unsigned long bytes) {
    typedef volatile bits64 unaligned __attribute__((aligned(1)));
    return bytes <= 32 && (~*reinterpret_cast<const unaligned*>(bits + address / 8) >> address % 8 &
                           ((1ull << bytes) - 1)) == 0;
}

// The same for shared memory, as src/emulator/quiet.rs marks it.
[[gnu::always_inline]] inline bool are_quiet(const volatile unsigned* marks, unsigned long offset,
                                             unsigned long bytes) {
    const unsigned of_wave = marks[0], of_block = marks[1];
    const volatile unsigned* pairs = marks + 2 + offset / 2;
    // With no branch, since which of the two it is cannot be foreseen.
    const auto holds = [&](unsigned mark) { return (mark == of_wave) | (mark == of_block); };
    if (offset % 2 != 0 && bytes % 2 == 0 && !holds(pairs[bytes / 2])) return false;
    for (unsigned long pair = 0; pair < (bytes + 1) / 2; ++pair)
        if (!holds(pairs[pair])) return false;
    return true;
}

// The same for whole pages, as src/emulator/open_pages.rs lists them.
[[gnu::always_inline]] inline bool are_open(const volatile unsigned long* pages,
                                            unsigned long address, unsigned long bytes) {
    return bytes <= page_bytes &&
           pages[address / page_bytes % page_entries] == (address + bytes - 1) / page_bytes;
}

// Whether it is of the lane's own stack, or of memory where it cannot race.
[[gnu::always_inline]] inline bool is_harmless(const lane_state* self, const void* frame,
                                               operation what, unsigned long address,
                                               unsigned long bytes, unsigned alignment) {
    const bool reads = what == operation::read;
    if ((address & (alignment - 1)) != 0) return false;
    if (reads && __builtin_expect(are_open(self->open_pages, address, bytes), true)) return true;
    if (const unsigned long above = address - address_of(frame),
        room = address_of(self) - address_of(frame);
        above < room + sizeof(*self))
        return bytes <= room + sizeof(*self) - above;
    if (const unsigned long offset = address - self->shared_start; offset < self->shared_bytes)
        return reads && are_quiet(self->quiet, offset, bytes);
    for (const window* it = self->regions; it->memory.start; ++it) {
        const unsigned long offset = address - it->memory.start;
        if (offset >= it->memory.bytes || bytes > it->memory.bytes - offset) continue;
        return reads ? !it->settled || are_settled(it->settled, address, bytes)
                     : !it->settled && it->memory.writable;
    }
    return false;
}

[[gnu::noinline]] void report(const void* frame, operation what, unsigned long address,
                              unsigned long bytes, unsigned alignment) {
    const lane_state* self;
    if (!find_listed(frame, self)) {
        self = list_running(frame);
        if (!self || is_harmless(self, frame, what, address, bytes, alignment)) return;
    }
    stop_for(self, {what, alignment, address, bytes, nullptr, frame});
}

// The access's site is the call of the function that this is inlined into.
[[gnu::always_inline]] inline void check(operation what, const volatile void* pointer,
                                         unsigned long bytes, unsigned alignment = 1) {
    const void* frame = __builtin_frame_address(0);
    const lane_state* self;
    if (bytes == 0) return;
    if (find_listed(frame, self) &&
        is_harmless(self, frame, what, address_of(pointer), bytes, alignment))
        return;
    report(frame, what, address_of(pointer), bytes, alignment);
}

// With a site of its own, for a function that makes two accesses.
[[gnu::noinline]] void check_source(const void* from, unsigned long bytes, unsigned alignment = 1) {
    check(operation::read, from, bytes, alignment);
}

}  // namespace
}  // namespace wavemma_emulator
