#include "io/ids/bipartite.h"

#include <inttypes.h>

#include "engine/runtime/host_memory.h"
#include "io/ids/slots.h"
#include "prims/integers.h"

/* Each side's table holds 1 for the slots that it uses, and then their new slots. */
static gmine_status renumber_sides(gmine_context *context, uint32_t *const tables[2], edge_list *edges)
{
    uint64_t count = 0;
    for (uint32_t slot = 0; slot < edges->slot_count; slot++) {
        count += tables[0][slot] + tables[1][slot];
    }
    if (count > MAX_VERTICES) {
        return SET_ERROR(context, GMINE_ERROR_INPUT,
                         "the two sides have %" PRIu64 " vertices; the limit is %" PRIu32, count,
                         MAX_VERTICES);
    }
    uint64_t *values = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, values, count));
    uint32_t next = 0;
    for (unsigned side = 0; side < 2; side++) {
        edges->ids.second_side = next;
        for (uint32_t slot = 0; slot < edges->slot_count; slot++) {
            if (tables[side][slot]) {
                values[next] = name_number(&edges->ids, slot); /* For text, its offset. */
                tables[side][slot] = next++;
            }
        }
    }
    renumber_rows(context, edges, tables[0], tables[1]);
    host_free(edges->ids.values);
    edges->ids.values = values;
    edges->slot_count = next;
    edges->every_slot_is_a_vertex = true;
    return GMINE_OK;
}

/* Without counts, the rows say which slots each side uses. */
static gmine_status separate(gmine_context *context, const uint32_t *counts, edge_list *edges)
{
    uint32_t *tables[2] = {NULL, NULL};
    gmine_status status = GMINE_OK;

    for (unsigned side = 0; side < 2; side++) {
        TRY(HOST_ALLOCATE(context, tables[side], edges->slot_count));
        for (uint32_t slot = 0; counts && slot < counts[side]; slot++) {
            tables[side][slot] = 1;
        }
    }
    if (!counts) {
        mark_used_slots(context, edges, tables, 1);
    }
    TRY(renumber_sides(context, tables, edges));
done:
    host_free(tables[0]);
    host_free(tables[1]);
    return status;
}

gmine_status separate_sides(gmine_context *context, edge_list *edges)
{
    return separate(context, NULL, edges);
}

gmine_status separate_declared_sides(gmine_context *context, const uint32_t counts[2], edge_list *edges)
{
    edges->slot_count = max_u32(counts[0], counts[1]);
    return separate(context, counts, edges);
}
