#include "engine/equations/method_runs.h"

#include <math.h>
#include <stdlib.h>

#include "engine/graph/announcing.h"
#include "engine/graph/memory/job_memory.h"
#include "engine/graphlet/closed_walks.h"
#include "engine/graphlet/formula_run.h"
#include "engine/graphlet/formulas.h"
#include "engine/match/plan_paths.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

enum { MOST_SLICES = 32 };

/* The equations of one kind of method are gathered at the start of these arrays. */
typedef struct {
    equation_system *system;
    work_unit work;
    row_counters rows;
    double time_done; /* On one core. */
    equation **gathered;
    size_t count;
    count128 *sums, *slice_sums;
} method_run;

time_estimate columns_time(const equation_system *system)
{
    return system->columns ? formula_plan_time(&system->graph->facts, system->columns, &system->passes)
                           : no_time;
}

static work_unit next_step(method_run *run, time_estimate time)
{
    double start = run->time_done;
    run->time_done += time.on_one_core;
    return work_step(run->work, start, run->time_done, run->system->time.on_one_core);
}

/* Returns their time. */
static time_estimate gather(method_run *run, counting_method first, counting_method last)
{
    time_estimate time = no_time;
    run->count = 0;
    for (equation *e = run->system->equations; e < run->system->equations + run->system->rows.row_count;
         e++) {
        if (e->chosen.method >= first && e->chosen.method <= last) {
            run->sums[run->count] = 0;
            run->gathered[run->count++] = e;
            time = time_sum(time, e->chosen.time);
        }
    }
    return time;
}

static void scatter_sums(const method_run *run)
{
    for (size_t i = 0; i < run->count; i++) {
        run->gathered[i]->sum = run->sums[i];
    }
}

/* Each slice builds the pair tables again. Those that are built root by root would not divide evenly. */
static uint32_t slices_for(const equation_system *system, time_estimate time, work_unit work)
{
    double each = fmax(seconds_per_slice * max_u32(1, work.roots.count),
                       graph_seconds(system->graph, system->tables_time) / (sampling_share * sampling_share));
    double slices =
        system->graph->context->forces_closed_forms ? 3 : graph_seconds(system->graph, time) / each;
    return system->tables == TABLES_ROOT ? 1 : (uint32_t)fmax(1, fmin(MOST_SLICES, slices));
}

static gmine_status run_in_slices(method_run *run, const plan_batch *batch, time_estimate time)
{
    work_unit whole = next_step(run, time_sum(time, run->system->tables_time));
    uint32_t ranks = max_u32(1, whole.roots.count);
    uint32_t slices = slices_for(run->system, time, whole);
    RETURN_IF_FAILED(broadcast(whole, &slices, sizeof slices));
    RETURN_IF_FAILED(
        graph_place_hot_pages(run->system->graph, work_step(whole, 0, 0, 1), follow_plan_path, batch));
    for (uint32_t slice = 0; slice < slices; slice++) {
        work_unit work = work_step(whole, slice, slice + 1, slices);
        work.roots = (partition){whole.roots.index + slice * ranks, slices * ranks};
        RETURN_IF_FAILED(run_plans(run->system->graph, batch, work,
                                   (result_sink){.counts = run->slice_sums, .rows = run->rows}));
        for (size_t i = 0; i < run->count; i++) {
            run->sums[i] = count_add(run->sums[i], run->slice_sums[i]);
        }
    }
    return allreduce_counts(whole, run->sums, run->count);
}

static int compare_costs(const void *a, const void *b)
{
    const equation *first = *(const equation *const *)a;
    const equation *second = *(const equation *const *)b;
    int order = (first->chosen.plan.cost > second->chosen.plan.cost) -
                (first->chosen.plan.cost < second->chosen.plan.cost);
    return order ? order : (first > second) - (first < second);
}

/* All as one batch. Cheap plans are cut into few tasks, so they go first, and their longest run beside the
 * rest. */
