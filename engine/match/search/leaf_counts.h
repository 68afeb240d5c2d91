/* Counts a component that has no constraint inside: the ways to give its roles different candidates.
 *
 * Roles with the same candidates form a group, and one or two groups have a short formula. For more,
 * inclusion and exclusion give a sum over the partitions of the roles: of the product, over each block B, of
 * (-1)^(|B|-1) (|B|-1)! times the candidates that all of B share. The table has a state for each choice of
 * how many to take from each group. */
#pragma once

#include "engine/match/search/candidate_sets.h"

typedef struct {
    unsigned count;
    uint8_t roles[MAX_LEAF_GROUPS], sizes[MAX_LEAF_GROUPS];
    uint32_t states;
    uint32_t shared[1 << MAX_LEAF_GROUPS]; /* By set of groups: the free candidates that all have. */
} leaf_groups;

HOST_DEVICE bool have_same_candidates(const candidate_set *x, const candidate_set *y)
{
    return x->list.count == y->list.count && x->sketch == y->sketch && x->taken == y->taken &&
           count_shared(x->list, y->list, UINT32_MAX) == x->list.count;
}

/* Returns false if the table would be too large. */
HOST_DEVICE bool group_leaves(const backtracker *b, role_set leaves, leaf_groups *groups)
{
    const candidate_set *sets = b->worker->sets;
    groups->count = 0;
    FOR_EACH_ROLE (role, leaves) {
        unsigned group = 0;
        while (group < groups->count && !have_same_candidates(&sets[groups->roles[group]], &sets[role])) {
            group++;
        }
        if (group == MAX_LEAF_GROUPS) {
            return false;
        }
        if (group == groups->count) {
            groups->roles[groups->count++] = (uint8_t)role;
            groups->sizes[group] = 0;
        }
        groups->sizes[group]++;
    }
    groups->states = 1;
    for (unsigned group = 0; group < groups->count; group++) {
        groups->states *= groups->sizes[group] + 1U;
    }
    return groups->count <= 2 || groups->states <= MAX_LEAF_STATES;
}

/* In rising order, each set of groups comes soon after the one without its lowest, whose list is still there.
 */
HOST_DEVICE void count_shared_candidates(const backtracker *b, leaf_groups *groups)
{
    vertex_list lists[MAX_LEAF_GROUPS];
    role_set taken[MAX_LEAF_GROUPS];
    uint32_t *ends[MAX_LEAF_GROUPS];
    for (unsigned chosen = 1; chosen < 1U << groups->count; chosen++) {
        const candidate_set *set = &b->worker->sets[groups->roles[lowest_one(chosen)]];
        unsigned level = count_ones(chosen) - 1;
        lists[level] = set->list;
        taken[level] = set->taken;
        ends[level] = b->arena + b->worker->arena_used;
        if (level) {
            selection s = {lists[level - 1],
                           set->list,
                           b->graph->plays,
                           UINT64_MAX,
                           chosen & 1U ? NULL : ends[level - 1],
                           UINT32_MAX,
                           true};
            lists[level].items = s.target;
            lists[level].count = s.source.count ? select_vertices(s).count : 0;
            taken[level] &= taken[level - 1];
            ends[level] = ends[level - 1] + (s.target ? lists[level].count : 0);
        }
        groups->shared[chosen] = lists[level].count - count_ones(taken[level]);
    }
}

/* Moves to the next choice of digits from `least` to `most`, and `state` with it. False after the last. */
HOST_DEVICE bool next_choice(const leaf_groups *groups, const uint8_t *most, unsigned held, uint8_t *digits,
                             uint32_t *state)
{
    for (uint32_t group = 0, stride = 1; group < min_u32(groups->count, MAX_LEAF_GROUPS);
         stride *= groups->sizes[group++] + 1U) {
        if (digits[group] < most[group]) {
            digits[group]++;
            *state += stride;
            return true;
        }
        uint8_t least = group == held;
        *state -= (uint32_t)(digits[group] - least) * stride;
        digits[group] = least;
    }
    return false;
}

