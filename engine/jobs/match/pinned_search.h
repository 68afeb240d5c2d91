/* Counts by vertex or edge from the search. Each image of the pins is a root, and twins share one. */
#pragma once

#include "engine/jobs/match/running_match.h"

/* One vertex of the query, or the ends of one of its edges, with the automorphisms that hold them still. */
typedef struct {
    unsigned count;
    unsigned roles[MAX_PINS];
    stabiliser_chain chain;
} query_pins;

/* Creates one column: the matches that have the pins, or what an automorphism exchanges them with, on each
 * row. An edge gets those of both its arcs. With a deadline it may give up, on all ranks, and leave the
 * counts empty. */
gmine_status search_by_row(running_match *match, const query_pins *pins, row_kind kind, double deadline,
                           row_counts *counts);
