#include "engine/match/search/prepared_query.h"

#include "engine/runtime/host_memory.h"

/* Lists each role's candidates, and finds the range that they lie in and the roles that they share. */
static gmine_status list_candidates(gmine_context *context, prepared_query *p)
{
    const candidate_graph *graph = &p->built.graph;
    unsigned size = p->linked.query->size;
    uint64_t next[MAX_QUERY_SIZE] = {0};
    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        FOR_EACH_ROLE (role, graph->plays[vertex]) {
            next[role]++;
        }
    }
    for (unsigned role = 0; role < size; role++) {
        p->candidates_of[role].candidate_count = (uint32_t)next[role];
        p->candidates_of[role].first_candidate = next[role] = p->candidate_count;
        p->candidate_count += p->candidates_of[role].candidate_count;
        p->is_absent |= !p->candidates_of[role].candidate_count;
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(context, p->candidates, p->candidate_count));
    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        FOR_EACH_ROLE (role, graph->plays[vertex]) {
            p->candidates[next[role]++] = vertex;
            p->candidates_of[role].rivals |= graph->plays[vertex];
        }
    }
    for (unsigned role = 0; role < size && !p->is_absent; role++) {
        uint32_t first = p->candidates[p->candidates_of[role].first_candidate];
        p->roles[role].range = (domain){0, first, p->candidates[next[role] - 1] + 1 - first};
    }
    return GMINE_OK;
}

/* An edge that cannot be there need not be forbidden, and would hold components together. */
static void link_roles(prepared_query *p)
{
    const candidate_graph *graph = &p->built.graph;
    const linked_query *linked = &p->linked;
    role_set adjacent[MAX_QUERY_SIZE] = {0};
    bool forbids = false;
    for (unsigned role = 0; role < linked->query->size; role++) {
        forbids |= linked->linked[role] != linked->neighbours[role];
    }
    for (uint32_t vertex = 0; forbids && vertex < graph->vertex_count; vertex++) {
        role_set beside = 0;
        for (uint64_t entry = graph->offsets[vertex]; entry < graph->offsets[vertex + 1]; entry++) {
            beside |= graph->plays[graph->neighbours[entry]];
        }
        FOR_EACH_ROLE (role, graph->plays[vertex]) {
            adjacent[role] |= beside;
        }
    }
    for (unsigned role = 0; role < linked->query->size; role++) {
        p->roles[role] =
            (search_role){.neighbours = linked->neighbours[role],
                          .linked = linked->neighbours[role] | (linked->linked[role] & adjacent[role]),
                          .first_link = linked->link_starts[role],
                          .end_link = linked->link_starts[role + 1]};
    }
}

/* An order keeps twins and leaves from being counted at once, which gains more. */
static bool order_pays(const prepared_query *p, role_set orbit)
{
    const search_role *first = &p->roles[lowest_one(orbit)];
    bool are_like_leaves = count_ones(first->neighbours) == 1 ||
                           (count_ones(first->neighbours) == 2 && !(first->linked & orbit));
    return !are_like_leaves && p->built.graph.vertex_count < 2 * (uint64_t)p->built.twin_classes;
}

static void break_symmetry(const stabiliser_chain *chain, search_goal goal, prepared_query *p)
{
    for (; p->broken < chain->length && (goal == GOAL_LIST || order_pays(p, chain->orbits[p->broken]));
         p->broken++) {
        unsigned base = chain->base[p->broken];
        role_set others = chain->orbits[p->broken] & ~role_bit(base);
        p->ordered |= chain->orbits[p->broken];
        p->candidates_of[base].above |= others;
        p->roles[base].linked |= others;
        FOR_EACH_ROLE (other, others) {
            p->candidates_of[other].below |= role_bit(base);
            p->roles[other].linked |= role_bit(base);
        }
    }
}

