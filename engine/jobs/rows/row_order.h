/* Counts come by vertex, or by the number of an edge or arc. This moves them to the rows of the user's table.
 *
 * A row holds the id of a vertex, or those of two ends, and then the counts. Rows rise by slot, and an edge
 * has its lower slot first. */
#pragma once

#include <pthread.h>

#include "engine/jobs/job.h"
#include "engine/runtime/sink.h"

typedef enum { ROWS_OF_VERTICES, ROWS_OF_EDGES, ROWS_OF_ARCS } row_kind;

static inline unsigned id_columns(row_kind kind)
{
    return kind == ROWS_OF_VERTICES ? 1 : 2;
}

static inline uint64_t table_rows_of(const graph_facts *facts, row_kind kind)
{
    const uint64_t counts[] = {facts->vertex_count, facts->edge_count, facts->arc_count};
    return counts[kind];
}

/* What counts come by. Each edge has a number for both its arcs, whether they are there or not. */
static inline uint64_t row_numbers_of(const graph_facts *facts, row_kind kind)
{
    return kind == ROWS_OF_ARCS ? 2 * facts->edge_count : table_rows_of(facts, kind);
}

/* The caller's array. */
typedef struct {
    uint64_t *cells;
    const uint64_t *ids;    /* What to write for each vertex, or NULL for the user's own numbers. */
    const uint64_t *graphs; /* In a collection, what to write before that; otherwise NULL. */

    /* Gives what to write for a count of 2^63 or more. Called on the thread that called the library. */
    gmine_status (*widen)(void *user, const char *digits, uint64_t *cell);
    void *user;
} row_table;

typedef struct {
    uint32_t used, used_before;
} slot_word;

/* It starts with its first four fields set. */
typedef struct {
    const running_job *job;
    const row_table *table;
    row_kind kind;
    unsigned count_columns;

    const uint32_t *places; /* By vertex: its position in the order of slots. */
    uint32_t slot_count;
    uint32_t *packed_slots;
    slot_word *slot_words;
    pthread_t preparer;
    bool is_preparing;

    /* For edges and arcs. */
    csr_view lists;
    uint64_t *first_rows; /* By place. */
    uint32_t *targets;    /* By row: the place of the second end. */
} row_order;

/* Start it in one of these ways, and call row_order_free() even after a failure. The second gives a sink for
 * finished rows, which is then all that may write any. */
gmine_status row_order_start(row_order *order);
gmine_status row_order_start_sink(row_order *order, result_sink *sink);
void row_order_free(row_order *order);

/* Writes the ids into their row, and returns where its counts go. NULL for an arc that is not
 * there. Safe from any thread. */
uint64_t *row_order_start_row(const row_order *order, uint64_t number);
