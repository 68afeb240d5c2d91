/* Whole numbers in decimal, with no locale and no allocation. */
#pragma once

#include "prims/count128.h"

enum { COUNT_TEXT_SIZE = 40, DIGITS_IN_A_WORD = 19, MAX_EXACT_DIGITS = 2 * DIGITS_IN_A_WORD - 1 };

/* The largest power of ten that a word holds. */
#define DECIMAL_WORD 10000000000000000000U

/* Multiplies by a power of ten, unless that would pass MAX_EXACT_DIGITS. */
static inline bool shift_digits(signed128 *digits, uint64_t places)
{
    const signed128 limit = (signed128)(DECIMAL_WORD / 10) * (DECIMAL_WORD / 10);
    for (; places && *digits; places--) {
        if (*digits >= limit || *digits <= -limit) {
            return false;
        }
        *digits *= 10;
    }
    return true;
}

/* Writes the digits so that they stop before `end`, with zeros in front to make at least `least`, and returns
 * their start. */
static inline char *spell_digits(char *end, uint64_t value, unsigned least)
{
    char *digit = end;
    while (value || digit > end - least) {
        *--digit = (char)('0' + value % 10);
        value /= 10;
    }
    return digit;
}

/* Returns the start of the digits, which end at the end of `text`. */
static inline const char *number_text(uint64_t value, char *text, size_t size)
{
    text[size - 1] = '\0';
    return spell_digits(text + size - 1, value, 1);
}

static inline const char *count_text(count128 value, char text[COUNT_TEXT_SIZE])
{
    char *digit = text + COUNT_TEXT_SIZE - 1;
    *digit = '\0';
    for (; value >= DECIMAL_WORD; value /= DECIMAL_WORD) {
        digit = spell_digits(digit, (uint64_t)(value % DECIMAL_WORD), DIGITS_IN_A_WORD);
    }
    return spell_digits(digit, (uint64_t)value, 1);
}
