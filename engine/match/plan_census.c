#include "engine/match/plan_census.h"

#include "engine/match/plan_counts.h"
#include "engine/pattern/catalogue.h"

/* By size: the cost of all plans over that of the cycle's, and the time that choosing them takes. */
static const double cycles_worth[MAX_PLAN_CENSUS_SIZE + 1] = {0, 0, 0, 1, 2, 3, 4, 6};
static const double planning_seconds[MAX_PLAN_CENSUS_SIZE + 1] = {0, 0, 0, 0, 0, 0.002, 0.03, 0.3};

double plan_census_core_seconds(const gmine_graph *graph, unsigned size)
{
    if (size < 3) {
        return 0;
    }
    pattern_id cycle = {.size = size};
    for (unsigned v = 0; v < size; v++) {
        cycle.arcs |= edge_bits(v, (v + 1) % size);
    }
    return planning_seconds[size] +
           cycles_worth[size] * plan_core_seconds(&graph->facts, &cycle, (match_kind){0});
}

gmine_status plan_census(const running_job *job, unsigned size, pattern_tally *non_induced_counts)
{
    gmine_context *context = job->graph->context;
    pattern_tally counts = {0};
    gmine_status status = GMINE_OK;
    TRY(catalogue_add(context, size, false, &counts));
    /* Sparse patterns first: they cost the most, and settle that pair tables are worth building. */
    tally_sort(&counts);
    TRY(count_by_plans(job, (match_kind){0}, &counts, NULL));
    TRY(tally_add_all(context, non_induced_counts, &counts));
done:
    tally_free(&counts);
    return status;
}
