/* Counting three-event patterns without visiting them.
 *
 * Idea: take two events i < j within the span, and a list that is to give the third. If X(b) is the number of
 * its events before the bound b, then the third can come
 *
 *     last     in X(END of i) - X(AFTER of j) ways,
 *     between  in X(BEFORE of j) - X(AFTER of i),
 *     first    in X(BEFORE of i) - X(START of j).
 *
 * Each term depends on only one of the two. So an event adds its own terms once, times the number of its
 * partners, and the cost is a few searches for each event. Terms may be negative; the counters wrap. */
#pragma once

#include "engine/temporal/temporal.h"

/* A further bound: only instances that start before it count. */
enum { OWNED = BOUND_COUNT };

/* A list between two roles: for each side, its entries before each bound. */
typedef struct {
    role_arc arc; /* Of side 0. */
    int32_t before[2][BOUND_COUNT + 1];
} counted_list;

/* The rows that get each term. It holds no array, so that a GPU keeps it in registers. */
typedef struct {
    const temporal_step *step;
    const uint32_t *rows;
    unsigned row_count;
    uint32_t spread_row;
    bool has_own_row; /* That then gets them instead, without atomics. */
    uint64_t *own_row;
} tally;

/* Whether a back end may give each thread a row of its own, as its group's memory. */
HOST_DEVICE bool may_have_own_rows(const temporal_step *step)
{
    return step->spread_rows && step->counters.words_each == 1;
}

GROUP_FUNCTION uint32_t spread_row(const temporal_step *step, const pass_group *group)
{
    return (group->number * group_size() + group_thread()) % step->spread_rows;
}

GROUP_FUNCTION tally tally_for(const temporal_step *step, const pass_group *group, const uint32_t *vertices,
                               unsigned count)
{
    tally to = {step, vertices, count, 0, group->bytes != 0, group->memory};
    if (step->spread_rows) {
        to.row_count = 1;
        to.spread_row = spread_row(step, group);
    }
    return to;
}

/* To the pattern that has these arcs in this order. */
GROUP_FUNCTION void add_term(const tally *to, role_arc a, role_arc b, role_arc c, int64_t amount)
{
    if (!amount) {
        return;
    }
    const row_counters *counters = &to->step->counters;
    signed128 term = to->step->subtracts ? -amount : amount;
    if (to->has_own_row) {
        to->own_row[motif_of(a, b, c)] += (uint64_t)term;
        return;
    }
    NOT_UNROLLED
    for (unsigned i = 0; i < to->row_count; i++) {
        row_counters_add(counters, to->step->spread_rows ? to->spread_row : to->rows[i], motif_of(a, b, c),
                         (count128)term);
    }
}

HOST_DEVICE role_arc arc_of_side(role_arc arc, unsigned side)
{
    return side ? arc_between(arc.to, arc.from) : arc;
}

/* The positions of an event's bounds in a list. */
HOST_DEVICE event_bounds seek_bounds(const event_lists *lists, index_range list, uint32_t near,
                                     event_bounds bounds)
{
    uint32_t before = seek_event(lists, list, near, bounds.at[BEFORE]);
    uint32_t after = seek_event(lists, range_of(before, list.end), before, bounds.at[AFTER]);
    event_bounds found = {{seek_event(lists, range_of(list.first, before), before, bounds.at[START]), before,
                           after, seek_event(lists, range_of(after, list.end), after, bounds.at[END])}};
    return found;
}

/* From the positions of the bounds. */
HOST_DEVICE counted_list count_sides(const event_lists *lists, uint32_t first, event_bounds positions,
                                     uint32_t owned_end, role_arc arc)
{
    counted_list counted = {arc, {{0}}};
    for (unsigned bound = 0; bound <= OWNED; bound++) {
        index_range range = range_of(first, bound == OWNED ? owned_end : positions.at[bound]);
        counted.before[1][bound] = (int32_t)entries_of_side(lists, range, 1);
        counted.before[0][bound] = (int32_t)range_length(range) - counted.before[1][bound];
    }
    return counted;
}

HOST_DEVICE int64_t owned_before(const int32_t *before, unsigned bound)
{
    return before[bound] < before[OWNED] ? before[bound] : before[OWNED];
}

/* The terms of the event `own`. With `only_between`, all three events are from one list, where the other
 * terms would count them again. */
GROUP_FUNCTION void add_terms(const tally *to, role_arc own, bool is_owned, const counted_list *partners,
                              const counted_list *thirds, bool only_between)
{
    for (unsigned side = 0; side < 2; side++) {
        const int32_t *before = partners->before[side];
        int64_t later = before[END] - before[AFTER];
        int64_t earlier = before[BEFORE] - before[START];
        int64_t owned_later = is_owned ? later : 0;
        int64_t owned_earlier = owned_before(before, BEFORE) - owned_before(before, START);
        role_arc partner = arc_of_side(partners->arc, side);
        for (unsigned third_side = 0; third_side < 2 && (later || earlier); third_side++) {
            const int32_t *x = thirds->before[third_side];
            role_arc third = arc_of_side(thirds->arc, third_side);
            add_term(to, own, third, partner, -owned_later * x[AFTER]);
            add_term(to, partner, third, own, owned_earlier * x[BEFORE]);
            if (!only_between) {
                add_term(to, own, partner, third, owned_later * x[END]);
                add_term(to, partner, own, third, -owned_earlier * x[AFTER]);
                add_term(to, third, own, partner, later * owned_before(x, BEFORE));
                add_term(to, third, partner, own, -earlier * owned_before(x, START));
            }
        }
    }
}
