// The entry points of kernels that were compiled as plain C++.
#pragma once

#include "abi.hpp"

namespace wavemma_emulator {

// Calls a kernel with arguments given by address.
template <class Kernel>
struct signature;

template <class... Parameters>
struct signature<void (*)(Parameters...)> {
    template <class Type>
    static Type read(unsigned index) {
        alignas(Type) unsigned char bytes[sizeof(Type)];
        copy_argument(bytes, index, sizeof(Type));
        return *reinterpret_cast<Type*>(bytes);
    }

    // Braces, unlike a call's parentheses, evaluate their arguments in order.
    struct call {
        call(void (*kernel)(Parameters...), Parameters... values) { kernel(values...); }
    };

    template <auto Kernel>
    static void enter() {
        [[maybe_unused]] unsigned index = 0;
        call{Kernel, read<Parameters>(index++)...};
    }
};

template <class... Parameters>
struct signature<void (*)(Parameters...) noexcept> : signature<void (*)(Parameters...)> {};

struct entry {
    void (*enter)();
    const void* kernel;
};

}  // namespace wavemma_emulator

// For the text that follows the user's source, under the user's macros.
using wavemma_entry = wavemma_emulator::entry;

template <auto Kernel>
wavemma_entry wavemma_entry_of() {
    return {wavemma_emulator::signature<decltype(Kernel)>::template enter<Kernel>,
            reinterpret_cast<const void*>(Kernel)};
}
