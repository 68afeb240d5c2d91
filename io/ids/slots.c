#include "io/ids/slots.h"

#include "engine/runtime/cpu/key_sort.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"
#include "prims/binary_search.h"

bool find_number(const name_table *names, uint32_t start, uint32_t end, uint64_t number, uint32_t *slot)
{
    uint64_t index = names->values ? start + lower_bound_u64(names->values + start, end - start, number)
                                   : number - names->first;
    *slot = (uint32_t)index;
    return index >= start && index < end && name_number(names, *slot) == number;
}

typedef struct {
    packed_edge *rows;
    uint32_t *const *tables;
    uint32_t mark;
} slot_marking;

static void mark_ends(void *shared, uint64_t first, uint64_t end)
{
    const slot_marking job = *(const slot_marking *)shared;
    for (uint64_t i = 2 * first; i < 2 * end; i++) {
        uint32_t *entry = &job.tables[i % 2][*end_of_row(&job.rows[i / 2], i % 2)];
        /* Writing only once keeps the cache line shared. */
        if (__atomic_load_n(entry, __ATOMIC_RELAXED) != job.mark) {
            __atomic_store_n(entry, job.mark, __ATOMIC_RELAXED);
        }
    }
}

void mark_used_slots(gmine_context *context, const edge_list *edges, uint32_t *const tables[2], uint32_t mark)
{
    for (size_t i = 0; i < edges->block_count; i++) {
        run_ranges(context->pool, edges->blocks[i].count, SLICE_ROWS, mark_ends,
                   &(slot_marking){edges->blocks[i].rows, tables, mark});
    }
}

typedef struct {
    packed_edge *rows;
    const uint32_t *first, *second;
} renumbering;

static void renumber_range(void *shared, uint64_t first, uint64_t end)
{
    const renumbering job = *(const renumbering *)shared;
    for (uint64_t i = first; i < end; i++) {
        job.rows[i] = edge_pack(job.first[edge_first(job.rows[i])], job.second[edge_second(job.rows[i])]);
    }
}

void renumber_rows(gmine_context *context, edge_list *edges, const uint32_t *first, const uint32_t *second)
{
    for (size_t i = 0; i < edges->block_count; i++) {
        run_ranges(context->pool, edges->blocks[i].count, SLICE_ROWS, renumber_range,
                   &(renumbering){edges->blocks[i].rows, first, second});
    }
}

typedef struct {
    uint64_t *ids;
    keyed_value *order;
    uint32_t *new_slots;
} slot_sort;

static void list_ids(void *shared, uint64_t first, uint64_t end)
{
    const slot_sort *sort = shared;
    for (uint64_t slot = first; slot < end; slot++) {
        sort->order[slot] = (keyed_value){sort->ids[slot], slot};
    }
}

static void adopt_order(void *shared, uint64_t first, uint64_t end)
{
    const slot_sort *sort = shared;
    for (uint64_t slot = first; slot < end; slot++) {
        sort->ids[slot] = sort->order[slot].key;
        sort->new_slots[sort->order[slot].value] = (uint32_t)slot;
    }
}

gmine_status sort_slots(gmine_context *context, edge_list *edges)
{
    keyed_value *order = NULL;
    uint32_t *new_slots = NULL;
    gmine_status status = GMINE_OK;

    uint32_t count = edges->slot_count;
    TRY(HOST_ALLOCATE(context, order, count));
    run_ranges(context->pool, count, SLICE_ROWS, list_ids, &(slot_sort){edges->ids.values, order, NULL});
    TRY(sort_by_key(context, &order, count));
    TRY(HOST_ALLOCATE(context, new_slots, count));
    run_ranges(context->pool, count, SLICE_ROWS, adopt_order,
               &(slot_sort){edges->ids.values, order, new_slots});
    TRY(context_progress(context, "numbering the vertices", 1));
    renumber_rows(context, edges, new_slots, new_slots);
done:
    host_free(new_slots);
    host_free(order);
    return status;
}
