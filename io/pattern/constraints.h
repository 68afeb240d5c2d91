/* A pattern's labels, edge labels and anchors, in the graph's own numbers. */
#pragma once

#include "engine/pattern/event_pattern.h"
#include "io/pattern/pattern_input.h"
#include "io/pattern/pattern_notation.h"

/* For a finished draft, whose query is then normalised. `file` is the graph file that it came from, or is
 * empty. `graph` may be NULL. */
gmine_status apply_constraints(const pattern_source *source, const edge_list *file, const gmine_graph *graph,
                               pattern_draft *draft);

/* The same for a temporal pattern. Either row may be NULL. */
gmine_status read_event_labels(gmine_context *context, const gmine_graph *graph, const char *of_roles,
                               const char *of_arcs, const event_pattern *pattern, event_labels *labels);
