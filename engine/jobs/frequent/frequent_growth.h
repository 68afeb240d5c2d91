/* Candidate patterns with one edge more than the frequent ones, and what they inherit from those. */
#pragma once

#include "engine/jobs/frequent/domain_store.h"

/* The one-edge patterns in which enough vertices of the lower label have a neighbour of the other. */
gmine_status first_candidates(gmine_context *context, const label_index *by_label, uint64_t min_support,
                              pattern_tally *candidates);

/* Each parent with one more of the frequent `edges`, if every connected pattern of one edge less is a parent
 * too. */
gmine_status grow_candidates(gmine_context *context, const domain_store *parents, const pattern_tally *edges,
                             pattern_tally *candidates);

/* Allows, for each vertex of each pattern in the batch, what all its parents allow. */
void inherit_domains(gmine_context *context, const domain_store *parents, domain_store *batch);
