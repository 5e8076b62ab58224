// Prunes, checks, compresses and expands a 2:4 matrix: the twin of the host's code.
//
// A thread takes a run of RUN elements of a row (of four rows, in `prune_tile`). WHOLE_RUNS says
// that each run is whole, contiguous and aligned. Neighbouring threads take neighbouring runs or,
// where the matrix is stored BY_COLUMNS, neighbouring rows. Launch: `blocks` of 256 threads along x
// for each matrix, which have a thread for each run. There is one matrix unless BATCHED.
#include <wavemma/types.hpp>

using T = ELEMENT_TYPE;
using code = CODE_TYPE;
constexpr int group = 4, groups = RUN / group;

template <class Item, int Count>
struct alignas(Count * sizeof(Item) < 16 ? Count * sizeof(Item) : 16) items {
    Item at[Count];

    // Items from `first` on in a row of `length`, `step` apart; zeros past its end.
    __device__ __forceinline__ static items load(const Item* row, size_t first, size_t length,
                                                 size_t step = 1) {
        if constexpr (WHOLE_RUNS) return *reinterpret_cast<const items*>(row + first);
        items loaded{};
        for (int index = 0; index < Count; ++index)
            if (first + index < length) loaded.at[index] = row[(first + index) * step];
        return loaded;
    }

    __device__ __forceinline__ void store(Item* row, size_t first, size_t length,
                                          size_t step = 1) const {
        if constexpr (WHOLE_RUNS && sizeof(at) == 8) {
            // NVRTC would store these one by one.
            unsigned long long whole;
            memcpy(&whole, at, sizeof(at));
            *reinterpret_cast<unsigned long long*>(row + first) = whole;
        } else if constexpr (WHOLE_RUNS) {
            *reinterpret_cast<items*>(row + first) = *this;
        } else {
            for (int index = 0; index < Count; ++index)
                if (first + index < length) row[(first + index) * step] = at[index];
        }
    }
};
using dense_run = items<code, RUN>;
using value_run = items<code, RUN / 2>;
using index_run = items<unsigned char, groups / 2>;

// In elements. The host's kernels.rs fills in this and the next.
struct steps {
    size_t matrix, row, col;
};

// Indices follow one another row after row, with no gaps.
struct job {
    size_t rows, cols, blocks;
    steps dense, values;
};

struct place {
    size_t matrix, row, col, value_cols, index_cols;

    __device__ explicit place(const job& work, int rows_of_thread = 1)
        : matrix(BATCHED ? blockIdx.x / unsigned(work.blocks) : 0),
          value_cols((work.cols + 3) / 4 * 2),
          index_cols((work.cols + 7) / 8) {
        const unsigned thread =
            (blockIdx.x - unsigned(matrix * work.blocks)) * blockDim.x + threadIdx.x;
        const unsigned down = unsigned((work.rows + rows_of_thread - 1) / rows_of_thread),
                       across = unsigned((work.cols + RUN - 1) / RUN);
        row = size_t(BY_COLUMNS ? thread % down : thread / across) * rows_of_thread;
        col = size_t(BY_COLUMNS ? thread / down : thread % across) * RUN;
        // Threads past the last run are past the last row.
        if (col >= work.cols) row = work.rows;
    }

    // Where its row starts.
    __device__ size_t in(const steps& step) const { return matrix * step.matrix + row * step.row; }
    __device__ size_t in_indices(const job& work) const {
        return (matrix * work.rows + row) * index_cols;
    }
};

// Holds any element's magnitude exactly, and is ordered as its bits are.
using real = REAL_TYPE;
using real_bits = wavemma::detail::code_t<8 * sizeof(real)>;
constexpr real largest = real(sizeof(real) == 4 ? 0x1.fffffep127 : 0x1.fffffffffffffp1023);

__device__ __forceinline__ real magnitude(code bits) {
    T element;
    memcpy(&element, &bits, sizeof(bits));
    return fabs(wavemma::convert<real>(element));
}

