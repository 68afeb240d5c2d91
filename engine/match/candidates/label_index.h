/* What a job prepares once for all its queries: the vertices of each label, and the lists on the host. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/match/candidates/candidate_graph.h"

typedef struct {
    const gmine_graph *graph;
    uint32_t label_count; /* 1 for a graph without labels. */
    uint32_t *starts;     /* Of each label in `vertices`, and then their number. */
    uint32_t *vertices;   /* By label, and then rising. */
    csr_view lists;
    bool owns_lists;
} label_index;

/* For an index that has only `graph` set, or whose graph may have moved to a GPU since. Call
 * label_index_free() even after a failure. */
gmine_status label_index_prepare(label_index *by_label);
void label_index_free(label_index *by_label);

static inline uint32_t vertices_of_label(const label_index *by_label, uint32_t label)
{
    return by_label->starts[label + 1] - by_label->starts[label];
}

/* For run_tasks(): all threads or one, since a single vertex may be a hub. */
static inline uint64_t vertices_per_thread(uint64_t vertex_count)
{
    return vertex_count < 1 << 11 ? UINT64_MAX : 1;
}

/* Which layers there are. */
typedef struct {
    bool directed;
    bool of_any_label, of_each_label;
} layering;

static inline bool has_one_layer(layering layers)
{
    return !layers.directed && !layers.of_each_label;
}

/* Goes through the layers that one entry of a list is in. */
typedef struct {
    uint32_t label;
    unsigned arcs;
    const uint32_t *item, *end;
    bool directed, is_reversed;
} layer_walk;

static inline layer_walk layers_at(const label_index *by_label, layering layers, uint32_t owner,
                                   uint64_t entry)
{
    const csr_view *lists = &by_label->lists;
    layer_walk walk = {.label = ANY_LABEL, .directed = layers.directed};
    if (layers.of_any_label) {
        walk.arcs = layers.directed ? lists->directions[entry] : ARC_FORWARD;
    }
    if (layers.of_each_label) {
        const edge_label_table *table = &by_label->graph->edge_labels;
        uint64_t edge = edge_number(lists, owner, lists->neighbours[entry]);
        walk.item = table->items + table->starts[edge];
        walk.end = table->items + table->starts[edge + 1];
        walk.is_reversed = lists->neighbours[entry] < owner;
    }
    return walk;
}

static inline bool next_layer(layer_walk *walk, uint32_t *layer)
{
    if (!walk->arcs) {
        if (walk->item == walk->end) {
            return false;
        }
        unsigned arcs = arcs_of_item(*walk->item);
        arcs = walk->is_reversed ? (arcs >> 1 | arcs << 1) & 3U : arcs;
        walk->arcs = walk->directed ? arcs : ARC_FORWARD;
        walk->label = label_of_item(*walk->item++);
    }
    *layer = layer_of(walk->label, !(walk->arcs & ARC_FORWARD));
    walk->arcs &= walk->arcs - 1;
    return true;
}
