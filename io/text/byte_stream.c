/* inflate() is used rather than gzread(), which passes over a cut stream and trailing bytes in silence,
 * and takes memory outside the budget. */
#include "io/text/byte_stream.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "engine/runtime/host_memory.h"
#include "prims/integers.h"

enum { STAGE_SIZE = 1 << 16, WAIT_MILLISECONDS = 100, GZIP_ONLY = 16 };

/* Bytes that wait for the next stage. */
typedef struct {
    size_t start, end;
    char bytes[STAGE_SIZE];
} stage;

struct byte_stream {
    gmine_context *context;
    const char *name;
    int descriptor;
    uint64_t size, bytes_read;
    bool ended;
    stage raw;

    bool compressed, inside_member;
    z_stream inflater;

    const char *encoding; /* Set once `decoder` is open. */
    iconv_t decoder;
    uint64_t lines_decoded;
    stage encoded;
};

/* Waits in short steps, so that a silent pipe can be cancelled. */
static gmine_status read_descriptor(byte_stream *stream, char *bytes, size_t capacity, size_t *length)
{
    *length = 0;
    while (!stream->ended) {
        double fraction = stream->size ? (double)stream->bytes_read / (double)stream->size : 0;
        RETURN_IF_FAILED(context_progress(stream->context, "reading", fraction));
        struct pollfd waiting = {.fd = stream->descriptor, .events = POLLIN};
        int ready = poll(&waiting, 1, WAIT_MILLISECONDS);
        ssize_t count = ready > 0 ? read(stream->descriptor, bytes, capacity) : -1;
        if (count >= 0) {
            *length = (size_t)count;
            stream->bytes_read += *length;
            stream->ended = count == 0;
            break;
        }
        if (ready && errno != EINTR && errno != EAGAIN) {
            char reason[128];
            return SET_ERROR(stream->context, GMINE_ERROR_INPUT, "cannot read %s: %s", stream->name,
                             strerror_r(errno, reason, sizeof reason));
        }
    }
    return GMINE_OK;
}

static gmine_status read_inflated(byte_stream *stream, char *bytes, size_t capacity, size_t *length)
{
    stage *raw = &stream->raw;
    z_stream *inflater = &stream->inflater;
    for (*length = 0; !*length;) {
        if (raw->start == raw->end) {
            raw->start = 0;
            RETURN_IF_FAILED(read_descriptor(stream, raw->bytes, STAGE_SIZE, &raw->end));
        }
        if (!stream->inside_member) {
            if (raw->start == raw->end) {
                break;
            }
            if (!raw->bytes[raw->start]) { /* Padding, which gzip allows too. */
                raw->start++;
                continue;
            }
            (void)inflateReset(inflater);
        }
        inflater->next_in = (Bytef *)raw->bytes + raw->start;
        inflater->avail_in = (uInt)(raw->end - raw->start);
        inflater->next_out = (Bytef *)bytes;
        inflater->avail_out = (uInt)capacity;
        int result = inflate(inflater, Z_NO_FLUSH);
        raw->start = raw->end - inflater->avail_in;
        *length = capacity - inflater->avail_out;
        stream->inside_member = result != Z_STREAM_END;
        if (result == Z_MEM_ERROR) {
            return GMINE_ERROR_MEMORY;
        }
        if (result == Z_BUF_ERROR) {
            return SET_ERROR(stream->context, GMINE_ERROR_INPUT,
                             "%s: the gzip data ends early: the file is truncated", stream->name);
        }
        if (result != Z_OK && result != Z_STREAM_END) {
            return SET_ERROR(stream->context, GMINE_ERROR_INPUT, "%s: the gzip data is damaged (%s)",
                             stream->name, inflater->msg ? inflater->msg : "no reason given");
        }
    }
    return GMINE_OK;
}

