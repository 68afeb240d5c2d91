/* Guesses how often a small pattern occurs, from a graph's degrees alone.
 *
 * A tree occurs as often as in a random graph with those degrees, and each further edge closes with a fixed
 * chance. Degrees are kept in classes, because which of two vertices is higher matters more than anything
 * else in a skewed graph. */
#pragma once

#include "engine/pattern/pattern.h"

enum { DEGREE_CLASSES = 8, STEPS_PER_POWER = 16, DEGREE_POWERS = MAX_PATTERN_SIZE * STEPS_PER_POWER + 1 };

typedef struct {
    double vertices, edge_ends, max_degree;
    uint32_t label_count;
    uint32_t first_of_degree[MAX_PATTERN_SIZE]; /* The lowest vertex of each degree. */
    double sums[DEGREE_POWERS][DEGREE_CLASSES]; /* Of powers of the degrees, over edge_ends. */
} graph_model;

/* Call for each degree, once the fields above `sums` are set. */
void model_add_degree(graph_model *model, uint32_t degree, uint32_t vertex_count);

/* The sum of squared degrees. */
double model_wedges(const graph_model *model);

/* Part of a pattern, as far as a plan has come. */
typedef struct {
    uint64_t edges;
    unsigned vertices;                /* Connected. */
    uint8_t order[MAX_PATTERN_SIZE];  /* Some of them, each after the one that bounds it. */
    uint8_t bounds[MAX_PATTERN_SIZE]; /* By vertex: the one that bounds it, or itself. */
    unsigned order_count;
    bool rising, labelled;
} pattern_part;

double expected_mappings(const graph_model *model, const pattern_part *part);

/* With one more vertex, of any label, that is joined to `parent` alone. */
double expected_extensions(const graph_model *model, const pattern_part *part, unsigned parent,
                           unsigned added);
