/* Listing by a plan. A task is one root. */
#include <string.h>

#include "engine/match/cpu/backtracking.h"
#include "engine/runtime/cpu/listing_threads.h"
#include "engine/runtime/host_memory.h"

enum { BUFFER_ROWS = 2048, ROOTS_PER_THREAD = 8 };

typedef struct {
    gmine_context *context;
    const match_plan *plan;
    plan_inputs in;
    uint64_t rows_at_once;
} match_listing;

typedef struct {
    row_buffer *buffer;
    uint64_t rows_at_once;
} thread_rows;

static void on_poll(backtracker *search)
{
    search->stopped |= row_buffer_poll(((thread_rows *)search->sink)->buffer);
}

static void on_match(backtracker *search, count128 weight)
{
    (void)weight;
    const thread_rows *own = search->sink;
    size_t width = search->match.plan->step_count;
    memcpy(own->buffer->rows + own->buffer->count * width, search->cells, width * sizeof *search->cells);
    if (++own->buffer->count == own->rows_at_once) {
        search->stopped |= row_buffer_empty(own->buffer);
    }
}

static gmine_status search_roots(row_buffer *buffer, void *state)
{
    const match_listing *job = state;
    thread_rows own = {buffer, job->rows_at_once};
    backtracker search = {0};
    RETURN_IF_FAILED(backtracker_start(job->context, &job->in, buffer->claim, &search));
    search.on_match = on_match;
    search.on_poll = on_poll;
    search.sink = &own;
    for (uint64_t root = 0; !search.stopped && next_task(buffer->claim, &root);) {
        search_from_root(&search, job->plan, (uint32_t)root);
    }
    host_free(search.match.stored);
    return GMINE_OK;
}

gmine_status cpu_list_matches(const gmine_graph *graph, const plan_batch *batch, work_unit work,
                              result_sink sink)
{
    match_listing job = {.context = graph->context,
                         .plan = batch->plans,
                         .rows_at_once = min_u64(BUFFER_ROWS, sink.embeddings_wanted)};
    listing_tasks tasks = {graph->facts.vertex_count, ROOTS_PER_THREAD,
                           job.rows_at_once * job.plan->step_count, search_roots, &job};
    gmine_status status = GMINE_OK;
    TRY(plan_inputs_prepare(graph, batch, work, &job.in));
    TRY(run_listing(work, &tasks, sink));
done:
    host_free(job.in.hubs.bits);
    return status;
}
