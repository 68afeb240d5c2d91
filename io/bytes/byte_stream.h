/* The bytes of a file or pipe: unpacked where they start with the mark of a compressor or an archive, and
 * then decoded where an encoding is named. */
#pragma once

#include "engine/runtime/context.h"
#include "io/text/text.h"

typedef struct byte_stream byte_stream;

typedef struct {
    gmine_context *context;
    const char *name; /* For messages. */
    int descriptor;   /* It stays the caller's. */
    uint64_t size;    /* Of a file that can be read again from its start; otherwise 0. */
    const char *encoding;
} byte_origin;

/* Close the stream after a failure too. */
gmine_status byte_stream_open(byte_origin origin, byte_stream **opened);
void byte_stream_close(byte_stream *stream);

/* Gives nothing only at the end. `capacity` must be at least BYTE_STREAM_STEP. */
gmine_status byte_stream_read(byte_stream *stream, char *bytes, size_t capacity, size_t *length);

enum { BYTE_STREAM_STEP = 16 };

/* The name of the file that is being read from an archive, or NULL. */
const char *byte_stream_member(const byte_stream *stream);

/* Whether a stream would unpack bytes that start so. */
bool starts_packed(span bytes);
