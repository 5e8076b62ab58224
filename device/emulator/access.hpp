// The test that comes before each access of a checked kernel. It passes most by itself, in a few
// instructions and with no call, and leaves the rest for the emulator to judge.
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

// Whether a store of these bytes of shared memory stays within arrays, by the same marks.
[[gnu::always_inline]] inline bool are_in_use(const volatile unsigned* marks, unsigned long offset,
                                              unsigned long bytes) {
    return bytes <= logged_store_bytes && marks[2 + offset / 2] &&
           marks[2 + (offset + bytes - 1) / 2];
}

// As `are_settled`, for whole pages, as src/emulator/open_pages.rs lists them.
[[gnu::always_inline]] inline bool are_open(const volatile unsigned long* pages,
                                            unsigned long address, unsigned long bytes) {
    return bytes <= page_bytes &&
           pages[address / page_bytes % page_entries] == (address + bytes - 1) / page_bytes;
}

// A `safe` access may race, but does no harm if it is made before it is judged.
enum class verdict { harmless, safe, unknown };

// It is harmless if it is of the lane's own stack, or of memory where it cannot race.
[[gnu::always_inline]] inline verdict verdict_on(const lane_state* self, const void* frame,
                                                 operation what, unsigned long address,
                                                 unsigned long bytes, unsigned alignment) {
    const bool reads = what == operation::read;
    const auto harmless_if = [](bool holds, verdict other = verdict::unknown) {
        return holds ? verdict::harmless : other;
    };
    if ((address & (alignment - 1)) != 0) return verdict::unknown;
    if (reads && __builtin_expect(are_open(self->open_pages, address, bytes), true))
        return verdict::harmless;
    if (const unsigned long above = address - address_of(frame),
        room = address_of(self) - address_of(frame);
        above < room + sizeof(*self))
        return harmless_if(bytes <= room + sizeof(*self) - above);
    if (const unsigned long offset = address - self->shared_start; offset < self->shared_bytes) {
        if (bytes > self->shared_bytes - offset) return verdict::unknown;
        if (reads) return harmless_if(are_quiet(self->quiet, offset, bytes), verdict::safe);
        return what == operation::write && are_in_use(self->quiet, offset, bytes)
                   ? verdict::safe
                   : verdict::unknown;
    }
    for (const window* it = self->regions; it->memory.start; ++it) {
        const unsigned long offset = address - it->memory.start;
        if (offset >= it->memory.bytes || bytes > it->memory.bytes - offset) continue;
        return reads ? harmless_if(!it->settled || are_settled(it->settled, address, bytes),
                                   verdict::safe)
                     : harmless_if(!it->settled && it->memory.writable);
    }
    return verdict::unknown;
}

[[gnu::noinline]] void report(const void* frame, operation what, unsigned long address,
                              unsigned long bytes, unsigned alignment) {
    const lane_state* self;
    if (!find_listed(frame, self)) {
        self = list_running(frame);
        if (!self || verdict_on(self, frame, what, address, bytes, alignment) == verdict::harmless)
            return;
    }
    stop_for(self, {what, alignment, address, bytes, nullptr, frame});
}

// A hash of the calls that led to `frame`. It is never zero.
[[gnu::always_inline]] inline bits64 key_of(const lane_state* self, const void* frame) {
    bits64 key = 0;
    for (unsigned long at = address_of(frame), below = 0; below < at && at < address_of(self);) {
        const auto* words = reinterpret_cast<const unsigned long*>(at);
        key = (key ^ words[1]) * 0x9E3779B97F4A7C15, below = at, at = words[0];
    }
    return (key ^ key >> 32) | 1ull << 63;
}

// Leaves a safe access to be judged at the lane's next stop, as src/emulator/access_log.rs tells.
[[gnu::noinline]] void log_access(const lane_state* self, const void* frame, operation what,
                                  unsigned long address, unsigned long bytes) {
    access_log* const log = self->log;
    const bits64 key = key_of(self, frame);
    if (!log || log->sites[key % log_sites].key != key || log->count == log_entries ||
        bytes > page_bytes) {
        stop_for(self, {what, 1, address, bytes, reinterpret_cast<const void*>(key), frame});
        return;
    }
    access_log::entry& entry = log->entries[log->count++];
    entry.address = address, entry.bytes = bytes, entry.site = log->sites[key % log_sites].site;
    entry.writes = what == operation::write;
    if (!entry.writes) return;
    ++log->stores;
    if (bytes == 4) {
        __builtin_memcpy(entry.other_value, reinterpret_cast<const void*>(address), 4);
        return;
    }
    // A loop of plain bytes could become a call of memcpy, which is checked.
    const auto* before = reinterpret_cast<const volatile unsigned char*>(address);
    for (unsigned long byte = 0; byte < bytes; ++byte) entry.other_value[byte] = before[byte];
}

// The access's site is the call of the function that this is inlined into.
[[gnu::always_inline]] inline void check(operation what, const volatile void* pointer,
                                         unsigned long bytes, unsigned alignment = 1) {
    const void* frame = __builtin_frame_address(0);
    const lane_state* self;
    if (bytes == 0) return;
    if (find_listed(frame, self)) {
        const verdict found = verdict_on(self, frame, what, address_of(pointer), bytes, alignment);
        if (found == verdict::harmless) return;
        if (found == verdict::safe)
            return log_access(self, frame, what, address_of(pointer), bytes);
    }
    report(frame, what, address_of(pointer), bytes, alignment);
}

// With a site of its own, for a function that makes two accesses.
[[gnu::noinline]] void check_source(const void* from, unsigned long bytes, unsigned alignment = 1) {
    check(operation::read, from, bytes, alignment);
}

}  // namespace
}  // namespace wavemma_emulator
