#include "io/text/numbers.h"

#include "prims/real_text.h"

/* digits * 10^exponent, kept apart so that whole numbers stay exact. */
typedef struct {
    uint64_t digits;
    int64_t exponent;
    bool negative;
    bool float_form;
    bool inexact; /* A digit other than 0 did not fit. */
} decimal;

/* Beyond the range of every type, and beyond the digits that a line can hold. */
static const int64_t huge_exponent = 1000000000;

static bool take_byte(span *rest, char byte)
{
    bool found = rest->length && to_lower(*rest->start) == byte;
    *rest = span_after(*rest, found);
    return found;
}

static size_t take_digits(span *rest, bool after_point, decimal *number)
{
    size_t count = 0;
    for (; count < rest->length && is_digit(rest->start[count]); count++) {
        unsigned digit = (unsigned)(rest->start[count] - '0');
        uint64_t longer = 0;
        if (number->inexact || __builtin_mul_overflow(number->digits, 10U, &longer) ||
            __builtin_add_overflow(longer, digit, &longer)) {
            number->inexact |= digit != 0;
            number->exponent += !after_point;
        } else {
            number->digits = longer;
            number->exponent -= after_point;
        }
    }
    *rest = span_after(*rest, count);
    return count;
}

static bool take_exponent(span *rest, decimal *number)
{
    bool negative = !take_byte(rest, '+') && take_byte(rest, '-');
    decimal power = {0};
    if (!take_digits(rest, false, &power)) {
        return false;
    }
    int64_t size = power.digits < (uint64_t)huge_exponent ? (int64_t)power.digits : huge_exponent;
    number->exponent += negative ? -size : size;
    return true;
}

static bool parse_decimal(span rest, decimal *number)
{
    *number = (decimal){.negative = take_byte(&rest, '-')};
    size_t count = take_digits(&rest, false, number);
    if (take_byte(&rest, '.')) {
        number->float_form = true;
        count += take_digits(&rest, true, number);
    }
    if (take_byte(&rest, 'e')) {
        number->float_form = true;
        if (!take_exponent(&rest, number)) {
            return false;
        }
    }
    return count && !rest.length;
}

number_kind parse_number(span text, uint64_t *value)
{
    decimal number;
    if (!parse_decimal(text, &number)) {
        return NUMBER_NONE;
    }
    if (number.negative) {
        return NUMBER_NEGATIVE;
    }
    if (!number.float_form) {
        *value = number.digits;
        return number.exponent ? NUMBER_OTHER : NUMBER_WHOLE;
    }
    const uint64_t largest_exact = (uint64_t)1 << 53;
    for (; number.digits && number.exponent < 0; number.exponent++, number.digits /= 10) {
        if (number.digits % 10) {
            return NUMBER_OTHER;
        }
    }
    for (; number.digits && number.exponent > 0 && number.digits <= largest_exact; number.exponent--) {
        number.digits *= 10;
    }
    if (number.digits > largest_exact) {
        return NUMBER_ROUNDED;
    }
    *value = number.digits;
    return number.inexact ? NUMBER_OTHER : NUMBER_WHOLE;
}

bool looks_rounded(span text)
{
    decimal number;
    return span_holds(text, '+') && parse_decimal(text, &number) && number.exponent > 0 &&
           number.digits >= 100;
}

bool is_zero(span text)
{
    size_t zeros = 0;
    for (; text.length && is_one_of(*text.start, "+-0.,"); text = span_after(text, 1)) {
        zeros += *text.start == '0';
    }
    return zeros && (!text.length || to_lower(*text.start) == 'e');
}

bool parse_weight(span text, bool decimal_comma, double *weight)
{
    char copy[LONGEST_WEIGHT + 1];
    if (!text.length || text.length > LONGEST_WEIGHT) {
        return false;
    }
    memcpy(copy, text.start, text.length);
    copy[text.length] = '\0';
    char *comma = decimal_comma ? strchr(copy, ',') : NULL;
    if (comma) {
        *comma = '.';
    }
    char *end = NULL;
    *weight = real_value(copy, &end);
    return end == copy + text.length && isfinite(*weight);
}
