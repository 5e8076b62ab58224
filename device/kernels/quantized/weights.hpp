// A lane's share of a block of quantised weights, and widening it to a matrix instruction's
// operand.
//
// src/matrix/quantized has the format and the order. Codes are widened exactly, and a group's scale
// multiplies its sums, so no weight is ever rounded.
#pragma once

#include <wavemma/tile.hpp>

using namespace wavemma;
using wavemma::detail::word;

enum class codes { int4, int6, int8, fp4, fp8 };
enum class scaling { channel, f16, bf16, f32, folded, nested };
enum class offsets { middle, zeros, minima };

using X = INPUT_TYPE;
constexpr codes code_kind = codes::CODES;
constexpr scaling scale_kind = scaling::SCALING;
constexpr offsets offset_kind = offsets::OFFSETS;
constexpr int code_bits = CODE_BITS, panel = 64, step_depth = 128, group_depth = GROUP_DEPTH,
              groups = step_depth / group_depth;
constexpr bool has_minima = offset_kind == offsets::minima;
// Whether each group has sums of its own.
constexpr bool promotes = scale_kind != scaling::channel && scale_kind != scaling::folded;

// For each channel, Slots numbers of so many Bytes, from Start on in a block.
template <int Start, int Slots, int Bytes>
struct plane {
    static constexpr int start = Start, line_bytes = Slots * Bytes,
                         piece = wavemma::detail::least(line_bytes, 16);
    word words[line_bytes / 4 + 1];

    __device__ __forceinline__ void load(const wavemma::detail::window& block, int channel) {
        if constexpr (line_bytes > 0) {
#pragma unroll
            for (int first = 0; first < line_bytes; first += piece) {
                const auto read = block.load<piece>(Start + channel * line_bytes + first, true);
                words[first / 4] = 0;
                wavemma::detail::copy_bytes<piece>(words + first / 4, &read);
            }
        }
    }

    template <class T>
    __device__ __forceinline__ T at(int slot) const {
        const word bits = words[slot * Bytes / 4] >> slot * Bytes % 4 * 8;
        return wavemma::detail::read_as<T>(&bits);
    }
};

using scale_plane = plane<SCALE_PLANE>;
using offset_plane = plane<OFFSET_PLANE>;
using shared_plane = plane<SHARED_PLANE>;

// The 16-bit type in which codes are widened. Where that is not x's, they are converted afterwards.
constexpr auto kind_of_x = wavemma::detail::element<X>::id;
constexpr bool in_bf16 =
    kind_of_x == wavemma::detail::kind::bf16 && wavemma::detail::has_bf16_pairs;
constexpr auto pair_kind = in_bf16 ? wavemma::detail::kind::bf16 : wavemma::detail::kind::f16;
// What folded scales leave the sums short by.
constexpr float shortfall =
    kind_of_x == wavemma::detail::kind::bf16 && scale_kind == scaling::folded ? 0x1p14f : 1;

// The last step of widening, which gives a pair of x's type.
template <bool Adds>
__device__ __forceinline__ word finished(word left, word right) {
    if constexpr (pair_kind == kind_of_x)
        return wavemma::detail::combine_pairs<pair_kind, Adds>(left, right);
    else
        return wavemma::detail::combine_as_bf16<Adds>(left, right);
}

// A quarter of a channel's step: eight codes from each chunk of 32.
struct quarter {
    word words[code_bits];

