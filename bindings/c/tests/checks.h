/* What the tests of both libraries share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) \
    do { \
        if (!(condition)) { \
            fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", __FILE__, __LINE__, #condition, LAST_ERROR()); \
            exit(1); \
        } \
    } while (0)

/* From -2 to 2. */
static inline int small_integer(unsigned seed, size_t index) {
    unsigned long long mixed = (index + 1 + seed * 1000003ull) * 0x9E3779B97F4A7C15ull;
    mixed = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9ull;
    return (int)((mixed >> 40) % 5) - 2;
}
