#include "engine/equations/method_choice.h"

#include <math.h>

#include "engine/graph/announcing.h"
#include "engine/graph/list_sample.h"
#include "engine/graphlet/closed_walks.h"
#include "engine/graphlet/formula_run.h"
#include "engine/graphlet/formulas.h"
#include "engine/match/plan_tuning.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"

enum { PLANNED_PER_THREAD = 16, MOST_ROUNDS = 64, USUAL_TRIANGLE_SUMS = 4 };

static const time_estimate never = {INFINITY, INFINITY};

/* A pattern's options, by method. One that does not apply takes for ever. */
typedef struct {
    chosen_method by[METHOD_COUNT];
} method_options;

typedef struct {
    const method_chooser *chooser;
    const pattern_count *rows;
    method_options *options;
    size_t count;
    double shared_seconds[ALL_SHARED_WORK]; /* 0 for what is due anyway. */
} choice;

static bool is_forced(const method_chooser *chooser)
{
    return chooser->graph->context->forced_hubs || chooser->graph->context->forces_closed_forms;
}

static bool allows_other_methods(const method_chooser *chooser)
{
    return chooser->graph->context->settings.strategy != STRATEGY_PLAN && !chooser->kind.induced;
}

static bool allows_closed_forms(const method_chooser *chooser)
{
    match_kind kind = chooser->kind;
    return allows_other_methods(chooser) && !kind.directed && !kind.labelled && !kind.pinned;
}

static double seconds_of(const method_chooser *chooser, time_estimate time)
{
    return graph_seconds(chooser->graph, time) / chooser->ranks;
}

time_estimate pair_tables_time(const method_chooser *chooser)
{
    return time_for(table_cost_per_wedge * model_wedges(&chooser->model), time_per_candidate);
}

static double shared_seconds_of(const choice *c, uint32_t needs)
{
    double seconds = 0;
    for (; needs; needs &= needs - 1) {
        seconds += c->shared_seconds[lowest_one(needs)];
    }
    return seconds;
}

/* With an even part of the work that it would share. */
static double least_seconds(const choice *c, const method_options *options)
{
    double least = INFINITY;
    for (const chosen_method *option = options->by; option < options->by + METHOD_COUNT; option++) {
        least = fmin(least, seconds_of(c->chooser, option->time) +
                                shared_seconds_of(c, needs_of_method(option)) / (double)c->count);
    }
    return least;
}

/* Plans */

static planner_options planner_options_for(const method_chooser *chooser, counting_method method)
{
    return (planner_options){.kind = chooser->kind,
                             .tables = method == BY_PLAN ? TABLES_NONE : chooser->tables,
                             .tables_are_due = true};
}

static void offer_plan(method_options *options, const match_plan *plan)
{
    chosen_method *option = &options->by[plan->uses_tables ? BY_PLAN_WITH_TABLES : BY_PLAN];
    time_estimate time = time_for(plan->cost, time_per_candidate);
    if (time.on_one_core < option->time.on_one_core) {
        option->plan = *plan;
        option->time = time;
    }
}

static gmine_status planning_worker(task_claim *claim, void *shared)
{
    const choice *c = shared;
    const method_chooser *chooser = c->chooser;
    for (uint64_t row = 0; next_task(claim, &row);) {
        method_options *options = &c->options[row];
        for (counting_method method = 0; method < METHOD_COUNT; method++) {
            options->by[method] = (chosen_method){.method = method, .time = never};
        }
        match_plan plan;
        planner_options wanted = planner_options_for(chooser, BY_PLAN_WITH_TABLES);
        plan_choose(&c->rows[row].pattern, &chooser->model, &wanted, &plan);
        offer_plan(options, &plan);
        if (plan.uses_tables && c->shared_seconds[WORK_PAIR_TABLES] > 0) {
            wanted = planner_options_for(chooser, BY_PLAN);
            plan_choose(&c->rows[row].pattern, &chooser->model, &wanted, &plan);
            offer_plan(options, &plan);
        }
    }
    return GMINE_OK;
}

/* Samples. What a thread may spend on one is its share of the pattern's time on all of them. */

static double sampling_seconds(const choice *c, const method_options *options)
{
    double threads = fmin((double)c->count, context_threads(c->chooser->graph->context));
    return is_forced(c->chooser) ? forced_sampling_seconds
                                 : sampling_share * threads * least_seconds(c, options);
}

static plan_sampler sampler_for(const method_chooser *chooser, const pattern_id *pattern)
{
    return (plan_sampler){&chooser->lists, chooser->budget, chooser->tables,
                          draws_of_sample(0, pattern->arcs),
                          ON_GPU(chooser->graph) ? counted_hub_cost_on_gpu : counted_hub_cost_on_cpu};
}

static void sample_plans(const choice *c, const pattern_id *pattern, method_options *options)
{
    plan_sampler sampler = sampler_for(c->chooser, pattern);
    double rounds = sampling_seconds(c, options) / seconds_per_round_of_paths;
    for (chosen_method *option = options->by; rounds >= 1 && option <= &options->by[BY_PLAN_WITH_TABLES];
         option++) {
        if (!isinf(option->time.on_one_core)) {
            option->plan.cost =
                sample_plan(&sampler, &option->plan, (unsigned)fmin(MOST_ROUNDS, 1 + rounds / 8));
            option->time = time_for(option->plan.cost, time_per_candidate);
        }
    }
}

