/* Counting by plans. A task is one root of one plan, or of all plans if they share the root's pair table. */
#include <math.h>

#include "engine/match/cpu/backtracking.h"
#include "engine/runtime/cost_model.h"
#include "engine/runtime/host_memory.h"

enum { TABLES_PER_THREAD = 256, MOST_HUBS = 1 << 14, MOST_TABLE_SLOTS = 1 << 27 };

typedef struct {
    work_unit work;
    const plan_batch *batch;
    plan_inputs in;
    uint64_t *table_starts;
    uint32_t largest_table;
    count_total *totals;
} counting_job;

scratch_budget cpu_match_budget(const gmine_graph *graph)
{
    uint64_t part = host_bytes_left(graph->context) / 8;
    uint64_t set_capacity = part / context_threads(graph->context) / MAX_STORED_SETS / sizeof(uint32_t);
    return (scratch_budget){
        .hub_count = (uint32_t)min_u64(MOST_HUBS, (uint64_t)sqrt(8 * (double)part)),
        .set_capacity = (uint32_t)min_u64(min_u32(MAX_SET_CAPACITY, graph->facts.max_degree), set_capacity),
        .table_slots = min_u64(MOST_TABLE_SLOTS, 2 * part / sizeof(pair_slot))};
}

static void fill_table(const plan_inputs *in, uint32_t owner, task_claim *claim)
{
    const csr_view *graph = &in->graph;
    pair_table table = pair_table_of(&in->tables, owner);
    for (uint32_t i = 0; i < table.size; i++) {
        table.slots[i] = empty_pair_slot();
    }
    for (uint64_t i = graph->offsets[owner]; i < graph->offsets[owner + 1] && !tasks_stopped(claim); i++) {
        uint32_t centre = graph->neighbours[i];
        for (uint64_t j = graph->offsets[centre]; j < graph->offsets[centre + 1]; j++) {
            pair_table_add(table, graph->vertex_count, graph->neighbours[j]);
        }
    }
}

static gmine_status size_worker(task_claim *claim, void *shared)
{
    counting_job *job = shared;
    partition owners = table_owners(job->batch, job->in.roots);
    for (uint64_t owner = 0; next_task(claim, &owner);) {
        job->table_starts[owner + 1] =
            partition_has(owners, (uint32_t)owner) ? pair_table_size(&job->in.graph, (uint32_t)owner) : 0;
    }
    return GMINE_OK;
}

static gmine_status table_worker(task_claim *claim, void *shared)
{
    for (uint64_t owner = 0; next_task(claim, &owner);) {
        fill_table(shared, (uint32_t)owner, claim);
    }
    return GMINE_OK;
}

static gmine_status prepare_tables(counting_job *job)
{
    const char *stage = "counting common neighbours";
    uint32_t vertices = job->in.graph.vertex_count;
    RETURN_IF_FAILED(HOST_ALLOCATE(job->work.context, job->table_starts, (uint64_t)vertices + 1));
    RETURN_IF_FAILED(run_tasks(job->work, stage, vertices, TABLES_PER_THREAD, size_worker, job));
    for (uint32_t owner = 0; owner < vertices; owner++) {
        job->largest_table = max_u32(job->largest_table, (uint32_t)job->table_starts[owner + 1]);
        job->table_starts[owner + 1] += job->table_starts[owner];
    }
    job->in.tables.starts = job->table_starts;
    if (job->batch->tables != TABLES_ALL) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(job->work.context, job->in.tables.slots, job->table_starts[vertices]));
    return run_tasks(job->work, stage, vertices, TABLES_PER_THREAD, table_worker, &job->in);
}

static uint64_t tasks_per_root(const plan_batch *batch)
{
    return batch->tables == TABLES_ROOT ? 1 : batch->plan_count;
}

static void credit_row(backtracker *search, count128 weight)
{
    credit_match(&search->in, search->sink, &search->match, weight);
}

static gmine_status root_worker(task_claim *claim, void *shared)
{
    counting_job *job = shared;
    const plan_batch *batch = job->batch;
    backtracker search = {0};
    pending_row pending = {0};
    pair_slot *own_table = NULL;
    count128 *sums = NULL;
    gmine_status status = GMINE_OK;
    TRY(backtracker_start(job->work.context, &job->in, claim, &search));
    search.on_match = job->in.rows.words ? credit_row : NULL;
    search.sink = &pending;
    TRY(HOST_ALLOCATE(job->work.context, sums, batch->plan_count));
    TRY(batch->tables == TABLES_ROOT ? HOST_ALLOCATE(job->work.context, own_table, job->largest_table)
                                     : GMINE_OK);
    for (uint64_t task = 0; !search.stopped && next_task(claim, &task);) {
        uint32_t root = (uint32_t)(task / tasks_per_root(batch));
        if (own_table && partition_has(job->in.roots, root)) {
            search.in.tables = (pair_tables){job->table_starts, own_table, job->table_starts[root]};
            fill_table(&search.in, root, claim);
        }
        for (uint64_t i = task % tasks_per_root(batch); i < batch->plan_count; i += tasks_per_root(batch)) {
            sums[i] = count_add(sums[i], search_from_root(&search, &batch->plans[i], root));
        }
    }
    if (job->in.rows.words) {
        flush_row(&job->in, &pending);
    }
    for (size_t i = 0; i < batch->plan_count; i++) {
        count_atomic_add(&job->totals[i], sums[i]);
    }
done:
    host_free(search.match.stored);
    host_free(own_table);
    host_free(sums);
    return status;
}

static gmine_status count(const gmine_graph *graph, const plan_batch *batch, work_unit work, result_sink sink)
{
    counting_job job = {.work = work, .batch = batch};
    gmine_status status = GMINE_OK;
    TRY(plan_inputs_prepare(graph, batch, work, &job.in));
    job.in.rows = sink.rows;
    TRY(batch->tables == TABLES_NONE ? GMINE_OK : prepare_tables(&job));
    TRY(HOST_ALLOCATE(work.context, job.totals, batch->plan_count));
    uint64_t tasks = graph->facts.vertex_count * tasks_per_root(batch);
    double threads_worth_starting = 1 + plan_batch_cost(batch) / cost_worth_a_thread;
    TRY(run_tasks(work, "matching", tasks, 1 + (uint64_t)((double)tasks / threads_worth_starting),
                  root_worker, &job));
    sink_take_totals(sink, job.totals, batch->plan_count);
done:
    host_free(job.in.hubs.bits);
    host_free(job.in.tables.slots);
    host_free(job.table_starts);
    host_free(job.totals);
    return status;
}

gmine_status cpu_run_plans(const gmine_graph *graph, const plan_batch *plan, work_unit work, result_sink sink)
{
    return (sink.take_embeddings ? cpu_list_matches : count)(graph, plan, work, sink);
}