    // Elements 2 * Pair and the next of a chunk's, less `zero`, and times a `folded` scale.
    template <int Chunk, int Pair>
    __device__ __forceinline__ word pair([[maybe_unused]] word zero,
                                         [[maybe_unused]] word folded) const {
        using namespace wavemma::detail;
        constexpr word both = 0x10001, signs = 0x8000 * both;
        // An integer that is put in this number's last bits is added to it.
        [[maybe_unused]] constexpr word whole = (in_bf16 ? 0x4300 : 0x6400) * both;
        const word held = words[code_bits == 8 ? 2 * Chunk + Pair / 2 : Chunk];
        if constexpr (code_kind == codes::fp4) {
            // The code's bits go where the type has its sign, and the last two of its exponent.
            constexpr int up = in_bf16 ? 0 : 3;
            constexpr word magnitudes = (0x01C0 << up) * both,
                           bias = (in_bf16 ? 0x7E80 : 0x7400) * both;
#if WAVEMMA_TARGET_AMD
            // A shift that keeps the signs parts them from the rest of each nibble.
            typedef short halves __attribute__((vector_size(4)));
            const halves spread = bit_cast<halves>(held << (12 - 4 * Pair)) >> 3;
            const word tiny = bit_cast<word>(spread) & (signs | magnitudes);
#else
            const word last = masked_into(held >> (3 - up), (0x0180 << up) * both,
                                          held >> (7 - up) & (0x0040 << up) * both);
            const word tiny = Pair == 3 ? masked_into(held << 1, signs, last)
                              : in_bf16 ? held << 3 * Pair & (signs | magnitudes)
                                        : masked_into(held << (3 * Pair + up), magnitudes,
                                                      held << 3 * Pair & signs);
#endif
            if constexpr (scale_kind != scaling::folded)
                return finished<false>(tiny, bias);
            else
                return finished<false>(shortfall == 1 ? times(tiny, bias) : tiny, folded);
        } else if constexpr (code_kind == codes::fp8) {
            constexpr int shift = in_bf16 ? 4 : 1;
            const word top = Pair % 2 ? held : held << 8;
            return finished<false>(masked_into(top >> shift, (0x7F00 >> shift) * both, top & signs),
                                   (in_bf16 ? 0x7B80 : 0x5C00) * both);
        } else if constexpr (code_kind == codes::int8 && in_bf16) {
            // A bf16 has room for seven bits. The eighth chooses between taking away 128 and 256.
            const word low = held >> 8 * (Pair % 2);
            const word centred =
                added<pair_kind>(masked_into(low, 0x7F * both, whole),
                                 (low & 0x80 * both) ^ (signs | whole | 0x80 * both));
            const float rest = float(128 - int(zero));
            return offset_kind == offsets::middle
                       ? centred
                       : added<pair_kind>(centred, upper_halves(rest, rest));
        } else if constexpr (code_bits == 4 && !in_bf16 && Pair % 2 && target::wave_size == 32) {
            // In this number the next four bits count ones. That saves a shift, for registers that
            // CDNA cannot spare.
            constexpr word sixteenth = 0x5400 * both;
            return finished<true>(masked_into(held >> 4 * (Pair - 1), 0xF0 * both, sixteenth),
                                  16 * zero * both + (signs | sixteenth));
        } else {
            word bits = whole;
            if constexpr (code_bits == 6) {
                constexpr int shift = 4 * Pair + Chunk % 2 * 2 - 4;
                const word upper = words[4 + Chunk / 2];
                bits = masked_into(shift < 0 ? upper << (-shift & 31) : upper >> (shift & 31),
                                   0x30 * both, whole);
            }
            const word biased = code_bits == 8
                                    ? masked_into(held >> 8 * (Pair % 2), 0xFF * both, bits)
                                    : masked_into(held >> 4 * Pair, 0xF * both, bits);
            return finished<true>(biased, zero * both + (signs | whole));
        }
    }

    // Half of a chunk's codes as signed bytes, in the order in which they lie.
    template <int Chunk, int Half>
    __device__ __forceinline__ word bytes(word zero) const {
        constexpr word each = 0x01010101, signs = 0x80 * each;
        if constexpr (code_bits == 8)
            return words[2 * Chunk + Half] ^ signs;
        else
            return ((words[Chunk] >> 4 * Half & 0xF * each) + (signs - zero * each)) ^ signs;
    }
};

