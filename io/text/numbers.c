#include "io/text/numbers.h"

#include "prims/decimal.h"
#include "prims/real_text.h"

size_t take_digits(span *rest, bool after_point, decimal *number)
{
    size_t count = 0;
    size_t significant = 0;
    for (; count < rest->length && is_digit(rest->start[count]); count++) {
        significant = rest->start[count] == '0' ? significant : count + 1;
    }
    /* A word at a time, as wide arithmetic is slow. */
    for (span digits = {rest->start, significant}; digits.length;) {
        uint64_t word = 0;
        size_t length = take_short_whole(&digits, DIGITS_IN_A_WORD, &word);
        number->overflowed |= !shift_digits(&number->digits, number->trailing_zeros + length);
        number->digits += word;
        number->trailing_zeros = 0;
    }
    number->trailing_zeros += count - significant;
    number->exponent -= after_point ? (int64_t)count : 0;
    *rest = span_after(*rest, count);
    return count;
}

static bool take_exponent(span *rest, decimal *number)
{
    /* Beyond the range of every type, and beyond the digits that a line can hold. */
    const uint64_t huge_exponent = 1000000000;
    bool negative = !take_one_of(rest, "+") && take_one_of(rest, "-");
    size_t length = rest->length;
    uint64_t size = 0;
    for (; rest->length && is_digit(*rest->start); *rest = span_after(*rest, 1)) {
        size = min_u64(10 * size + (unsigned)(*rest->start - '0'), huge_exponent);
    }
    number->exponent += negative ? -(int64_t)size : (int64_t)size;
    return rest->length < length;
}

bool take_decimal(span *rest, const char *points, decimal *number)
{
    *number = (decimal){0};
    size_t count = take_digits(rest, false, number);
    bool has_point = take_one_of(rest, points);
    count += has_point ? take_digits(rest, true, number) : 0;
    bool has_exponent = take_one_of(rest, "eE");
    number->float_form = has_point || has_exponent;
    return (!has_exponent || take_exponent(rest, number)) && count;
}

bool read_short_whole(span text, uint64_t *value)
{
    uint64_t whole = 0;
    if (!take_short_whole(&text, DIGITS_IN_A_WORD, &whole) || text.length) {
        return false;
    }
    *value = whole;
    return true;
}

/* Flattened, as every id of a file may come here. */
__attribute__((flatten)) number_kind parse_number(span text, uint64_t *value)
{
    if (read_short_whole(text, value)) {
        return NUMBER_WHOLE;
    }
    bool negative = take_one_of(&text, "-");
    decimal number;
    if (!take_decimal(&text, ".", &number) || text.length) {
        return NUMBER_NONE;
    }
    int64_t power = power_of_ten(&number);
    if (negative || power < 0) {
        return negative ? NUMBER_NEGATIVE : NUMBER_OTHER;
    }
    uint64_t largest = number.float_form ? (uint64_t)1 << 53 : UINT64_MAX;
    if (number.overflowed || !shift_digits(&number.digits, (uint64_t)power) || number.digits > largest) {
        return number.float_form ? NUMBER_ROUNDED : NUMBER_OTHER;
    }
    *value = (uint64_t)number.digits;
    return NUMBER_WHOLE;
}

bool looks_rounded(span text)
{
    (void)take_one_of(&text, "-");
    decimal number;
    return span_holds(text, '+') && take_decimal(&text, ".", &number) && !text.length &&
           number.exponent > 0 &&
           (!shift_digits(&number.digits, number.trailing_zeros) || number.digits >= 100);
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
