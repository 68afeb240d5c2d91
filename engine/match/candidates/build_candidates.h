/* Builds a candidate graph on the host, and copies it to where the graph is. */
#pragma once

#include "engine/graph/memory/job_memory.h"
#include "engine/match/candidates/filter.h"

typedef struct {
    candidate_graph graph;
    uint32_t *origins; /* By vertex: its number in the graph. */
    uint32_t twin_classes;
} host_candidates;

/* Of one query's candidates. Call host_candidates_free() even after a failure, here and below. */
gmine_status build_candidates(const label_index *by_label, const linked_query *query, const candidates *found,
                              work_unit work, host_candidates *built);

/* Of all vertices and edges. Each label has the same range of numbers as in the index. */
gmine_status build_all_candidates(const label_index *by_label, layering layers, work_unit work,
                                  host_candidates *built);

void host_candidates_free(host_candidates *built);

/* Replaces the graph's arrays with the back end's copies. */
gmine_status mirror_candidates(job_memory *memory, work_unit work, candidate_graph *graph);
