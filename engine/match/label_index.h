/* The vertices numbered by label, and the graph in those numbers. */
#pragma once

#include "engine/graph/placement.h"
#include "engine/match/support_search.h"

typedef struct {
    uint32_t label_count;
    uint32_t *starts;  /* The first number of each label, and then the vertex count. */
    uint32_t *numbers; /* By rank. */
    grouped_graph graph;
} label_groups;

/* Call label_groups_free() even after a failure. */
gmine_status label_groups_create(const gmine_graph *graph, label_groups *groups);
gmine_status label_groups_add_lists(const running_job *job, label_groups *groups);
void label_groups_free(label_groups *groups);

static inline uint32_t vertices_of_label(const label_groups *groups, uint32_t label)
{
    return groups->starts[label + 1] - groups->starts[label];
}
