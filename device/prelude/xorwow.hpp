// Stands for <curand_kernel.h>: cuRAND's default generator, Marsaglia's XORWOW.
#pragma once

struct curandStateXORWOW {
    unsigned counter, words[5];
    // Normal numbers come in pairs.
    bool has_spare;
    float spare;
};
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
using curandStateXORWOW_t = curandStateXORWOW;

__host__ __device__ inline unsigned curand(curandState* state) {
    unsigned* const words = state->words;
    const unsigned first = words[0] ^ words[0] >> 2;
    for (int place = 0; place < 4; ++place) words[place] = words[place + 1];
    words[4] ^= words[4] << 4 ^ first ^ first << 1;
    return words[4] + (state->counter += 362437);
}

namespace wavemma_prelude {

// A step is linear over bits, so many steps are a polynomial in it, modulo its own of degree 160.
struct jump {
    unsigned terms[5];

    __host__ __device__ constexpr bool has(int power) const {
        return terms[power / 32] >> power % 32 & 1;
    }

    __host__ __device__ constexpr jump operator*(const jump& other) const {
        constexpr unsigned modulus[5] = {0x00060001, 0x08610030, 0x00062121, 0x0F3C0035,
                                         0x00000F0E};
        jump product{};
        for (int power = 159; power >= 0; --power) {
            const bool carries = product.has(159);
            for (int word = 4; word >= 0; --word)
                product.terms[word] =
                    (product.terms[word] << 1 | (word > 0 ? product.terms[word - 1] >> 31 : 0)) ^
                    (carries ? modulus[word] : 0) ^ (other.has(power) ? terms[word] : 0);
        }
        return product;
    }

    __host__ __device__ void apply(curandState* state, unsigned long long times) const {
        jump all{{1}};
        for (jump square = *this; times != 0; times /= 2, square = square * square)
            if (times % 2) all = all * square;
        curandState moving = *state;
        for (unsigned& word : state->words) word = 0;
        for (int power = 0; power < 160; ++power, curand(&moving))
            for (int word = 0; word < 5 && all.has(power); ++word)
                state->words[word] ^= moving.words[word];
    }
};

}  // namespace wavemma_prelude

__host__ __device__ inline void skipahead(unsigned long long steps, curandState* state) {
    wavemma_prelude::jump{{2}}.apply(state, steps);
    state->counter += 362437 * unsigned(steps);
}

// A sequence has 2^67 steps.
__host__ __device__ inline void skipahead_sequence(unsigned long long count, curandState* state) {
    wavemma_prelude::jump{{0x26294934, 0x77BBC248, 0x1A87DAD0, 0x930052D4, 0x947E6DD2}}.apply(
        state, count);
}

__host__ __device__ inline void curand_init(unsigned long long seed, unsigned long long sequence,
                                            unsigned long long offset, curandState* state) {
    const unsigned low = 1099087573u * (unsigned(seed) ^ 0xAAD26B49),
                   high = 2591861531u * (unsigned(seed >> 32) ^ 0xF7DCEFDD);
    *state = {6615241 + low + high,
              {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
              false,
              0};
    skipahead_sequence(sequence, state), skipahead(offset, state);
}

// Above 0, and at most 1.
__host__ __device__ inline float curand_uniform(curandState* state) {
    return float(curand(state)) * 0x1p-32f + 0x1p-33f;
}

__host__ __device__ inline float curand_normal(curandState* state) {
    if (!(state->has_spare = !state->has_spare)) return state->spare;
    const float radius = sqrtf(-2 * logf(curand_uniform(state))),
                angle = 6.2831855f * curand_uniform(state);
    return state->spare = radius * cosf(angle), radius * sinf(angle);
}
