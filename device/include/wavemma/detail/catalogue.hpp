// The target's rows of the catalogue, and the choice among them. The tables are generated.
#pragma once

#include "element_map.hpp"
#include "encoding.hpp"

namespace wavemma::detail {

inline constexpr int wave_size = WAVEMMA_WAVE_SIZE;
inline constexpr int lane_bits = wave_size == 64 ? 6 : 5;
// The elements along K that share a scale.
inline constexpr int scale_block = 32;

enum operand { operand_a, operand_b, operand_scale_a, operand_scale_b };

// How a wave holds one square block of a fragment. Every instruction is issued on such blocks.
struct block_layout {
    int edge;
    kind element;              // `none` serves every type that has no entry of its own
    bool hardware_rows;        // keeps the type's own accumulator order instead of the common one
    step operand_lanes[4][6];  // by lane bit: {row of A or column of B, group along K}
    step accumulator_lanes[6];
    step accumulator_slots[5];  // by slot bit, ending in zeros
};

// How fragments of one input type are cut along K.
struct depth_rule {
    int edge;
    kind element;
    int granule;     // the shallowest instruction
    int widest_run;  // the most consecutive elements that a lane holds by default
};

// An instruction that fragments can use.
struct instruction_info {
    int wrapper;  // issued by instruction<wrapper>
    kind a, b, sum;
    int m, n, k;
    bool scaled;
    int run_a, run_b;  // nonzero where K's order matters: with scales, or types of two widths
    bool byte_inputs, word_sums;
    int sparse;  // its place in sparse_layouts, or -1; run_b is then the run that B must have
};

// How a wave holds the 16 rows of a sparse instruction's A, by lane and slot bit. The columns count
// pairs of values, and bytes of indices. The slots end in zeros.
struct sparse_layout {
    step pair_lanes[6], pair_slots[4], index_lanes[6], index_slots[4];
};

// issue(d, a, b, c, scales_a, scales_b) takes each operand as the lane's registers, with A's and
// B's running along K first. A sparse one takes its indices for scales_a.
template <int Wrapper>
struct instruction;

#if WAVEMMA_TARGET_AMD
template <class Scalar, int Bytes>
struct builtin_vector {
    typedef Scalar type __attribute__((vector_size(Bytes)));
};

// The first `Used` words at `from`, as a builtin's vector of `Words` registers.
template <class Scalar, int Words, int Used = Words>
WAVEMMA_DEVICE auto vector_of(const word* from) {
    if constexpr (sizeof(Scalar) == 4 * Words)
        return read_as<Scalar>(from);
    else
        return read_as<typename builtin_vector<Scalar, 4 * Words>::type, 4 * Used>(from);
}

// clang sinks some matrix instructions into a branch that only some lanes take, where the other
// lanes' operands are missing: gfx11's, gfx12's before clang 22.1, and gfx950's scaled ones
// before 23.1. A version x.0, as ROCm's are, is a snapshot that may lack the fix.
template <bool IsScaled>
inline constexpr bool may_sink =
#if defined(WAVEMMA_EMULATOR)
    false;
#elif defined(__GFX11__)
    true;
#elif defined(__GFX12__)
    100 * __clang_major__ + __clang_minor__ < 2201;
#else
    IsScaled && 100 * __clang_major__ + __clang_minor__ < 2301;
#endif

// Stores an instruction's result. Inline assembly is never sunk, and holds what it reads in place.
template <bool IsScaled = false, class Vector>
WAVEMMA_DEVICE void store_vector(word* to, const Vector& from) {
    if constexpr (may_sink<IsScaled>) {
        auto result = read_as<typename builtin_vector<word, sizeof(Vector)>::type>(&from);
#if !defined(WAVEMMA_EMULATOR)
        asm("" : "+v"(result));
#endif
        copy_bytes<sizeof(Vector)>(to, &result);
    } else {
        copy_bytes<sizeof(Vector)>(to, &from);
    }
}
#endif

}  // namespace wavemma::detail