// The weights' side of a product: 16 channels over one step. `Operand` is a matrix_a or a matrix_b
// of some of that step, and `Channels` has a float for each channel of the accumulators.
template <class Operand, class Channels>
class weight_share {
    using step = wavemma::detail::step;
    using map =
        wavemma::detail::conditional_t<wavemma::detail::is_same<typename Operand::role, matrix_a>,
                                       typename Operand::map,
                                       wavemma::detail::transposed_map<typename Operand::map>>;
    static constexpr int depth = map::value.cols, run = Operand::map::run, per_word = 4 / sizeof(X);
    static_assert(run == (target::is_nvidia ? per_word : 8));
    // The lanes that share a channel, and the channels and the quarters of each that a lane holds.
    static constexpr int sharers =
        wavemma::detail::groups_in(Operand::map::block, wavemma::detail::operand_a);
    static constexpr int lines = Operand::num_elements * sharers / depth, quarters = 4 / sharers;

    quarter held[lines][quarters];
    offset_plane zeros[lines];
    scale_plane folded[lines];
    struct {
        scale_plane scales;
        offset_plane minima;
        shared_plane shared;
    } of_sums[Channels::num_elements];

    template <int Group>
    __device__ __forceinline__ word folded_scale(int line) const {
        using namespace wavemma::detail;
        const word four = folded[line].words[Group / 4];
        const word two =
            in_bf16 ? masked_into(Group % 2 ? four >> 4 : four << 4, 0x0FF00FF0, 0x70007000)
                    : (Group % 2 ? four >> 1 : four << 7) & 0x7F807F80;
        return half_twice<Group / 2 % 2>(two);
    }

    // Of all the step's scales if `which` is 0, and of its minima if it is 1.
    __device__ __forceinline__ float shared_factor(int slot, int which) const {
        return convert<float>(of_sums[slot].shared.template at<f16>(which));
    }

    template <int Group>
    __device__ __forceinline__ float minimum(int slot) const {
        return of_sums[slot].minima.template at<unsigned char>(Group);
    }

    template <class Total, class Sums, class FactorOf>
    __device__ __forceinline__ static void add_scaled(Total& total, const Sums& sums,
                                                      const FactorOf& factor_of) {
        Channels factors{};
#pragma unroll
        for (int slot = 0; slot < Channels::num_elements; ++slot) factors.x[slot] = factor_of(slot);
        const auto add = [](float sum, float factor, auto part) {
            return fmaf(factor, float(part), sum);
        };
        total = transform(add, total, broadcast<Total>(factors), sums);
    }

public:
    // `first` is the first of the channels in the `block`.
    __device__ __forceinline__ void load(const wavemma::detail::window& block, int first) {
        const step lane =
            wavemma::detail::position_of<map, wavemma::detail::part::lanes>(lane_id());
        unroll<lines * quarters>([&](auto i) WAVEMMA_INLINE {
            const int line = lane.row + i.value / quarters * (16 / lines),
                      which = lane.col / run + i.value % quarters * sharers;
            const int unit = target::is_nvidia ? 4 * line + which : 16 * which + line,
                      tile = first * 16 * code_bits;
            word* const to = held[i.value / quarters][i.value % quarters].words;
            const auto lower = block.load<16>(tile + 16 * unit, true);
            wavemma::detail::copy_bytes<16>(to, &lower);
            if constexpr (code_bits > 4) {
                constexpr int rest = code_bits == 6 ? 8 : 16;
                const auto upper = block.load<rest>(tile + 1024 + rest * unit, true);
                wavemma::detail::copy_bytes<rest>(to + 4, &upper);
            }
        });
#pragma unroll
        for (int line = 0; line < lines; ++line) {
            const int channel = first + lane.row + line * (16 / lines);
            if constexpr (offset_kind == offsets::zeros) zeros[line].load(block, channel);
            if constexpr (scale_kind == scaling::folded) folded[line].load(block, channel);
        }
#pragma unroll
        for (int slot = 0; slot < (promotes ? Channels::num_elements : 0); ++slot) {
            const int channel = first + Channels::row(slot) + Channels::col(slot);
            of_sums[slot].scales.load(block, channel);
            of_sums[slot].shared.load(block, channel);
            if constexpr (has_minima) of_sums[slot].minima.load(block, channel);
        }
    }

