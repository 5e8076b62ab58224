// Scales that change along K, in a stage of Hopper's ring. Spare waves of the producer's group put
// them there, so that a consumer's promotion waits for no global load.
#pragma once

#include "../config.hpp"

struct alignas(16) four {
    float of[4];
};

// One side's scales for `Count` lines and `Steps` steps. A line's are neighbours in its table, so
// loading several at once fetches each sector once.
template <class Scales, int Count, int Steps>
class scale_loads {
    const typename Scales::stored* table;
    unsigned offsets[Count];
    // Whether each four of a line are 16 aligned bytes. Lines lie far apart, so a load costs the
    // same at any width.
    bool has_vectors;
    static constexpr bool may_have_vectors =
        Steps % 4 == 0 && Scales::depth == 128 && sizeof(*table) == 4;

public:
    float values[Count][Steps];

    template <class ChannelOf>
    __device__ __forceinline__ scale_loads(const operand<const float>& tables, int batch,
                                           const ChannelOf& channel_of)
        : table(Scales::table_of(tables, batch)),
          has_vectors(may_have_vectors && (tables.stride % 4 | size_t(table) % 16) == 0) {
#pragma unroll
        for (int i = 0; i < Count; ++i)
            offsets[i] = Scales::along_k ? unsigned(Scales::offset_of(tables, channel_of(i))) : 0;
    }

    __device__ __forceinline__ void load(unsigned k, unsigned depth) {
        if constexpr (may_have_vectors) {
            if (has_vectors && k % 512 == 0) {
#pragma unroll
                for (int i = 0; i < Count * Steps / 4; ++i) {
                    const unsigned line = i % Count, step = i / Count * 4,
                                   along = min(k + 128 * step, depth - 1) / 512;
                    const four loaded = reinterpret_cast<const four*>(table + offsets[line])[along];
                    memcpy(values[line] + step, &loaded, sizeof(loaded));
                }
                return;
            }
        }
#pragma unroll
        for (int step = 0; step < Steps; ++step) {
            const unsigned along = Scales::offset_at(min(k + 128 * step, depth - 1));
#pragma unroll
            for (int i = 0; i < Count; ++i)
                values[i][step] = Scales::along_k ? convert<float>(table[offsets[i] + along]) : 1;
        }
    }
};

template <int Bands, int BandRows, int Cols>
class alignas(16) staged_scales {
    // Whether, within a band, they differ only from row to row, or only from column to column. The
    // other side's are then multiplied into them.
    static constexpr bool by_rows = Config::scales_by_rows, by_cols = Config::scales_by_cols;
    static constexpr int rows = Bands * BandRows, first_of_cols = by_cols ? 0 : rows;
    float values[by_rows ? rows : by_cols ? Bands * Cols : rows + Cols];

    // Each lane's four of sixteen columns lie together.
    __device__ static int place_of(int col) {
        return col / 16 * 16 + col % 8 / 2 * 4 + col / 8 % 2 * 2 + col % 2;
    }

public:
    // Whether `add` reads the stage, which must then not have been released.
    static constexpr bool is_read_late = !by_rows;

    // `Threads` threads in whole waves fill `steps` stages, and each wave arrives at each.
    // `scales_in(stage)` is a stage's scales, and the two functions give the channel of a row and
    // of a column of the tile.
    template <int Threads, class Ring, class ScalesIn, class RowChannel, class ColChannel>
    __device__ __forceinline__ static void supply(Ring& barriers, typename Ring::position& position,
                                                  const ScalesIn& scales_in, const problem& p,
                                                  int batch, int first_k, int steps, int thread,
                                                  const RowChannel& of_row,
                                                  const ColChannel& of_col) {
        constexpr int own_rows = by_cols ? Bands : (rows + Threads - 1) / Threads;
        constexpr int own_cols = by_rows ? 1 : (Cols + Threads - 1) / Threads;
        constexpr int at_once = own_rows + own_cols > 6 ? 2 : own_rows + own_cols > 2 ? 4 : 8;
        scale_loads<ScalesA, own_rows, at_once> a(p.scales_a, batch, [&](int i) {
            return of_row(by_cols ? i * BandRows : min(thread + i * Threads, rows - 1));
        });
        scale_loads<ScalesB, own_cols, at_once> b(p.scales_b, batch, [&](int i) {
            return of_col(by_rows ? 0 : min(thread + i * Threads, Cols - 1));
        });
#pragma unroll 1
        for (int first = 0; first < steps; first += at_once) {
            a.load(first_k + 128 * first, unsigned(p.k)),
                b.load(first_k + 128 * first, unsigned(p.k));
#pragma unroll
            for (int step = 0; step < at_once; ++step) {
                if (first + step >= steps) break;
                barriers.acquire(position);
                float* const to = scales_in(position.stage).values;
#pragma unroll
                for (int i = 0, row = thread; i < (by_cols ? 0 : own_rows); ++i, row += Threads)
                    if (row < rows) to[row] = a.values[i][step] * (by_rows ? b.values[0][step] : 1);
#pragma unroll
                for (int i = 0; i < (by_rows ? 0 : own_cols * (by_cols ? Bands : 1)); ++i) {
                    const int band = i / own_cols, col = thread + i % own_cols * Threads;
                    if (col < Cols)
                        to[first_of_cols + band * Cols + place_of(col)] =
                            b.values[i % own_cols][step] * (by_cols ? a.values[band][step] : 1);
                }
                synchronize_wave();
                if (lane_id() == 0) barriers.expect(position, 0);
                position.advance();
            }
        }
    }

    // Those of a lane's two rows.
    struct of_rows {
        float upper, lower;
    };

    // `row` is the wave's first in the band. Every lane calls it.
    __device__ __forceinline__ of_rows read(int band, int row) const {
        if constexpr (by_cols) return {1, 1};
        const float* const own = values + band * BandRows + row + lane_id() / 4;
        const of_rows held{own[0], own[8]};
        if constexpr (!is_read_late) synchronize_wave();
        return held;
    }

    // total += part * scales. Every lane calls it.
    template <class Accumulators>
    __device__ __forceinline__ void add(Accumulators& total, const Accumulators& part, int band,
                                        of_rows held) const {
#pragma unroll
        for (int block = 0; block < Accumulators::cols / 16; ++block) {
            four scales{{1, 1, 1, 1}};
            if constexpr (!by_rows)
                scales = reinterpret_cast<const four*>(
                    values + (by_cols ? band * Cols : rows))[4 * block + lane_id() % 4];
#pragma unroll
            for (int i = 0; i < 8; ++i) {
                const float of_row = i & 2 ? held.lower : held.upper,
                            of_col = scales.of[i / 4 * 2 + i % 2];
                total.x[8 * block + i] += part.x[8 * block + i] * (by_rows   ? of_row
                                                                   : by_cols ? of_col
                                                                             : of_row * of_col);
            }
        }
        if constexpr (is_read_late) synchronize_wave();
    }
};
