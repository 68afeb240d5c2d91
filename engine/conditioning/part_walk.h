/* One thread's work in the steps of part_steps.h. A back end's thread group comes first, and is asked only
 * whether to stop. */
#pragma once

#include "engine/conditioning/part_steps.h"

typedef struct {
    const part_step *step;
    pass_group *group;
    uint32_t images[MAX_PATTERN_SIZE];
    uint32_t work_since_poll;
    bool has_missed;
} part_walk;

/* False if the table has no room for it. The thread then counts the part itself. */
GROUP_FUNCTION bool look_up_part(part_walk *walk, uint64_t key, count128 *count)
{
    enum { MOST_PROBES = 32 };
    const part_table *table = &walk->step->table;
    for (uint32_t probe = 0, slot = (uint32_t)mix_bits(key); probe < MOST_PROBES; probe++, slot++) {
        slot &= table->slot_count - 1;
        if (!SHARED_LOAD(table->keys[slot]) && atomic_claim_u64(table->keys + slot, key)) {
            table->slots[atomic_add_u32(&table->requests->key_count, 1)] = slot;
            atomic_or_u32(&table->requests->asked_sizes, 1U << count_ones(part_of_key(key)));
        }
        if (SHARED_LOAD(table->keys[slot]) == key) {
            /* Anything but 0 lets the walk go on, and ask for all that it needs. */
            *count = table->is_counted[slot] ? count_total_value(table->counts + slot) : 1;
            walk->has_missed |= !table->is_counted[slot];
            return true;
        }
    }
    return false;
}

GROUP_FUNCTION bool has_count_at_once(part_walk *walk, const part_branch *branch, count128 *count)
{
    const part_step *step = walk->step;
    *count = branch->end_arc - branch->next_arc;
    if (is_plain_leaf(step->plan, branch)) {
        return true;
    }
    uint64_t key = key_of_branch(step->plan, &step->graph, walk->images, branch);
    return key && look_up_part(walk, key, count);
}

GROUP_FUNCTION bool place_next(part_walk *walk, part_branch *branch)
{
    enum { WORK_BETWEEN_POLLS = 64 };
    const part_step *step = walk->step;
    while (branch->next_arc < branch->end_arc) {
        if (walk->work_since_poll >= WORK_BETWEEN_POLLS && group_stopped(walk->group)) {
            return false;
        }
        walk->work_since_poll = walk->work_since_poll % WORK_BETWEEN_POLLS + 1;
        uint32_t candidate = step->graph.neighbours[branch->next_arc++];
        if (fits_branch(step->plan, &step->graph, walk->images, branch, candidate)) {
            walk->images[branch->vertex] = candidate;
            return true;
        }
    }
    return false;
}

typedef struct {
    count128 sum, product; /* Over the finished candidates, and over the present one's finished parts. */
    part_branch branch;
    unsigned open; /* The vertices of its other parts. */
} part_frame;

GROUP_FUNCTION count128 count_branch(part_walk *walk, part_branch first)
{
    const part_step *step = walk->step;
    part_frame frames[MAX_PATTERN_SIZE];
    part_frame opened = {0, 0, first, 0};
    part_frame *frame = frames;
    for (*frame = opened;;) {
        count128 count = 0;
        if (frame->product && frame->open) {
            unsigned part = step->plan->first_parts[frame->open];
            frame->open &= ~part;
            opened.branch = branch_of_part(step->plan, &step->graph, walk->images, part);
            if (!has_count_at_once(walk, &opened.branch, &count)) {
                *++frame = opened;
                continue;
            }
        } else {
            count = frame->sum = count_add(frame->sum, frame->product);
            if (place_next(walk, &frame->branch)) {
                frame->open = rest_of_branch(&frame->branch);
                frame->product = 1;
                continue;
            }
            if (frame == frames) {
                return count;
            }
            frame--;
        }
        frame->product = count_multiply(frame->product, count);
    }
}

