/* Which pages of a graph to keep on the GPU, for a job that reads the lists at random and so cannot stream
 * them.
 *
 * Idea: keep what is read most, as GAMMA does (Hu, Zou, Özsu, ICDE 2023). The reads are measured on the host,
 * before the graph moves, by following random paths down the job's own search tree. A path stands for as many
 * others as it had choices (Knuth, Math. Comp. 1975).
 *
 * Limits: the graph moves once, so later jobs get the first one's pages. */
#pragma once

#include "engine/graph/memory/csr_arrays.h"
#include "engine/runtime/work.h"

BEGIN_C_LINKAGE

/* The pages of all arrays are numbered in one row. An array ends where its last page ends. */
typedef struct {
    uint64_t page_bytes;
    uint64_t first_pages[CSR_ARRAYS + 1];
    bool *is_hot;
} page_choice;

typedef struct read_sample read_sample;

/* Follows one path, and notes what it reads. */
typedef void (*path_sampler)(const void *job, const csr_view *graph, read_sample *sample);

uint64_t sample_below(read_sample *sample, uint64_t bound);
void note_reads(read_sample *sample, const void *start, uint64_t bytes, double times);

void note_searches(read_sample *sample, const uint32_t *list, uint32_t length, double times);

/* Draws a root by its degree, or the few that make most of the work would be missed. `times` gets its weight.
 */
uint32_t sample_root(read_sample *sample, double *times);

/* The graph must be on the host and have an edge. Free `choice->is_hot` afterwards, after a failure too. */
gmine_status choose_hot_pages(const gmine_graph *graph, work_unit work, path_sampler follow, const void *job,
                              uint64_t hot_page_count, page_choice *choice);

END_C_LINKAGE
