/* What a plan means for one partial match. Each back end only decides who takes which match. */
#pragma once

#include "engine/graph/hub_bitmap.h"
#include "engine/match/matching.h"
#include "engine/match/pair_tables.h"

/* A warp holds 32 partial matches at each level, and a CPU thread one. */
#ifdef __CUDACC__
enum { MATCH_LANES = 32 };
#else
enum { MATCH_LANES = 1 };
#endif

enum {
    LANE_BITS = 5,
    MATCH_CELLS = (MAX_PATTERN_SIZE + MAX_STORED_SETS) * MATCH_LANES,
    MAX_SET_CAPACITY = 65534
};

/* A stored set's cell holds its start and its length, 16 bits each, or this if it did not fit. */
#define NOT_STORED UINT32_MAX

typedef struct {
    csr_view graph;
    hub_bitmap hubs;
    pair_tables tables;
    uint32_t set_capacity;
    partition roots;
    row_counters rows; /* For plans with pins. */
} plan_inputs;

/* What a kernel knows of all its plans when it is compiled, so that it has no code for other cases. */
enum { ALL_PLAIN = 1, NO_TABLES = 2 };

typedef struct {
    const match_plan *plan;
    uint32_t *cells;  /* A row for each level's vertices, then one for each stored set. */
    uint32_t *stored; /* set_capacity vertices for each stored set. */
    uint64_t lanes;   /* For each level, the column in which this match has its cells. */
    unsigned known;
} partial_match;

/* The CPU has one search for all plans. */
HOST_DEVICE bool is_known(const partial_match *match, unsigned fact)
{
    return MATCH_LANES > 1 && match->known & fact;
}

HOST_DEVICE bool is_directed(const plan_inputs *in, const partial_match *match)
{
    return !is_known(match, ALL_PLAIN) && in->hubs.directed;
}

HOST_DEVICE bool has_anchor(const partial_match *match, const candidate_rule *rule)
{
    return !is_known(match, NO_TABLES) && rule->anchor != NO_LEVEL;
}

HOST_DEVICE uint32_t *cell_of(const partial_match *match, unsigned row, unsigned level)
{
    return match->cells + (row * MATCH_LANES + (unsigned)(match->lanes >> LANE_BITS * level) % MATCH_LANES);
}

HOST_DEVICE uint32_t *vertex_at(const partial_match *match, unsigned level)
{
    return cell_of(match, level, level);
}

HOST_DEVICE uint32_t *set_cell(const partial_match *match, unsigned set)
{
    return cell_of(match, MAX_PATTERN_SIZE + set, match->plan->sets[set].level);
}

HOST_DEVICE uint32_t *set_items(const plan_inputs *in, const partial_match *match, unsigned set)
{
    return match->stored + (size_t)set * in->set_capacity;
}

HOST_DEVICE void record_set(const plan_inputs *in, const partial_match *match, unsigned set, uint64_t start,
                            uint32_t length)
{
    *set_cell(match, set) = start + length <= in->set_capacity ? (uint32_t)start << 16 | length : NOT_STORED;
}

/* Holds every candidate, as every stride_of(rule)th word. */
typedef struct {
    const uint32_t *items;
    uint32_t length;
    unsigned tests; /* Those that the items have yet to pass. */
} candidate_list;

HOST_DEVICE unsigned stride_of(const candidate_rule *rule)
{
    return rule->anchor == NO_LEVEL ? 1 : sizeof(pair_slot) / sizeof(uint32_t);
}

/* From `low` up to, but not including, `high`. */
typedef struct {
    uint32_t low, high;
} vertex_bounds;

HOST_DEVICE vertex_bounds allowed_range(const plan_inputs *in, const partial_match *match,
                                        const candidate_rule *rule)
{
    vertex_bounds range = {rule->lowest_vertex, in->graph.vertex_count};
    if (rule->bound != NO_LEVEL && match->plan->rising) {
        range.low = max_u32(range.low, *vertex_at(match, rule->bound) + 1);
    } else if (rule->bound != NO_LEVEL) {
        range.high = *vertex_at(match, rule->bound);
    }
    return range;
}

HOST_DEVICE candidate_list table_candidates(const plan_inputs *in, const partial_match *match,
                                            const candidate_rule *rule, vertex_bounds range)
{
    pair_table table = pair_table_of(&in->tables, *vertex_at(match, rule->anchor));
    candidate_list list = {(const uint32_t *)table.slots, table.size, rule->tests};
    if (table.size >= in->graph.vertex_count) {
        list.items = (const uint32_t *)(table.slots + range.low);
        list.length = range.high - min_u32(range.low, range.high);
    }
    return list;
}

