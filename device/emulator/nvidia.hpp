// What NVIDIA's compilers have built in, and PTX's moves of matrices.
#pragma once

#include "abi.hpp"

WAVEMMA_BEGIN_DEVICE
namespace wavemma_emulator {

// ldmatrix: each eight lanes name the rows of one of `count` matrices.
inline void load_matrices(unsigned* parts, const void* row, unsigned count, bool transposed) {
    struct alignas(16) line {
        unsigned words[4];
    };
    wave_barrier(~0ull);
    const line own = lane() < 8 * count ? load<line>(row) : line{};
    unsigned dealt[4];
    deal_matrices(dealt, &own, transposed);
    for (unsigned matrix = 0; matrix < count; ++matrix) parts[matrix] = dealt[matrix];
}

// stmatrix: lane 4r + c holds the cth pair of row r of each matrix, or of its transpose.
inline void store_matrices(bits64 row, const unsigned* parts, unsigned count, bool transposed) {
    for (unsigned matrix = 0; matrix < count; ++matrix) {
        unsigned pair = parts[matrix];
        if (transposed) {
            const auto element = [&](unsigned of_row) {
                const bits64 other = shuffle(parts[matrix], 4 * of_row + lane() / 8, ~0ull);
                return unsigned(other >> lane() / 4 % 2 * 16 & 0xFFFF);
            };
            pair = element(lane() % 4 * 2);
            pair |= element(lane() % 4 * 2 + 1) << 16;
        }
        const bits64 start = shuffle(row, 8 * matrix + lane() / 4, ~0ull);
        store(reinterpret_cast<unsigned*>(start) + lane() % 4, pair);
    }
    wave_barrier(~0ull);
}

}  // namespace wavemma_emulator
WAVEMMA_END_DEVICE
