#include "engine/graphlet/triads.h"

#include "engine/expand/expansion.h"
#include "engine/graph/job_memory.h"

enum { BOTH_WAYS = ARC_FORWARD | ARC_BACKWARD };

static pattern_id pattern_of_shape(shape_bits shape)
{
    return pattern_canonical(&(pattern_id){.arcs = shape_arcs(shape), .size = shape_size(shape)});
}

/* Pairs of links at one vertex, closed or not, by their two kinds. */
static gmine_status count_link_pairs(const gmine_graph *graph, count128 pairs[4][4])
{
    csr_view lists;
    gmine_status status = GMINE_OK;
    TRY(host_lists_copy(graph, WITH_DIRECTIONS, &lists));
    for (uint32_t vertex = 0; vertex < lists.vertex_count; vertex++) {
        uint64_t links[4] = {0};
        for (uint64_t place = lists.offsets[vertex]; place < lists.offsets[vertex + 1]; place++) {
            links[lists.directions[place]]++;
        }
        for (unsigned a = 1; a <= BOTH_WAYS; a++) {
            for (unsigned b = a; b <= BOTH_WAYS; b++) {
                pairs[a][b] += a == b ? links[a] * (links[a] - 1) / 2 : links[a] * links[b];
            }
        }
    }
done:
    host_lists_free(&lists);
    return status;
}

static unsigned link_of(const pattern_id *pattern, unsigned from, unsigned to)
{
    return (pattern->arcs & arc_bit(from, to) ? ARC_FORWARD : 0U) |
           (pattern->arcs & arc_bit(to, from) ? ARC_BACKWARD : 0U);
}

/* A pair of links is an open triad unless it is a corner of a triangle. */
static gmine_status count_triads(const gmine_graph *graph, work_unit work, pattern_tally *counts)
{
    gmine_context *context = graph->context;
    count128 pairs[4][4] = {0};
    pattern_tally triangles = {0};
    expansion_program program = clique_program(3, true);
    program.expected_candidates = (double)graph->facts.edge_count * graph->facts.max_out_degree / 4;
    gmine_status status = GMINE_OK;
    TRY(count_link_pairs(graph, pairs));
    TRY(expand_embeddings(graph, &program, work, (result_sink){.patterns = &triangles}));
    for (size_t i = 0; i < triangles.row_count; i++) {
        for (unsigned corner = 0; corner < 3; corner++) {
            unsigned a = link_of(&triangles.rows[i].pattern, corner, (corner + 1) % 3);
            unsigned b = link_of(&triangles.rows[i].pattern, corner, (corner + 2) % 3);
            pairs[min_u32(a, b)][max_u32(a, b)] -= triangles.rows[i].count;
        }
    }
    TRY(tally_add_all(context, counts, &triangles));
    for (unsigned a = 1; a <= BOTH_WAYS; a++) {
        for (unsigned b = a; b <= BOTH_WAYS; b++) {
            pattern_id open = pattern_of_shape(a | b << shape_shift(0, 2));
            TRY(tally_add(context, counts, &open, pairs[a][b]));
        }
    }
done:
    tally_free(&triangles);
    return status;
}

gmine_status triad_census(const gmine_graph *graph, unsigned size, work_unit work, pattern_tally *counts)
{
    if (size == MAX_TRIAD_SIZE) {
        return count_triads(graph, work, counts);
    }
    const graph_facts *facts = &graph->facts;
    uint64_t mutual = facts->arc_count - facts->edge_count;
    pattern_id one_way = pattern_of_shape(ARC_FORWARD);
    pattern_id both_ways = pattern_of_shape(BOTH_WAYS);
    RETURN_IF_FAILED(tally_add(graph->context, counts, &one_way, facts->edge_count - mutual));
    return tally_add(graph->context, counts, &both_ways, mutual);
}