static gmine_status read_unpacked(byte_stream *stream, char *bytes, size_t capacity, size_t *length)
{
    stage *raw = &stream->raw;
    if (stream->compressed) {
        return read_inflated(stream, bytes, capacity, length);
    }
    if (raw->start == raw->end) {
        return read_descriptor(stream, bytes, capacity, length);
    }
    *length = min_u64(capacity, raw->end - raw->start);
    memcpy(bytes, raw->bytes + raw->start, *length);
    raw->start += *length;
    return GMINE_OK;
}

static gmine_status read_decoded(byte_stream *stream, char *bytes, size_t capacity, size_t *length)
{
    stage *encoded = &stream->encoded;
    for (;;) {
        char *from = encoded->bytes + encoded->start;
        char *to = bytes;
        size_t left = encoded->end - encoded->start;
        size_t room = capacity;
        bool invalid = iconv(stream->decoder, &from, &left, &to, &room) == (size_t)-1 && errno != EINVAL;
        encoded->start = encoded->end - left;
        size_t added = 0;
        if (to == bytes && !invalid) {
            memmove(encoded->bytes, from, left);
            RETURN_IF_FAILED(read_unpacked(stream, encoded->bytes + left, STAGE_SIZE - left, &added));
            encoded->start = 0;
            encoded->end = left + added;
        }
        if (added) {
            continue;
        }
        if (to == bytes && left) {
            return SET_ERROR(stream->context, GMINE_ERROR_INPUT,
                             "%s, line %" PRIu64 ": the text is not valid %s; check --encoding", stream->name,
                             stream->lines_decoded + 1, stream->encoding);
        }
        if (to == bytes) { /* Some decoders hold a letter back in case an accent follows. */
            (void)iconv(stream->decoder, NULL, NULL, &to, &room);
        }
        *length = capacity - room;
        for (size_t i = 0; i < *length; i++) {
            stream->lines_decoded += bytes[i] == '\n';
        }
        return GMINE_OK;
    }
}

gmine_status byte_stream_read(byte_stream *stream, char *bytes, size_t capacity, size_t *length)
{
    return (stream->encoding ? read_decoded : read_unpacked)(stream, bytes, capacity, length);
}

static void *allocate_for_zlib(void *context, uInt count, uInt size)
{
    return host_allocate(context, count, size);
}

static void free_for_zlib(void *context, void *block)
{
    (void)context;
    host_free(block);
}

gmine_status byte_stream_open(gmine_context *context, const char *name, int descriptor, uint64_t size,
                              const char *encoding, byte_stream **opened)
{
    RETURN_IF_FAILED(HOST_ALLOCATE(context, *opened, 1));
    byte_stream *stream = *opened;
    stream->context = context;
    stream->name = name;
    stream->descriptor = descriptor;
    stream->size = size;
    if (encoding) {
        /* iconv takes an empty name as the locale's encoding, which would be a guess. */
        if (!*encoding || (intptr_t)(stream->decoder = iconv_open("UTF-8", encoding)) == -1) {
            return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                             "--encoding \"%s\" is unknown; `iconv --list` gives the names", encoding);
        }
        stream->encoding = encoding;
    }
    stage *raw = &stream->raw;
    while (raw->end < 2 && !stream->ended) {
        size_t added = 0;
        RETURN_IF_FAILED(read_descriptor(stream, raw->bytes + raw->end, STAGE_SIZE - raw->end, &added));
        raw->end += added;
    }
    if (starts_like_gzip(raw->bytes, raw->end)) {
        stream->inflater = (z_stream){.zalloc = allocate_for_zlib, .zfree = free_for_zlib, .opaque = context};
        if (inflateInit2(&stream->inflater, MAX_WBITS + GZIP_ONLY) != Z_OK) {
            return GMINE_ERROR_MEMORY;
        }
        stream->compressed = true;
    }
    return GMINE_OK;
}

void byte_stream_close(byte_stream *stream)
{
    if (stream && stream->compressed) {
        (void)inflateEnd(&stream->inflater);
    }
    if (stream && stream->encoding) {
        (void)iconv_close(stream->decoder);
    }
    host_free(stream);
}
