#include "engine/jobs/motifs/swap_chain.h"

#include "prims/binary_search.h"

/* The places of a step do not depend on the steps before it, so those of many are fetched together. */
enum { STEPS_AT_ONCE = 32, MOST_MOVED = 3, MOST_CACHED_LINKS = 1 << 17 };

static const uint64_t stride = 0x9e3779b97f4a7c15U;

typedef struct {
    uint64_t places[MOST_MOVED];
    unsigned count;
    bool turns; /* The second of two mutual links, where either way is allowed. */
} proposed_move;

static uint64_t below(uint64_t random, uint64_t bound)
{
    return (uint64_t)((count128)random * bound >> 64);
}

/* Swaps of two arcs cannot get past a graph with one more mutual link, so a quarter of the steps on one-way
 * arcs move three. */
ALWAYS_INLINE proposed_move propose(const null_model *model, uint64_t counter)
{
    uint64_t first = below(mix_bits(counter), model->count);
    uint64_t random = mix_bits(counter + stride);
    const uint64_t *group = model->group_starts + segment_of(model->group_starts, model->group_count, first);
    uint64_t second = *group + below(random, group[1] - *group);
    bool moves_three = (first < model->one_way_count) & (random % 4 == 0);
    uint64_t third = *group + below(mix_bits(random), group[1] - *group);
    return (proposed_move){{first, second, moves_three ? third : second}, 2U + moves_three, random & 1U};
}

ALWAYS_INLINE bool are_alike(const null_model *model, uint32_t u, uint32_t v)
{
    return model->classes[u] == model->classes[v];
}

/* Where a link's ends are of different classes, only one of the two ways to swap keeps them. */
ALWAYS_INLINE void read_links(const null_model *model, const link_set *set, const proposed_move *move,
                              packed_edge links[MOST_MOVED])
{
    for (unsigned i = 0; i < MOST_MOVED; i++) {
        links[i] = set->links[move->places[i]].ends;
    }
    bool turns = move->turns;
    if (model->classes && !are_alike(model, edge_first(links[0]), edge_second(links[0]))) {
        turns = are_alike(model, edge_first(links[0]), edge_second(links[1]));
    }
    turns &= move->places[0] >= model->one_way_count;
    links[1] = turns ? edge_swap_ends(links[1]) : links[1];
}

ALWAYS_INLINE packed_edge with_next_end(const packed_edge *links, unsigned index, unsigned count)
{
    return edge_pack(edge_first(links[index]), edge_second(links[index + 1 < count ? index + 1 : 0]));
}

/* Gives each of these links the second end of the next, unless that makes a loop, joins a pair twice, or
 * joins two vertices of one side. Returns whether the graph has changed. */
ALWAYS_INLINE bool pass_ends_on(const null_model *model, const link_set *set, const uint64_t *places,
                                const packed_edge *links, unsigned count)
{
    packed_edge changed[MOST_MOVED];
    link_key keys[MOST_MOVED];
    bool is_allowed = true;
    bool is_new = false;
    for (unsigned i = 0; i < count; i++) {
        changed[i] = with_next_end(links, i, count);
        keys[i] = key_of_link(set, changed[i]);
        uint64_t holder = place_of_link(set, keys[i]);
        is_new |= holder == NO_PLACE;
        is_allowed &= (holder == NO_PLACE) | (holder == places[0]) | (holder == places[1]) |
                      (holder == places[count - 1]);
        is_allowed &= !edge_is_loop(changed[i]);
        is_allowed &= model->kind != NULL_BIPARTITE ||
                      !are_alike(model, edge_first(changed[i]), edge_second(changed[i]));
        for (unsigned j = 0; j < i; j++) {
            is_allowed &= (places[j] != places[i]) & (keys[j].ends != keys[i].ends);
        }
    }
    if (!is_allowed) {
        return false;
    }
    for (unsigned i = 0; i < count; i++) {
        remove_link(set, places[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        put_link(set, places[i], changed[i], keys[i]);
    }
    return is_new;
}

/* Nor can swaps of two arcs turn a 3-cycle round, so two that lie on one reverse it. */
ALWAYS_INLINE bool take_step(const null_model *model, const link_set *set, proposed_move move)
{
    packed_edge links[MOST_MOVED];
    read_links(model, set, &move, links);
    if (edge_second(links[0]) == edge_first(links[1]) && move.count == 2 &&
        move.places[0] < model->one_way_count) {
        links[2] = edge_pack(edge_second(links[1]), edge_first(links[0]));
        move.places[2] = place_of_link(set, key_of_link(set, links[2]));
        move.count += move.places[2] < model->one_way_count && set->links[move.places[2]].ends == links[2];
    }
    return move.count == 2 ? pass_ends_on(model, set, move.places, links, 2)
                           : pass_ends_on(model, set, move.places, links, MOST_MOVED);
}

/* An earlier step may still change these links, which only wastes a fetch. */
ALWAYS_INLINE void fetch_buckets(const null_model *model, const link_set *set, const proposed_move *move)
{
    packed_edge links[MOST_MOVED];
    read_links(model, set, move, links);
    unsigned count = move->count == 2 ? 2 : MOST_MOVED;
    for (unsigned i = 0; i < MOST_MOVED; i++) {
        uint64_t bucket = key_of_link(set, with_next_end(links, min_u32(i, count - 1), count)).bucket;
        __builtin_prefetch(&set->buckets[bucket]);
        __builtin_prefetch(&set->places[bucket * BUCKET_BYTES]);
        __builtin_prefetch(&set->buckets[bucket_of_link(set->links[move->places[i]])]);
    }
}

uint64_t run_swap_chain(const null_model *shared_model, uint64_t seed, uint64_t sample, task_claim *claim,
                        const link_set *shared_set)
{
    /* The compiler can tell that no store changes these copies. */
    const null_model model = *shared_model;
    const link_set set = {shared_set->links, shared_set->buckets, shared_set->places,
                          shared_set->bucket_count, false};
    for (uint64_t place = 0; place < model.count; place++) {
        if (tasks_stopped(claim)) {
            return 0;
        }
        put_link(&set, place, model.links[place], key_of_link(&set, model.links[place]));
    }
    uint64_t changes = 0;
    uint64_t counter = mix_bits(mix_bits(seed + stride) ^ mix_bits(sample));
    for (uint64_t left = STEPS_PER_LINK * model.count; left && !tasks_stopped(claim);) {
        proposed_move moves[STEPS_AT_ONCE];
        uint64_t count = min_u64(left, STEPS_AT_ONCE);
        for (uint64_t i = 0; i < count; i++, counter += 2 * stride) {
            moves[i] = propose(&model, counter);
            for (unsigned j = 0; j < MOST_MOVED; j++) {
                __builtin_prefetch(&set.links[moves[i].places[j]]);
            }
        }
        for (uint64_t i = 0; model.count > MOST_CACHED_LINKS && i < count; i++) {
            fetch_buckets(&model, &set, &moves[i]);
        }
        for (uint64_t i = 0; i < count; i++) {
            changes += take_step(&model, &set, moves[i]);
        }
        left -= count;
    }
    return changes;
}
