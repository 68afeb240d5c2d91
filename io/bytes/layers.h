/* A byte stream is a stack of layers, each of which reads from the one below. */
#pragma once

#include "io/bytes/byte_stream.h"

enum { LOOK_AHEAD_BYTES = 1 << 16, MEMBER_NAME_SIZE = 256 };

struct byte_stream {
    byte_origin origin;
    byte_stream *below; /* NULL for the file itself. */
    gmine_status (*read)(byte_stream *layer, char *bytes, size_t capacity, size_t *length);
    void (*close)(void *state); /* Frees what the state holds, if it is not NULL. */
    void *state;
    char member[MEMBER_NAME_SIZE];
    uint64_t position; /* In the file. */
    bool ended;
    size_t start, end; /* Of what has been read ahead. */
    char ahead[LOOK_AHEAD_BYTES + BYTE_STREAM_STEP];
};

/* Shows at least `least` bytes unless the layer ends sooner. The caller moves `start` past those that it
 * takes. */
gmine_status layer_look_ahead(byte_stream *layer, size_t least, span *bytes);

typedef enum {
    PACKED_GZIP,
    PACKED_XZ,
    PACKED_BZIP2,
    PACKED_ZSTD,
    PACKED_LZ4,
    PACKED_ZIP,
    PACKED_TAR,
    NOT_PACKED
} packing;

/* Which file of an archive is read. One that is named as graphs are is preferred, but only a first look
 * through the whole archive can tell that there is none. */
typedef enum { MEMBER_IGNORED, MEMBER_POSSIBLE, MEMBER_NAMED_AS_GRAPH } member_kind;

/* Each sets up a layer whose `below` is set. */
gmine_status start_gzip(byte_stream *layer);
gmine_status start_decoding(byte_stream *layer);

/* `found` is below `wanted` if the archive must be opened again, for a member of that kind. */
gmine_status start_unpacking(byte_stream *layer, packing kind, member_kind wanted, member_kind *found);
