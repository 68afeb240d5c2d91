/* The instances of any temporal pattern, by backtracking.
 *
 * Idea: the root is an instance's first event. The other arcs are placed in any order: always that with the
 * fewest candidates between the events that must come before and after it. A cycle so grows from both ends,
 * and is given up as soon as either has no way on. The last arc is counted from its range.
 *
 * Work split: a task is a root with a few candidates of its second arc. A thread takes one small move in each
 * round of one loop, so that those of a warp stay together however their searches differ. */
#pragma once

#include "engine/temporal/motif_terms.h"

enum { CANDIDATES_PER_TASK = 4 };

/* The candidates for one arc: the entries of one side, in a pair's list or in that of the arc's known role.
 */
typedef struct {
    index_range positions;
    uint16_t placed_arcs, placed_roles; /* Bit sets, without this arc. */
    uint8_t arc, side;
    bool in_pair;
} search_level;

typedef struct {
    uint32_t lists[MAX_EVENT_ROLES], places[MAX_EVENT_ROLES]; /* By role: its list, and a position there. */
    uint32_t events[MAX_PATTERN_EVENTS];
    search_level levels[MAX_PATTERN_EVENTS - 1];
} search_path;

HOST_DEVICE bool may_play(const temporal_step *step, uint32_t event, unsigned arc)
{
    return !step->playable || step->playable[event] >> arc & 1;
}

HOST_DEVICE void place_role(const event_index *index, search_path *path, unsigned role, uint32_t entry)
{
    path->lists[role] = index->vertices.places[entry].list;
    path->places[role] = index->vertices.places[entry].position;
}

HOST_DEVICE search_level place_root(const event_index *index, search_path *path, uint32_t event)
{
    search_level level = {{0, 0}, 1, 3, 0, 0, false};
    place_role(index, path, 0, 2 * event);
    place_role(index, path, 1, 2 * event + 1);
    path->events[0] = event;
    return level;
}

/* The events that come in time to play an arc. */
HOST_DEVICE index_range events_in_time(const event_index *index, const search_path *path,
                                       unsigned placed_arcs, unsigned arc)
{
    unsigned later = placed_arcs >> arc;
    unsigned latest_earlier = bit_width((placed_arcs & ((1U << arc) - 1)) / 2);
    uint32_t first = index->bounds[path->events[latest_earlier]].at[AFTER];
    uint32_t end = later ? index->bounds[path->events[arc + lowest_one(later)]].at[BEFORE]
                         : index->bounds[path->events[0]].at[END];
    return range_of(first, max_u32(first, end));
}

/* Completes a level that has its bit sets, and returns the number of its candidates. */
HOST_DEVICE uint32_t choose_arc(const temporal_step *step, const search_path *path, search_level *level)
{
    const event_index *index = &step->index;
    uint32_t fewest = UINT32_MAX;
    for (unsigned arc = 1; arc < step->pattern.event_count && fewest; arc++) {
        role_arc roles = step->pattern.arcs[arc];
        bool has_source = level->placed_roles >> roles.from & 1;
        bool has_target = level->placed_roles >> roles.to & 1;
        if (level->placed_arcs >> arc & 1 || !(has_source || has_target)) {
            continue;
        }
        index_range events = events_in_time(index, path, level->placed_arcs, arc);
        bool in_pair = has_source && has_target;
        unsigned known = has_source ? roles.from : roles.to;
        unsigned side = in_pair ? path->lists[roles.from] > path->lists[roles.to] : has_target;
        index_range positions =
            in_pair ? find_pair_events(index, path->lists[roles.from], path->lists[roles.to], events)
                    : clip_list(&index->vertices, list_range(&index->vertices, path->lists[known]),
                                path->places[known], events);
        uint32_t count = range_length(positions)
                             ? entries_of_side(in_pair ? &index->pairs : &index->vertices, positions, side)
                             : 0;
        if (count < fewest) {
            fewest = count;
            search_level chosen = {positions,    level->placed_arcs, level->placed_roles,
                                   (uint8_t)arc, (uint8_t)side,      in_pair};
            *level = chosen;
        }
    }
    return fewest;
}

/* Whether the level is the last, and need not be visited. */
HOST_DEVICE bool is_counted_from_range(const temporal_step *step, const search_level *level)
{
    return count_ones(level->placed_arcs) + 1 == step->pattern.event_count && !step->playable &&
           !step->listed && (level->in_pair || step->spread_rows);
}

/* The level's candidates that lead to a vertex that already has a role. */
HOST_DEVICE uint32_t candidates_taken(const temporal_step *step, const search_path *path,
                                      const search_level *level)
{
    role_arc roles = step->pattern.arcs[level->arc];
    uint32_t known = path->lists[level->side ? roles.to : roles.from];
    index_range events = events_in_time(&step->index, path, level->placed_arcs, level->arc);
    uint32_t taken = 0;
    for (unsigned left = level->in_pair ? 0 : level->placed_roles; left; left &= left - 1) {
        uint32_t other = path->lists[lowest_one(left)];
        taken += other == known ? 0
                                : entries_of_side(&step->index.pairs,
                                                  find_pair_events(&step->index, known, other, events),
                                                  level->side ^ (known > other));
    }
    return taken;
}

