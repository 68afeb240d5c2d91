#include "engine/typed/typed_passes.h"

#include <math.h>

gmine_status typed_plan_prepare(job_memory *memory, work_unit work, typed_plan *plan)
{
    uint64_t vertices = plan->graph.vertex_count;
    uint64_t arcs = 2 * plan->graph.edge_count;
    uint64_t types = (((uint64_t)1 << plan->packing.link_bits) - 1) << plan->packing.label_bits;
    plan->most_types = types * vertices < arcs ? (uint32_t)types : 0;
    const job_array arrays[] = {JOB_ARRAY(plan->type_counts, vertices), JOB_ARRAY(plan->wedges, vertices),
                                JOB_ARRAY(plan->neighbour_types, min_u64(types * vertices, arcs))};
    work = work_undivided(work_step(work, 0, 0, 1));
    RETURN_IF_FAILED(job_memory_allocate(memory, work, arrays, ARRAY_LENGTH(arrays)));
    typed_plan listing = *plan;
    listing.pass = TYPED_VERTICES;
    listing.members = 0;
    return run_typed_pass(memory->graph, &listing, work, (result_sink){0});
}

time_estimate surroundings_time(const graph_facts *facts, unsigned members, double additions_each)
{
    double mean_list = sqrt(star_homomorphisms(facts, 3) / (facts->vertex_count + 1.0));
    double sets = members == 1 ? facts->vertex_count : star_homomorphisms(facts, members) / 2;
    return time_sum(time_for(sets * mean_list * (members - 1), time_per_typed_neighbour),
                    time_for(sets * additions_each, time_per_typed_addition));
}
