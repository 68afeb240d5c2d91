/* Takes the items in batches. Between two attempts at one, it counts the parts that were asked for. */
#include "engine/conditioning/conditioning.h"

#include <math.h>

#include "engine/conditioning/part_steps.h"
#include "engine/graph/memory/job_memory.h"

/* The first batch is small, since it finds most of the parts and so is taken twice. */
enum { FIRST_BATCH = 256, BATCH_GROWTH = 8, LARGEST_BATCH = 1 << 22 };
enum { FEWEST_SLOTS = 1 << 12, SLOTS_PER_BOUNDARY = 8 };

typedef struct {
    const gmine_graph *graph;
    part_step step; /* Its arrays by key cover the whole table, and it has a batch's flags for each depth. */
    uint64_t batch_capacity;
    uint32_t known_keys;
} conditioning_run;

static gmine_status count_asked_parts(conditioning_run *run, unsigned depth, work_unit work,
                                      bool *has_counted);

static gmine_status take_items(conditioning_run *run, part_step step, uint64_t item_count, unsigned depth,
                               work_unit work)
{
    step.is_done = run->step.is_done + depth * run->batch_capacity;
    step.first_item = item_count;
    for (uint64_t size = FIRST_BATCH; step.first_item; size *= BATCH_GROWTH) {
        step.end_item = step.first_item;
        size = min_u64(size, min_u64(run->batch_capacity, step.end_item));
        step.first_item -= size;
        work_unit batch = work_step(work, (double)(item_count - step.end_item),
                                    (double)(item_count - step.first_item), (double)item_count);
        RETURN_IF_FAILED(job_clear(run->graph, step.is_done, size));
        for (bool goes_again = true; goes_again; batch.from = batch.to) {
            RETURN_IF_FAILED(run_part_step(run->graph, &step, batch, count_sink(NULL)));
            RETURN_IF_FAILED(count_asked_parts(run, depth + 1, work_step(batch, 1, 1, 1), &goes_again));
        }
    }
    return GMINE_OK;
}

/* A part asks only for smaller ones. So going from small to large, none meets one that is waiting. */
static gmine_status count_asked_parts(conditioning_run *run, unsigned depth, work_unit work,
                                      bool *has_counted)
{
    const gmine_graph *graph = run->graph;
    part_step step = run->step;
    part_requests asked;
    RETURN_IF_FAILED(job_to_host(graph, &asked, step.table.requests, sizeof asked));
    *has_counted = asked.asked_sizes != 0;
    if (!*has_counted) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(job_clear(graph, &step.table.requests->asked_sizes, sizeof asked.asked_sizes));
    step.slots = step.table.slots + run->known_keys;
    step.lengths += run->known_keys;
    step.starts += run->known_keys + depth;
    step.key_count = asked.key_count - run->known_keys;
    run->known_keys = asked.key_count;
    for (unsigned sizes = asked.asked_sizes;; sizes &= sizes - 1) {
        step.kind = STEP_MEASURE_PARTS;
        step.part_size = sizes ? lowest_one(sizes) : MAX_PATTERN_SIZE;
        RETURN_IF_FAILED(run_part_step(graph, &step, work, count_sink(NULL)));
        if (!sizes) {
            return GMINE_OK;
        }
        uint64_t item_count = 0;
        RETURN_IF_FAILED(job_prefix_sums(graph, step.lengths, step.key_count, step.starts));
        RETURN_IF_FAILED(job_to_host(graph, &item_count, step.starts + step.key_count, sizeof item_count));
        step.kind = STEP_COUNT_PARTS;
        RETURN_IF_FAILED(take_items(run, step, item_count, depth, work));
    }
}

static gmine_status allocate_arrays(conditioning_run *run, job_memory *memory, const part_plan *plan,
                                    double boundaries, work_unit work)
{
    part_step *step = &run->step;
    uint64_t bytes = job_bytes_left(run->graph) / 4;
    double wanted = fmin((double)FEWEST_SLOTS + (double)SLOTS_PER_BOUNDARY * boundaries, 1 << 30);
    uint64_t slots = max_u64(1, min_u64((uint64_t)wanted, bytes / BYTES_PER_PART_SLOT));
    slots = step->table.slot_count = 1U << (bit_width(slots) - 1);
    uint64_t batch = min_u64(2 * run->graph->facts.edge_count, bytes / MAX_PATTERN_SIZE);
    run->batch_capacity = max_u64(FIRST_BATCH, min_u64(batch, LARGEST_BATCH));
    part_plan *placed = NULL;
    const job_array arrays[] = {
        JOB_ARRAY(placed, 1),
        JOB_ARRAY(step->table.keys, slots),
        JOB_ARRAY(step->table.counts, slots),
        JOB_ARRAY(step->table.is_counted, slots),
        JOB_ARRAY(step->table.slots, slots),
        JOB_ARRAY(step->table.requests, 1),
        JOB_ARRAY(step->lengths, slots),
        JOB_ARRAY(step->starts, slots + MAX_PATTERN_SIZE + 1),
        JOB_ARRAY(step->is_done, run->batch_capacity * (plan->counted.pattern.size - 1)),
        JOB_ARRAY(step->totals, TOTAL_ROWS)};
    RETURN_IF_FAILED(job_memory_allocate(memory, work, arrays, ARRAY_LENGTH(arrays)));
    step->plan = placed;
    return job_from_host(run->graph, work, placed, plan, sizeof *plan);
}

gmine_status count_by_conditioning(const gmine_graph *graph, const conditioned_pattern *counted,
                                   hub_choice hubs, row_credit credit, work_unit work, result_sink sink)
{
    conditioning_run run = {
        .graph = graph,
        .step = {.kind = STEP_COUNT_ARCS, .arcs = work.roots, .rows = sink.rows, .credit = credit}};
    job_memory memory = {.graph = graph};
    part_plan plan;
    count_total totals[TOTAL_ROWS];
    gmine_status status = GMINE_OK;
    plan_parts(counted, hubs.first_hub, &plan);
    TRY(job_csr(graph, work_step(work, 0, 0, 1), &run.step.graph));
    TRY(allocate_arrays(&run, &memory, &plan, hubs.boundaries, work_step(work, 0, 0, 1)));
    TRY(take_items(&run, run.step, 2 * graph->facts.edge_count, 0, work));
    TRY(job_to_host(graph, totals, run.step.totals, sizeof totals));
    *sink.counts = 0;
    for (unsigned row = 0; row < TOTAL_ROWS; row++) {
        *sink.counts = count_add(*sink.counts, count_total_value(&totals[row]));
    }
done:
    job_memory_free(&memory);
    return status;
}
