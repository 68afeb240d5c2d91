/* One random path down the search for a query, whose value is the mappings that it stands for.
 *
 * A candidate is drawn by its weight, the ways to map the roles below its own in a spanning tree of the
 * query. That steers paths to where the matches are, as in AGIS (PVLDB 2025), and it bounds every value by
 * the mappings of the whole tree. */
#pragma once

#include "engine/match/candidates/links.h"
#include "prims/draws.h"

/* Of a longer list, only some candidates are tried. It has more than twice as many as a query has roles. */
enum { LONGEST_SCANNED = 2 * MAX_QUERY_SIZE, TRIED_WITH_LINKS = 32, TRIED_WITHOUT = 2 };

typedef struct {
    candidate_graph graph;
    uint32_t size;

    /* Roles go by the order in which they are placed, and have links only to earlier ones. */
    query_link *links;
    uint32_t link_starts[MAX_QUERY_SIZE + 1];

    /* For the first role, over the vertices. For each other in turn, over the entries of the lists. */
    uint64_t *first_sums, *entry_sums;
} query_paths;

typedef struct {
    const query_paths *paths;
    random_draws *draws;
    uint32_t images[MAX_QUERY_SIZE];
    unsigned role; /* The one that is being placed. */
} query_path;

HOST_DEVICE const uint64_t *sums_beside(const query_paths *paths, unsigned role, vertex_list list)
{
    return paths->entry_sums + (role - 1) * (paths->graph.entry_count + 1) +
           (list.items - paths->graph.neighbours);
}

HOST_DEVICE bool may_play(const query_path *path, const query_link *source, uint32_t vertex)
{
    const query_paths *paths = path->paths;
    for (unsigned earlier = 0; earlier < path->role; earlier++) {
        if (path->images[earlier] == vertex) {
            return false;
        }
    }
    const query_link *end = paths->links + paths->link_starts[path->role + 1];
    for (const query_link *link = paths->links + paths->link_starts[path->role]; link < end; link++) {
        if (link != source && list_has(layer_list(&paths->graph, path->images[link->other], link->layer),
                                       vertex) == (link->forbidden != 0)) {
            return false;
        }
    }
    return true;
}

/* The shortest list if that can be scanned, and otherwise the lightest. */
HOST_DEVICE const query_link *choose_source(const query_path *path, vertex_list *chosen)
{
    const query_paths *paths = path->paths;
    const query_link *end = paths->links + paths->link_starts[path->role + 1];
    const query_link *source = NULL;
    uint64_t least = UINT64_MAX;
    for (const query_link *link = paths->links + paths->link_starts[path->role];
         link < end && !link->forbidden; link++) {
        vertex_list list = layer_list(&paths->graph, path->images[link->other], link->layer);
        const uint64_t *sums = sums_beside(path->paths, path->role, list);
        uint64_t cost =
            list.count <= LONGEST_SCANNED ? list.count : LONGEST_SCANNED + 1 + sums[list.count] - sums[0];
        if (cost < least) {
            least = cost;
            source = link;
            *chosen = list;
        }
    }
    return source;
}

/* Returns the factor by which the path's value grows, which is 0 if it ends here. */
HOST_DEVICE double place_role(query_path *path)
{
    vertex_list list = {path->paths->graph.neighbours, 0};
    const query_link *source = choose_source(path, &list);
    const uint64_t *sums = sums_beside(path->paths, path->role, list);
    const uint32_t *link_starts = path->paths->link_starts + path->role;
    uint64_t whole = sums[list.count] - sums[0];
    bool scans = list.count <= LONGEST_SCANNED;
    uint32_t tried = link_starts[1] - link_starts[0] > 1 ? TRIED_WITH_LINKS : TRIED_WITHOUT;
    tried = scans ? list.count : tried;
    uint64_t passed = 0; /* In a scan their weight, and otherwise their number. */
    uint64_t chosen_weight = 1;
    for (uint32_t i = 0; whole && i < tried; i++) {
        uint64_t item = scans ? i : draw_by_weight(path->draws, sums, list.count);
        uint64_t weight = sums[item + 1] - sums[item];
        if (weight && may_play(path, source, list.items[item])) {
            uint64_t part = scans ? weight : 1;
            passed += part;
            if (draw_below(path->draws, passed) < part) {
                path->images[path->role] = list.items[item];
                chosen_weight = weight;
            }
        }
    }
    return (scans ? (double)passed : (double)passed / tried * (double)whole) / (double)chosen_weight;
}

HOST_DEVICE double follow_query_path(const query_paths *paths, random_draws *draws)
{
    const uint64_t *sums = paths->first_sums;
    uint32_t first = (uint32_t)draw_by_weight(draws, sums, paths->graph.vertex_count);
    double value = (double)sums[paths->graph.vertex_count] / (double)(sums[first + 1] - sums[first]);
    query_path path = {paths, draws, {first}, 1};
    for (; value > 0 && path.role < paths->size; path.role++) {
        double factor = place_role(&path);
        value = factor > 0 ? value * factor : 0;
    }
    return value;
}
