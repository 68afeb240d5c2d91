/* Sorting brings each pair's rows together. To bound the memory, the pairs are hashed into parts, and one
 * part is sorted at a time. */
#include "io/rows/min_weight.h"

#include <float.h>
#include <inttypes.h>

#include "engine/runtime/host_memory.h"
#include "io/ids/key_sort.h"

enum { PARTS = 8 };

static const packed_edge dropped_row = UINT64_MAX;

typedef struct {
    const row_store *store;
    bool directed;
    bool parallel;
    long double least;
    uint64_t (*part_counts)[PARTS]; /* By block. */
} weighing;

static packed_edge pair_of(const weighing *job, packed_edge row)
{
    return job->directed ? row : edge_order_ends(row);
}

static unsigned part_of(const weighing *job, packed_edge row)
{
    return mix_bits(pair_of(job, row)) % PARTS;
}

/* Each item's value holds a row's block and its index there. */
static void gather_part(const weighing *job, unsigned part, keyed_value *items)
{
    const edge_list *edges = job->store->edges;
#pragma omp parallel for num_threads(job->store->threads) schedule(dynamic) if (job->parallel)
    for (size_t block = 0; block < edges->block_count; block++) {
        keyed_value *item = items;
        for (size_t earlier = 0; earlier < block; earlier++) {
            item += job->part_counts[earlier][part];
        }
        for (uint32_t i = 0; i < edges->blocks[block].count; i++) {
            packed_edge row = edges->blocks[block].rows[i];
            if (row != dropped_row && part_of(job, row) == part) {
                *item++ = (keyed_value){pair_of(job, row), edge_pack((uint32_t)block, i)};
            }
        }
    }
}

static void mark_light_pairs(const weighing *job, const keyed_value *items, uint64_t count)
{
#pragma omp parallel for num_threads(job->store->threads) if (job->parallel)
    for (uint64_t start = 0; start < count; start++) {
        if (start && items[start - 1].key == items[start].key) {
            continue;
        }
        long double sum = 0;
        uint64_t end = start;
        for (; end < count && items[end].key == items[start].key; end++) {
            sum += job->store->weights[edge_first(items[end].value)][edge_second(items[end].value)];
        }
        for (uint64_t i = start; sum < job->least && i < end; i++) {
            job->store->edges->blocks[edge_first(items[i].value)].rows[edge_second(items[i].value)] =
                dropped_row;
        }
    }
}

static gmine_status weigh_part(const weighing *job, unsigned part)
{
    gmine_context *context = job->store->context;
    keyed_value *items = NULL;
    gmine_status status = GMINE_OK;

    uint64_t count = 0;
    for (size_t block = 0; block < job->store->edges->block_count; block++) {
        count += job->part_counts[block][part];
    }
    TRY(context_progress(context, "summing weights", (double)part / (double)PARTS));
    TRY(HOST_ALLOCATE(context, items, count));
    gather_part(job, part, items);
    TRY(sort_by_key(context, &items, count));
    mark_light_pairs(job, items, count);
done:
    host_free(items);
    return status;
}

static void remove_dropped_rows(edge_block *block)
{
    uint64_t kept = 0;
    for (uint64_t i = 0; i < block->count; i++) {
        block->rows[kept] = block->rows[i];
        kept += block->rows[i] != dropped_row;
    }
    block->count = kept;
}

gmine_status drop_light_pairs(const row_store *store, const input_options *options)
{
    if (!options->has_min_weight) {
        return GMINE_OK;
    }
    edge_list *edges = store->edges;
    uint64_t rows = edge_list_rows(edges);
    /* A little slack, so that 0.1 and 0.7 reach 0.8. */
    long double slack = 2 * DBL_EPSILON * __builtin_fabs(options->min_weight);
    weighing job = {store, options->directed && !edges->symmetric, rows > SLICE_ROWS,
                    options->min_weight - slack, NULL};
    gmine_status status = GMINE_OK;

    TRY(HOST_ALLOCATE(store->context, job.part_counts, edges->block_count));
#pragma omp parallel for num_threads(store->threads) schedule(dynamic) if (job.parallel)
    for (size_t block = 0; block < edges->block_count; block++) {
        for (uint64_t i = 0; i < edges->blocks[block].count; i++) {
            job.part_counts[block][part_of(&job, edges->blocks[block].rows[i])]++;
        }
    }
    for (unsigned part = 0; part < PARTS; part++) {
        TRY(weigh_part(&job, part));
    }
#pragma omp parallel for num_threads(store->threads) schedule(dynamic) if (job.parallel)
    for (size_t block = 0; block < edges->block_count; block++) {
        remove_dropped_rows(&edges->blocks[block]);
    }
    context_tell(store->context, GMINE_NOTE, "--min-weight dropped %" PRIu64 " of %" PRIu64 " rows",
                 rows - edge_list_rows(edges), rows);
done:
    host_free(job.part_counts);
    return status;
}
