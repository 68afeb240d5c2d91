/* The order of the steps, with the sorts and sums between them. */
#include "engine/temporal/temporal.h"

#include <string.h>

enum { INDEX_ARRAYS = 20 };

/* A copy that runs beside kernels needs pinned memory, which fewer events would not repay. */
enum { EVENTS_WORTH_AN_OVERLAP = 1 << 21 };

/* A third of the slots stay empty, so every search ends. */
static uint32_t pair_slots_for(uint64_t events)
{
    return (uint32_t)(events + events / 2 + 1);
}

static void list_arrays(const gmine_graph *graph, uint64_t events, event_index *index, job_array *arrays)
{
    uint64_t entries = round_up(2 * events + 1, 4);
    const job_array all[INDEX_ARRAYS] = {
        JOB_ARRAY(index->ends, events),
        JOB_ARRAY(index->ticks.low_words, events),
        JOB_ARRAY(index->ticks.high_words, graph->events.ticks.high_words ? events : 0),
        JOB_ARRAY(index->bounds, events),
        JOB_ARRAY(index->blocks, events),
        JOB_ARRAY(index->in_pair, events),
        JOB_ARRAY(index->vertices.entries, entries),
        JOB_ARRAY(index->vertices.starts, entries),
        JOB_ARRAY(index->vertices.odd, entries),
        JOB_ARRAY(index->vertices.places, entries),
        JOB_ARRAY(index->pairs.entries, events),
        JOB_ARRAY(index->pairs.starts, events + 1),
        JOB_ARRAY(index->pairs.odd, events + 1),
        JOB_ARRAY(index->pairs.places, events),
        JOB_ARRAY(index->pair_table, pair_slots_for(events)),
        JOB_ARRAY(index->halves[0], 2 * entries),
        JOB_ARRAY(index->halves[1], 2 * entries),
        JOB_ARRAY(index->sums[0], entries),
        JOB_ARRAY(index->sums[1], entries),
        JOB_ARRAY(index->counter, 1),
    };
    memcpy(arrays, all, sizeof all);
}

uint64_t index_bytes_per_event(const gmine_graph *graph)
{
    enum { SOME_EVENTS = 1 << 10 };
    event_index index;
    job_array arrays[INDEX_ARRAYS];
    uint64_t bytes = 0;
    list_arrays(graph, SOME_EVENTS, &index, arrays);
    for (size_t i = 0; i < INDEX_ARRAYS; i++) {
        bytes += arrays[i].bytes;
    }
    return divide_up(bytes, SOME_EVENTS);
}

gmine_status allocate_event_index(job_memory *memory, work_unit work, uint32_t capacity, event_index *index)
{
    job_array arrays[INDEX_ARRAYS];
    list_arrays(memory->graph, capacity, index, arrays);
    RETURN_IF_FAILED(job_memory_allocate(memory, work, arrays, INDEX_ARRAYS));
    index->ticks.high_words = memory->graph->events.ticks.high_words ? index->ticks.high_words : NULL;
    return GMINE_OK;
}

static gmine_status sort_entries(const gmine_graph *graph, work_unit work, temporal_step *step,
                                 step_kind keying, uint64_t count)
{
    RETURN_IF_FAILED(run_temporal_step(graph, step, keying, count, work));
    return job_sort_pairs(graph, step->index.halves, count, bit_width(graph->facts.vertex_count - 1));
}

/* Runs a step that writes two arrays into the spare half, and then one that reads their prefix sums. */
static gmine_status run_with_sums(const gmine_graph *graph, work_unit work, temporal_step *step,
                                  step_kind writing, step_kind reading, uint64_t count)
{
    const event_index *index = &step->index;
    RETURN_IF_FAILED(run_temporal_step(graph, step, writing, count, work_step(work, 0, 1, 2)));
    for (unsigned i = 0; i < 2; i++) {
        RETURN_IF_FAILED(
            job_prefix_sums(graph, index->halves[1] + i * round_up(count, 4), count, index->sums[i]));
    }
    return run_temporal_step(graph, step, reading, count, work_step(work, 1, 2, 2));
}

