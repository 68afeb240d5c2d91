#include "io/write/text_output.h"

#include <errno.h>
#include <string.h>

#include "prims/decimal.h"

static void pass_on(text_output *output, const void *bytes, size_t count)
{
    errno = 0;
    if (!output->error && fwrite(bytes, 1, count, output->stream) != count) {
        output->error = errno ? errno : EIO;
    }
}

void output_drain(text_output *output)
{
    pass_on(output, output->buffer, output->length);
    output->length = 0;
}

gmine_status output_flush(text_output *output)
{
    output_drain(output);
    if (!output->error && fflush(output->stream)) {
        output->error = errno ? errno : EIO;
    }
    errno = output->error;
    return output->error ? GMINE_ERROR_OUTPUT : GMINE_OK;
}

void put_bytes(text_output *output, const void *bytes, size_t count)
{
    if (count > sizeof output->buffer - output->length) {
        output_drain(output);
    }
    if (count > sizeof output->buffer) {
        pass_on(output, bytes, count);
        return;
    }
    memcpy(output->buffer + output->length, bytes, count);
    output->length += count;
}

/* Copying a fixed length is much faster than copying just the digits. */
void put_number(text_output *output, uint64_t number)
{
    enum { MOST_DIGITS = 20 };
    char digits[2 * MOST_DIGITS] = {0};
    const char *first = spell_digits(digits + MOST_DIGITS, number, 1);
    if (sizeof output->buffer - output->length < MOST_DIGITS) {
        output_drain(output);
    }
    memcpy(output->buffer + output->length, first, MOST_DIGITS);
    output->length += (size_t)(digits + MOST_DIGITS - first);
}

/* What follows the backslash for a byte that has a short escape; otherwise 0. */
static char short_escape(char byte)
{
    switch (byte) {
    case '\t':
        return 't';
    case '\n':
        return 'n';
    case '\r':
        return 'r';
    case '\\':
        return '\\';
    default:
        return 0;
    }
}

static void put_escaped(text_output *output, char byte)
{
    if (short_escape(byte)) {
        put_char(output, '\\');
        byte = short_escape(byte);
    }
    put_char(output, byte);
}

static void put_hex(text_output *output, const char *prefix, uint32_t byte)
{
    put_text(output, prefix);
    put_char(output, "0123456789abcdef"[byte >> 4 & 15]);
    put_char(output, "0123456789abcdef"[byte & 15]);
}

void put_tsv_field(text_output *output, const char *text)
{
    for (; *text; text++) {
        put_escaped(output, *text);
    }
}

static const char *after_digits(const char *text)
{
    return text + strspn(text, "0123456789");
}

/* Such as -1, +2.5 or -1e-3. */
static bool is_signed_number(const char *text)
{
    const char *rest = after_digits(text + 1);
    if ((*text != '-' && *text != '+') || rest == text + 1) {
        return false;
    }
    rest = *rest == '.' ? after_digits(rest + 1) : rest;
    if (*rest == 'e' || *rest == 'E') {
        const char *exponent = rest + 1 + (rest[1] == '-' || rest[1] == '+');
        rest = after_digits(exponent) > exponent ? after_digits(exponent) : rest;
    }
    return !*rest;
}

void put_csv_field(text_output *output, const char *text)
{
    const char *start = text + strspn(text, " ");
    bool formula = *start && strchr("=+-@\t\r", *start) && !is_signed_number(start);
    /* Semicolons and tabs split a bare field in some spreadsheets, and the rest could be a formula. */
    if (!formula && !strpbrk(text, ",;\t\"\r\n") && start == text &&
        (!*text || text[strlen(text) - 1] != ' ')) {
        put_text(output, text);
        return;
    }
    put_text(output, formula ? "\"'" : "\"");
    for (; *text; text++) {
        if (*text == '"') {
            put_char(output, '"');
        }
        put_char(output, *text);
    }
    put_char(output, '"');
}

void put_json_string(text_output *output, const char *text)
{
    put_char(output, '"');
    for (; *text; text++) {
        if (*text == '"') {
            put_text(output, "\\\"");
        } else if ((unsigned char)*text < ' ' && !short_escape(*text)) {
            put_hex(output, "\\u00", (unsigned char)*text);
        } else {
            put_escaped(output, *text);
        }
    }
    put_char(output, '"');
}

/* Steps over one character of UTF-8. */
static uint32_t next_character(const char **text)
{
    uint32_t character = (unsigned char)*(*text)++;
    if (character >= 0xc0) {
        unsigned following = 1U + (character >= 0xe0) + (character >= 0xf0);
        character &= 0x3fU >> following;
        for (; following && (**text & 0xc0) == 0x80; following--) {
            character = character << 6 | (*(*text)++ & 0x3f);
        }
    }
    return character;
}

static bool is_bare_control(uint32_t character)
{
    return (character < ' ' && !short_escape((char)character)) || (character >= 0x7f && character < 0xa0);
}

void put_visible_text(text_output *output, const char *text)
{
    while (*text) {
        const char *start = text;
        uint32_t character = next_character(&text);
        if (is_bare_control(character)) {
            put_hex(output, "\\x", character);
            continue;
        }
        for (; start < text; start++) {
            put_escaped(output, *start);
        }
    }
}

/* wcwidth() would depend on the program's locale. These are the common accents and wide scripts. */
static size_t character_width(uint32_t character)
{
    static const struct {
        uint32_t first, last, width;
    } ranges[] = {
        {0x300, 0x36f, 0},   {0x1100, 0x115f, 2}, {0x2e80, 0xa4cf, 2},   {0xac00, 0xd7a3, 2},
        {0xf900, 0xfaff, 2}, {0xff00, 0xff60, 2}, {0x1f300, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(ranges) && character >= ranges[i].first; i++) {
        if (character <= ranges[i].last) {
            return ranges[i].width;
        }
    }
    return character < 0x80 && short_escape((char)character) ? 2 : 1;
}

size_t visible_width(const char *text)
{
    size_t width = 0;
    while (*text) {
        uint32_t character = next_character(&text);
        width += is_bare_control(character) ? strlen("\\xNN") : character_width(character);
    }
    return width;
}
