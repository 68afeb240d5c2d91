/* The passes behind the typed census and the directed orbits. Each is written once, in passes/. */
#pragma once

#include "engine/graph/stream/endpoint_lists.h"
#include "engine/packed/packed_counters.h"
#include "engine/runtime/cost_model.h"

BEGIN_C_LINKAGE

typedef enum {
    TYPED_VERTICES, /* Finds each vertex's neighbours by type, and counts what follows from them alone. */
    TYPED_EDGES,    /* Counts around the edge, and around the connected triples that it leads. */
    TYPED_CYCLES,
    TYPED_CLIQUES,
    TYPED_PASS_COUNT
} typed_pass;

typedef struct {
    vertex_type type;
    uint32_t count;
} type_count;

enum { MAX_MEMBERS = 3 };

/* A sink by vertex, for a range of them. */
typedef struct {
    const uint16_t *numbers; /* By packed pattern, and then by position: the orbit. */
    uint64_t *counts;        /* Row by row. */
    uint32_t first_vertex, vertex_count, orbit_count;
} orbit_sink;

/* All that a pass reads and writes, in job memory. */
typedef struct {
    /* The lists of the tasks' own vertices, those that they look into, and those of a third member or of the
     * lower end of a 5-cycle's far edge. They differ only while streaming. */
    csr_view graph, probed, third;
    uint32_t first_own, own_count, first_probed, probed_count, first_third, third_count;
    uint64_t first_task, end_task;

    const uint32_t *labels; /* By vertex. They need not be the graph's own. */
    const uint32_t *graphs; /* By vertex, if the packing has bits for them. */
    pattern_packing packing;
    typed_pass pass;
    uint32_t members; /* Of the connected sets whose neighbours are counted by type. */

    type_count *neighbour_types; /* From `most_types` times the vertex on, or with 0 from its offset. */
    uint32_t most_types;
    uint32_t *type_counts; /* By vertex: how many it has. */
    uint64_t *wedges;      /* By vertex: those from it that stay below it. */

    /* While streaming: where cycles end, and the roots' matrices. */
    endpoint_lists endpoints;
    range_matrices matrices;
    bool fills_matrices; /* Otherwise the pass over cliques counts in them. */

    packed_counters counters;
    orbit_sink orbits; /* Takes the counters' place if it has counts. */
} typed_plan;

/* Sets the pass and the lists. */
void typed_plan_aim(typed_plan *plan, typed_pass pass, const vertex_range *own, const vertex_range *probed,
                    const vertex_range *third);

static inline const char *typed_stage(const typed_plan *plan)
{
    static const char *const stages[TYPED_PASS_COUNT] = {"counting neighbours", "summing over edges",
                                                         "counting cycles", "counting cliques"};
    return stages[plan->pass];
}

/* Takes the tasks in the work's partition. The plan holds the sink. */
DECLARE_OPERATOR(run_typed_pass, typed_plan)

/* For `most_types`, and the number of the array's items. */
uint64_t plan_neighbour_types(const graph_facts *facts, typed_plan *plan);

/* Fills the arrays of neighbours' types, and any of wedges, for these vertices on every rank. */
gmine_status list_neighbour_types(const gmine_graph *graph, work_unit work, const typed_plan *plan,
                                  const vertex_range *range);

/* Takes and fills both for a graph that is read in place, on which the second then runs a pass. */
gmine_status prepare_in_place(job_memory *memory, work_unit work, typed_plan *plan);
gmine_status run_in_place(const gmine_graph *graph, typed_plan *plan, typed_pass pass, work_unit work);

/* Of finding the types around every connected set of so many members, and adding so many counts for each. */
time_estimate surroundings_time(const graph_facts *facts, unsigned members, double additions_each);

END_C_LINKAGE
