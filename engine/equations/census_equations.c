#include "engine/equations/census_equations.h"

#include "engine/pattern/catalogue.h"

time_estimate rough_census_time(const gmine_graph *graph, unsigned size)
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

gmine_status census_equations(const gmine_graph *graph, unsigned size, equation_system *system)
{
    *system = (equation_system){.graph = graph};
    return catalogue_add(graph->context, size, false, &system->patterns);
}
