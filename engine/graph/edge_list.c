#include "engine/graph/edge_list.h"

#include "engine/runtime/host_memory.h"

uint64_t edge_list_rows(const edge_list *edges)
{
    uint64_t rows = 0;
    for (size_t i = 0; i < edges->block_count; i++) {
        rows += edges->blocks[i].count;
    }
    return rows;
}

void edge_list_free_rows(edge_list *edges)
{
    for (size_t i = 0; i < edges->block_count; i++) {
        host_free(edges->rows_are_lent ? NULL : edges->blocks[i].rows);
        host_free(edges->blocks[i].labels);
        host_free(edges->blocks[i].times);
    }
    host_free(edges->blocks);
    edges->blocks = NULL;
    edges->block_count = 0;
}

void collection_free(graph_collection *collection)
{
    host_free(collection->first_slots);
    name_table_free(&collection->names);
    *collection = (graph_collection){0};
}

void edge_list_free(edge_list *edges)
{
    collection_free(&edges->collection);
    edge_list_free_rows(edges);
    name_table_free(&edges->ids);
    host_free(edges->labels);
    name_table_free(&edges->label_names);
    name_table_free(&edges->edge_label_names);
    *edges = (edge_list){0};
}
