#include "engine/pattern/query_set.h"

#include <string.h>

#include "engine/runtime/host_memory.h"

uint64_t query_set_find(const query_set *set, const query_graph *query)
{
    uint64_t hash = query_hash(query);
    for (uint64_t slot = hash; set->row_count && set->index[slot &= set->slot_count - 1]; slot++) {
        const query_row *row = &set->rows[set->index[slot] - 1];
        if (row->hash == hash && row->size == query->size && row->edge_count == query->edge_count &&
            !memcmp(set->labels + row->first_label, query->labels, row->size * sizeof *set->labels) &&
            !memcmp(set->edges + row->first_edge, query->edges, row->edge_count * sizeof *set->edges)) {
            return set->index[slot] - 1;
        }
    }
    return NO_ROW;
}

static void index_row(query_set *set, uint64_t row)
{
    uint64_t slot = set->rows[row].hash & (set->slot_count - 1);
    while (set->index[slot]) {
        slot = (slot + 1) & (set->slot_count - 1);
    }
    set->index[slot] = row + 1;
}

static gmine_status grow_index(gmine_context *context, query_set *set)
{
    uint64_t slot_count = max_u64(64, 2 * set->slot_count);
    RETURN_IF_FAILED(HOST_RESIZE(context, set->index, slot_count));
    memset(set->index, 0, set->slot_count * sizeof *set->index);
    set->slot_count = slot_count;
    for (uint64_t row = 0; row < set->row_count; row++) {
        index_row(set, row);
    }
    return GMINE_OK;
}

gmine_status query_set_add(gmine_context *context, query_set *set, const query_graph *query, uint64_t count)
{
    RETURN_IF_FAILED(2 * set->row_count < set->slot_count ? GMINE_OK : grow_index(context, set));
    RETURN_IF_FAILED(HOST_GROW(context, set->rows, set->row_capacity, set->row_count + 1));
    RETURN_IF_FAILED(HOST_GROW(context, set->labels, set->label_capacity, set->label_count + query->size));
    RETURN_IF_FAILED(HOST_GROW(context, set->edges, set->edge_capacity, set->edge_count + query->edge_count));
    set->directed = query->directed;
    set->rows[set->row_count] = (query_row){query_hash(query), count,       set->label_count,
                                            set->edge_count,   query->size, query->edge_count};
    memcpy(set->labels + set->label_count, query->labels, query->size * sizeof *set->labels);
    memcpy(set->edges + set->edge_count, query->edges, query->edge_count * sizeof *set->edges);
    set->label_count += query->size;
    set->edge_count += query->edge_count;
    index_row(set, set->row_count++);
    return GMINE_OK;
}

void query_set_get(const query_set *set, uint64_t row, query_graph *query)
{
    const query_row *stored = &set->rows[row];
    query_start(query, set->directed);
    while (query->size < stored->size) {
        (void)query_add_vertex(query, set->labels[stored->first_label + query->size]);
    }
    query->edge_count = stored->edge_count;
    memcpy(query->edges, set->edges + stored->first_edge, stored->edge_count * sizeof *set->edges);
}

void query_set_free(query_set *set)
{
    host_free(set->rows);
    host_free(set->labels);
    host_free(set->edges);
    host_free(set->index);
    *set = (query_set){0};
}
