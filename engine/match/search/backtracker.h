/* The backtracker for queries. Both back ends run this code, for counting, listing and support.
 *
 * Idea: place one role at a time, and try each of its candidates.
 *
 * - To count, split the open roles into components, and multiply their counts. Those are cached, and leaves
 * are counted by a formula. Of candidates that are twins, only one is tried.
 * - To list, and to find support, keep a failing set: the placed roles that alone explain why there is no
 *   match. A role that is not in it need not try its other candidates (DAF: Han et al., SIGMOD 2019), and the
 *   twins of a candidate that has failed fail too.
 *
 * Counting and listing narrow the open roles' candidates at each step, and choose the next role by them.
 * Support needs only one match from each vertex, and must not pay for the whole list of a hub, so it follows
 * a fixed order and tests each candidate as it comes (GraMi: Elseidy et al., VLDB 2014).
 *
 * The search goes a step at a time, so that it can pause, and so that a warp of searches stays together. */
#pragma once

#include "engine/match/search/components.h"
#include "engine/match/search/leaf_counts.h"

HOST_DEVICE search_frame *push_frame(backtracker *b, unsigned role, vertex_list list, role_set causes)
{
    search_frame frame = {list.items, 0, list.count, causes, role, false};
    b->frames[b->depth] = frame;
    return &b->frames[b->depth++];
}

/* The frames already hold their roles. Candidates come from the shortest list among the placed neighbours.
 * Few are tried, so it is not searched for the end of the role's range. */
HOST_DEVICE_INLINED void open_next_role(backtracker *b)
{
    unsigned role = b->frames[b->depth].role;
    const search_role *own = &b->roles[role];
    vertex_list shortest = {b->graph->neighbours, 0};
    unsigned placed_links = 0;
    for (const query_link *link = b->links + own->first_link; link < b->links + own->end_link; link++) {
        if (has_role(b->placed, link->other)) {
            vertex_list list = layer_list(b->graph, b->images[link->other], link->layer);
            shortest = !placed_links || list.count < shortest.count ? list : shortest;
            placed_links++;
        }
    }
    push_frame(b, role, list_from(shortest, own->range.first_vertex), own->linked & b->placed)->tests_links =
        placed_links > 1;
}

/* The level keeps the key that it has. */
HOST_DEVICE search_frame *open_level(backtracker *b, role_set open, unsigned role)
{
    search_worker *worker = b->worker;
    search_level *level = &worker->levels[b->depth];
    level->open = open;
    level->sum = 0;
    level->trail_mark = worker->trail_used;
    level->arena_mark = worker->arena_used;
    level->first_part = level->end_part = b->depth ? level[-1].end_part : 0;
    return push_frame(b, role, worker->sets[role].list, causes_of(b, role));
}

/* Twins are alike in all but their numbers, which an order compares. */
HOST_DEVICE uint32_t end_of_twins(const backtracker *b, uint32_t level, uint32_t vertex)
{
    return b->graph->plays[vertex] & b->plan->ordered & b->worker->levels[level].open
               ? vertex + 1
               : b->graph->twin_ends[vertex];
}

/* Returns how many it passed. */
HOST_DEVICE_INLINED uint32_t skip_twins(const backtracker *b, search_frame *frame, uint32_t vertex,
                                        search_goal goal)
{
    uint32_t end = goal == GOAL_SUPPORT ? b->graph->twin_ends[vertex] : end_of_twins(b, b->depth - 1, vertex);
    if (end == vertex + 1) {
        return 0;
    }
    uint32_t count =
        lower_bound_in_list(frame->items + frame->next, min_u32(frame->end - frame->next, end - vertex), end);
    frame->next += count;
    return count;
}

/* The top frame's candidate has no match, because of these roles; or it may have, and there is no such set.
 */
HOST_DEVICE_INLINED void take_failing_set(const backtracker *b, role_set failing, search_goal goal)
{
    search_frame *frame = &b->frames[b->depth - 1];
    if (failing == NO_FAILING_SET) {
        frame->conflict = NO_FAILING_SET;
    } else if (has_role(failing, frame->role)) {
        frame->conflict |= failing & ~role_bit(frame->role);
        (void)skip_twins(b, frame, b->images[frame->role], goal);
    } else {
        frame->conflict = failing;
        frame->next = frame->end;
    }
}

HOST_DEVICE void take_count(const backtracker *b, count128 count)
{
    search_worker *worker = b->worker;
    if (b->depth == worker->base) {
        worker->result = count;
    } else {
        count128 *product = &worker->levels[b->depth - 1].product;
        *product = product_modulo(b->plan->modulus, *product, count);
    }
}

HOST_DEVICE void open_component(backtracker *b, role_set component)
{
    cache_key *key = &b->worker->levels[b->depth].key;
    count128 count = 0;
    key_of_component(b, component, key);
    if (cache_find(&b->plan->cache, key, &count)) {
        take_count(b, count);
    } else if (count_leaves(b, component, &count)) {
        remember_count(b, key, count);
        take_count(b, count);
    } else {
        (void)open_level(b, component, choose_role(b, component));
    }
}

