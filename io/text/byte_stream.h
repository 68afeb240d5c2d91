/* The bytes of a file or pipe, through gzip where they start with its mark, and then through iconv where
 * an encoding is named. */
#pragma once

#include "engine/runtime/context.h"

typedef struct byte_stream byte_stream;

/* The descriptor stays the caller's. `size` is for progress only, and may be 0. Close the stream after a
 * failure too. */
gmine_status byte_stream_open(gmine_context *context, const char *name, int descriptor, uint64_t size,
                              const char *encoding, byte_stream **opened);

/* Gives nothing only at the end. `capacity` must be at least BYTE_STREAM_STEP. */
gmine_status byte_stream_read(byte_stream *stream, char *bytes, size_t capacity, size_t *length);

enum { BYTE_STREAM_STEP = 16 };

void byte_stream_close(byte_stream *stream);

static inline bool starts_like_gzip(const char *bytes, uint64_t length)
{
    return length >= 2 && bytes[0] == '\x1F' && bytes[1] == '\x8B';
}
