/* Spans: pieces of text that lie in someone else's buffer. */
#pragma once

#include <string.h>

#include "prims/portable.h"

typedef struct {
    const char *start;
    size_t length;
} span;

static inline span span_between(const char *start, const char *end)
{
    return (span){start, (size_t)(end - start)};
}

static inline span span_of(const char *string)
{
    return (span){string, strlen(string)};
}

static inline const char *span_end(span text)
{
    return text.start + text.length;
}

static inline span span_after(span text, size_t skipped)
{
    return (span){text.start + skipped, text.length - skipped};
}

static inline bool span_equals(span a, span b)
{
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

static inline bool span_holds(span text, char byte)
{
    return text.length && memchr(text.start, byte, text.length);
}

static inline bool span_holds_at(span text, size_t offset, const char *bytes)
{
    return text.length >= offset + strlen(bytes) && memcmp(text.start + offset, bytes, strlen(bytes)) == 0;
}

static inline size_t count_bytes(span text, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        count += text.start[i] == byte;
    }
    return count;
}

/* Unlike <ctype.h>, these do not depend on the locale. */
static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static inline char to_lower(char byte)
{
    return (char)(is_capital(byte) ? byte - 'A' + 'a' : byte);
}

static inline bool is_letter(char byte)
{
    return to_lower(byte) >= 'a' && to_lower(byte) <= 'z';
}

/* Unlike strchr(), a loop over a constant set becomes a few comparisons. */
static inline bool is_one_of(char byte, const char *set)
{
    bool found = false;
    for (; *set; set++) {
        found |= byte == *set;
    }
    return found;
}

static inline bool take_one_of(span *rest, const char *bytes)
{
    bool found = rest->length && is_one_of(*rest->start, bytes);
    *rest = span_after(*rest, found);
    return found;
}

/* These four ignore the case of ASCII letters. `words` ends in NULL. */
bool span_matches(span a, span b);
bool span_starts_with(span text, span start);
bool span_ends_with(span text, span end);
bool span_is_among(span text, const char *const *words);

span span_trim(span text);

/* Moves `rest` past its first line, and returns that without its line end or byte order mark. */
span take_line(span *rest);
