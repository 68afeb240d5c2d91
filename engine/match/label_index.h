/* The vertices numbered by label, and the graph in those numbers. */
#pragma once

#include "engine/graph/operator.h"
#include "engine/match/support_search.h"

typedef struct {
    uint32_t label_count;
    uint32_t *starts;     /* The first number of each label, and then the vertex count. */
    uint32_t *renumbered; /* By vertex. */
    label_ordered_csr graph;
} label_index;

/* Call label_index_free() even after a failure. */
gmine_status label_index_create(const gmine_graph *graph, label_index *by_label);
gmine_status label_index_add_lists(const gmine_graph *graph, work_unit work, label_index *by_label);
void label_index_free(label_index *by_label);

static inline uint32_t vertices_of_label(const label_index *by_label, uint32_t label)
{
    return by_label->starts[label + 1] - by_label->starts[label];
}
