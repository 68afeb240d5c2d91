/* An id, a number or a text, in the form that the dictionary compares and hashes. */
#pragma once

#include "io/ids/slots.h"
#include "io/text/text.h"
#include "prims/count128.h"
#include "prims/integers.h"

enum { SHORT_TEXT_BYTES = 12 };

/* A number, or a text of up to 12 bytes, lies in `head` and `tail`. A longer text has a hash there, marked
 * by a last byte that UTF-8 never holds, and leaves the low bits of `head` clear for an offset. */
typedef struct {
    uint64_t head;
    uint32_t tail;
    uint32_t length;
    const char *text; /* It must last until the round ends. */
    uint64_t place;   /* In the table. */
    row_end *target;  /* Receives the slot. */
} id_key;

static const uint32_t long_text_mark = 0xFF000000U;
static const uint64_t text_offset_mask = ((uint64_t)1 << 40) - 1;

static inline bool is_long(uint32_t tail)
{
    return tail >= long_text_mark;
}

static inline id_key number_key(uint64_t number)
{
    return (id_key){.head = number};
}

static inline uint64_t word_at(const void *at)
{
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    return word;
}

/* Both halves of a product. The constants hold a byte that UTF-8 lacks, so no text cancels them. */
static inline uint64_t fold_words(uint64_t first, uint64_t second)
{
    first ^= 0xa0761dff78bd642fU;
    second ^= 0xe7037ed1ffb428dbU;
    return first * second ^ (uint64_t)((count128)first * second >> 64);
}

static inline id_key long_text_key(span text)
{
    uint64_t hash = text.length;
    for (size_t at = 0; at + 16 < text.length; at += 16) {
        hash += fold_words(word_at(text.start + at), word_at(text.start + at + 8) ^ hash);
    }
    hash +=
        fold_words(word_at(span_end(text) - min_u64(text.length, 16)), word_at(span_end(text) - 8) ^ hash);
    return (id_key){hash & ~text_offset_mask,
                    (uint32_t)hash | long_text_mark,
                    (uint32_t)text.length,
                    text.start,
                    0,
                    NULL};
}

/* The text must be UTF-8 with no zero byte, and 12 bytes may be read from its start. */
static inline id_key padded_text_key(span text)
{
    if (text.length > SHORT_TEXT_BYTES) {
        return long_text_key(text);
    }
    static const unsigned char ones[2 * SHORT_TEXT_BYTES] = {255, 255, 255, 255, 255, 255,
                                                             255, 255, 255, 255, 255, 255};
    const unsigned char *mask = ones + SHORT_TEXT_BYTES - text.length;
    uint32_t tail = 0;
    uint32_t tail_mask = 0;
    memcpy(&tail, text.start + 8, sizeof tail);
    memcpy(&tail_mask, mask + 8, sizeof tail);
    return (id_key){
        word_at(text.start) & word_at(mask), tail & tail_mask, (uint32_t)text.length, text.start, 0, NULL};
}

/* The same, reading nothing past the text. */
static inline id_key text_key(span text)
{
    if (text.length > SHORT_TEXT_BYTES) {
        return long_text_key(text);
    }
    char padded[SHORT_TEXT_BYTES] = {0};
    memcpy(padded, text.start, text.length);
    id_key words = padded_text_key((span){padded, text.length});
    return (id_key){words.head, words.tail, words.length, text.start, 0, NULL};
}

static inline bool same_id(const id_key *a, const id_key *b)
{
    bool same_words = !((a->head ^ b->head) | (a->tail ^ b->tail));
    return is_long(a->tail) && same_words
               ? span_equals((span){a->text, a->length}, (span){b->text, b->length})
               : same_words;
}
