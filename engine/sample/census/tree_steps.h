/* Draws mappings of one tree into the graph, all equally likely. A thread takes one item.
 *
 * An inner vertex of the tree gives each vertex of the graph a weight: the ways to map what hangs below it
 * there. Weights are rounded up to whole multiples of a scale, and a draw is dropped with the chance that
 * undoes the rounding. They are only multiplied and divided, so every device rounds alike. */
#pragma once

#include <math.h>

#include "engine/graph/hub_bitmap.h"
#include "engine/packed/packed_counters.h"
#include "prims/draws.h"

BEGIN_C_LINKAGE

enum { MAX_INNER_VERTICES = MAX_PATTERN_SIZE - 2, MAX_INNER_CHILDREN = (MAX_PATTERN_SIZE - 1) / 2 };

/* What hangs below an inner vertex. Equal subtrees share their weights. */
typedef struct {
    uint8_t leaves;
    uint8_t inner_neighbours; /* The parent too. */
    uint8_t child_count;
    uint8_t children[MAX_INNER_CHILDREN]; /* The subtrees of the inner ones. */
} subtree;

/* Inner vertices come first, and every vertex after its parent. */
typedef struct {
    uint64_t edges;
    uint8_t size, inner_count, subtree_count;
    uint8_t parents[MAX_PATTERN_SIZE];
    uint8_t subtree_at[MAX_INNER_VERTICES];
    subtree subtrees[MAX_INNER_VERTICES]; /* Each after those in it, so the root's is the last. */
} spanning_tree;

typedef enum {
    FIND_LARGEST_WEIGHT, /* By vertex, as is the next. */
    ROUND_WEIGHTS,
    SPREAD_WEIGHTS, /* By arc. */
    DRAW_MAPPINGS
} tree_step;

typedef struct {
    tree_step step;
    uint64_t item_count;
    csr_view graph;
    spanning_tree tree;

    /* By subtree. The sums run over the heads of the arcs, but the root's over the vertices. */
    uint64_t *weight_sums[MAX_INNER_VERTICES];
    double scales[MAX_INNER_VERTICES];

    /* While one subtree is weighed. */
    unsigned weighed;
    uint32_t *weight_bits, *by_vertex, *by_arc;

    /* While drawing. Patterns that do not fit a word are written out instead of counted, in any order. */
    uint64_t seed, first_sample;
    bool directed, labelled;
    pattern_packing packing;
    packed_counters counters;
    pattern_id *patterns;
    uint32_t *pattern_count;
} tree_plan;

HOST_DEVICE double weight_at(const tree_plan *plan, unsigned number, uint32_t vertex)
{
    const subtree *below = &plan->tree.subtrees[number];
    uint64_t first = plan->graph.offsets[vertex];
    uint64_t end = plan->graph.offsets[vertex + 1];
    double weight = end - first >= (uint64_t)below->inner_neighbours + below->leaves;
    for (unsigned leaf = 0; leaf < below->leaves; leaf++) {
        weight *= (double)(end - first - below->inner_neighbours - leaf);
    }
    for (unsigned child = 0; child < below->child_count; child++) {
        const uint64_t *sums = plan->weight_sums[below->children[child]];
        weight *= (double)(sums[end] - sums[first]);
    }
    return weight;
}

HOST_DEVICE bool is_taken(const uint32_t *images, unsigned positions, uint32_t vertex)
{
    bool taken = false;
    for (; positions; positions &= positions - 1) {
        taken |= images[lowest_one(positions)] == vertex;
    }
    return taken;
}

