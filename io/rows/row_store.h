/* Collects rows from many threads, and turns their ids into slots.
 *
 * Numbers start out as their own slots. Once one is too large for that, and for text from the start, ids go
 * through a dictionary. Threads then work in rounds, each batch serving one chunk of input a round. */
#pragma once

#include "io/ids/id_dictionary.h"
#include "io/text/fields.h"

/* A thread's open block. It writes at rows[count], and raises `count` and `largest` itself. */
typedef struct {
    _Alignas(64) packed_edge *rows;
    double *weights;  /* Beside the rows, if the store is weighted. */
    uint32_t *labels; /* And if it is labelled. They are drafts from the block's own dictionary. */
    id_dictionary label_drafts;
    row_time *times; /* And if it is timed. */
    uint64_t count, capacity;
    uint64_t closed_rows;
    uint32_t largest; /* Of the numbers that are their own slots. */
} row_writer;

typedef struct {
    gmine_context *context;
    edge_list *edges; /* Receives the closed blocks. */
    bool weighted;
    bool labelled;
    bool timed;                 /* Set before the first row. */
    id_dictionary label_drafts; /* Of the closed blocks. */
    double **weights;           /* By block. */
    unsigned threads;
    row_writer *writers;
    pthread_mutex_t block_lock; /* For closing a block. */
    size_t trimmed_blocks;
    id_batch *batches;    /* NULL until the dictionary is in use. */
    unsigned batch_count; /* At least one a thread. */
    id_dictionary dictionary;
} row_store;

/* Free the store after a failure too; a zeroed one may be freed. Its edge list stays the caller's. */
gmine_status store_create(gmine_context *context, bool weighted, edge_list *edges, row_store *store);
void store_free(row_store *store);

/* Makes every row from now on need a label. */
gmine_status store_expect_labels(row_store *store);

/* Labels the row that the writer has just added. name_problem() must have passed the label. */
gmine_status store_label_row(row_writer *writer, const field *label);

/* The same with the row's graph before its label, which may be NULL. No UTF-8 text has the byte between them.
 */
#define AFTER_GRAPH '\xff'
gmine_status store_graph_of_row(row_writer *writer, const field *graph, const field *label);

/* Turns the labels into codes, once the blocks are closed. Does nothing if there are none. */
gmine_status store_settle_labels(row_store *store);

/* Reserves this many more rows. Safe from worker threads, and moves no row. */
gmine_status store_reserve(row_store *store, row_writer *writer, uint64_t rows);

/* For a reader that works on one thread, and knows the slots. Rows stay in the order of these calls. */
gmine_status store_add_row(row_store *store, packed_edge row, double weight);

/* Adds the reverse of every row so far, with a multiple of its weight, and closes the blocks. */
gmine_status store_mirror_rows(row_store *store, double factor);

/* Gives back the unused ends of closed blocks. Rows may move, so this must wait until a round has ended. */
gmine_status store_trim_blocks(row_store *store);

/* Puts the rows so far through the dictionary too. For text there must be none. */
gmine_status store_start_dictionary(row_store *store, bool holds_text);

/* Hands every row to the edge list. This is all that is left to do if the slots were declared. */
gmine_status store_close_blocks(row_store *store);

/* The same, and sets the slots and their names. Without `gaps_allowed`, every slot is a vertex. */
gmine_status store_finish(row_store *store, bool gaps_allowed);
