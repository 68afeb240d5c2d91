#include "engine/jobs/temporal/temporal_job.h"

#include <math.h>

#include "engine/jobs/temporal/periods.h"
#include "engine/pattern/query.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"

enum { SPREAD_ROWS_ON_GPU = 1 << 11, ROWS_LISTED_AT_ONCE = 1 << 15, FIRST_LISTED_TASKS = 1 << 10 };

typedef struct {
    const gmine_graph *graph;
    const temporal_request *request;
    uint64_t in_span; /* The most events. */
    temporal_step step;
    period_taker take;

    instance_consumer consumer;
    uint32_t *rows; /* On the host. */
    uint64_t rows_wanted;
} temporal_run;

time_estimate temporal_time(const gmine_graph *graph)
{
    return time_for((double)graph->events.ticks.count, time_per_event);
}

gmine_status choose_temporal_strategy(gmine_context *context, const temporal_request *request, bool lists,
                                      mining_strategy *strategy)
{
    unsigned events = request->pattern.event_count;
    mining_strategy asked = context->settings.strategy;
    bool has_formula = !events || (events == 3 && request->pattern.role_count <= 3 && !request->by_vertex &&
                                   !request->labels.are_given && !lists);
    *strategy = has_formula && (!events || asked != STRATEGY_PLAN) ? STRATEGY_FORMULA : STRATEGY_PLAN;
    return asked == STRATEGY_AUTO || asked == *strategy
               ? GMINE_OK
               : SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                           "strategy %s does not apply to this temporal job; %s does", strategy_names[asked],
                           strategy_names[*strategy]);
}

/* The instances that start in the events that it does not own are taken away again. */
static gmine_status count_motifs_of_period(void *state, work_unit work, period events)
{
    temporal_run *run = state;
    uint32_t others = events.count - events.owned;
    run->step.subtracts = false;
    RETURN_IF_FAILED(count_indexed_motifs(run->graph, work_step(work, 0, events.count, events.count + others),
                                          &run->step));
    if (!others) {
        return GMINE_OK;
    }
    work = work_step(work, events.count, events.count + others, events.count + others);
    run->step.subtracts = true;
    RETURN_IF_FAILED(index_events(run->graph, work, events.first + events.owned, others, &run->step));
    return count_indexed_motifs(run->graph, work, &run->step);
}

static bool has_label(const uint32_t *labels, uint64_t item, uint32_t wanted)
{
    return wanted == ANY_LABEL || (labels && labels[item] == wanted);
}

typedef struct {
    const temporal_run *run;
    uint64_t first_event;
    uint16_t *playable;
} marking;

static void mark_events(void *shared, uint64_t first, uint64_t end)
{
    const marking *job = shared;
    const gmine_graph *graph = job->run->graph;
    const event_pattern *pattern = &job->run->request->pattern;
    const event_labels *labels = &job->run->request->labels;
    for (uint64_t i = first; i < end; i++) {
        packed_edge ends = graph->events.ends[job->first_event + i];
        for (unsigned arc = 0; arc < pattern->event_count; arc++) {
            bool fits =
                has_label(graph->events.labels, job->first_event + i, labels->of_arcs[arc]) &&
                has_label(graph->labels, edge_first(ends), labels->of_roles[pattern->arcs[arc].from]) &&
                has_label(graph->labels, edge_second(ends), labels->of_roles[pattern->arcs[arc].to]);
            job->playable[i] |= (uint16_t)((unsigned)fits << arc);
        }
    }
}

static gmine_status mark_playable(const temporal_run *run, work_unit work, period events)
{
    const gmine_graph *graph = run->graph;
    uint16_t *playable = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, playable, events.count));
    run_ranges(graph->context->pool, events.count, ROWS_LISTED_AT_ONCE, mark_events,
               &(marking){run, events.first, playable});
    gmine_status status = job_from_host(graph, work_step(work, 0, 0, 1), run->step.playable, playable,
                                        events.count * sizeof *playable);
    host_free(playable);
    return status;
}

static gmine_status number_tasks(temporal_run *run, work_unit work, period events, uint64_t *task_count)
{
    RETURN_IF_FAILED(run->request->labels.are_given ? mark_playable(run, work, events) : GMINE_OK);
    run->step.root_count = events.owned;
    return measure_roots(run->graph, work, &run->step, task_count);
}

static gmine_status match_in_period(void *state, work_unit work, period events)
{
    temporal_run *run = state;
    uint64_t task_count = 0;
    RETURN_IF_FAILED(number_tasks(run, work, events, &task_count));
    return run_temporal_step(run->graph, &run->step, MATCH_EVENTS, task_count, work);
}

static gmine_status take_periods(void *state, work_unit work, result_sink sink)
{
    temporal_run *run = state;
    run->step.counters = sink.rows;
    run->step.index.rules = run->request->rules;
    run->step.pattern = run->request->pattern;
    return for_each_period(run->graph, work, &run->step, run->in_span, run->request->labels.are_given,
                           run->take, run);
}