/* The stored set, or the list of the lowest neighbour if that is shorter. */
HOST_DEVICE candidate_list shortest_list(const plan_inputs *in, const partial_match *match,
                                         const candidate_rule *rule)
{
    candidate_list list = {in->graph.neighbours, UINT32_MAX, rule->tests};
    uint32_t cell = rule->superset == NO_SET ? NOT_STORED : *set_cell(match, rule->superset);
    if (cell != NOT_STORED) {
        list.items = set_items(in, match, rule->superset) + (cell >> 16);
        list.length = cell & 0xffffU;
        list.tests &= ~(unsigned)match->plan->sets[rule->superset].rule.tests;
    }
    uint32_t owner = NO_VERTEX;
    unsigned owner_level = 0;
    for (unsigned left = (rule->sources | rule->targets) & list.tests; left; left &= left - 1) {
        uint32_t vertex = *vertex_at(match, lowest_one(left));
        owner_level = vertex < owner ? lowest_one(left) : owner_level;
        owner = min_u32(owner, vertex);
    }
    if (owner == NO_VERTEX || degree_of(&in->graph, owner) >= list.length) {
        return list;
    }
    list.items = in->graph.neighbours + in->graph.offsets[owner];
    list.length = degree_of(&in->graph, owner);
    list.tests = is_directed(in, match) ? rule->tests : rule->tests & ~(1U << owner_level);
    if (owner_level == rule->bound) {
        uint32_t lower = in_degree_of(&in->graph, owner);
        list.items += match->plan->rising ? lower : 0;
        list.length = match->plan->rising ? list.length - lower : lower;
    }
    return list;
}

HOST_DEVICE candidate_list list_candidates(const plan_inputs *in, const partial_match *match,
                                           const candidate_rule *rule)
{
    vertex_bounds range = allowed_range(in, match, rule);
    if (has_anchor(match, rule)) {
        return table_candidates(in, match, rule, range);
    }
    candidate_list list = shortest_list(in, match, rule);
    if (range.high < in->graph.vertex_count && list.length && list.items[list.length - 1] >= range.high) {
        list.length = lower_bound_in_list(list.items, list.length, range.high);
    }
    if (range.low && list.length && list.items[0] < range.low) {
        uint32_t skipped = lower_bound_in_list(list.items, list.length, range.low);
        list.items += skipped;
        list.length -= skipped;
    }
    return list;
}

HOST_DEVICE bool passes_tests(const plan_inputs *in, const partial_match *match, const candidate_rule *rule,
                              unsigned tests, uint32_t candidate)
{
    if (!is_known(match, ALL_PLAIN) && tests & LABEL_TEST && in->graph.labels[candidate] != rule->label) {
        return false;
    }
    for (unsigned left = tests & ~(unsigned)LABEL_TEST; left; left &= left - 1) {
        unsigned level = lowest_one(left);
        unsigned wanted =
            (rule->sources >> level & 1U) * ARC_FORWARD | (rule->targets >> level & 1U) * ARC_BACKWARD;
        unsigned arcs =
            arcs_between(&in->graph, &in->hubs, is_directed(in, match), *vertex_at(match, level), candidate);
        if (is_known(match, ALL_PLAIN) ? !arcs
                                       : (match->plan->kind.induced ? arcs : arcs & wanted) != wanted) {
            return false;
        }
    }
    return true;
}

/* The usual tests: that an item is joined to one hub or two. For an item that is a hub too, they are two
 * bits. */
typedef struct {
    uint32_t newer, older; /* They may be one. */
    bool apply;
} hub_tests;

HOST_DEVICE hub_tests hub_tests_of(const partial_match *match, uint32_t first_hub, unsigned tests)
{
    hub_tests found = {0, 0, false};
    if (tests && count_ones(tests) <= 2 && (is_known(match, ALL_PLAIN) || is_plain_kind(match->plan->kind))) {
        found.newer = *vertex_at(match, bit_width(tests >> 1));
        found.older = *vertex_at(match, lowest_one(tests));
        found.apply = min_u32(found.newer, found.older) >= first_hub;
    }
    return found;
}

