#include "neighbourhood.h"

#include <string.h>

#include "atomics.h"
#include "host_memory.h"
#include "integers.h"

gmine_status neighbourhood_create(const gmine_graph *graph, neighbourhood *around)
{
    gmine_context *context = graph->context;
    uint64_t widest = graph->facts.max_upper_degree;
    *around = (neighbourhood){.graph = &graph->host};
    RETURN_IF_FAILED(HOST_ALLOCATE(context, around->member_numbers, graph->facts.vertex_count));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, around->hits, widest + 1));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, around->column_sums, widest));
    return HOST_ALLOCATE(context, around->rows, widest * divide_up(widest, 64));
}

void neighbourhood_free(neighbourhood *around)
{
    host_free(around->member_numbers);
    host_free(around->hits);
    host_free(around->column_sums);
    host_free(around->rows);
}

/* Gathers the positions first, without a branch, because about half of the probes hit. */
static uint32_t fill_row(neighbourhood *around, uint32_t member, uint32_t vertex, uint32_t *edge_triangles)
{
    uint64_t first_edge = around->graph->upper_offsets[vertex];
    const uint32_t *list = around->graph->upper + first_edge;
    uint32_t length = upper_degree_of(around->graph, vertex);
    const uint32_t *member_numbers = around->member_numbers;
    uint32_t *hits = around->hits;
    uint32_t hit_count = 0;
    for (uint32_t i = 0; i < length; i++) {
        hits[hit_count] = i;
        hit_count += member_numbers[list[i]] != 0;
    }
    uint64_t *row = neighbourhood_row(around, member);
    for (uint32_t i = 0; i < hit_count; i++) {
        uint32_t column = member_numbers[list[hits[i]]] - 1;
        row[column / 64] |= (uint64_t)1 << column % 64;
        if (edge_triangles) {
            around->column_sums[column]++;
            atomic_add_u32(&edge_triangles[first_edge + hits[i]], 1);
        }
    }
    return hit_count;
}

uint64_t neighbourhood_build(neighbourhood *around, uint32_t root, uint32_t *edge_triangles)
{
    const graph_view *graph = around->graph;
    uint64_t first_edge = graph->upper_offsets[root];
    const uint32_t *members = graph->upper + first_edge;
    uint32_t size = around->size = upper_degree_of(graph, root);
    around->words = (uint32_t)divide_up(size, 64);
    memset(around->rows, 0, (uint64_t)size * around->words * sizeof *around->rows);
    if (size < 2) {
        return 0;
    }
    for (uint32_t i = 0; i < size; i++) {
        __builtin_prefetch(graph->upper + graph->upper_offsets[members[i]]);
        around->member_numbers[members[i]] = i + 1;
        around->column_sums[i] = 0;
    }
    uint64_t edges = 0;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t row_sum = i + 1 < size ? fill_row(around, i, members[i], edge_triangles) : 0;
        edges += row_sum;
        /* Later rows have no bits in this column, so its sum is final. */
        if (edge_triangles && row_sum + around->column_sums[i]) {
            atomic_add_u32(&edge_triangles[first_edge + i], row_sum + around->column_sums[i]);
        }
        around->member_numbers[members[i]] = 0;
    }
    return edges;
}
