/* The words that people put above the columns of an edge list. */
#pragma once

#include "io/text/text.h"

typedef enum {
    HEADINGS_NONE,
    HEADINGS_FOUND,    /* source and target, pre_id and post_id, ... */
    HEADINGS_NUMBERED, /* node1 and node2, gene_a and gene_b, ..., which could be ids too. */
    HEADINGS_AMBIGUOUS /* Several pairs, none of them in the first two columns. */
} headings_match;

/* Sets the columns of the two ends, unless it finds none. */
headings_match find_end_headings(span line, char separator, size_t columns[2]);

/* Whether the id is like a numbered heading, as node17 is like node1. */
bool continues_numbering(span heading, span id);

/* Whether the two words suggest a header without proving one. */
bool hints_at_headings(span first, span second);

/* What pandas and R write above their row numbers. */
bool is_index_heading(span heading);

bool find_heading(span line, char separator, span heading, size_t *column);
