#include "io/ids/slots.h"

#include "engine/runtime/cpu/key_sort.h"
#include "engine/runtime/host_memory.h"
#include "prims/binary_search.h"

bool find_number(const name_table *names, uint32_t start, uint32_t end, uint64_t number, uint32_t *slot)
{
    uint64_t index = names->values ? start + lower_bound_u64(names->values + start, end - start, number)
                                   : number - names->first;
    *slot = (uint32_t)index;
    return index >= start && index < end && name_number(names, *slot) == number;
}

void mark_used_slots(gmine_context *context, const edge_list *edges, uint32_t *const tables[2], uint32_t mark)
{
#pragma omp parallel num_threads(context_threads(context)) if (edge_list_rows(edges) > SLICE_ROWS)
    for (size_t block = 0; block < edges->block_count; block++) {
#pragma omp for nowait
        for (uint64_t i = 0; i < 2 * edges->blocks[block].count; i++) {
            uint32_t *entry = &tables[i % 2][*end_of_row(&edges->blocks[block].rows[i / 2], i % 2)];
            /* Writing only once keeps the cache line shared. */
            if (__atomic_load_n(entry, __ATOMIC_RELAXED) != mark) {
                __atomic_store_n(entry, mark, __ATOMIC_RELAXED);
            }
        }
    }
}

void renumber_rows(gmine_context *context, edge_list *edges, const uint32_t *first, const uint32_t *second)
{
#pragma omp parallel num_threads(context_threads(context)) if (edge_list_rows(edges) > SLICE_ROWS)
    for (size_t block = 0; block < edges->block_count; block++) {
        packed_edge *rows = edges->blocks[block].rows;
#pragma omp for nowait
        for (uint64_t i = 0; i < edges->blocks[block].count; i++) {
            rows[i] = edge_pack(first[edge_first(rows[i])], second[edge_second(rows[i])]);
        }
    }
}

gmine_status sort_slots(gmine_context *context, edge_list *edges)
{
    keyed_value *order = NULL;
    uint32_t *new_slots = NULL;
    gmine_status status = GMINE_OK;

    uint32_t count = edges->slot_count;
    TRY(HOST_ALLOCATE(context, order, count));
#pragma omp parallel for num_threads(context_threads(context)) if (count > SLICE_ROWS)
    for (uint32_t slot = 0; slot < count; slot++) {
        order[slot] = (keyed_value){edges->ids.values[slot], slot};
    }
    TRY(sort_by_key(context, &order, count));
    TRY(HOST_ALLOCATE(context, new_slots, count));
#pragma omp parallel for num_threads(context_threads(context)) if (count > SLICE_ROWS)
    for (uint32_t slot = 0; slot < count; slot++) {
        edges->ids.values[slot] = order[slot].key;
        new_slots[order[slot].value] = slot;
    }
    TRY(context_progress(context, "numbering the vertices", 1));
    renumber_rows(context, edges, new_slots, new_slots);
done:
    host_free(new_slots);
    host_free(order);
    return status;
}