// Bit `position` of the mask says that the element stays. NaN ranks above infinity.
__device__ __forceinline__ unsigned heaviest_pair(const real (&sizes)[group]) {
    using wavemma::detail::bit_cast;
    real_bits ranks[group];
    unsigned beaten[group]{}, mask = 0;
#pragma unroll
    for (int at = 0; at < group; ++at) {
        ranks[at] = min(bit_cast<real_bits>(sizes[at]), bit_cast<real_bits>(largest) + 2);
#pragma unroll
        for (int earlier = 0; earlier < at; ++earlier) {
            const bool is_heavier = ranks[at] > ranks[earlier];
            beaten[earlier] += is_heavier, beaten[at] += !is_heavier;
        }
    }
#pragma unroll
    for (int at = 0; at < group; ++at) mask |= unsigned(beaten[at] < 2) << at;
    return mask;
}

// Eight numbers weigh less than one infinity, and eight of those less than one NaN.
__device__ __forceinline__ real weight(real size) {
    return size != size ? largest / 16 : fmin(size / 4096, largest / 256);
}

// Bit 4 * row + position of a tile's mask stands for that element.
struct choice {
    real dropped;
    unsigned mask;
};

__device__ constexpr bool has_three_in_a_column(unsigned mask) {
    const unsigned a = mask, b = mask >> 4, c = mask >> 8, d = mask >> 12;
    return ((a & b & (c | d)) | (c & d & (a | b))) & 15;
}

__device__ __forceinline__ bool has_three_in_a_row(unsigned mask) {
    const unsigned a = mask, b = mask >> 1, c = mask >> 2, d = mask >> 3;
    return ((a & b & (c | d)) | (c & d & (a | b))) & 0x1111;
}

// Tries every set of elements to drop that goes on from `Mask`, in the order in which ties are
// settled. A sum of what stays would lose the small values beside a large one.
template <unsigned Mask = 0, int Row = 0, int Rank = 0>
__device__ __forceinline__ void search(const real (&weights)[group][group], real sum,
                                       choice& best) {
    if constexpr (Row == group) {
        if (sum < best.dropped) best = {sum, Mask};
    } else if constexpr (Rank < 6) {
        // Each two digits are a pair of positions.
        constexpr const char* pairs = "131223020301";
        constexpr int first = pairs[2 * Rank] - '0', second = pairs[2 * Rank + 1] - '0';
        constexpr unsigned mask = Mask | (1 << first | 1 << second) << group * Row;
        if constexpr (!has_three_in_a_column(mask))
            search<mask, Row + 1>(weights, sum + weights[Row][first] + weights[Row][second], best);
        search<Mask, Row, Rank + 1>(weights, sum, best);
    }
}

// A magnitude as a whole number, above nine bits for ties. Eight of these add up as exactly in f32.
constexpr unsigned not_whole = 1;
__device__ __forceinline__ unsigned whole_weight(float size) {
    const float steps = size * 1024;
    return size <= 448 && float(unsigned(steps)) == steps ? unsigned(steps) << 9 : not_whole;
}

// The elements that `search` leaves of a tile, in a sixth of the time. Exact sums can be taken in
// any order, so each half needs only its best for each way of using the columns.
__device__ __forceinline__ unsigned search_whole(const unsigned (&weights)[group][group]) {
    const auto pair = [](unsigned rank) { return 0xC6A395u >> 4 * rank & 15; };
    // How often each column is used, as four ternary digits.
    constexpr int ways = 81, uses[6] = {1 + 9, 1 + 27, 1 + 3, 3 + 27, 3 + 9, 9 + 27};
    const auto score = [&](int row, int rank) {
        unsigned sum = row < 3 ? (7 - rank) << 3 * (2 - row) : 0;
#pragma unroll
        for (int col = 0; col < group; ++col) sum += pair(rank) >> col & 1 ? weights[row][col] : 0;
        return sum;
    };
    const auto raise = [](unsigned& best, unsigned next) { best = next > best ? next : best; };
    unsigned top[ways]{}, bottom[ways]{}, best = 0;
#pragma unroll
    for (int both = 0; both < 36; ++both) {
        const int upper = both / 6, lower = both % 6, way = uses[upper] + uses[lower];
        raise(top[way], score(0, upper) + score(1, lower));
        raise(bottom[way], score(2, upper) + score(3, lower));
    }
#pragma unroll
    for (int way = 0; way < ways; ++way) raise(best, top[way] + bottom[ways - 1 - way]);
    const unsigned a = pair(~best >> 6 & 7), b = pair(~best >> 3 & 7), c = pair(~best & 7);
    return a | b << 4 | c << 8 | (a ^ b ^ c) << 12;
}

// A group of elements.
template <class Code>
struct quad {
    Code codes[group];

    __device__ Code operator[](int at) const { return codes[at]; }

