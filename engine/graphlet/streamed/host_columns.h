/* The columns of a streamed formula, on the host, and the sweeps that run a step over them. */
#pragma once

#include "engine/graph/stream/sweep.h"
#include "engine/graphlet/streamed/column_steps.h"

/* It starts with only the graph set. */
typedef struct {
    const gmine_graph *graph;
    range_column columns[MAX_RANGE_COLUMNS];

    /* The next sweep. The lower range has the edges, and the higher one their other ends. */
    column_step_plan step;
    range_contents lower, higher;
    count128 totals[MAX_SUMS];
} host_columns;

/* Zeroed. */
gmine_status add_host_column(host_columns *host, unsigned place, item_kind kind, unsigned cells_per_item,
                             bool is_narrow, work_unit work);
void drop_host_column(host_columns *host, unsigned place);
void host_columns_free(host_columns *host);

/* Forgets the sums and contents of the sweep before. */
void begin_sweep(host_columns *host, column_step step);

void use_column(const host_columns *host, range_contents *contents, unsigned place, column_use use);

/* Has a range bring what a product reads on its edges. Their higher ends are in another range, or else
 * copied. */
void read_on_edges(const host_columns *host, range_contents *contents, const column_product *hom,
                   bool copies_higher_ends);
void read_at_vertices(const host_columns *host, range_contents *contents, const column_product *hom);

/* A visitor that runs the step on the edges of the resident range that end in the streamed one. */
gmine_status take_passing_higher(void *state, const vertex_range *higher, work_unit work);

/* The same for all edges: their higher ends are resident, and they pass by. */
gmine_status sweep_edges(host_columns *host, work_unit work);

/* Or with the edges resident, which is cheaper if only they are written. */
gmine_status sweep_higher_ends(host_columns *host, work_unit work);

/* Sums over the ranks. */
gmine_status allreduce_host_column(const host_columns *host, unsigned place, work_unit work);
