// AMD's buffer instructions, loads to LDS and transposed reads.
#pragma once

#include "abi.hpp"

WAVEMMA_BEGIN_DEVICE
namespace wavemma_emulator {

// The hardware's descriptor: 48 bits of address, a stride, a count and flags.
struct buffer_resource {
    bits64 start_and_stride;
    unsigned bytes, flags;

    // Where `size` bytes at `offset` are, or null out of range. The scalar offset is added
    // unchecked.
    char* at(unsigned offset, unsigned size, unsigned scalar) const {
        if (start_and_stride >> 48) fail("a buffer with a stride or a swizzle is not emulated");
        return bits64(offset) + size <= bytes
                   ? reinterpret_cast<char*>(start_and_stride) + offset + scalar
                   : nullptr;
    }

    // The range is checked for each word. Out of it a load gives zeros, and a store does nothing.
    void read(void* to, unsigned size, unsigned offset, unsigned scalar) const {
        __builtin_memset(to, 0, size);
        if (const unsigned inside = in_range(size, offset))
            read_bytes(to, at(offset, inside, scalar), inside);
    }
    void write(const void* from, unsigned size, unsigned offset, unsigned scalar) const {
        if (const unsigned inside = in_range(size, offset))
            write_bytes(at(offset, inside, scalar), from, inside);
    }

private:
    unsigned in_range(unsigned size, unsigned offset) const {
        return offset >= bytes ? 0 : size <= bytes - offset ? size : (bytes - offset) / 4 * 4;
    }
};

template <class Pointer>
buffer_resource make_buffer(Pointer start, unsigned short stride, bits64 bytes, int flags) {
    return {(unsigned long)start | bits64(stride) << 48, unsigned(bytes), unsigned(flags)};
}

template <unsigned Words>
struct words_of {
#if defined(__clang__)
    typedef unsigned type __attribute__((vector_size(4 * Words)));
#else
    typedef unsigned type __attribute__((vector_size(Words == 3 ? 16 : 4 * Words)));
#endif
};

template <class Type, unsigned Bytes = sizeof(Type)>
Type buffer_load(buffer_resource buffer, int offset, int scalar, int) {
    Type value{};
    return buffer.read(&value, Bytes, unsigned(offset), unsigned(scalar)), value;
}

template <class Type, unsigned Bytes = sizeof(Type)>
void buffer_store(Type value, buffer_resource buffer, int offset, int scalar, int) {
    buffer.write(&value, Bytes, unsigned(offset), unsigned(scalar));
}

// The lanes' data lie side by side from the first lane's address on: in a word each, or in four.
// They land at once, since a wait counts loads that only the GPU's compiler sees.
inline void place_in_lds(unsigned address, const unsigned* words, unsigned bytes) {
    const unsigned first = unsigned(shuffle(address, unsigned(__builtin_ctzll(ballot(true)))));
    write_bytes(shared_pointer(first) + lane() * (bytes > 4 ? 16 : 4), words,
                bytes > 4 ? bytes : 4);
    meet_active();
}

template <class Global, class Shared>
void global_load_lds(Global from, Shared to, unsigned bytes, int offset, int) {
    unsigned words[4] = {};
    read_bytes(words, reinterpret_cast<const char*>((unsigned long)from) + offset, bytes);
    place_in_lds(unsigned((unsigned long)to) + unsigned(offset), words, bytes);
}

template <class Shared>
void buffer_load_lds(buffer_resource buffer, Shared to, unsigned bytes, int offset, int scalar,
                     int both, int) {
    unsigned words[4] = {};
    buffer.read(words, bytes, unsigned(offset) + unsigned(both), unsigned(scalar));
    place_in_lds(unsigned((unsigned long)to) + unsigned(both), words, bytes);
}

// gfx950's: each 16 lanes read a tile whose rows have 16 elements of `Bits`, and each gets a
// column.
template <class Result, unsigned Bits, class Shared>
Result read_transposed(Shared from) {
    constexpr unsigned each = 64 / Bits;
    bits64 own, column = 0;
    read_bytes(&own, in_shared(from), 8);
    for (unsigned row = 0; row < each; ++row) {
        const unsigned element = 16 * row + lane() % 16;
        const bits64 theirs = shuffle(own, (lane() & ~15u) + element / each);
        column |= (theirs >> element % each * Bits & ((1u << Bits) - 1)) << row * Bits;
    }
    return __builtin_bit_cast(Result, column);
}

}  // namespace wavemma_emulator
WAVEMMA_END_DEVICE
