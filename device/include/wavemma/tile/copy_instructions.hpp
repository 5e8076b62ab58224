// Each target's instructions for carrying operands from global memory to shared memory, and on to
// registers.
#pragma once

#include "../detail/hide_macros.hpp"

#include "../detail/catalogue.hpp"
#include "../detail/transfer.hpp"

// A buffer's address is scalar and its range is checked, so its loads need no vector arithmetic.
#if WAVEMMA_TARGET_AMD && WAVEMMA_TARGET_MATRIX_CORES && !defined(WAVEMMA_EMULATOR)
#define WAVEMMA_BUFFER_LOADS WAVEMMA_HAS_BUILTIN(__builtin_amdgcn_raw_buffer_load_b128)
#else
#define WAVEMMA_BUFFER_LOADS 0
#endif

#if WAVEMMA_TARGET_NVIDIA
#define WAVEMMA_DIRECT_COPIES (__CUDA_ARCH__ >= 800)
#elif defined(__gfx950__)
#define WAVEMMA_DIRECT_COPIES WAVEMMA_HAS_BUILTIN(__builtin_amdgcn_raw_buffer_load_b128)
#else
#define WAVEMMA_DIRECT_COPIES 0
#endif

namespace wavemma::detail {

inline constexpr int chunk_bytes = 16;
// gfx950's direct copies share the set-up of their destination, as far as its offset reaches.
inline constexpr int copies_at_once = WAVEMMA_DIRECT_COPIES && WAVEMMA_TARGET_AMD ? 4 : 1;

// `Bytes` that are aligned to their size. AMD's compiler takes a struct apart, and may not put it
// together again, so there whole registers are a vector.
template <int Bytes, bool IsVector = WAVEMMA_BUFFER_LOADS && Bytes >= 4>
struct whole_of {
    using type = chunk<Bytes, Bytes>;
};
#if WAVEMMA_BUFFER_LOADS
template <int Bytes>
struct whole_of<Bytes, true> : builtin_vector<word, Bytes> {};
#endif
template <int Bytes>
using whole = typename whole_of<Bytes>::type;

// Up to 2 GiB of global memory, from an address that the whole wave shares. An access that is not
// `wanted`, or to a window that is not open, touches nothing and gives zeros.
struct window {
    const char* start;
    bool is_open;

#if WAVEMMA_BUFFER_LOADS
    WAVEMMA_DEVICE auto buffer() const {
        // The descriptor's last word: a 32-bit format, and on RDNA a range that counts bytes.
        // The range's low seven bits are zero, since gfx1250 keeps them in a word of the address.
#if WAVEMMA_TARGET_GFX125X
        constexpr int flags = 0;
#else
        constexpr int flags = WAVEMMA_TARGET_RDNA ? 0x31004000 : 0x00020000;
#endif
        return __builtin_amdgcn_make_buffer_rsrc(const_cast<char*>(start), 0,
                                                 is_open ? 0x7FFFFF80 : 0, flags);
    }

    WAVEMMA_DEVICE static int or_outside(word offset, bool wanted) {
        return int(wanted ? offset : 0x80000000u);
    }
#endif

    template <int Bytes>
    WAVEMMA_DEVICE whole<Bytes> load(word offset, bool wanted) const {
        using piece = whole<Bytes>;
#if WAVEMMA_BUFFER_LOADS
        const int at = or_outside(offset, wanted);
        if constexpr (Bytes == 16)
            return bit_cast<piece>(__builtin_amdgcn_raw_buffer_load_b128(buffer(), at, 0, 0));
        else if constexpr (Bytes == 8)
            return bit_cast<piece>(__builtin_amdgcn_raw_buffer_load_b64(buffer(), at, 0, 0));
        else if constexpr (Bytes == 4)
            return bit_cast<piece>(__builtin_amdgcn_raw_buffer_load_b32(buffer(), at, 0, 0));
        else if constexpr (Bytes == 2)
            return bit_cast<piece>(__builtin_amdgcn_raw_buffer_load_b16(buffer(), at, 0, 0));
        else
            return bit_cast<piece>(__builtin_amdgcn_raw_buffer_load_b8(buffer(), at, 0, 0));
#else
        return is_open && wanted ? load_chunk<piece>(start + offset) : piece{};
#endif
    }

    // The same for what is read only once. NVIDIA's L2 drops that first, and so keeps the rest.
    template <int Bytes>
    WAVEMMA_DEVICE whole<Bytes> stream(word offset, bool wanted) const {
#if WAVEMMA_INLINE_PTX
        if constexpr (Bytes == 16) {
            word got[4] = {};
            asm volatile(
                "{ .reg .pred p; setp.ne.u32 p, %5, 0;"
                " @p ld.global.cs.L2::128B.v4.b32 {%0, %1, %2, %3}, [%4]; }"
                : "+r"(got[0]), "+r"(got[1]), "+r"(got[2]), "+r"(got[3])
                : "l"(start + offset), "r"(word(is_open && wanted))
                : "memory");
            return bit_cast<whole<Bytes>>(got);
        } else
#endif
            return load<Bytes>(offset, wanted);
    }

