/* The steps that build an event_index. Between them, the host sorts and takes prefix sums. */
#pragma once

#include "engine/temporal/temporal.h"

/* The items of one thread. */
typedef struct {
    uint64_t first, end;
    uint32_t stride;
} item_run;

/* Every bound rises with the event, so each search goes on from the one before. None is below START. */
HOST_DEVICE void bound_events(const event_index *index, item_run items)
{
    enum { BLOCK_START = BOUND_COUNT, BLOCK_END, SEARCHES };
    const count128 span = index->rules.span;
    uint32_t found[SEARCHES] = {0};
    for (uint64_t event = items.first; event < items.end; event += items.stride) {
        count128 now = ticks_of(&index->ticks, event);
        count128 block =
            now - ((now | (span + 1)) >> 64 ? now % (span + 1) : (uint64_t)now % (uint64_t)(span + 1));
        const count128 least[SEARCHES] = {
            now > span ? now - span : 0, now, now + 1, now + span + 1, block, block + span + 1};
        unsigned searches = event < found[BLOCK_END] ? BLOCK_START : SEARCHES;
        for (unsigned i = 0; i < searches; i++) {
            uint64_t first = least[i] > now ? event + 1 : found[START];
            first = i == BEFORE && event && ticks_of(&index->ticks, event - 1) < now ? event : first;
            found[i] = (uint32_t)first_event_at(&index->ticks, max_u64(first, found[i]), least[i]);
        }
        bool by_row = index->rules.ties_by_row;
        event_bounds bounds = {{found[START], by_row ? (uint32_t)event : found[BEFORE],
                                by_row ? (uint32_t)event + 1 : found[AFTER], found[END]}};
        index->bounds[event] = bounds;
        index->blocks[event] = range_of(found[BLOCK_START], found[BLOCK_END]);
    }
}

/* What is sorted beside the keys. */
HOST_DEVICE uint32_t *second_array(const temporal_step *step, unsigned half)
{
    return step->index.halves[half] + round_up(step->item_count, 4);
}

HOST_DEVICE void key_entry(const temporal_step *step, uint32_t item)
{
    const event_index *index = &step->index;
    uint32_t *entry = second_array(step, 0) + item;
    if (step->kind == KEY_BY_VERTEX) {
        *entry = item;
    } else if (step->kind == KEY_BY_HIGHER_END) {
        *entry = 2 * item + (edge_first(index->ends[item]) > edge_second(index->ends[item]));
    }
    index->halves[0][item] = vertex_of_entry(index, *entry ^ (step->kind == KEY_BY_HIGHER_END));
}

/* Leaves in the spare half which entries start a list, and their sides. */
HOST_DEVICE void mark_list(const temporal_step *step, uint32_t position)
{
    const event_index *index = &step->index;
    const uint32_t *key = index->halves[0] + position;
    const uint32_t *entry = second_array(step, 0) + position;
    index->halves[1][position] =
        !position || key[-1] != *key ||
        (step->of_pairs && vertex_of_entry(index, entry[-1] ^ 1) != vertex_of_entry(index, *entry ^ 1));
    second_array(step, 1)[position] = *entry % 2;
}

HOST_DEVICE void number_list(const temporal_step *step, uint32_t position)
{
    const event_index *index = &step->index;
    const event_lists *lists = step->of_pairs ? &index->pairs : &index->vertices;
    const uint32_t *entry = second_array(step, 0) + position;
    uint32_t list = (uint32_t)index->sums[0][position + 1] - 1;
    bool is_first = index->halves[1][position];
    bool is_last = position + 1 == step->item_count;
    lists->entries[position] = *entry;
    lists->odd[position + 1] = (uint32_t)index->sums[1][position + 1];
    list_place place = {list, position};
    lists->places[*entry >> step->of_pairs] = place;
    if (is_first) {
        lists->starts[list] = position;
    }
    if (is_last) {
        lists->starts[list + 1] = position + 1;
    }
    if (step->of_pairs) {
        pair_neighbours around = {is_first ? 0 : entry[-1] / 2 + 1,
                                  is_last || index->halves[1][position + 1] ? UINT32_MAX : entry[1] / 2};
        index->in_pair[*entry / 2] = around;
    }
}

HOST_DEVICE void tabulate_pair(const event_index *index, uint32_t event)
{
    if (index->in_pair[event].previous) {
        return;
    }
    const uint32_t ends[] = {index->vertices.places[2 * (size_t)event].list,
                             index->vertices.places[2 * (size_t)event + 1].list};
    packed_edge lists = edge_order_ends(edge_pack(ends[0], ends[1]));
    uint32_t slot = first_pair_slot(index, lists);
    while (!atomic_claim_u64(&index->pair_table[slot].lists, lists)) {
        slot = next_pair_slot(index, slot);
    }
    index->pair_table[slot].range = list_range(&index->pairs, index->pairs.places[event].list);
}
