/* A libFuzzer target for .gmg files.
 *
 * An input that starts as one gets right checksums, and if it loads, it must be just what building makes of
 * its edges. Any other input is text: if that loads, it must be stored and load again. */
#include "engine/graph/placement.h"
#include "engine/runtime/host_memory.h"
#include "io/text/text_source.h"
#include "io/text/unicode.h"
#include "tests/fuzz/fuzzing.h"
#include "tests/support/resealing.h"

enum { LARGEST_FILE = 4096 }; /* Any pipe holds this much. */

static const char *const directed[] = {"directed", NULL};

static edge_list edges_of(const gmine_graph *graph)
{
    const csr_view *view = host_csr(graph);
    edge_list edges = {.block_count = 1};
    if (HOST_ALLOCATE(graph->context, edges.blocks, 1)) {
        abort();
    }
    edge_block *block = edges.blocks;
    require(!HOST_ALLOCATE(graph->context, block->rows, view->vertex_count + 2 * view->edge_count));
    for (uint32_t v = 0; v < view->vertex_count; v++) {
        char scratch[GMINE_SCRATCH_SIZE];
        const char *label = gmine_graph_vertex_label(graph, v, scratch);
        uint32_t code = 0;
        require(!label || (name_find(&graph->label_names, graph->facts.label_count, label, &code) &&
                           code == view->labels[v]));
        require(is_utf8(span_of(gmine_graph_vertex_id(graph, v, scratch))));
        edges.slot_count = graph->slots[v] < edges.slot_count ? edges.slot_count : graph->slots[v] + 1;
        block->rows[block->count++] = edge_pack(graph->slots[v], graph->slots[v]);
        for (uint64_t i = view->offsets[v]; i < view->offsets[v + 1]; i++) {
            require(view->neighbours[i] < view->vertex_count);
            if (!view->directions || view->directions[i] & ARC_FORWARD) {
                block->rows[block->count++] = edge_pack(graph->slots[v], graph->slots[view->neighbours[i]]);
            }
        }
    }
    return edges;
}

static void require_as_built(const gmine_graph *graph)
{
    edge_list edges = edges_of(graph);
    gmine_graph *built = NULL;
    gmine_status status = graph_create(graph->context, &edges, graph->facts.directed, &built);
    if (status == GMINE_ERROR_MEMORY) { /* The ids are too sparse for the budget. */
        return;
    }
    const graph_facts *facts = &graph->facts;
    require(!status && facts->vertex_count == built->facts.vertex_count &&
            facts->edge_count == built->facts.edge_count && facts->arc_count == built->facts.arc_count &&
            facts->max_degree == built->facts.max_degree &&
            facts->max_out_degree == built->facts.max_out_degree &&
            facts->degree_run_count == built->facts.degree_run_count);
#define REQUIRE_SAME(array, count)                                                                           \
    require(!memcmp(graph->array, built->array, (count) * sizeof *graph->array))
    REQUIRE_SAME(facts.degree_runs, facts->degree_run_count + 1);
    REQUIRE_SAME(slots, facts->vertex_count);
    REQUIRE_SAME(placement->host.offsets, facts->vertex_count + 1);
    REQUIRE_SAME(placement->host.out_offsets, facts->vertex_count + 1);
    REQUIRE_SAME(placement->host.neighbours, 2 * facts->edge_count);
    REQUIRE_SAME(placement->host.out_neighbours, facts->edge_count);
    if (facts->directed) {
        REQUIRE_SAME(placement->host.directions, 2 * facts->edge_count);
    }
    graph_free(built);
}

static bool loads(const void *bytes, size_t length, const char *const *options, bool piped)
{
    char path[FILE_PATH_SIZE];
    int ends[2] = {-1, -1};
    require(!piped || (!pipe(ends) && write(ends[1], bytes, length) == (ssize_t)length && !close(ends[1])));
    int file = piped ? name_descriptor(path, ends[0]) : write_file(path, bytes, length);
    gmine_context *context = start_context(2);
    gmine_graph *graph = NULL;
    gmine_status status = gmine_graph_load(context, path, options, &graph);
    require(status ? *context->error : graph->image != NULL);
    if (graph) {
        require_as_built(graph);
    }
    graph_free(graph);
    end_context(context);
    (void)close(file);
    return !status;
}

static void store_text(const uint8_t *data, size_t size)
{
    char path[FILE_PATH_SIZE];
    int file = write_file(path, data, size);
    gmine_context *context = start_context(1);
    gmine_graph *graph = NULL;
    gmine_table *report = NULL;
    const char *const options[] = {"directed", size % 4 ? NULL : "bipartite", NULL};
    /* A declared count can make a large graph of a small text. */
    if (!gmine_graph_load(context, path, options, &graph) && graph->facts.vertex_count < LARGEST_FILE) {
        char *bytes = NULL;
        size_t length = 0;
        FILE *stream = open_memstream(&bytes, &length);
        require(!gmine_run_and_write(graph, "convert", NULL, GMINE_FORMAT_TSV, stream, &report));
        require(!fclose(stream) && loads(bytes, length, size % 2 ? directed : NULL, false));
        free(bytes);
    }
    gmine_table_free(report);
    graph_free(graph);
    end_context(context);
    (void)close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!starts_like_stored((span){(const char *)data, size})) {
        store_text(data, size);
    } else if (size <= LARGEST_FILE) {
        char bytes[LARGEST_FILE];
        memcpy(bytes, data, size);
        reseal(bytes, size);
        bool loaded = loads(bytes, size, NULL, false);
        require(loads(bytes, size, NULL, true) == loaded);
        require(!loads(bytes, size, directed, false) || loaded);
    }
    return 0;
}
