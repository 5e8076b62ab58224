// A tile_reader for lines that are aligned to only 4 or 8 bytes, which `cp.async` can still copy
// past the registers. Neighbouring threads take neighbouring bytes, so a wave reads whole lines.
#pragma once

#include <wavemma/tile.hpp>

template <class Tile, int Threads, int Bytes>
class narrow_reader {
    using places = wavemma::detail::tile_places<Tile>;
    using word = wavemma::detail::word;
    static constexpr bool is_a = wavemma::detail::is_same<typename Tile::role, wavemma::matrix_a>;
    static constexpr int depth = is_a ? Tile::cols : Tile::rows;
    static constexpr int per_chunk = wavemma::detail::chunk_bytes / Bytes;
    static constexpr int all_copies = sizeof(Tile) / Bytes;
    // After so many turns the swizzle repeats, and a thread's places differ only by constants. The
    // compiler must see that, or it keeps an address and a test in registers for every copy.
    static constexpr int cycle = wavemma::detail::greatest(8 * places::box_bytes, Threads* Bytes),
                         box_size = places::lines * places::box_bytes;
    static constexpr bool repeats =
        (Threads & (Threads - 1)) == 0 && (box_size % cycle == 0 || cycle % box_size == 0);
    static constexpr int period = repeats ? cycle / (Threads * Bytes) : all_copies;

    const char* start;
    word stride_bytes;
    int outer_left, left;

    __device__ __forceinline__ static void start_copy([[maybe_unused]] char* to,
                                                      [[maybe_unused]] const char* from,
                                                      [[maybe_unused]] bool wanted) {
#if defined(WAVEMMA_EMULATOR)
        wavemma_emulator::start_copy(to, wanted ? from : nullptr, Bytes, Bytes);
#elif WAVEMMA_INLINE_PTX
        asm volatile(
            "{ .reg .pred skips; setp.eq.u32 skips, %3, 0;"
            " cp.async.ca.shared.global.L2::128B [%0], [%1], %2, skips; }" ::"r"(
                word(__cvta_generic_to_shared(to))),
            "l"(from), "n"(Bytes), "r"(word(wanted))
            : "memory");
#endif
    }

    // Keeps the compiler from taking `value` apart, and what does not change out of the loop.
    template <class Type>
    __device__ __forceinline__ static Type moving(Type value) {
#if WAVEMMA_INLINE_PTX
        if constexpr (sizeof(Type) == 8)
            asm("" : "+l"(value));
        else
            asm("" : "+r"(value));
#endif
        return value;
    }

public:
    static constexpr int pieces = wavemma::detail::ceil_div(all_copies, per_chunk* Threads);
    static constexpr bool is_direct = true;
    struct share {};

    __device__ __forceinline__ narrow_reader(const typename Tile::element_type* first,
                                             size_t stride, wavemma::bounds extent)
        : start(reinterpret_cast<const char*>(first)),
          stride_bytes(word(stride * places::bytes)),
          outer_left(int(is_a ? extent.rows : extent.cols)),
          left(int(is_a ? extent.cols : extent.rows)) {}

    __device__ __forceinline__ void advance() {
        start += size_t(depth) * (places::is_along_k ? places::bytes : stride_bytes);
        left -= depth;
    }

    __device__ __forceinline__ int depth_left() const { return left; }

    __device__ __forceinline__ void copy_async(Tile& tile, int piece) const {
#pragma unroll
        for (int turn = piece * per_chunk; turn < (piece + 1) * per_chunk; ++turn) {
            const word near = turn % period * Threads + threadIdx.x % Threads,
                       far = turn / period * period * Threads;
            if ((turn + 1) * Threads > all_copies && near + far >= all_copies) return;
            auto own = places::of_chunk(near / per_chunk);
            own.col += int(near % per_chunk * Bytes / places::bytes);
            const auto further = places::of_chunk(far / per_chunk);
            const int lines = places::is_along_k ? outer_left : left,
                      length = places::is_along_k ? left : outer_left;
            const int lines_left = own.col + further.col < length ? lines - own.row : 0;
            const char* const first =
                moving(start + (own.row * stride_bytes + own.col * places::bytes));
            start_copy(reinterpret_cast<char*>(tile.data) + (near + far) * Bytes,
                       first + size_t(further.row) * stride_bytes + further.col * places::bytes,
                       further.row < moving(lines_left));
        }
    }

    __device__ __forceinline__ void copy_async(Tile& tile) const {
        wavemma::unroll<pieces>([&](auto piece) WAVEMMA_INLINE { copy_async(tile, piece.value); });
    }
};