/* Each rank keeps its part of the candidates of one role: one that the search will place early. */
static void divide_among_ranks(partition ranks, prepared_query *p)
{
    const candidate_graph *graph = &p->built.graph;
    uint64_t counts[MAX_QUERY_SIZE] = {0};
    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex = graph->twin_ends[vertex]) {
        FOR_EACH_ROLE (role, graph->plays[vertex]) {
            counts[role]++;
        }
    }
    unsigned divided = 0;
    uint64_t least = UINT64_MAX;
    for (unsigned role = 0; role < p->linked.query->size; role++) {
        uint64_t degree = count_ones(p->roles[role].neighbours);
        uint64_t lacking = 8 * (uint64_t)ranks.count - min_u64(counts[role], 8 * (uint64_t)ranks.count);
        uint64_t score = (uint64_t)(degree == 1) << 63 | min_u64(lacking, UINT16_MAX) << 44 |
                         MAX_QUERY_SIZE * counts[role] / degree / degree;
        divided = score < least ? role : divided;
        least = min_u64(least, score);
    }
    for (uint32_t vertex = 0, twins = 0; vertex < graph->vertex_count; vertex++) {
        if (has_role(graph->plays[vertex], divided)) {
            graph->plays[vertex] &= partition_has(ranks, twins) ? UINT64_MAX : ~role_bit(divided);
            twins += graph->twin_ends[vertex] == vertex + 1;
        }
    }
}

/* A narrowed set is no longer than a list of a neighbour's candidate, and each linked pair narrows one. */
static void find_bounds(prepared_query *p)
{
    const candidate_graph *graph = &p->built.graph;
    unsigned size = p->linked.query->size;
    uint64_t degrees[MAX_QUERY_SIZE] = {0};
    uint64_t longest[MAX_QUERY_SIZE] = {0};
    uint64_t longest_of_all = 0;
    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        FOR_EACH_ROLE (role, graph->plays[vertex]) {
            degrees[role] = max_u64(degrees[role], graph->offsets[vertex + 1] - graph->offsets[vertex]);
        }
    }
    for (unsigned role = 0; role < size; role++) {
        FOR_EACH_ROLE (neighbour, p->roles[role].neighbours) {
            longest[role] =
                max_u64(longest[role], min_u64(degrees[neighbour], p->candidates_of[role].candidate_count));
        }
        longest_of_all = max_u64(longest_of_all, longest[role]);
        FOR_EACH_ROLE (earlier, p->roles[role].linked & first_roles(role)) {
            p->arena_length += max_u64(longest[role], longest[earlier]);
        }
        p->trail_length +=
            count_ones((p->roles[role].linked | p->candidates_of[role].rivals) & first_roles(role));
        p->count_bits += bit_width(role ? longest[role] : p->candidates_of[role].candidate_count);
    }
    p->arena_length += MAX_LEAF_GROUPS * longest_of_all;
}

gmine_status prepare_query(const label_index *by_label, const query_graph *query,
                           const stabiliser_chain *chain, search_goal goal, work_unit work,
                           prepared_query **prepared)
{
    candidates found = {0};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, *prepared, 1));
    prepared_query *p = *prepared;
    link_query(query, &p->linked);
    TRY(filter_candidates(by_label, &p->linked, work, &found));
    p->is_absent = !found.count;
    if (!p->is_absent) {
        TRY(build_candidates(by_label, &p->linked, &found, work, &p->built));
        link_roles(p);
        if (chain) {
            break_symmetry(chain, goal, p);
        }
        if (!partition_is_whole(work.roots)) {
            divide_among_ranks(work.roots, p);
        }
        TRY(list_candidates(work.context, p));
        find_bounds(p);
    }
done:
    candidates_free(&found);
    return status;
}

void prepared_query_free(prepared_query *prepared)
{
    if (prepared) {
        host_candidates_free(&prepared->built);
        host_free(prepared->candidates);
        host_free(prepared);
    }
}
