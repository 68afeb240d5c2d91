/* Follows random paths down a search, one to a thread. */
#pragma once

#include "engine/graph/operator.h"
#include "engine/sample/paths/clique_path.h"
#include "engine/sample/paths/query_path.h"

BEGIN_C_LINKAGE

typedef struct {
    uint64_t seed, first_sample, item_count;
    partition owners; /* Of the items. */
    uint32_t row_count;
    double *values; /* Zeroed. For each path, one for each row. */

    /* A query if that has a size. */
    query_paths query;
    clique_paths cliques;
} path_plan;

HOST_DEVICE void follow_path(const path_plan *plan, uint64_t item)
{
    if (!partition_has(plan->owners, (uint32_t)item)) {
        return;
    }
    random_draws draws = draws_of_sample(plan->seed, plan->first_sample + item);
    if (plan->query.size) {
        plan->values[item] = follow_query_path(&plan->query, &draws);
    } else {
        follow_clique_path(&plan->cliques, &draws, item, plan->values + item * plan->row_count);
    }
}

/* The plan holds the sink. */
DECLARE_OPERATOR(follow_paths, path_plan)

END_C_LINKAGE
