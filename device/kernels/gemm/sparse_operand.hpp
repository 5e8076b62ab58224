// The packed 2:4 A of a problem.
#pragma once

#include "packed_order.hpp"
#include "problem.hpp"

// One of its matrices.
struct packed_a : packed_order<Input> {
    const char* data;
    size_t first_row;

    // `batches` are those of the stated problem: a split K has more matrices of D.
    __device__ packed_a(const problem& p, size_t batch, size_t batches)
        : packed_order(p.m, p.k, p.a.batch_stride ? batches : 1),
          data(reinterpret_cast<const char*>(p.a.data)),
          first_row(p.a.batch_stride ? batch * rows : 0) {}

    // `k` counts the zeros too, and is a multiple of 8.
    __device__ const char* values(size_t row, size_t k) const {
        return data + of_values(first_row + row, k / 2 * sizeof(Input));
    }
    __device__ const char* indices(size_t row, size_t k) const {
        return data + first_index() + of_indices(first_row + row, k / 8);
    }
};