/* The weight of all blocks that take so many from each group, and hold the first role of the group `held`. */
HOST_DEVICE count128 weight_of_blocks(uint64_t modulus, const leaf_groups *groups, const uint8_t *roles,
                                      const uint8_t *block, unsigned held)
{
    unsigned chosen = 0;
    unsigned size = 0;
    for (unsigned group = 0; group < MAX_LEAF_GROUPS; group++) {
        chosen |= (unsigned)(block[group] != 0) << group;
        size += block[group];
    }
    count128 weight = groups->shared[chosen];
    for (unsigned group = 0; weight && group < min_u32(groups->count, MAX_LEAF_GROUPS); group++) {
        unsigned fixed = group == held;
        if (block[group] > fixed && block[group] < roles[group]) {
            weight =
                wrapping_product(modulus, weight, count_choose(roles[group] - fixed, block[group] - fixed));
        }
    }
    for (unsigned factor = 2; weight && factor < size; factor++) {
        weight = wrapping_product(modulus, weight, factor);
    }
    return size % 2 || !weight ? weight : modulus - weight;
}

HOST_DEVICE count128 sum_over_partitions(const backtracker *b, const leaf_groups *groups)
{
    uint64_t modulus = b->plan->modulus;
    count128 *table = b->leaf_table;
    uint8_t roles[MAX_LEAF_GROUPS] = {0};
    table[0] = 1;
    for (uint32_t state = 0; next_choice(groups, groups->sizes, MAX_LEAF_GROUPS, roles, &state);) {
        uint8_t block[MAX_LEAF_GROUPS] = {0};
        uint32_t block_state = 1;
        unsigned held = 0;
        for (; !roles[held]; held++) {
            block_state *= groups->sizes[held] + 1U;
        }
        block[held] = 1;
        count128 sum = 0;
        do {
            sum += wrapping_product(modulus, weight_of_blocks(modulus, groups, roles, block, held),
                                    table[state - block_state]);
        } while (next_choice(groups, roles, held, block, &block_state));
        table[state] = modulus ? sum % modulus : sum;
    }
    return table[groups->states - 1];
}

/* The ways to give `roles` different candidates among so many. */
HOST_DEVICE count128 arrangements(uint64_t modulus, uint32_t choices, unsigned roles)
{
    count128 count = 1;
    for (unsigned i = 0; i < roles && count; i++) {
        count = product_modulo(modulus, count, choices - i);
    }
    return count;
}

/* By how many of the first group's roles take a candidate that the second has too. */
HOST_DEVICE count128 count_two_groups(uint64_t modulus, const leaf_groups *groups)
{
    uint32_t both = groups->shared[3];
    unsigned size = groups->sizes[0];
    count128 sum = 0;
    for (unsigned taking = 0; taking <= min_u32(size, both); taking++) {
        count128 ways = product_modulo(modulus, count_choose(size, min_u32(taking, size - taking)),
                                       arrangements(modulus, both, taking));
        ways = product_modulo(modulus, ways, arrangements(modulus, groups->shared[1] - both, size - taking));
        ways = product_modulo(modulus, ways,
                              arrangements(modulus, groups->shared[2] - taking, groups->sizes[1]));
        sum = sum_modulo(modulus, sum, ways);
    }
    return sum;
}

/* Returns false if the roles must be placed after all. */
HOST_DEVICE bool count_leaves(const backtracker *b, role_set component, count128 *count)
{
    const candidate_set *sets = b->worker->sets;
    uint64_t modulus = b->plan->modulus;
    unsigned bits = 0;
    FOR_EACH_ROLE (role, component) {
        if (b->roles[role].linked & component) {
            return false;
        }
        bits += bit_width(free_candidates(&sets[role]));
    }
    leaf_groups groups;
    if (!group_leaves(b, component, &groups)) {
        return false;
    }
    count_shared_candidates(b, &groups);
    if (groups.count == 1) {
        *count = arrangements(modulus, groups.shared[1], groups.sizes[0]);
    } else if (groups.count == 2) {
        *count = count_two_groups(modulus, &groups);
    } else {
        *count = modulus || bits < 128 ? sum_over_partitions(b, &groups) : COUNT_OVERFLOW;
    }
    return true;
}
