/* Graphlets, the connected patterns of 2 to 5 vertices, and their orbits in ORCA's order. */
#pragma once

#include "engine/pattern/pattern.h"

enum {
    MAX_GRAPHLET_SIZE = 5,
    MAX_ORBITS = 73,
    GRAPHLET_PAIRS = MAX_GRAPHLET_SIZE * (MAX_GRAPHLET_SIZE - 1) / 2,
};

/* What a count belongs to. The value is the number of vertices that it pins down. */
typedef enum { ROOT_NONE, ROOT_VERTEX, ROOT_EDGE } orbit_root;

/* A graphlet whose root is vertex 0, or the edge from 0 to 1. */
typedef struct {
    uint64_t arcs;
    uint32_t size;
    uint32_t symmetries; /* The automorphisms that leave the root in place, or turn it round. */
} orbit;

/* With ROOT_NONE, each graphlet is one orbit. With ROOT_EDGE, the list starts with the lone edge, which ORCA
 * leaves out. */
typedef struct {
    orbit_root root;
    unsigned count;
    orbit orbits[MAX_ORBITS];
    uint8_t numbers[1 << GRAPHLET_PAIRS]; /* By pair_set(), for every numbering of a rooted graphlet. */
} orbit_list;

void list_orbits(orbit_root root, unsigned max_size, orbit_list *list);

/* One bit for each edge. The pairs among k vertices are the lowest k(k - 1)/2 bits. */
unsigned pair_set(uint64_t arcs);

/* Vertex i of the result is vertex order[i]. */
static inline uint64_t arcs_renumbered(uint64_t arcs, const uint8_t *order, unsigned size)
{
    return pattern_renumbered(&(pattern_id){.arcs = arcs}, order, size).arcs;
}

/* Steps through the permutations. After the last it restores rising order and returns false. */
bool next_permutation(uint8_t *items, unsigned count);
