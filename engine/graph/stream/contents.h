/* What a range holds, and so how many vertices fit it. */
#pragma once

#include "engine/graph/memory/job_memory.h"
#include "engine/graph/stream/vertex_range.h"

typedef enum {
    COLUMN_READ,
    /* These start as zeros. When the range leaves, they are dropped, written to the host's array, or added to
       it. */
    COLUMN_SCRATCH,
    COLUMN_WRITTEN,
    COLUMN_ADDED
} column_use;

typedef struct {
    void *host; /* For the whole graph. */
    item_kind kind;
    column_use use;
    unsigned item_bytes; /* 0 for a place that is not used. */
} range_column;

typedef struct {
    unsigned lists; /* WITH_ flags. */
    range_column columns[MAX_RANGE_COLUMNS];

    /* Room for what the visitor allocates itself. */
    unsigned spare_bytes[ITEM_KINDS];
    unsigned bytes_per_matrix_word;
    const uint64_t *entry_starts; /* On the host, by vertex: its part of some items of the visitor's own. */
    unsigned bytes_per_entry;
} range_contents;

/* The lists, and then the columns. */
enum { LIST_ARRAYS = 5, RANGE_ARRAYS = LIST_ARRAYS + MAX_RANGE_COLUMNS };

typedef struct {
    range_column column;
    void *pointer; /* To the range's own. */
    bool is_list, is_offsets;
} range_array;

range_array range_array_at(const csr_view *source, const range_contents *contents, vertex_range *range,
                           unsigned index);

/* Cuts the graph into ranges. It starts with only `graph` set. */
typedef struct {
    const gmine_graph *graph;
    csr_view offsets; /* On the host, once the graph as a whole has proved too large. */
    bool owns_offsets;
    uint64_t *matrix_words; /* Before every so many vertices. */
} range_cutter;

/* Comes before the others. The bytes may be too many, but only if they are within the capacity. */
gmine_status measure_whole_graph(range_cutter *cutter, const range_contents *contents, uint64_t capacity,
                                 uint64_t *bytes);

/* Has no pointers yet. */
vertex_range range_between(const range_cutter *cutter, uint32_t first, uint32_t end);
uint64_t bytes_between(const range_cutter *cutter, const range_contents *contents, uint32_t first,
                       uint32_t end);

/* The longest range within the capacity at one end of these vertices. It has at least one, however large. */
vertex_range cut_range(const range_cutter *cutter, const range_contents *contents, uint32_t first,
                       uint32_t end, uint64_t capacity, bool from_top);

void range_cutter_free(range_cutter *cutter);
