#include "tests/support/brute_force.h"

#include <stdlib.h>

#include "tests/support/expect.h"

static bool pair_agrees(const test_graph *graph, const pattern_id *pattern, match_rules rules,
                        const uint32_t *vertices, unsigned i, unsigned j)
{
    bool wanted = pattern->arcs >> (8 * i + j) & 1U;
    bool present = (rules.directed ? has_arc : has_edge)(graph, vertices[i], vertices[j]);
    return vertices[i] != vertices[j] && (wanted == present || (present && !rules.induced));
}

static bool last_fits(const test_graph *graph, const pattern_id *pattern, match_rules rules,
                      const uint32_t *vertices, unsigned last)
{
    bool fits = !rules.labelled || graph->labels[vertices[last]] == pattern->labels[last];
    for (unsigned i = 0; fits && i < last; i++) {
        fits = pair_agrees(graph, pattern, rules, vertices, i, last) &&
               pair_agrees(graph, pattern, rules, vertices, last, i);
    }
    return fits;
}

bool is_mapping(const test_graph *graph, const pattern_id *pattern, match_rules rules,
                const uint32_t *vertices, unsigned count)
{
    return !count ||
           (vertices[count - 1] < graph->size && is_mapping(graph, pattern, rules, vertices, count - 1) &&
            last_fits(graph, pattern, rules, vertices, count - 1));
}

static uint64_t mappings(const test_graph *graph, const pattern_id *pattern, match_rules rules,
                         uint32_t *vertices, unsigned placed)
{
    if (placed == pattern->size) {
        return 1;
    }
    uint64_t count = 0;
    for (vertices[placed] = 0; vertices[placed] < graph->size; vertices[placed]++) {
        if (last_fits(graph, pattern, rules, vertices, placed)) {
            count += mappings(graph, pattern, rules, vertices, placed + 1);
        }
    }
    return count;
}

uint64_t brute_force_count(const test_graph *graph, const pattern_id *pattern, match_rules rules)
{
    test_graph itself = empty_graph(pattern->size);
    for (unsigned i = 0; i < pattern->size; i++) {
        itself.labels[i] = pattern->labels[i];
        for (unsigned j = 0; j < pattern->size; j++) {
            if (pattern->arcs >> (8 * i + j) & 1U) {
                add_arc(&itself, i, j);
            }
        }
    }
    uint32_t vertices[MAX_PATTERN_SIZE] = {0};
    uint64_t symmetries = mappings(&itself, pattern, rules, vertices, 0);
    test_graph_free(&itself);
    uint64_t count = 0;
#pragma omp parallel for schedule(dynamic) private(vertices) reduction(+ : count)
    for (uint32_t first = 0; first < graph->size; first++) {
        vertices[0] = first;
        count +=
            last_fits(graph, pattern, rules, vertices, 0) ? mappings(graph, pattern, rules, vertices, 1) : 0;
    }
    return symmetries ? count / symmetries : UINT64_MAX;
}

static bool set_is_connected(const test_graph *graph, const uint32_t *vertices, unsigned size)
{
    unsigned reached = 1;
    for (unsigned round = 1; round < size; round++) {
        for (unsigned i = 0; i < size; i++) {
            for (unsigned j = 0; j < size && reached >> i & 1U; j++) {
                reached |= (unsigned)has_edge(graph, vertices[i], vertices[j]) << j;
            }
        }
    }
    return reached + 1 == 1U << size;
}

static uint64_t connected_sets(const test_graph *graph, uint32_t *vertices, unsigned placed, unsigned size)
{
    if (placed == size) {
        return set_is_connected(graph, vertices, size);
    }
    uint64_t count = 0;
    for (uint32_t v = placed ? vertices[placed - 1] + 1 : 0; v < graph->size; v++) {
        vertices[placed] = v;
        count += connected_sets(graph, vertices, placed + 1, size);
    }
    return count;
}

uint64_t brute_force_connected_sets(const test_graph *graph, unsigned size)
{
    uint32_t vertices[MAX_PATTERN_SIZE] = {0};
    return connected_sets(graph, vertices, 0, size);
}

typedef struct {
    uint32_t *items;
    uint32_t count;
} vertex_list;

static uint64_t edges_among_common(const test_graph *graph, const vertex_list *list, uint32_t other,
                                   uint32_t *common)
{
    uint32_t count = 0;
    uint64_t edges = 0;
    for (uint32_t i = 0; i < list->count && list->items[i] < other; i++) {
        if (has_edge(graph, other, list->items[i])) {
            for (uint32_t j = 0; j < count; j++) {
                edges += has_edge(graph, list->items[i], common[j]);
            }
            common[count++] = list->items[i];
        }
    }
    return edges;
}

pair_counts count_by_pairs(const test_graph *graph)
{
    vertex_list *lists = must_allocate(graph->size, sizeof *lists);
    uint32_t *common = must_allocate(graph->size, sizeof *common);
    for (uint32_t u = 0; u < graph->size; u++) {
        lists[u].items = must_allocate(graph->size, sizeof(uint32_t));
        for (uint32_t v = 0; v < graph->size; v++) {
            if (has_edge(graph, u, v)) {
                lists[u].items[lists[u].count++] = v;
            }
        }
    }
    pair_counts counts = {0};
    for (uint32_t u = 0; u < graph->size; u++) {
        uint32_t *shared = must_allocate(graph->size, sizeof *shared);
        for (uint32_t i = 0; i < lists[u].count; i++) {
            const vertex_list *second = &lists[lists[u].items[i]];
            for (uint32_t j = 0; j < second->count; j++) {
                shared[second->items[j]]++;
            }
        }
        for (uint32_t v = 0; v < u; v++) {
            uint64_t both = shared[v];
            uint64_t u_others = (uint64_t)lists[u].count + graph->leaves[u] - 1;
            uint64_t v_others = (uint64_t)lists[v].count + graph->leaves[v] - 1;
            counts.cycles += both * (both - 1) / 2;
            counts.k23s += both * (both - 1) * (both - 2) / 6;
            counts.k24s += both * (both - 1) * (both - 2) * (both - 3) / 24;
            if (has_edge(graph, u, v)) {
                counts.triangles += both;
                counts.paths += u_others * v_others - both;
                counts.tailed_triangles += both * (u_others + v_others - 2);
                counts.diamonds += both * (both - 1) / 2;
                counts.cliques += edges_among_common(graph, &lists[u], v, common);
            }
        }
        free(shared);
    }
    counts.triangles /= 3;
    counts.tailed_triangles /= 2;
    counts.cycles /= 2;
    for (uint32_t u = 0; u < graph->size; u++) {
        free(lists[u].items);
    }
    free(lists);
    free(common);
    return counts;
}
