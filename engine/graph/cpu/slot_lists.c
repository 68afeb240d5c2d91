/* Scattering rows straight into their lists would cost a cache miss and an atomic for each end. So both arcs
 * of every row are scattered into a few buckets, at places counted out beforehand, and one thread then splits
 * a bucket into lists within its cache. */
#include "engine/graph/cpu/slot_lists.h"

#include <string.h>

#include "engine/graph/cpu/row_walk.h"
#include "engine/runtime/cpu/shared_arrays.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/atomics.h"

enum {
    WANTED_BUCKET_COUNT_BITS = 9,
    FEWEST_BUCKET_BITS = 6,
    MOST_BUCKET_BITS = 16,
    ARCS_PER_THREAD = 1 << 16
};

typedef struct {
    gmine_context *context;
    slot_lists *lists;
    uint64_t *places; /* By part and bucket: a number of arcs, and then where the next one goes. */
    uint16_t *owners; /* Beside `ends`: the arc's own slot, within its bucket. */
} scatter;

static void count_arcs(void *job, unsigned part, const packed_edge *rows, uint64_t count)
{
    const scatter *buckets = job;
    uint64_t *counts = buckets->places + (uint64_t)part * buckets->lists->bucket_count;
    const unsigned bits = buckets->lists->bucket_bits;
    uint64_t loops = 0;
    for (const packed_edge *row = rows; row < rows + count; row++) {
        packed_edge edge = *row;
        if (edge_is_loop(edge)) {
            atomic_or_byte(buckets->lists->has_loop, edge_first(edge), 1);
            loops++;
        } else {
            counts[edge_first(edge) >> bits]++;
            counts[edge_second(edge) >> bits]++;
        }
    }
    atomic_add_u64(&buckets->lists->loop_count, loops);
}

static void scatter_arcs(void *job, unsigned part, const packed_edge *rows, uint64_t count)
{
    const scatter *buckets = job;
    uint64_t *places = buckets->places + (uint64_t)part * buckets->lists->bucket_count;
    uint32_t *ends = buckets->lists->ends;
    uint16_t *owners = buckets->owners;
    const unsigned bits = buckets->lists->bucket_bits;
    for (const packed_edge *row = rows; row < rows + count; row++) {
        const uint32_t slots[2] = {edge_first(*row), edge_second(*row)};
        for (unsigned side = 0; side < 2 && slots[0] != slots[1]; side++) {
            uint64_t place = places[slots[side] >> bits]++;
            /* There are more streams than the processor would follow by itself. */
            __builtin_prefetch(ends + place + 16);
            __builtin_prefetch(owners + place + 32);
            ends[place] = slots[1 - side];
            owners[place] = (uint16_t)(slots[side] & ((1U << bits) - 1));
        }
    }
}

/* Returns the number of arcs. */
static uint64_t count_out_places(const scatter *buckets, unsigned part_count)
{
    slot_lists *lists = buckets->lists;
    uint64_t place = 0;
    for (uint32_t bucket = 0; bucket < lists->bucket_count; bucket++) {
        for (uint64_t part = 0; part < part_count; part++) {
            uint64_t *cell = &buckets->places[part * lists->bucket_count + bucket];
            place += *cell;
            *cell = place - *cell;
        }
        lists->bucket_starts[bucket + 1] = place;
    }
    return place;
}

typedef struct {
    uint64_t *list_ends; /* By slot within the bucket. */
    uint32_t *by_owner;
    uint64_t capacity;
    uint64_t *seen; /* A bit for each slot. Clear between lists. */
} splitter;

static void sort_by_owner(const scatter *buckets, const splitter *split, uint64_t first, uint64_t end)
{
    const uint16_t *owners = buckets->owners;
    const uint32_t *ends = buckets->lists->ends;
    uint64_t *places = split->list_ends;
    uint64_t slots = (uint64_t)1 << buckets->lists->bucket_bits;
    memset(places, 0, slots * sizeof *places);
    for (uint64_t arc = first; arc < end; arc++) {
        places[owners[arc]]++;
    }
    for (uint64_t slot = 0, place = 0; slot < slots; slot++) {
        place += places[slot];
        places[slot] = place - places[slot];
    }
    for (uint64_t arc = first; arc < end; arc++) {
        split->by_owner[places[owners[arc]]++] = ends[arc];
    }
}

