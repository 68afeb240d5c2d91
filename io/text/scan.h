/* Looks at text a word at a time. Every function may read 16 bytes past the place where it stops. */
#pragma once

#include "integers.h"
#include "text.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static const uint64_t every_byte = 0x0101010101010101U;

/* Takes up to 8 digits, and returns how many there were. */
static inline unsigned scan_eight_digits(const char *at, uint64_t *value)
{
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    word ^= '0' * every_byte;
    /* A digit is now 0 to 9, so its high half stays clear when 6 is added. The top bit stands for byte 8. */
    uint64_t others = ((word | (word + 6 * every_byte)) >> 4) & (0x0F * every_byte);
    unsigned count = (lowest_one(others | (uint64_t)1 << 63) + 1) / 8;
    word <<= (64 - 8 * count) % 64;
    /* Joins digits into pairs, pairs into fours, and fours into the whole. */
    word = ((word * (1 + (10 << 8))) >> 8) & 0x00FF00FF00FF00FFU;
    word = ((word * (1 + (100 << 16))) >> 16) & 0x0000FFFF0000FFFFU;
    *value = (word * (1 + ((uint64_t)10000 << 32))) >> 32;
    return count;
}

/* Returns the end of a run of digits, or NULL if there is none or its value passes 64 bits. */
static inline const char *scan_number(const char *at, uint64_t *value)
{
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    unsigned count = scan_eight_digits(at, value);
    if (!count) {
        return NULL;
    }
    for (at += count; is_digit(*at); at += count) {
        uint64_t more = 0;
        count = scan_eight_digits(at, &more);
        if (__builtin_mul_overflow(*value, powers[count], value) ||
            __builtin_add_overflow(*value, more, value)) {
            return NULL;
        }
    }
    return at;
}

/* Returns the first byte that is the separator, a quote, a control character or not ASCII. */
static inline const char *scan_plain_text(const char *at, char separator)
{
#ifdef __SSE2__
    for (;; at += sizeof(__m128i)) {
        __m128i bytes = _mm_loadu_si128((const void *)at);
        __m128i marks = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(separator)),
                                     _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')));
        int stops = _mm_movemask_epi8(_mm_or_si128(marks, _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '))));
        if (stops) {
            return at + lowest_one((unsigned)stops);
        }
    }
#else
    while ((signed char)*at >= ' ' && *at != separator && *at != '"') {
        at++;
    }
    return at;
#endif
}
