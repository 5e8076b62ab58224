// Stands for <hip/hip_cooperative_groups.h> and <cooperative_groups.h>.
#pragma once

#include <wavemma/detail/hide_macros.hpp>

#include <wavemma/detail/config.hpp>

// A GPU's driver holds this barrier's state. Only the vendors' own headers reach that.
extern "C" __device__ void wavemma_grid_sync_needs_the_vendors_headers();

namespace cooperative_groups {

// A whole block, or some lanes of one wave.
class thread_group {
public:
    WAVEMMA_DEVICE explicit thread_group(unsigned long long lanes = 0) : lanes_(lanes) {}

    WAVEMMA_DEVICE unsigned size() const {
        return lanes_ ? unsigned(__popcll(lanes_)) : blockDim.x * blockDim.y * blockDim.z;
    }
    WAVEMMA_DEVICE unsigned num_threads() const { return size(); }
    WAVEMMA_DEVICE unsigned thread_rank() const {
        return lanes_ ? unsigned(__popcll(lanes_ & ((1ull << __lane_id()) - 1)))
                      : (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    WAVEMMA_DEVICE void sync() const { lanes_ ? __syncwarp(mask()) : __syncthreads(); }
    WAVEMMA_DEVICE bool is_valid() const { return true; }

    // The lanes of this thread's part, if the group is cut into parts of `part` threads.
    WAVEMMA_DEVICE unsigned long long part_of(unsigned part) const {
        const unsigned first = thread_rank() / part * part, count = min(part, size() - first);
        if (!lanes_) return ~0ull >> (64 - count) << first % WAVEMMA_WAVE_SIZE;
        unsigned long long lanes = 0;
        for (unsigned rank = first; rank < first + count; ++rank) lanes |= 1ull << lane_of(rank);
        return lanes;
    }

protected:
    using lane_mask =
        wavemma::detail::conditional_t<WAVEMMA_WAVE_SIZE == 32, unsigned, unsigned long long>;

    WAVEMMA_DEVICE lane_mask mask() const { return lane_mask(lanes_); }
    WAVEMMA_DEVICE int lane_of(unsigned rank) const {
        unsigned long long rest = lanes_;
        while (rank-- > 0) rest &= rest - 1;
        return __ffsll(rest) - 1;
    }

    unsigned long long lanes_;
};

struct thread_block : thread_group {
    WAVEMMA_DEVICE static dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
    WAVEMMA_DEVICE static dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
    WAVEMMA_DEVICE static dim3 group_dim() { return {blockDim.x, blockDim.y, blockDim.z}; }
    WAVEMMA_DEVICE static dim3 dim_threads() { return group_dim(); }
    WAVEMMA_DEVICE static void sync() { __syncthreads(); }
};

class coalesced_group : public thread_group {
public:
    WAVEMMA_DEVICE explicit coalesced_group(unsigned long long lanes, unsigned place = 0,
                                            unsigned parts = 1)
        : thread_group(lanes), place_(place), parts_(parts) {}

    WAVEMMA_DEVICE unsigned meta_group_rank() const { return place_; }
    WAVEMMA_DEVICE unsigned meta_group_size() const { return parts_; }

    template <class Type>
    WAVEMMA_DEVICE Type shfl(Type value, unsigned rank) const {
        unsigned words[(sizeof(Type) + 3) / 4] = {};
        wavemma::detail::copy_bytes<sizeof(Type)>(words, &value);
        for (unsigned& word : words) word = __shfl_sync(mask(), word, lane_of(rank % size()));
        wavemma::detail::copy_bytes<sizeof(Type)>(&value, words);
        return value;
    }
    template <class Type>
    WAVEMMA_DEVICE Type shfl_up(Type value, unsigned by) const {
        return shfl(value, or_own(thread_rank() - by));
    }
    template <class Type>
    WAVEMMA_DEVICE Type shfl_down(Type value, unsigned by) const {
        return shfl(value, or_own(thread_rank() + by));
    }
    template <class Type>
    WAVEMMA_DEVICE Type shfl_xor(Type value, unsigned by) const {
        return shfl(value, or_own(thread_rank() ^ by));
    }

    WAVEMMA_DEVICE int any(int vote) const { return __any_sync(mask(), vote); }
    WAVEMMA_DEVICE int all(int vote) const { return __all_sync(mask(), vote); }
    WAVEMMA_DEVICE unsigned long long ballot(int vote) const {
        return by_rank(__ballot_sync(mask(), vote));
    }
    template <class Type>
    WAVEMMA_DEVICE unsigned long long match_any(Type value) const {
        return by_rank(__match_any_sync(mask(), value));
    }
    template <class Type>
    WAVEMMA_DEVICE unsigned long long match_all(Type value, int& all_match) const {
        return by_rank(__match_all_sync(mask(), value, &all_match));
    }

    // Those of its lanes that give the same label.
    WAVEMMA_DEVICE coalesced_group labelled(int label) const {
        return coalesced_group(__match_any_sync(mask(), label));
    }

private:
    WAVEMMA_DEVICE unsigned or_own(unsigned rank) const {
        return rank < size() ? rank : thread_rank();
    }
    WAVEMMA_DEVICE unsigned long long by_rank(unsigned long long lanes) const {
        unsigned long long ranks = 0;
        for (unsigned rank = 0; rank < size(); ++rank)
            ranks |= (lanes >> lane_of(rank) & 1) << rank;
        return ranks;
    }

    unsigned place_, parts_;
};

template <unsigned Size, class Parent = void>
struct thread_block_tile : coalesced_group {
    static_assert(Size <= WAVEMMA_WAVE_SIZE && (Size & (Size - 1)) == 0 ||
                      !WAVEMMA_TARGET_AMD && !WAVEMMA_TARGET_NVIDIA,
                  "wavemma: on " WAVEMMA_TARGET_NAME
                  ", a tile of threads is a power of two, and at most one wave.");

    WAVEMMA_DEVICE thread_block_tile(const coalesced_group& lanes) : coalesced_group(lanes) {}
    WAVEMMA_HOST_DEVICE static constexpr unsigned size() { return Size; }
    WAVEMMA_HOST_DEVICE static constexpr unsigned num_threads() { return Size; }
};

struct grid_group {
    WAVEMMA_DEVICE static dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
    WAVEMMA_DEVICE static dim3 group_dim() { return dim_blocks(); }
    WAVEMMA_DEVICE static dim3 block_index() { return thread_block::group_index(); }
    WAVEMMA_DEVICE static size_t num_blocks() { return size_t(gridDim.x) * gridDim.y * gridDim.z; }
    WAVEMMA_DEVICE static size_t block_rank() {
        return (size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    WAVEMMA_DEVICE static size_t size() { return num_blocks() * thread_group().size(); }
    WAVEMMA_DEVICE static size_t num_threads() { return size(); }
    WAVEMMA_DEVICE static size_t thread_rank() {
        return block_rank() * thread_group().size() + thread_group().thread_rank();
    }
    WAVEMMA_DEVICE static bool is_valid() { return true; }

    WAVEMMA_DEVICE static void sync() {
#if defined(WAVEMMA_EMULATOR)
        __syncthreads();
        if (thread_group().thread_rank() == 0) wavemma_emulator::grid_barrier();
        __syncthreads();
#else
        wavemma_grid_sync_needs_the_vendors_headers();
#endif
    }
};

WAVEMMA_DEVICE thread_block this_thread_block() { return thread_block(); }
WAVEMMA_DEVICE grid_group this_grid() { return {}; }
WAVEMMA_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
WAVEMMA_DEVICE thread_block_tile<1> this_thread() { return coalesced_group(1ull << __lane_id()); }

WAVEMMA_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
    return coalesced_group(parent.part_of(size), parent.thread_rank() / size,
                           (parent.size() + size - 1) / size);
}
template <unsigned Size>
WAVEMMA_DEVICE thread_block_tile<Size> tiled_partition(const thread_group& parent) {
    return tiled_partition(parent, Size);
}
WAVEMMA_DEVICE coalesced_group labeled_partition(const coalesced_group& parent, int label) {
    return parent.labelled(label);
}
WAVEMMA_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool side) {
    return parent.labelled(side);
}

template <class Group>
WAVEMMA_DEVICE void sync(const Group& group) {
    group.sync();
}
template <class Group>
WAVEMMA_DEVICE auto thread_rank(const Group& group) {
    return group.thread_rank();
}
template <class Group>
WAVEMMA_DEVICE auto group_size(const Group& group) {
    return group.size();
}

#define WAVEMMA_COMBINER(name, combined)                                          \
    template <class Type>                                                         \
    struct name {                                                                 \
        WAVEMMA_DEVICE Type operator()(Type a, Type b) const { return combined; } \
    }
WAVEMMA_COMBINER(plus, a + b);
WAVEMMA_COMBINER(less, b < a ? b : a);
WAVEMMA_COMBINER(greater, a < b ? b : a);
WAVEMMA_COMBINER(bit_and, (a & b));
WAVEMMA_COMBINER(bit_or, a | b);
WAVEMMA_COMBINER(bit_xor, a ^ b);
#undef WAVEMMA_COMBINER

template <class Type, class Combine = plus<Type>>
WAVEMMA_DEVICE Type inclusive_scan(const coalesced_group& group, Type value, Combine combine = {}) {
    for (unsigned by = 1; by < group.size(); by *= 2) {
        const Type earlier = group.shfl_up(value, by);
        if (group.thread_rank() >= by) value = combine(earlier, value);
    }
    return value;
}
template <class Type, class Combine = plus<Type>>
WAVEMMA_DEVICE Type exclusive_scan(const coalesced_group& group, Type value, Combine combine = {}) {
    const Type earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? Type{} : earlier;
}
template <class Type, class Combine>
WAVEMMA_DEVICE Type reduce(const coalesced_group& group, Type value, Combine combine) {
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

// The copy is made at once, and `wait` shows it to the group.
template <class Group>
WAVEMMA_DEVICE void memcpy_async(const Group& group, void* to, const void* from, size_t bytes) {
    for (size_t byte = group.thread_rank(); byte < bytes; byte += group.size())
        static_cast<char*>(to)[byte] = static_cast<const char*>(from)[byte];
}
template <class Group>
WAVEMMA_DEVICE void wait(const Group& group) {
    group.sync();
}
template <unsigned Pending, class Group>
WAVEMMA_DEVICE void wait_prior(const Group& group) {
    group.sync();
}

}  // namespace cooperative_groups

#include <wavemma/detail/restore_macros.hpp>
