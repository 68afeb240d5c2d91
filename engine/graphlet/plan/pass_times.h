/* The times of the closed forms' passes, from a sample of the graph's arcs. */
#pragma once

#include "engine/graphlet/plan/formula_plan.h"

typedef struct {
    time_estimate shared[SHARED_WORK_COUNT]; /* That of the triangle sums is for one sum. */
    time_estimate closed_walks[2];           /* From the shortest on. */
    time_estimate bicliques;
    double triangles;
} pass_times;

/* Takes at most about `seconds`, and less if the passes turn out short. The lists are on the host, and the
 * hubs are those with classes. */
pass_times sample_pass_times(const gmine_graph *graph, const csr_view *lists, uint32_t first_hub,
                             double seconds);

/* Of one column or homomorphism count that is a sum over the arcs. */
time_estimate sum_over_arcs_time(const graph_facts *facts);

/* With the columns that are conditioned. */
time_estimate formula_plan_time(const graph_facts *facts, const formula_plan *plan, const pass_times *times);
