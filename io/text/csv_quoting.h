/* Quoting of CSV fields, as RFC 4180 has it. */
#pragma once

#include "io/text/text.h"

/* Outer spaces count too, because many readers trim a bare field. */
static inline bool needs_csv_quotes(const char *text)
{
    return *text && (strpbrk(text, ",\"\r\n") || *text == ' ' || text[strlen(text) - 1] == ' ');
}

/* Gives `put` the bytes of the quoted field that holds `prefix`, which has no quote, and then `text`. */
static inline void write_csv_quoted(const char *prefix, const char *text,
                                    void (*put)(void *target, char byte), void *target)
{
    put(target, '"');
    for (; *prefix; prefix++) {
        put(target, *prefix);
    }
    for (; *text; text++) {
        if (*text == '"') {
            put(target, '"');
        }
        put(target, *text);
    }
    put(target, '"');
}
