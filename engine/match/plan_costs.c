#include "engine/match/plan_costs.h"

#include <math.h>

#include "engine/match/pair_tables.h"

graph_model model_of(const graph_facts *facts)
{
    graph_model model = {.vertices = facts->vertex_count,
                         .edge_ends = 2 * (double)facts->edge_count,
                         .max_degree = facts->max_degree,
                         .label_count = facts->label_count};
    for (unsigned degree = 0; degree < MAX_PATTERN_SIZE; degree++) {
        model.first_of_degree[degree] = first_vertex_of_degree(facts, degree);
    }
    for (uint32_t i = 0; i < facts->degree_run_count; i++) {
        const degree_run *run = &facts->degree_runs[i];
        model_add_degree(&model, run->degree, run[1].first - run->first);
    }
    return model;
}

plan_batch batch_for(const gmine_graph *graph, scratch_budget budget, const match_plan *plans,
                     size_t plan_count, table_reach tables)
{
    plan_batch batch = {plans, plan_count, tables, budget};
    double worthwhile_hubs = fmin(sqrt(8 * plan_batch_cost(&batch)), graph->facts.vertex_count);
    batch.budget.hub_count = min_u32(batch.budget.hub_count, (uint32_t)worthwhile_hubs);
    return batch;
}

table_reach tables_within(const graph_facts *facts, uint64_t table_slots)
{
    count128 wedges = squared_degrees(facts);
    count128 pairs = (count128)facts->vertex_count * largest_pair_table(facts->vertex_count);
    return 2 * wedges <= table_slots || pairs <= table_slots ? TABLES_ALL : TABLES_ROOT;
}

time_estimate plan_time(const graph_facts *facts, const pattern_id *pattern, match_kind kind)
{
    /* No back end has been chosen yet. */
    const uint64_t usual_table_slots = 1 << 27;
    graph_model model = model_of(facts);
    planner_options options = {.kind = kind, .tables = tables_within(facts, usual_table_slots)};
    match_plan plan;
    plan_choose(pattern, &model, &options, &plan);
    return time_for(plan.cost, time_per_candidate);
}
