#include "engine/graph/placement.h"

#include "engine/graph/back_ends.h"
#include "engine/graph/graph_image.h"
#include "engine/graph/job_memory.h"
#include "engine/runtime/device_choice.h"
#include "engine/runtime/forking.h"
#include "engine/runtime/host_memory.h"
#include "prims/timer.h"

/* Starting CUDA takes about this long, so shorter work stays on the CPU. */
static const double cuda_start_seconds = 0.3;
static const double core_seconds_per_row = 5e-7;
static const double bytes_per_row = 14;
static const double cores_per_gpu = 500;

static bool asks_for_gpu(const context_settings *settings)
{
    return settings->device == DEVICE_CUDA ||
           (settings->device == DEVICE_AUTO && settings->mode != MEMORY_AUTO);
}

static bool wants_gpu(const gmine_context *context, const context_settings *settings, double core_seconds)
{
    return asks_for_gpu(settings) ||
           (settings->device == DEVICE_AUTO && core_seconds / context_threads(context) > cuda_start_seconds);
}

static const char lost_in_fork[] =
    "this process was forked after CUDA had started, and CUDA does not survive "
    "that; start workers with spawn or exec, or set device to cpu in the parent";

/* `start` is one of the back end's two ways to start a GPU. */
static gmine_status start_gpu(gmine_context *context, int index, gmine_status (*start)(gmine_context *, int))
{
    if (cuda_is_inherited()) {
        return SET_ERROR(context, GMINE_ERROR_DEVICE, "no GPU: %s", lost_in_fork);
    }
    RETURN_IF_FAILED(start(context, index));
    remember_cuda_start();
    return GMINE_OK;
}

static gmine_status require_reachable(const gmine_graph *graph)
{
    return graph->cuda && cuda_is_inherited()
               ? SET_ERROR(graph->context, GMINE_ERROR_DEVICE, "the graph is on a GPU, but %s", lost_in_fork)
               : GMINE_OK;
}

gmine_status placement_prepare(gmine_context *context, uint64_t input_bytes)
{
    const context_settings *settings = &context->settings;
    if (!wants_gpu(context, settings, (double)input_bytes / bytes_per_row * core_seconds_per_row)) {
        return GMINE_OK;
    }
    gmine_status status = start_gpu(context, settings->device_index, cuda_begin_start);
    return settings->device == DEVICE_CUDA ? status : GMINE_OK;
}

/* Without a GPU, `device: auto` settles on the CPU for the life of the graph. */
static gmine_status start_gpu_if_wanted(gmine_graph *graph, double core_seconds, bool *started)
{
    gmine_context *context = graph->context;
    context_settings *settings = &graph->settings;
    *started = false;
    if (!wants_gpu(context, settings, core_seconds)) {
        return GMINE_OK;
    }
    gmine_status status = start_gpu(context, settings->device_index, cuda_start);
    *started = status == GMINE_OK;
    if (status != GMINE_ERROR_DEVICE || settings->device == DEVICE_CUDA) {
        return status;
    }
    if (asks_for_gpu(settings)) {
        context_tell(context, GMINE_NOTE, "running on the CPU, where memory mode %s does not apply (%s)",
                     memory_mode_names[settings->mode], context->error);
    }
    settings->device = DEVICE_CPU;
    return GMINE_OK;
}

/* Keeps the slots and labels, which turn ranks back into the user's words. */
static void free_host_lists(gmine_graph *graph)
{
    csr_view lists = graph->host;
    graph->host = (csr_view){.labels = lists.labels, .slots = lists.slots};
    if (graph->image) {
        graph_image_drop_from(graph->image, lists.offsets);
    } else {
        host_lists_free(&lists);
    }
}

static gmine_status move_to_gpu(gmine_graph *graph)
{
    RETURN_IF_FAILED(cuda_upload_graph(graph));
    free_host_lists(graph);
    return GMINE_OK;
}

static gmine_status build(gmine_graph *graph, edge_list *edges)
{
    bool on_gpu = false;
    RETURN_IF_FAILED(start_gpu_if_wanted(graph, (double)graph->facts.rows * core_seconds_per_row, &on_gpu));
    RETURN_IF_FAILED(on_gpu ? cuda_build_graph(graph, edges) : GMINE_OK);
    if (graph->cuda) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(cpu_build_graph(graph, edges));
    edge_list_free_rows(edges);
    return on_gpu ? move_to_gpu(graph) : GMINE_OK;
}

/* A symmetric file's row is two arcs, but one row. */
static uint64_t repeated_rows(const graph_facts *facts, bool symmetric)
{
    return facts->rows - facts->self_loops -
           (facts->directed && !symmetric ? facts->arc_count : facts->edge_count);
}

