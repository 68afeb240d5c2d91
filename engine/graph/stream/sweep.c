#include "engine/graph/stream/sweep.h"

#include <string.h>

#include "engine/graph/back_ends.h"
#include "engine/graph/memory/graph_image.h"

/* Kernels read lists 16 bytes at a time, so an item keeps its place within those. */
enum { ALIGNED_ITEMS = 4, ARRAY_ALIGNMENT = 256 };

enum { MOST_TIMES_THE_LISTS = 16, MORE_SCRATCH = 256 << 20 };

struct sweep {
    range_cutter cutter;
    uint64_t room, capacity, resident_bytes;
};

typedef struct {
    job_memory memory;
    char *block;
    uint64_t bytes;
    vertex_range range;
    bool is_loaded;
} range_slot;

static uint64_t array_bytes(const vertex_range *range, const range_array *array)
{
    return array->column.item_bytes * (range_size(range, array->column.kind) + array->is_offsets);
}

static uint64_t padded_bytes(const vertex_range *range, const range_array *array)
{
    uint64_t bytes = array_bytes(range, array) + (uint64_t)2 * ALIGNED_ITEMS * array->column.item_bytes;
    return round_up(bytes, ARRAY_ALIGNMENT);
}

static char *host_part(const vertex_range *range, const range_column *column)
{
    return (char *)column->host + range->first[column->kind] * column->item_bytes;
}

static gmine_status start_unloading(range_slot *slot, const range_contents *contents)
{
    vertex_range *range = &slot->range;
    for (unsigned i = 0; slot->is_loaded && i < MAX_RANGE_COLUMNS; i++) {
        const range_column *column = &contents->columns[i];
        if (column->item_bytes && column->use >= COLUMN_WRITTEN) {
            block_copy copy = {column->use == COLUMN_ADDED ? ADD_TO_HOST : COPY_TO_HOST,
                               host_part(range, column),
                               (char *)range->columns[i] + range->first[column->kind] * column->item_bytes,
                               range_size(range, column->kind) * column->item_bytes};
            RETURN_IF_FAILED(job_start_copy(slot->memory.graph, copy));
        }
    }
    slot->is_loaded = false;
    return GMINE_OK;
}

/* A block is taken with `usual_bytes`, so that later ranges fit it too. */
static gmine_status fit_block(range_slot *slot, work_unit work, const range_contents *contents,
                              uint64_t usual_bytes)
{
    uint64_t bytes = 0;
    uint64_t with_padding = usual_bytes;
    for (unsigned index = 0; index < RANGE_ARRAYS; index++) {
        range_array array = range_array_at(&slot->range.lists, contents, &slot->range, index);
        bytes += padded_bytes(&slot->range, &array);
        with_padding += usual_bytes && array.column.item_bytes ? 2 * ARRAY_ALIGNMENT : 0;
    }
    if (bytes <= slot->bytes) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(slot->block ? job_finish_copies(slot->memory.graph, work) : GMINE_OK);
    job_memory_free(&slot->memory);
    slot->bytes = max_u64(bytes, with_padding);
    return job_memory_reserve(&slot->memory, JOB_ARRAY(slot->block, slot->bytes));
}

static gmine_status start_loading(range_slot *slot, work_unit work, const range_contents *contents,
                                  vertex_range range, uint64_t usual_bytes)
{
    const gmine_graph *graph = slot->memory.graph;
    csr_view source = csr_to_copy(graph);
    slot->range = range;
    RETURN_IF_FAILED(fit_block(slot, work, contents, usual_bytes));
    char *next = slot->block;
    for (unsigned index = 0; index < RANGE_ARRAYS; index++) {
        range_array array = range_array_at(&source, contents, &slot->range, index);
        const range_column *column = &array.column;
        if (!column->item_bytes) {
            continue;
        }
        uint64_t first = range.first[column->kind];
        block_copy copy = {FILL_WITH_ZEROS, next + first % ALIGNED_ITEMS * column->item_bytes, NULL,
                           array_bytes(&range, &array)};
        if (column->use == COLUMN_READ) {
            copy.kind = array.is_list && !lists_are_on_host(graph) ? COPY_ON_DEVICE : COPY_FROM_HOST;
            copy.source = host_part(&range, column);
        }
        RETURN_IF_FAILED(job_start_copy(graph, copy));
        void *pointer = moved_back(copy.target, first, column->item_bytes);
        memcpy(array.pointer, (const void *)&pointer, sizeof pointer);
        next += padded_bytes(&range, &array);
    }
    slot->is_loaded = true;
    return GMINE_OK;
}

