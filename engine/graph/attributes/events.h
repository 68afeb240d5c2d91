/* The events of a graph that was read with times: all its rows but the loops, by time and then by row. They
 * stay on the host. */
#pragma once

#include "engine/graph/edge_list.h"
#include "prims/count128.h"

BEGIN_C_LINKAGE

/* Rising numbers of up to 127 bits. */
typedef struct {
    uint64_t count;
    uint64_t *low_words;
    uint64_t *high_words; /* NULL if they would all be 0. */
} event_ticks;

/* An event's time is (origin + its ticks) / 10^decimals, so that none is rounded. */
typedef struct {
    time_kind kind;
    uint32_t decimals;
    signed128 origin;
    event_ticks ticks;
    packed_edge *ends; /* The source and the target. */
    uint32_t *labels;  /* Codes of edge labels, or NULL. */
} event_table;

HOST_DEVICE count128 ticks_of(const event_ticks *ticks, uint64_t event)
{
    return (count128)(ticks->high_words ? ticks->high_words[event] : 0) << 64 | ticks->low_words[event];
}

/* The first event from `first` on that has at least these ticks. It is quick if that is near. */
HOST_DEVICE uint64_t first_event_at(const event_ticks *ticks, uint64_t first, count128 least)
{
    uint64_t step = 1;
    for (; first + step <= ticks->count && ticks_of(ticks, first + step - 1) < least; step *= 2) {
        first += step;
    }
    for (step /= 2; step; step /= 2) {
        first += first + step <= ticks->count && ticks_of(ticks, first + step - 1) < least ? step : 0;
    }
    return first;
}

/* Makes the table while the rows are still there, with slots as its ends. Free it even after a failure. */
gmine_status order_events(gmine_context *context, const edge_list *edges, event_table *events);

/* Replaces those slots by the vertices of the built graph. */
gmine_status renumber_event_ends(gmine_graph *graph, uint32_t slot_count);

void event_table_free(event_table *events);

END_C_LINKAGE
