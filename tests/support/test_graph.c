#include "tests/support/test_graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/graph/placement.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/expect.h"

test_graph empty_graph(uint32_t size)
{
    return (test_graph){size,
                        0,
                        must_allocate((size_t)size * size, 1),
                        must_allocate(size, sizeof(uint32_t)),
                        must_allocate(size, sizeof(uint32_t)),
                        0};
}

void test_graph_free(test_graph *graph)
{
    free(graph->arcs);
    free(graph->leaves);
    free(graph->labels);
}

static void maybe_join(test_graph *graph, uint32_t u, uint32_t v, double probability, uint64_t *random)
{
    if (random_chance(random, probability)) {
        uint32_t way = random_below(random, 3);
        if (way != 0) {
            add_arc(graph, u, v);
        }
        if (way != 1) {
            add_arc(graph, v, u);
        }
    }
}

test_graph random_graph(uint32_t size, double density, uint64_t seed)
{
    test_graph graph = empty_graph(size);
    for (uint32_t u = 0; u < size; u++) {
        for (uint32_t v = 0; v < u; v++) {
            maybe_join(&graph, u, v, density, &seed);
        }
    }
    return graph;
}

test_graph skewed_graph(uint32_t size, double hub_degree, uint64_t seed)
{
    test_graph graph = empty_graph(size);
    for (uint32_t u = 0; u < size; u++) {
        for (uint32_t v = 0; v < u; v++) {
            maybe_join(&graph, u, v, hub_degree / (2 * sqrt((u + 1.0) * (v + 1.0) * size)), &seed);
        }
    }
    return graph;
}

test_graph graph_with_hubs(uint32_t size, uint32_t hubs, uint64_t seed)
{
    test_graph graph = random_graph(size, 1.5 / size, seed);
    for (uint32_t hub = 0; hub < hubs; hub++) {
        for (uint32_t v = 0; v < size; v++) {
            if (random_chance(&seed, v < hubs ? 0.5 : 0.85)) {
                add_arc(&graph, hub, v);
            }
        }
    }
    return graph;
}

void add_random_labels(test_graph *graph, uint32_t label_count, uint64_t seed)
{
    graph->label_count = label_count;
    for (uint32_t v = 0; v < graph->size; v++) {
        graph->labels[v] = random_below(&seed, label_count);
    }
}

void add_random_edge_labels(test_graph *graph, uint32_t label_count, uint64_t seed)
{
    graph->edge_label_count = label_count;
    for (size_t i = 0; i < (size_t)graph->size * graph->size; i++) {
        graph->arcs[i] = graph->arcs[i] ? (uint8_t)(1 + random_below(&seed, (1U << label_count) - 1)) : 0;
    }
}

test_graph graph_with_twins(const test_graph *graph, uint32_t copies, uint64_t seed)
{
    uint32_t *origins = must_allocate((size_t)graph->size * copies, sizeof *origins);
    uint32_t size = 0;
    for (uint32_t v = 0; v < graph->size; v++) {
        for (uint32_t left = 1 + random_below(&seed, copies); left; left--) {
            origins[size++] = v;
        }
    }
    test_graph result = empty_graph(size);
    result.label_count = graph->label_count;
    result.edge_label_count = graph->edge_label_count;
    for (uint32_t u = 0; u < size; u++) {
        result.labels[u] = graph->labels[origins[u]];
        for (uint32_t v = 0; v < size; v++) {
            bool are_joined_twins = u != v && origins[u] == origins[v] && origins[u] % 2;
            result.arcs[(size_t)u * size + v] =
                are_joined_twins ? 1 : graph->arcs[(size_t)origins[u] * graph->size + origins[v]];
        }
    }
    free(origins);
    return result;
}

test_graph renumbered_graph(const test_graph *graph, uint64_t seed)
{
    uint32_t *old_numbers = must_allocate(graph->size, sizeof *old_numbers);
    for (uint32_t v = 0; v < graph->size; v++) {
        uint32_t other = random_below(&seed, v + 1);
        old_numbers[v] = old_numbers[other];
        old_numbers[other] = v;
    }
    test_graph result = empty_graph(graph->size);
    result.label_count = graph->label_count;
    for (uint32_t u = 0; u < graph->size; u++) {
        result.leaves[u] = graph->leaves[old_numbers[u]];
        result.labels[u] = graph->labels[old_numbers[u]];
        for (uint32_t v = 0; v < graph->size; v++) {
            if (has_arc(graph, old_numbers[u], old_numbers[v])) {
                add_arc(&result, u, v);
            }
        }
    }
    free(old_numbers);
    return result;
}

static void add_row(edge_list *edges, uint32_t from, uint32_t to, uint32_t label, uint64_t *random)
{
    edge_block *block = &edges->blocks[random_below(random, edges->block_count)];
    uint32_t other = random_below(random, block->count + 1);
    if (block->labels) {
        block->labels[block->count] = block->labels[other];
        block->labels[other] = label;
    }
    block->rows[block->count++] = block->rows[other];
    block->rows[other] = edge_pack(from, to);
}

edge_list rows_of(gmine_context *context, const test_graph *graph)
{
    edge_list edges = {.block_count = 3, .slot_count = graph->size, .every_slot_is_a_vertex = true};
    uint64_t most_rows = graph->size;
    for (uint32_t u = 0; u < graph->size; u++) {
        most_rows += graph->leaves[u];
        for (uint32_t v = 0; v < graph->size; v++) {
            most_rows += has_arc(graph, u, v) ? 1 + max_u32(1, graph->edge_label_count) : 0;
        }
    }
    expect_ok(context, HOST_ALLOCATE(context, edges.blocks, edges.block_count));
    for (size_t i = 0; i < edges.block_count; i++) {
        expect_ok(context, HOST_ALLOCATE(context, edges.blocks[i].rows, most_rows));
        expect_ok(context, graph->edge_label_count ? HOST_ALLOCATE(context, edges.blocks[i].labels, most_rows)
                                                   : GMINE_OK);
    }
    uint64_t random = graph->size;
    for (uint32_t u = 0; u < graph->size; u++) {
        for (uint32_t v = 0; v < graph->size; v++) {
            uint8_t labels = graph->arcs[(size_t)u * graph->size + v];
            for (unsigned left = labels; left; left &= left - 1) {
                add_row(&edges, u, v, lowest_one(left), &random);
            }
            if ((u == v || has_arc(graph, u, v)) && random_chance(&random, 0.1)) {
                add_row(&edges, u, v, labels ? lowest_one(labels) : 0, &random);
            }
        }
        for (uint32_t leaf = 0; leaf < graph->leaves[u]; leaf++) {
            add_row(&edges, u, edges.slot_count++, 0, &random);
        }
    }
    if (graph->label_count) {
        expect_ok(context, HOST_ALLOCATE(context, edges.labels, edges.slot_count));
        memcpy(edges.labels, graph->labels, graph->size * sizeof *edges.labels);
        edges.label_count = graph->label_count;
    }
    edges.edge_label_count = graph->edge_label_count;
    return edges;
}

gmine_graph *load_test_graph(gmine_context *context, const test_graph *graph, bool directed)
{
    edge_list edges = rows_of(context, graph);
    gmine_graph *loaded = NULL;
    expect_ok(context, graph_create(context, &edges, directed, &loaded));
    return loaded;
}
