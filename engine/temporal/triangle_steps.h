/* The three-event patterns on a triangle.
 *
 * Idea: an instance that starts in one block of time ends by the next, so each block needs only the triangles
 * among those events. They are found from their two least busy vertices. The busiest of a triangle's pairs
 * then gives the third event, so that only the other two are walked.
 *
 * Work split: an event searches for its pair, if it is the first there. A triangle with many events is put
 * aside in parts, for a second step. */
#pragma once

#include "engine/temporal/motif_terms.h"

enum { ITEMS_PER_TRIANGLE_PART = 32 };

HOST_DEVICE unsigned busiest_pair(const triangle_part *triangle)
{
    unsigned busiest = range_length(triangle->pairs[1]) > range_length(triangle->pairs[0]);
    return range_length(triangle->pairs[2]) > range_length(triangle->pairs[busiest]) ? 2 : busiest;
}

HOST_DEVICE role_arc arc_opposite(unsigned role)
{
    return arc_between(role == 0, role == 2 ? 1 : 2);
}

GROUP_FUNCTION void count_triangle_part(const temporal_step *step, pass_group *group,
                                        const triangle_part *part)
{
    const event_lists *pairs = &step->index.pairs;
    tally to = tally_for(step, group, part->vertices, 3);
    unsigned busiest = busiest_pair(part);
    uint32_t near[3];
    uint32_t owned_ends[3];
    for (unsigned role = 0; role < 3; role++) {
        near[role] = part->pairs[role].first;
        owned_ends[role] = seek_event(pairs, part->pairs[role], near[role], part->owned_end);
    }
    uint32_t in_first_pair = range_length(part->pairs[(busiest + 1) % 3]);
    for (uint32_t item = part->items.first; item < part->items.end; item++) {
        if (item % ITEMS_PER_TRIANGLE_PART == ITEMS_PER_TRIANGLE_PART - 1 && group_stopped(group)) {
            return;
        }
        bool in_second = item >= in_first_pair;
        unsigned own = (busiest + 1 + in_second) % 3;
        uint32_t entry = pairs->entries[part->pairs[own].first + item - (in_second ? in_first_pair : 0)];
        counted_list others[2];
        for (unsigned i = 0; i < 2; i++) {
            unsigned role = i ? busiest : 3 - busiest - own;
            event_bounds found =
                seek_bounds(pairs, part->pairs[role], near[role], step->index.bounds[entry / 2]);
            others[i] =
                count_sides(pairs, part->pairs[role].first, found, owned_ends[role], arc_opposite(role));
            near[role] = found.at[BEFORE];
        }
        add_terms(&to, arc_of_side(arc_opposite(own), entry % 2), entry / 2 < part->owned_end, &others[0],
                  &others[1], false);
    }
}

HOST_DEVICE triangle_part *waiting_triangle_parts(const event_index *index)
{
    return (triangle_part *)index->sums[0];
}

/* `pairs` are opposite the vertex lists. What finds no room to wait is done at once. */
GROUP_FUNCTION void take_triangle(const temporal_step *step, pass_group *group, const uint32_t lists[3],
                                  const index_range pairs[3], uint32_t owned_end)
{
    const event_index *index = &step->index;
    triangle_part part = {{0}, {{0, 0}}, owned_end, {0, 0}};
    for (unsigned i = 0; i < 3; i++) {
        unsigned role = (unsigned)(lists[i] > lists[(i + 1) % 3]) + (lists[i] > lists[(i + 2) % 3]);
        part.vertices[role] = step->spread_rows ? 0 : vertex_of_list(index, lists[i]);
        part.pairs[role] = pairs[i];
        part.items.end += range_length(pairs[i]);
    }
    part.items.end -= range_length(part.pairs[busiest_pair(&part)]);
    uint64_t waiting = part.items.end / ITEMS_PER_TRIANGLE_PART;
    uint64_t slot = waiting ? atomic_add_u64(index->counter, waiting) : 0;
    for (; waiting && slot < triangle_part_capacity(index); waiting--, slot++) {
        waiting_triangle_parts(index)[slot] = part;
        part.items.first += ITEMS_PER_TRIANGLE_PART;
        waiting_triangle_parts(index)[slot].items.end = part.items.first;
    }
    count_triangle_part(step, group, &part);
}

HOST_DEVICE uint64_t busyness(const event_index *index, uint32_t list)
{
    return edge_pack(range_length(list_range(&index->vertices, list)), list);
}

HOST_DEVICE index_range clip_pair_of(const event_index *index, uint32_t event, index_range events)
{
    return clip_list(&index->pairs, list_range(&index->pairs, index->pairs.places[event].list),
                     index->pairs.places[event].position, events);
}

GROUP_FUNCTION void search_block(const temporal_step *step, pass_group *group, uint32_t event,
                                 index_range block)
{
    enum { ENTRIES_BETWEEN_QUESTIONS = 64 };
    const event_index *index = &step->index;
    const event_lists *vertices = &index->vertices;
    index_range reach = range_of(block.first, index->bounds[block.end - 1].at[END]);
    if (event >= reach.end || index->in_pair[event].previous > reach.first) {
        return;
    }
    const uint32_t ends[] = {vertices->places[2 * (size_t)event].list,
                             vertices->places[2 * (size_t)event + 1].list};
    unsigned side = busyness(index, ends[1]) < busyness(index, ends[0]);
    uint64_t busier = busyness(index, ends[!side]);
    index_range list = list_range(vertices, ends[side]);
    for (uint32_t position =
             seek_event(vertices, list, vertices->places[2 * event + side].position, reach.first);
         position < list.end && vertices->entries[position] < 2 * reach.end; position++) {
        if (position % ENTRIES_BETWEEN_QUESTIONS == 0 && group_stopped(group)) {
            return;
        }
        uint32_t entry = vertices->entries[position];
        uint32_t third = vertices->places[entry ^ 1].list;
        if (index->in_pair[entry / 2].previous > reach.first || busyness(index, third) <= busier) {
            continue;
        }
        index_range closing = find_pair_events(index, ends[!side], third, reach);
        if (range_length(closing)) {
            const uint32_t lists[] = {ends[side], ends[!side], third};
            const index_range pairs[] = {closing, clip_pair_of(index, entry / 2, reach),
                                         clip_pair_of(index, event, reach)};
            take_triangle(step, group, lists, pairs, block.end);
        }
    }
}

/* An event is within reach of its own block, and perhaps of the one before. */
GROUP_FUNCTION void find_triangles(const temporal_step *step, pass_group *group, uint32_t event)
{
    index_range own = step->index.blocks[event];
    for (unsigned back = 0; back < (own.first ? 2U : 1U); back++) {
        search_block(step, group, event, back ? step->index.blocks[own.first - 1] : own);
    }
}
