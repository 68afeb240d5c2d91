/* The operator that draws null graphs, many side by side. Both back ends make the same moves. */
#pragma once

#include "engine/graph/operator.h"
#include "engine/null/moves.h"

BEGIN_C_LINKAGE

static const char null_graph_stage[] = "sampling random graphs";

/* It is its own sink. The arrays, the model's too, are the back end's. */
typedef struct {
    null_model model;
    uint64_t seed;
    uint64_t first_sample, stride, count;
    uint64_t together; /* So many graphs in a row form one union, each on slots of its own. */
    packed_edge *rows; /* Graph by graph. */
    uint64_t *changes; /* Gets the swaps that changed a graph. */
} drawing_plan;

gmine_status cpu_draw_graphs(const gmine_graph *graph, const drawing_plan *plan, work_unit work);
gmine_status cuda_draw_graphs(const gmine_graph *graph, const drawing_plan *plan, work_unit work);

HOST_DEVICE uint64_t sample_of(const drawing_plan *plan, uint64_t index)
{
    return plan->first_sample + index * plan->stride;
}

/* The mutual links of a directed graph come again at the end, turned round. */
HOST_DEVICE void write_row(const drawing_plan *plan, const link_set *set, uint64_t index, uint64_t row)
{
    const null_model *model = &plan->model;
    uint64_t links = links_of_model(model);
    uint32_t first_slot = (uint32_t)(index % plan->together) * model->vertex_count;
    packed_edge ends =
        row < links ? set->links[row] : edge_swap_ends(set->links[row - links + model->one_way_count]);
    plan->rows[index * rows_of_model(model) + row] = ends + edge_pack(first_slot, first_slot);
}

END_C_LINKAGE
