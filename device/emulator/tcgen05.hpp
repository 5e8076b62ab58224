// The functions of <wavemma/tile/tcgen05_ptx.hpp>, as calls into the emulator.
#pragma once

#include "hopper.hpp"

WAVEMMA_BEGIN_DEVICE
namespace wavemma_emulator {

struct tensor_product {
    bits64 descriptors[2];
    unsigned sums, instruction, type, accumulate;
};

}  // namespace wavemma_emulator

namespace wavemma::detail::tcgen05 {

using wavemma_emulator::operation;
using wavemma_emulator::send;

inline void allocate(word& address, int columns) {
    const word given = word(send(operation::allocate_columns, word(columns)));
    if (wavemma_emulator::lane() == 0) address = given;
}

inline void relinquish() { send(operation::relinquish_columns); }

inline void deallocate(word address, int columns) {
    send(operation::free_columns, word(columns), address);
}

template <kind Kind>
void multiply(word sums, unsigned long long a, unsigned long long b, word instruction,
              int accumulate) {
    const wavemma_emulator::tensor_product product{
        {a, b}, sums, instruction, hopper::type_number(Kind), accumulate != 0};
    send(operation::tensor_multiply, 0, 0, 0, &product);
}

inline void commit(word barrier) { send(operation::tensor_commit, barrier); }

inline void load_block(int (&to)[8], word address) {
    send(operation::tensor_load, address, 0, 0, to);
}

// These order what the emulator does in one way only.
inline void wait_for_loads() {}
inline void fence_before_sync() {}
inline void fence_after_sync() {}

}  // namespace wavemma::detail::tcgen05
WAVEMMA_END_DEVICE
