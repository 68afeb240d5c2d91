/* A graph as a reader hands it over: rows of two slots, loops and repeats still in them.
 *
 * A slot is a 32-bit stand-in for a user's id. Small numeric ids are their own slots, gaps and all, so
 * that reading them needs no table. Slots rise with numeric ids, and with the first appearance of text
 * ids, whatever the thread count. */
#pragma once

#include "engine/graph/attributes/collection.h"
#include "prims/count128.h"
#include "prims/packed_edge.h"

BEGIN_C_LINKAGE

#define MAX_VERTICES (UINT32_MAX - 1)
#define BUILD_STAGE "building the graph"

typedef enum { NO_TIMES, TIMES_AS_NUMBERS, TIMES_WITHOUT_ZONES, TIMES_WITH_ZONES } time_kind;

/* digits / 10^decimals. */
typedef struct {
    signed128 digits;
    uint64_t place; /* It rises with the rows of the file. */
    uint8_t decimals, kind;
} row_time;

/* Threads read into blocks of their own, which are never joined. */
typedef struct {
    packed_edge *rows;
    uint64_t count;
    uint32_t *labels; /* Beside the rows, if the edges have labels. */
    row_time *times;  /* And if they have times. */
} edge_block;

/* Every array comes from host_allocate(). A zeroed struct is the empty graph. */
typedef struct {
    edge_block *blocks;
    size_t block_count;
    uint32_t slot_count;
    bool every_slot_is_a_vertex; /* Otherwise only those that some row names. */
    bool symmetric;              /* The file says that each row stands for both directions. */
    bool rows_are_lent;          /* They are then not freed. */
    bool rows_are_on_gpu;        /* Lent ones, in the job memory of the graph that this one is modelled on. */
    name_table ids;
    graph_collection collection;
    time_kind times;

    /* By slot, or NULL. Codes rise with numeric labels, and with the byte order of text labels. */
    uint32_t *labels;
    uint32_t label_count;
    name_table label_names;
    uint32_t edge_label_count;
    name_table edge_label_names;
} edge_list;

uint64_t edge_list_rows(const edge_list *edges);

/* Frees the rows and keeps the names. */
void edge_list_free_rows(edge_list *edges);
void edge_list_free(edge_list *edges);
void collection_free(graph_collection *collection);

END_C_LINKAGE
