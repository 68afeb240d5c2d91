/* What the jobs of a team have in common, beyond the exchanges of team.h. */
#pragma once

#include "engine/graph/placement.h"
#include "engine/pattern/tally.h"
#include "engine/runtime/cluster/communicator.h"

/* Shares only add up if every rank has the same edges, directions and labels at the same ranks. */
gmine_status require_same_graph_on_ranks(gmine_graph *graph);

/* Gives every rank the rows of all, with their counts summed. */
gmine_status allreduce_tally(gmine_context *context, pattern_tally *tally);

/* Whether to divide a pass that sums over the triangles on each edge. A GPU repeats such a pass in less time
 * than it would take to exchange the sums. */
gmine_status job_shares_triangles(const running_job *job, bool *shares);
