/* What one thread does in a step. Each back end includes its thread group before this. */
#pragma once

#include "engine/temporal/match_steps.h"
#include "engine/temporal/star_steps.h"
#include "engine/temporal/triangle_steps.h"

GROUP_FUNCTION void take_temporal_item(const temporal_step *step, step_kind kind, pass_group *group,
                                       uint32_t item)
{
    switch (kind) {
    case MARK_LISTS:
        mark_list(step, item);
        break;
    case NUMBER_LISTS:
        number_list(step, item);
        break;
    case TABULATE_PAIRS:
        tabulate_pair(&step->index, item);
        break;
    case COUNT_STARS:
        count_stars(step, group, item);
        break;
    case WEIGH_ENTRIES:
        weigh_entry(step, item);
        break;
    case CREDIT_LEAVES:
        credit_leaf(step, item);
        break;
    case FIND_TRIANGLES:
        find_triangles(step, group, item);
        break;
    case COUNT_TRIANGLE_PARTS:
        count_triangle_part(step, group, &waiting_triangle_parts(&step->index)[item]);
        break;
    case MEASURE_ROOTS:
        measure_root(step, item);
        break;
    default:
        key_entry(step, item);
    }
}

/* Thread `thread` of `threads` takes its share of a batch. A GPU knows the kind when it compiles. */
GROUP_FUNCTION void take_temporal_batch(const temporal_step *step, step_kind kind, pass_group *group,
                                        uint64_t batch, uint32_t batch_items, uint32_t thread,
                                        uint32_t threads)
{
    item_run items = {batch * batch_items + thread, min_u64((batch + 1) * batch_items, step->item_count),
                      threads};
    if (kind == BOUND_EVENTS) {
        bound_events(&step->index, items);
    } else if (kind == MATCH_EVENTS) {
        match_events(step, group, &items.first, items.end);
    } else {
        for (uint64_t item = items.first; item < items.end; item += items.stride) {
            take_temporal_item(step, kind, group, (uint32_t)item);
        }
    }
}