/* The pages of a stored graph are not kept once they have been copied. */
static gmine_status finish_copies(const gmine_graph *graph, work_unit work)
{
    gmine_status status = job_finish_copies(graph, work_step(work, 0, 0, 1));
    graph_image_evict_all(graph->image);
    return status;
}

static void slot_free(range_slot *slot)
{
    job_abandon_copies(slot->memory.graph);
    job_memory_free(&slot->memory);
}

/* A test's room is a number of parts. */
static gmine_status fit_capacity(struct sweep *sweep, const range_contents *contents, unsigned further_parts,
                                 uint64_t *capacity, uint64_t *whole_bytes)
{
    bool is_forced = sweep->room < LEAST_ROOM;
    RETURN_IF_FAILED(measure_whole_graph(&sweep->cutter, contents, is_forced ? 0 : *capacity, whole_bytes));
    *capacity = is_forced ? divide_up(*whole_bytes, sweep->room + further_parts) : *capacity;
    return GMINE_OK;
}

gmine_status stream_ranges(work_unit work, const range_contents *contents, sweep_direction direction,
                           bool with_own, streamed_visitor visit, void *state)
{
    const vertex_range *resident = work.range;
    struct sweep *sweep = resident->sweep;
    const gmine_graph *graph = sweep->cutter.graph;
    uint64_t border = ((direction == MEETS_LOWER) == with_own ? resident->end : resident->first)[BY_VERTEX];
    uint32_t first = direction == MEETS_LOWER ? 0 : (uint32_t)border;
    uint32_t end = direction == MEETS_LOWER ? (uint32_t)border : graph->facts.vertex_count;
    if (first == end) {
        return GMINE_OK;
    }
    uint64_t capacity =
        min_u64(sweep->room - min_u64(sweep->resident_bytes, sweep->room / 7 * 6), sweep->room / 2) / 2;
    uint64_t bytes = 0;
    RETURN_IF_FAILED(fit_capacity(sweep, contents, 1, &capacity, &bytes));
    bytes = bytes_between(&sweep->cutter, contents, first, end);
    range_slot slots[2] = {{.memory.graph = graph}, {.memory.graph = graph}};
    gmine_status status = GMINE_OK;
    double done = 0;
    for (uint32_t turn = 0; first < end || slots[0].is_loaded || slots[1].is_loaded; turn++) {
        range_slot *next = &slots[turn % 2];
        const range_slot *ready = &slots[(turn + 1) % 2];
        TRY(start_unloading(next, contents));
        if (first < end) {
            TRY(start_loading(next, work, contents,
                              cut_range(&sweep->cutter, contents, first, end, capacity, false),
                              min_u64(capacity, bytes)));
            first = (uint32_t)next->range.end[BY_VERTEX];
        }
        if (ready->is_loaded) {
            double own =
                (double)bytes_between(&sweep->cutter, contents, (uint32_t)ready->range.first[BY_VERTEX],
                                      (uint32_t)ready->range.end[BY_VERTEX]);
            TRY(visit(state, &ready->range, work_step(work, done, done + own, (double)bytes)));
            done += own;
        }
        TRY(finish_copies(graph, work_step(work, done, done, (double)bytes)));
    }
done:
    slot_free(&slots[0]);
    slot_free(&slots[1]);
    return status;
}

gmine_status visit_own_and_stream(work_unit work, const range_contents *contents, sweep_direction direction,
                                  streamed_visitor visit, void *state)
{
    RETURN_IF_FAILED(visit(state, work.range, work_step(work, 0, 1, 4)));
    return stream_ranges(work_step(work, 1, 4, 4), contents, direction, false, visit, state);
}

static gmine_status visit_resident(struct sweep *sweep, work_unit work, const range_contents *contents,
                                   vertex_range range, resident_visitor visit, void *state)
{
    const gmine_graph *graph = sweep->cutter.graph;
    range_slot slot = {.memory.graph = graph};
    gmine_status status = GMINE_OK;
    range.sweep = sweep;
    work.range = &slot.range;
    TRY(start_loading(&slot, work, contents, range, 0));
    TRY(finish_copies(graph, work));
    TRY(visit(state, work));
    TRY(start_unloading(&slot, contents));
    TRY(finish_copies(graph, work_step(work, 1, 1, 1)));
done:
    slot_free(&slot);
    return status;
}