    __device__ __forceinline__ unsigned non_zeros() const {
        unsigned mask = 0;
#pragma unroll
        for (int at = 0; at < group; ++at)
            mask |= unsigned((codes[at] & code(NON_ZERO_BITS)) != 0) << at;
        return mask;
    }

    // Clears those whose bits of `mask` are not set.
    __device__ __forceinline__ void keep(unsigned mask) {
#pragma unroll
        for (int at = 0; at < group; ++at)
            if (!(mask >> at & 1)) codes[at] = 0;
    }
};

// As one word, or the compiler would give each byte a register.
template <>
struct quad<unsigned char> {
    unsigned codes;

    __device__ unsigned char operator[](int at) const { return codes >> 8 * at & 0xFF; }

    // The sum carries into the top of each byte that is not zero, and the product gathers those
    // bits.
    __device__ unsigned non_zeros() const {
        const unsigned bits = codes & unsigned(NON_ZERO_BITS) * 0x01010101u;
        return ((((bits & 0x7F7F7F7F) + 0x7F7F7F7F) | bits) & 0x80808080) * 0x204081 >> 28;
    }

    // The first product puts each bit at the bottom of its byte.
    __device__ void keep(unsigned mask) { codes &= (mask * 0x204081 & 0x01010101) * 0xFF; }
};

struct quad_run : items<quad<code>, groups> {
    __device__ __forceinline__ void load(const code* row, size_t first, size_t length,
                                         size_t step) {
        if constexpr (WHOLE_RUNS) {
            *this = *reinterpret_cast<const quad_run*>(row + first);
        } else {
            const dense_run run = dense_run::load(row, first, length, step);
            memcpy(at, &run, sizeof(run));
        }
    }

    __device__ __forceinline__ void store(code* row, size_t first, size_t length,
                                          size_t step) const {
        if constexpr (WHOLE_RUNS) {
            *reinterpret_cast<quad_run*>(row + first) = *this;
        } else {
            dense_run run;
            memcpy(&run, at, sizeof(run));
            run.store(row, first, length, step);
        }
    }
};

template <int Rows>
__device__ __forceinline__ void prune(const code* from, code* to, const job& work) {
    const place here(work, Rows);
    const auto start = [&](int row) { return here.in(work.dense) + row * work.dense.row; };
    quad_run runs[Rows]{};
#pragma unroll
    for (int row = 0; row < Rows; ++row)
        if (here.row + row < work.rows)
            runs[row].load(from + start(row), here.col, work.cols, work.dense.col);
    // Looking an 8-bit float up is faster than decoding it.
    constexpr bool has_table = sizeof(code) == 1;
    __shared__ float table[256];
    __shared__ unsigned weight_table[256];
    if constexpr (has_table) {
        table[threadIdx.x] = magnitude(code(threadIdx.x));
        if constexpr (Rows > 1) weight_table[threadIdx.x] = whole_weight(table[threadIdx.x]);
        __syncthreads();
    }
#pragma unroll
    for (int tile = 0; tile < groups; ++tile) {
        const auto at = [&](int bit) { return runs[bit / group].at[tile][bit % group]; };
        const auto size = [&](int bit) { return has_table ? table[at(bit)] : magnitude(at(bit)); };
        unsigned mask = 0;
        if constexpr (Rows == 1) {
            mask = heaviest_pair({size(0), size(1), size(2), size(3)});
        } else {
            unsigned flags = not_whole, non_zeros = 0;
            if constexpr (has_table) {
                unsigned weights[group][group];
                flags = 0;
#pragma unroll
                for (int bit = 0; bit < group * group; ++bit)
                    flags |= weights[bit / group][bit % group] = weight_table[at(bit)];
                if (!(flags & not_whole)) mask = search_whole(weights);
            }
            if (flags & not_whole) {
                real weights[group][group];
#pragma unroll
                for (int bit = 0; bit < group * group; ++bit)
                    weights[bit / group][bit % group] = weight(size(bit));
                choice best{largest, 0};
                search(weights, 0, best);
                mask = ~best.mask;
            }
#pragma unroll
            for (int row = 0; row < group; ++row)
                non_zeros |= runs[row].at[tile].non_zeros() << group * row;
            // Not every tile with two to a line fits under one of the masks.
            if (!has_three_in_a_column(non_zeros) && !has_three_in_a_row(non_zeros)) mask = ~0u;
        }
#pragma unroll
        for (int row = 0; row < Rows; ++row) runs[row].at[tile].keep(mask >> group * row & 15);
    }
#pragma unroll
    for (int row = 0; row < Rows; ++row)
        if (here.row + row < work.rows)
            runs[row].store(to + start(row), here.col, work.cols, work.dense.col);
}