    // Starts `Count` copies of 16 bytes for each lane. They land one after another from `to`, which
    // the whole wave shares: first one of every lane's, then the next.
    template <int Count>
    WAVEMMA_DEVICE void copy([[maybe_unused]] char* to,
                             [[maybe_unused]] const word (&offsets)[Count],
                             [[maybe_unused]] const bool (&wanted)[Count]) const {
        static_assert(copies_at_once % Count == 0);
        [[maybe_unused]] constexpr int spacing = chunk_bytes * wave_size;
#if WAVEMMA_DIRECT_COPIES && defined(WAVEMMA_EMULATOR)
        for (int i = 0; i < Count; ++i)
            wavemma_emulator::start_copy(to + i * spacing + chunk_bytes * lane_id(),
                                         is_open && wanted[i] ? start + offsets[i] : nullptr);
#elif WAVEMMA_DIRECT_COPIES && WAVEMMA_TARGET_NVIDIA
        const word own = word(__cvta_generic_to_shared(to)) + chunk_bytes * word(lane_id());
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(own),
                     "l"(start + offsets[0]), "r"(is_open && wanted[0] ? chunk_bytes : 0)
                     : "memory");
#elif WAVEMMA_DIRECT_COPIES
        // Not the builtin: clang makes every read of shared memory wait for those in flight. It
        // pads no hazard here, and a descriptor that a vector instruction wrote needs five cycles.
        // An instruction's own offset moves its source too, so the buffer starts that much early.
        const word first = word(size_t((__attribute__((address_space(3))) char*)to));
        const auto early = window{start - (Count - 1) * spacing, is_open}.buffer();
        const auto at = [&](int i) WAVEMMA_INLINE {
            return or_outside(offsets[i] + (Count - 1 - i) * spacing, wanted[i]);
        };
        if constexpr (Count == 1)
            asm volatile("s_nop 4\n\tbuffer_load_dwordx4 %2, %1, 0 offen lds" ::"{m0}"(first),
                         "s"(early), "v"(at(0))
                         : "memory");
        else if constexpr (Count == 2)
            asm volatile(
                "s_nop 4\n\tbuffer_load_dwordx4 %2, %1, 0 offen lds\n\t"
                "buffer_load_dwordx4 %3, %1, 0 offen offset:1024 lds" ::"{m0}"(first),
                "s"(early), "v"(at(0)), "v"(at(1))
                : "memory");
        else
            asm volatile(
                "s_nop 4\n\tbuffer_load_dwordx4 %2, %1, 0 offen lds\n\t"
                "buffer_load_dwordx4 %3, %1, 0 offen offset:1024 lds\n\t"
                "buffer_load_dwordx4 %4, %1, 0 offen offset:2048 lds\n\t"
                "buffer_load_dwordx4 %5, %1, 0 offen offset:3072 lds" ::"{m0}"(first),
                "s"(early), "v"(at(0)), "v"(at(1)), "v"(at(2)), "v"(at(3))
                : "memory");
#endif
    }
};

// `address` in shared memory, which the compiler must take as it is. It would otherwise add the
// parts of each address in another order, and keep a register or spend an addition for every load.
template <class Byte>
WAVEMMA_DEVICE Byte* settled(Byte* address) {
#if WAVEMMA_INLINE_PTX
    word offset = word(__cvta_generic_to_shared(address));
    asm("" : "+r"(offset));
    return static_cast<Byte*>(__cvta_shared_to_generic(offset));
#else
    return address;
#endif
}

// Keeps `value` in a vector register. Else one that all lanes share is moved there for each use.
WAVEMMA_DEVICE word per_lane(word value) {
#if WAVEMMA_BUFFER_LOADS
    asm("" : "+v"(value));
#endif
    return value;
}

#if WAVEMMA_TARGET_NVIDIA
// ldmatrix: each eight lanes name the rows of 16 bytes of one matrix, and every lane gets a word of
// each of the four.
template <bool Transposed>
WAVEMMA_DEVICE void load_four_matrices(word (&words)[4], const void* row) {
#if defined(WAVEMMA_EMULATOR)
    synchronize_wave();
    const auto own = load_chunk<chunk<chunk_bytes, chunk_bytes>>(row);
    wavemma_emulator::deal_matrices(words, &own, Transposed);
#else
    const word address = word(__cvta_generic_to_shared(row));
    if constexpr (Transposed)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(address)
                     : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(address)
                     : "memory");
#endif
}
#endif

}  // namespace wavemma::detail

namespace wavemma {

// Closes the group of this thread's copies since the last. It may be empty.
WAVEMMA_DEVICE void commit_copies() {
#if WAVEMMA_DIRECT_COPIES && defined(WAVEMMA_EMULATOR)
    wavemma_emulator::commit_copies();
#elif WAVEMMA_DIRECT_COPIES && WAVEMMA_TARGET_NVIDIA
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits until at most `Pending` of this thread's groups are unfinished. Other threads see the rest
// after a barrier.
template <int Pending = 0>
WAVEMMA_DEVICE void wait_for_copies() {
#if WAVEMMA_DIRECT_COPIES && defined(WAVEMMA_EMULATOR)
    wavemma_emulator::wait_for_copies(Pending);
#elif WAVEMMA_DIRECT_COPIES && WAVEMMA_TARGET_NVIDIA
    asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#elif WAVEMMA_DIRECT_COPIES
    // gfx950 counts instructions, not groups, so this waits for all: vmcnt(0), and no other count.
    __builtin_amdgcn_s_waitcnt(0x0F70);
#endif
}

}  // namespace wavemma

#include "../detail/restore_macros.hpp"
