#include "engine/null/null_model.h"

#include <stdlib.h>

#include "engine/graph/memory/job_memory.h"
#include "engine/runtime/host_memory.h"

const char *const null_kind_names[] = {"auto", "degrees", "bipartite", "labels", "edges", NULL};

/* Users' seeds depend on this order. */
static void list_links(const csr_view *lists, null_model *model)
{
    uint64_t first_mutual = model->count;
    for (uint32_t u = 0; u < lists->vertex_count; u++) {
        for (uint64_t place = lists->offsets[u]; place < lists->offsets[u + 1]; place++) {
            unsigned direction = model->directed ? lists->directions[place] : ARC_FORWARD | ARC_BACKWARD;
            if (direction == ARC_FORWARD) {
                model->links[model->one_way_count++] = edge_pack(u, lists->neighbours[place]);
            } else if (direction != ARC_BACKWARD && u < lists->neighbours[place]) {
                model->links[--first_mutual] = edge_pack(u, lists->neighbours[place]);
            }
        }
    }
}

static gmine_status classify_vertices(const gmine_graph *graph, null_model *model)
{
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, model->classes, model->vertex_count));
    for (uint32_t vertex = 0; vertex < model->vertex_count; vertex++) {
        uint64_t label = model->kind == NULL_LABELS ? graph->labels[vertex] : 0;
        model->classes[vertex] = 2 * label + is_on_second_side(graph, vertex);
    }
    return GMINE_OK;
}

/* Whether it is mutual, the classes of its ends, and the link. */
enum { GROUP_WORDS = 3 };
typedef struct {
    uint64_t words[GROUP_WORDS + 1];
} sorted_link;

static int compare_words(const sorted_link *a, const sorted_link *b, unsigned count)
{
    unsigned i = 0;
    while (i + 1 < count && a->words[i] == b->words[i]) {
        i++;
    }
    return (a->words[i] > b->words[i]) - (a->words[i] < b->words[i]);
}

static int compare_links(const void *a, const void *b)
{
    return compare_words(a, b, GROUP_WORDS + 1);
}

static gmine_status group_by_classes(gmine_context *context, null_model *model)
{
    sorted_link *sorted = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(context, sorted, model->count));
    TRY(HOST_ALLOCATE(context, model->group_starts, model->count + 1));
    for (uint64_t place = 0; place < model->count; place++) {
        packed_edge link = model->links[place];
        bool is_mutual = place >= model->one_way_count;
        bool turns = is_mutual && model->classes[edge_first(link)] > model->classes[edge_second(link)];
        link = turns ? edge_swap_ends(link) : link;
        sorted[place] = (sorted_link){
            {is_mutual, model->classes[edge_first(link)], model->classes[edge_second(link)], link}};
    }
    qsort(sorted, model->count, sizeof *sorted, compare_links);
    for (uint64_t place = 0; place < model->count; place++) {
        model->links[place] = sorted[place].words[GROUP_WORDS];
        if (!place || compare_words(&sorted[place - 1], &sorted[place], GROUP_WORDS)) {
            model->group_starts[model->group_count++] = place;
        }
    }
    model->group_starts[model->group_count] = model->count;
done:
    host_free(sorted);
    return status;
}

static gmine_status group_by_direction(gmine_context *context, null_model *model)
{
    model->group_count = 2;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, model->group_starts, model->group_count + 1));
    model->group_starts[1] = model->one_way_count;
    model->group_starts[2] = model->count;
    return GMINE_OK;
}

gmine_status null_model_create(const gmine_graph *graph, null_kind kind, bool directed, null_model *model)
{
    gmine_context *context = graph->context;
    null_kind usual = graph->ids.second_side ? NULL_BIPARTITE : NULL_DEGREES;
    *model = (null_model){.kind = kind == NULL_AUTO ? usual : kind,
                          .count = graph->facts.edge_count,
                          .vertex_count = graph->facts.vertex_count,
                          .directed = directed};
    if (kind == NULL_BIPARTITE && usual != kind && model->count) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "--null bipartite needs to know the sides; load the graph with --bipartite");
    }
    csr_view lists = {0};
    gmine_status status = GMINE_OK;
    TRY(kind == NULL_LABELS ? require_labels(graph) : GMINE_OK);
    TRY(host_lists_copy(graph, WITH_NEIGHBOURS | (directed ? WITH_DIRECTIONS : 0), &lists));
    TRY(HOST_ALLOCATE(context, model->links, model->count));
    list_links(&lists, model);
    TRY(model->kind == NULL_BIPARTITE || kind == NULL_LABELS ? classify_vertices(graph, model) : GMINE_OK);
    TRY((kind == NULL_LABELS ? group_by_classes : group_by_direction)(context, model));
done:
    host_lists_free(&lists);
    return status;
}

void null_model_free(null_model *model)
{
    host_free(model->links);
    host_free(model->group_starts);
    host_free(model->classes);
    *model = (null_model){0};
}
