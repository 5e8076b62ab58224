// What pruning by tiles keeps, and the bytes of a compressed matrix.
#pragma once

#include <algorithm>
#include <bitset>

#include "matrices.hpp"

// The heaviest eight of a 4 x 4 block that have two in each row and each column.
inline double best_tile(const Matrices& from, int batch, int64_t top, int64_t left) {
    static const std::vector<unsigned> patterns = [] {
        std::vector<unsigned> all;
        for (unsigned mask = 0; mask < 1 << 16; ++mask) {
            int lines = 0;
            for (int i = 0; i < 4; ++i)
                lines += (std::bitset<16>(mask & 0xF << 4 * i).count() == 2) +
                         (std::bitset<16>(mask & 0x1111 << i).count() == 2);
            if (lines == 8) all.push_back(mask);
        }
        return all;
    }();
    double best = 0;
    for (const unsigned mask : patterns) {
        double sum = 0;
        for (int bit = 0; bit < 16; ++bit)
            sum += mask >> bit & 1 ? std::fabs(from.get(batch, top + bit / 4, left + bit % 4)) : 0;
        best = std::max(best, sum);
    }
    return best;
}

inline void check_tiles(const hipsparseLtHandle_t* handle, bool by_rows) {
    Matrices dense(f16, 16, 24, by_rows, 2, 8);
    dense.fill([](int batch, int64_t row, int64_t col) {
        return 15 + 5 * small_integer(batch, row * 24 + col) + small_integer(7, row + 16 * col);
    });
    hipsparseLtMatDescriptor_t matrix;
    dense.describe(handle, &matrix, true);
    const Memory from(dense.bytes), to(dense.bytes.size());
    OK(hipsparseLtSpMMAPrune2(handle, &matrix, 1, HIPSPARSE_OPERATION_NON_TRANSPOSE, from.data(),
                              to.data(), HIPSPARSELT_PRUNE_SPMMA_TILE, nullptr));
    Matrices pruned = dense;
    pruned.bytes = to.read();
    for (int tile = 0; tile < 2 * 4 * 6; ++tile) {
        const int batch = tile / 24, top = tile / 6 % 4 * 4, left = tile % 6 * 4;
        int kept[8]{};
        double sum = 0;
        for (int bit = 0; bit < 16; ++bit) {
            const double value = pruned.get(batch, top + bit / 4, left + bit % 4);
            CHECK(value == 0 || value == dense.get(batch, top + bit / 4, left + bit % 4));
            sum += value, kept[bit / 4] += value != 0, kept[4 + bit % 4] += value != 0;
        }
        CHECK(std::count(kept, kept + 8, 2) == 8 && sum == best_tile(dense, batch, top, left));
    }
}

// As hipSPARSELt documents it: all the values, in the matrix's own order, and then all the indices.
inline void check_format(const hipsparseLtHandle_t* handle, bool by_rows, int64_t k) {
    const double groups[4][4] = {{1, 2, 0, 0}, {0, 0, 0, 3}, {0, 4, 0, 0}, {0, 0, 0, 0}};
    const double values[4][2] = {{1, 2}, {0, 3}, {4, 0}, {0, 0}};
    const unsigned nibbles[4] = {0x4, 0xE, 0xD, 0xE};
    const auto kind = [](int batch, int64_t row, int64_t group) {
        return (batch + row * 3 + group + group / 4) % 4;
    };
    Matrices dense(bf16, 24, k, by_rows, 2, 8), kept(bf16, 24, k / 2, by_rows, 2);
    dense.fill([&](int batch, int64_t row, int64_t col) {
        return groups[kind(batch, row, col / 4)][col % 4];
    });
    Bytes expected = kept.fill([&](int batch, int64_t row, int64_t col) {
                             return values[kind(batch, row, col / 2)][col % 2];
                         })
                         .bytes;
    for (int line = 0; line < 2 * 24; ++line)
        for (int64_t group = 0; group < k / 4; group += 2)
            expected.push_back(nibbles[kind(line / 24, line % 24, group)] |
                               nibbles[kind(line / 24, line % 24, group + 1)] << 4);
    hipsparseLtMatDescriptor_t matrix;
    dense.describe(handle, &matrix, true);
    const Memory from(dense.bytes), to(expected.size());
    OK(hipsparseLtSpMMACompress2(handle, &matrix, 1, HIPSPARSE_OPERATION_NON_TRANSPOSE, from.data(),
                                 to.data(), nullptr, nullptr));
    CHECK(to.read() == expected);
}
