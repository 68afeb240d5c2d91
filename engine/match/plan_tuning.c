#include "engine/match/plan_tuning.h"

#include <math.h>
#include <stdlib.h>

#include "engine/runtime/cost_model.h"

enum { MOST_RIVALS = 64, FEWEST_RIVALS = 4, FEWEST_ROUNDS = 2, MOST_ROUNDS = 16 };

static int compare_costs(const void *a, const void *b)
{
    double first = ((const ranked_outline *)a)->cost;
    double second = ((const ranked_outline *)b)->cost;
    return (first > second) - (first < second);
}

/* For each round that a rival gets in the first turn. The winner and the old plan take one more turn. */
static double rounds_for(size_t rivals)
{
    return (double)rivals * (bit_width(rivals) + 1);
}

void tune_plan(plan_sampler *sampler, const tuning_request *request, match_plan *plan)
{
    size_t count = MOST_RIVALS;
    while (count >= FEWEST_RIVALS && (double)FEWEST_ROUNDS * rounds_for(count) > request->rounds) {
        count /= 2;
    }
    if (count < FEWEST_RIVALS) {
        return;
    }
    ranked_outline rivals[MOST_RIVALS];
    match_plan rival;
    count = plan_outlines(request->pattern, request->model, &request->options, rivals, count);
    unsigned rounds = (unsigned)fmin(MOST_ROUNDS, request->rounds / rounds_for(count));
    for (bool is_first = true; count > 1; count = (count + 1) / 2, rounds *= 2, is_first = false) {
        for (ranked_outline *next = rivals; next < rivals + count; next++) {
            plan_build(request->pattern, plan->kind, &next->outline, request->model->first_of_degree, &rival);
            double cost = sample_plan(sampler, &rival, rounds);
            next->cost = is_first ? cost : (next->cost + 2 * cost) / 3;
        }
        qsort(rivals, count, sizeof *rivals, compare_costs);
    }
    /* A winner has been lucky, so both are sampled afresh. */
    plan_build(request->pattern, plan->kind, &rivals->outline, request->model->first_of_degree, &rival);
    rival.cost = sample_plan(sampler, &rival, rounds / 2);
    plan->cost = sample_plan(sampler, plan, rounds / 2);
    if (rival.cost * gain_worth_a_change < plan->cost) {
        *plan = rival;
    }
}
