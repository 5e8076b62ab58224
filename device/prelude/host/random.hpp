// Stands for <curand.h>: the default generator, which programs fill their matrices with.
#pragma once

#include <vector>

#include "../xorwow.hpp"
#include "cuda_names.hpp"

enum curandStatus_t { CURAND_STATUS_SUCCESS, CURAND_STATUS_LAUNCH_FAILURE = 201 };
enum curandRngType_t { CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW };

// Its numbers come from 4,096 sequences in turn.
struct curandGenerator_st {
    std::vector<curandState> sequences;
    size_t drawn;

    template <class Type, class Draw>
    curandStatus_t fill(Type* to, size_t count, Draw draw) {
        std::vector<Type> values(count);
        for (Type& value : values) value = draw();
        return hipMemcpyAsync(to, values.data(), count * sizeof(Type), hipMemcpyHostToDevice)
                   ? CURAND_STATUS_LAUNCH_FAILURE
                   : CURAND_STATUS_SUCCESS;
    }
    curandState* next() { return &sequences[drawn++ % sequences.size()]; }
};
using curandGenerator_t = curandGenerator_st*;

inline curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                         unsigned long long seed) {
    curandState state;
    curand_init(seed, 0, 0, &state);
    *generator = {};
    for (int count = 0; count < 4096; ++count, skipahead_sequence(1, &state))
        generator->sequences.push_back(state);
    return CURAND_STATUS_SUCCESS;
}
inline curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t) {
    return curandSetPseudoRandomGeneratorSeed(*generator = new curandGenerator_st, 0);
}
inline curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    return delete generator, CURAND_STATUS_SUCCESS;
}
inline curandStatus_t curandSetStream(curandGenerator_t, hipStream_t) {
    return CURAND_STATUS_SUCCESS;
}

inline curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* to, size_t count) {
    return generator->fill(to, count, [=] { return curand(generator->next()); });
}
inline curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* to, size_t count) {
    return generator->fill(to, count, [=] { return curand_uniform(generator->next()); });
}
inline curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* to, size_t count,
                                           float mean, float deviation) {
    curandState* state = nullptr;
    return generator->fill(to, count, [&] {
        if (!state || !state->has_spare) state = generator->next();
        return mean + deviation * curand_normal(state);
    });
}
