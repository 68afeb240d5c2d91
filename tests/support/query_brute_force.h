/* Queries by trying every image for every vertex. It shares only the struct with the engine, and takes a
 * query as it was written. Anchors are vertices of the test graph. */
#pragma once

#include "engine/pattern/query.h"
#include "tests/support/test_graph.h"

/* Whether vertex i of the query can be images[i], for the first `count` of them. */
bool keeps_constraints(const test_graph *graph, const query_graph *query, const uint32_t *images,
                       unsigned count);

/* `played` may be NULL, or gets a bit for each image of each of the query's vertices. */
uint64_t brute_force_mappings(const test_graph *graph, const query_graph *query, uint64_t *played);

/* Shows visit() the images of each. */
uint64_t for_each_mapping(const test_graph *graph, const query_graph *query,
                          void (*visit)(void *state, const uint32_t *images), void *state);

typedef struct {
    uint8_t (*images)[MAX_QUERY_SIZE];
    uint64_t count;
} automorphism_list;

/* Free the images with free(). */
automorphism_list brute_force_automorphisms(const query_graph *query);

/* Some connected part of the graph with all its arcs and labels, as a query; smaller than `size` if the graph
 * has no more there. `images` gets where it lies. */
void query_within(const test_graph *graph, unsigned size, bool directed, uint64_t *random, query_graph *query,
                  uint32_t *images);
