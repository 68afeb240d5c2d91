/* Motif significance: a census, or one pattern's count, beside those of random graphs. */
#pragma once

#include "engine/jobs/census.h"
#include "engine/jobs/motifs/scores.h"
#include "engine/null/null_model.h"
#include "engine/pattern/query.h"

typedef struct {
    census_request census;
    const query_graph *query; /* If not NULL, it takes the census's place, and has its direction. */
    null_kind null;
    uint64_t samples, seed;
} motif_request;

typedef struct {
    /* A row for each pattern that the census lists for the graph or for any sample. That of a query has only
     * the size of its pattern. From host_allocate(). */
    motif_score *scores;
    size_t row_count;
    null_kind null;
    run_report run;
} motif_result;

gmine_status motifs_check(gmine_context *context, const motif_request *request);

/* Free the scores even after a failure. */
gmine_status motifs_run(const gmine_graph *graph, const motif_request *request, work_unit work,
                        motif_result *result);
