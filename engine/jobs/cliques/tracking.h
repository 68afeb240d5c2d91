/* What the jobs share whose pivoting keeps track of vertices. */
#pragma once

#include "engine/clique/cliques.h"
#include "engine/jobs/cliques/cliques.h"

/* For the request's sizes from 2 up that can occur. There are none if the smallest comes out above the
 * largest. */
static inline leaf_layout tracking_layout(const graph_facts *facts, clique_request request, pivot_goal goal)
{
    uint32_t max_size = min_u32(request.max_size, facts->max_out_degree + 1);
    return (leaf_layout){.min_size = max_u32(request.min_size, 2),
                         .max_size = max_size,
                         .depth = min_u32(facts->max_out_degree / 2, max_size) + 2,
                         .pivot_limit = facts->max_out_degree + 1,
                         .goal = goal,
                         .maximal = request.maximal,
                         .first_column_size = request.min_size};
}

/* The vertices that are a clique of the request by themselves are the lowest so many. */
static inline uint32_t lone_vertices(const graph_facts *facts, clique_request request)
{
    uint32_t count = request.maximal ? first_vertex_of_degree(facts, 1) : facts->vertex_count;
    return request.min_size == 1 ? count : 0;
}
