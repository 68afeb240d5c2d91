/* Parses one chunk of whole records on one thread. */
#pragma once

#include "io/rows/row_findings.h"
#include "io/rows/row_store.h"

/* Fuzzers must reach a second chunk. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { CHUNK_BYTES = 64 };
#else
enum { CHUNK_BYTES = 256 << 10 };
#endif

/* Line numbers count from the start of the chunk. */
typedef struct {
    _Alignas(64) span unread; /* Every record starts within the first CHUNK_BYTES. */
    uint64_t number;          /* Among the file's chunks. */
    uint64_t lines_read;
    row_findings findings;
    char *unquoted; /* Holds ids that had doubled quotes, until the round ends. */
    size_t unquoted_length;

    gmine_status status;
    const char *problem; /* With GMINE_ERROR_INPUT: what is wrong with the next line, and with what in it. */
    span culprit;
} text_chunk;

/* Stops early at a failure, or at a number that needs the dictionary while `batch` is NULL. */
void parse_chunk(const row_layout *layout, row_store *store, row_writer *writer, id_batch *batch,
                 text_chunk *chunk);
