/* 128-bit counts that cannot wrap.
 *
 * The largest value stands for "overflowed", and every operation passes it on, as NaN does. A formula
 * is therefore written plainly and its result tested once. */
#pragma once

#include "prims/atomics.h"
#include "prims/integers.h"

__extension__ typedef unsigned __int128 count128;
__extension__ typedef __int128 signed128;

#define COUNT_OVERFLOW (~(count128)0)

HOST_DEVICE bool count_overflowed(count128 value)
{
    return value == COUNT_OVERFLOW;
}

HOST_DEVICE unsigned count_width(count128 value)
{
    return value >> 64 ? 64 + bit_width((uint64_t)(value >> 64)) : bit_width((uint64_t)value);
}

HOST_DEVICE count128 count_add(count128 a, count128 b)
{
    return a + b < a ? COUNT_OVERFLOW : a + b;
}

/* A negative result is an overflow too. */
HOST_DEVICE count128 count_subtract(count128 a, count128 b)
{
    return count_overflowed(a) || b > a ? COUNT_OVERFLOW : a - b;
}

HOST_DEVICE_RARE count128 multiply_wide_counts(count128 a, count128 b)
{
    bool wraps = count_overflowed(a) || count_overflowed(b) || (a && b > COUNT_OVERFLOW / a);
    return wraps ? COUNT_OVERFLOW : a * b;
}

HOST_DEVICE count128 count_multiply(count128 a, count128 b)
{
    return (a | b) >> 64 ? multiply_wide_counts(a, b) : (count128)(uint64_t)a * (uint64_t)b;
}

/* For sums whose terms may pass 128 bits though they do not: without a modulus, it wraps. */
HOST_DEVICE count128 wrapping_product(uint64_t modulus, count128 a, count128 b)
{
    return modulus ? a * b % modulus : a * b;
}

/* Rounds down. */
HOST_DEVICE count128 count_divide(count128 a, count128 b)
{
    return count_overflowed(a) || count_overflowed(b) || !b ? COUNT_OVERFLOW : a / b;
}

HOST_DEVICE count128 count_shift_left(count128 value, unsigned bits)
{
    if (!value) {
        return 0;
    }
    return bits >= 128 || value > COUNT_OVERFLOW >> bits ? COUNT_OVERFLOW : value << bits;
}

HOST_DEVICE count128 count_shift_right(count128 value, unsigned bits)
{
    if (count_overflowed(value)) {
        return COUNT_OVERFLOW;
    }
    return bits >= 128 ? 0 : value >> bits;
}

HOST_DEVICE_RARE count128 choose_many(uint64_t n, unsigned k)
{
    /* Dividing 128 bits is slow, and is rarely needed. */
    if (k <= 12 && bit_width(n) * k <= 64) {
        uint64_t sequences = 1;
        uint32_t orders = 1;
        for (unsigned i = 0; i < k; i++) {
            sequences *= n - i;
            orders *= i + 1;
        }
        return sequences / orders;
    }
    count128 result = k <= n;
    for (unsigned i = 1; i <= k && result && !count_overflowed(result); i++) {
        uint64_t factor = n - i + 1;
        result = count_add(count_multiply(result / i, factor), result % i * factor / i);
    }
    return result;
}

/* The binomial coefficient, for k up to n / 2 or any small k. Overflows only if the result does. */
HOST_DEVICE count128 count_choose(uint64_t n, unsigned k)
{
    if (k == 1) {
        return n;
    }
    return k == 2 ? (count128)n * (n - 1) / 2 : choose_many(n, k);
}

/* A total that many threads add to. It starts zeroed, and is read once they have finished. */
typedef struct {
    uint64_t words[3];
} count_total;

/* Returns the carry. */
HOST_DEVICE bool count_add_to_word(uint64_t *word, uint64_t amount)
{
    return amount && atomic_add_u64(word, amount) + amount < amount;
}

/* Adds to a count in two words, modulo 2^128, so that an amount may be negative. */
HOST_DEVICE void count_wrapping_add(uint64_t *low, uint64_t *high, count128 amount)
{
    (void)count_add_to_word(high, (uint64_t)(amount >> 64) + count_add_to_word(low, (uint64_t)amount));
}

HOST_DEVICE void count_atomic_add(count_total *total, count128 amount)
{
    bool low_carry = count_add_to_word(&total->words[0], (uint64_t)amount);
    unsigned carries = count_add_to_word(&total->words[1], low_carry);
    carries += count_add_to_word(&total->words[1], (uint64_t)(amount >> 64));
    count_add_to_word(&total->words[2], carries);
}

HOST_DEVICE count_total count_total_of(count128 value)
{
    count_total total = {{(uint64_t)value, (uint64_t)(value >> 64), count_overflowed(value)}};
    return total;
}

HOST_DEVICE count128 count_total_value(const count_total *total)
{
    return total->words[2] ? COUNT_OVERFLOW : (count128)total->words[1] << 64 | total->words[0];
}
