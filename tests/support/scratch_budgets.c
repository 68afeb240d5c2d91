#include "tests/support/scratch_budgets.h"

#include "tests/support/expect.h"

/* Some vertices are hubs, some sets fit, and a few tables do at a time. */
static scratch_budget tight_room(const gmine_graph *graph)
{
    uint32_t vertices = graph->facts.vertex_count;
    return (scratch_budget){
        .hub_count = vertices / 2, .set_capacity = 3, .table_slots = (uint64_t)vertices * vertices / 3};
}

static scratch_budget no_room(const gmine_graph *graph)
{
    (void)graph;
    return (scratch_budget){0};
}

void begin_with_room(gmine_graph *graph, unsigned room, roomed_job *roomed)
{
    expect_ok(graph->context, job_begin(graph, 0, &roomed->job));
    roomed->operators = *roomed->job.operators;
    roomed->plans = *roomed->operators.plans;
    if (room != ROOM_AMPLE) {
        roomed->plans.budget = room == ROOM_TIGHT ? tight_room : no_room;
    }
    roomed->operators.plans = &roomed->plans;
    roomed->job.operators = &roomed->operators;
}