// `to` may be `from`.
extern "C" __global__ void prune_strip(code* to, const code* from, const job work) {
    prune<1>(from, to, work);
}

// Left to itself, NVRTC takes so many registers that one block has a multiprocessor to itself.
extern "C" __global__ void __launch_bounds__(256, sizeof(code) > 2 ? 1 : 3)
    prune_tile(code* to, const code* from, const job work) {
    prune<group>(from, to, work);
}

// Compresses this thread's run, and calls `refuse` with the column of each group that is too dense.
// Such a group keeps two of its values.
template <class Refuse>
__device__ __forceinline__ void squeeze(const code* matrix, const place& here, const job& work,
                                        value_run& values, index_run& indices,
                                        const Refuse& refuse) {
    const dense_run run =
        dense_run::load(matrix + here.in(work.dense), here.col, work.cols, work.dense.col);
#pragma unroll
    for (int index = 0; index < groups; ++index) {
        // Filled from the back: a lone value takes the first slot, unless its position is 3.
        unsigned first = 2, second = 3, count = 0;
        code low = 0, high = 0;
#pragma unroll
        for (int position = group - 1; position >= 0; --position) {
            const code bits = run.at[index * group + position];
            if (!(bits & code(NON_ZERO_BITS))) continue;
            if (position == 3) {
                high = bits;
            } else {
                if (low != 0) high = low, second = first;
                low = bits, first = position;
            }
            ++count;
        }
        if (count > 2) refuse(here.col + index * group);
        values.at[2 * index] = low, values.at[2 * index + 1] = high;
        indices.at[index / 2] |= (first | second << 2) << index % 2 * 4;
    }
}

// Lowers `fault`, unless that is null, to the row-major offset of a group.
struct locator {
    unsigned long long* fault;
    size_t first;

    __device__ void operator()(size_t col) const {
        if (fault) atomicMin(fault, (unsigned long long)(first + col));
    }
};

extern "C" __global__ void check(const code* matrix, unsigned long long* fault, const job work) {
    value_run values{};
    index_run indices{};
    if (const place here(work); here.row < work.rows)
        squeeze(matrix, here, work, values, indices, locator{fault, here.row * work.cols});
}

// Makes 1 of `is_dense`, which starts as 0, if any group is too dense.
extern "C" __global__ void flag(const code* matrix, int* is_dense, const job work) {
    value_run values{};
    index_run indices{};
    bool has_fault = false;
    if (const place here(work); here.row < work.rows)
        squeeze(matrix, here, work, values, indices, [&](size_t) { has_fault = true; });
    if (has_fault) atomicOr(is_dense, 1);
}

extern "C" __global__ void compress(const code* matrix, unsigned long long* fault, code* all_values,
                                    unsigned char* all_indices, const job work) {
    const place here(work);
    if (here.row >= work.rows) return;
    value_run values{};
    index_run indices{};
    squeeze(matrix, here, work, values, indices, locator{fault, here.row * work.cols});
    values.store(all_values + here.in(work.values), here.col / 2, here.value_cols, work.values.col);
    indices.store(all_indices + here.in_indices(work), here.col / 8, here.index_cols);
}

extern "C" __global__ void expand(code* matrix, const code* all_values,
                                  const unsigned char* all_indices, const job work) {
    const place here(work);
    if (here.row >= work.rows) return;
    const auto values = value_run::load(all_values + here.in(work.values), here.col / 2,
                                        here.value_cols, work.values.col);
    const auto indices =
        index_run::load(all_indices + here.in_indices(work), here.col / 8, here.index_cols);
    dense_run run;
#pragma unroll
    for (int at = 0; at < RUN; ++at) {
        const int index = at / group, nibble = indices.at[index / 2] >> index % 2 * 4;
        run.at[at] = at % group == (nibble & 3)        ? values.at[2 * index]
                     : at % group == (nibble >> 2 & 3) ? values.at[2 * index + 1]
                                                       : code(0);
    }
    run.store(matrix + here.in(work.dense), here.col, work.cols, work.dense.col);
}
