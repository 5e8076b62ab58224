// Matrices on the host and the device, with guards round the device's copy.
//
// As a HIP program the tests take memory from HIP, and otherwise from libwavemma.
#pragma once

#include <hipsparselt/hipsparselt.h>

#include <cmath>
#include <cstring>
#include <vector>

#define LAST_ERROR wavemmaSparseLtLastError
#include "../checks.h"
#define OK(call) CHECK((call) == HIPSPARSE_STATUS_SUCCESS)

#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
inline void* allocate(size_t bytes) {
    void* memory;
    CHECK(!hipMalloc(&memory, bytes));
    return memory;
}
inline void release(void* memory) { CHECK(!hipFree(memory)); }
inline void upload(void* to, const void* from, size_t bytes) {
    CHECK(!hipMemcpy(to, from, bytes, hipMemcpyHostToDevice));
}
inline void download(void* to, const void* from, size_t bytes) {
    CHECK(!hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost));
}
#else
#include <wavemma/wavemma.h>
inline wavemma_device* device() {
    static wavemma_device* const opened = [] {
        wavemma_device* it;
        CHECK(!wavemma_device_open(nullptr, &it));
        return it;
    }();
    return opened;
}
inline void* allocate(size_t bytes) {
    void* memory;
    CHECK(!wavemma_allocate(device(), bytes, &memory));
    return memory;
}
inline void release(void* memory) { CHECK(!wavemma_free(device(), memory)); }
inline void upload(void* to, const void* from, size_t bytes) {
    CHECK(!wavemma_upload(device(), to, from, bytes));
}
inline void download(void* to, const void* from, size_t bytes) {
    CHECK(!wavemma_download(device(), to, from, bytes));
}
#endif

using Bytes = std::vector<unsigned char>;
// NaN as f32, f16, bf16 and OCP's fp8.
constexpr unsigned char poison = 0xFF;

class Memory {
    static constexpr size_t guard = 256;
    size_t size;
    unsigned char* whole;

public:
    explicit Memory(size_t bytes) : Memory(Bytes(bytes, poison)) {}
    explicit Memory(const Bytes& contents)
        : size(contents.size()), whole(static_cast<unsigned char*>(allocate(size + 2 * guard))) {
        Bytes all(size + 2 * guard, poison);
        std::copy(contents.begin(), contents.end(), all.begin() + guard);
        upload(whole, all.data(), all.size());
    }
    Memory(const Memory&) = delete;
    ~Memory() { read(), release(whole); }

    void* data() const { return size ? whole + guard : nullptr; }

    Bytes read() const {
        Bytes all(size + 2 * guard);
        download(all.data(), whole, all.size());
        for (size_t at = 0; at < guard; ++at)
            CHECK(all[at] == poison && all[guard + size + at] == poison);
        return Bytes(all.begin() + guard, all.end() - guard);
    }
};

struct Type {
    hipDataType code;
    // An integer has no mantissa.
    int bytes, mantissa_bits, bias;

    double decode(const unsigned char* from) const {
        unsigned bits = 0;
        memcpy(&bits, from, bytes);
        if (mantissa_bits == 0) return bytes == 1 ? int8_t(bits) : int32_t(bits);
        const unsigned sign = 1u << (8 * bytes - 1), one = 1u << mantissa_bits;
        if (bits == 2 * sign - 1) return NAN;
        const int exponent = (bits & ~sign) >> mantissa_bits;
        const double size = std::ldexp(bits % one + (exponent ? one : 0),
                                       (exponent ? exponent : 1) - bias - mantissa_bits);
        return bits & sign ? -size : size;
    }

    // To nearest, with ties to even. An i8 saturates; no value here overflows a float.
    void encode(unsigned char* to, double value) const {
        unsigned bits = 0;
        if (mantissa_bits == 0) {
            bits = unsigned(
                int(std::nearbyint(bytes == 1 ? std::fmin(std::fmax(value, -128), 127) : value)));
        } else if (value != 0) {
            const int exponent = std::max(std::ilogb(value), 1 - bias);
            bits = unsigned(exponent + bias - 1) << mantissa_bits;
            bits +=
                unsigned(std::nearbyint(std::ldexp(std::fabs(value), mantissa_bits - exponent)));
            bits |= unsigned(value < 0) << (8 * bytes - 1);
        }
        memcpy(to, &bits, bytes);
    }

    double round(double value) const {
        unsigned char code[4];
        return encode(code, value), decode(code);
    }
};

