/* Finds the exact supports of a batch of candidate patterns. */
#pragma once

#include "engine/jobs/frequent/domain_store.h"
#include "engine/match/supports.h"

typedef struct {
    gmine_context *context;
    const support_operators *operators;
    void *searcher;
    uint64_t min_support;
} support_finder;

/* The batch's bits are the vertices that are allowed. Sets each row's count to its support, or to something
 * below the threshold. With `narrows`, also removes from the bits the vertices that were ruled out. */
gmine_status find_supports(const support_finder *finder, domain_store *batch, bool narrows);