/* What the item adds now: nothing if it was done before, or cannot be done yet. */
GROUP_FUNCTION count128 count_item(part_walk *walk, uint64_t item, part_branch branch, uint64_t position)
{
    uint8_t *is_done = walk->step->is_done + (item - walk->step->first_item);
    if (*is_done) {
        return 0;
    }
    branch.next_arc += position;
    branch.end_arc = min_u64(branch.end_arc, branch.next_arc + 1);
    walk->has_missed = false;
    count128 count = count_branch(walk, branch);
    *is_done = !walk->has_missed;
    return walk->has_missed ? 0 : count;
}

GROUP_FUNCTION void count_parts_in_run(part_walk *walk, uint64_t item, uint64_t end)
{
    const part_step *step = walk->step;
    while (item < end) {
        uint64_t index = segment_of(step->starts, step->key_count, item);
        uint32_t slot = step->slots[index];
        part_branch branch = branch_of_key(step->plan, &step->graph, walk->images, step->table.keys[slot]);
        count128 sum = 0;
        for (; item < min_u64(end, step->starts[index + 1]); item++) {
            sum = count_add(sum, count_item(walk, item, branch, item - step->starts[index]));
        }
        count_atomic_add(step->table.counts + slot, sum);
    }
}

GROUP_FUNCTION uint64_t credited_row(const part_step *step, uint32_t tail, uint64_t arc)
{
    const conditioned_pattern *counted = &step->plan->counted;
    if (counted->pinned == 1 || step->credit.by_position) {
        return counted->pinned == 1 ? tail : arc;
    }
    uint32_t head = step->graph.neighbours[arc];
    uint64_t edge = edge_number(&step->graph, tail, head);
    return counted->directed ? row_of_arc(edge, tail, head) : edge;
}

GROUP_FUNCTION count128 count_arcs_in_run(part_walk *walk, uint64_t arc, uint64_t end)
{
    const part_step *step = walk->step;
    const csr_view *graph = &step->graph;
    count128 weight = (count128)step->credit.weight;
    count128 sum = 0;
    for (uint32_t tail = (uint32_t)segment_of(graph->offsets, graph->vertex_count, arc); arc < end; tail++) {
        walk->images[step->plan->tail] = tail;
        part_branch branch = first_branch(step->plan, graph, walk->images);
        for (; arc < min_u64(end, graph->offsets[tail + 1]); arc++) {
            count128 count = partition_has(step->arcs, (uint32_t)arc)
                                 ? count_item(walk, arc, branch, arc - graph->offsets[tail])
                                 : 0;
            sum = count_add(sum, count);
            if (count && step->plan->counted.pinned) {
                row_counters_add(&step->rows, credited_row(step, tail, arc), 0, count * weight);
            }
        }
    }
    return sum;
}

GROUP_FUNCTION void measure_part(part_walk *walk, uint64_t index)
{
    const part_step *step = walk->step;
    uint32_t slot = step->slots[index];
    part_branch branch = branch_of_key(step->plan, &step->graph, walk->images, step->table.keys[slot]);
    step->lengths[index] =
        count_ones(branch.part) == step->part_size ? (uint32_t)(branch.end_arc - branch.next_arc) : 0;
    step->table.is_counted[slot] = count_ones(branch.part) < step->part_size;
}

GROUP_FUNCTION void take_part_task(const part_step *step, pass_group *group, uint64_t task)
{
    part_walk walk = {step, group, {0}, 0, false};
    uint64_t first = step->first_item + task * ITEMS_PER_RUN;
    uint64_t end = min_u64(first + ITEMS_PER_RUN, step->end_item);
    if (step->kind == STEP_MEASURE_PARTS) {
        measure_part(&walk, task);
    } else if (step->kind == STEP_COUNT_PARTS) {
        count_parts_in_run(&walk, first, end);
    } else {
        count_atomic_add(step->totals + (task / TOTAL_ROWS + group_thread()) % TOTAL_ROWS,
                         count_arcs_in_run(&walk, first, end));
    }
}
