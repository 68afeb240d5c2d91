#include "engine/match/plan_counts.h"

#include <math.h>

#include "engine/match/plan_reads.h"
#include "engine/pattern/quotients.h"
#include "engine/pattern/symmetry.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

/* Rows, plans and automorphisms run in step. */
typedef struct {
    gmine_context *context;
    pattern_tally patterns;
    match_plan *plans;
    uint32_t *automorphisms;
    size_t capacity;
    table_reach tables;
} plan_system;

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

/* Bounds the slots of all pair tables together. */
static count128 most_table_slots(const graph_facts *facts)
{
    count128 wedges = 0;
    for (uint32_t i = 0; i < facts->degree_run_count; i++) {
        const degree_run *run = &facts->degree_runs[i];
        wedges += (count128)(run[1].first - run->first) * run->degree * run->degree;
    }
    count128 pairs = (count128)facts->vertex_count * facts->vertex_count;
    return 2 * wedges < pairs ? 2 * wedges : pairs;
}

time_estimate plan_time(const graph_facts *facts, const pattern_id *pattern, match_kind kind)
{
    /* No back end has been chosen yet. */
    const count128 usual_table_slots = 1 << 27;
    graph_model model = model_of(facts);
    planner_options options = {
        .kind = kind, .tables = most_table_slots(facts) <= usual_table_slots ? TABLES_ALL : TABLES_ROOT};
    match_plan plan;
    plan_choose(pattern, &model, &options, &plan);
    return time_for(plan.cost, time_per_candidate);
}

static gmine_status reserve(plan_system *system, size_t count)
{
    if (count <= system->capacity) {
        return GMINE_OK;
    }
    size_t capacity = system->patterns.capacity;
    RETURN_IF_FAILED(HOST_RESIZE(system->context, system->plans, capacity));
    RETURN_IF_FAILED(HOST_RESIZE(system->context, system->automorphisms, capacity));
    system->capacity = capacity;
    return GMINE_OK;
}

typedef struct {
    gmine_context *context;
    unsigned size, pinned;
    pattern_tally *quotients;
} quotient_tally;

static gmine_status add_if_smaller(void *state, const pattern_id *quotient)
{
    const quotient_tally *tally = state;
    pattern_id canonical = pattern_canonical_pinned(quotient, tally->pinned);
    return quotient->size < tally->size ? tally_add(tally->context, tally->quotients, &canonical, 1)
                                        : GMINE_OK;
}

/* Adds each quotient that the plan counts, with the number of ways to merge vertices that give it. The plan
 * counts each of its copies ways * automorphisms / plan->symmetries times. */
static gmine_status add_quotients(gmine_context *context, const pattern_id *pattern, const match_plan *plan,
                                  pattern_tally *quotients)
{
    unsigned cover = 0;
    for (unsigned level = 0; level < plan->step_count; level++) {
        cover |= 1U << plan->order[level];
    }
    /* The plan itself keeps apart the cover, twins, and a vertex from those of the cover that are surely
     * among its candidates. */
    uint64_t apart = 0;
    for (unsigned v = 0; v < pattern->size; v++) {
        for (unsigned u = 0; u < pattern->size; u++) {
            bool is_kept_apart = cover >> u & 1U ? cover >> v & 1U || can_stand_in(pattern, u, v)
                                                 : !(cover >> v & 1U) && are_twins(pattern, u, v);
            apart |= is_kept_apart ? arc_bit(u, v) : 0;
        }
    }
    return for_each_quotient(pattern, apart, add_if_smaller,
                             &(quotient_tally){context, pattern->size, plan->kind.pinned, quotients});
}

/* Each plan may add rows, which are planned in their turn. Partitions add up only under one plan, so all
 * ranks take the first one's, within the least budget of any. */
static gmine_status plan_all(const graph_facts *facts, match_kind kind, uint64_t table_slots, work_unit work,
                             plan_system *system)
{
    graph_model model = model_of(facts);
    RETURN_IF_FAILED(allreduce_min(work, &table_slots));
    bool all_fit = most_table_slots(facts) <= table_slots;
    planner_options options = {.kind = kind, .tables = all_fit ? TABLES_ALL : TABLES_ROOT};
    pattern_tally *patterns = &system->patterns;
    for (size_t i = 0; i < patterns->row_count; i++) {
        pattern_id pattern = patterns->rows[i].pattern;
        RETURN_IF_FAILED(work_progress(work, "planning", (double)i / (double)patterns->row_count));
        RETURN_IF_FAILED(reserve(system, i + 1));
        plan_choose(&pattern, &model, &options, &system->plans[i]);
        RETURN_IF_FAILED(broadcast(work, &system->plans[i], sizeof *system->plans));
        options.tables_are_due |= system->plans[i].uses_tables;
        system->automorphisms[i] = automorphism_count(&pattern);
        RETURN_IF_FAILED(add_quotients(system->context, &pattern, &system->plans[i], patterns));
    }
    system->tables = options.tables_are_due ? options.tables : TABLES_NONE;
    return GMINE_OK;
}

