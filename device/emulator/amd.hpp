// clang's AMDGPU builtins, other than the matrix ones.
#pragma once

#include <wavemma/detail/amd_indices.hpp>

#include "abi.hpp"

namespace wavemma_emulator {

// `base` plus the number of lanes below this one, among the 32 from `first`, that are in `mask`.
inline unsigned count_below(unsigned first, unsigned mask, unsigned base) {
    // Every load asks for its lane this way, and the host may have to count bits in software.
    if (mask == ~0u) return base + (lane() < first ? 0 : lane() - first < 32 ? lane() - first : 32);
    const unsigned long long below = ((1ull << lane()) - 1) >> first;
    return base + unsigned(__builtin_popcountll(below & mask));
}

inline int permute(int address, int value) {
    unsigned source = unsigned(address) / 4;
    // RDNA's permute stays within each half of a 64-lane wave.
    if (WAVEMMA_EMULATED_RDNA) source = (source & 31) | (lane() & 32);
    return int(shuffle(unsigned(value), source));
}

inline int read_lane(int value, int source) {
    return int(shuffle(unsigned(value), unsigned(source)));
}
inline int read_first_lane(int value) { return read_lane(value, __builtin_ctzll(ballot(true))); }
inline unsigned swap_halves(unsigned value) { return unsigned(shuffle(value, lane() ^ 32)); }

}  // namespace wavemma_emulator

#define __builtin_amdgcn_wavefrontsize() unsigned(WAVEMMA_WAVE_SIZE)
#define __builtin_amdgcn_ballot_w32(vote) unsigned(wavemma_emulator::ballot(vote))
#define __builtin_amdgcn_ballot_w64(...) wavemma_emulator::ballot(__VA_ARGS__)
#define __builtin_amdgcn_mbcnt_lo(mask, base) wavemma_emulator::count_below(0, mask, base)
#define __builtin_amdgcn_mbcnt_hi(mask, base) wavemma_emulator::count_below(32, mask, base)
#define __builtin_amdgcn_ds_bpermute(...) wavemma_emulator::permute(__VA_ARGS__)
#define __builtin_amdgcn_readlane(...) wavemma_emulator::read_lane(__VA_ARGS__)
#define __builtin_amdgcn_readfirstlane(...) wavemma_emulator::read_first_lane(__VA_ARGS__)
#define __builtin_amdgcn_permlane64(...) wavemma_emulator::swap_halves(__VA_ARGS__)
#define __builtin_amdgcn_wave_barrier(...) wavemma_emulator::wave_barrier(__VA_ARGS__)
#define __builtin_amdgcn_s_barrier(...) wavemma_emulator::block_barrier(__VA_ARGS__)
#define __builtin_amdgcn_s_sleep(time) wavemma_emulator::give_way()
#define __builtin_amdgcn_exp2f(...) __builtin_exp2f(__VA_ARGS__)
#define __builtin_amdgcn_logf(...) __builtin_log2f(__VA_ARGS__)
#define __builtin_amdgcn_sqrtf(...) __builtin_sqrtf(__VA_ARGS__)
#define __builtin_amdgcn_rsqf(...) rsqrtf(__VA_ARGS__)
#define __builtin_amdgcn_rcpf(...) __frcp_rn(__VA_ARGS__)
// Lanes take turns, so a block's memory is always in order, and there is nothing to schedule.
#define __builtin_amdgcn_fence(order, ...) ((void)0)
#define __builtin_amdgcn_s_waitcnt(counts) ((void)0)
#define __builtin_amdgcn_s_setprio(priority) ((void)0)
#define __builtin_amdgcn_sched_barrier(mask) ((void)0)
#define __builtin_amdgcn_sched_group_barrier(...) ((void)0)
#define __builtin_amdgcn_iglp_opt(strategy) ((void)0)
