/* The censuses of a collection's graphs, where no closed form takes the whole union.
 *
 * Graphs with few subgraphs are expanded together, with labels that tell their graph. Each of the others is
 * worth a census of its own, which chooses its method. */
#pragma once

#include "engine/jobs/collection/census_by_graph.h"

/* For one size. Gives the strategy that ran last. */
gmine_status census_graph_by_graph(const running_job *job, const census_request *request,
                                   graph_censuses *result, mining_strategy *strategy);