/* Columns do not saturate, so their sum must surely fit. */
static bool columns_serve(const method_chooser *chooser, unsigned size)
{
    enum { BYTES_PER_ARC = 8 * MAX_PLANNED_COLUMNS, BYTES_PER_TRIANGLE = 2 * 24 };
    const graph_facts *facts = &chooser->graph->facts;
    double bytes = 2 * (double)facts->edge_count * (double)BYTES_PER_ARC +
                   chooser->passes.triangles * (double)BYTES_PER_TRIANGLE;
    return bytes < (double)chooser->job_bytes && columns_fit(facts) &&
           star_homomorphisms(facts, size) < 0x1p126;
}

static void offer_closed_forms(const choice *c, formula_plan *scratch, const pattern_id *pattern,
                               method_options *options)
{
    const method_chooser *chooser = c->chooser;
    double weight = chooser->graph->context->forces_closed_forms ? 0 : 1;
    if (columns_serve(chooser, pattern->size) &&
        split_pattern(scratch, pattern, c->shared_seconds, &options->by[BY_COLUMNS].split)) {
        options->by[BY_COLUMNS].time = time_for(weight, sum_over_arcs_time(&chooser->graph->facts));
    }
    if (pattern_is_cycle(pattern) && pattern->size >= SHORTEST_CLOSED_WALK &&
        pattern->size <= LONGEST_CLOSED_WALK) {
        options->by[BY_CLOSED_WALKS].time =
            time_for(weight, chooser->passes.closed_walks[pattern->size - SHORTEST_CLOSED_WALK]);
    }
    if (biclique_centres(pattern) > 2) {
        options->by[BY_BICLIQUES].time = time_for(weight, chooser->passes.bicliques);
    }
}

static gmine_status offer_conditioning(const choice *c, const pattern_id *pattern, method_options *options)
{
    const method_chooser *chooser = c->chooser;
    chosen_method *option = &options->by[BY_CONDITIONING];
    conditioned_pattern counted = conditioned_as(pattern, chooser->kind);
    RETURN_IF_FAILED(
        choose_hubs(chooser->graph, &chooser->lists, &counted, chooser->job_bytes, &option->hubs));
    option->time = forces_conditioning(chooser->graph->context) ? no_time : conditioning_time(option->hubs);
    return GMINE_OK;
}

static gmine_status sampling_worker(task_claim *claim, void *shared)
{
    const choice *c = shared;
    const method_chooser *chooser = c->chooser;
    formula_plan *scratch = NULL;
    gmine_status status = GMINE_OK;
    TRY(chooser->has_passes ? HOST_ALLOCATE(chooser->graph->context, scratch, 1) : GMINE_OK);
    for (uint64_t row = 0; next_task(claim, &row);) {
        const pattern_id *pattern = &c->rows[row].pattern;
        method_options *options = &c->options[row];
        if (scratch) {
            offer_closed_forms(c, scratch, pattern, options);
        }
        sample_plans(c, pattern, options);
        bool tries_conditioning = allows_other_methods(chooser) &&
                                  !chooser->graph->context->forces_closed_forms &&
                                  sampling_seconds(c, options) > seconds_to_choose_hubs;
        TRY(tries_conditioning ? offer_conditioning(c, pattern, options) : GMINE_OK);
    }
done:
    host_free(scratch);
    return status;
}

/* Returns false if the method's plan is not worth tuning. */
static bool plan_to_tune(const choice *c, size_t row, counting_method method, tuned_plan *tuned)
{
    const method_options *options = &c->options[row];
    double least = least_seconds(c, options);
    double seconds = is_forced(c->chooser)
                         ? forced_sampling_seconds
                         : tuning_share * least * context_threads(c->chooser->graph->context);
    bool has_rival = method == BY_PLAN && !isinf(options->by[BY_PLAN_WITH_TABLES].time.on_one_core);
    *tuned = (tuned_plan){&c->rows[row].pattern,
                          planner_options_for(c->chooser, has_rival ? BY_PLAN : BY_PLAN_WITH_TABLES),
                          seconds / seconds_per_round_of_paths, options->by[method].plan};
    return !isinf(options->by[method].time.on_one_core) && tuned->rounds >= (double)FEWEST_TUNING_ROUNDS &&
           !(has_rival && c->shared_seconds[WORK_PAIR_TABLES] < sampling_share * least);
}

