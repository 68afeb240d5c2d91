#include "engine/null/null_graphs.h"

#include <math.h>

#include "engine/graph/memory/job_memory.h"
#include "engine/runtime/cluster/communicator.h"

/* With its share of building the graph and of a job on it. */
enum { BYTES_PER_UNITED_ITEM = 512, MOST_UNITED_ITEMS = 1 << 24 };

typedef struct {
    const gmine_graph *graph;
    drawing_plan plan;
    null_graph_sink sink;
    bool is_on_gpu;
    uint64_t at_once;
    job_memory memory;
    uint64_t *host_words; /* The count of changes, and then rows. */
} drawing;

time_estimate drawing_time(const null_model *model, uint64_t samples)
{
    double steps = (double)(model->kind == NULL_EDGES ? links_of_model(model) : steps_of_chain(model));
    time_estimate time = time_for(steps * (double)samples, time_per_swap);
    time.on_gpu = fmax(time.on_gpu, steps * seconds_per_swap_of_a_block);
    return time;
}

/* A GPU draws all that fit, and the CPU enough to keep every thread busy for a moment. */
static gmine_status size_rounds(drawing *d, work_unit work, uint64_t samples)
{
    const null_model *model = &d->plan.model;
    uint64_t row_bytes = (rows_of_model(model) + 1) * sizeof(packed_edge);
    uint64_t bytes_each = row_bytes + link_set_words(links_of_model(model)) * sizeof(uint64_t);
    uint64_t for_a_moment = 1 + (uint64_t)fmin(255, 0.01 / drawing_time(model, 1).on_one_core);
    d->is_on_gpu = ON_GPU(d->graph) && 4 * bytes_each <= job_bytes_left(d->graph);
    d->at_once = d->is_on_gpu ? job_bytes_left(d->graph) / 8 / row_bytes
                              : min_u64(host_bytes_left(work.context) / 2 / bytes_each,
                                        context_threads(work.context) * for_a_moment);
    d->at_once = max_u64(1, min_u64(d->at_once, divide_up(samples, d->plan.stride)));
    uint64_t items = min_u64(MOST_UNITED_ITEMS, job_bytes_left(d->graph) / BYTES_PER_UNITED_ITEM);
    d->plan.together = min_u64(min_u64(d->at_once, d->sink.most_together),
                               items / (rows_of_model(model) + model->vertex_count + 1));
    d->plan.together = max_u64(1, d->plan.together);
    RETURN_IF_FAILED(allreduce_min(work, &d->at_once));
    return allreduce_min(work, &d->plan.together);
}

static gmine_status take_memory(drawing *d, work_unit work)
{
    drawing_plan *plan = &d->plan;
    null_model *model = &plan->model;
    uint64_t graphs_on_host = d->is_on_gpu ? d->sink.reads_rows * plan->together : d->at_once;
    RETURN_IF_FAILED(HOST_ALLOCATE(work.context, d->host_words, 1 + graphs_on_host * rows_of_model(model)));
    plan->changes = d->host_words;
    plan->rows = d->host_words + 1;
    if (!d->is_on_gpu) {
        return GMINE_OK;
    }
    const job_array arrays[] = {JOB_ARRAY(plan->changes, 1), JOB_ARRAY(model->links, model->count),
                                JOB_ARRAY(model->group_starts, model->group_count + 1),
                                JOB_ARRAY(model->classes, model->vertex_count)};
    for (size_t i = 0; i < ARRAY_LENGTH(arrays) - !model->classes; i++) {
        RETURN_IF_FAILED(job_memory_mirror(&d->memory, work, arrays[i], false));
    }
    return job_memory_reserve(&d->memory, JOB_ARRAY(plan->rows, d->at_once * rows_of_model(model) + 1));
}