    // The codes from `First` on along K, less their zeros.
    template <int First>
    __device__ __forceinline__ Operand widened() const {
        Operand result;
        unroll<Operand::num_elements / per_word>([&](auto i) WAVEMMA_INLINE {
            constexpr step at = map::value.slots.at(i.value * per_word);
            constexpr int k = First + at.col, line = at.row / (16 / lines), chunk = k / 32;
            constexpr int index = (k % 32 / (4 * run) * run + k % run) / per_word,
                          group = k / group_depth;
            const quarter& own = held[line][k / run % 4 / sharers];
            // Where an instruction is deeper than a group, the lanes that share a channel are in
            // two.
            [[maybe_unused]] const bool is_later =
                sharers * run > group_depth &&
                wavemma::detail::position_of<map, wavemma::detail::part::lanes>(lane_id()).col >=
                    group_depth;
            constexpr int later = group + (sharers * run > group_depth);
            word zero = offset_kind == offsets::middle ? 1 << (code_bits - 1) : 0, scale = 0;
            if constexpr (offset_kind == offsets::zeros)
                zero = is_later ? zeros[line].template at<unsigned char>(later)
                                : zeros[line].template at<unsigned char>(group);
            if constexpr (scale_kind == scaling::folded)
                scale = is_later ? folded_scale<later>(line) : folded_scale<group>(line);
            const word wide = sizeof(X) == 1 ? own.bytes<chunk, index % 2>(zero)
                                             : own.pair<chunk, index>(zero, scale);
            wavemma::detail::copy_bytes<4>(result.x + i.value * per_word, &wide);
        });
        wavemma::detail::mark_set(result);
        return result;
    }

    // A matrix_a whose rows are full of a group's minima, before the factor that they share.
    template <class Slice, int Group>
    __device__ __forceinline__ Slice minima() const {
        Slice result;
        unroll<Slice::num_elements>([&](auto slot) WAVEMMA_INLINE {
            constexpr int line = Slice::map::value.slots.at(slot.value).row / (16 / lines);
            result.x[slot.value] = convert<X>(minimum<Group>(line));
        });
        wavemma::detail::mark_set(result);
        return result;
    }

    // Adds a group's `sums` to `total`.
    template <int Group, class Total, class Sums>
    __device__ __forceinline__ void promote(Total& total, const Sums& sums) const {
        using Stored = wavemma::detail::conditional_t<
            scale_kind == scaling::f16, f16,
            wavemma::detail::conditional_t<
                scale_kind == scaling::bf16, bf16,
                wavemma::detail::conditional_t<scale_kind == scaling::f32, float, signed char>>>;
        add_scaled(total, sums, [&](int slot) WAVEMMA_INLINE {
            const float own = convert<float>(of_sums[slot].scales.template at<Stored>(Group));
            return scale_kind == scaling::nested ? own * shared_factor(slot, 0) : own;
        });
    }

    // Takes from `total` the products with all the groups' `minima`.
    template <class Total, class Sums>
    __device__ __forceinline__ void subtract_minima(Total& total, const Sums& sums) const {
        add_scaled(total, sums, [&](int slot) WAVEMMA_INLINE { return -shared_factor(slot, 1); });
    }

    // The same for one group, from the sum of x alone over it.
    template <int Group, class Total, class Sums>
    __device__ __forceinline__ void subtract_minimum(Total& total, const Sums& of_x) const {
        add_scaled(total, of_x, [&](int slot) WAVEMMA_INLINE {
            return -shared_factor(slot, 1) * minimum<Group>(slot);
        });
    }
};
