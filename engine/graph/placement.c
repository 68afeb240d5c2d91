#include "engine/graph/placement.h"

#include "engine/graph/back_ends.h"
#include "engine/graph/memory/graph_image.h"
#include "engine/graph/memory/job_memory.h"
#include "engine/graph/pieces/build_in_pieces.h"
#include "engine/runtime/device_choice.h"
#include "engine/runtime/forking.h"
#include "engine/runtime/host_memory.h"
#include "prims/timer.h"

static void free_host_csr(const gmine_graph *graph)
{
    csr_view lists = graph->placement->host;
    graph->placement->host = (csr_view){0};
    if (graph->image) {
        graph_image_drop_from(graph->image, lists.offsets);
    } else {
        host_lists_free(&lists);
    }
}

/* `pages` may be NULL. */
static gmine_status give_lists_to_gpu(const gmine_graph *graph, work_unit work, const page_choice *pages)
{
    work.deadline = 0;
    RETURN_IF_FAILED(GMINE_HAS_CUDA ? cuda_upload_lists(graph, work, pages) : GMINE_OK);
    free_host_csr(graph);
    return GMINE_OK;
}

/* After a failure the graph is still on the host. */
static gmine_status move_to_gpu(const gmine_graph *graph, work_unit work)
{
    bool will_stream = false;
    gmine_status status = GMINE_OK;
    TRY(GMINE_HAS_CUDA && !ON_GPU(graph) ? cuda_attach_graph(graph) : GMINE_OK);
    TRY(GMINE_HAS_CUDA ? cuda_choose_mode(graph, &will_stream) : GMINE_OK);
    TRY(will_stream ? GMINE_OK : give_lists_to_gpu(graph, work, NULL));
done:
    if (status != GMINE_OK && ON_GPU(graph)) {
        cuda_free_graph(graph->placement->cuda);
        graph->placement->cuda = NULL;
    }
    return status;
}

typedef struct {
    double seconds;
    uint64_t bus_bytes;
} cost_so_far;

static cost_so_far cost_now(const gmine_context *context)
{
    return (cost_so_far){seconds_now(), context->bus_bytes};
}

static gmine_status count_as_building(const gmine_graph *graph, cost_so_far before, gmine_status status)
{
    graph->placement->build_seconds += seconds_now() - before.seconds;
    graph->placement->build_bus_bytes += graph->context->bus_bytes - before.bus_bytes;
    return status;
}

static gmine_status fetch_rows(const gmine_graph *model, edge_list *edges)
{
    const packed_edge *lent = edges->blocks->rows;
    edges->rows_are_lent = edges->rows_are_on_gpu = false;
    RETURN_IF_FAILED(HOST_ALLOCATE(model->context, edges->blocks->rows, edges->blocks->count));
    return job_to_host(model, edges->blocks->rows, lent, edges->blocks->count * sizeof *lent);
}

static gmine_status build(const gmine_graph *model, gmine_graph *graph, edge_list *edges, work_unit work)
{
    bool is_lent_by_gpu = model && edges->rows_are_on_gpu;
    bool has_gpu = is_lent_by_gpu;
    RETURN_IF_FAILED(has_gpu ? GMINE_OK
                             : start_gpu_if_wanted(graph->context, &graph->placement->settings,
                                                   time_for((double)graph->facts.rows, time_per_loaded_row),
                                                   &has_gpu));
    RETURN_IF_FAILED(GMINE_HAS_CUDA && has_gpu ? cuda_attach_graph(graph) : GMINE_OK);
    if (ON_GPU(graph) && !graph->context->forced_parts && cuda_can_build_at_once(graph, edges)) {
        return cuda_build_graph(graph, edges, work);
    }
    RETURN_IF_FAILED(is_lent_by_gpu ? fetch_rows(model, edges) : GMINE_OK);
    RETURN_IF_FAILED((keys_in_a_piece(graph, edges) ? build_in_pieces : cpu_build_graph)(graph, edges, work));
    edge_list_free_rows(edges);
    return has_gpu ? move_to_gpu(graph, work) : GMINE_OK;
}

/* A symmetric file's row is two arcs, but one row. */
static uint64_t repeated_rows(const graph_facts *facts, bool symmetric)
{
    return facts->rows - facts->self_loops -
           (facts->directed && !symmetric ? facts->arc_count : facts->edge_count);
}

