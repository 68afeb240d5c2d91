#include "engine/equations/equations.h"

#include "engine/equations/method_choice.h"
#include "engine/equations/method_runs.h"
#include "engine/graph/memory/job_memory.h"
#include "engine/pattern/quotients.h"
#include "engine/pattern/symmetry.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

typedef struct {
    gmine_context *context;
    unsigned size, pinned;
    pattern_tally *quotients;
} quotient_tally;

static gmine_status add_if_smaller(void *state, const pattern_id *quotient)
{
    const quotient_tally *tally = state;
    if (quotient->size == tally->size) {
        return GMINE_OK;
    }
    pattern_id canonical = pattern_canonical_pinned(quotient, tally->pinned);
    return tally_add(tally->context, tally->quotients, &canonical, 1);
}

/* Adds each quotient in the row's sum, with the number of ways to merge vertices that give it. */
static gmine_status add_quotients(const equation_system *system, size_t row, pattern_tally *quotients)
{
    const pattern_id *pattern = &system->rows.rows[row].pattern;
    return for_each_quotient(
        pattern, system->equations[row].apart, add_if_smaller,
        &(quotient_tally){system->graph->context, pattern->size, system->kind.pinned, quotients});
}

/* A plan keeps apart the cover, twins, and a vertex from those of the cover that are surely among its
 * candidates. */
static uint64_t kept_apart_by(const match_plan *plan, const pattern_id *pattern)
{
    unsigned cover = 0;
    for (unsigned level = 0; level < plan->step_count; level++) {
        cover |= 1U << plan->order[level];
    }
    uint64_t apart = 0;
    for (unsigned v = 0; v < pattern->size; v++) {
        for (unsigned u = 0; u < pattern->size; u++) {
            bool is_kept_apart = cover >> u & 1U ? cover >> v & 1U || can_stand_in(pattern, u, v)
                                                 : !(cover >> v & 1U) && are_twins(pattern, u, v);
            apart |= is_kept_apart ? arc_bit(u, v) : 0;
        }
    }
    return apart;
}

static gmine_status set_equation(equation_system *system, size_t row, const chosen_method *chosen)
{
    const pattern_id *pattern = &system->rows.rows[row].pattern;
    equation *e = &system->equations[row];
    *e = (equation){.chosen = *chosen, .symmetries = 1, .automorphisms = automorphism_count(pattern)};
    if (is_by_plan(chosen)) {
        e->apart = kept_apart_by(&chosen->plan, pattern);
        e->symmetries = chosen->plan.symmetries;
    } else if (chosen->method == BY_BICLIQUES) {
        e->apart = UINT64_MAX;
        e->symmetries = e->automorphisms;
    } else if (chosen->method == BY_COLUMNS) {
        RETURN_IF_FAILED(system->columns ? GMINE_OK
                                         : HOST_ALLOCATE(system->graph->context, system->columns, 1));
        e->hom = formula_plan_add_hom(system->columns, pattern, chosen->split, &e->apart);
    }
    system->time = time_sum(system->time, chosen->time);
    return GMINE_OK;
}

/* Takes the patterns of one size from `known`, and adds their quotients to it. Partitions add up only under
 * one method, so all ranks take the first one's. */
static gmine_status add_rows_of_size(equation_system *system, method_chooser *chooser, unsigned size,
                                     work_unit work, pattern_tally *known)
{
    size_t first = system->rows.row_count;
    for (size_t i = 0; i < known->row_count; i++) {
        const pattern_count *row = &known->rows[i];
        RETURN_IF_FAILED(row->pattern.size == size ? tally_add(work.context, &system->rows, &row->pattern, 0)
                                                   : GMINE_OK);
    }
    size_t count = system->rows.row_count - first;
    if (!count) {
        return GMINE_OK;
    }
    chosen_method *chosen = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_RESIZE(work.context, system->equations, system->rows.row_count));
    TRY(HOST_ALLOCATE(work.context, chosen, count));
    TRY(choose_methods(chooser, work, system->rows.rows + first, count, chosen));
    TRY(broadcast(work, chosen, count * sizeof *chosen));
    for (size_t i = 0; i < count; i++) {
        chooser->due |= needs_of_method(&chosen[i]);
        TRY(set_equation(system, first + i, &chosen[i]));
        TRY(add_quotients(system, first + i, known));
    }
done:
    host_free(chosen);
    return status;
}

static void forget_methods(equation_system *system)
{
    tally_free(&system->rows);
    host_free(system->equations);
    host_free(system->columns);
    *system = (equation_system){
        .graph = system->graph, .kind = system->kind, .budget = system->budget, .patterns = system->patterns};
}

/* Within the least budget of any rank. */
static gmine_status start_chooser(const equation_system *system, work_unit work, method_chooser *chooser)
{
    const gmine_graph *graph = system->graph;
    *chooser = (method_chooser){.graph = graph,
                                .kind = system->kind,
                                .budget = budget_of_system(system),
                                .job_bytes = job_bytes_left(graph),
                                .ranks = max_u32(1, work.roots.count),
                                .model = model_of(&graph->facts)};
    RETURN_IF_FAILED(allreduce_min(work, &chooser->budget.table_slots));
    chooser->tables = tables_within(&graph->facts, chooser->budget.table_slots);
    return allreduce_min(work, &chooser->job_bytes);
}

