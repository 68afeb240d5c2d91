/* What building in pieces does with the keys in job memory. A key has the two ends of an edge or arc, and
 * below them its ARC_ bits if the graph has direction. */
#pragma once

#include "engine/graph/stream/vertex_range.h"
#include "prims/atomics.h"

BEGIN_C_LINKAGE

typedef enum {
    /* A thread takes one key. */
    PACK_ROWS, /* Lower slot first. A loop becomes 0. */
    MERGE_DIRECTIONS,
    COUNT_DEGREES,
    RENUMBER_ENDS,
    SPLIT_KEYS,  /* Into second ends and directions. */
    GATHER_ARCS, /* By edge of `lower`: appends the arcs that start in the resident range. */

    SORT_KEYS,
    DROP_REPEATS
} key_step;

typedef struct {
    uint64_t self_loops, arcs, gathered;
} key_totals;

enum { EDGE_DIRECTIONS = 0 }; /* The column of `lower`. */

typedef struct {
    /* Sorting may exchange the two. Merging directions and dropping repeats write to the spare ones. */
    uint64_t *keys, *spare;
    uint64_t count;
    unsigned first_bits, second_bits, direction_bits;
    bool symmetric;
    uint32_t *by_vertex; /* Degrees or vertices by slot; later out-degrees, or NULL. */
    uint8_t *has_loop;
    key_totals *totals;
    vertex_range lower, resident;
} key_plan;

HOST_DEVICE uint64_t key_of(const key_plan *plan, uint32_t first, uint32_t second, unsigned arcs)
{
    return ((uint64_t)first << plan->second_bits | second) << plan->direction_bits |
           (plan->direction_bits ? arcs : 0);
}

HOST_DEVICE uint64_t key_from_lower(const key_plan *plan, uint32_t from, uint32_t to, unsigned arcs)
{
    return from < to ? key_of(plan, from, to, arcs) : key_of(plan, to, from, direction_reversed(arcs));
}

HOST_DEVICE uint8_t *split_directions(const key_plan *plan)
{
    return (uint8_t *)((uint32_t *)plan->spare + plan->count);
}

HOST_DEVICE void pack_row(const key_plan *plan, uint64_t item)
{
    packed_edge row = plan->keys[item];
    if (edge_is_loop(row)) {
        SHARED_STORE(plan->has_loop[edge_first(row)], (uint8_t)1);
        atomic_add_u64(&plan->totals->self_loops, 1);
    }
    plan->keys[item] = edge_is_loop(row)
                           ? 0
                           : key_from_lower(plan, edge_first(row), edge_second(row),
                                            plan->symmetric ? ARC_FORWARD | ARC_BACKWARD : ARC_FORWARD);
}

/* The keys are distinct, so an edge has three at most, and any two of them have both arcs. */
HOST_DEVICE void merge_directions(const key_plan *plan, uint64_t item)
{
    uint64_t edge = plan->keys[item] >> plan->direction_bits;
    bool has_other = (item && plan->keys[item - 1] >> plan->direction_bits == edge) ||
                     (item + 1 < plan->count && plan->keys[item + 1] >> plan->direction_bits == edge);
    plan->spare[item] = plan->keys[item] | (has_other ? ARC_FORWARD | ARC_BACKWARD : 0U);
}

HOST_DEVICE void gather_arcs(const key_plan *plan, uint64_t edge)
{
    uint32_t higher = plan->lower.lists.out_neighbours[edge];
    bool has_lower = edge >= plan->resident.first[BY_EDGE];
    if (!has_lower && !range_has(&plan->resident, higher)) {
        return;
    }
    uint32_t first = (uint32_t)plan->resident.first[BY_VERTEX];
    uint32_t lower = owner_in(&plan->lower, BY_EDGE, edge);
    unsigned arcs = plan->direction_bits ? ((const uint8_t *)plan->lower.columns[EDGE_DIRECTIONS])[edge] : 0;
    if (has_lower) {
        plan->keys[atomic_add_u64(&plan->totals->gathered, 1)] = key_of(plan, lower - first, higher, arcs);
    }
    if (range_has(&plan->resident, higher)) {
        plan->keys[atomic_add_u64(&plan->totals->gathered, 1)] =
            key_of(plan, higher - first, lower, direction_reversed(arcs));
    }
}

HOST_DEVICE void take_unpacked_key(key_step step, const key_plan *plan, uint64_t item)
{
    uint64_t ends = plan->keys[item] >> plan->direction_bits;
    uint32_t first = (uint32_t)(ends >> plan->second_bits);
    uint32_t second = (uint32_t)(ends - ((uint64_t)first << plan->second_bits));
    unsigned arcs = (unsigned)(plan->keys[item] - (ends << plan->direction_bits));
    if (step == COUNT_DEGREES) {
        atomic_add_u32(plan->by_vertex + first, 1);
        atomic_add_u32(plan->by_vertex + second, 1);
        if (arcs) {
            atomic_add_u64(&plan->totals->arcs, count_ones(arcs));
        }
    } else if (step == RENUMBER_ENDS) {
        plan->keys[item] = key_from_lower(plan, plan->by_vertex[first], plan->by_vertex[second], arcs);
    } else {
        ((uint32_t *)plan->spare)[item] = second;
        split_directions(plan)[item] = (uint8_t)arcs;
        if (plan->by_vertex) {
            atomic_add_u32(plan->by_vertex + first, 1);
        }
    }
}

HOST_DEVICE void take_key_step(key_step step, const key_plan *plan, uint64_t item)
{
    if (step == PACK_ROWS) {
        pack_row(plan, item);
    } else if (step == MERGE_DIRECTIONS) {
        merge_directions(plan, item);
    } else if (step == GATHER_ARCS) {
        gather_arcs(plan, plan->lower.first[BY_EDGE] + item);
    } else {
        take_unpacked_key(step, plan, item);
    }
}

static inline uint64_t key_step_items(key_step step, const key_plan *plan)
{
    return step == GATHER_ARCS ? range_size(&plan->lower, BY_EDGE) : plan->count;
}

static inline void exchange_keys(key_plan *plan)
{
    uint64_t *keys = plan->keys;
    plan->keys = plan->spare;
    plan->spare = keys;
}

/* The CPU's is slower than its own way to build, and lets the method be tested without a GPU. */
gmine_status cpu_run_key_step(const gmine_graph *graph, key_step step, work_unit work, key_plan *plan);
gmine_status cuda_run_key_step(const gmine_graph *graph, key_step step, work_unit work, key_plan *plan);

END_C_LINKAGE