gmine_status graph_create(gmine_context *context, edge_list *edges, bool directed, gmine_graph **graph)
{
    double start = seconds_now();
    gmine_graph *created = NULL;
    gmine_status status = GMINE_OK;
    *graph = NULL;
    TRY(HOST_ALLOCATE(context, created, 1));
    *created = (gmine_graph){
        .context = context,
        .settings = context->settings,
        .facts = {.rows = edge_list_rows(edges), .directed = directed, .label_count = edges->label_count},
        .ids = edges->ids,
        .label_names = edges->label_names,
    };
    edges->ids = edges->label_names = (name_table){0};
    TRY(build(created, edges));
    created->facts.repeats = repeated_rows(&created->facts, edges->symmetric);
    edge_list_free(edges);
    created->build_seconds = seconds_now() - start;
    *graph = created;
    created = NULL;
done:
    edge_list_free(edges);
    graph_free(created);
    return status;
}

gmine_status graph_place(gmine_graph *graph)
{
    double start = seconds_now();
    bool on_gpu = false;
    graph->settings = graph->context->settings;
    RETURN_IF_FAILED(start_gpu_if_wanted(graph, 0, &on_gpu));
    RETURN_IF_FAILED(on_gpu ? move_to_gpu(graph) : GMINE_OK);
    graph->build_seconds = seconds_now() - start;
    return GMINE_OK;
}

void graph_free(gmine_graph *graph)
{
    if (!graph) {
        return;
    }
    if (!cuda_is_inherited()) {
        cuda_free_graph(graph->cuda);
    }
    if (!graph->image) {
        free_host_lists(graph);
        host_free(graph->host.labels);
        host_free(graph->host.slots);
        name_table_free(&graph->ids);
        name_table_free(&graph->label_names);
    }
    graph_image_free(graph->image);
    host_free(graph->facts.degree_runs);
    host_free(graph);
}

run_report graph_report(const gmine_graph *graph)
{
    run_report report = {
        .device = "cpu",
        .memory_mode = "host",
        .peak_host_bytes = graph->context->peak_host_bytes,
        .load_seconds = graph->load_seconds,
        .build_seconds = graph->build_seconds,
    };
    if (graph->cuda) {
        cuda_graph_state state = cuda_state_of(graph->cuda);
        (void)snprintf(report.device, sizeof report.device, "cuda:%d", graph->settings.device_index);
        report.memory_mode = memory_mode_names[state.mode];
        report.peak_device_bytes = state.peak_bytes;
    }
    return report;
}

gmine_status job_begin(gmine_graph *graph, double core_seconds, running_job *job)
{
    *job = (running_job){graph, &cpu_backend, seconds_now()};
    RETURN_IF_FAILED(require_reachable(graph));
    return job_reconsider(job, core_seconds);
}

gmine_status job_reconsider(running_job *job, double core_seconds)
{
    gmine_graph *graph = job->graph;
    double start = seconds_now();
    bool moves = false;
    RETURN_IF_FAILED(graph->cuda ? GMINE_OK : start_gpu_if_wanted(graph, core_seconds, &moves));
    if (moves) {
        RETURN_IF_FAILED(move_to_gpu(graph));
        double seconds = seconds_now() - start;
        graph->build_seconds += seconds;
        job->start_time += seconds;
    }
    job->operators = graph->cuda ? cuda_state_of(graph->cuda).operators : &cpu_backend;
    return GMINE_OK;
}

double job_seconds_at_rate(const running_job *job, double items, double seconds_each)
{
    return items * seconds_each / (job->graph->cuda ? 1 : context_threads(job->graph->context));
}

double job_seconds(const running_job *job, double core_seconds)
{
    return job_seconds_at_rate(job, core_seconds, job->graph->cuda ? 1 / cores_per_gpu : 1);
}

void job_announce(const running_job *job, double seconds, const char *advice)
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{365.25 * 86400, "years"}, {86400, "days"}, {3600, "hours"}, {60, "minutes"}};
    seconds /= max_u32(1, job->graph->context->share.count);
    for (size_t i = 0; i < ARRAY_LENGTH(units); i++) {
        if (seconds >= 2 * units[i].seconds) {
            context_tell(job->graph->context, seconds >= 3600 ? GMINE_WARNING : GMINE_NOTE,
                         "this job will take roughly %.0f %s on the %s%s%s", seconds / units[i].seconds,
                         units[i].name, job->graph->cuda ? "GPU" : "CPU", *advice ? "; " : "", advice);
            return;
        }
    }
}

run_report job_report(const running_job *job, mining_strategy strategy)
{
    run_report report = graph_report(job->graph);
    report.strategy = strategy_names[strategy];
    report.mine_seconds = seconds_now() - job->start_time;
    return report;
}

int placement_list_devices(device_description *devices, int capacity, char why_none[MESSAGE_SIZE])
{
    if (cuda_is_inherited()) {
        (void)snprintf(why_none, MESSAGE_SIZE, "%s", lost_in_fork);
        return 0;
    }
    int count = cuda_list_devices(devices, capacity, why_none);
    if (count) {
        remember_cuda_start();
    }
    return count;
}
