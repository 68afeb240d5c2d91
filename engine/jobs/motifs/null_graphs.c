#include "engine/jobs/motifs/null_graphs.h"

#include <string.h>

#include "engine/runtime/cost_model.h"
#include "engine/runtime/host_memory.h"
#include "prims/count128.h"
#include "prims/integers.h"

/* Each link is then offered about 40 swaps. */
enum { STEPS_PER_LINK = 20 };

/* The links, and an open hash table of their places from 1, keyed by their ends in either order. */
typedef struct {
    const link_list *original;
    packed_edge *links;
    uint64_t one_way_count;
    uint64_t *places;
    uint64_t last_slot;
} chain;

gmine_status link_list_create(const gmine_graph *graph, const csr_view *lists, link_list *list)
{
    *list = (link_list){.count = lists->edge_count,
                        .vertex_count = lists->vertex_count,
                        .directed = lists->directions != NULL,
                        .slots = graph->ids.second_side ? graph->slots : NULL,
                        .second_side = graph->ids.second_side};
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, list->links, list->count));
    uint64_t first_mutual = list->count;
    for (uint32_t u = 0; u < lists->vertex_count; u++) {
        for (uint64_t place = lists->offsets[u]; place < lists->offsets[u + 1]; place++) {
            unsigned direction = lists->directions ? lists->directions[place] : ARC_FORWARD | ARC_BACKWARD;
            if (direction == ARC_FORWARD) {
                list->links[list->one_way_count++] = edge_pack(u, lists->neighbours[place]);
            } else if (direction != ARC_BACKWARD && u < lists->neighbours[place]) {
                list->links[--first_mutual] = edge_pack(u, lists->neighbours[place]);
            }
        }
    }
    return GMINE_OK;
}

static bool on_one_side(const link_list *list, uint32_t u, uint32_t v)
{
    return list->slots && (list->slots[u] < list->second_side) == (list->slots[v] < list->second_side);
}

static uint64_t home_of(const chain *c, packed_edge link)
{
    return mix_bits(edge_order_ends(link)) & c->last_slot;
}

/* The slot of the link between these two vertices, or the free one where it would go. */
static uint64_t slot_of(const chain *c, packed_edge link)
{
    uint64_t slot = home_of(c, link);
    while (c->places[slot] && edge_order_ends(c->links[c->places[slot] - 1]) != edge_order_ends(link)) {
        slot = (slot + 1) & c->last_slot;
    }
    return slot;
}

/* Closes the gap that the link leaves, so that the table never silts up. */
static void remove_link(chain *c, uint64_t place)
{
    uint64_t gap = slot_of(c, c->links[place]);
    for (uint64_t slot = (gap + 1) & c->last_slot; c->places[slot]; slot = (slot + 1) & c->last_slot) {
        uint64_t displacement = (slot - home_of(c, c->links[c->places[slot] - 1])) & c->last_slot;
        if (displacement >= ((slot - gap) & c->last_slot)) {
            c->places[gap] = c->places[slot];
            gap = slot;
        }
    }
    c->places[gap] = 0;
}

static void put_link(chain *c, uint64_t place, packed_edge link)
{
    c->links[place] = link;
    c->places[slot_of(c, link)] = place + 1;
}

/* Gives each of these links the second end of the next, unless that makes a loop, joins a pair twice, or
 * joins two vertices of one side. */
