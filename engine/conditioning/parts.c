#include "engine/conditioning/parts.h"

static unsigned largest_part(const part_plan *plan, unsigned vertices)
{
    unsigned largest = 0;
    for (; vertices; vertices &= ~(unsigned)plan->first_parts[vertices]) {
        largest = max_u32(largest, count_ones(plan->first_parts[vertices]));
    }
    return largest;
}

/* The vertex that closes the most cycles, since it has the fewest candidates; then the one that leaves the
 * smallest parts. */
static unsigned promise_of(const part_plan *plan, unsigned part, unsigned vertex)
{
    unsigned around = arcs_from(plan->edges, vertex);
    unsigned split = MAX_PATTERN_SIZE - largest_part(plan, part & ~(1U << vertex));
    return (count_ones(around & ~part) * 16 + split) * 16 + count_ones(around);
}

static unsigned best_neighbour(const part_plan *plan, unsigned part, unsigned owner)
{
    unsigned left = arcs_from(plan->edges, owner) & part;
    unsigned best = lowest_one(left);
    for (left &= left - 1; left; left &= left - 1) {
        unsigned vertex = lowest_one(left);
        best = promise_of(plan, part, vertex) > promise_of(plan, part, best) ? vertex : best;
    }
    return best;
}

static void choose_first_edge(part_plan *plan)
{
    const conditioned_pattern *counted = &plan->counted;
    unsigned best = 0;
    for (unsigned tail = 0; tail < (counted->pinned ? 1 : counted->pattern.size); tail++) {
        unsigned rest = all_vertices(&counted->pattern) & ~(1U << tail);
        unsigned head = counted->pinned > 1 ? 1 : best_neighbour(plan, rest, tail);
        unsigned promise = promise_of(plan, rest, head) + count_ones(arcs_from(plan->edges, tail));
        if (promise > best) {
            best = promise;
            plan->tail = (uint8_t)tail;
            plan->head = (uint8_t)head;
        }
    }
}

void plan_parts(const conditioned_pattern *counted, uint32_t first_hub, part_plan *plan)
{
    *plan = (part_plan){
        .counted = *counted, .edges = arcs_undirected(counted->pattern.arcs), .first_hub = first_hub};
    unsigned everything = all_vertices(&counted->pattern);
    for (unsigned set = 1; set <= everything; set++) {
        unsigned part = first_connected_part(plan->edges, set);
        unsigned around = 0;
        for (unsigned left = part; left; left &= left - 1) {
            around |= arcs_from(plan->edges, lowest_one(left));
        }
        plan->first_parts[set] = (uint8_t)part;
        plan->boundaries[set] = (uint8_t)(part == set ? around & ~set : 0);
    }
    for (unsigned part = 1; part < everything; part++) {
        for (unsigned left = plan->boundaries[part]; left; left &= left - 1) {
            plan->next[part][lowest_one(left)] = (uint8_t)best_neighbour(plan, part, lowest_one(left));
        }
    }
    choose_first_edge(plan);
}
