/* Users' text that a terminal or another program would take for something else. */
#pragma once

#include <string.h>

#include "prims/portable.h"
#include "prims/real_text.h"

/* Replaces the characters that can act on a terminal by question marks, and a tab by a space. Those of C1 are
 * two bytes in UTF-8, and one in older encodings. */
static inline void disarm_controls(char *text)
{
    char *end = text;
    unsigned char before = 0;
    for (; *text; before = (unsigned char)*text++) {
        unsigned char byte = (unsigned char)*text;
        bool is_c1 = byte >= 0x80 && byte < 0xa0 && (before == 0xc2 || before < 0x80);
        end -= is_c1 && before == 0xc2;
        if (is_c1 || byte < ' ' || byte == 0x7f) {
            *text = byte == '\t' ? ' ' : '?';
        }
        *end++ = *text;
    }
    *end = '\0';
}

/* To a spreadsheet. A number with a sign is none. */
static inline bool looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    char *rest = NULL;
    bool has_signed_digit = (*text == '-' || *text == '+') && text[1] >= '0' && text[1] <= '9';
    if (has_signed_digit) {
        (void)real_value(text, &rest);
    }
    return *text && strchr("=+-@\t\r", *text) && (!has_signed_digit || *rest);
}

/* TSV has no quoting, but pandas and R look for it all the same. */
static inline bool may_be_misread_in_tsv(const char *cell)
{
    unsigned char first = (unsigned char)*cell;
    bool is_ordinary = first > '@' || (first >= '0' && first <= '9') || first < ' ';
    return !is_ordinary && (first == '"' || looks_like_formula(cell));
}

#define TSV_WARNING                                                                                          \
    "a cell starts with a quote or as a formula does, so pandas, R or a spreadsheet may misread this TSV; "  \
    "--format csv protects it"