static void pass_ends_on(chain *c, const uint64_t *places, const packed_edge *links, unsigned count)
{
    packed_edge changed[3];
    for (unsigned i = 0; i < count; i++) {
        changed[i] = edge_pack(edge_first(links[i]), edge_second(links[(i + 1) % count]));
        uint64_t holder = c->places[slot_of(c, changed[i])];
        bool is_free =
            !holder || holder == places[0] + 1 || holder == places[1] + 1 || holder == places[count - 1] + 1;
        for (unsigned j = 0; j < i; j++) {
            is_free &= places[j] != places[i] && edge_order_ends(changed[j]) != edge_order_ends(changed[i]);
        }
        if (!is_free || edge_is_loop(changed[i]) ||
            on_one_side(c->original, edge_first(changed[i]), edge_second(changed[i]))) {
            return;
        }
    }
    for (unsigned i = 0; i < count; i++) {
        remove_link(c, places[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        put_link(c, places[i], changed[i]);
    }
}

static uint64_t below(uint64_t random, uint64_t bound)
{
    return (uint64_t)((count128)random * bound >> 64);
}

/* Every move is as likely as its reverse, and a refused one still counts as a step, so no graph is favoured.
 *
 * Swaps of two arcs cannot turn a 3-cycle round, nor get past a graph with one more mutual link. So a quarter
 * of the steps on one-way arcs move three, and two arcs that lie on a 3-cycle reverse it. */
static void take_step(chain *c, uint64_t count, uint64_t first_random, uint64_t second_random)
{
    uint64_t places[3] = {below(first_random, count)};
    if (places[0] >= c->one_way_count) {
        places[1] = c->one_way_count + below(second_random, count - c->one_way_count);
        packed_edge second = c->links[places[1]];
        packed_edge first = c->links[places[0]];
        /* Of the two ways to swap ends, only one keeps the sides. */
        bool turns = c->original->slots ? on_one_side(c->original, edge_first(first), edge_second(second))
                                        : second_random & 1U;
        pass_ends_on(c, places, (packed_edge[]){first, turns ? edge_swap_ends(second) : second}, 2);
        return;
    }
    places[1] = below(second_random, c->one_way_count);
    packed_edge arcs[3] = {c->links[places[0]], c->links[places[1]]};
    unsigned moved = 2;
    if (second_random % 4 == 0) {
        places[moved++] = below(mix_bits(second_random), c->one_way_count);
    } else if (edge_second(arcs[0]) == edge_first(arcs[1])) {
        packed_edge closing = edge_pack(edge_second(arcs[1]), edge_first(arcs[0]));
        uint64_t holder = c->places[slot_of(c, closing)];
        if (holder && holder <= c->one_way_count && c->links[holder - 1] == closing) {
            places[moved++] = holder - 1;
        }
    }
    arcs[2] = c->links[places[moved - 1]];
    pass_ends_on(c, places, arcs, moved);
}

static uint64_t slots_for(const link_list *list)
{
    return (uint64_t)1 << bit_width(2 * list->count);
}

/* A mutual link of a directed graph is two rows. */
static uint64_t rows_for(const link_list *list)
{
    return list->directed ? 2 * list->count - list->one_way_count : list->count;
}

gmine_status draw_null_graph(gmine_context *context, const link_list *original, uint64_t seed,
                             uint64_t sample, stop_test stopped, void *state, edge_list *drawn)
{
    static const uint64_t stride = 0x9e3779b97f4a7c15U;
    uint64_t count = original->count;
    chain c = {
        .original = original, .one_way_count = original->one_way_count, .last_slot = slots_for(original) - 1};
    *drawn = (edge_list){.slot_count = original->vertex_count, .every_slot_is_a_vertex = true};
    RETURN_IF_FAILED(HOST_ALLOCATE(context, drawn->blocks, 1));
    drawn->block_count = 1;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, drawn->blocks->rows, rows_for(original)));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, c.places, c.last_slot + 1));
    c.links = memcpy(drawn->blocks->rows, original->links, count * sizeof *c.links);
    for (uint64_t place = 0; place < count && !stopped(state); place++) {
        c.places[slot_of(&c, c.links[place])] = place + 1;
    }
    uint64_t counter = mix_bits(mix_bits(seed + stride) ^ mix_bits(sample));
    for (uint64_t step = 0; step < STEPS_PER_LINK * count && !stopped(state); step++, counter += 2 * stride) {
        take_step(&c, count, mix_bits(counter), mix_bits(counter + stride));
    }
    host_free(c.places);
    drawn->blocks->count = rows_for(original);
    for (uint64_t row = count; row < drawn->blocks->count; row++) {
        c.links[row] = edge_swap_ends(c.links[row - count + c.one_way_count]);
    }
    return GMINE_OK;
}

double draw_seconds(const link_list *list)
{
    return (double)(list->count * STEPS_PER_LINK) * seconds_per_swap;
}

uint64_t draw_bytes(const link_list *list)
{
    return sizeof(uint64_t) * (slots_for(list) + rows_for(list));
}