/* The smallest will be counted first, since it is the quickest way to a 0. */
HOST_DEVICE void split_into_parts(const backtracker *b, search_level *level, role_set open)
{
    role_set *parts = b->worker->parts;
    for (role_set component = 0; open; open &= ~component) {
        component = first_component(b, open);
        if (!(component & (component - 1))) {
            take_count(b, free_candidates(&b->worker->sets[lowest_one(component)]));
            continue;
        }
        uint32_t place = level->end_part++;
        for (; place > level->first_part && count_ones(parts[place - 1]) < count_ones(component); place--) {
            parts[place] = parts[place - 1];
        }
        parts[place] = component;
    }
}

HOST_DEVICE void count_from_candidate(backtracker *b, search_frame *frame, uint32_t vertex)
{
    search_level *level = &b->worker->levels[b->depth - 1];
    uint32_t twins = skip_twins(b, frame, vertex, GOAL_COUNT);
    FOR_EACH_ROLE (taker, twins ? b->worker->sets[frame->role].taken : 0) {
        twins -= b->images[taker] > vertex && b->images[taker] <= frame->items[frame->next - 1];
    }
    role_set open = level->open & ~role_bit(frame->role);
    level->product = narrow_open_roles(b, frame->role, open) == ANY_ROLE ? twins + 1 : 0;
    split_into_parts(b, level, level->product ? open : 0);
}

HOST_DEVICE void add_row(const backtracker *b)
{
    const search_plan *plan = b->plan;
    uint32_t row = atomic_add_u32(&plan->control->row_count, 1);
    for (unsigned role = 0; role < b->size; role++) {
        plan->rows[(uint64_t)row * b->size + role] = b->images[role];
    }
    if (row + 1 >= plan->row_limit) {
        SHARED_STORE(plan->control->pauses, 1);
        b->worker->must_leave = true;
    }
}

HOST_DEVICE void list_from_candidate(backtracker *b, const search_frame *frame)
{
    role_set open = b->worker->levels[b->depth - 1].open & ~role_bit(frame->role);
    unsigned emptied = narrow_open_roles(b, frame->role, open);
    if (emptied != ANY_ROLE) {
        take_failing_set(b, causes_of(b, emptied), GOAL_LIST);
    } else if (open) {
        (void)open_level(b, open, choose_role(b, open));
    } else {
        add_row(b);
        take_failing_set(b, NO_FAILING_SET, GOAL_LIST);
    }
}

/* A match ends the search, with every role still placed. */
HOST_DEVICE_INLINED void support_from_candidate(backtracker *b, const search_frame *frame, uint32_t vertex)
{
    const search_role *own = &b->roles[frame->role];
    bool fits = domain_has(b->bits.allowed, &own->range, vertex);
    for (const query_link *link = b->links + own->first_link;
         fits && frame->tests_links && link < b->links + own->end_link; link++) {
        if (has_role(b->placed, link->other)) {
            vertex_list list = layer_list(b->graph, b->images[link->other], link->layer);
            fits = (frame->items >= list.items && frame->items < list.items + list.count) ||
                   list_has(list, vertex);
        }
    }
    if (!fits) {
        take_failing_set(b, role_bit(frame->role), GOAL_SUPPORT);
    } else if (b->depth < b->size) {
        open_next_role(b);
    } else {
        b->depth = 0;
    }
}

HOST_DEVICE_INLINED void close_frame(backtracker *b, search_goal goal)
{
    b->depth--;
    if (goal == GOAL_COUNT) {
        const search_level *level = &b->worker->levels[b->depth];
        remember_count(b, &level->key, level->sum);
        take_count(b, level->sum);
    } else if (b->depth) {
        take_failing_set(b, b->frames[b->depth].conflict, goal);
    }
}

HOST_DEVICE_INLINED void backtrack_step(backtracker *b, search_goal goal)
{
    search_frame *frame = &b->frames[b->depth - 1];
    if (goal != GOAL_SUPPORT && has_role(b->placed, frame->role)) {
        search_level *level = &b->worker->levels[b->depth - 1];
        if (goal == GOAL_COUNT && level->product && level->end_part > level->first_part) {
            open_component(b, b->worker->parts[--level->end_part]);
            return;
        }
        level->end_part = level->first_part;
        level->sum = goal == GOAL_COUNT ? sum_modulo(b->plan->modulus, level->sum, level->product) : 0;
        restore_candidates(b, level);
    }
    b->placed &= ~role_bit(frame->role);
    const domain *range = &b->roles[frame->role].range;
    if (frame->next == frame->end ||
        (goal == GOAL_SUPPORT && frame->items[frame->next] - range->first_vertex >= range->vertex_count)) {
        close_frame(b, goal);
        return;
    }
    uint32_t vertex = frame->items[frame->next++];
    role_set taker =
        roles_at(b, goal == GOAL_SUPPORT ? b->placed : b->worker->sets[frame->role].taken, vertex);
    if (taker) {
        frame->conflict |= taker;
        return;
    }
    b->images[frame->role] = vertex;
    b->placed |= role_bit(frame->role);
    if (goal == GOAL_COUNT) {
        count_from_candidate(b, frame, vertex);
    } else if (goal == GOAL_LIST) {
        list_from_candidate(b, frame);
    } else {
        support_from_candidate(b, frame, vertex);
    }
}
