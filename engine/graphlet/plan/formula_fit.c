#include "engine/graphlet/plan/formula_fit.h"

#include <math.h>

#include "engine/graph/announcing.h"
#include "engine/graph/list_sample.h"
#include "engine/graph/memory/job_memory.h"
#include "engine/graphlet/formulas.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

enum { MOST_CONDITIONED = 4 };

static double seconds_of_plan(const gmine_graph *graph, const formula_plan *plan, const pass_times *times)
{
    return graph_seconds(graph, formula_plan_time(&graph->facts, plan, times));
}

/* Gives up as soon as the rival has lost. */
static gmine_status try_conditioning(const gmine_graph *graph, const csr_view *lists, const pass_times *times,
                                     formula_plan *plan)
{
    formula_plan *rival = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(graph->context, rival, 1));
    rival->list = plan->list;
    rival->induced = plan->induced;
    rival->conditions = true;
    for (unsigned i = 0; i < plan->equation_count; i++) {
        formula_plan_add(rival, plan->equation_orbits[i]);
    }
    double to_beat = forces_conditioning(graph->context)
                         ? INFINITY
                         : seconds_of_plan(graph, plan, times) / gain_worth_a_change;
    for (unsigned i = 0; i < rival->column_count && seconds_of_plan(graph, rival, times) < to_beat; i++) {
        planned_column *column = &rival->columns[i];
        conditioned_pattern counted = pattern_of_column(column);
        TRY(column->is_conditioned ? choose_hubs(graph, lists, &counted, job_bytes_left(graph), &column->hubs)
                                   : GMINE_OK);
    }
    if (seconds_of_plan(graph, rival, times) < to_beat) {
        *plan = *rival;
    }
done:
    host_free(rival);
    return status;
}

static gmine_status fit_on_this_rank(const gmine_graph *graph, uint32_t first_hub, formula_plan *plan,
                                     pass_times *times, double *seconds)
{
    bool is_forced = forces_conditioning(graph->context);
    double borrowing = seconds_to_borrow_lists(graph);
    double spare = sampling_share * *seconds - borrowing;
    if ((spare < seconds_to_sample_passes || borrowing > tuning_share * *seconds) && !is_forced) {
        return GMINE_OK;
    }
    csr_view lists;
    gmine_status status = GMINE_OK;
    TRY(sample_lists_borrow(graph, &lists));
    *times = sample_pass_times(graph, &lists, first_hub, fmax(0, sampling_share * spare));
    bool is_long = sampling_share * seconds_of_plan(graph, plan, times) >
                   seconds_to_choose_hubs * (double)MOST_CONDITIONED;
    TRY(plan->needs & PAIR_PASSES && (is_long || is_forced) ? try_conditioning(graph, &lists, times, plan)
                                                            : GMINE_OK);
    *seconds = seconds_of_plan(graph, plan, times);
done:
    sample_lists_return(graph, &lists);
    return status;
}

gmine_status formula_plan_fit(const gmine_graph *graph, work_unit work, uint32_t first_hub,
                              formula_plan *plan, pass_times *times, double *seconds)
{
    unsigned size = plan->list.orbits[plan->list.count - 1].size;
    *seconds = graph_seconds(
        graph, rough_formula_time(&graph->facts, size, plan->list.root != ROOT_NONE, first_hub));
    bool may_change = plan->needs & PAIR_PASSES;
    *times = (pass_times){0};
    /* Conditioning reads the lists in place, and those that the CPU streams are larger than its memory. */
    RETURN_IF_FAILED(work.room && !(ON_GPU(graph) && may_change)
                         ? GMINE_OK
                         : fit_on_this_rank(graph, first_hub, plan, times, seconds));
    uint64_t is_unchanged = !plan->conditions;
    RETURN_IF_FAILED(may_change ? allreduce_min(work, &is_unchanged) : GMINE_OK);
    return is_unchanged ? GMINE_OK : broadcast(work, plan, sizeof *plan);
}
