#include "engine/graph/attributes/events.h"

#include "engine/graph/graph.h"
#include "engine/runtime/cpu/key_sort.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"
#include "prims/decimal.h"

enum { ROW_BITS = 40, EVENTS_PER_THREAD = 1 << 15 };

static const char stage[] = "ordering the events";

/* An item's value is the number of a block, and that of a row in it. */
static const edge_block *block_of(const edge_list *edges, keyed_value item)
{
    return &edges->blocks[item.value >> ROW_BITS];
}

static uint64_t row_of(keyed_value item)
{
    return item.value & (((uint64_t)1 << ROW_BITS) - 1);
}

static row_time *time_of(const edge_list *edges, keyed_value item)
{
    return &block_of(edges, item)->times[row_of(item)];
}

static void list_events(const edge_list *edges, keyed_value *items, event_table *events)
{
    for (uint64_t block = 0; block < edges->block_count; block++) {
        const edge_block *rows = &edges->blocks[block];
        for (uint64_t row = 0; row < rows->count; row++) {
            if (!edge_is_loop(rows->rows[row])) {
                items[events->ticks.count++] = (keyed_value){rows->times[row].place, block << ROW_BITS | row};
                events->decimals = max_u32(events->decimals, rows->times[row].decimals);
            }
        }
    }
}

/* Gives all times the same decimals. `range` gets the ticks of the latest. */
static gmine_status find_origin(gmine_context *context, const edge_list *edges, const keyed_value *items,
                                event_table *events, count128 *range)
{
    signed128 latest = 0;
    for (uint64_t i = 0; i < events->ticks.count; i++) {
        row_time *time = time_of(edges, items[i]);
        if (!shift_digits(&time->digits, events->decimals - time->decimals)) {
            return SET_ERROR(context, GMINE_ERROR_INPUT,
                             "some time has %u decimals, and another would then have more than %d digits",
                             events->decimals, MAX_EXACT_DIGITS);
        }
        events->origin = !i || time->digits < events->origin ? time->digits : events->origin;
        latest = !i || time->digits > latest ? time->digits : latest;
    }
    *range = (count128)(latest - events->origin);
    return GMINE_OK;
}

static gmine_status sort_items(gmine_context *context, keyed_value **items, uint64_t count)
{
    uint64_t sorted = 1;
    while (sorted < count && (*items)[sorted - 1].key <= (*items)[sorted].key) {
        sorted++;
    }
    RETURN_IF_FAILED(context_progress(context, stage, 0));
    return sorted < count ? sort_by_key(context, items, count) : GMINE_OK;
}

typedef struct {
    const edge_list *edges;
    const keyed_value *items;
    event_table *events;
} table_filling;

static void fill_events(void *shared, uint64_t first, uint64_t end)
{
    const table_filling *job = shared;
    event_table *events = job->events;
    event_ticks *ticks = &events->ticks;
    for (uint64_t i = first; i < end; i++) {
        const edge_block *block = block_of(job->edges, job->items[i]);
        events->ends[i] = block->rows[row_of(job->items[i])];
        ticks->low_words[i] = (uint64_t)(time_of(job->edges, job->items[i])->digits - events->origin);
        if (ticks->high_words) {
            ticks->high_words[i] = job->items[i].key;
        }
        if (events->labels) {
            events->labels[i] = block->labels[row_of(job->items[i])];
        }
    }
}

static gmine_status fill_table(gmine_context *context, const edge_list *edges, const keyed_value *items,
                               bool is_wide, event_table *events)
{
    event_ticks *ticks = &events->ticks;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, events->ends, ticks->count));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, ticks->low_words, ticks->count));
    RETURN_IF_FAILED(is_wide ? HOST_ALLOCATE(context, ticks->high_words, ticks->count) : GMINE_OK);
    RETURN_IF_FAILED(edges->edge_label_count ? HOST_ALLOCATE(context, events->labels, ticks->count)
                                             : GMINE_OK);
    run_ranges(context->pool, ticks->count, EVENTS_PER_THREAD, fill_events,
               &(table_filling){edges, items, events});
    return GMINE_OK;
}

gmine_status order_events(gmine_context *context, const edge_list *edges, event_table *events)
{
    keyed_value *items = NULL;
    count128 range = 0;
    gmine_status status = GMINE_OK;
    *events = (event_table){.kind = edges->times};
    TRY(HOST_ALLOCATE(context, items, edge_list_rows(edges)));
    list_events(edges, items, events);
    TRY(find_origin(context, edges, items, events, &range));
    uint64_t count = events->ticks.count;
    TRY(sort_items(context, &items, count));
    for (unsigned shift = 0; shift < (range >> 64 ? 128U : 64U); shift += 64) {
        for (uint64_t i = 0; i < count; i++) {
            items[i].key = (uint64_t)((count128)(time_of(edges, items[i])->digits - events->origin) >> shift);
        }
        TRY(sort_items(context, &items, count));
    }
    TRY(fill_table(context, edges, items, range >> 64, events));
done:
    host_free(items);
    return status;
}

typedef struct {
    packed_edge *ends;
    const uint32_t *vertex_of_slot;
} renumbering;

static void renumber_ends(void *shared, uint64_t first, uint64_t end)
{
    const renumbering *job = shared;
    for (uint64_t i = first; i < end; i++) {
        job->ends[i] = edge_pack(job->vertex_of_slot[edge_first(job->ends[i])],
                                 job->vertex_of_slot[edge_second(job->ends[i])]);
    }
}

gmine_status renumber_event_ends(gmine_graph *graph, uint32_t slot_count)
{
    uint64_t count = graph->events.ticks.count;
    packed_edge *ends = graph->events.ends;
    uint32_t *vertex_of_slot = NULL;
    RETURN_IF_FAILED(vertices_of_slots(graph, slot_count, &vertex_of_slot));
    run_ranges(graph->context->pool, count, EVENTS_PER_THREAD, renumber_ends,
               &(renumbering){ends, vertex_of_slot});
    host_free(vertex_of_slot);
    return GMINE_OK;
}

void event_table_free(event_table *events)
{
    host_free(events->ticks.low_words);
    host_free(events->ticks.high_words);
    host_free(events->ends);
    host_free(events->labels);
    *events = (event_table){0};
}
