#include "io/text/text.h"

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
