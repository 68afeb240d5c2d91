/* --encoding, through iconv. */
#include <iconv.h>
#include <inttypes.h>

#include "engine/runtime/host_memory.h"
#include "io/bytes/layers.h"

enum { LONGEST_SEQUENCE = 64 };

typedef struct {
    iconv_t converter;
    uint64_t lines;
} decoder;

static gmine_status read_decoded(byte_stream *layer, char *bytes, size_t capacity, size_t *length)
{
    decoder *state = layer->state;
    byte_stream *below = layer->below;
    char *to = bytes;
    for (span encoded = {.length = 1}; to == bytes && encoded.length;) {
        RETURN_IF_FAILED(layer_look_ahead(below, LONGEST_SEQUENCE, &encoded));
        char *from = below->ahead + below->start;
        size_t left = encoded.length;
        /* At the end, a decoder may still hold a letter back in case an accent follows. */
        (void)iconv(state->converter, left ? &from : NULL, &left, &to, &capacity);
        below->start += encoded.length - left;
        if (to == bytes && left && left == encoded.length) {
            return SET_ERROR(layer->origin.context, GMINE_ERROR_INPUT,
                             "%s, line %" PRIu64 ": the text is not valid %s; check --encoding",
                             layer->origin.name, state->lines + 1, layer->origin.encoding);
        }
    }
    *length = (size_t)(to - bytes);
    state->lines += count_bytes((span){bytes, *length}, '\n');
    return GMINE_OK;
}

static void end_decoding(void *state)
{
    (void)iconv_close(((decoder *)state)->converter);
}

gmine_status start_decoding(byte_stream *layer)
{
    byte_origin origin = layer->origin;
    decoder *state = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(origin.context, state, 1));
    layer->state = state;
    /* iconv takes an empty name as the locale's encoding, which would be a guess. */
    if (!*origin.encoding || (intptr_t)(state->converter = iconv_open("UTF-8", origin.encoding)) == -1) {
        return SET_ERROR(origin.context, GMINE_ERROR_ARGUMENT,
                         "--encoding \"%s\" is unknown; `iconv --list` gives the names", origin.encoding);
    }
    layer->read = read_decoded;
    layer->close = end_decoding;
    return GMINE_OK;
}
