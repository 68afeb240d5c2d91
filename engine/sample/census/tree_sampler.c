#include "engine/sample/census/tree_sampler.h"

#include "engine/runtime/passes/cpu_passes.h"

enum { WRITTEN_AT_ONCE = 1 << 18, PATTERNS_PER_THREAD = 1024 };

static gmine_status take_step(tree_sampler *sampler, tree_step step, uint64_t item_count, work_unit work)
{
    sampler->plan.step = step;
    sampler->plan.item_count = item_count;
    return run_tree_step(sampler->memory.graph, &sampler->plan, work, (result_sink){0});
}

gmine_status tree_sampler_start(tree_sampler *sampler, const tree_catalogue *catalogue, work_unit work)
{
    const gmine_graph *graph = sampler->memory.graph;
    tree_plan *plan = &sampler->plan;
    uint64_t vertices = graph->facts.vertex_count;
    uint64_t arcs = 2 * graph->facts.edge_count;
    unsigned subtrees = 0;
    for (unsigned tree = 0; tree < catalogue->tree_count; tree++) {
        subtrees = max_u32(subtrees, catalogue->trees[tree].subtree_count);
    }
    plan->packing =
        packing_for(catalogue->trees->size, plan->directed, plan->labelled ? graph->facts.label_count : 0);
    job_array arrays[MAX_INNER_VERTICES + 5] = {JOB_ARRAY(plan->weight_bits, 1),
                                                JOB_ARRAY(plan->by_vertex, vertices),
                                                JOB_ARRAY(plan->by_arc, subtrees > 1 ? arcs : 0)};
    size_t count = 3;
    for (unsigned number = 0; number < subtrees; number++) {
        arrays[count++] =
            JOB_ARRAY(plan->weight_sums[number], 1 + max_u64(vertices, number + 1 < subtrees ? arcs : 0));
    }
    if (!packing_fits(plan->packing)) {
        arrays[count++] = JOB_ARRAY(plan->patterns, WRITTEN_AT_ONCE);
        arrays[count++] = JOB_ARRAY(plan->pattern_count, 1);
    }
    RETURN_IF_FAILED(job_csr(graph, work, &plan->graph));
    return job_memory_allocate(&sampler->memory, work, arrays, count);
}

static gmine_status weigh_subtree(tree_sampler *sampler, unsigned number, work_unit work)
{
    const gmine_graph *graph = sampler->memory.graph;
    tree_plan *plan = &sampler->plan;
    uint64_t vertices = graph->facts.vertex_count;
    uint64_t arcs = 2 * graph->facts.edge_count;
    uint32_t bits = 0;
    plan->weighed = number;
    RETURN_IF_FAILED(job_clear(graph, plan->weight_bits, sizeof bits));
    RETURN_IF_FAILED(take_step(sampler, FIND_LARGEST_WEIGHT, vertices, work));
    RETURN_IF_FAILED(job_to_host(graph, &bits, plan->weight_bits, sizeof bits));
    plan->scales[number] = fmax(1, ldexp(1, (int)bits - weight_bits_for(max_u64(vertices, arcs))));
    RETURN_IF_FAILED(take_step(sampler, ROUND_WEIGHTS, vertices, work));
    if (number + 1 == plan->tree.subtree_count) {
        return job_prefix_sums(graph, plan->by_vertex, vertices, plan->weight_sums[number]);
    }
    RETURN_IF_FAILED(take_step(sampler, SPREAD_WEIGHTS, arcs, work));
    return job_prefix_sums(graph, plan->by_arc, arcs, plan->weight_sums[number]);
}

