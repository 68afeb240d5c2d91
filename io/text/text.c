#include "io/text/text.h"

#include <stdio.h>

bool span_starts_with(span text, span start)
{
    size_t same = 0;
    while (same < start.length && same < text.length &&
           to_lower(text.start[same]) == to_lower(start.start[same])) {
        same++;
    }
    return same == start.length;
}

bool span_ends_with(span text, span end)
{
    return text.length >= end.length && span_starts_with(span_after(text, text.length - end.length), end);
}

bool span_matches(span a, span b)
{
    return a.length == b.length && span_starts_with(a, b);
}

bool span_is_among(span text, const char *const *words)
{
    while (*words && !span_matches(text, span_of(*words))) {
        words++;
    }
    return *words != NULL;
}

span span_trim(span text)
{
    while (text.length && is_blank(*text.start)) {
        text = span_after(text, 1);
    }
    while (text.length && is_blank(text.start[text.length - 1])) {
        text.length--;
    }
    return text;
}

span take_line(span *rest)
{
    const char *newline = memchr(rest->start, '\n', rest->length);
    span line = newline ? span_between(rest->start, newline) : *rest;
    *rest = span_after(*rest, line.length + (newline != NULL));
    while (line.length && line.start[line.length - 1] == '\r') {
        line.length--;
    }
    /* On any line, since files get joined. */
    span mark = span_of("\xEF\xBB\xBF");
    return line.length >= mark.length && !memcmp(line.start, mark.start, mark.length)
               ? span_after(line, mark.length)
               : line;
}

/* The bytes of the first character, or 0 if it is not UTF-8. */
static size_t character_length(span text)
{
    const unsigned char *bytes = (const unsigned char *)text.start;
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || length > text.length) {
        return 0;
    }
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= smallest[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

bool is_utf8(span text)
{
    while (text.length) {
        size_t length = character_length(text);
        if (!length) {
            return false;
        }
        text = span_after(text, length);
    }
    return true;
}

excerpt excerpt_of(span text)
{
    excerpt result = {"\""};
    size_t used = 1;
    while (text.length && used < sizeof result.text - sizeof "\\xFF...\"") {
        size_t length = character_length(text);
        unsigned char byte = (unsigned char)*text.start;
        if (length && (byte >= ' ' || byte == '\t') && byte != 0x7F) {
            memcpy(result.text + used, text.start, length);
            used += length;
        } else {
            used += (size_t)snprintf(result.text + used, sizeof result.text - used, "\\x%02X", byte);
            length = 1;
        }
        text = span_after(text, length);
    }
    (void)snprintf(result.text + used, sizeof result.text - used, "%s\"", text.length ? "..." : "");
    return result;
}
