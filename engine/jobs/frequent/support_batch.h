/* Finds the exact supports of a batch of candidate patterns. */
#pragma once

#include "engine/jobs/frequent/domain_store.h"
#include "engine/match/supports.h"

typedef struct {
    const gmine_graph *graph;
    label_ordered_csr lists; /* In job memory. */
    uint64_t min_support;
} support_finder;

/* The batch's bits are the vertices that are allowed. Sets each row's count to its support, or to something
 * below the threshold. With `narrows`, also removes from the bits the vertices that were ruled out. */
gmine_status find_supports(const support_finder *finder, domain_store *batch, work_unit work, bool narrows);
