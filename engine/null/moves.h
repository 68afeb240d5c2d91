/* The moves from which null graphs are made: a Markov chain that swaps the ends of links, and so keeps the
 * degrees; and links that are placed anywhere.
 *
 * Every swap is as likely as its reverse, and a refused one still counts as a step, so no graph is favoured.
 * Users' seeds depend on every step, so the moves and their random numbers must never change. A step's random
 * numbers depend only on its number, so that many steps can be prepared at once. */
#pragma once

#include <assert.h>

#include "engine/null/link_set.h"
#include "engine/null/null_model.h"
#include "prims/draws.h"

/* A chain runs in stretches of so many steps for each link, and makes its set's table anew before each. */
enum { MOST_MOVED = 3, STRETCH_STEPS_PER_LINK = 2 };
static_assert(1 + MOST_MOVED * STRETCH_STEPS_PER_LINK < ENTRIES_PER_LINK,
              "a stretch must not fill the table");

/* With two links, the last place is the second again. */
typedef struct {
    uint64_t places[MOST_MOVED];
    unsigned count;
    bool turns; /* The second of two mutual links, where either way is allowed. */
} proposed_swap;

/* A swap and all that it has read of the set. */
typedef struct {
    proposed_swap proposed;
    packed_edge links[MOST_MOVED], changed[MOST_MOVED];
    link_key keys[MOST_MOVED]; /* Of the changed links. */
    bool has_sought_third;     /* Then the last of the links is what it sought. */
    bool is_allowed, is_new;
} link_swap;

HOST_DEVICE uint64_t chain_start(uint64_t seed, uint64_t sample)
{
    return mix_bits(mix_bits(seed + DRAW_STRIDE) ^ mix_bits(sample));
}

HOST_DEVICE uint64_t end_of_stretch(const null_model *model, uint64_t first_step)
{
    return min_u64(steps_of_chain(model), first_step + STRETCH_STEPS_PER_LINK * model->count);
}

/* Swaps of two arcs cannot get past a graph with one more mutual link, so a quarter of the steps on one-way
 * arcs move three. */
HOST_DEVICE_INLINED proposed_swap propose_swap(const null_model *model, uint64_t start, uint64_t step)
{
    uint64_t counter = start + 2 * step * DRAW_STRIDE;
    uint64_t first = scaled_below(mix_bits(counter), model->count);
    uint64_t random = mix_bits(counter + DRAW_STRIDE);
    const uint64_t *group = model->group_starts + segment_of(model->group_starts, model->group_count, first);
    uint64_t second = *group + scaled_below(random, group[1] - *group);
    bool moves_three = (first < model->one_way_count) & (random % 4 == 0);
    uint64_t third = *group + scaled_below(mix_bits(random), group[1] - *group);
    proposed_swap proposed = {
        {first, second, moves_three ? third : second}, 2U + moves_three, random % 2 != 0};
    return proposed;
}

HOST_DEVICE_INLINED bool are_alike(const null_model *model, uint32_t u, uint32_t v)
{
    return model->classes[u] == model->classes[v];
}

/* Where a link's ends are of different classes, only one of the two ways to swap keeps them. */
HOST_DEVICE_INLINED void read_links(const null_model *model, const link_set *set,
                                    const proposed_swap *proposed, packed_edge links[MOST_MOVED])
{
    for (unsigned i = 0; i < MOST_MOVED; i++) {
        links[i] = set->links[proposed->places[i]];
    }
    bool turns = proposed->turns;
    if (model->classes && !are_alike(model, edge_first(links[0]), edge_second(links[0]))) {
        turns = are_alike(model, edge_first(links[0]), edge_second(links[1]));
    }
    turns &= proposed->places[0] >= model->one_way_count;
    links[1] = turns ? edge_swap_ends(links[1]) : links[1];
}

/* Nor can swaps of two arcs turn a 3-cycle round, so two that lie on one reverse it. */
HOST_DEVICE_INLINED void find_links(const null_model *model, const link_set *set, link_swap *swap)
{
    proposed_swap *proposed = &swap->proposed;
    packed_edge *links = swap->links;
    read_links(model, set, proposed, links);
    swap->has_sought_third = edge_second(links[0]) == edge_first(links[1]) && proposed->count == 2 &&
                             proposed->places[0] < model->one_way_count;
    if (swap->has_sought_third) {
        links[2] = edge_pack(edge_second(links[1]), edge_first(links[0]));
        uint64_t place = place_of_link(set, key_of_link(set, links[2]));
        if (place < model->one_way_count && set->links[place] == links[2]) {
            proposed->places[2] = place;
            proposed->count++;
        }
    }
}

HOST_DEVICE_INLINED packed_edge with_next_end(const packed_edge *links, unsigned index, unsigned count)
{
    return edge_pack(edge_first(links[index]),
                     edge_second(index + 1 < count ? links[(index + 1) % MOST_MOVED] : links[0]));
}

/* Each link is to get the second end of the next, unless that makes a loop, joins a pair twice, or joins two
 * vertices of one side. */
HOST_DEVICE_INLINED void judge_swap(const null_model *model, const link_set *set, link_swap *swap,
                                    unsigned count)
{
    const uint64_t *places = swap->proposed.places;
    swap->is_allowed = true;
    swap->is_new = false;
    for (unsigned i = 0; i < MOST_MOVED && i < count; i++) {
        swap->changed[i] = with_next_end(swap->links, i, count);
        swap->keys[i] = key_of_link(set, swap->changed[i]);
        fetch_bucket(set, swap->keys[i]);
    }
    for (unsigned i = 0; i < MOST_MOVED && i < count; i++) {
        packed_edge changed = swap->changed[i];
        uint64_t holder = place_of_link(set, swap->keys[i]);
        swap->is_new |= holder == NO_PLACE;
        swap->is_allowed &=
            (holder == NO_PLACE) | (holder == places[0]) | (holder == places[1]) | (holder == places[2]);
        swap->is_allowed &= !edge_is_loop(changed);
        swap->is_allowed &=
            model->kind != NULL_BIPARTITE || !are_alike(model, edge_first(changed), edge_second(changed));
        for (unsigned j = 0; j < i; j++) {
            swap->is_allowed &= (places[j] != places[i]) & (swap->keys[j].ends != swap->keys[i].ends);
        }
    }
}

HOST_DEVICE_INLINED void make_swap(const link_set *set, const link_swap *swap, unsigned count)
{
    for (unsigned i = 0; i < MOST_MOVED && i < count; i++) {
        put_link(set, swap->proposed.places[i], swap->changed[i], swap->keys[i]);
    }
}

/* A link anywhere is exactly uniform. A pair that is taken is drawn again, which even a complete graph does
 * few times over. */
HOST_DEVICE packed_edge propose_link(const null_model *model, random_draws draws, uint64_t step)
{
    draws.state += 2 * step * DRAW_STRIDE;
    uint32_t first = (uint32_t)draw_below(&draws, model->vertex_count);
    return edge_pack(first, (uint32_t)draw_below(&draws, model->vertex_count));
}

HOST_DEVICE bool is_free_pair(const link_set *set, packed_edge ends)
{
    return !edge_is_loop(ends) && place_of_link(set, key_of_link(set, ends)) == NO_PLACE;
}
