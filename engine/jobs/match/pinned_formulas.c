#include "engine/jobs/match/pinned_formulas.h"

#include "engine/graphlet/formula_run.h"
#include "engine/graphlet/formulas.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"

enum { COUNTS_PER_THREAD = 1 << 14 };

typedef struct {
    thread_pool *pool;
    const row_counts *counts;
    const counted_rows *batch;
} row_taker;

static void copy_counts(void *shared, uint64_t first, uint64_t end)
{
    const row_taker *taker = shared;
    const counted_rows *batch = taker->batch;
    uint32_t limbs_each = taker->counts->limbs_each;
    mp_limb_t *limbs = row_count_at(taker->counts, batch->first, 0);
    for (uint64_t i = first; i < end; i++) {
        limbs[(i + 1) * limbs_each - 1] = batch->high_words ? batch->high_words[i] : 0;
        limbs[i * limbs_each] = batch->low_words[i];
    }
}

static gmine_status take_rows(void *state, const counted_rows *batch)
{
    row_taker *taker = state;
    taker->batch = batch;
    run_ranges(taker->pool, batch->count * taker->counts->columns, COUNTS_PER_THREAD, copy_counts, taker);
    return GMINE_OK;
}

gmine_status count_rows_by_formulas(running_job *job, const pattern_id *patterns, unsigned count,
                                    bool induced, row_kind kind, double bits, row_counts *counts)
{
    const graph_facts *facts = &job->graph->facts;
    unsigned size = patterns->size;
    formula_plan *plan = NULL;
    row_taker taker = {job->work.context->pool, counts, NULL};
    bool is_planned[MAX_ORBITS] = {0};
    gmine_status status = GMINE_OK;
    TRY(job_reconsider(job, formula_time_by_row(facts, size)));
    TRY(formula_plan_create(job->work.context, kind == ROWS_OF_VERTICES ? ROOT_VERTEX : ROOT_EDGE, size,
                            induced, &plan));
    for (unsigned i = 0; i < count; i++) {
        unsigned number = plan->list.numbers[pair_set(patterns[i].arcs)];
        if (!is_planned[number]) {
            formula_plan_add(plan, number);
        }
        is_planned[number] = true;
    }
    TRY(row_counts_create(job->work.context, row_numbers_of(facts, kind), plan->equation_count, bits,
                          counts));
    TRY(evaluate_formulas(job->graph, plan, work_with_advice(job->work, ""),
                          (result_sink){.take_counts = take_rows, .state = &taker}));
done:
    host_free(plan);
    return status;
}
