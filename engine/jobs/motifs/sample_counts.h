/* What motifs compares: the counts of one graph, or of each graph of a collection of samples. */
#pragma once

#include "engine/jobs/motifs/motifs.h"

/* What the ranks exchange. */
typedef struct {
    census_row row;
    uint64_t sample; /* Among its rank's in the batch. */
} sample_count;

typedef struct {
    sample_count *counts;
    uint64_t count;
    run_report run;
} sample_counts;

/* Free the counts even after a failure. */
gmine_status count_motifs(const gmine_graph *graph, const motif_request *request, work_unit work,
                          sample_counts *found);

/* Whether so many graphs like this one are best counted as a collection. */
bool gains_by_union(const gmine_graph *graph, const motif_request *request, uint32_t graphs);
