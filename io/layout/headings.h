/* The words that people put above the columns of a table. */
#pragma once

#include "io/text/text.h"

/* How surely two headings name the two ends. */
typedef enum {
    PAIR_NONE,
    PAIR_ALIKE,    /* Account and Account, or drug1 and drug2: two of a kind, which may be anything. */
    PAIR_WEAK,     /* start and end, or from_date and to_date, which are as often times. */
    PAIR_UNUSUAL,  /* u and v, or tail and head, which may be ids or other values too. */
    PAIR_NUMBERED, /* node1 and node2, or gene_a and gene_b, which may be ids too. */
    PAIR_WITHIN,   /* pre_id and post_id */
    PAIR_BARE      /* source and target */
} pair_strength;

pair_strength strength_of_pair(span first, span second);

enum { MAX_HEADINGS = 256 };

/* Finds the surest pair in a row of headings. Of equally sure ones it takes the first, unless `holds_ids` has
 * a bit for both columns of another. `tied` says whether one is left that is as good. Both may be NULL. */
pair_strength find_end_headings(span line, char separator, const uint64_t *holds_ids, size_t columns[2],
                                bool *tied);

typedef enum { HEADS_VERTEX, HEADS_WEIGHT, HEADS_AMOUNT, HEADS_TIME, HEADS_KEY } heading_sense;

/* Whether one of the heading's words has this sense. */
bool heading_means(span heading, heading_sense sense);

/* Such as userId and movieId, whose equal numbers are different things. */
bool name_two_kinds(span first, span second);

/* Whether the id is like a numbered heading, as node17 is like node1. */
bool continues_numbering(span heading, span id);

/* Whether the two words suggest a header without proving one. */
bool hints_at_headings(span first, span second);

/* What pandas and R write above their row numbers. */
bool is_index_heading(span heading);

bool find_heading(span line, char separator, span heading, size_t *column);