static gmine_status run_all_plans(method_run *run)
{
    const equation_system *system = run->system;
    time_estimate time = gather(run, BY_PLAN, BY_PLAN_WITH_TABLES);
    if (!run->count) {
        return GMINE_OK;
    }
    qsort((void *)run->gathered, run->count, sizeof *run->gathered, compare_costs);
    match_plan *plans = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(run->work.context, plans, run->count));
    for (size_t i = 0; i < run->count; i++) {
        plans[i] = run->gathered[i]->chosen.plan;
        plans[i].row_weight = run->gathered[i]->weight * plans[i].symmetries;
    }
    plan_batch batch = batch_for(system->graph, budget_of_system(system), plans, run->count, system->tables);
    gmine_status status = run_in_slices(run, &batch, time);
    scatter_sums(run);
    host_free(plans);
    return status;
}

static gmine_status run_columns(method_run *run)
{
    const equation_system *system = run->system;
    time_estimate time = time_sum(gather(run, BY_COLUMNS, BY_COLUMNS), columns_time(system));
    if (!run->count) {
        return GMINE_OK;
    }
    planned_hom *homs = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(run->work.context, homs, run->count));
    for (size_t i = 0; i < run->count; i++) {
        homs[i] = run->gathered[i]->hom;
    }
    gmine_status status = evaluate_homs(system->graph, system->columns, &system->passes, homs, run->count,
                                        next_step(run, time), count_sink(run->sums));
    scatter_sums(run);
    host_free(homs);
    return status;
}

/* This rank's part. */
static gmine_status run_alone(method_run *run, const equation *e, count128 *sum)
{
    const equation_system *system = run->system;
    const pattern_id *pattern = &system->rows.rows[e - system->equations].pattern;
    work_unit work = next_step(run, e->chosen.time);
    if (e->chosen.method == BY_CONDITIONING) {
        conditioned_pattern counted = conditioned_as(pattern, system->kind);
        return count_by_conditioning(system->graph, &counted, e->chosen.hubs, (row_credit){e->weight, false},
                                     work, (result_sink){.counts = sum, .rows = run->rows});
    }
    if (e->chosen.method == BY_BICLIQUES) {
        RETURN_IF_FAILED(formula_count(system->graph, pattern, false, work, sum));
        *sum = work.roots.index ? 0 : *sum;
        return GMINE_OK;
    }
    closed_walk_plan plan = {.length = pattern->size};
    RETURN_IF_FAILED(job_csr(system->graph, work_step(work, 0, 0, 1), &plan.graph));
    return count_closed_walks(system->graph, &plan, work, count_sink(sum));
}

static gmine_status run_each_alone(method_run *run)
{
    gather(run, BY_CONDITIONING, BY_BICLIQUES);
    for (size_t i = 0; i < run->count; i++) {
        RETURN_IF_FAILED(run_alone(run, run->gathered[i], &run->sums[i]));
    }
    RETURN_IF_FAILED(run->count ? allreduce_counts(run->work, run->sums, run->count) : GMINE_OK);
    scatter_sums(run);
    return GMINE_OK;
}

gmine_status run_methods(equation_system *system, work_unit work, row_counters rows)
{
    method_run run = {.system = system, .work = work_with_advice(work, NULL), .rows = rows};
    gmine_status status = GMINE_OK;
    if (!system->graph->facts.edge_count) {
        return GMINE_OK;
    }
    TRY(HOST_ALLOCATE(work.context, run.gathered, system->rows.row_count));
    TRY(HOST_ALLOCATE(work.context, run.sums, 2 * system->rows.row_count));
    run.slice_sums = run.sums + system->rows.row_count;
    /* Plans come first, since they choose which pages a GPU gets. */
    TRY(run_all_plans(&run));
    TRY(run_columns(&run));
    TRY(run_each_alone(&run));
done:
    host_free((void *)run.gathered);
    host_free(run.sums);
    return status;
}
