/* Small graphs as values: canonical numbering, and how users read them. */
#pragma once

#include "engine/runtime/context.h"
#include "prims/pattern_id.h"

BEGIN_C_LINKAGE

/* Enough for all 56 arcs. */
enum { PATTERN_TEXT_SIZE = 56 * 4 };

/* Vertex i of the result is vertex order[i] of the pattern. */
pattern_id pattern_renumbered(const pattern_id *pattern, const uint8_t *order, unsigned size);

/* Equal for two patterns exactly when they are isomorphic, labels included. Its arcs do not depend on the
 * labels. Users store the printed form, so this numbering must never change. */
pattern_id pattern_canonical(const pattern_id *pattern);

/* Those of the vertices in the mask that hang together with the lowest. Each edge is both its arcs. */
unsigned first_connected_part(uint64_t edges, unsigned vertices);

/* Whether the vertices in the mask hang together, ignoring direction. */
bool pattern_is_connected(uint64_t arcs, unsigned vertices);

/* For a connected, undirected one. */
bool pattern_is_cycle(const pattern_id *pattern);

static inline unsigned all_vertices(const pattern_id *pattern)
{
    return (1U << pattern->size) - 1;
}

/* The order of rows in results: by size, by the number of edges or arcs, then hubs first, then by labels. */
int pattern_compare(const pattern_id *a, const pattern_id *b);

/* "0-1,0-2,1-2", or "0>1,1>2". */
void pattern_text(const pattern_id *pattern, bool directed, char text[PATTERN_TEXT_SIZE]);

/* Each edge or arc is two digits, as in "01 02 12". */
pattern_id pattern_from_digits(const char *pairs, bool directed);

/* The usual name of a canonical undirected pattern of up to 5 vertices; otherwise "". */
const char *pattern_name(const pattern_id *pattern);

/* The usual name of a canonical directed pattern of 3 vertices, such as "030T"; otherwise "". */
const char *triad_name(const pattern_id *pattern);

/* The canonical pattern with this name; its size is 0 if there is none. */
pattern_id pattern_named(const char *name);

END_C_LINKAGE
