/* Numbers as files spell them, read without regard to the locale. */
#pragma once

#include "io/text/text.h"
#include "prims/count128.h"

/* digits * 10^(trailing_zeros + exponent), without any rounding. Zeros join the digits only when another
 * digit follows, so that those at the end take no room. */
typedef struct {
    signed128 digits;
    uint64_t trailing_zeros;
    int64_t exponent;
    bool float_form; /* It has a point or an exponent. */
    bool overflowed; /* It has more than MAX_EXACT_DIGITS, so `digits` is wrong. */
} decimal;

/* What multiplies the digits. It is negative just for a fraction. */
static inline int64_t power_of_ten(const decimal *number)
{
    return number->digits ? number->exponent + (int64_t)number->trailing_zeros : 0;
}

/* Takes at most `most` digits, which must fit a word, and returns how many there were. */
static inline size_t take_short_whole(span *rest, size_t most, uint64_t *value)
{
    uint64_t whole = 0;
    size_t count = 0;
    for (; count < most && count < rest->length && is_digit(rest->start[count]); count++) {
        whole = 10 * whole + (unsigned)(rest->start[count] - '0');
    }
    *rest = span_after(*rest, count);
    *value = whole;
    return count;
}

/* Adds the digits at the start of `rest` to the number, and returns how many there were. */
size_t take_digits(span *rest, bool after_point, decimal *number);

/* A number without a sign, such as 12, .5 or 1.5e+3. `points` are the bytes that may start its fraction. */
bool take_decimal(span *rest, const char *points, decimal *number);

/* Nothing but digits, few enough for a word. Most numbers are such, and need no wide arithmetic. */
bool read_short_whole(span text, uint64_t *value);

typedef enum {
    NUMBER_WHOLE,    /* 7, 007, 7.0 or 7e0, up to 2^64 - 1. */
    NUMBER_ROUNDED,  /* A float form above 2^53, which has probably lost digits. */
    NUMBER_NEGATIVE, /* Whole or not. */
    NUMBER_OTHER,    /* A fraction, or too many digits. */
    NUMBER_NONE
} number_kind;

/* Sets `value` for NUMBER_WHOLE. */
number_kind parse_number(span text, uint64_t *value);

static inline bool parse_whole(span text, uint64_t *value)
{
    return parse_number(text, value) == NUMBER_WHOLE;
}

static inline bool looks_numeric(span text)
{
    uint64_t value = 0;
    return parse_number(text, &value) != NUMBER_NONE;
}

/* As a spreadsheet shows a long number, such as 4.47701E+11. R's 1e+05 and 1.5e+07 are exact, and have fewer
 * digits. */
bool looks_rounded(span text);

/* In any spelling, with a point or a comma. */
bool is_zero(span text);

/* Enough for any double with all its digits written out. */
enum { LONGEST_WEIGHT = 1100 };

/* Any finite number that strtod() reads. */
bool parse_weight(span text, bool decimal_comma, double *weight);
