/* Patterns written as edges, "0-1,1-2", or as arcs, "0>1,1>2". "0!-2" and "0!>2" forbid one. A vertex is a
 * number or one letter, so that a misspelt name or path is never taken for an edge. */
#pragma once

#include "engine/graph/attributes/name_table.h"
#include "engine/pattern/query.h"
#include "io/text/text.h"

#define PATTERN_TOO_LARGE "the pattern is too large: it has more than 64 vertices"

/* A pattern as it is being read. Until it has its labels, a required edge's label is its place among those
 * that were written. */
typedef struct {
    gmine_context *context;
    query_graph query;
    uint64_t keys[MAX_QUERY_SIZE];
    const name_table *ids; /* Of the graph file whose slots the keys are; NULL for the notation. */
    uint32_t written_edges;
    bool keeps_repeats; /* They may get different labels. */
} pattern_draft;

void draft_start(gmine_context *context, bool directed, bool keeps_repeats, pattern_draft *draft);
gmine_status draft_add_vertex(pattern_draft *draft, uint64_t key, unsigned *vertex);
gmine_status draft_add_link(pattern_draft *draft, uint64_t from_key, uint64_t to_key, bool both_ways);

/* What the user called the vertex. */
const char *draft_vertex_name(const pattern_draft *draft, unsigned vertex, char digits[NAME_NUMBER_SIZE]);

/* Numbers the vertices by rising key. Refuses a pattern that is empty or disconnected, or that forbids what
 * it requires. */
gmine_status draft_finish(pattern_draft *draft);

/* Whether the text starts as the notation does. */
bool is_pattern_notation(span text);

/* Also takes pairs without a sign: one, as in "0 1", or any number in brackets, as in "(0,1), (1,2)". */
gmine_status draft_add_text(pattern_draft *draft, span text);
