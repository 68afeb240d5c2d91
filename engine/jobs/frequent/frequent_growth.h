/* Candidate patterns with one edge more than the frequent ones, and what they inherit from those. */
#pragma once

#include "engine/jobs/frequent/domain_store.h"

/* The one-edge patterns in which enough vertices of one end have a neighbour that can be the other. */
gmine_status first_candidates(const label_index *by_label, const candidate_graph *graph, layering layers,
                              uint64_t min_support, query_set *candidates);

/* Each parent with one more of the frequent `edges`, if every connected pattern of one edge less is a parent
 * too. */
gmine_status grow_candidates(gmine_context *context, const domain_store *parents, const query_set *edges,
                             query_set *candidates);

/* Allows, for each vertex of each pattern in the batch, what all its parents allow. */
void inherit_domains(gmine_context *context, const domain_store *parents, domain_store *batch);
