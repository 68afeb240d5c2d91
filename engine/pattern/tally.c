#include "engine/pattern/tally.h"

#include <stdlib.h>
#include <string.h>

#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

/* The pattern's place in the index, or the free place where it belongs. */
static size_t *place_of(const pattern_tally *tally, const pattern_id *pattern)
{
    size_t last = 2 * tally->capacity - 1;
    size_t place = pattern_hash(pattern) & last;
    while (tally->index[place] && !pattern_equal(&tally->rows[tally->index[place] - 1].pattern, pattern)) {
        place = (place + 1) & last;
    }
    return &tally->index[place];
}

static void index_rows(pattern_tally *tally)
{
    for (size_t row = 0; row < tally->row_count; row++) {
        *place_of(tally, &tally->rows[row].pattern) = row + 1;
    }
}

static gmine_status grow(gmine_context *context, pattern_tally *tally)
{
    size_t capacity = tally->capacity ? 2 * tally->capacity : 32;
    size_t *index = host_allocate(context, 2 * capacity, sizeof *index);
    pattern_count *rows = index ? host_resize(context, tally->rows, capacity, sizeof *rows) : NULL;
    if (!rows) {
        host_free(index);
        return GMINE_ERROR_MEMORY;
    }
    host_free(tally->index);
    *tally = (pattern_tally){rows, tally->row_count, capacity, index};
    index_rows(tally);
    return GMINE_OK;
}

gmine_status tally_add(gmine_context *context, pattern_tally *tally, const pattern_id *pattern,
                       count128 count)
{
    if (tally->row_count == tally->capacity) {
        RETURN_IF_FAILED(grow(context, tally));
    }
    size_t *place = place_of(tally, pattern);
    if (!*place) {
        tally->rows[tally->row_count] = (pattern_count){*pattern, 0};
        *place = ++tally->row_count;
    }
    pattern_count *row = &tally->rows[*place - 1];
    row->count = count_add(row->count, count);
    return GMINE_OK;
}

gmine_status tally_add_all(gmine_context *context, pattern_tally *tally, const pattern_tally *more)
{
    for (size_t i = 0; i < more->row_count; i++) {
        RETURN_IF_FAILED(tally_add(context, tally, &more->rows[i].pattern, more->rows[i].count));
    }
    return GMINE_OK;
}

pattern_count *tally_find(const pattern_tally *tally, const pattern_id *pattern)
{
    size_t row = tally->row_count ? *place_of(tally, pattern) : 0;
    return row ? &tally->rows[row - 1] : NULL;
}

static int compare_rows(const void *a, const void *b)
{
    return pattern_compare(&((const pattern_count *)a)->pattern, &((const pattern_count *)b)->pattern);
}

void tally_sort(pattern_tally *tally)
{
    if (tally->row_count) {
        qsort(tally->rows, tally->row_count, sizeof *tally->rows, compare_rows);
        memset(tally->index, 0, 2 * tally->capacity * sizeof *tally->index);
        index_rows(tally);
    }
}

void tally_free(pattern_tally *tally)
{
    host_free(tally->rows);
    host_free(tally->index);
    *tally = (pattern_tally){0};
}

typedef struct {
    gmine_context *context;
    pattern_tally sum;
} gathered_tally;

static gmine_status add_gathered(void *state, uint32_t rank, const void *items, uint64_t count)
{
    (void)rank;
    gathered_tally *gathered = state;
    const pattern_count *rows = items;
    for (uint64_t i = 0; i < count; i++) {
        RETURN_IF_FAILED(tally_add(gathered->context, &gathered->sum, &rows[i].pattern, rows[i].count));
    }
    return GMINE_OK;
}

gmine_status allreduce_tally(work_unit work, pattern_tally *tally)
{
    if (partition_is_whole(work.roots)) {
        return GMINE_OK;
    }
    gathered_tally gathered = {.context = work.context};
    gmine_status status =
        allgather_items(work, tally->rows, tally->row_count, sizeof *tally->rows, add_gathered, &gathered);
    tally_free(tally);
    *tally = gathered.sum;
    return status;
}
