/* Characters of UTF-8 text. utf8proc does the decoding. */
#pragma once

#include "io/text/text.h"

enum { NOT_A_CHARACTER = -1 };

/* Moves `rest`, which must not be empty, past one character. A byte that starts none gives NOT_A_CHARACTER.
 */
int32_t take_character(span *rest);

bool is_utf8(span text);

/* One that can act on a terminal: C0, DEL or C1. */
static inline bool is_control(int32_t character)
{
    return character < ' ' || (character >= 0x7f && character < 0xa0);
}

/* The start of some text, in quotes and safe to print. */
typedef struct {
    char text[64];
} excerpt;

excerpt excerpt_of(span text);
