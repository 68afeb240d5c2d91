/* The parts into which a pattern falls, as sets of its vertices, and how each goes on. */
#pragma once

#include "engine/conditioning/conditioning.h"
#include "engine/graph/hub_bitmap.h"

BEGIN_C_LINKAGE

enum { VERTEX_SETS = 1 << MAX_PATTERN_SIZE, KEY_RANK_BITS = 64 - MAX_PATTERN_SIZE };

typedef struct {
    conditioned_pattern counted;
    uint64_t edges;
    uint32_t first_hub;
    uint8_t tail, head;                          /* The edge that is placed first, on every arc. */
    uint8_t first_parts[VERTEX_SETS];            /* The part that holds a set's lowest vertex. */
    uint8_t boundaries[VERTEX_SETS];             /* A part's neighbours. */
    uint8_t next[VERTEX_SETS][MAX_PATTERN_SIZE]; /* Its vertex to place, by the lowest of its boundary. */
} part_plan;

void plan_parts(const conditioned_pattern *counted, uint32_t first_hub, part_plan *plan);

/* The candidates for one vertex of a part: the neighbours of the `owner`'s image that pass the tests. */
typedef struct {
    uint64_t next_arc, end_arc;
    uint8_t part, vertex, owner;
    uint8_t tests; /* The placed vertices whose arcs are still to be tested. */
} part_branch;

HOST_DEVICE part_branch branch_from(const part_plan *plan, const csr_view *graph, const uint32_t *images,
                                    unsigned part, unsigned owner, unsigned vertex)
{
    unsigned placed = arcs_from(plan->edges, vertex) & ~part;
    part_branch branch = {graph->offsets[images[owner]],
                          graph->offsets[images[owner] + 1],
                          (uint8_t)part,
                          (uint8_t)vertex,
                          (uint8_t)owner,
                          (uint8_t)(plan->counted.directed ? placed : placed & ~(1U << owner))};
    return branch;
}

HOST_DEVICE part_branch branch_of_part(const part_plan *plan, const csr_view *graph, const uint32_t *images,
                                       unsigned part)
{
    unsigned left = plan->boundaries[part];
    unsigned owner = lowest_one(left);
    for (left &= left - 1; left; left &= left - 1) {
        owner = images[lowest_one(left)] < images[owner] ? lowest_one(left) : owner;
    }
    return branch_from(plan, graph, images, part, owner, plan->next[part][owner]);
}

/* Everything but the tail, which has its image. It has no candidate if that has another label. */
HOST_DEVICE part_branch first_branch(const part_plan *plan, const csr_view *graph, const uint32_t *images)
{
    const pattern_id *pattern = &plan->counted.pattern;
    unsigned rest = ((1U << pattern->size) - 1) & ~(1U << plan->tail);
    part_branch branch = branch_from(plan, graph, images, rest, plan->tail, plan->head);
    if (plan->counted.labelled && graph->labels[images[plan->tail]] != pattern->labels[plan->tail]) {
        branch.end_arc = branch.next_arc;
    }
    return branch;
}

HOST_DEVICE unsigned rest_of_branch(const part_branch *branch)
{
    return branch->part & ~(1U << branch->vertex);
}

/* Whether the part's count is the length of the list. */
HOST_DEVICE bool is_plain_leaf(const part_plan *plan, const part_branch *branch)
{
    return !rest_of_branch(branch) && !branch->tests && !plan->counted.labelled;
}

HOST_DEVICE bool fits_branch(const part_plan *plan, const csr_view *graph, const uint32_t *images,
                             const part_branch *branch, uint32_t candidate)
{
    const conditioned_pattern *counted = &plan->counted;
    if (counted->labelled && graph->labels[candidate] != counted->pattern.labels[branch->vertex]) {
        return false;
    }
    for (unsigned left = branch->tests; left; left &= left - 1) {
        unsigned placed = lowest_one(left);
        unsigned wanted = (arcs_from(counted->pattern.arcs, placed) >> branch->vertex & 1U) * ARC_FORWARD |
                          (arcs_from(counted->pattern.arcs, branch->vertex) >> placed & 1U) * ARC_BACKWARD;
        if ((listed_arcs_between(graph, counted->directed, images[placed], candidate) & wanted) != wanted) {
            return false;
        }
    }
    return true;
}

/* A key is a part and its boundary's images, each by its distance from the last vertex. */
HOST_DEVICE unsigned key_rank_bits(const part_plan *plan, unsigned part)
{
    return KEY_RANK_BITS / count_ones(plan->boundaries[part]);
}

HOST_DEVICE unsigned part_of_key(uint64_t key)
{
    return (unsigned)(key % VERTEX_SETS);
}

/* 0 unless the boundary is all hubs, and they fit. */
HOST_DEVICE uint64_t key_of_branch(const part_plan *plan, const csr_view *graph, const uint32_t *images,
                                   const part_branch *branch)
{
    uint32_t last = graph->vertex_count - 1;
    if (images[branch->owner] < plan->first_hub) {
        return 0;
    }
    unsigned bits = key_rank_bits(plan, branch->part);
    uint64_t key = branch->part;
    for (unsigned left = plan->boundaries[branch->part], shift = MAX_PATTERN_SIZE; left;
         left &= left - 1, shift += bits) {
        key |= (uint64_t)(last - images[lowest_one(left)]) << shift;
    }
    return (uint64_t)(last - images[branch->owner]) >> bits ? 0 : key;
}

/* Also sets the images of the boundary. */
HOST_DEVICE part_branch branch_of_key(const part_plan *plan, const csr_view *graph, uint32_t *images,
                                      uint64_t key)
{
    unsigned part = part_of_key(key);
    unsigned bits = key_rank_bits(plan, part);
    key >>= MAX_PATTERN_SIZE;
    for (unsigned left = plan->boundaries[part]; left; left &= left - 1, key >>= bits) {
        images[lowest_one(left)] = graph->vertex_count - 1 - (uint32_t)(key & (((uint64_t)1 << bits) - 1));
    }
    return branch_of_part(plan, graph, images, part);
}

END_C_LINKAGE
