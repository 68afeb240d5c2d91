/* Cuts a rank's events by time into periods that fit the budget.
 *
 * An instance belongs to the period that owns its first event. So that it lies there whole, a period also
 * holds the events that come up to one span after those that it owns. */
#pragma once

#include "engine/temporal/temporal.h"

typedef struct {
    uint64_t first;
    uint32_t owned, count;
} period;

/* No event has more others within its span, though all may have somewhat fewer. */
uint64_t most_events_in_span(const gmine_graph *graph, time_rules rules);

typedef gmine_status (*period_taker)(void *state, work_unit work, period events);

/* Gives the step an index, with its rules set, and fills it for each call of take(). If `is_labelled`, the
 * step also gets room for `playable`. `in_span` is the bound above. */
gmine_status for_each_period(const gmine_graph *graph, work_unit work, temporal_step *step, uint64_t in_span,
                             bool is_labelled, period_taker take, void *state);
