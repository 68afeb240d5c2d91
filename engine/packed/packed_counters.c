#include "engine/packed/packed_counters.h"

#include <math.h>

#include "engine/runtime/host_memory.h"

enum {
    MOST_DIRECT_BITS = 22,
    MOST_COPIES_ON_A_GPU = 128,
    FEWEST_SLOTS = 256,
    MOST_FIRST_SLOTS = 1 << 20,
    GROWTH = 8,
    SLOTS_DRAINED_AT_ONCE = 1 << 22
};

static bool is_wide(counting_bounds bounds)
{
    return bounds.largest_count >= ldexp(1, 62);
}

static uint64_t affordable_slots(const gmine_graph *graph, counting_bounds bounds, bool is_hashed)
{
    return job_bytes_left(graph) / 4 / ((1U + is_wide(bounds) + is_hashed) * sizeof(uint64_t));
}

static packed_counters direct_counters(const gmine_graph *graph, pattern_packing packing,
                                       counting_bounds bounds)
{
    uint64_t slots = (uint64_t)1 << packed_bits(packing);
    uint64_t most = min_u64(affordable_slots(graph, bounds, false), 4 << MOST_DIRECT_BITS);
    uint64_t copies = ON_GPU(graph) ? max_u64(1, min_u64(MOST_COPIES_ON_A_GPU, most / slots))
                                    : context_threads(graph->context);
    return (packed_counters){.slots = slots, .copies = (uint32_t)copies, .rounds = 1};
}

bool counters_can_be_direct(const gmine_graph *graph, pattern_packing packing, counting_bounds bounds)
{
    if (packed_bits(packing) > MOST_DIRECT_BITS) {
        return false;
    }
    packed_counters counters = direct_counters(graph, packing, bounds);
    return (double)counters.slots <= bounds.additions &&
           counters.slots * counters.copies <= affordable_slots(graph, bounds, false);
}

static gmine_status allocate(job_memory *memory, work_unit work, counting_bounds bounds, bool is_hashed,
                             packed_counters *counters)
{
    uint64_t slots = counters->slots * counters->copies;
    job_array arrays[4] = {JOB_ARRAY(counters->is_full, 1), JOB_ARRAY(counters->low, slots)};
    size_t count = 2;
    if (is_hashed) {
        arrays[count++] = JOB_ARRAY(counters->keys, slots);
    }
    if (is_wide(bounds)) {
        arrays[count++] = JOB_ARRAY(counters->high, slots);
    }
    return job_memory_allocate(memory, work_step(work, 0, 0, 1), arrays, count);
}

gmine_status direct_counters_create(job_memory *memory, work_unit work, pattern_packing packing,
                                    counting_bounds bounds, packed_counters *counters)
{
    *counters = direct_counters(memory->graph, packing, bounds);
    return allocate(memory, work, bounds, false, counters);
}

gmine_status counters_drain(const gmine_graph *graph, work_unit work, const packed_counters *counters,
                            packed_list *list)
{
    uint64_t at_once = min_u64(min_u64(counters->slots, SLOTS_DRAINED_AT_ONCE),
                               max_u64(FEWEST_SLOTS, job_bytes_left(graph) / 8 / sizeof(keyed_count)));
    /* A core gains by long runs, and a GPU by many. */
    counter_drain drain = {.counters = *counters, .run_slots = ON_GPU(graph) ? 1 : 64};
    job_memory memory = {.graph = graph};
    gmine_status status = GMINE_OK;
    TRY(job_memory_reserve(&memory, JOB_ARRAY(drain.rows, at_once)));
    TRY(job_memory_reserve(&memory, JOB_ARRAY(drain.row_count, 1)));
    for (; drain.first_slot < counters->slots; drain.first_slot = drain.end_slot) {
        uint32_t rows = 0;
        drain.end_slot = min_u64(drain.first_slot + at_once, counters->slots);
        TRY(job_clear(graph, drain.row_count, sizeof rows));
        TRY(drain_counters(graph, &drain, work_step(work, 1, 1, 1), (result_sink){0}));
        TRY(job_to_host(graph, &rows, drain.row_count, sizeof rows));
        TRY(HOST_GROW(work.context, list->rows, list->capacity, list->row_count + rows + 1));
        TRY(job_to_host(graph, list->rows + list->row_count, drain.rows, rows * sizeof *drain.rows));
        list->row_count += rows;
    }
done:
    job_memory_free(&memory);
    return status;
}

static uint64_t power_of_2_within(uint64_t most)
{
    return (uint64_t)1 << (bit_width(max_u64(most, FEWEST_SLOTS)) - 1);
}

gmine_status count_packed(const gmine_graph *graph, work_unit work, counting_bounds bounds,
                          gmine_status (*count)(void *state, const packed_counters *counters, work_unit work),
                          void *state, packed_list *list)
{
    bool is_hashed = !counters_can_be_direct(graph, list->packing, bounds);
    uint64_t most_slots = power_of_2_within(affordable_slots(graph, bounds, true));
    uint64_t first_slots = power_of_2_within((uint64_t)fmin(4 * bounds.additions, MOST_FIRST_SLOTS));
    packed_counters counters =
        is_hashed ? (packed_counters){.slots = min_u64(first_slots, most_slots), .copies = 1, .rounds = 1}
                  : direct_counters(graph, list->packing, bounds);
    job_memory memory = {.graph = graph};
    gmine_status status = GMINE_OK;
    while (counters.round < counters.rounds) {
        work_unit step = work_step(work, counters.round, counters.round + 1, counters.rounds);
        uint32_t is_full = 0;
        job_memory_free(&memory);
        TRY(allocate(&memory, step, bounds, is_hashed, &counters));
        TRY(count(state, &counters, step));
        TRY(job_to_host(graph, &is_full, counters.is_full, sizeof is_full));
        if (!is_full) {
            TRY(counters_drain(graph, step, &counters, list));
            counters.round++;
        } else if (counters.slots < most_slots) {
            counters.slots = min_u64(GROWTH * counters.slots, most_slots);
        } else {
            counters.rounds *= 2;
            counters.round = 0;
            list->row_count = 0;
        }
    }
done:
    job_memory_free(&memory);
    return status;
}
