/* Patterns written as edges, "0-1,1-2", or as arcs, "0>1,1>2". A vertex is a number or one letter, so that a
 * misspelt name or path is never taken for an edge. */
#pragma once

#include "engine/graph/name_table.h"
#include "engine/pattern/pattern.h"
#include "io/text/text.h"

/* A pattern as it is being read. */
typedef struct {
    gmine_context *context;
    bool directed;
    pattern_id pattern; /* Numbered by first appearance. */
    uint64_t keys[MAX_PATTERN_SIZE];
} pattern_draft;

gmine_status draft_add_vertex(pattern_draft *draft, uint64_t key, unsigned *vertex);
gmine_status draft_add_link(pattern_draft *draft, uint64_t from_key, uint64_t to_key, bool both_ways);

/* The vertices by rising key. */
void draft_order(const pattern_draft *draft, uint8_t order[MAX_PATTERN_SIZE]);

/* The number or letter that a key of the notation stands for. */
const char *draft_key_text(uint64_t key, char text[NAME_NUMBER_SIZE]);

/* Numbers the vertices in that order. Refuses a pattern that is empty or disconnected. */
gmine_status draft_finish(const pattern_draft *draft, pattern_id *pattern);

/* Whether the text starts as the notation does. */
bool is_pattern_notation(span text);

/* Also takes pairs without a sign: one, as in "0 1", or any number in brackets, as in "(0,1), (1,2)". */
gmine_status draft_add_text(pattern_draft *draft, span text);
