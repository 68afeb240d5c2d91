/* Homomorphisms by recursive conditioning (Darwiche, Artificial Intelligence 2001), for graphs in which a few
 * hubs stand among vertices of low degree.
 *
 * Idea: once some vertices of a pattern are placed, the rest falls into parts whose counts multiply. A part's
 * count depends only on the images of its boundary. The part goes on from the lowest of those, so it walks a
 * hub's list only if its whole boundary is hubs. There are few such boundaries, and each is counted once, by
 * all threads together. With k hubs and boundaries of up to w vertices, the time is k^w times linear.
 *
 * Limits: it breaks no symmetry, and is exponential in the degree of the other vertices, so plans are faster
 * on most real graphs. Ranks divide the arcs, and each counts the parts between hubs that it meets. */
#pragma once

#include "engine/graph/operator.h"
#include "engine/pattern/pattern.h"

BEGIN_C_LINKAGE

/* What is counted. The pattern is connected, and its first `pinned` vertices name a row. */
typedef struct {
    pattern_id pattern;
    bool directed, labelled;
    uint8_t pinned;
} conditioned_pattern;

typedef struct {
    uint32_t first_hub;
    double boundaries; /* About how many of them are all hubs. */
    double steps;      /* Infinite if the memory would not hold those boundaries. */
} hub_choice;

static inline time_estimate conditioning_time(hub_choice hubs)
{
    return time_sum(time_to_start_conditioning, time_for(hubs.steps, time_per_conditioning_step));
}

static inline bool forces_conditioning(const gmine_context *context)
{
    return context->forced_hubs && !context->forces_closed_forms;
}

/* Tries several degrees from which a vertex is a hub, each on a sample of the work. `lists` are on the host,
 * and `bytes` is the job's memory. */
gmine_status choose_hubs(const gmine_graph *graph, const csr_view *lists, const conditioned_pattern *counted,
                         uint64_t bytes, hub_choice *best);

/* Where the counts by row go. An edge's row is as for plans, or else the position of its arc in the lists. */
typedef struct {
    int64_t weight;
    bool by_position;
} row_credit;

/* Gives the sink one count, of this rank's homomorphisms. With pins it also adds them to the sink's rows. */
gmine_status count_by_conditioning(const gmine_graph *graph, const conditioned_pattern *counted,
                                   hub_choice hubs, row_credit credit, work_unit work, result_sink sink);

END_C_LINKAGE
