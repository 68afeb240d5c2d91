#include "engine/packed/packed_list.h"

#include <stdlib.h>
#include <string.h>

#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/passes/cpu_passes.h"

enum { ROWS_PER_THREAD = 4096 };

static const char stage[] = "sorting patterns";

gmine_status packed_list_append(gmine_context *context, packed_list *list, const keyed_count *rows,
                                uint64_t count)
{
    RETURN_IF_FAILED(HOST_GROW(context, list->rows, list->capacity, list->row_count + count));
    memcpy(list->rows + list->row_count, rows, count * sizeof *rows);
    list->row_count += count;
    return GMINE_OK;
}

static void make_canonical(const void *shared, uint64_t first, uint64_t end)
{
    const packed_list *list = shared;
    for (keyed_count *row = list->rows + first; row < list->rows + end; row++) {
        pattern_id pattern = unpack_pattern(list->packing, row->key);
        pattern = pattern_canonical(&pattern);
        row->key = pack_pattern(list->packing, &pattern) | packed_graph(list->packing, row->key);
    }
}

static gmine_status sum_equal_rows(gmine_context *context, packed_list *list)
{
    if (!list->row_count) {
        return GMINE_OK;
    }
    list->capacity = list->row_count;
    RETURN_IF_FAILED(sort_counts_by_key(context, &list->rows, list->row_count));
    const keyed_count *end = list->rows + list->row_count;
    list->row_count = 0;
    for (const keyed_count *row = list->rows; row < end;) {
        packed_pattern pattern = row->key;
        count128 sum = 0;
        for (; row < end && row->key == pattern; row++) {
            sum += count_of_row(row);
        }
        list->rows[list->row_count] = row_of_count(pattern, sum);
        list->row_count += sum != 0;
    }
    return GMINE_OK;
}

gmine_status packed_list_merge(work_unit work, packed_list *list)
{
    RETURN_IF_FAILED(run_steps(work, stage, list->row_count, ROWS_PER_THREAD, make_canonical, list));
    return sum_equal_rows(work.context, list);
}

typedef struct {
    gmine_context *context;
    packed_list all;
} gathered_list;

static gmine_status append_gathered(void *state, uint32_t rank, const void *rows, uint64_t count)
{
    (void)rank;
    gathered_list *gathered = state;
    return packed_list_append(gathered->context, &gathered->all, rows, count);
}

gmine_status packed_list_merge_ranks(work_unit work, packed_list *list)
{
    RETURN_IF_FAILED(packed_list_merge(work, list));
    if (partition_is_whole(work.roots)) {
        return GMINE_OK;
    }
    gathered_list gathered = {work.context, {.packing = list->packing}};
    gmine_status status =
        allgather_items(work, list->rows, list->row_count, sizeof *list->rows, append_gathered, &gathered);
    packed_list_free(list);
    *list = gathered.all;
    return status ? status : sum_equal_rows(work.context, list);
}

uint64_t end_of_shape(const packed_list *list, uint64_t row)
{
    uint64_t shape = packed_shape(list->packing, list->rows[row].key);
    for (uint64_t end = list->row_count; row + 1 < end;) {
        uint64_t middle = row + (end - row) / 2;
        *(packed_shape(list->packing, list->rows[middle].key) == shape ? &row : &end) = middle;
    }
    return row + 1;
}

/* The rows of one shape, which are already in order. */
typedef struct {
    pattern_id first_pattern;
    uint64_t first, count;
    const packed_list *list;
    pattern_count *target;
} shape_run;

static int compare_runs(const void *a, const void *b)
{
    return pattern_compare(&((const shape_run *)a)->first_pattern, &((const shape_run *)b)->first_pattern);
}

static void unpack_rows(const void *shared, uint64_t first, uint64_t end)
{
    const shape_run *run = shared;
    for (uint64_t i = first; i < end; i++) {
        const keyed_count *row = &run->list->rows[run->first + i];
        run->target[i] = (pattern_count){unpack_pattern(run->list->packing, row->key), count_of_row(row)};
    }
}

gmine_status packed_list_unpack(work_unit work, const packed_list *list, pattern_count **rows,
                                size_t *row_count)
{
    shape_run *runs = NULL;
    uint64_t run_count = 0;
    uint64_t capacity = 0;
    gmine_status status = GMINE_OK;
    TRY(HOST_RESIZE(work.context, *rows, *row_count + list->row_count));
    for (uint64_t row = 0; row < list->row_count; row += runs[run_count++].count) {
        TRY(HOST_GROW(work.context, runs, capacity, run_count + 1));
        runs[run_count] = (shape_run){unpack_pattern(list->packing, list->rows[row].key), row,
                                      end_of_shape(list, row) - row, list, NULL};
    }
    if (runs) {
        qsort(runs, run_count, sizeof *runs, compare_runs);
    }
    for (uint64_t i = 0; i < run_count; *row_count += runs[i++].count) {
        runs[i].target = *rows + *row_count;
        TRY(run_steps(work, stage, runs[i].count, ROWS_PER_THREAD, unpack_rows, &runs[i]));
    }
done:
    host_free(runs);
    return status;
}

gmine_status packed_list_tally(gmine_context *context, const packed_list *list, pattern_tally *tally)
{
    for (uint64_t i = 0; i < list->row_count; i++) {
        pattern_id pattern = unpack_pattern(list->packing, list->rows[i].key);
        RETURN_IF_FAILED(tally_add(context, tally, &pattern, count_of_row(&list->rows[i])));
    }
    return GMINE_OK;
}

void packed_list_free(packed_list *list)
{
    host_free(list->rows);
    *list = (packed_list){.packing = list->packing};
}
