/* Looks at text a word at a time. Every function may read 32 bytes past the place where it stops. */
#pragma once

#include "io/text/text.h"
#include "prims/integers.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { BLOCK_BYTES = 16 };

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
    /* More digits can only follow a full word. Saying so lets the next load start before `count` is known. */
    while (is_digit(at[count])) {
        uint64_t more = 0;
        at += 8;
        count = scan_eight_digits(at, &more);
        if (__builtin_mul_overflow(*value, powers[count], value) ||
            __builtin_add_overflow(*value, more, value)) {
            return NULL;
        }
    }
    return at + count;
}

/* A bit for each of 16 bytes, set if it is the separator, a quote, a control character or not ASCII. */
static inline uint32_t stops_in_block(const char *at, char separator)
{
#ifdef __SSE2__
    __m128i bytes = _mm_loadu_si128((const void *)at);
    __m128i marks = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(separator)),
                                 _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')));
    return (uint32_t)_mm_movemask_epi8(_mm_or_si128(marks, _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '))));
#else
    uint32_t stops = 0;
    for (unsigned i = 0; i < BLOCK_BYTES; i++) {
        stops |= (uint32_t)((signed char)at[i] < ' ' || at[i] == separator || at[i] == '"') << i;
    }
    return stops;
#endif
}

/* Returns the first such byte. */
static inline const char *scan_plain_text(const char *at, char separator)
{
    for (;; at += BLOCK_BYTES) {
        uint32_t stops = stops_in_block(at, separator);
        if (stops) {
            return at + lowest_one(stops);
        }
    }
}

/* Returns the first two, in one look if they are near. */
static inline void scan_two_texts(const char *at, char separator, const char *ends[2])
{
    uint32_t stops = stops_in_block(at, separator) | stops_in_block(at + BLOCK_BYTES, separator)
                                                         << BLOCK_BYTES;
    uint32_t later = stops & (stops - 1);
    ends[0] = stops ? at + lowest_one(stops) : scan_plain_text(at + BLOCK_BYTES + BLOCK_BYTES, separator);
    ends[1] = later ? at + lowest_one(later) : scan_plain_text(ends[0] + 1, separator);
}