gmine_status equations_prepare(equation_system *system, work_unit work)
{
    method_chooser chooser;
    pattern_tally known = {0};
    gmine_status status = GMINE_OK;
    forget_methods(system);
    work = work_step(work, 0, 0, 1);
    TRY(start_chooser(system, work, &chooser));
    TRY(tally_add_all(work.context, &known, &system->patterns));
    for (unsigned size = MAX_PATTERN_SIZE; size; size--) {
        TRY(add_rows_of_size(system, &chooser, size, work, &known));
    }
    system->passes = chooser.passes;
    system->was_on_gpu = ON_GPU(system->graph);
    if (chooser.due >> WORK_PAIR_TABLES & 1U) {
        system->tables = chooser.tables;
        system->tables_time = pair_tables_time(&chooser);
    }
    system->time = time_sum(time_sum(system->time, system->tables_time), columns_time(system));
done:
    method_chooser_free(&chooser);
    tally_free(&known);
    return status;
}

static gmine_status prepare_unless_done(equation_system *system, work_unit work)
{
    uint64_t is_ready = system->equations && system->was_on_gpu == ON_GPU(system->graph);
    RETURN_IF_FAILED(allreduce_min(work, &is_ready));
    return is_ready ? GMINE_OK : equations_prepare(system, work);
}

static equation *equation_of(const equation_system *system, const pattern_id *pattern)
{
    return &system->equations[tally_find(&system->rows, pattern) - system->rows.rows];
}

/* Turns a sum into its pattern's count. The smaller patterns must have theirs. */
static gmine_status solve_row(equation_system *system, size_t row)
{
    const equation *e = &system->equations[row];
    count128 sum = e->sum;
    pattern_tally quotients = {0};
    gmine_status status = GMINE_OK;
    TRY(add_quotients(system, row, &quotients));
    for (size_t i = 0; i < quotients.row_count; i++) {
        const pattern_count *ways = &quotients.rows[i];
        count128 times = ways->count * equation_of(system, &ways->pattern)->automorphisms / e->symmetries;
        sum = count_subtract(sum, count_multiply(times, tally_find(&system->rows, &ways->pattern)->count));
    }
    system->rows.rows[row].count = count_divide(sum, e->automorphisms / e->symmetries);
done:
    tally_free(&quotients);
    return status;
}

gmine_status equations_count(equation_system *system, work_unit work)
{
    RETURN_IF_FAILED(prepare_unless_done(system, work));
    RETURN_IF_FAILED(run_methods(system, work, (row_counters){0}));
    for (size_t row = system->rows.row_count; row--;) {
        RETURN_IF_FAILED(solve_row(system, row));
    }
    for (size_t i = 0; i < system->patterns.row_count; i++) {
        system->patterns.rows[i].count = tally_find(&system->rows, &system->patterns.rows[i].pattern)->count;
    }
    return GMINE_OK;
}

/* The larger patterns must have passed theirs on. */
static gmine_status pass_weight_on(equation_system *system, size_t row)
{
    pattern_tally quotients = {0};
    gmine_status status = add_quotients(system, row, &quotients);
    for (size_t i = 0; status == GMINE_OK && i < quotients.row_count; i++) {
        equation_of(system, &quotients.rows[i].pattern)->weight -=
            (int64_t)quotients.rows[i].count * system->equations[row].weight;
    }
    tally_free(&quotients);
    return status;
}

gmine_status equations_credit(equation_system *system, work_unit work, result_sink sink)
{
    RETURN_IF_FAILED(prepare_unless_done(system, work));
    for (size_t row = 0; row < system->rows.row_count; row++) {
        system->equations[row].weight = !row;
    }
    for (size_t row = 0; row < system->rows.row_count; row++) {
        RETURN_IF_FAILED(pass_weight_on(system, row));
    }
    RETURN_IF_FAILED(run_methods(system, work, sink.rows));
    *sink.counts = 0;
    for (size_t i = 0; i < system->rows.row_count; i++) {
        const equation *e = &system->equations[i];
        *sink.counts = count_add(*sink.counts, count_multiply(e->sum, e->symmetries));
    }
    return GMINE_OK;
}

void equations_text(const equation_system *system, char text[PLAN_TEXT_SIZE])
{
    static const char *const others[METHOD_COUNT] = {[BY_COLUMNS] = "a closed form, summed over the edges",
                                                     [BY_CONDITIONING] =
                                                         "parts between hubs, each counted once",
                                                     [BY_CLOSED_WALKS] = "closed walks",
                                                     [BY_BICLIQUES] = "common neighbours"};
    const chosen_method *chosen = &system->equations->chosen;
    if (is_by_plan(chosen)) {
        plan_text(&chosen->plan, text);
    } else {
        (void)snprintf(text, PLAN_TEXT_SIZE, "%s", others[chosen->method]);
    }
}

void equations_free(equation_system *system)
{
    forget_methods(system);
    tally_free(&system->patterns);
}