static gmine_status make_lists(const gmine_graph *graph, work_unit work, uint32_t count, temporal_step *step)
{
    step->of_pairs = false;
    RETURN_IF_FAILED(sort_entries(graph, work, step, KEY_BY_VERTEX, 2 * (uint64_t)count));
    RETURN_IF_FAILED(run_with_sums(graph, work, step, MARK_LISTS, NUMBER_LISTS, 2 * (uint64_t)count));

    step->of_pairs = true;
    RETURN_IF_FAILED(sort_entries(graph, work, step, KEY_BY_HIGHER_END, count));
    RETURN_IF_FAILED(sort_entries(graph, work, step, KEY_BY_LOWER_END, count));
    RETURN_IF_FAILED(run_with_sums(graph, work, step, MARK_LISTS, NUMBER_LISTS, count));
    return run_temporal_step(graph, step, TABULATE_PAIRS, count, work);
}

static gmine_status copy_ticks(const gmine_graph *graph, work_unit work, uint64_t first,
                               const event_index *index, bool overlaps)
{
    uint64_t *targets[] = {index->ticks.low_words, index->ticks.high_words};
    const uint64_t *sources[] = {graph->events.ticks.low_words, graph->events.ticks.high_words};
    for (size_t i = 0; i < ARRAY_LENGTH(targets) && targets[i]; i++) {
        block_copy copy = {COPY_FROM_HOST, targets[i], sources[i] + first,
                           index->ticks.count * sizeof(uint64_t)};
        RETURN_IF_FAILED(overlaps ? job_start_copy(graph, copy)
                                  : job_from_host(graph, work, copy.target, copy.source, copy.bytes));
    }
    return GMINE_OK;
}

/* The lists need only the events' ends, so the times cross the bus while they are made. */
gmine_status index_events(const gmine_graph *graph, work_unit work, uint64_t first, uint32_t count,
                          temporal_step *step)
{
    event_index *index = &step->index;
    bool overlaps = count >= EVENTS_WORTH_AN_OVERLAP;
    gmine_status status = GMINE_OK;
    work = work_step(work, 0, 0, 1);
    index->ticks.count = count;
    index->pair_slots = pair_slots_for(count);
    TRY(job_clear(graph, index->pair_table, index->pair_slots * sizeof *index->pair_table));
    TRY(job_from_host(graph, work, index->ends, graph->events.ends + first, count * sizeof *index->ends));
    TRY(copy_ticks(graph, work, first, index, overlaps));
    TRY(make_lists(graph, work, count, step));
    TRY(overlaps ? job_finish_copies(graph, work) : GMINE_OK);
    return run_temporal_step(graph, step, BOUND_EVENTS, count, work);
done:
    job_abandon_copies(graph);
    return status;
}

gmine_status count_indexed_motifs(const gmine_graph *graph, work_unit work, temporal_step *step)
{
    const event_index *index = &step->index;
    uint64_t count = index->ticks.count;
    uint64_t waiting = 0;
    RETURN_IF_FAILED(run_temporal_step(graph, step, COUNT_STARS, count, work_step(work, 0, 1, 4)));
    for (step->sides = 0; !step->spread_rows && step->sides < 4; step->sides++) {
        RETURN_IF_FAILED(
            run_with_sums(graph, work_step(work, 1, 1, 4), step, WEIGH_ENTRIES, CREDIT_LEAVES, 2 * count));
    }
    RETURN_IF_FAILED(job_clear(graph, index->counter, sizeof *index->counter));
    RETURN_IF_FAILED(run_temporal_step(graph, step, FIND_TRIANGLES, count, work_step(work, 1, 3, 4)));
    RETURN_IF_FAILED(job_to_host(graph, &waiting, index->counter, sizeof waiting));
    return run_temporal_step(graph, step, COUNT_TRIANGLE_PARTS,
                             min_u64(waiting, triangle_part_capacity(index)), work_step(work, 3, 4, 4));
}

gmine_status measure_roots(const gmine_graph *graph, work_unit work, temporal_step *step,
                           uint64_t *task_count)
{
    const event_index *index = &step->index;
    step->first_task = 0;
    RETURN_IF_FAILED(
        run_temporal_step(graph, step, MEASURE_ROOTS, step->root_count, work_step(work, 0, 0, 1)));
    RETURN_IF_FAILED(job_prefix_sums(graph, index->halves[1], step->root_count, index->sums[0]));
    return job_to_host(graph, task_count, index->sums[0] + step->root_count, sizeof *task_count);
}
