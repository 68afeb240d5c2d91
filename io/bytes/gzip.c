/* gzip goes through zlib's inflate(). libarchive does not test its checksum, and both that and gzread() pass
 * over trailing bytes in silence. */
#define ZLIB_CONST
#include <zlib.h>

#include "engine/runtime/host_memory.h"
#include "io/bytes/layers.h"

enum { GZIP_ONLY = 16 };

typedef struct {
    z_stream stream;
    bool inside_member;
} inflater;

static gmine_status read_inflated(byte_stream *layer, char *bytes, size_t capacity, size_t *length)
{
    inflater *state = layer->state;
    z_stream *stream = &state->stream;
    byte_origin origin = layer->origin;
    while (!*length) {
        span packed = {0};
        RETURN_IF_FAILED(layer_look_ahead(layer->below, 1, &packed));
        if (!state->inside_member) {
            if (!packed.length) {
                break;
            }
            if (!*packed.start) { /* Padding, which gzip allows too. */
                layer->below->start++;
                continue;
            }
            (void)inflateReset(stream);
        }
        stream->next_in = (const Bytef *)packed.start;
        stream->avail_in = (uInt)packed.length;
        stream->next_out = (Bytef *)bytes;
        stream->avail_out = (uInt)capacity;
        int result = inflate(stream, Z_NO_FLUSH);
        layer->below->start += packed.length - stream->avail_in;
        *length = capacity - stream->avail_out;
        state->inside_member = result != Z_STREAM_END;
        if (result == Z_MEM_ERROR) {
            return GMINE_ERROR_MEMORY;
        }
        if (result == Z_BUF_ERROR) {
            return SET_ERROR(origin.context, GMINE_ERROR_INPUT,
                             "%s: the gzip data ends early: the file is truncated", origin.name);
        }
        if (result != Z_OK && result != Z_STREAM_END) {
            return SET_ERROR(origin.context, GMINE_ERROR_INPUT, "%s: the gzip data is damaged (%s)",
                             origin.name, stream->msg ? stream->msg : "no reason given");
        }
    }
    return GMINE_OK;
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

static void end_inflating(void *state)
{
    (void)inflateEnd(&((inflater *)state)->stream);
}

gmine_status start_gzip(byte_stream *layer)
{
    gmine_context *context = layer->origin.context;
    inflater *state = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, state, 1));
    layer->state = state;
    state->stream = (z_stream){.zalloc = allocate_for_zlib, .zfree = free_for_zlib, .opaque = context};
    RETURN_IF_FAILED(inflateInit2(&state->stream, MAX_WBITS + GZIP_ONLY) == Z_OK ? GMINE_OK
                                                                                 : GMINE_ERROR_MEMORY);
    layer->read = read_inflated;
    layer->close = end_inflating;
    return GMINE_OK;
}
