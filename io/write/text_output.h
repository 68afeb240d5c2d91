/* Buffered text on its way to a stream, and the escaping that keeps users' text as text in each format. */
#pragma once

#include "engine/runtime/context.h"

/* After the first failure nothing more is written. */
typedef struct {
    FILE *stream;
    int error; /* The errno of that failure, or 0. */
    size_t length;
    char buffer[16384];
} text_output;

/* Passes the buffer on to the stream. */
void output_drain(text_output *output);

/* GMINE_ERROR_OUTPUT, with errno set, if any write so far has failed. */
gmine_status output_flush(text_output *output);

static inline void put_char(text_output *output, char letter)
{
    if (output->length == sizeof output->buffer) {
        output_drain(output);
    }
    output->buffer[output->length++] = letter;
}

static inline void put_text(text_output *output, const char *text)
{
    for (; *text; text++) {
        put_char(output, *text);
    }
}

void put_bytes(text_output *output, const void *bytes, size_t count);

/* At most 511 bytes. */
__attribute__((format(printf, 2, 3))) void put_format(text_output *output, const char *format, ...);

/* Opens a white picture, whose paths may end in the marker `arrow`. */
void put_svg_start(text_output *output, size_t width, size_t height);

/* In decimal. */
void put_number(text_output *output, uint64_t number);

/* Tab, line ends and backslash become \t, \n, \r and \\. */
void put_tsv_field(text_output *output, const char *text);

/* Quoted where needed. An apostrophe goes before what a spreadsheet would take for a formula. */
void put_csv_field(text_output *output, const char *text);

void put_json_string(text_output *output, const char *text);

/* As TSV, and other control characters become \xNN, so that none can act on a terminal. */
void put_visible_text(text_output *output, const char *text);

/* The columns of a terminal that put_visible_text() fills. */
size_t visible_width(const char *text);
