/* From the options `pattern` and `pattern-labels` to a pattern: a name, edges, or a file. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/pattern/pattern.h"

/* A pattern as the user gave it. */
typedef struct {
    const char *shape;
    const char *labels; /* One CSV row, or NULL. */
    bool directed;
} pattern_source;

enum { PATTERN_KEY_SIZE = 640 };

typedef struct {
    pattern_id pattern;
    bool labelled;
    /* Such as: v0 is a, v1 is b. Empty if the user called the vertices 0, 1 and so on, or named the
     * pattern. */
    char key[PATTERN_KEY_SIZE];
} given_pattern;

/* Without a graph, labels are checked but not looked up. */
gmine_status pattern_read(gmine_context *context, const pattern_source *source, const gmine_graph *graph,
                          given_pattern *given);

/* False for a pipe, which the job itself must be the only one to read. */
bool pattern_can_be_read_twice(const char *pattern);