static uint32_t copy_distinct(const uint32_t *list, const uint32_t *list_end, uint64_t *seen, uint32_t *copy)
{
    uint32_t kept = 0;
    for (; list < list_end; list++) {
        uint32_t slot = copy[kept] = *list;
        uint64_t word = seen[slot / 64];
        kept += !(word >> slot % 64 & 1);
        seen[slot / 64] = word | (uint64_t)1 << slot % 64;
    }
    for (uint32_t i = 0; i < kept; i++) {
        seen[copy[i] / 64] = 0;
    }
    return kept;
}

static gmine_status split_bucket(const scatter *buckets, splitter *split, uint64_t bucket)
{
    slot_lists *lists = buckets->lists;
    uint64_t first = lists->bucket_starts[bucket];
    uint64_t count = lists->bucket_starts[bucket + 1] - first;
    if (!count) {
        return GMINE_OK;
    }
    if (count > split->capacity) {
        host_free(split->by_owner);
        split->capacity = count + count / 8;
        RETURN_IF_FAILED(HOST_ALLOCATE(buckets->context, split->by_owner, split->capacity));
    }
    sort_by_owner(buckets, split, first, first + count);
    const uint32_t *list = split->by_owner;
    uint32_t *copy = lists->ends + first;
    for (uint32_t first_slot = first_slot_of(lists, bucket), slot = first_slot;
         slot < first_slot_of(lists, bucket + 1); slot++) {
        const uint32_t *list_end = split->by_owner + split->list_ends[slot - first_slot];
        lists->degrees[slot] = copy_distinct(list, list_end, split->seen, copy);
        copy += lists->degrees[slot];
        list = list_end;
    }
    return GMINE_OK;
}

static gmine_status bucket_worker(task_claim *claim, void *job)
{
    const scatter *buckets = job;
    splitter split = {0};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(buckets->context, split.list_ends, (uint64_t)1 << buckets->lists->bucket_bits));
    TRY(HOST_ALLOCATE(buckets->context, split.seen, divide_up(buckets->lists->slot_count, 64)));
    for (uint64_t bucket = 0; next_task(claim, &bucket) && !poll_tasks(claim);) {
        TRY(split_bucket(buckets, &split, bucket));
    }
done:
    host_free(split.list_ends);
    host_free(split.by_owner);
    host_free(split.seen);
    return status;
}

gmine_status slot_lists_create(work_unit work, edge_list *edges, bool keep_rows, slot_lists *lists)
{
    gmine_context *context = work.context;
    unsigned bits = bit_width(edges->slot_count >> WANTED_BUCKET_COUNT_BITS >> 1);
    *lists = (slot_lists){.slot_count = edges->slot_count};
    lists->bucket_bits = min_u32(max_u32(bits, FEWEST_BUCKET_BITS), MOST_BUCKET_BITS);
    lists->bucket_count = (uint32_t)divide_up(lists->slot_count, (uint64_t)1 << lists->bucket_bits);
    unsigned part_count = row_part_count(context, edges);
    scatter buckets = {.context = context, .lists = lists};
    gmine_status status = GMINE_OK;

    TRY(HOST_ALLOCATE(context, lists->bucket_starts, lists->bucket_count + 1));
    TRY(HOST_ALLOCATE(context, lists->has_loop, lists->slot_count));
    TRY(HOST_ALLOCATE(context, buckets.places, (uint64_t)part_count * lists->bucket_count));
    TRY(walk_rows(work, edges, part_count, count_arcs, &buckets));
    uint64_t arcs = count_out_places(&buckets, part_count);
    TRY(HOST_ALLOCATE(context, lists->ends, arcs));
    TRY(HOST_ALLOCATE(context, buckets.owners, arcs));
    TRY(touch_pages(work, lists->ends, arcs * sizeof *lists->ends));
    TRY(touch_pages(work, buckets.owners, arcs * sizeof *buckets.owners));
    TRY(walk_rows(work, edges, part_count, scatter_arcs, &buckets));
    if (!keep_rows) {
        edge_list_free_rows(edges);
    }
    TRY(HOST_ALLOCATE(context, lists->degrees, lists->slot_count));
    lists->buckets_per_thread = divide_up(lists->bucket_count + 1, arcs / ARCS_PER_THREAD + 1);
    TRY(run_tasks(work, BUILD_STAGE, lists->bucket_count, lists->buckets_per_thread, bucket_worker,
                  &buckets));
done:
    host_free(buckets.places);
    host_free(buckets.owners);
    return status;
}

void slot_lists_free(slot_lists *lists)
{
    host_free(lists->bucket_starts);
    host_free(lists->ends);
    host_free(lists->degrees);
    host_free(lists->has_loop);
    *lists = (slot_lists){0};
}