HOST_DEVICE void measure_root(const temporal_step *step, uint32_t event)
{
    search_path path;
    search_level level = place_root(&step->index, &path, event);
    uint32_t tasks = may_play(step, event, 0);
    if (tasks && step->pattern.event_count > 1) {
        tasks = choose_arc(step, &path, &level) > 0;
        if (tasks && !is_counted_from_range(step, &level)) {
            tasks = (uint32_t)divide_up(range_length(level.positions), CANDIDATES_PER_TASK);
        }
    }
    step->index.halves[1][event] = tasks;
}

/* Returns those that the thread is to add up itself. */
HOST_DEVICE uint32_t report_instances(const temporal_step *step, const search_path *path, uint32_t count)
{
    if (step->listed) {
        uint64_t row = atomic_add_u64(step->index.counter, 1) - step->skipped;
        for (unsigned arc = 0; row < step->listed_capacity && arc < step->pattern.event_count; arc++) {
            step->listed[row * step->pattern.event_count + arc] = path->events[arc];
        }
        return 0;
    }
    for (unsigned role = 0; !step->spread_rows && role < step->pattern.role_count; role++) {
        row_counters_add(&step->counters, vertex_of_list(&step->index, path->lists[role]), role, count);
    }
    return step->spread_rows ? count : 0;
}

/* Places the level's next candidate that fits, and gives `next` its bit sets. False if none is left. */
HOST_DEVICE bool place_candidate(const temporal_step *step, search_path *path, search_level *level,
                                 search_level *next)
{
    const event_index *index = &step->index;
    const uint32_t *entries = level->in_pair ? index->pairs.entries : index->vertices.entries;
    role_arc roles = step->pattern.arcs[level->arc];
    unsigned role = level->side ? roles.from : roles.to;
    for (uint32_t position = level->positions.first; position < level->positions.end; position++) {
        uint32_t entry = entries[position];
        bool fits = entry % 2 == level->side && may_play(step, entry / 2, level->arc);
        if (fits && !level->in_pair) {
            place_role(index, path, role, entry ^ 1);
            for (unsigned left = level->placed_roles; left; left &= left - 1) {
                fits &= path->lists[lowest_one(left)] != path->lists[role];
            }
        }
        if (fits) {
            level->positions.first = position + 1;
            path->events[level->arc] = entry / 2;
            next->placed_arcs = (uint16_t)(level->placed_arcs | 1U << level->arc);
            next->placed_roles = (uint16_t)(level->placed_roles | 1U << role);
            return true;
        }
    }
    return false;
}

GROUP_FUNCTION bool should_stop_matching(const temporal_step *step, pass_group *group)
{
    return group_stopped(group) ||
           (step->listed && SHARED_LOAD(*step->index.counter) > step->skipped + step->listed_capacity);
}

/* Takes some tasks, each by adding 1 to `claimed`, which other threads may share. */
GROUP_FUNCTION void match_events(const temporal_step *step, pass_group *group, uint64_t *claimed,
                                 uint64_t end)
{
    enum { MOVES_BETWEEN_QUESTIONS = 64 };
    const uint64_t *first_tasks = step->index.sums[0];
    search_path path;
    count128 found = 0;
    unsigned depth = 0;
    for (uint64_t moves = 1; moves % MOVES_BETWEEN_QUESTIONS || !should_stop_matching(step, group); moves++) {
        search_level next = {{0, 0}, 0, 0, 0, 0, false};
        while (depth && !place_candidate(step, &path, &path.levels[depth - 1], &next)) {
            depth--;
        }
        uint32_t passed_over = 0;
        if (!depth) {
            uint64_t task = step->first_task + atomic_add_u64(claimed, 1);
            if (task >= step->first_task + end) {
                break;
            }
            uint32_t root = (uint32_t)segment_of(first_tasks, step->root_count, task);
            passed_over = (uint32_t)(task - first_tasks[root]) * CANDIDATES_PER_TASK;
            next = place_root(&step->index, &path, root);
        }
        bool is_complete = depth + 1 == step->pattern.event_count;
        uint32_t count = is_complete ? 1 : choose_arc(step, &path, &next);
        if (count && (is_complete || is_counted_from_range(step, &next))) {
            found +=
                report_instances(step, &path, is_complete ? 1 : count - candidates_taken(step, &path, &next));
        } else if (count) {
            next.positions.first += passed_over;
            next.positions.end =
                depth ? next.positions.end
                      : min_u32(next.positions.end, next.positions.first + CANDIDATES_PER_TASK);
            path.levels[depth++] = next;
        }
    }
    if (found) {
        row_counters_add(&step->counters, spread_row(step, group), 0, found);
    }
}