#include WAVEMMA_TARGET_TABLES

namespace wavemma::detail {

// The index in block_layouts, or -1.
WAVEMMA_HOST_DEVICE constexpr int find_block(int edge, kind element, bool hardware_rows) {
    int found = -1, index = 0;
    for (const block_layout& block : block_layouts) {
        const bool own = block.element == element && block.hardware_rows == hardware_rows;
        if (block.edge == edge && (own || (found < 0 && block.element == kind::none)))
            found = index;
        ++index;
    }
    return found;
}

WAVEMMA_HOST_DEVICE constexpr int groups_of(const step (&lanes)[6]) {
    int groups = 1;
    for (const step& lane : lanes) groups += lane.col;
    return groups;
}

WAVEMMA_HOST_DEVICE constexpr depth_rule find_depth_rule(int block, kind element, int bits) {
    const int edge = block_layouts[block].edge;
    for (const depth_rule& rule : depth_rules)
        if (rule.edge == edge && rule.element == element) return rule;
    // With no instruction to follow: a register of depth in each lane, and runs of 16 bytes.
    const int groups = groups_of(block_layouts[block].operand_lanes[operand_a]);
    return {edge, element, groups * (bits == 6 ? 4 : ceil_div(32, bits)),
            bits == 6 ? 32 : 128 / bits};
}

struct product {
    kind a, b, sum;
    int edge, depth;
    bool scaled, sparse = false;
    // Whether gfx1250's 8-bit sparse instructions will do, whose layout has only one witness.
    bool trusts = false;

    WAVEMMA_HOST_DEVICE constexpr bool fits(const instruction_info& it) const {
        return it.a == a && it.b == b && it.sum == sum && it.scaled == scaled &&
               (it.sparse >= 0) == sparse && round_up(it.m, 16) == edge &&
               (trusts || !WAVEMMA_TARGET_GFX125X || !sparse || it.k < 128);
    }
};

// The deepest instruction that needs no more padding than the shallowest. Its wrapper is -1 if
// there is none.
WAVEMMA_HOST_DEVICE constexpr instruction_info find_exact(product wanted) {
    instruction_info best{};
    best.wrapper = -1;
    for (const instruction_info& it : instructions) {
        if (!wanted.fits(it)) continue;
        const int padded = round_up(wanted.depth, it.k);
        const int so_far = best.wrapper < 0 ? padded + 1 : round_up(wanted.depth, best.k);
        if (padded < so_far || (padded == so_far && it.k > best.k)) best = it;
    }
    return best;
}

// A 16-bit accumulator that no instruction has is widened to f32 for the multiply.
WAVEMMA_HOST_DEVICE constexpr instruction_info find_instruction(product wanted) {
    const instruction_info exact = find_exact(wanted);
    if (exact.wrapper >= 0 || (wanted.sum != kind::f16 && wanted.sum != kind::bf16)) return exact;
    wanted.sum = kind::f32;
    return find_exact(wanted);
}

// Whether the product means anything, on matrix cores or off them.
WAVEMMA_HOST_DEVICE constexpr bool is_meaningful(kind a, kind b, kind sum, bool scaled) {
    if (scaled) {
        const auto is_mx = [](kind k) {
            return k == kind::e4m3 || k == kind::e5m2 || (k >= kind::e2m3 && k <= kind::e2m1);
        };
        if (!is_mx(a) || !is_mx(b)) return false;
    }
    if (sum == kind::f64) return a == kind::f64 && b == kind::f64;
    if (sum == kind::i32) return is_integer(a) && is_integer(b) && a != sum && b != sum;
    const bool floats = a >= kind::f32 && a <= kind::e2m1 && b >= kind::f32 && b <= kind::e2m1;
    return floats && (sum == kind::f32 || sum == kind::f16 || sum == kind::bf16);
}

}  // namespace wavemma::detail
