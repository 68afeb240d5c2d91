/* The operators that jobs call, in families that each have a header here. The CPU and CUDA back ends
 * implement all of them.
 *
 * An operator reports progress as it goes and returns GMINE_CANCELLED soon after a request to stop.
 *
 * Those that count triangles, cliques and cycles take only the roots in the context's share: a clique's root
 * is its lowest vertex and a cycle's its highest. Shares must mean the same on both back ends, and for
 * descent as for pivoting, because the ranks of a team each choose for themselves. */
#pragma once

typedef struct backend {
    const struct plan_operators *plans;
    const struct triangle_operators *triangles;
    const struct clique_operators *cliques;
    const struct expansion_operators *expansion;
    const struct wedge_operators *wedges;
    const struct graphlet_operators *graphlets;
    const struct support_operators *supports;
    const struct copy_operators *copies;
} backend;