/* A range takes the room that streaming leaves, or a part of it if several are resident. */
static gmine_status sweep_resident(const gmine_graph *graph, work_unit work, const range_contents *contents,
                                   sweep_direction direction, unsigned resident_count, resident_visitor visit,
                                   void *state)
{
    struct sweep sweep = {.cutter.graph = graph, .room = work.room};
    uint64_t capacity = work.room / 7 * 6 / resident_count;
    uint64_t bytes = 0;
    gmine_status status = GMINE_OK;
    TRY(fit_capacity(&sweep, contents, 0, &capacity, &bytes));
    partition ranges = bytes > capacity ? work.roots : work_undivided(work).roots;
    if (!partition_is_whole(ranges)) {
        /* As many for each rank. Ranges fall a little short of the capacity, which must not leave one more.
         */
        uint64_t even = bytes / round_up(divide_up(bytes, capacity), ranges.count);
        capacity = min_u64(capacity, even + even / 64);
        work = work_undivided(work);
    }
    if (ON_GPU(graph) && (lists_are_on_host(graph) || cuda_state_of(graph).mode == MEMORY_COMBINED)) {
        /* A small graph must not take all of a card that others share. */
        uint64_t most = MOST_TIMES_THE_LISTS * list_bytes(&graph->facts) + DEVICE_PAGE;
        TRY(cuda_open_pool(graph, min_u64(work.room + work.room / 7 + MORE_SCRATCH, most)));
    }
    /* Pinning costs about as much as copying twice. A stored graph's pages must stay free to be dropped. */
    if (ON_GPU(graph) && lists_are_on_host(graph) && !graph->image && bytes > 3 * capacity) {
        TRY(cuda_pin_lists(graph));
    }
    sweep.capacity = capacity;
    double done = 0;
    for (uint32_t first = 0, end = graph->facts.vertex_count, number = 0; first < end; number++) {
        vertex_range range =
            cut_range(&sweep.cutter, contents, first, end, capacity, direction == MEETS_LOWER);
        uint32_t own_first = (uint32_t)range.first[BY_VERTEX];
        uint32_t own_end = (uint32_t)range.end[BY_VERTEX];
        sweep.resident_bytes = bytes_between(&sweep.cutter, contents, own_first, own_end);
        work_unit step =
            bytes ? work_step(work, done, done + (double)sweep.resident_bytes, (double)bytes) : work;
        TRY(partition_has(ranges, number) ? visit_resident(&sweep, step, contents, range, visit, state)
                                          : GMINE_OK);
        done += (double)sweep.resident_bytes;
        *(direction == MEETS_LOWER ? &end : &first) = direction == MEETS_LOWER ? own_first : own_end;
    }
done:
    if (ON_GPU(graph)) {
        cuda_close_pool(graph);
    }
    range_cutter_free(&sweep.cutter);
    return status;
}

gmine_status for_each_resident_range(const gmine_graph *graph, work_unit work, const range_contents *contents,
                                     sweep_direction direction, resident_visitor visit, void *state)
{
    return sweep_resident(graph, work, contents, direction, 1, visit, state);
}

typedef struct {
    const range_contents *contents;
    streamed_visitor visit;
    void *state;
    vertex_range *higher;
} pair_sweep;

static gmine_status visit_pair(void *state, work_unit work)
{
    const pair_sweep *pair = state;
    const vertex_range *lower = work.range;
    work.range = pair->higher;
    return pair->visit(pair->state, lower, work);
}

static gmine_status visit_lower_ranges(void *state, work_unit work)
{
    pair_sweep *pair = state;
    struct sweep *sweep = work.range->sweep;
    uint64_t higher_bytes = sweep->resident_bytes;
    uint32_t end = (uint32_t)work.range->first[BY_VERTEX];
    double all = (double)(higher_bytes + bytes_between(&sweep->cutter, pair->contents, 0, end));
    double done = (double)higher_bytes;
    pair->higher = work.range;
    RETURN_IF_FAILED(visit_pair(pair, work_step(work, 0, done, all)));
    while (end) {
        vertex_range lower = cut_range(&sweep->cutter, pair->contents, 0, end, sweep->capacity, true);
        uint64_t bytes = bytes_between(&sweep->cutter, pair->contents, (uint32_t)lower.first[BY_VERTEX], end);
        sweep->resident_bytes = higher_bytes + bytes;
        RETURN_IF_FAILED(visit_resident(sweep, work_step(work, done, done + (double)bytes, all),
                                        pair->contents, lower, visit_pair, pair));
        done += (double)bytes;
        end = (uint32_t)lower.first[BY_VERTEX];
    }
    return GMINE_OK;
}

gmine_status for_each_resident_pair(const gmine_graph *graph, work_unit work, const range_contents *contents,
                                    streamed_visitor visit, void *state)
{
    return sweep_resident(graph, work, contents, MEETS_LOWER, 2, visit_lower_ranges,
                          &(pair_sweep){contents, visit, state, NULL});
}
