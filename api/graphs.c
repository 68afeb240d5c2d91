/* Graphs from files and from arrays. */
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/arguments.h"
#include "api/options/options.h"
#include "engine/graph/placement.h"
#include "engine/runtime/device_choice.h"
#include "prims/timer.h"

/* A load between its start and the built graph. */
typedef struct {
    option_values values;
    edge_list edges;
    double start_time;
} loading;

static gmine_status start_loading(gmine_context *context, const char *const *options, double rows,
                                  loading *load)
{
    *load = (loading){.start_time = seconds_now()};
    RETURN_IF_FAILED(options_read(context, SCOPE_LOAD, options, &load->values));
    RETURN_IF_FAILED(refuse_if_cancelled(context));
    return prepare_device(context, rows);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void tell_summary(gmine_context *context, const char *source, const gmine_graph *graph)
{
    const graph_facts *facts = &graph->facts;
    char graphs[32] = "";
    if (is_collection(graph)) {
        (void)snprintf(graphs, sizeof graphs, "%" PRIu32 " graph%s, ", graph->collection.count,
                       plural(graph->collection.count));
    }
    if (graph->events.kind) {
        uint64_t events = graph->events.ticks.count;
        context_tell(context, GMINE_NOTE,
                     "%.800s: read %" PRIu64 " row%s: %" PRIu64 " event%s among %" PRIu32
                     " vertices; dropped %" PRIu64 " self-loop%s",
                     source, facts->rows, plural(facts->rows), events, plural(events), facts->vertex_count,
                     facts->self_loops, plural(facts->self_loops));
        return;
    }
    uint64_t links = facts->directed ? facts->arc_count : facts->edge_count;
    context_tell(context, GMINE_NOTE,
                 "%.800s: read %" PRIu64 " row%s: %s%" PRIu32 " %s, %" PRIu64 " %s%s; dropped %" PRIu64
                 " self-loop%s and %" PRIu64 " repeat%s",
                 source, facts->rows, plural(facts->rows), graphs, facts->vertex_count,
                 facts->vertex_count == 1 ? "vertex" : "vertices", links, facts->directed ? "arc" : "edge",
                 plural(links), facts->self_loops, plural(facts->self_loops), facts->repeats,
                 plural(facts->repeats));
}

static gmine_status finish_loading(gmine_context *context, const char *source, loading *load,
                                   gmine_graph **graph)
{
    double load_seconds = seconds_now() - load->start_time;
    RETURN_IF_FAILED(graph_create(context, &load->edges, load->values.input.directed, graph));
    (*graph)->load_seconds = load_seconds;
    tell_summary(context, source, *graph);
    return GMINE_OK;
}

gmine_status gmine_graph_load(gmine_context *context, const char *path, const char *const *options,
                              gmine_graph **graph)
{
    CLEAR_OUT(graph);
    REQUIRE(context, graph);
    REQUIRE(context, path);
    bool piped = !strcmp(path, "-");
    struct stat file;
    bool sized = !(piped ? fstat(STDIN_FILENO, &file) : stat(path, &file)) && S_ISREG(file.st_mode);
    const char *source = piped ? "standard input" : path;
    loading load;
    gmine_graph *stored = NULL;
    gmine_status status = GMINE_OK;
    TRY(start_loading(context, options, sized ? (double)file.st_size / text_bytes_per_row : 0, &load));
    TRY(read_any_graph(context, path, &load.values.input, &load.edges, &stored));
    if (stored) {
        stored->load_seconds = seconds_now() - load.start_time;
        TRY(graph_place(stored, no_time, whole_work(context)));
        tell_summary(context, source, stored);
        *graph = stored;
        stored = NULL;
    } else {
        TRY(finish_loading(context, source, &load, graph));
    }
done:
    graph_free(stored);
    return context_end_call(context, status);
}

gmine_status gmine_graph_from_edges(gmine_context *context, const uint64_t *ends, uint64_t edge_count,
                                    uint64_t vertex_count, const char *const *options, gmine_graph **graph)
{
    CLEAR_OUT(graph);
    REQUIRE(context, graph);
    loading load;
    gmine_status status = GMINE_OK;
    TRY(start_loading(context, options, (double)edge_count, &load));
    TRY(read_edge_array(context, ends, edge_count, vertex_count, &load.values.input, &load.edges));
    TRY(finish_loading(context, "edge array", &load, graph));
done:
    return context_end_call(context, status);
}

static gmine_status from_names(gmine_context *context, const uint64_t *ends, uint64_t edge_count,
                               given_names names, const char *const *options, gmine_graph **graph)
{
    CLEAR_OUT(graph);
    REQUIRE(context, graph);
    loading load;
    gmine_status status = GMINE_OK;
    TRY(start_loading(context, options, (double)edge_count, &load));
    TRY(read_named_edges(context, ends, edge_count, names, &load.values.input, &load.edges));
    TRY(finish_loading(context, "edge array", &load, graph));
done:
    return context_end_call(context, status);
}

gmine_status gmine_graph_from_named_edges(gmine_context *context, const uint64_t *ends, uint64_t edge_count,
                                          uint64_t vertex_count, const char *const *ids,
                                          const char *const *labels, const char *const *options,
                                          gmine_graph **graph)
{
    return gmine_graph_from_labelled_edges(context, ends, edge_count, vertex_count, ids, labels, NULL,
                                           options, graph);
}

gmine_status gmine_graph_from_labelled_edges(gmine_context *context, const uint64_t *ends,
                                             uint64_t edge_count, uint64_t vertex_count,
                                             const char *const *ids, const char *const *labels,
                                             const char *const *edge_labels, const char *const *options,
                                             gmine_graph **graph)
{
    return from_names(context, ends, edge_count,
                      (given_names){vertex_count, ids, labels, edge_labels, .graph_count = 0}, options,
                      graph);
}

gmine_status gmine_collection_from_edges(gmine_context *context, const uint64_t *ends, uint64_t edge_count,
                                         const uint64_t *first_vertices, uint64_t graph_count,
                                         const gmine_collection_names *names, const char *const *options,
                                         gmine_graph **graph)
{
    CLEAR_OUT(graph);
    REQUIRE(context, first_vertices);
    gmine_collection_names given = names ? *names : (gmine_collection_names){0};
    /* The reader refuses too many graphs, before it looks at an array that cannot be that long. */
    uint64_t vertex_count = graph_count <= MAX_VERTICES ? first_vertices[graph_count] : 0;
    return from_names(context, ends, edge_count,
                      (given_names){vertex_count, given.ids, given.labels, given.edge_labels, graph_count,
                                    first_vertices, .graph_names = given.graphs},
                      options, graph);
}

gmine_status gmine_graph_from_events(gmine_context *context, const uint64_t *ends, uint64_t event_count,
                                     uint64_t vertex_count, const gmine_event_columns *columns,
                                     const char *const *options, gmine_graph **graph)
{
    CLEAR_OUT(graph);
    REQUIRE(context, columns);
    if (!columns->times == !columns->time_texts) {
        return context_end_call(
            context, SET_ERROR(context, GMINE_ERROR_ARGUMENT, "events need either times or time_texts"));
    }
    return from_names(context, ends, event_count,
                      (given_names){vertex_count, columns->ids, columns->labels, columns->edge_labels,
                                    .times = columns->times, .time_texts = columns->time_texts},
                      options, graph);
}

gmine_status gmine_graph_from_csr(gmine_context *context, const uint64_t *offsets, const uint32_t *neighbours,
                                  uint64_t vertex_count, const char *const *options, gmine_graph **graph)
{
    CLEAR_OUT(graph);
    REQUIRE(context, graph);
    REQUIRE(context, offsets);
    /* The reader refuses too many vertices, before it looks at an array that cannot be that long. */
    uint64_t row_count = vertex_count <= MAX_VERTICES ? offsets[vertex_count] : 0;
    loading load;
    gmine_status status = GMINE_OK;
    TRY(start_loading(context, options, (double)row_count, &load));
    TRY(read_csr_arrays(context, offsets, neighbours, vertex_count, &load.values.input, &load.edges));
    TRY(finish_loading(context, "CSR arrays", &load, graph));
done:
    return context_end_call(context, status);
}

void gmine_graph_free(gmine_graph *graph)
{
    graph_free(graph);
}

const char *gmine_graph_vertex_id(const gmine_graph *graph, uint32_t rank, char scratch[GMINE_SCRATCH_SIZE])
{
    bool exists = graph && scratch && rank < graph->facts.vertex_count;
    return exists ? name_text(&graph->ids, graph->slots[rank], scratch) : NULL;
}

const char *gmine_graph_vertex_label(const gmine_graph *graph, uint32_t rank,
                                     char scratch[GMINE_SCRATCH_SIZE])
{
    bool exists = graph && scratch && rank < graph->facts.vertex_count && graph->facts.label_count;
    return exists ? name_text(&graph->label_names, graph->labels[rank], scratch) : NULL;
}
