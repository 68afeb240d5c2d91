/* Sorting brings each pair's rows together. To bound the memory, the pairs are hashed into parts, and one
 * part is sorted at a time. */
#include "io/rows/pair_weights.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "engine/runtime/cpu/key_sort.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"

enum { PARTS = 8 };

typedef struct {
    const row_store *store;
    pair_rule rule;
    thread_pool *pool;              /* NULL if the rows are few. */
    uint64_t (*part_counts)[PARTS]; /* By block. */
    unsigned part;                  /* The one in hand. */
    uint64_t item_count;
    keyed_value *items;
} weighing;

static packed_edge pair_of(const weighing *job, packed_edge row)
{
    return job->rule.directed ? row : edge_order_ends(row);
}

static unsigned part_of(const weighing *job, packed_edge row)
{
    return mix_bits(pair_of(job, row)) % PARTS;
}

/* Each item's value holds a row's block and its index there. */
static void gather_from_block(void *shared, uint64_t block)
{
    const weighing *job = shared;
    const edge_list *edges = job->store->edges;
    unsigned part = job->part;
    keyed_value *item = job->items;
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

static double weight_of(const weighing *job, keyed_value item)
{
    return job->store->weights[edge_first(item.value)][edge_second(item.value)];
}

static bool is_heavy(const weighing *job, const keyed_value *rows, uint64_t count)
{
    long double sum = 0;
    for (uint64_t i = 0; i < count; i++) {
        sum += weight_of(job, rows[i]);
    }
    /* A little slack, so that 0.1 and 0.7 reach 0.8. */
    return sum >= job->rule.least - (long double)(2 * DBL_EPSILON * fabs(job->rule.least));
}

/* The latest events decide, or all of them if those cancel. */
static bool is_present(const weighing *job, const keyed_value *rows, uint64_t count)
{
    double latest = 0;
    int64_t at_latest = 0;
    int64_t in_all = 0;
    for (uint64_t i = 0; i < count; i++) {
        double event = weight_of(job, rows[i]);
        int change = event > 0 ? 1 : -1;
        at_latest = fabs(event) > latest ? 0 : at_latest;
        latest = fmax(latest, fabs(event));
        at_latest += fabs(event) == latest ? change : 0;
        in_all += change;
    }
    return (at_latest ? at_latest : in_all) > 0;
}

static void mark_pairs(void *shared, uint64_t first, uint64_t range_end)
{
    const weighing *job = shared;
    const keyed_value *items = job->items;
    for (uint64_t start = first; start < range_end; start++) {
        if (start && items[start - 1].key == items[start].key) {
            continue;
        }
        uint64_t end = start;
        while (end < job->item_count && items[end].key == items[start].key) {
            end++;
        }
        bool stays = (job->rule.has_events ? is_present : is_heavy)(job, items + start, end - start);
        for (uint64_t i = start; !stays && i < end; i++) {
            job->store->edges->blocks[edge_first(items[i].value)].rows[edge_second(items[i].value)] =
                dropped_row;
        }
    }
}

static gmine_status weigh_part(weighing *job, unsigned part)
{
    gmine_context *context = job->store->context;
    job->items = NULL;
    gmine_status status = GMINE_OK;

    uint64_t count = 0;
    for (size_t block = 0; block < job->store->edges->block_count; block++) {
        count += job->part_counts[block][part];
    }
    TRY(context_progress(context, "summing weights", (double)part / (double)PARTS));
    job->part = part;
    job->item_count = count;
    TRY(HOST_ALLOCATE(context, job->items, count));
    run_items(job->pool, job->store->edges->block_count, true, gather_from_block, job);
    TRY(sort_by_key(context, &job->items, count));
    run_ranges(job->pool, count, SLICE_ROWS, mark_pairs, job);
done:
    host_free(job->items);
    return status;
}

static void remove_dropped_rows(void *blocks, uint64_t index)
{
    edge_block *block = (edge_block *)blocks + index;
    uint64_t kept = 0;
    for (uint64_t i = 0; i < block->count; i++) {
        block->rows[kept] = block->rows[i];
        if (block->labels) {
            block->labels[kept] = block->labels[i];
        }
        kept += block->rows[i] != dropped_row;
    }
    block->count = kept;
}

static void count_parts(void *shared, uint64_t block)
{
    const weighing *job = shared;
    const edge_list *edges = job->store->edges;
    for (uint64_t i = 0; i < edges->blocks[block].count; i++) {
        job->part_counts[block][part_of(job, edges->blocks[block].rows[i])]++;
    }
}

gmine_status mark_dropped_pairs(const row_store *store, pair_rule rule)
{
    edge_list *edges = store->edges;
    weighing job = {store, rule, .pool = edge_list_rows(edges) > SLICE_ROWS ? store->context->pool : NULL};
    gmine_status status = GMINE_OK;

    TRY(HOST_ALLOCATE(store->context, job.part_counts, edges->block_count));
    run_items(job.pool, edges->block_count, true, count_parts, &job);
    for (unsigned part = 0; part < PARTS; part++) {
        TRY(weigh_part(&job, part));
    }
done:
    host_free(job.part_counts);
    return status;
}

gmine_status drop_pairs(const row_store *store, pair_rule rule)
{
    if (!store->weighted) {
        return GMINE_OK;
    }
    edge_list *edges = store->edges;
    uint64_t rows = edge_list_rows(edges);
    RETURN_IF_FAILED(mark_dropped_pairs(store, rule));
    run_items(store->context->pool, edges->block_count, rows > SLICE_ROWS, remove_dropped_rows,
              edges->blocks);
    context_tell(store->context, GMINE_NOTE, "%s dropped %" PRIu64 " of %" PRIu64 " rows",
                 rule.has_events ? "the file's removal of edges" : "--min-weight",
                 rows - edge_list_rows(edges), rows);
    return GMINE_OK;
}
