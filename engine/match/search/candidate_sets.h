/* Keeps each open role's candidates up to date as others are placed, and chooses the role to place next. */
#pragma once

#include "engine/match/search/search_state.h"
#include "engine/match/search/selection.h"

HOST_DEVICE uint32_t free_candidates(const candidate_set *set)
{
    return set->list.count - count_ones(set->taken);
}

HOST_DEVICE bool is_touched(const backtracker *b, unsigned role)
{
    return b->roles[role].neighbours & b->placed;
}

/* The placed roles that have made the set what it is. */
HOST_DEVICE role_set causes_of(const backtracker *b, unsigned role)
{
    return (b->roles[role].linked & b->placed) | b->worker->sets[role].taken;
}

HOST_DEVICE void reset_candidates(const backtracker *b, role_set roles)
{
    FOR_EACH_ROLE (role, roles) {
        const role_candidates *all = &b->plan->candidates_of[role];
        candidate_set set = {
            {b->plan->candidates + all->first_candidate, all->candidate_count}, 0, all->rivals, UINT64_MAX};
        b->worker->sets[role] = set;
    }
    b->worker->trail_used = 0;
    b->worker->arena_used = 0;
}

HOST_DEVICE vertex_list within_order(const backtracker *b, unsigned role, role_set by, vertex_list list)
{
    FOR_EACH_ROLE (lower, b->plan->candidates_of[role].below & by) {
        list = list_from(list, b->images[lower] + 1);
    }
    FOR_EACH_ROLE (higher, b->plan->candidates_of[role].above & by) {
        list = list_below(list, b->images[higher]);
    }
    return list;
}

/* Applies the constraints of one placed role. At the first neighbour, those of the others have waited too. */
HOST_DEVICE void narrow(const backtracker *b, unsigned role, unsigned placed, candidate_set *set)
{
    const search_role *own = &b->roles[role];
    bool is_first = (own->neighbours & b->placed) == role_bit(placed);
    role_set by = is_first ? b->placed : role_bit(placed);
    uint32_t *target = b->arena + b->worker->arena_used;
    set->list = is_first ? set->list : within_order(b, role, by, set->list);
    for (const query_link *link = b->links + own->first_link;
         link < b->links + own->end_link && set->list.count; link++) {
        if (!has_role(by, link->other)) {
            continue;
        }
        selection s = {
            set->list,       linked_list(b, role, *link), b->graph->plays, role_bit(role), target, UINT32_MAX,
            !link->forbidden};
        if (is_first) {
            s.source = within_order(b, role, by, s.other);
            s.other.count = 0;
            s.keeps_shared = is_first = false;
        }
        selected result = select_vertices(s);
        candidate_set narrowed = {{target, result.count}, set->taken, result.reach, result.sketch};
        *set = narrowed;
    }
    b->worker->arena_used += set->list.items == target ? set->list.count : 0;
}

HOST_DEVICE bool set_has(const candidate_set *set, uint32_t vertex)
{
    return set->sketch & sketch_of(vertex) && list_has(set->list, vertex);
}

/* For a role that has just been placed. Returns an open role that is left with no candidate, or ANY_ROLE. */
HOST_DEVICE unsigned narrow_open_roles(const backtracker *b, unsigned placed, role_set open)
{
    search_worker *worker = b->worker;
    uint32_t image = b->images[placed];
    role_set played = b->graph->plays[image];
    role_set linked = b->roles[placed].linked;
    FOR_EACH_ROLE (role, open & (linked | played)) {
        candidate_set *set = &worker->sets[role];
        bool touched = is_touched(b, role);
        bool narrows = touched && has_role(linked, role);
        bool takes = has_role(played, role) && !has_role(b->roles[placed].neighbours, role) &&
                     (!touched || set_has(set, image));
        if (!narrows && !takes) {
            continue;
        }
        replaced_set replaced = {*set, role};
        b->trail[worker->trail_used++] = replaced;
        set->taken |= takes ? role_bit(placed) : 0;
        if (narrows) {
            narrow(b, role, placed, set);
            FOR_EACH_ROLE (taker, set->taken) {
                set->taken &= set_has(set, b->images[taker]) ? UINT64_MAX : ~role_bit(taker);
            }
        }
        if (!free_candidates(set)) {
            return role;
        }
    }
    return ANY_ROLE;
}

HOST_DEVICE void restore_candidates(const backtracker *b, const search_level *level)
{
    search_worker *worker = b->worker;
    for (uint32_t used = worker->trail_used; used > level->trail_mark; used--) {
        worker->sets[b->trail[used - 1].role] = b->trail[used - 1].set;
    }
    worker->trail_used = level->trail_mark;
    worker->arena_used = level->arena_mark;
}

/* 16 times the logarithm, nearly. */
HOST_DEVICE uint32_t scaled_log2(uint32_t value)
{
    unsigned whole = bit_width(value) - 1;
    return 16 * whole + (uint32_t)(((uint64_t)value << 4 >> whole) & 15U);
}

/* A role with one candidate, or else the fewest candidates for the most open neighbours, of which those count
 * twice that close a cycle. Leaves come last. */
HOST_DEVICE unsigned choose_role(const backtracker *b, role_set open)
{
    enum { PENALTY_OF_A_LEAF = 1 << 20 };
    role_set touched = 0;
    FOR_EACH_ROLE (role, open) {
        touched |= is_touched(b, role) ? role_bit(role) : 0;
        if (free_candidates(&b->worker->sets[role]) == 1 &&
            (has_role(touched, role) || !(b->roles[role].linked & b->placed))) {
            return role;
        }
    }
    unsigned best = 0;
    uint32_t best_score = UINT32_MAX;
    FOR_EACH_ROLE (role, touched ? touched : open) {
        uint32_t score = 256 * scaled_log2(free_candidates(&b->worker->sets[role]));
        role_set narrowed = b->roles[role].neighbours & open;
        score = narrowed ? score / (count_ones(narrowed) + count_ones(narrowed & touched))
                         : score + PENALTY_OF_A_LEAF;
        best = score < best_score ? role : best;
        best_score = min_u32(score, best_score);
    }
    return best;
}
