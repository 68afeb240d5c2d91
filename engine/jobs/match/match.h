/* The matches of one query: their number, or each of them. */
#pragma once

#include "engine/jobs/match/big_number.h"
#include "engine/jobs/rows/row_counts.h"
#include "engine/match/candidates/label_index.h"
#include "engine/match/matching.h"
#include "engine/sample/estimate.h"

typedef struct {
    const query_graph *query; /* Connected and normalised. */
    bool mappings;            /* Otherwise those that an automorphism exchanges are one match. */
    bool lists;
    uint64_t limit;  /* On the rows of a listing; 0 for none. */
    unsigned pinned; /* 1 to count for each vertex, 2 for each edge or arc, and otherwise 0. */
    bool by_graph;   /* With one pin: the rows are a collection's graphs, and have one column. */
} match_request;

typedef struct {
    big_number count; /* Of a listing: its rows. */
    big_number automorphisms;
    char plan[PLAN_TEXT_SIZE]; /* Empty if a closed form gave the count. */
    size_t plan_count;         /* With those that correct its sum. */
    run_report run;
} match_result;

/* Whether a pattern_id says all that the query does. */
static inline bool suits_plans(const query_graph *query)
{
    return query->size <= MAX_PATTERN_SIZE && query_is_unconstrained(query);
}

/* Checks what can be checked without a graph, so that a wrong request fails before a long load. */
gmine_status match_check(gmine_context *context, const match_request *request);

/* The index needs only its `graph`. It is filled if that is needed, and then serves later queries too. */
gmine_status match_count(label_index *by_label, const match_request *request, work_unit work,
                         match_result *result);

/* The subgraphs, by the search alone and if it ends in time. */
gmine_status match_count_until(label_index *by_label, const match_request *request, work_unit work,
                               double deadline, match_result *result, bool *has_count);

/* As match_count(), as an estimate. The result gets all but its count, and the summary is added to. */
gmine_status match_estimate(label_index *by_label, const match_request *request, sampling_goal goal,
                            work_unit work, match_result *result, estimate *count, sampling_summary *summary);

/* The matches that hold each vertex, edge or arc. Call row_counts_free() even after a failure. */
typedef struct {
    running_job job;
    mining_strategy strategy;
    row_kind kind;
    row_counts counts;
    uint8_t
        columns[MAX_QUERY_SIZE]; /* For vertices: that of each vertex of the query. Otherwise they add up. */
} match_rows;

gmine_status match_by_row(label_index *by_label, const match_request *request, work_unit work,
                          match_result *result, match_rows *rows);

/* Gets rows of slots, in the order of the query's vertices. Any status but GMINE_OK ends the listing. */
typedef gmine_status (*match_consumer)(void *state, const uint32_t *slots, uint64_t row_count);

gmine_status match_list(label_index *by_label, const match_request *request, work_unit work,
                        match_consumer consume, void *state, match_result *result);
