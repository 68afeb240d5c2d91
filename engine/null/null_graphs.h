/* Random simple graphs under a null model. They are drawn side by side where the model's graph is, and the
 * ranks take them in turn. */
#pragma once

#include "engine/graph/edge_list.h"
#include "engine/null/drawing.h"

/* A graph depends only on the model, the seed and its number, which is from 0. */
typedef struct {
    uint64_t seed, first, count;
} sample_range;

/* Consecutive samples, of which the rank with index i has the ith, and then every `ranks`th. */
typedef struct {
    uint64_t first, count;
    /* This rank's, as one graph, or as a collection if there are several; NULL if it has none. A graph's
     * slots are the model's vertices, after those of the graphs before it. The list may be used up. */
    edge_list *edges;
} sample_batch;

typedef struct {
    gmine_status (*take)(void *state, work_unit work, sample_batch batch); /* Is called on every rank. */
    void *state;
    uint64_t most_together;
    bool reads_rows; /* Otherwise they may be on the GPU. */
} null_graph_sink;

/* Warns if the graphs hardly differ from the one that the model was made of. */
gmine_status for_each_null_graph(const gmine_graph *graph, const null_model *model, sample_range samples,
                                 work_unit work, null_graph_sink sink);

time_estimate drawing_time(const null_model *model, uint64_t samples);
