/* Null graphs as test graphs. */
#pragma once

#include "engine/graph/placement.h"
#include "engine/null/null_graphs.h"
#include "tests/support/setups.h"
#include "tests/support/test_graph.h"

typedef struct {
    const test_graph *original;
    const gmine_graph *built;
    bool directed;
    void (*take)(void *state, const test_graph *drawn);
    void *state;
} drawn_graphs;

/* With the original's numbers and labels. Fails the test on a loop or a repeat. */
static inline gmine_status take_as_test_graph(void *state, work_unit work, sample_batch batch)
{
    (void)work;
    const edge_list *edges = batch.edges;
    const drawn_graphs *all = state;
    test_graph graph = empty_graph(all->original->size);
    for (uint32_t vertex = 0; vertex < graph.size; vertex++) {
        graph.labels[vertex] = all->original->labels[vertex];
    }
    for (const packed_edge *row = edges->blocks->rows; row < edges->blocks->rows + edges->blocks->count;
         row++) {
        uint32_t ends[] = {all->built->slots[edge_first(*row)], all->built->slots[edge_second(*row)]};
        assert_false(ends[0] == ends[1] || has_arc(&graph, ends[0], ends[1]));
        for (unsigned way = 0; way < (all->directed ? 1U : 2U); way++) {
            add_arc(&graph, ends[way], ends[1 - way]);
        }
    }
    all->take(all->state, &graph);
    test_graph_free(&graph);
    return GMINE_OK;
}

static inline void draw_graphs(drawn_graphs all, null_kind kind, sample_range samples)
{
    gmine_context *context = all.built->context;
    null_model model;
    expect_ok(context, null_model_create(all.built, kind, all.directed, &model));
    expect_ok(context, for_each_null_graph(all.built, &model, samples, whole_work(context),
                                           (null_graph_sink){take_as_test_graph, &all, 1, true}));
    null_model_free(&model);
}