constexpr Type f32{HIP_R_32F, 4, 23, 127}, f16{HIP_R_16F, 2, 10, 15}, bf16{HIP_R_16BF, 2, 7, 127},
    e4m3{HIP_R_8F_E4M3, 1, 3, 7}, e4m3_fnuz{HIP_R_8F_E4M3_FNUZ, 1, 3, 8},
    e5m2{HIP_R_8F_E5M2, 1, 2, 15}, i8{HIP_R_8I, 1, 0, 0}, i32{HIP_R_32I, 4, 0, 0};

// A batch, as its descriptor has it. What lies in its gaps is poison.
struct Matrices {
    Type type;
    int64_t rows, cols, ld, stride;
    int batches;
    bool by_rows;
    Bytes bytes;

    // With `gap` after each line and each matrix. One matrix that `is_shared` serves the whole
    // batch.
    Matrices(Type own, int64_t height, int64_t width, bool is_by_rows, int count = 1,
             int64_t gap = 0, bool is_shared = false)
        : type(own),
          rows(height),
          cols(width),
          ld((is_by_rows ? width : height) + gap),
          stride((is_by_rows ? height : width) * ld + gap),
          batches(count),
          by_rows(is_by_rows),
          bytes((is_shared ? 1 : count) * stride * own.bytes, poison) {
        stride = is_shared ? 0 : stride;
    }

    size_t offset(int batch, int64_t row, int64_t col) const {
        return (batch * stride + (by_rows ? row * ld + col : col * ld + row)) * type.bytes;
    }
    double get(int batch, int64_t row, int64_t col) const {
        return type.decode(&bytes[offset(batch, row, col)]);
    }

    template <class Value>
    Matrices& fill(const Value& value) {
        for (int batch = 0; batch < (stride ? batches : 1); ++batch)
            for (int64_t row = 0; row < rows; ++row)
                for (int64_t col = 0; col < cols; ++col)
                    type.encode(&bytes[offset(batch, row, col)], value(batch, row, col));
        return *this;
    }

    Matrices& fill_small(unsigned seed) {
        return fill([&](int batch, int64_t row, int64_t col) {
            return small_integer(seed + batch, row * cols + col);
        });
    }

    void describe(const hipsparseLtHandle_t* handle, hipsparseLtMatDescriptor_t* to,
                  bool is_structured) const {
        const hipsparseOrder_t order = by_rows ? HIPSPARSE_ORDER_ROW : HIPSPARSE_ORDER_COL;
        OK(is_structured
               ? hipsparseLtStructuredDescriptorInit(handle, to, rows, cols, ld, 16, type.code,
                                                     order, HIPSPARSELT_SPARSITY_50_PERCENT)
               : hipsparseLtDenseDescriptorInit(handle, to, rows, cols, ld, 16, type.code, order));
        OK(hipsparseLtMatDescSetAttribute(handle, to, HIPSPARSELT_MAT_NUM_BATCHES, &batches,
                                          sizeof(batches)));
        OK(hipsparseLtMatDescSetAttribute(handle, to, HIPSPARSELT_MAT_BATCH_STRIDE, &stride,
                                          sizeof(stride)));
    }
};

// Those of a group of four that STRIP keeps: the first pair that is heaviest.
inline unsigned strip_mask(const double (&group)[4]) {
    unsigned mask = 0;
    double best = -1;
    for (int first = 0; first < 4; ++first)
        for (int second = first + 1; second < 4; ++second)
            if (const double sum = std::fabs(group[first]) + std::fabs(group[second]); sum > best)
                best = sum, mask = 1u << first | 1u << second;
    return mask;
}

// `k_is_across` says that K runs along the rows.
inline Matrices pruned_by_strips(const Matrices& dense, bool k_is_across) {
    return Matrices(dense).fill([&](int batch, int64_t row, int64_t col) {
        double group[4];
        for (int at = 0; at < 4; ++at)
            group[at] = k_is_across ? dense.get(batch, row, col / 4 * 4 + at)
                                    : dense.get(batch, row / 4 * 4 + at, col);
        return strip_mask(group) >> (k_is_across ? col : row) % 4 & 1 ? dense.get(batch, row, col)
                                                                      : 0.0;
    });
}

inline bool is_on_nvidia() {
    char* name;
    OK(hipsparseLtGetArchName(&name));
    const bool is_nvidia = !strncmp(name, "sm_", 3);
    free(name);
    return is_nvidia;
}
