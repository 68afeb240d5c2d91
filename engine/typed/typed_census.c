#include "engine/typed/typed_census.h"

#include <math.h>

#include "engine/typed/equations.h"
#include "engine/typed/streamed_passes.h"

/* The second bound keeps all sums, over the numberings of a pattern and the arcs that it can spare, within
 * 128 bits. */
bool typed_census_applies(const graph_facts *facts, pattern_packing packing)
{
    return packing.size >= 2 && packing.size <= MAX_TYPED_SIZE && packing_fits(packing) &&
           star_homomorphisms(facts, packing.size) < ldexp(1, 112);
}

static unsigned members_for(pattern_packing packing)
{
    return max_u32(packing.size, 3) - 2;
}

time_estimate typed_census_time(const graph_facts *facts, pattern_packing packing)
{
    unsigned members = members_for(packing);
    double longer_list = star_homomorphisms(facts, 3) / (2.0 * (double)facts->edge_count + 1);
    double types = fmin(ldexp(0.5, (int)type_shift(packing, members)), longer_list);
    double probes = packing.size > 2 ? (double)facts->edge_count * facts->max_out_degree / 4 : 0;
    /* Labelled rows are bounded by the choices of labels, and by the stars, which are most subgraphs. */
    double rows = fmin(ldexp(1, (int)(packing.label_bits * packing.size)) / 2,
                       star_homomorphisms(facts, packing.size) / tgamma(packing.size));
    return time_sum(
        time_sum(surroundings_time(facts, members, types * types / 2), time_for(rows, time_per_typed_row)),
        time_for(probes, time_per_typed_probe[packing.size]));
}

typedef struct {
    const gmine_graph *graph;
    typed_plan plan;
} typed_run;

static gmine_status run_passes(void *state, const packed_counters *counters, work_unit work)
{
    const typed_run *run = state;
    typed_plan plan = run->plan;
    const typed_pass passes[] = {plan.members == 1 ? TYPED_VERTICES : TYPED_EDGES, TYPED_CLIQUES,
                                 TYPED_CYCLES};
    unsigned count = min_u32(plan.packing.size - 1, ARRAY_LENGTH(passes));
    plan.counters = *counters;
    for (unsigned i = 0; i < count; i++) {
        work_unit step = work_step(work, i, i + 1, count);
        RETURN_IF_FAILED(typed_plan_run(run->graph, &plan, passes[i], step));
    }
    return GMINE_OK;
}

gmine_status typed_census(const gmine_graph *graph, vertex_types types, work_unit work, packed_list *census)
{
    pattern_packing packing = census->packing;
    typed_run run = {graph, {.graphs = types.graphs, .packing = packing, .members = members_for(packing)}};
    double most = star_homomorphisms(&graph->facts, packing.size);
    job_memory memory = {.graph = graph};
    gmine_status status = GMINE_OK;
    TRY(packing.graph_bits
            ? job_memory_mirror(&memory, work, JOB_ARRAY(run.plan.graphs, graph->facts.vertex_count), false)
            : GMINE_OK);
    TRY(typed_plan_prepare(&memory, types.labels, &work, &run.plan));
    TRY(count_packed(graph, work_step(work, 0, 9, 10), (counting_bounds){most, most}, run_passes, &run,
                     census));
    job_memory_free(&memory);
    TRY(packed_list_merge_ranks(work_step(work, 9, 10, 10), census));
    TRY(solve_for_induced(work_step(work, 1, 1, 1), census));
done:
    job_memory_free(&memory);
    return status;
}
