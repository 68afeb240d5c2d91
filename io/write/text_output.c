#include "io/write/text_output.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <utf8proc.h>

#include "io/text/csv_quoting.h"
#include "io/text/unicode.h"
#include "prims/decimal.h"
#include "prims/safe_text.h"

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

void put_format(text_output *output, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put_text(output, text);
}

void put_svg_start(text_output *output, size_t width, size_t height)
{
    put_format(
        output,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" viewBox=\"0 0 %zu %zu\" "
        "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n",
        width, height, width, height);
    put_text(output,
             "<marker id=\"arrow\" markerUnits=\"userSpaceOnUse\" markerWidth=\"8\" markerHeight=\"8\" "
             "refX=\"11\" refY=\"4\" orient=\"auto\"><path d=\"M0 0L8 4L0 8z\" fill=\"#555\"/></marker>\n"
             "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n");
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
    while (*text) {
        size_t plain = strcspn(text, "\t\n\r\\");
        put_bytes(output, text, plain);
        text += plain;
        if (*text) {
            put_escaped(output, *text++);
        }
    }
}

static void put_csv_byte(void *output, char byte)
{
    put_char(output, byte);
}

void put_csv_field(text_output *output, const char *text)
{
    bool formula = looks_like_formula(text);
    /* Semicolons and tabs split a bare field in some spreadsheets, and the rest could be a formula. */
    if (formula || needs_csv_quotes(text) || strpbrk(text, ";\t")) {
        write_csv_quoted(formula ? "'" : "", text, put_csv_byte, output);
    } else {
        put_text(output, text);
    }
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

static bool is_bare_control(int32_t character)
{
    return is_control(character) && !short_escape((char)character);
}

void put_visible_text(text_output *output, const char *text)
{
    for (span rest = span_of(text); rest.length;) {
        const char *start = rest.start;
        if (is_bare_control(take_character(&rest))) {
            put_hex(output, "\\x", (unsigned char)rest.start[-1]);
            continue;
        }
        for (; start < rest.start; start++) {
            put_escaped(output, *start);
        }
    }
}

size_t visible_width(const char *text)
{
    size_t width = 0;
    for (span rest = span_of(text); rest.length;) {
        int32_t character = take_character(&rest);
        if (is_bare_control(character)) {
            width += strlen("\\xNN");
        } else {
            width +=
                character < 0x80 && short_escape((char)character) ? 2 : (size_t)utf8proc_charwidth(character);
        }
    }
    return width;
}
