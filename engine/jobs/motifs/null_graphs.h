/* Random simple graphs under a null model. They are drawn side by side on the host, and the ranks take them
 * in turn. */
#pragma once

#include "engine/graph/edge_list.h"
#include "engine/jobs/motifs/null_model.h"
#include "engine/runtime/work.h"

static const char null_graph_stage[] = "sampling random graphs";

/* A graph depends only on the model, the seed and its number, which is from 0. */
typedef struct {
    uint64_t seed, first, count;
} sample_range;

/* Is called once on every rank for each `ranks` samples, which it gets in the order of the ranks. `edges` is
 * NULL if none is left for this one. Its slots are the model's vertices, and it may be used up. */
typedef gmine_status (*null_graph_visitor)(void *state, work_unit work, uint64_t sample, edge_list *edges);

/* Warns if the graphs hardly differ from the model's own. */
gmine_status for_each_null_graph(const null_model *model, sample_range samples, work_unit work,
                                 null_graph_visitor visit, void *state);

/* A rough time for one, on one core. */
double draw_seconds(const null_model *model);