/* Of `count` graphs of the round, from `first` on. */
static gmine_status list_edges(const drawing *d, uint64_t first, uint64_t count, edge_list *edges)
{
    gmine_context *context = d->graph->context;
    const null_model *model = &d->plan.model;
    edge_block rows = {.rows = d->plan.rows + first * rows_of_model(model),
                       .count = count * rows_of_model(model)};
    *edges = (edge_list){.slot_count = (uint32_t)count * model->vertex_count,
                         .every_slot_is_a_vertex = true,
                         .rows_are_lent = true,
                         .rows_are_on_gpu = d->is_on_gpu && !d->sink.reads_rows};
    if (d->is_on_gpu && d->sink.reads_rows) {
        RETURN_IF_FAILED(job_to_host(d->graph, d->host_words + 1, rows.rows, rows.count * sizeof *rows.rows));
        rows.rows = d->host_words + 1;
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(context, edges->blocks, 1));
    edges->blocks[edges->block_count++] = rows;
    if (count > 1) {
        edges->collection.count = (uint32_t)count;
        RETURN_IF_FAILED(HOST_ALLOCATE(context, edges->collection.first_slots, count + 1));
        for (uint64_t i = 0; i <= count; i++) {
            edges->collection.first_slots[i] = i * model->vertex_count;
        }
    }
    return GMINE_OK;
}

/* The samples from `first` on, which all ranks have between them. */
static gmine_status draw_round(drawing *d, work_unit work, uint64_t first, uint64_t count)
{
    drawing_plan *plan = &d->plan;
    plan->first_sample = first + work.roots.index;
    plan->count = divide_up(count - min_u64(count, work.roots.index), plan->stride);
    RETURN_IF_FAILED((GMINE_HAS_CUDA && d->is_on_gpu ? cuda_draw_graphs : cpu_draw_graphs)(
        d->graph, plan, work_step(work, 0, 0, 1)));
    gmine_status status = GMINE_OK;
    for (uint64_t i = 0; status == GMINE_OK && i * plan->stride < count; i += plan->together) {
        uint64_t own = min_u64(plan->together, plan->count - min_u64(plan->count, i));
        uint64_t done = i * plan->stride;
        edge_list edges = {0};
        sample_batch batch = {first + done, min_u64(plan->together * plan->stride, count - done),
                              own ? &edges : NULL};
        status = own ? list_edges(d, i, own, &edges) : GMINE_OK;
        status = status ? status
                        : d->sink.take(d->sink.state,
                                       work_step(work, (double)done, (double)done, (double)count), batch);
        edge_list_free(&edges);
    }
    return status;
}

/* With less than one swap for each edge, a good part of the edges have never moved. */
static gmine_status warn_if_stuck(const drawing *d, work_unit work, uint64_t samples)
{
    const null_model *model = &d->plan.model;
    uint64_t *changes = d->host_words;
    RETURN_IF_FAILED(d->is_on_gpu ? job_to_host(d->graph, changes, d->plan.changes, sizeof *changes)
                                  : GMINE_OK);
    RETURN_IF_FAILED(allreduce_words(work, changes, 1));
    double each = (double)*changes / (double)samples;
    if (model->kind != NULL_EDGES && each < (double)model->count) {
        context_tell(work.context, GMINE_WARNING,
                     "the random graphs hardly differ from the graph: only %.0f of %.0f attempts at a swap "
                     "succeeded in each. Few other graphs may fit this null model, so the scores say little",
                     each, (double)steps_of_chain(model));
    }
    return GMINE_OK;
}

gmine_status for_each_null_graph(const gmine_graph *graph, const null_model *model, sample_range samples,
                                 work_unit work, null_graph_sink sink)
{
    drawing d = {.graph = graph,
                 .plan = {.model = *model, .seed = samples.seed, .stride = max_u32(1, work.roots.count)},
                 .sink = sink,
                 .memory.graph = graph};
    gmine_status status = GMINE_OK;
    work.stage = null_graph_stage;
    TRY(size_rounds(&d, work, samples.count));
    TRY(take_memory(&d, work_step(work, 0, 0, 1)));
    for (uint64_t taken = 0, count = 0; taken < samples.count; taken += count) {
        count = min_u64(d.at_once * d.plan.stride, samples.count - taken);
        TRY(draw_round(&d, work_step(work, (double)taken, (double)(taken + count), (double)samples.count),
                       samples.first + taken, count));
    }
    TRY(warn_if_stuck(&d, work, samples.count));
done:
    job_memory_free(&d.memory);
    host_free(d.host_words);
    return status;
}
