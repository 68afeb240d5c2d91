/* The copies of one pattern: their number, or each of them. */
#pragma once

#include "engine/jobs/job.h"
#include "engine/match/matching.h"

typedef struct {
    pattern_id pattern; /* Connected. Its labels are the graph's codes, and all 0 unless it is labelled. */
    match_kind kind;
    bool lists;
    uint64_t limit; /* On the rows of a listing; 0 for none. */
} match_request;

typedef struct {
    count128 count; /* Of a listing: its rows. */
    uint32_t automorphisms;
    char plan[PLAN_TEXT_SIZE]; /* Empty if a closed form gave the count. */
    size_t plan_count;         /* With those that correct its sum. */
    run_report run;
} match_result;

/* Checks what can be checked without a graph, so that a wrong request fails before a long load. */
gmine_status match_check(gmine_context *context, const match_request *request);

gmine_status match_count(const gmine_graph *graph, const match_request *request, work_unit work,
                         match_result *result);

/* Gets rows of slots, in the order of the pattern's vertices. Any status but GMINE_OK ends the listing. */
typedef gmine_status (*match_consumer)(void *state, const uint32_t *slots, uint64_t row_count);

gmine_status match_list(const gmine_graph *graph, const match_request *request, work_unit work,
                        match_consumer consume, void *state, match_result *result);
