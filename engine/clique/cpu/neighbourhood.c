#include "engine/clique/cpu/neighbourhood.h"

#include <string.h>

#include "engine/runtime/host_memory.h"
#include "prims/bit_set.h"

/* Few probes meet a chain by chance, and yet the table stays in the nearest caches. */
static uint32_t chain_mask_for(uint64_t out_neighbours, uint32_t vertex_count)
{
    enum { CHAINS_PER_NEIGHBOUR = 64, FEWEST_CHAINS = 4095 };
    uint64_t chains = min_u64(max_u64(CHAINS_PER_NEIGHBOUR * out_neighbours, FEWEST_CHAINS), vertex_count);
    return (uint32_t)(((uint64_t)1 << bit_width(chains)) - 1);
}

gmine_status neighbourhood_create(const gmine_graph *graph, const vertex_range *streamed,
                                  neighbourhood *around)
{
    gmine_context *context = graph->context;
    uint64_t widest = graph->facts.max_out_degree;
    *around = (neighbourhood){.graph = streamed ? &streamed->lists : host_csr(graph), .streamed = streamed};
    RETURN_IF_FAILED(HOST_ALLOCATE(context, around->chains,
                                   (uint64_t)chain_mask_for(widest, graph->facts.vertex_count) + 1));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, around->next_in_chain, widest));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, around->hits, widest + 1));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, around->column_sums, widest));
    return HOST_ALLOCATE(context, around->rows, widest * divide_up(widest, 64));
}

void neighbourhood_free(neighbourhood *around)
{
    finish_adds(&around->adds);
    host_free(around->chains);
    host_free(around->next_in_chain);
    host_free(around->hits);
    host_free(around->column_sums);
    host_free(around->rows);
}

/* Gathers the positions first, without a branch, because about half of the probes hit. */
static uint32_t fill_row(neighbourhood *around, uint32_t out_neighbour, uint32_t vertex,
                         uint32_t *edge_triangles)
{
    uint64_t first_edge = around->graph->out_offsets[vertex];
    const uint32_t *list = around->graph->out_neighbours + first_edge;
    uint32_t length = out_degree_of(around->graph, vertex);
    const uint32_t *chains = around->chains;
    const uint32_t mask = around->chain_mask;
    uint32_t *hits = around->hits;
    uint32_t hit_count = 0;
    for (uint32_t i = 0; i < length; i++) {
        hits[hit_count] = i;
        hit_count += chains[list[i] & mask] != 0;
    }
    uint64_t *row = neighbourhood_row(around, out_neighbour);
    uint32_t row_sum = 0;
    for (uint32_t i = 0; i < hit_count; i++) {
        uint32_t third = list[hits[i]];
        uint32_t number = chains[third & mask];
        while (number && around->out_neighbours[number - 1] != third) {
            number = around->next_in_chain[number - 1];
        }
        if (!number) {
            continue;
        }
        uint32_t column = number - 1;
        row[column / 64] |= (uint64_t)1 << column % 64;
        row_sum++;
        if (edge_triangles) {
            around->column_sums[column]++;
            defer_add(&around->adds, &edge_triangles[first_edge + hits[i]], 1);
        }
    }
    return row_sum;
}

/* Roots are taken from the highest down, and most are too small to hide their own cache misses. */
static void fetch_for_next_roots(const csr_view *graph, uint32_t root)
{
    const uint64_t *offsets = graph->out_offsets;
    if (root < 2) {
        return;
    }
    for (uint64_t edge = offsets[root - 2]; edge < offsets[root - 1]; edge++) {
        __builtin_prefetch(&offsets[graph->out_neighbours[edge]]);
    }
    for (uint64_t edge = offsets[root - 1]; edge + 1 < offsets[root]; edge++) {
        const uint32_t *list = graph->out_neighbours + offsets[graph->out_neighbours[edge]];
        __builtin_prefetch(list);
        __builtin_prefetch(list + 16);
    }
}

static uint64_t copy_matrix(const neighbourhood *around, root_matrix matrix)
{
    uint64_t edges = 0;
    for (uint32_t i = 0; i < around->size; i++) {
        for (uint32_t x = i / 32; x < matrix.row_words; x++) {
            uint64_t word = matrix_row_at(matrix, i)[x] & bits_above(i, x);
            neighbourhood_row(around, i)[x / 2] |= word << x % 2 * 32;
            edges += count_ones(word);
        }
    }
    return edges;
}

uint64_t neighbourhood_build(neighbourhood *around, uint32_t root, uint32_t *edge_triangles)
{
    const csr_view *graph = around->graph;
    uint64_t first_edge = graph->out_offsets[root];
    const uint32_t *out_neighbours = around->out_neighbours = graph->out_neighbours + first_edge;
    uint32_t size = around->size = out_degree_of(graph, root);
    around->words = (uint32_t)divide_up(size, 64);
    memset(around->rows, 0, (uint64_t)size * around->words * sizeof *around->rows);
    if (size < 2) {
        return 0;
    }
    if (around->streamed) {
        return copy_matrix(around, matrix_of(around->streamed, root));
    }
    fetch_for_next_roots(graph, root);
    uint32_t mask = around->chain_mask = chain_mask_for(size, graph->vertex_count);
    for (uint32_t i = 0; i < size; i++) {
        around->next_in_chain[i] = around->chains[out_neighbours[i] & mask];
        around->chains[out_neighbours[i] & mask] = i + 1;
        around->column_sums[i] = 0;
    }
    uint64_t edges = 0;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t row_sum = i + 1 < size ? fill_row(around, i, out_neighbours[i], edge_triangles) : 0;
        edges += row_sum;
        /* Later rows have no bits in this column, so its sum is final. */
        if (edge_triangles && row_sum + around->column_sums[i]) {
            defer_add(&around->adds, &edge_triangles[first_edge + i], row_sum + around->column_sums[i]);
        }
    }
    for (uint32_t i = 0; i < size; i++) {
        around->chains[out_neighbours[i] & mask] = 0;
    }
    return edges;
}

void neighbourhood_make_symmetric(const neighbourhood *around)
{
    for (uint32_t i = around->size; i--;) {
        const uint64_t *row = neighbourhood_row(around, i);
        for (uint32_t x = i / 64; x < around->words; x++) {
            for (uint64_t rest = row[x]; rest; rest &= rest - 1) {
                bit_set_add(neighbourhood_row(around, 64 * x + lowest_one(rest)), i);
            }
        }
    }
}

gmine_status root_view_create(const gmine_graph *graph, row_counters counters, root_view *view)
{
    *view = (root_view){.counters = counters};
    return HOST_ALLOCATE(graph->context, view->own_counts,
                         ((uint64_t)graph->facts.max_out_degree + 1) * counters.columns);
}

void root_view_enter(root_view *view, const neighbourhood *around, uint32_t root)
{
    *view = (root_view){root,         around->size,   around->words,   around->out_neighbours,
                        around->rows, view->counters, view->own_counts};
}

void root_view_leave(const root_view *view)
{
    count128 *own = view->own_counts;
    for (uint32_t member = 0; member <= view->size; member++) {
        for (uint32_t column = 0; column < view->counters.columns; column++, own++) {
            row_counters_add(&view->counters, member < view->size ? view->members[member] : view->root,
                             column, *own);
            *own = 0;
        }
    }
}
