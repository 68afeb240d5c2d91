/* The automorphisms of a query, which keep every constraint, and its canonical form.
 *
 * Idea: colour the vertices by what they see, until nothing changes; then give one vertex a colour of its
 * own, and go on (McKay and Piperno, 2014). There may be 64! automorphisms, so only their orbits are found.
 */
#pragma once

#include "engine/pattern/query.h"

/* Each base vertex comes with its orbit under the automorphisms that hold the earlier ones still. The sizes
 * of the orbits multiply to the number of automorphisms. Of each subgraph's mappings, exactly one puts every
 * base vertex below the rest of its orbit. */
typedef struct {
    unsigned length;
    uint8_t base[MAX_QUERY_SIZE];
    role_set orbits[MAX_QUERY_SIZE];
} stabiliser_chain;

/* Leaves come last in the base. */
void query_stabiliser_chain(const query_graph *query, stabiliser_chain *chain);

/* For each vertex, the lowest one that an automorphism takes it to. */
void query_orbits(const query_graph *query, uint8_t lowest_alike[MAX_QUERY_SIZE]);

/* Equal for two queries exactly when they are isomorphic. Its vertex i is vertex order[i] of the query. */
void query_canonical(const query_graph *query, uint8_t order[MAX_QUERY_SIZE], query_graph *canonical);
