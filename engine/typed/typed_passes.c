#include "engine/typed/typed_passes.h"

#include <math.h>

void typed_plan_aim(typed_plan *plan, typed_pass pass, const vertex_range *own, const vertex_range *probed,
                    const vertex_range *third)
{
    item_kind tasks = pass == TYPED_EDGES ? BY_EDGE : BY_VERTEX;
    plan->pass = pass;
    plan->graph = own->lists;
    plan->first_own = (uint32_t)own->first[BY_VERTEX];
    plan->own_count = (uint32_t)range_size(own, BY_VERTEX);
    plan->first_task = own->first[tasks];
    plan->end_task = own->end[tasks];
    plan->matrices = own->matrices;
    plan->probed = probed->lists;
    plan->first_probed = (uint32_t)probed->first[BY_VERTEX];
    plan->probed_count = (uint32_t)range_size(probed, BY_VERTEX);
    plan->third = third->lists;
    plan->first_third = (uint32_t)third->first[BY_VERTEX];
    plan->third_count = (uint32_t)range_size(third, BY_VERTEX);
}

uint64_t plan_neighbour_types(const graph_facts *facts, typed_plan *plan)
{
    uint64_t types = (((uint64_t)1 << plan->packing.link_bits) - 1) << plan->packing.label_bits;
    plan->most_types = types * facts->vertex_count < 2 * facts->edge_count ? (uint32_t)types : 0;
    return min_u64(types * facts->vertex_count, 2 * facts->edge_count);
}

gmine_status list_neighbour_types(const gmine_graph *graph, work_unit work, const typed_plan *plan,
                                  const vertex_range *range)
{
    typed_plan listing = *plan;
    listing.members = 0;
    typed_plan_aim(&listing, TYPED_VERTICES, range, range, range);
    return run_typed_pass(graph, &listing, work_undivided(work_step(work, 0, 0, 1)), (result_sink){0});
}

gmine_status prepare_in_place(job_memory *memory, work_unit work, typed_plan *plan)
{
    const graph_facts *facts = &memory->graph->facts;
    const job_array arrays[] = {JOB_ARRAY(plan->type_counts, facts->vertex_count),
                                JOB_ARRAY(plan->wedges, facts->vertex_count),
                                JOB_ARRAY(plan->neighbour_types, plan_neighbour_types(facts, plan))};
    RETURN_IF_FAILED(job_csr(memory->graph, work, &plan->graph));
    plan->labels = plan->labels ? plan->labels : plan->graph.labels;
    RETURN_IF_FAILED(job_memory_allocate(memory, work_step(work, 0, 0, 1), arrays, ARRAY_LENGTH(arrays)));
    vertex_range whole = whole_range(&plan->graph);
    return list_neighbour_types(memory->graph, work, plan, &whole);
}

gmine_status run_in_place(const gmine_graph *graph, typed_plan *plan, typed_pass pass, work_unit work)
{
    vertex_range whole = whole_range(&plan->graph);
    typed_plan_aim(plan, pass, &whole, &whole, &whole);
    return run_typed_pass(graph, plan, work, (result_sink){0});
}

time_estimate surroundings_time(const graph_facts *facts, unsigned members, double additions_each)
{
    double mean_list = sqrt(star_homomorphisms(facts, 3) / (facts->vertex_count + 1.0));
    double sets = members == 1 ? facts->vertex_count : star_homomorphisms(facts, members) / 2;
    return time_sum(time_for(sets * mean_list * (members - 1), time_per_typed_neighbour),
                    time_for(sets * additions_each, time_per_typed_addition));
}
