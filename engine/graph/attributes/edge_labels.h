/* The labels of the edges. A pair has one for each different label among its rows. They stay on the host. */
#pragma once

#include "engine/graph/edge_list.h"

BEGIN_C_LINKAGE

#define MAX_EDGE_LABELS (1U << 30)

/* An item is a label's code times 4, plus the ARC_ bits that say which arcs carry it, as the edge's lower end
 * sees them. In a graph without direction, the bits mean nothing. An edge's items rise, and it has at least
 * one. */
typedef struct {
    uint32_t count; /* Of different labels; 0 if the edges have none. */
    name_table names;
    uint64_t *starts; /* By the edge's number, and then the number of items. */
    uint32_t *items;
} edge_label_table;

static inline uint32_t label_of_item(uint32_t item)
{
    return item >> 2;
}

static inline unsigned arcs_of_item(uint32_t item)
{
    return item & 3U;
}

/* The rows' labels, put aside while the graph is built from the rows. */
typedef struct {
    packed_edge *rows;
    uint32_t *labels;
    uint64_t count;
    uint32_t slot_count;
    bool both_ways;
} labelled_rows;

/* Copies nothing if the rows have no labels. Call labelled_rows_free() even after a failure. */
gmine_status labelled_rows_copy(gmine_context *context, const edge_list *edges, labelled_rows *copy);
void labelled_rows_free(labelled_rows *rows);

/* Gives the built graph's table its starts and items. The rows are used up. */
gmine_status attach_edge_labels(gmine_graph *graph, labelled_rows *rows);

void edge_label_table_free(edge_label_table *table);

END_C_LINKAGE