/* `model` is NULL for a user's graph. */
static gmine_status create(const gmine_graph *model, work_unit work, edge_list *edges, bool directed,
                           gmine_graph **graph)
{
    cost_so_far before = cost_now(work.context);
    gmine_graph *created = NULL;
    labelled_rows labelled = {0};
    gmine_status status = GMINE_OK;
    *graph = NULL;
    TRY(graph_allocate(work.context, &created));
    if (model) {
        created->placement->settings = model->placement->settings;
        created->is_internal = true;
    }
    created->facts =
        (graph_facts){.rows = edge_list_rows(edges), .directed = directed, .label_count = edges->label_count};
    created->ids = edges->ids;
    created->collection = edges->collection;
    edges->collection = (graph_collection){0};
    created->label_names = edges->label_names;
    created->edge_labels =
        (edge_label_table){.count = edges->edge_label_count, .names = edges->edge_label_names};
    edges->ids = edges->label_names = edges->edge_label_names = (name_table){0};
    TRY(labelled_rows_copy(work.context, edges, &labelled));
    TRY(edges->times ? order_events(work.context, edges, &created->events) : GMINE_OK);
    uint32_t slot_count = edges->slot_count;
    TRY(build(model, created, edges, work));
    created->facts.repeats = repeated_rows(&created->facts, edges->symmetric);
    edge_list_free(edges);
    TRY(created->edge_labels.count ? attach_edge_labels(created, &labelled) : GMINE_OK);
    TRY(created->events.kind ? renumber_event_ends(created, slot_count) : GMINE_OK);
    status = count_as_building(created, before, GMINE_OK);
    *graph = created;
    created = NULL;
done:
    labelled_rows_free(&labelled);
    edge_list_free(edges);
    graph_free(created);
    return status;
}

gmine_status graph_create(gmine_context *context, edge_list *edges, bool directed, gmine_graph **graph)
{
    return create(NULL, whole_work(context), edges, directed, graph);
}

gmine_status graph_create_internal(const gmine_graph *model, work_unit work, edge_list *edges, bool directed,
                                   gmine_graph **graph)
{
    return create(model, work, edges, directed, graph);
}

gmine_status graph_place(const gmine_graph *graph, time_estimate time, work_unit work)
{
    if (ON_GPU(graph)) {
        return require_reachable_gpu(graph->context);
    }
    cost_so_far before = cost_now(graph->context);
    bool moves = false;
    RETURN_IF_FAILED(start_gpu_if_wanted(graph->context, &graph->placement->settings, time, &moves));
    return moves ? count_as_building(graph, before, move_to_gpu(graph, work)) : GMINE_OK;
}

gmine_status graph_make_whole(const gmine_graph *graph, work_unit work)
{
    if (!ON_GPU(graph)) {
        return graph_image_charge_in_full(graph->image);
    }
    if (!lists_are_on_host(graph)) {
        return GMINE_OK;
    }
    cost_so_far before = cost_now(graph->context);
    return count_as_building(graph, before, give_lists_to_gpu(graph, work_step(work, 0, 0, 1), NULL));
}

gmine_status graph_place_hot_pages(const gmine_graph *graph, work_unit work, path_sampler follow,
                                   const void *job)
{
    if (!ON_GPU(graph) || !lists_are_on_host(graph) || !graph->facts.edge_count) {
        return GMINE_OK;
    }
    cuda_graph_state state = cuda_state_of(graph);
    /* With fewer, arrays smaller than a page are better placed whole. */
    if (!state.page_bytes || state.bytes_for_lists / state.page_bytes < CSR_ARRAYS) {
        return GMINE_OK;
    }
    page_choice pages = {.page_bytes = state.page_bytes};
    gmine_status status = GMINE_OK;
    work = work_step(work, 0, 0, 1);
    work.deadline = 0;
    TRY(choose_hot_pages(graph, work, follow, job, state.bytes_for_lists / state.page_bytes, &pages));
    cost_so_far before = cost_now(graph->context);
    TRY(count_as_building(graph, before, give_lists_to_gpu(graph, work, &pages)));
done:
    host_free(pages.is_hot);
    return status;
}

void graph_free(gmine_graph *graph)
{
    if (!graph) {
        return;
    }
    if (ON_GPU(graph) && !cuda_is_inherited()) {
        cuda_free_graph(graph->placement->cuda);
    }
    if (!graph->image) {
        free_host_csr(graph);
        host_free(graph->labels);
        host_free(graph->slots);
        name_table_free(&graph->ids);
        collection_free(&graph->collection);
        name_table_free(&graph->label_names);
        edge_label_table_free(&graph->edge_labels);
        event_table_free(&graph->events);
    }
    graph_image_free(graph->image);
    host_free(graph->facts.degree_runs);
    host_free(graph);
}

void graph_start_clock(const gmine_graph *graph)
{
    graph->context->job_epoch = seconds_now() - graph->load_seconds - graph->placement->build_seconds;
}

run_report graph_report(const gmine_graph *graph)
{
    run_report report = {
        .device = "cpu",
        .memory_mode = "host",
        .peak_host_bytes = graph->context->peak_host_bytes,
        .load_seconds = graph->load_seconds,
        .build_seconds = graph->placement->build_seconds,
        .build_bus_bytes = graph->placement->build_bus_bytes,
    };
    if (ON_GPU(graph)) {
        cuda_graph_state state = cuda_state_of(graph);
        (void)snprintf(report.device, sizeof report.device, "cuda:%d",
                       graph->placement->settings.device_index);
        report.memory_mode = memory_mode_names[state.mode];
        report.peak_device_bytes = state.peak_bytes;
    }
    return report;
}