/* Turns a plan's sum into its pattern's count. The smaller patterns must have theirs. */
static gmine_status correct_sum(plan_system *system, size_t index, count128 sum)
{
    pattern_count *row = &system->patterns.rows[index];
    const match_plan *plan = &system->plans[index];
    pattern_tally quotients = {0};
    gmine_status status = GMINE_OK;
    TRY(add_quotients(system->context, &row->pattern, plan, &quotients));
    for (size_t i = 0; i < quotients.row_count; i++) {
        const pattern_count *smaller = tally_find(&system->patterns, &quotients.rows[i].pattern);
        count128 times = quotients.rows[i].count * system->automorphisms[smaller - system->patterns.rows] /
                         plan->symmetries;
        sum = count_subtract(sum, count_multiply(times, smaller->count));
    }
    row->count = count_divide(sum, system->automorphisms[index] / plan->symmetries);
done:
    tally_free(&quotients);
    return status;
}

static void plan_system_free(plan_system *system)
{
    host_free(system->plans);
    host_free(system->automorphisms);
    tally_free(&system->patterns);
}

gmine_status count_by_plans(const gmine_graph *graph, match_kind kind, scratch_budget budget, work_unit work,
                            pattern_tally *counts, plan_summary *summary)
{
    plan_system system = {.context = graph->context};
    count128 *sums = NULL;
    gmine_status status = GMINE_OK;
    TRY(tally_add_all(system.context, &system.patterns, counts));
    TRY(plan_all(&graph->facts, kind, budget.table_slots, work, &system));
    size_t plan_count = system.patterns.row_count;
    if (!system.plans) {
        goto done;
    }
    TRY(HOST_ALLOCATE(system.context, sums, plan_count));
    plan_batch batch = batch_for(graph, budget, system.plans, plan_count, system.tables);
    TRY(graph_place_hot_pages(graph, work, follow_plan_path, &batch));
    TRY(graph->facts.edge_count ? run_plans(graph, &batch, work, count_sink(sums)) : GMINE_OK);
    TRY(allreduce_counts(work, sums, plan_count));
    for (unsigned size = 1; size <= MAX_PATTERN_SIZE; size++) {
        for (size_t i = 0; i < plan_count; i++) {
            TRY(system.patterns.rows[i].pattern.size == size ? correct_sum(&system, i, sums[i]) : GMINE_OK);
        }
    }
    for (size_t i = 0; i < counts->row_count; i++) {
        counts->rows[i].count = system.patterns.rows[i].count;
    }
    if (summary) {
        *summary = (plan_summary){system.plans[0], plan_count};
    }
done:
    host_free(sums);
    plan_system_free(&system);
    return status;
}

/* A plan's sum times its symmetries is the mappings of its pattern and of its quotients. The larger patterns
 * must have passed their weights on. */
static gmine_status pass_weight_on(plan_system *system, size_t index)
{
    match_plan *plan = &system->plans[index];
    pattern_tally quotients = {0};
    gmine_status status =
        add_quotients(system->context, &system->patterns.rows[index].pattern, plan, &quotients);
    for (size_t i = 0; status == GMINE_OK && i < quotients.row_count; i++) {
        const pattern_count *smaller = tally_find(&system->patterns, &quotients.rows[i].pattern);
        system->plans[smaller - system->patterns.rows].row_weight -=
            (int64_t)quotients.rows[i].count * plan->row_weight;
    }
    plan->row_weight *= plan->symmetries;
    tally_free(&quotients);
    return status;
}

gmine_status credit_by_plans(const gmine_graph *graph, const pattern_id *pattern, match_kind kind,
                             scratch_budget budget, work_unit work, result_sink sink, plan_summary *summary)
{
    plan_system system = {.context = graph->context};
    pattern_id canonical = pattern_canonical_pinned(pattern, kind.pinned);
    count128 *sums = NULL;
    gmine_status status = GMINE_OK;
    TRY(tally_add(system.context, &system.patterns, &canonical, 0));
    TRY(plan_all(&graph->facts, kind, budget.table_slots, work, &system));
    size_t plan_count = system.patterns.row_count;
    if (!system.plans) {
        goto done;
    }
    system.plans->row_weight = 1;
    for (unsigned size = pattern->size; size; size--) {
        for (size_t i = 0; i < plan_count; i++) {
            TRY(system.patterns.rows[i].pattern.size == size ? pass_weight_on(&system, i) : GMINE_OK);
        }
    }
    TRY(HOST_ALLOCATE(system.context, sums, plan_count));
    plan_batch batch = batch_for(graph, budget, system.plans, plan_count, system.tables);
    TRY(graph_place_hot_pages(graph, work, follow_plan_path, &batch));
    TRY(graph->facts.edge_count
            ? run_plans(graph, &batch, work, (result_sink){.counts = sums, .rows = sink.rows})
            : GMINE_OK);
    TRY(allreduce_counts(work, sums, plan_count));
    *sink.counts = 0;
    for (size_t i = 0; i < plan_count; i++) {
        *sink.counts = count_add(*sink.counts, count_multiply(sums[i], system.plans[i].symmetries));
    }
    *summary = (plan_summary){system.plans[0], plan_count};
done:
    host_free(sums);
    plan_system_free(&system);
    return status;
}