HOST_DEVICE bool draw_inner_vertex(const tree_plan *plan, random_draws *draws, uint32_t *images,
                                   unsigned position)
{
    const csr_view *graph = &plan->graph;
    unsigned number = plan->tree.subtree_at[position];
    uint32_t parent = position ? images[plan->tree.parents[position]] : 0;
    uint64_t first = position ? graph->offsets[parent] : 0;
    const uint64_t *sums = plan->weight_sums[number] + first;
    uint64_t item = draw_by_weight(draws, sums, position ? degree_of(graph, parent) : graph->vertex_count);
    images[position] = position ? graph->neighbours[first + item] : (uint32_t)item;
    double rounded = (double)(sums[item + 1] - sums[item]) * plan->scales[number];
    return !is_taken(images, (1U << position) - 1, images[position]) &&
           (plan->scales[number] <= 1 ||
            draw_fraction(draws) * rounded < weight_at(plan, number, images[position]));
}

/* Its parent's weight has left out the parent's other neighbours in the tree, so those are drawn again. */
HOST_DEVICE bool draw_leaf(const tree_plan *plan, random_draws *draws, uint32_t *images, unsigned position)
{
    unsigned parent = plan->tree.parents[position];
    unsigned earlier = (1U << position) - 1;
    const uint32_t *list = plan->graph.neighbours + plan->graph.offsets[images[parent]];
    do {
        images[position] = list[draw_below(draws, degree_of(&plan->graph, images[parent]))];
    } while (is_taken(images, arcs_from(plan->tree.edges, parent) & earlier, images[position]));
    return !is_taken(images, earlier, images[position]);
}

HOST_DEVICE pattern_id induced_pattern(const tree_plan *plan, const uint32_t *images)
{
    pattern_id pattern = {plan->directed ? 0 : plan->tree.edges, {0}, plan->tree.size};
    for (unsigned later = 0; later < pattern.size; later++) {
        pattern.labels[later] = plan->labelled ? plan->graph.labels[images[later]] : 0;
        for (unsigned earlier = 0; earlier < later; earlier++) {
            unsigned arcs =
                pattern.arcs & arc_bit(earlier, later)
                    ? 0
                    : listed_arcs_between(&plan->graph, plan->directed, images[earlier], images[later]);
            pattern.arcs |= (arcs & ARC_FORWARD ? arc_bit(earlier, later) : 0) |
                            (arcs & ARC_BACKWARD ? arc_bit(later, earlier) : 0);
        }
    }
    return pattern;
}

HOST_DEVICE void draw_mapping(const tree_plan *plan, uint64_t item, uint32_t group)
{
    random_draws draws = draws_of_sample(plan->seed, plan->first_sample + item);
    uint32_t images[MAX_PATTERN_SIZE] = {0};
    for (unsigned position = 0; position < plan->tree.size; position++) {
        if (position < plan->tree.inner_count ? !draw_inner_vertex(plan, &draws, images, position)
                                              : !draw_leaf(plan, &draws, images, position)) {
            return;
        }
    }
    pattern_id pattern = induced_pattern(plan, images);
    if (plan->patterns) {
        plan->patterns[atomic_add_u32(plan->pattern_count, 1)] = pattern;
    } else {
        counters_add(&plan->counters, copy_of_group(&plan->counters, group),
                     pack_pattern(plan->packing, &pattern), 1);
    }
}

/* `group` picks a copy of the counters. */
HOST_DEVICE void take_tree_step(const tree_plan *plan, uint64_t item, uint32_t group)
{
    if (plan->step == DRAW_MAPPINGS) {
        draw_mapping(plan, item, group);
    } else if (plan->step == SPREAD_WEIGHTS) {
        plan->by_arc[item] = plan->by_vertex[plan->graph.neighbours[item]];
    } else if (plan->step == ROUND_WEIGHTS) {
        plan->by_vertex[item] =
            (uint32_t)ceil(weight_at(plan, plan->weighed, (uint32_t)item) / plan->scales[plan->weighed]);
    } else {
        int bits = 0;
        (void)frexp(weight_at(plan, plan->weighed, (uint32_t)item), &bits);
        atomic_raise_u32(plan->weight_bits, (uint32_t)bits);
    }
}

/* The plan holds the sink. It takes every item. */
DECLARE_OPERATOR(run_tree_step, tree_plan)

END_C_LINKAGE
