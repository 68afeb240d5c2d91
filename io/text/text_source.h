/* A text file as a series of windows of whole lines, whether it is mapped or streamed. */
#pragma once

#include <inttypes.h>
#include <time.h>

#include "io/bytes/byte_stream.h"
#include "io/text/text.h"

enum {
    MAX_LINE_BYTES = 64 << 20,
    /* This many bytes after a window may be read. The last window is followed by zeros. */
    TEXT_PADDING = 64
};

/* Zeroed means the defaults. */
typedef struct {
    const char *encoding;
    uint64_t byte_limit; /* On the unpacked text. */
    bool copies_stored;  /* A .gmg file is streamed, and not mapped. */
} source_options;

typedef struct {
    gmine_context *context;
    const char *name; /* For messages. */
    span unread;      /* The rest of the window. Readers move it on, and count the lines that they pass. */
    uint64_t lines_read;
    const char *row_problem; /* Static text, once parse_rows() has refused a row. */

    source_options options;
    int descriptor;
    bool owns_descriptor, seekable;
    uint64_t size;
    struct timespec modified;
    char *mapping;
    byte_stream *stream;
    char *buffer;
    size_t capacity, filled;
    bool stream_ended;
    bool returns_end_lines; /* As on the classic Mac OS. */
    bool cuts_lines;        /* XML may be one endless line. */
    uint64_t bytes_streamed;
    size_t carried; /* The bytes that the next window takes over. */
    span window;
    uint64_t window_count;
} text_source;

/* The path "-" is standard input. Close the source after a failure too; a zeroed one may be closed. */
gmine_status source_open(gmine_context *context, const char *path, source_options options,
                         text_source *source);
void source_close(text_source *source);

/* A source that needs no closing. Nothing may be read past its end. */
static inline text_source source_of_text(gmine_context *context, const char *name, span text)
{
    return (text_source){context, name, text, .stream_ended = true, .window = text, .window_count = 1};
}

/* The name whose ending may tell the format: that of the file, or of the one in it if it is an archive. */
const char *source_file_name(const text_source *source);

/* For a file that has been read: an error if it was written over meanwhile. */
gmine_status source_check_unchanged(const text_source *source);

/* Of a source that has just been opened: all of a mapped file, or what a stream has given so far. */
static inline span source_start(const text_source *source)
{
    return source->mapping ? (span){source->mapping, source->size} : (span){source->buffer, source->filled};
}

/* A .gmg file, or what is left of one. No UTF-8 text starts so. */
static inline bool starts_like_stored(span bytes)
{
    return bytes.length && !memcmp(bytes.start, "\x89GMG", bytes.length < 4 ? bytes.length : 4);
}

/* Gets the next window if nothing is unread, which ends the life of earlier spans. If nothing is unread
 * afterwards, the text has ended. Reports progress, and so may be cancelled. */
gmine_status source_fill(text_source *source);

bool source_on_last_window(const text_source *source);

/* Moves what is unread to the start of a next window that is longer. That is for a record whose quote is
 * still open. Does nothing, and returns false, if there is no more text or the record is too long already. */
bool source_carry_over(text_source *source);

/* At the end of the text, line->start is NULL. Refuses the bytes that no line may hold. */
gmine_status source_next_line(text_source *source, span *line);

/* The same, passing over empty lines and comments. */
gmine_status source_next_row(text_source *source, const char *comment, span *line);

/* The same for a record, which may be several lines. `lines_read` is then the number of its last. */
gmine_status source_next_record(text_source *source, char separator, const char *comment, span *record);

/* Undoes the call that has just given this line. */
void source_put_back(text_source *source, span line);

gmine_status source_skip_lines(text_source *source, uint64_t count);

/* A pipe can be read again only while its first window lasts. */
bool source_can_rewind(const text_source *source);
gmine_status source_rewind(text_source *source);

/* Both put the file and the line, unless that is 0, before the text. */
void source_set_message(const text_source *source, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void source_tell(const text_source *source, gmine_severity severity, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

#define INPUT_ERROR(source, line, ...)                                                                       \
    (source_set_message(source, line, __VA_ARGS__), (gmine_status)GMINE_ERROR_INPUT)
