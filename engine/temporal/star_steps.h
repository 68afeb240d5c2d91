/* The three-event patterns on a pair, and on a star.
 *
 * A star has two events between its centre and one neighbour, and a third with a leaf. The third is any event
 * of the centre, less those of the pair. Counts by vertex need a second look, from the leaf: there, prefix
 * sums over the centre's list give the couples of events that lie before, around and after its own. */
#pragma once

#include "engine/temporal/index_steps.h"
#include "engine/temporal/motif_terms.h"

enum { CENTRE, NEIGHBOUR, LEAF };

/* Around an event, in its pair's list. Returns false if no other event there is within the span. */
HOST_DEVICE bool count_in_pair(const event_index *index, uint32_t event, counted_list *pair)
{
    event_bounds bounds = index->bounds[event];
    if (index->in_pair[event].previous <= bounds.at[START] &&
        index->in_pair[event].following >= bounds.at[END]) {
        return false;
    }
    index_range list = list_range(&index->pairs, index->pairs.places[event].list);
    event_bounds found = seek_bounds(&index->pairs, list, index->pairs.places[event].position, bounds);
    *pair = count_sides(&index->pairs, list.first, found, list.end, arc_between(CENTRE, NEIGHBOUR));
    return true;
}

/* The same with the sides of the list that has this entry. */
HOST_DEVICE counted_list pair_from_centre(const event_index *index, uint32_t entry, const counted_list *pair)
{
    bool is_higher = vertex_of_entry(index, entry) > vertex_of_entry(index, entry ^ 1);
    counted_list turned = *pair;
    for (unsigned bound = 0; is_higher && bound <= OWNED; bound++) {
        turned.before[0][bound] = pair->before[1][bound];
        turned.before[1][bound] = pair->before[0][bound];
    }
    return turned;
}

HOST_DEVICE void leave_out_pair(counted_list *thirds, const counted_list *pair)
{
    for (unsigned side = 0; side < 2; side++) {
        for (unsigned bound = 0; bound < BOUND_COUNT; bound++) {
            thirds->before[side][bound] -= pair->before[side][bound];
        }
    }
}

GROUP_FUNCTION void count_stars(const temporal_step *step, const pass_group *group, uint32_t event)
{
    const event_index *index = &step->index;
    counted_list either_way;
    if (!count_in_pair(index, event, &either_way)) {
        return;
    }
    for (uint32_t entry = 2 * event; entry < 2 * event + 2; entry++) {
        const uint32_t ends[] = {vertex_of_entry(index, entry), vertex_of_entry(index, entry ^ 1)};
        counted_list pair = pair_from_centre(index, entry, &either_way);
        role_arc own = arc_of_side(pair.arc, entry % 2);
        if (entry % 2) {
            tally to_both = tally_for(step, group, ends, 2);
            add_terms(&to_both, own, true, &pair, &pair, true);
        }
        index_range list = list_range(&index->vertices, index->vertices.places[entry].list);
        event_bounds found =
            seek_bounds(&index->vertices, list, index->vertices.places[entry].position, index->bounds[event]);
        counted_list thirds =
            count_sides(&index->vertices, list.first, found, list.end, arc_between(CENTRE, LEAF));
        /* The neighbour loses the pair's events twice, since credit_leaf() takes it for a leaf too. */
        for (unsigned end = 0; end < (step->spread_rows ? 1U : 2U); end++) {
            tally to = tally_for(step, group, ends + end, 1);
            leave_out_pair(&thirds, &pair);
            add_terms(&to, own, true, &pair, &thirds, false);
        }
    }
}

/* Writes at an entry's position the couples that it starts, and beside that those that it ends. */
HOST_DEVICE void weigh_entry(const temporal_step *step, uint32_t entry)
{
    const event_index *index = &step->index;
    uint32_t position = index->vertices.places[entry].position;
    unsigned first_side = step->sides / 2;
    unsigned second_side = step->sides % 2;
    counted_list pair = {{0, 0}, {{0}}};
    if (count_in_pair(index, entry / 2, &pair)) {
        pair = pair_from_centre(index, entry, &pair);
    }
    const int32_t *earlier = pair.before[first_side];
    const int32_t *later = pair.before[second_side];
    index->halves[1][position] = entry % 2 == first_side ? (uint32_t)(later[END] - later[AFTER]) : 0;
    second_array(step, 1)[position] =
        entry % 2 == second_side ? (uint32_t)(earlier[BEFORE] - earlier[START]) : 0;
}

GROUP_FUNCTION void credit_leaf(const temporal_step *step, uint32_t entry)
{
    const event_index *index = &step->index;
    const uint64_t *started = index->sums[0];
    const uint64_t *ended = index->sums[1];
    event_bounds found =
        seek_bounds(&index->vertices, list_range(&index->vertices, index->vertices.places[entry].list),
                    index->vertices.places[entry].position, index->bounds[entry / 2]);
    const uint32_t *at = found.at;
    uint32_t leaf = vertex_of_entry(index, entry ^ 1);
    tally to = {step, &leaf, 1, 0, false, NULL};
    role_arc first = arc_of_side(arc_between(CENTRE, NEIGHBOUR), step->sides / 2);
    role_arc second = arc_of_side(arc_between(CENTRE, NEIGHBOUR), step->sides % 2);
    role_arc own = arc_of_side(arc_between(CENTRE, LEAF), entry % 2);
    add_term(&to, first, second, own, (int64_t)(ended[at[BEFORE]] - started[at[START]]));
    add_term(&to, first, own, second, (int64_t)(started[at[BEFORE]] - ended[at[AFTER]]));
    add_term(&to, own, first, second, (int64_t)(ended[at[END]] - started[at[AFTER]]));
}
