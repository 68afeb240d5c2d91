/* The embedding table, and one step of expansion on it.
 *
 * Level i of the table holds a batch of the rows that step i made. Writing a level discards what it and all
 * deeper levels held. The candidates of a level's rows are numbered through, so that any range of them can be
 * a batch, even one inside a single hub's list. */
#pragma once

#include "engine/expand/extension.h"
#include "engine/expand/pattern_code.h"
#include "engine/expand/signed_tally.h"
#include "engine/runtime/work.h"

/* Candidates first, first + stride, and so on. A sample takes any one of each stride, since those of a
 * regular graph come in periods. */
typedef struct {
    uint64_t first, count, stride;
    bool is_sample;
} candidate_range;

HOST_DEVICE uint64_t candidate_in(const candidate_range *range, uint64_t index)
{
    return range->first + index * range->stride + (range->is_sample ? mix_bits(index) % range->stride : 0);
}

/* What a user's own kernel needs beside the rows. */
typedef struct {
    const uint64_t *ids;
    void *stream;
} device_handles;

BEGIN_C_LINKAGE

typedef struct {

    /* Gives the most rows that a batch should have if each is to take this many bytes. Each later call
     * reports its progress to `work`, which the caller moves on. */
    gmine_status (*create_table)(const gmine_graph *graph, const work_unit *work, uint64_t bytes_per_row,
                                 void **table, uint64_t *batch);
    void (*free_table)(void *table);

    /* Counts and scans the candidates that `step` finds for the rows of a level. */
    gmine_status (*count_candidates)(void *table, unsigned level, const expansion_step *step,
                                     uint64_t *total);

    /* Writes a level from the counted candidates of the one above, and keeps the valid rows. */
    gmine_status (*write_level)(void *table, unsigned level, const expansion_step *step,
                                candidate_range range, uint64_t *rows);

    /* Adds all counted candidates of a level by pattern, and writes none. Counts may be held back until
     * finish_aggregating(); the coding and the tally must stay the same until then. */
    gmine_status (*aggregate)(void *table, unsigned level, const expansion_step *step,
                              const pattern_coding *coding, signed_tally *tally);
    gmine_status (*finish_aggregating)(void *table, signed_tally *tally);

    /* Lays out a level as rows of flat->width vertices, all valid. They are in host memory, unless `handles`
     * is given, which only a GPU allows. `ids` are the host's, by vertex, or NULL. */
    gmine_status (*flatten_level)(void *table, unsigned level, flat_rows *flat, const uint64_t *ids,
                                  device_handles *handles);

    /* Keeps the rows that are still valid in what flatten_level() gave. */
    gmine_status (*keep_valid)(void *table, unsigned level, const flat_rows *flat, uint64_t *rows);

    /* The rows, for an operator that reads them itself. */
    table_view (*view_of)(const void *table);
} table_operations;

extern const table_operations cpu_embedding_table, cuda_embedding_table;

END_C_LINKAGE
