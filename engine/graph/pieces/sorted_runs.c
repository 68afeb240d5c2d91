#include "engine/graph/pieces/sorted_runs.h"

#include <string.h>

#include "engine/graph/memory/job_memory.h"
#include "engine/graph/operator.h"
#include "engine/runtime/host_memory.h"

gmine_status cut_into_runs(sorted_runs *runs)
{
    const edge_list *edges = runs->edges;
    RETURN_IF_FAILED(HOST_ALLOCATE(runs->graph->context, runs->block_starts, edges->block_count + 1));
    for (size_t i = 0; i < edges->block_count; i++) {
        runs->block_starts[i + 1] = runs->block_starts[i] + edges->blocks[i].count;
    }
    uint64_t rows = runs->block_starts[edges->block_count];
    for (uint64_t first = 0; first < rows; first += runs->capacity) {
        runs->firsts[runs->run_count] = first;
        runs->ends[runs->run_count++] = min_u64(first + runs->capacity, rows);
    }
    return GMINE_OK;
}

/* Returns how many rows follow it in its block, itself included. */
static uint64_t find_row(const sorted_runs *runs, uint64_t number, packed_edge **row)
{
    uint64_t block = segment_of(runs->block_starts, runs->edges->block_count, number);
    *row = runs->edges->blocks[block].rows + (number - runs->block_starts[block]);
    return runs->block_starts[block + 1] - number;
}

static uint64_t edge_at(const sorted_runs *runs, uint64_t number)
{
    packed_edge *row = NULL;
    (void)find_row(runs, number, &row);
    return *row >> runs->plan.direction_bits;
}

/* Between these rows and the keys from `place` on. */
static gmine_status copy_rows(const sorted_runs *runs, copy_kind kind, uint64_t first, uint64_t end,
                              uint64_t place, work_unit work)
{
    gmine_status status = GMINE_OK;
    for (uint64_t count = 0; first < end && status == GMINE_OK; first += count, place += count) {
        packed_edge *row = NULL;
        count = min_u64(find_row(runs, first, &row), end - first);
        uint64_t *keys = runs->plan.keys + place;
        status = job_start_copy(runs->graph,
                                (block_copy){kind, kind == COPY_TO_HOST ? row : keys,
                                             kind == COPY_TO_HOST ? keys : row, count * sizeof *keys});
    }
    status = status ? status : job_finish_copies(runs->graph, work_step(work, 0, 0, 1));
    job_abandon_copies(runs->graph);
    return status;
}

gmine_status run_key_step(sorted_runs *runs, key_step step, work_unit work)
{
    RETURN_IF_FAILED(BACK_END(runs->graph, run_key_step)(runs->graph, step, work, &runs->plan));
    if (step == MERGE_DIRECTIONS || step == DROP_REPEATS) {
        exchange_keys(&runs->plan);
    }
    return GMINE_OK;
}

static gmine_status keep_distinct_edges(sorted_runs *runs, work_unit work)
{
    const key_step steps[] = {SORT_KEYS, DROP_REPEATS, MERGE_DIRECTIONS, DROP_REPEATS};
    for (unsigned i = 0; i < (runs->plan.direction_bits ? 4U : 2U); i++) {
        RETURN_IF_FAILED(run_key_step(runs, steps[i], work_step(work, 0, 0, 1)));
    }
    return GMINE_OK;
}

gmine_status sort_each_run(sorted_runs *runs, key_step step, work_unit work)
{
    for (unsigned run = 0; run < runs->run_count; run++) {
        work_unit part = work_step(work, run, run + 1, runs->run_count);
        uint64_t *first = &runs->firsts[run];
        runs->plan.count = runs->ends[run] - *first;
        if (!runs->plan.count) {
            continue;
        }
        RETURN_IF_FAILED(copy_rows(runs, COPY_FROM_HOST, *first, runs->ends[run], 0, part));
        RETURN_IF_FAILED(run_key_step(runs, step, work_step(part, 0, 0, 1)));
        RETURN_IF_FAILED(keep_distinct_edges(runs, part));
        runs->ends[run] = *first + runs->plan.count;
        RETURN_IF_FAILED(copy_rows(runs, COPY_TO_HOST, *first, runs->ends[run], 0, part));
        *first += !edge_at(runs, *first);
    }
    return GMINE_OK;
}

/* Finds where each run's slice ends if it goes up to and includes this edge, and returns the keys in all
 * slices. */
static uint64_t slice_up_to(const sorted_runs *runs, const uint64_t *starts, uint64_t edge, uint64_t *stops)
{
    uint64_t keys = 0;
    for (unsigned run = 0; run < runs->run_count; run++) {
        stops[run] = starts[run];
        for (uint64_t end = runs->ends[run]; stops[run] < end;) {
            uint64_t middle = stops[run] + (end - stops[run]) / 2;
            if (edge_at(runs, middle) <= edge) {
                stops[run] = middle + 1;
            } else {
                end = middle;
            }
        }
        keys += stops[run] - starts[run];
    }
    return keys;
}

gmine_status merge_runs(sorted_runs *runs, work_unit work, gmine_status (*visit)(void *state, work_unit work),
                        void *state)
{
    uint64_t starts[MOST_RUNS];
    uint64_t stops[MOST_RUNS];
    memcpy(starts, runs->firsts, sizeof starts);
    uint64_t total = slice_up_to(runs, starts, UINT64_MAX, stops);
    for (uint64_t done = 0, keys = 0; done < total; done += keys) {
        uint64_t last = 0;
        for (unsigned bit = runs->plan.first_bits + runs->plan.second_bits; bit--;) {
            last |= (uint64_t)(slice_up_to(runs, starts, last | (uint64_t)1 << bit, stops) <= runs->capacity)
                    << bit;
        }
        keys = slice_up_to(runs, starts, last, stops);
        work_unit part = work_step(work, (double)done, (double)(done + keys), (double)total);
        runs->plan.count = 0;
        for (unsigned run = 0; run < runs->run_count; run++) {
            RETURN_IF_FAILED(
                copy_rows(runs, COPY_FROM_HOST, starts[run], stops[run], runs->plan.count, part));
            runs->plan.count += stops[run] - starts[run];
            starts[run] = stops[run];
        }
        RETURN_IF_FAILED(keep_distinct_edges(runs, part));
        RETURN_IF_FAILED(visit(state, part));
    }
    return GMINE_OK;
}
