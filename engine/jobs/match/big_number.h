/* A whole number wide enough for any count of matches: 64 images of 32 bits each. */
#pragma once

#include <gmp.h>

#include "prims/count128.h"

/* One limb more leaves room for a last modulus. */
enum { BIG_LIMBS = 34, BIG_TEXT_SIZE = 20 * BIG_LIMBS + 1 };

typedef struct {
    mp_limb_t limbs[BIG_LIMBS];
} big_number;

big_number big_of(count128 value);
void big_multiply(big_number *number, uint64_t factor);

/* Returns the remainder. */
uint64_t big_divide(big_number *number, uint64_t divisor);

/* COUNT_OVERFLOW if it does not fit. */
count128 big_value(const big_number *number);

/* In decimal. It starts somewhere in the buffer. */
const char *big_text(const big_number *number, char buffer[BIG_TEXT_SIZE]);