gmine_status weigh_tree(tree_sampler *sampler, const spanning_tree *tree, work_unit work, double *outcomes)
{
    const gmine_graph *graph = sampler->memory.graph;
    tree_plan *plan = &sampler->plan;
    uint64_t at_roots = 0;
    *outcomes = 0;
    if (!graph->facts.edge_count || graph->facts.vertex_count < tree->size) {
        return GMINE_OK;
    }
    plan->tree = *tree;
    for (unsigned number = 0; number < tree->subtree_count; number++) {
        RETURN_IF_FAILED(weigh_subtree(sampler, number, work_step(work, 0, 0, 1)));
    }
    RETURN_IF_FAILED(job_to_host(graph, &at_roots,
                                 plan->weight_sums[tree->subtree_at[0]] + graph->facts.vertex_count,
                                 sizeof at_roots));
    *outcomes = (double)at_roots;
    for (unsigned position = 0; position < tree->inner_count; position++) {
        *outcomes *= plan->scales[tree->subtree_at[position]];
    }
    return GMINE_OK;
}

static gmine_status draw_into_counters(void *state, const packed_counters *counters, work_unit work)
{
    tree_sampler *sampler = state;
    sampler->plan.counters = *counters;
    return take_step(sampler, DRAW_MAPPINGS, sampler->plan.item_count, work);
}

static gmine_status count_draws(tree_sampler *sampler, uint64_t samples, work_unit work, pattern_tally *hits)
{
    packed_list found = {.packing = sampler->plan.packing};
    gmine_status status = GMINE_OK;
    sampler->plan.item_count = samples;
    /* Draws share few patterns, so a table of all is worth its clearing only for many more draws. */
    counting_bounds bounds = {(double)samples / 8, (double)samples};
    TRY(count_packed(sampler->memory.graph, work, bounds, draw_into_counters, sampler, &found));
    TRY(packed_list_merge(work_step(work, 1, 1, 1), &found));
    TRY(packed_list_tally(work.context, &found, hits));
done:
    packed_list_free(&found);
    return status;
}

static void make_canonical(const void *shared, uint64_t first, uint64_t end)
{
    pattern_id *patterns = *(pattern_id *const *)shared;
    for (uint64_t i = first; i < end; i++) {
        patterns[i] = pattern_canonical(&patterns[i]);
    }
}

static gmine_status write_draws(tree_sampler *sampler, uint64_t samples, work_unit work, pattern_tally *hits)
{
    const gmine_graph *graph = sampler->memory.graph;
    tree_plan *plan = &sampler->plan;
    pattern_id *patterns = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, patterns, min_u64(samples, WRITTEN_AT_ONCE)));
    for (uint64_t done = 0; done < samples; done += WRITTEN_AT_ONCE, plan->first_sample += WRITTEN_AT_ONCE) {
        uint64_t count = min_u64(WRITTEN_AT_ONCE, samples - done);
        work_unit step = work_step(work, (double)done, (double)(done + count), (double)samples);
        uint32_t written = 0;
        TRY(job_clear(graph, plan->pattern_count, sizeof written));
        TRY(take_step(sampler, DRAW_MAPPINGS, count, step));
        TRY(job_to_host(graph, &written, plan->pattern_count, sizeof written));
        TRY(job_to_host(graph, patterns, plan->patterns, written * sizeof *patterns));
        TRY(run_steps(work_step(step, 1, 1, 1), "sorting patterns", written, PATTERNS_PER_THREAD,
                      make_canonical, (const void *)&patterns));
        for (uint32_t i = 0; i < written; i++) {
            TRY(tally_add(work.context, hits, &patterns[i], 1));
        }
    }
done:
    host_free(patterns);
    return status;
}

gmine_status draw_patterns(tree_sampler *sampler, uint64_t samples, work_unit work, pattern_tally *hits)
{
    uint64_t each = divide_up(samples, max_u32(1, work.roots.count));
    uint64_t skipped = min_u64(samples, each * work.roots.index);
    uint64_t own = min_u64(each, samples - skipped);
    sampler->plan.first_sample = sampler->next_sample + skipped;
    sampler->next_sample += samples;
    return own ? (sampler->plan.patterns ? write_draws : count_draws)(sampler, own, work, hits) : GMINE_OK;
}
