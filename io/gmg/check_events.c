#include "engine/runtime/passes/cpu_passes.h"
#include "io/gmg/stored_checks.h"

typedef struct {
    const gmine_graph *graph;
    uint32_t *has_fault;
} event_check;

static void check_events(const void *shared, uint64_t first, uint64_t end)
{
    const event_check *check = shared;
    const event_table *events = &check->graph->events;
    for (uint64_t event = first; event < end; event++) {
        packed_edge ends = events->ends[event];
        if (edge_is_loop(ends) ||
            max_u32(edge_first(ends), edge_second(ends)) >= check->graph->facts.vertex_count ||
            (events->labels && events->labels[event] >= check->graph->edge_labels.count) ||
            (event && ticks_of(&events->ticks, event - 1) > ticks_of(&events->ticks, event))) {
            SHARED_STORE(*check->has_fault, 1);
        }
    }
}

gmine_status check_stored_events(const gmine_graph *graph, const char *name)
{
    /* Wide enough for any times that gmine reads, and narrow enough that no sum of two wraps. */
    const signed128 limit = (signed128)1 << 125;
    const event_table *events = &graph->events;
    uint64_t count = events->ticks.count;
    uint32_t has_fault = events->origin < -limit || events->origin > limit ||
                         (count && ticks_of(&events->ticks, count - 1) > (count128)limit);
    RETURN_IF_FAILED(run_steps(whole_work(graph->context), CHECKING_STAGE, count, LIGHT_ITEMS_PER_THREAD,
                               check_events, &(event_check){graph, &has_fault}));
    return has_fault ? DAMAGED(graph->context, name, "an event is impossible, or out of order") : GMINE_OK;
}
