/* Many queries, packed close, each with a count. They have only required edges, and no anchors. */
#pragma once

#include "engine/pattern/query.h"

#define NO_ROW UINT64_MAX

typedef struct {
    uint64_t hash, count;
    uint64_t first_label, first_edge;
    uint32_t size, edge_count;
} query_row;

/* A zeroed set is empty. */
typedef struct {
    query_row *rows;
    uint64_t row_count, row_capacity;
    uint32_t *labels;
    uint64_t label_count, label_capacity;
    query_edge *edges;
    uint64_t edge_count, edge_capacity;
    uint64_t *index; /* An open hash table of row numbers from 1. */
    uint64_t slot_count;
    bool directed;
} query_set;

/* Queries are compared as they are, so canonicalise first where that matters. */
uint64_t query_set_find(const query_set *set, const query_graph *query);

/* Adds a query that is not there yet, as the last row. */
gmine_status query_set_add(gmine_context *context, query_set *set, const query_graph *query, uint64_t count);

void query_set_get(const query_set *set, uint64_t row, query_graph *query);
void query_set_free(query_set *set);