/* Leaves one row, with the columns from `first` on. */
static gmine_status sum_rows(gmine_context *context, row_counts *counts, uint32_t first, uint32_t columns)
{
    row_counts spread = *counts;
    gmine_status status = row_counts_create(context, 1, columns, 64.0 * spread.limbs_each, counts);
    for (uint32_t column = 0; !status && column < columns; column++) {
        count128 sum = 0;
        for (uint64_t row = 0; row < spread.rows; row++) {
            const mp_limb_t *limbs = row_count_at(&spread, row, first + column);
            sum += (count128)(spread.limbs_each > 1 ? limbs[1] : 0) << 64 | limbs[0];
        }
        for (uint32_t limb = 0; limb < spread.limbs_each; limb++) {
            row_count_at(counts, 0, column)[limb] = (mp_limb_t)(sum >> 64 * limb);
        }
    }
    row_counts_free(&spread);
    return status;
}

gmine_status count_temporal(const running_job *job, const temporal_request *request, mining_strategy strategy,
                            row_counts *counts)
{
    const gmine_graph *graph = job->graph;
    const event_pattern *pattern = &request->pattern;
    bool by_formula = strategy == STRATEGY_FORMULA;
    temporal_run run = {graph, request, most_events_in_span(graph, request->rules),
                        .take = by_formula ? count_motifs_of_period : match_in_period};
    if (!request->by_vertex) {
        run.step.spread_rows = ON_GPU(graph) ? SPREAD_ROWS_ON_GPU : context_threads(graph->context);
    }
    /* A search adds under 2^30 at each move, so it cannot fill two words in any time that it could take. */
    double later_events = by_formula ? 2 : pattern->event_count - 1;
    double bits = log2((double)graph->events.ticks.count + 1) + later_events * log2((double)run.in_span + 1);
    uint32_t roles = request->by_vertex ? pattern->role_count : 1;
    RETURN_IF_FAILED(row_counts_create(graph->context,
                                       request->by_vertex ? graph->facts.vertex_count : run.step.spread_rows,
                                       by_formula ? MOTIF_COUNT : roles, bits < 63 ? 64 : 128, counts));
    RETURN_IF_FAILED(row_counts_collect(graph, job->work, take_periods, &run, counts));
    if (by_formula && pattern->event_count) {
        RETURN_IF_FAILED(sum_rows(graph->context, counts,
                                  motif_of(pattern->arcs[0], pattern->arcs[1], pattern->arcs[2]), 1));
    } else if (!request->by_vertex) {
        RETURN_IF_FAILED(sum_rows(graph->context, counts, 0, counts->columns));
    }
    return allreduce_row_counts(job->work, counts);
}

/* Gives the number that these tasks would list, or any number above the capacity. */
static gmine_status try_listing(temporal_run *run, work_unit work, uint64_t task_count, uint64_t *found)
{
    temporal_step *step = &run->step;
    step->listed_capacity = min_u64(ROWS_LISTED_AT_ONCE, run->rows_wanted);
    RETURN_IF_FAILED(job_clear(run->graph, step->index.counter, sizeof *found));
    RETURN_IF_FAILED(run_temporal_step(run->graph, step, MATCH_EVENTS, task_count, work));
    RETURN_IF_FAILED(job_to_host(run->graph, found, step->index.counter, sizeof *found));
    *found -= step->skipped;
    return GMINE_OK;
}

/* Tasks whose rows overflow are tried again, fewer at a time. A single task finds its rows in a fixed order,
 * so it can skip those that it has listed. */
static gmine_status list_in_period(void *state, work_unit work, period events)
{
    temporal_run *run = state;
    temporal_step *step = &run->step;
    uint64_t task_count = 0;
    RETURN_IF_FAILED(number_tasks(run, work, events, &task_count));
    for (uint64_t at_once = FIRST_LISTED_TASKS; step->first_task < task_count;) {
        uint64_t tasks = min_u64(at_once, task_count - step->first_task);
        uint64_t found = 0;
        RETURN_IF_FAILED(try_listing(
            run, work_step(work, (double)step->first_task, (double)step->first_task, (double)task_count),
            tasks, &found));
        bool overflows = found > step->listed_capacity;
        at_once = overflows ? divide_up(tasks, 4) : tasks << (2 * found < step->listed_capacity);
        if (overflows && tasks > 1 && step->listed_capacity < run->rows_wanted) {
            continue;
        }
        found = min_u64(found, step->listed_capacity);
        RETURN_IF_FAILED(job_to_host(run->graph, run->rows, step->listed,
                                     found * step->pattern.event_count * sizeof *run->rows));
        RETURN_IF_FAILED(found ? run->consumer.take(run->consumer.state, events.first, run->rows, found)
                               : GMINE_OK);
        if (!(run->rows_wanted -= found)) {
            return GMINE_CANCELLED;
        }
        step->skipped = overflows ? step->skipped + found : 0;
        step->first_task += overflows ? 0 : tasks;
    }
    return GMINE_OK;
}

gmine_status list_temporal(const running_job *job, const temporal_request *request,
                           instance_consumer consumer)
{
    temporal_run run = {job->graph,
                        request,
                        most_events_in_span(job->graph, request->rules),
                        .take = list_in_period,
                        .consumer = consumer,
                        .rows_wanted = consumer.limit ? consumer.limit : UINT64_MAX};
    uint64_t cells = min_u64(ROWS_LISTED_AT_ONCE, run.rows_wanted) * request->pattern.event_count;
    job_memory memory = {.graph = job->graph};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(job->work.context, run.rows, cells));
    TRY(job_memory_reserve(&memory, JOB_ARRAY(run.step.listed, cells)));
    status = take_periods(&run, job->work, (result_sink){0});
done:
    job_memory_free(&memory);
    host_free(run.rows);
    return run.rows_wanted ? status : GMINE_OK;
}
