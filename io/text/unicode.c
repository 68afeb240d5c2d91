#include "io/text/unicode.h"

#include <stdio.h>
#include <utf8proc.h>

int32_t take_character(span *rest)
{
    int32_t character = (unsigned char)*rest->start;
    utf8proc_ssize_t length = 1;
    if (character >= 0x80) {
        length = utf8proc_iterate((const uint8_t *)rest->start, (utf8proc_ssize_t)rest->length, &character);
    }
    *rest = span_after(*rest, length < 0 ? 1 : (size_t)length);
    return length < 0 ? NOT_A_CHARACTER : character;
}

bool is_utf8(span text)
{
    while (text.length) {
        if (take_character(&text) == NOT_A_CHARACTER) {
            return false;
        }
    }
    return true;
}

excerpt excerpt_of(span text)
{
    excerpt result = {"\""};
    size_t used = 1;
    while (text.length && used < sizeof result.text - sizeof "\\xFF...\"") {
        const char *start = text.start;
        int32_t character = take_character(&text);
        if (is_control(character) && character != '\t') {
            /* The last byte of a C1 control is its code. */
            used += (size_t)snprintf(result.text + used, sizeof result.text - used, "\\x%02X",
                                     (unsigned char)text.start[-1]);
        } else {
            memcpy(result.text + used, start, (size_t)(text.start - start));
            used += (size_t)(text.start - start);
        }
    }
    (void)snprintf(result.text + used, sizeof result.text - used, "%s\"", text.length ? "..." : "");
    return result;
}
