#include "engine/match/plan_census.h"

#include "engine/pattern/catalogue.h"

time_estimate plan_census_time(const gmine_graph *graph, unsigned size)
{
    if (size < 3) {
        return no_time;
    }
    pattern_id cycle = {.size = size};
    for (unsigned v = 0; v < size; v++) {
        cycle.arcs |= edge_bits(v, (v + 1) % size);
    }
    return time_sum((time_estimate)CORE_SECONDS(census_planning_seconds[size]),
                    time_for(census_over_cycle[size], plan_time(&graph->facts, &cycle, (match_kind){0})));
}

gmine_status plan_census(const gmine_graph *graph, unsigned size, scratch_budget budget, work_unit work,
                         pattern_tally *non_induced_counts)
{
    gmine_context *context = graph->context;
    pattern_tally counts = {0};
    gmine_status status = GMINE_OK;
    TRY(catalogue_add(context, size, false, &counts));
    /* Sparse patterns first: they cost the most, and settle that pair tables are worth building. */
    tally_sort(&counts);
    TRY(count_by_plans(graph, (match_kind){0}, budget, work, &counts, NULL));
    TRY(tally_add_all(context, non_induced_counts, &counts));
done:
    tally_free(&counts);
    return status;
}
