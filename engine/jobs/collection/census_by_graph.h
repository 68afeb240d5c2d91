/* The census of each graph of a collection.
 *
 * Closed forms take the whole union in one pass: the plain ones by vertex, whose counts are then summed, and
 * those by type with the graph's number in each pattern. graph_by_graph.h takes all other cases. */
#pragma once

#include "engine/jobs/census.h"

typedef struct {
    count128 count;
    uint32_t graph;
    uint32_t pattern; /* A row of the tally. */
} graph_count;

/* By graph, and then by pattern. */
void sort_graph_counts(graph_count *counts, uint64_t count);

typedef struct {
    pattern_tally patterns; /* The census of the whole collection, with its rows in their usual order. */
    graph_count *counts;    /* Those above 0, by graph and then by pattern. */
    uint64_t count, capacity;
    run_report run;
} graph_censuses;

/* For counts that may come in any order, but only once. */
gmine_status graph_censuses_add(gmine_context *context, graph_censuses *all, uint32_t graph,
                                const pattern_id *pattern, count128 count);
void graph_censuses_free(graph_censuses *all);

/* Whether closed forms serve a collection of so many graphs like this one. */
bool has_closed_forms_by_graph(const gmine_graph *graph, const census_request *request, uint32_t graphs);

/* Free the result even after a failure. */
gmine_status census_by_graph(const gmine_graph *graph, const census_request *request, work_unit work,
                             graph_censuses *result);