static gmine_status tune_all_plans(const choice *c, work_unit work)
{
    tuned_plan *tuned = NULL;
    chosen_method **sources = NULL;
    size_t count = 0;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, tuned, 2 * c->count));
    TRY(HOST_ALLOCATE(work.context, sources, 2 * c->count));
    for (size_t i = 0; i < 2 * c->count; i++) {
        sources[count] = &c->options[i / 2].by[i % 2];
        count += plan_to_tune(c, i / 2, sources[count]->method, &tuned[count]);
    }
    plan_sampler sampler = sampler_for(c->chooser, &c->rows->pattern);
    TRY(tune_plans(work, &sampler, &c->chooser->model, tuned, count));
    for (size_t i = 0; i < count; i++) {
        /* The later sample is the better one, even if it costs more. */
        sources[i]->time =
            tuned[i].plan.uses_tables == sources[i]->plan.uses_tables ? never : sources[i]->time;
        offer_plan((method_options *)(sources[i] - sources[i]->method), &tuned[i].plan);
    }
done:
    host_free(tuned);
    host_free((void *)sources);
    return status;
}

static void price_shared_work(choice *c)
{
    const method_chooser *chooser = c->chooser;
    for (unsigned work = 0; work < ALL_SHARED_WORK; work++) {
        time_estimate time =
            work == WORK_PAIR_TABLES ? pair_tables_time(chooser) : chooser->passes.shared[work];
        bool is_free = chooser->due >> work & 1U ||
                       (chooser->graph->context->forces_closed_forms && work != WORK_PAIR_TABLES);
        c->shared_seconds[work] =
            is_free ? 0 : seconds_of(chooser, time) * (work == PASS_TRIANGLE_SUMS ? USUAL_TRIANGLE_SUMS : 1);
    }
}

static gmine_status sample_if_it_pays(method_chooser *chooser, choice *c, work_unit work)
{
    double seconds = 0;
    for (size_t row = 0; row < c->count; row++) {
        seconds += least_seconds(c, &c->options[row]);
    }
    double spare = is_forced(chooser) ? forced_sampling_seconds : sampling_share * seconds;
    if (!chooser->lists.offsets) {
        spare -= is_forced(chooser) ? 0 : seconds_to_borrow_lists(chooser->graph);
        if (spare < seconds_to_sample_passes || !chooser->graph->facts.edge_count) {
            return GMINE_OK;
        }
        RETURN_IF_FAILED(sample_lists_borrow(chooser->graph, &chooser->lists));
    }
    if (!chooser->has_passes && allows_closed_forms(chooser)) {
        uint32_t first_hub = 0;
        RETURN_IF_FAILED(first_classed_hub(chooser->graph, &chooser->lists, &first_hub));
        chooser->passes =
            sample_pass_times(chooser->graph, &chooser->lists, first_hub, sampling_share * spare);
        chooser->has_passes = true;
        price_shared_work(c);
    }
    RETURN_IF_FAILED(run_tasks(work, "planning", c->count,
                               spare > seconds_to_choose_hubs * (double)PLANNED_PER_THREAD ? 1 : c->count,
                               sampling_worker, c));
    return tune_all_plans(c, work);
}

/* Shared work */

/* Of options that take equally long, the later method wins. */
static const chosen_method *fastest_within(const choice *c, const method_options *options, uint32_t allowed)
{
    const chosen_method *best = NULL;
    for (const chosen_method *option = options->by; option < options->by + METHOD_COUNT; option++) {
        if (!(needs_of_method(option) & ~allowed) &&
            (!best || seconds_of(c->chooser, option->time) <= seconds_of(c->chooser, best->time))) {
            best = option;
        }
    }
    return best;
}

/* Leaves in `allowed` only what is used. */
static double seconds_within(const choice *c, uint32_t *allowed)
{
    uint32_t used = 0;
    double seconds = 0;
    for (size_t row = 0; row < c->count; row++) {
        const chosen_method *best = fastest_within(c, &c->options[row], *allowed);
        seconds += seconds_of(c->chooser, best->time);
        used |= needs_of_method(best);
    }
    *allowed = used;
    return seconds + shared_seconds_of(c, used);
}

/* Starts with all of it, and drops whichever piece saves the most, until none does. */
static uint32_t worthwhile_work(const choice *c)
{
    uint32_t allowed = (1U << ALL_SHARED_WORK) - 1;
    for (;;) {
        uint32_t used = allowed;
        double least = seconds_within(c, &used);
        uint32_t best = allowed;
        for (; used; used &= used - 1) {
            uint32_t fewer = allowed & ~(1U << lowest_one(used));
            double seconds = seconds_within(c, &(uint32_t){fewer});
            best = seconds < least ? fewer : best;
            least = fmin(least, seconds);
        }
        if (best == allowed) {
            return allowed;
        }
        allowed = best;
    }
}

gmine_status choose_methods(method_chooser *chooser, work_unit work, const pattern_count *rows, size_t count,
                            chosen_method *chosen)
{
    choice c = {.chooser = chooser, .rows = rows, .count = count};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, c.options, count));
    price_shared_work(&c);
    TRY(run_tasks(work, "planning", count, PLANNED_PER_THREAD, planning_worker, &c));
    TRY(sample_if_it_pays(chooser, &c, work));
    uint32_t allowed = worthwhile_work(&c);
    for (size_t row = 0; row < count; row++) {
        chosen[row] = *fastest_within(&c, &c.options[row], allowed);
    }
done:
    host_free(c.options);
    return status;
}

void method_chooser_free(method_chooser *chooser)
{
    sample_lists_return(chooser->graph, &chooser->lists);
}
