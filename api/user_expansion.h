/* An expansion that a user is putting together. */
#pragma once

#include "engine/jobs/expansion.h"
#include "gmine/device.h"

/* One of the two functions is set. */
typedef struct {
    gmine_expansion *expansion;
    gmine_filter on_host;
    gmine_device_filter on_device;
    void *user;
} user_filter;

struct gmine_expansion {
    const gmine_graph *graph;
    bool directed;
    unsigned edge_steps, vertex_steps; /* Starting from edges counts as one edge step. */
    expansion_program program;
    user_filter filters[MAX_VISITORS - 1]; /* The last visitor is kept for listing. */
    uint64_t *ids;                         /* By vertex, once there is a filter and if ids are numbers. */
};

static inline gmine_context *context_of_expansion(const gmine_expansion *expansion)
{
    return expansion ? expansion->graph->context : NULL;
}
