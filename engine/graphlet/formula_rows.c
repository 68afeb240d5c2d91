#include "engine/graphlet/formula_rows.h"

#include "engine/graphlet/passes/steps.h"
#include "engine/runtime/host_memory.h"

/* A core's part should stay in its cache. */
enum { MOST_BATCH_COUNTS = 1 << 21, BATCH_COUNTS_PER_CORE = 1 << 16 };

gmine_status row_solver_start(row_solver *solver, work_unit work, uint64_t bytes)
{
    const gmine_graph *graph = solver->memory.graph;
    const formula_plan *plan = solver->plan;
    row_batch *rows = &solver->columns->rows;
    uint64_t row_count = plan->list.root == ROOT_EDGE ? graph->facts.edge_count : graph->facts.vertex_count;
    uint64_t row_bytes = plan->homs_used * (sizeof(count_total) + sizeof(count128));
    uint64_t most =
        ON_GPU(graph) ? MOST_BATCH_COUNTS : (uint64_t)BATCH_COUNTS_PER_CORE * context_threads(graph->context);
    uint64_t capacity = min_u64(most / plan->homs_used, bytes / row_bytes);
    solver->capacity = capacity = min_u64(max_u64(capacity, 16), row_count);
    rows->equation_count = plan->equation_count;
    const job_array arrays[] = {
        JOB_ARRAY(rows->equations, plan->equation_count),
        JOB_ARRAY(rows->weighted_homs, plan->equations[plan->equation_count - 1].end),
        JOB_ARRAY(rows->has_wide_count, 1),
        JOB_ARRAY(rows->low_words, capacity * plan->equation_count),
        JOB_ARRAY(rows->high_words, capacity * plan->equation_count),
        JOB_ARRAY(rows->homs, capacity * plan->homs_used),
    };
    RETURN_IF_FAILED(job_memory_allocate(&solver->memory, work, arrays, ARRAY_LENGTH(arrays)));
    RETURN_IF_FAILED(job_from_host(graph, work, rows->equations, plan->equations, arrays[0].bytes));
    RETURN_IF_FAILED(job_from_host(graph, work, rows->weighted_homs, plan->weighted_homs, arrays[1].bytes));
    return HOST_ALLOCATE(graph->context, solver->words, 2 * capacity * plan->equation_count);
}

/* `words` takes the low words and then the high ones. */
static gmine_status deliver_batch(const row_solver *solver, result_sink sink)
{
    const gmine_graph *graph = solver->memory.graph;
    const row_batch *rows = &solver->columns->rows;
    uint64_t *words = solver->words;
    uint64_t count = rows->count * rows->equation_count;
    uint32_t wide = 0;
    RETURN_IF_FAILED(job_to_host(graph, &wide, rows->has_wide_count, sizeof wide));
    if (!ON_GPU(graph)) {
        return sink.take_counts(sink.state, &(counted_rows){rows->first, rows->count, rows->low_words,
                                                            wide ? rows->high_words : NULL});
    }
    RETURN_IF_FAILED(job_to_host(graph, words, rows->low_words, count * sizeof *words));
    RETURN_IF_FAILED(wide ? job_to_host(graph, words + count, rows->high_words, count * sizeof *words)
                          : GMINE_OK);
    return sink.take_counts(sink.state,
                            &(counted_rows){rows->first, rows->count, words, wide ? words + count : NULL});
}

gmine_status solve_rows(row_solver *solver, uint64_t first, uint64_t end,
                        gmine_status (*find_homs)(void *state, work_unit work), void *state, work_unit work,
                        result_sink sink)
{
    const gmine_graph *graph = solver->memory.graph;
    row_batch *rows = &solver->columns->rows;
    solver->columns->sum_count = solver->plan->homs_used;
    for (rows->first = first; rows->first < end; rows->first += solver->capacity) {
        rows->count = min_u64(solver->capacity, end - rows->first);
        work_unit step = work_step(work, (double)(rows->first - first),
                                   (double)(rows->first - first + rows->count), (double)(end - first));
        RETURN_IF_FAILED(find_homs(state, step));
        RETURN_IF_FAILED(BACK_END(graph, run_step)(
            graph, (step_plan){STEP_SOLVE, rows->count * rows->equation_count}, step, solver->columns));
        RETURN_IF_FAILED(deliver_batch(solver, sink));
    }
    return GMINE_OK;
}

void row_solver_free(row_solver *solver)
{
    host_free(solver->words);
    job_memory_free(&solver->memory);
}

void solve_totals(const formula_plan *plan, const count128 *homs, result_sink sink)
{
    count_total totals[MAX_ORBITS];
    for (unsigned i = 0; i < plan->homs_used; i++) {
        totals[i] = count_total_of(homs[i]);
    }
    for (unsigned i = 0; i < plan->equation_count; i++) {
        sink.counts[i] = solve_equation(plan->equations[i], plan->weighted_homs, totals);
    }
}
