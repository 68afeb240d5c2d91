#include "engine/runtime/host_memory.h"
#include "io/gmg/stored_checks.h"
#include "io/text/text.h"
#include "io/text/unicode.h"
#include "prims/atomics.h"

typedef struct name_check name_check;

struct name_check {
    const gmine_graph *graph;
    const char *file;
    const char *(*problem_with)(const name_check *check, uint32_t item);
    uint32_t item_count;

    const name_table *names;
    const stored_names *stored;
    uint64_t edge_label_items;
    uint32_t *used_slots; /* A bit set. */
};

static gmine_status check_items(task_claim *claim, void *job)
{
    const name_check *check = job;
    for (uint32_t item = 0, end = 0; next_items(claim, check->item_count, &item, &end);) {
        for (; item < end; item++) {
            const char *problem = check->problem_with(check, item);
            if (problem) {
                return DAMAGED(check->graph->context, check->file, problem);
            }
        }
    }
    return GMINE_OK;
}

static gmine_status check_each(name_check *check, uint32_t count,
                               const char *(*problem_with)(const name_check *, uint32_t))
{
    check->item_count = count;
    check->problem_with = problem_with;
    return run_tasks(whole_work(check->graph->context), CHECKING_STAGE, divide_up(count, ITEMS_PER_CHECK),
                     CHECKS_PER_THREAD, check_items, check);
}

static const char *problem_with_text(const name_check *check, uint32_t index)
{
    const name_table *names = check->names;
    uint64_t start = names->values[index];
    uint64_t end = index + 1 < check->stored->count ? names->values[index + 1] : check->stored->text_bytes;
    if (start >= end || end > check->stored->text_bytes ||
        memchr(names->text + start, '\0', end - start) != names->text + end - 1) {
        return "a name does not end where the next starts";
    }
    return is_utf8((span){names->text + start, end - start - 1}) ? NULL : "a name is not UTF-8";
}

/* Searches for a label, or for a numeric id, rely on the order. */
static const char *problem_with_order(const name_check *check, uint32_t index)
{
    const name_table *names = check->names;
    const uint64_t *value = &names->values[index];
    bool rises =
        !index || index == names->second_side ||
        (names->text ? strcmp(names->text + value[-1], names->text + *value) < 0 : value[-1] < *value);
    return rises ? NULL : "the names are out of order";
}

static const char *problem_with_vertex(const name_check *check, uint32_t vertex)
{
    const gmine_graph *graph = check->graph;
    uint32_t slot = graph->slots[vertex];
    uint32_t bit = 1U << slot % 32;
    if (slot >= check->stored->count || atomic_or_u32(&check->used_slots[slot / 32], bit) & bit) {
        return "a vertex has no id of its own";
    }
    bool labelled = !graph->labels || graph->labels[vertex] < graph->facts.label_count;
    return labelled ? NULL : "a vertex's label has no name";
}

static gmine_status check_table(name_check *check, const name_table *names, const stored_names *stored,
                                bool text_rises)
{
    check->names = names;
    check->stored = stored;
    RETURN_IF_FAILED(names->text ? check_each(check, stored->count, problem_with_text) : GMINE_OK);
    bool ordered = names->values && (text_rises || (!names->text && !is_collection(check->graph)));
    return ordered ? check_each(check, stored->count, problem_with_order) : GMINE_OK;
}

gmine_status check_stored_names(const gmine_graph *graph, const stored_header *header, const char *name)
{
    name_check check = {.graph = graph, .file = name};
    RETURN_IF_FAILED(check_table(&check, &graph->label_names, &header->labels, true));
    RETURN_IF_FAILED(check_table(&check, &graph->ids, &header->ids, false));
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, check.used_slots, divide_up(header->ids.count, 32)));
    gmine_status status = check_each(&check, graph->facts.vertex_count, problem_with_vertex);
    host_free(check.used_slots);
    return status;
}

static const char *problem_with_edges(const name_check *check, uint32_t vertex)
{
    const csr_view *lists = host_csr(check->graph);
    const edge_label_table *table = &check->graph->edge_labels;
    for (uint64_t edge = lists->out_offsets[vertex]; edge < lists->out_offsets[vertex + 1]; edge++) {
        uint64_t start = table->starts[edge];
        uint64_t end = table->starts[edge + 1];
        if (start >= end || end > check->edge_label_items) {
            return "an edge has no label";
        }
        unsigned arcs = 0;
        for (uint64_t i = start; i < end; i++) {
            uint32_t label = label_of_item(table->items[i]);
            if (label >= table->count || !arcs_of_item(table->items[i]) ||
                (i > start && label <= label_of_item(table->items[i - 1]))) {
                return "an edge's labels have no names, or are out of order";
            }
            arcs |= arcs_of_item(table->items[i]);
        }
        uint64_t from_end = lists->out_offsets[vertex + 1] - edge;
        if (lists->directions && arcs != lists->directions[lists->offsets[vertex + 1] - from_end]) {
            return "an edge's labels and its direction disagree";
        }
    }
    return NULL;
}

gmine_status check_stored_edge_labels(const gmine_graph *graph, const stored_columns *columns,
                                      const char *name)
{
    const edge_label_table *table = &graph->edge_labels;
    name_check check = {.graph = graph, .file = name, .edge_label_items = columns->edge_label_items};
    if (!table->count) {
        return GMINE_OK;
    }
    if (table->starts[0] || table->starts[graph->facts.edge_count] != columns->edge_label_items) {
        return DAMAGED(graph->context, name, "the edges' labels do not fill their section");
    }
    RETURN_IF_FAILED(check_table(&check, &table->names, &columns->edge_labels, true));
    return check_each(&check, graph->facts.vertex_count, problem_with_edges);
}

static const char *problem_with_graph(const name_check *check, uint32_t graph)
{
    const uint64_t *starts = check->graph->collection.first_slots + graph;
    return starts[0] <= starts[1] ? NULL : "the graphs' first vertices are out of order";
}

static const char *problem_with_neighbours(const name_check *check, uint32_t vertex)
{
    const gmine_graph *graph = check->graph;
    const csr_view *lists = host_csr(graph);
    const uint64_t *starts =
        graph->collection.first_slots + graph_of_slot(&graph->collection, graph->slots[vertex]);
    for (uint64_t edge = lists->out_offsets[vertex]; edge < lists->out_offsets[vertex + 1]; edge++) {
        uint32_t slot = graph->slots[lists->out_neighbours[edge]];
        if (slot < starts[0] || slot >= starts[1]) {
            return "an edge joins two graphs";
        }
    }
    return NULL;
}

gmine_status check_stored_collection(const gmine_graph *graph, const stored_header *header,
                                     const stored_columns *columns, const char *name)
{
    const graph_collection *all = &graph->collection;
    name_check check = {.graph = graph, .file = name};
    if (all->first_slots[0] || all->first_slots[all->count] != header->vertex_count ||
        header->ids.count != header->vertex_count || header->second_side) {
        return DAMAGED(graph->context, name, "the graphs do not hold all the vertices");
    }
    RETURN_IF_FAILED(check_table(&check, &all->names, &columns->graphs, false));
    RETURN_IF_FAILED(check_each(&check, all->count, problem_with_graph));
    return check_each(&check, graph->facts.vertex_count, problem_with_neighbours);
}
