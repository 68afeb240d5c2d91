#include "engine/graph/attributes/edge_labels.h"

#include "engine/graph/memory/job_memory.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"
#include "prims/host_sort.h"

enum { ROWS_PER_THREAD = 1 << 14 };

gmine_status labelled_rows_copy(gmine_context *context, const edge_list *edges, labelled_rows *copy)
{
    *copy = (labelled_rows){.slot_count = edges->slot_count, .both_ways = edges->symmetric};
    if (!edges->edge_label_count) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(context, copy->rows, edge_list_rows(edges)));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, copy->labels, edge_list_rows(edges)));
    for (size_t index = 0; index < edges->block_count; index++) {
        const edge_block *block = &edges->blocks[index];
        for (uint64_t i = 0; i < block->count; i++) {
            copy->rows[copy->count] = block->rows[i];
            copy->labels[copy->count] = block->labels[i];
            copy->count += !edge_is_loop(block->rows[i]);
        }
    }
    return GMINE_OK;
}

void labelled_rows_free(labelled_rows *rows)
{
    host_free(rows->rows);
    host_free(rows->labels);
    *rows = (labelled_rows){0};
}

typedef struct {
    const csr_view *lists;
    const uint32_t *vertex_of_slot;
    labelled_rows *rows;
    bool both_ways;
} row_location;

static void locate_range(void *shared, uint64_t first, uint64_t end)
{
    const row_location *job = shared;
    labelled_rows *rows = job->rows;
    for (uint64_t i = first; i < end; i++) {
        uint32_t from = job->vertex_of_slot[edge_first(rows->rows[i])];
        uint32_t to = job->vertex_of_slot[edge_second(rows->rows[i])];
        unsigned arcs = from < to ? ARC_FORWARD : ARC_BACKWARD;
        rows->rows[i] = edge_number(job->lists, from, to);
        rows->labels[i] = rows->labels[i] << 2 | (job->both_ways ? ARC_FORWARD | ARC_BACKWARD : arcs);
    }
}

/* Replaces each row by its edge's number, and each label by its item. */
static void locate_rows(const gmine_graph *graph, const csr_view *lists, const uint32_t *vertex_of_slot,
                        labelled_rows *rows)
{
    bool both_ways = rows->both_ways || !graph->facts.directed;
    run_ranges(graph->context->pool, rows->count, ROWS_PER_THREAD, locate_range,
               &(row_location){lists, vertex_of_slot, rows, both_ways});
}

/* Leaves each start at the end of its edge's items. */
static void scatter_items(const labelled_rows *rows, uint64_t edge_count, edge_label_table *table)
{
    for (uint64_t i = 0; i < rows->count; i++) {
        table->starts[rows->rows[i] + 1]++;
    }
    for (uint64_t edge = 0; edge < edge_count; edge++) {
        table->starts[edge + 1] += table->starts[edge];
    }
    for (uint64_t i = 0; i < rows->count; i++) {
        table->items[table->starts[rows->rows[i]]++] = rows->labels[i];
    }
}

static void merge_items(uint64_t edge_count, edge_label_table *table)
{
    uint32_t *items = table->items;
    uint64_t kept = 0;
    for (uint64_t edge = 0, next = 0; edge < edge_count; edge++) {
        uint64_t end = table->starts[edge];
        table->starts[edge] = kept;
        sort_u32(items + next, end - next);
        for (; next < end; next++) {
            if (kept > table->starts[edge] && label_of_item(items[kept - 1]) == label_of_item(items[next])) {
                items[kept - 1] |= items[next];
            } else {
                items[kept++] = items[next];
            }
        }
    }
    table->starts[edge_count] = kept;
}

gmine_status attach_edge_labels(gmine_graph *graph, labelled_rows *rows)
{
    gmine_context *context = graph->context;
    edge_label_table *table = &graph->edge_labels;
    uint64_t edge_count = graph->facts.edge_count;
    uint32_t *vertex_of_slot = NULL;
    csr_view lists = {0};
    gmine_status status = GMINE_OK;
    TRY(host_lists_borrow(graph, WITH_OUT_NEIGHBOURS, &lists));
    TRY(vertices_of_slots(graph, rows->slot_count, &vertex_of_slot));
    TRY(HOST_ALLOCATE(context, table->starts, edge_count + 1));
    TRY(HOST_ALLOCATE(context, table->items, rows->count));
    locate_rows(graph, &lists, vertex_of_slot, rows);
    TRY(context_progress(context, "labelling the edges", 0.5));
    scatter_items(rows, edge_count, table);
    merge_items(edge_count, table);
    TRY(HOST_RESIZE(context, table->items, table->starts[edge_count]));
done:
    host_free(vertex_of_slot);
    host_lists_return(graph, &lists);
    return status;
}

void edge_label_table_free(edge_label_table *table)
{
    name_table_free(&table->names);
    host_free(table->starts);
    host_free(table->items);
    *table = (edge_label_table){0};
}
