/* Motif significance: a census beside those of random graphs with the same degrees. */
#pragma once

#include "engine/jobs/census.h"

typedef struct {
    unsigned min_size, max_size;
    bool directed;
    uint64_t samples;
    uint64_t seed;
} motif_request;

typedef struct {
    double mean, deviation; /* The deviation is that of a sample, and exactly 0 if all counts are equal. */
    double z;               /* Meaningless where the deviation is 0. */
    double p;               /* (1 + samples with at least the graph's count) / (1 + samples) */
} motif_score;

typedef struct {
    census_result census;
    motif_score *scores; /* One for each row of the census. */
} motif_result;

gmine_status motifs_check(gmine_context *context, const motif_request *request);

/* Call motif_result_free() even after a failure. */
gmine_status motifs_run(const gmine_graph *graph, const motif_request *request, work_unit work,
                        motif_result *result);
void motif_result_free(motif_result *result);
