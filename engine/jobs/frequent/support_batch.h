/* The supports of a batch of candidates. */
#pragma once

#include "engine/jobs/frequent/domain_store.h"
#include "engine/match/search/searches.h"

typedef struct {
    const gmine_graph *graph;
    candidate_graph lists; /* In job memory. */
    uint64_t min_support;
} support_finder;

/* Sets each count to the support, or to something below the threshold. The batch's bits are the vertices that
 * are allowed; if it `narrows`, they lose those that turned out not to be. */
gmine_status find_supports(const support_finder *finder, domain_store *batch, work_unit work, bool narrows);
