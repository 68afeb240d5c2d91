/* From the options that describe a pattern to queries: a name, edges, or a file. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/pattern/query.h"

typedef struct {
    const char *items[MAX_QUERY_SIZE];
    size_t count;
} anchor_texts;

/* A pattern as the user gave it. */
typedef struct {
    const char *shape;
    const char *labels, *edge_labels; /* Each is one CSV row, or NULL. */
    anchor_texts anchors;
    bool directed, induced;
} pattern_source;

enum { PATTERN_KEY_SIZE = 80 * MAX_QUERY_SIZE };

typedef struct {
    const query_graph *query; /* Connected and normalised. */
    uint64_t number;          /* From 1, in a file of several; otherwise 0. */
    /* Such as: v0 is a, v1 is b. Empty if the user called the vertices 0, 1 and so on, or named the
     * pattern. */
    char key[PATTERN_KEY_SIZE];
} given_pattern;

/* Any status but GMINE_OK ends the reading. */
typedef gmine_status (*pattern_taker)(void *state, const given_pattern *pattern);

/* Without a graph, labels and anchors are checked but not looked up. */
gmine_status patterns_read(gmine_context *context, const pattern_source *source, const gmine_graph *graph,
                           pattern_taker take, void *state);

/* False for a pipe, which the job itself must be the only one to read. */
bool pattern_can_be_read_twice(const char *pattern);