/* For an item of a step's list. */
HOST_DEVICE bool may_place(const plan_inputs *in, const partial_match *match, const candidate_rule *rule,
                           unsigned tests, uint32_t candidate)
{
    if (rule->divides && !partition_has(in->roots, *vertex_at(match, 0) + candidate)) {
        return false;
    }
    if (has_anchor(match, rule)) {
        vertex_bounds range = allowed_range(in, match, rule);
        if (candidate < range.low || candidate >= range.high) {
            return false;
        }
    }
    for (unsigned left = rule->distinct; left; left &= left - 1) {
        if (*vertex_at(match, lowest_one(left)) == candidate) {
            return false;
        }
    }
    return passes_tests(in, match, rule, tests, candidate);
}

HOST_DEVICE bool may_be_root(const plan_inputs *in, const match_plan *plan, uint32_t root)
{
    return root >= plan->steps[0].lowest_vertex &&
           (!plan->steps[0].divides || partition_has(in->roots, root)) &&
           (!plan->kind.labelled || in->graph.labels[root] == plan->steps[0].label);
}

/* The candidates that a step must leave out because the match has placed them. */
HOST_DEVICE unsigned placed_candidates(const plan_inputs *in, const partial_match *match,
                                       const candidate_rule *rule)
{
    unsigned count = 0;
    for (unsigned left = rule->distinct; left; left &= left - 1) {
        uint32_t vertex = *vertex_at(match, lowest_one(left));
        vertex_bounds range = allowed_range(in, match, rule);
        count += vertex >= range.low && vertex < range.high &&
                 passes_tests(in, match, rule, rule->tests & ~(unsigned)match->plan->joined[lowest_one(left)],
                              vertex);
    }
    return count;
}

/* Multiplies by the ways to choose a set's twins. No way at all outweighs an overflow, and is all that
 * matters of a stored set. */
HOST_DEVICE count128 times_choices(count128 weight, const plan_set *set, uint32_t size)
{
    if (size < set->taken + set->multiplicity) {
        return 0;
    }
    return set->kind == SET_STORED
               ? weight
               : count_multiply(weight, count_choose(size - set->taken, set->multiplicity));
}

/* Multiplies by the choices from those sets of a level that need no pass over a list. */
HOST_DEVICE count128 times_lookups(const plan_inputs *in, const partial_match *match, unsigned level,
                                   count128 weight)
{
    uint32_t vertex = *vertex_at(match, level);
    for (unsigned left = match->plan->lookups_at[level]; left && weight; left &= left - 1) {
        const plan_set *set = &match->plan->sets[lowest_one(left)];
        uint32_t size = 0;
        if (is_known(match, NO_TABLES) || set->kind == SET_DEGREE) {
            size = degree_of(&in->graph, vertex);
        } else {
            uint32_t earlier = *vertex_at(match, lowest_one(set->rule.sources));
            size = pair_table_find(pair_table_of(&in->tables, earlier), in->graph.vertex_count, vertex);
        }
        weight = times_choices(weight, set, size);
    }
    return weight;
}

/* Consecutive matches mostly have one row, and are summed before they go there. */
typedef struct {
    const match_plan *plan;
    uint32_t pins[MAX_PINS];
    count128 sum;
} pending_row;

HOST_DEVICE void flush_row(const plan_inputs *in, pending_row *pending)
{
    if (!pending->sum) {
        return;
    }
    const uint32_t *pins = pending->pins;
    match_kind kind = pending->plan->kind;
    uint64_t row = kind.pinned == 1 ? pins[0] : edge_number(&in->graph, pins[0], pins[1]);
    count128 weight = (count128)pending->plan->row_weight;
    row_counters_add(&in->rows, kind.pinned > 1 && kind.directed ? row_of_arc(row, pins[0], pins[1]) : row, 0,
                     pending->sum * weight);
    pending->sum = 0;
}

HOST_DEVICE void credit_match(const plan_inputs *in, pending_row *pending, const partial_match *match,
                              count128 weight)
{
    const match_plan *plan = match->plan;
    if (!weight) {
        return;
    }
    uint32_t first = *vertex_at(match, plan->pin_levels[0]);
    uint32_t last = *vertex_at(match, plan->pin_levels[plan->kind.pinned - 1]);
    if (plan != pending->plan || first != pending->pins[0] || last != pending->pins[1]) {
        flush_row(in, pending);
        pending->plan = plan;
        pending->pins[0] = first;
        pending->pins[1] = last;
    }
    pending->sum += weight;
}
