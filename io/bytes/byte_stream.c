#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "engine/runtime/host_memory.h"
#include "io/bytes/layers.h"
#include "prims/integers.h"

enum { WAIT_MILLISECONDS = 100, MOST_PACKINGS = 4, TAR_BLOCK_BYTES = 512 };

static gmine_status system_error(byte_origin origin)
{
    char reason[128];
    return SET_ERROR(origin.context, GMINE_ERROR_INPUT, "cannot read %s: %s", origin.name,
                     strerror_r(errno, reason, sizeof reason));
}

/* Waits in short steps, so that a silent pipe can be cancelled. */
static gmine_status read_file(byte_stream *file, char *bytes, size_t capacity, size_t *length)
{
    byte_origin origin = file->origin;
    for (;;) {
        double fraction =
            origin.size ? (double)min_u64(file->position, origin.size) / (double)origin.size : 0;
        RETURN_IF_FAILED(context_progress(origin.context, "reading", fraction));
        struct pollfd waiting = {.fd = origin.descriptor, .events = POLLIN};
        int ready = poll(&waiting, 1, WAIT_MILLISECONDS);
        ssize_t count = ready > 0 ? read(origin.descriptor, bytes, capacity) : -1;
        if (count >= 0) {
            *length = (size_t)count;
            file->position += *length;
            return GMINE_OK;
        }
        if (ready && errno != EINTR && errno != EAGAIN) {
            return system_error(origin);
        }
    }
}

static gmine_status read_on(byte_stream *layer, char *bytes, size_t capacity, size_t *length)
{
    *length = 0;
    RETURN_IF_FAILED(layer->ended ? GMINE_OK : layer->read(layer, bytes, capacity, length));
    layer->ended = !*length;
    return GMINE_OK;
}

gmine_status layer_look_ahead(byte_stream *layer, size_t least, span *bytes)
{
    while (layer->end - layer->start < least && !layer->ended) {
        size_t added = 0;
        layer->end -= layer->start;
        memmove(layer->ahead, layer->ahead + layer->start, layer->end);
        layer->start = 0;
        RETURN_IF_FAILED(read_on(layer, layer->ahead + layer->end, sizeof layer->ahead - layer->end, &added));
        layer->end += added;
    }
    *bytes = (span){layer->ahead + layer->start, layer->end - layer->start};
    return GMINE_OK;
}

gmine_status byte_stream_read(byte_stream *stream, char *bytes, size_t capacity, size_t *length)
{
    if (stream->start == stream->end) {
        return read_on(stream, bytes, capacity, length);
    }
    *length = min_u64(capacity, stream->end - stream->start);
    memcpy(bytes, stream->ahead + stream->start, *length);
    stream->start += *length;
    return GMINE_OK;
}

static packing packing_of(span bytes)
{
    static const struct {
        size_t offset;
        const char *mark;
        packing kind;
    } marks[] = {
        {0, "\x1F\x8B", PACKED_GZIP},
        {0, "\xFD\x37zXZ", PACKED_XZ},
        {4, "1AY&SY", PACKED_BZIP2},
        {4, "\x17rE8P\x90", PACKED_BZIP2},
        {0, "\x28\xB5\x2F\xFD", PACKED_ZSTD},
        {0, "P*M\x18", PACKED_ZSTD},
        {0, "\x04\x22\x4D\x18", PACKED_LZ4},
        {0, "PK\3\4", PACKED_ZIP},
        {0, "PK\5\6", PACKED_ZIP},
        {257, "ustar", PACKED_TAR},
    };
    bytes.length = min_u64(bytes.length, TAR_BLOCK_BYTES);
    for (size_t i = 0; i < ARRAY_LENGTH(marks); i++) {
        /* These two marks are letters, which a text could hold too. */
        bool is_text = (marks[i].kind == PACKED_BZIP2 && !span_holds_at(bytes, 0, "BZh")) ||
                       (marks[i].kind == PACKED_TAR && !span_holds(bytes, '\0'));
        if (!is_text && span_holds_at(bytes, marks[i].offset, marks[i].mark)) {
            return marks[i].kind;
        }
    }
    return NOT_PACKED;
}

bool starts_packed(span bytes)
{
    return packing_of(bytes) != NOT_PACKED;
}

static gmine_status add_layer(byte_origin origin, byte_stream **top)
{
    byte_stream *layer = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(origin.context, layer, 1));
    layer->origin = origin;
    layer->below = *top;
    *top = layer;
    return GMINE_OK;
}

static gmine_status open_layers(byte_origin origin, member_kind wanted, member_kind *found, byte_stream **top)
{
    *found = wanted;
    RETURN_IF_FAILED(add_layer(origin, top));
    (*top)->read = read_file;
    for (unsigned depth = 0; *found >= wanted; depth++) {
        span start = {0};
        RETURN_IF_FAILED(layer_look_ahead(*top, TAR_BLOCK_BYTES, &start));
        packing kind = packing_of(start);
        if (kind == NOT_PACKED) {
            break;
        }
        if (depth == MOST_PACKINGS) {
            return SET_ERROR(origin.context, GMINE_ERROR_INPUT,
                             "%s is packed more than %d times over; unpack it", origin.name, MOST_PACKINGS);
        }
        RETURN_IF_FAILED(add_layer(origin, top));
        RETURN_IF_FAILED(kind == PACKED_GZIP ? start_gzip(*top) : start_unpacking(*top, kind, wanted, found));
    }
    return GMINE_OK;
}

gmine_status byte_stream_open(byte_origin origin, byte_stream **opened)
{
    member_kind wanted = origin.size ? MEMBER_NAMED_AS_GRAPH : MEMBER_POSSIBLE;
    member_kind found = wanted;
    *opened = NULL;
    RETURN_IF_FAILED(open_layers(origin, wanted, &found, opened));
    if (found < wanted) {
        byte_stream_close(*opened);
        *opened = NULL;
        RETURN_IF_FAILED(lseek(origin.descriptor, 0, SEEK_SET) ? system_error(origin) : GMINE_OK);
        RETURN_IF_FAILED(open_layers(origin, found, &found, opened));
    }
    RETURN_IF_FAILED(origin.encoding ? add_layer(origin, opened) : GMINE_OK);
    return origin.encoding ? start_decoding(*opened) : GMINE_OK;
}

const char *byte_stream_member(const byte_stream *stream)
{
    while (stream && !*stream->member) {
        stream = stream->below;
    }
    return stream ? stream->member : NULL;
}

void byte_stream_close(byte_stream *stream)
{
    while (stream) {
        byte_stream *below = stream->below;
        if (stream->close) {
            stream->close(stream->state);
        }
        host_free(stream->state);
        host_free(stream);
        stream = below;
    }
}
