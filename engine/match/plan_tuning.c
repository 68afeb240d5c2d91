#include "engine/match/plan_tuning.h"

#include <math.h>
#include <stdlib.h>

#include "engine/runtime/cost_model.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"

enum { MOST_RIVALS = 64, FEWEST_RIVALS = 4, FEWEST_ROUNDS = 2, MOST_ROUNDS = 16 };

/* Every turn has as many samples as there were rivals at first, and divides them among those that are left.
 * In the last, the winner meets the old plan: it has been lucky, so both are sampled afresh. */
typedef struct {
    ranked_outline rivals[MOST_RIVALS];
    double costs[MOST_RIVALS]; /* By sample. */
    unsigned left, samples, rounds_each;
} contest;

typedef struct {
    const plan_sampler *sampler;
    const graph_model *model;
    tuned_plan *plans;
    contest *contests;
    unsigned turn;
} tournament;

static double samples_for(unsigned rivals)
{
    return (double)rivals * bit_width(rivals);
}

static gmine_status find_rivals(task_claim *claim, void *shared)
{
    const tournament *t = shared;
    for (uint64_t i = 0; next_task(claim, &i);) {
        const tuned_plan *tuned = &t->plans[i];
        contest *c = &t->contests[i];
        unsigned count = MOST_RIVALS;
        while (count >= FEWEST_RIVALS && (double)FEWEST_ROUNDS * samples_for(count) > tuned->rounds) {
            count /= 2;
        }
        if (count >= FEWEST_RIVALS) {
            c->left = (unsigned)plan_outlines(tuned->pattern, t->model, &tuned->options, c->rivals, count);
            c->samples = max_u32(c->left, FEWEST_RIVALS);
            c->rounds_each = (unsigned)fmin(MOST_ROUNDS, tuned->rounds / samples_for(c->samples));
        }
    }
    return GMINE_OK;
}

static match_plan plan_of_rival(const tournament *t, uint64_t i, unsigned rival)
{
    match_plan plan;
    plan_build(t->plans[i].pattern, t->plans[i].plan.kind, &t->contests[i].rivals[rival].outline,
               t->model->first_of_degree, &plan);
    return plan;
}

static gmine_status take_samples(task_claim *claim, void *shared)
{
    const tournament *t = shared;
    for (uint64_t task = 0; next_task(claim, &task);) {
        uint64_t i = task / MOST_RIVALS;
        unsigned sample = task % MOST_RIVALS;
        contest *c = &t->contests[i];
        if (c->left && sample < c->samples) {
            match_plan plan =
                c->left == 1 && sample % 2 ? t->plans[i].plan : plan_of_rival(t, i, sample % c->left);
            plan_sampler sampler = *t->sampler;
            sampler.draws = draws_of_sample(t->turn * MOST_RIVALS + sample, t->plans[i].pattern->arcs);
            c->costs[sample] = sample_plan(&sampler, &plan, c->rounds_each);
        }
    }
    return GMINE_OK;
}

static double mean_cost(const contest *c, unsigned first, unsigned stride)
{
    double sum = 0;
    unsigned count = 0;
    for (unsigned sample = first; sample < c->samples; sample += stride, count++) {
        sum += c->costs[sample];
    }
    return sum / count;
}

static int compare_costs(const void *a, const void *b)
{
    double first = ((const ranked_outline *)a)->cost;
    double second = ((const ranked_outline *)b)->cost;
    return (first > second) - (first < second);
}

static void end_turn(const tournament *t, uint64_t i)
{
    contest *c = &t->contests[i];
    match_plan *plan = &t->plans[i].plan;
    if (c->left == 1) {
        plan->cost = mean_cost(c, 1, 2);
        if (mean_cost(c, 0, 2) * gain_worth_a_change < plan->cost) {
            *plan = plan_of_rival(t, i, 0);
            plan->cost = mean_cost(c, 0, 2);
        }
        c->left = 0;
    }
    for (unsigned rival = 0; rival < c->left; rival++) {
        double cost = mean_cost(c, rival, c->left);
        c->rivals[rival].cost = t->turn ? (c->rivals[rival].cost + 2 * cost) / 3 : cost;
    }
    qsort(c->rivals, c->left, sizeof *c->rivals, compare_costs);
    c->left = (c->left + 1) / 2;
}

gmine_status tune_plans(work_unit work, const plan_sampler *sampler, const graph_model *model,
                        tuned_plan *plans, size_t count)
{
    tournament t = {sampler, model, plans, NULL, 0};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, t.contests, count));
    TRY(run_tasks(work, "planning", count, 1, find_rivals, &t));
    for (; t.turn < bit_width(MOST_RIVALS); t.turn++) {
        TRY(run_tasks(work, "planning", count * MOST_RIVALS, FEWEST_RIVALS, take_samples, &t));
        for (size_t i = 0; i < count; i++) {
            end_turn(&t, i);
        }
    }
done:
    host_free(t.contests);
    return status;
}
