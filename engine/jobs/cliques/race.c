#include "engine/jobs/cliques/race.h"

#include <math.h>

#include "prims/timer.h"

/* As if they grew like those of one clique. That of n vertices has C(n, 4) / C(n, 3) = (n - 3) / 4, and
 * C(n, k) = C(n, k - 1) (n - k + 1) / k. */
double expected_subcliques(const count128 found[SMALL_CLIQUE_COUNTS], unsigned max_size)
{
    double triangles = (double)found[FOUND_TRIANGLES];
    double subcliques = (double)found[FOUND_4_CLIQUES];
    double like_clique = triangles > 0 ? 4 * subcliques / triangles + 3 : 0;
    for (unsigned size = 5; size < max_size; size++) {
        subcliques *= fmax(1, (like_clique - size + 1) / size);
    }
    return subcliques;
}

/* Running out of time is no failure. */
static gmine_status try_for(const clique_race *race, clique_method method, double seconds,
                            clique_method *winner)
{
    work_unit work = race->job->work;
    if (*winner != CLIQUES_BY_BEST) {
        return GMINE_OK;
    }
    work.deadline = seconds_now() + seconds;
    gmine_status status = (method == CLIQUES_BY_LISTING ? race->list : race->pivot)(race->state, work);
    *winner = status == GMINE_OK ? method : CLIQUES_BY_BEST;
    return status == GMINE_CANCELLED && !context_cancelled(work.context) ? GMINE_OK : status;
}

/* The limits grow until one method finishes, so a wrong estimate costs a small factor at worst. */
gmine_status race_methods(const clique_race *race, time_estimate listing, clique_method *winner)
{
    *winner = CLIQUES_BY_BEST;
    if (!ON_GPU(race->job->graph) && job_seconds(race->job, listing) > short_listing_seconds) {
        RETURN_IF_FAILED(try_for(race, CLIQUES_BY_PIVOTING, pivoting_seconds_before_a_gpu, winner));
        RETURN_IF_FAILED(*winner == CLIQUES_BY_BEST ? job_reconsider(race->job, listing) : GMINE_OK);
    }
    double seconds = fmax(job_seconds(race->job, listing), short_listing_seconds);
    while (*winner == CLIQUES_BY_BEST) {
        RETURN_IF_FAILED(seconds > short_listing_seconds
                             ? try_for(race, CLIQUES_BY_PIVOTING, seconds / 8, winner)
                             : GMINE_OK);
        RETURN_IF_FAILED(try_for(race, CLIQUES_BY_LISTING, 4 * seconds, winner));
        seconds *= 8;
    }
    return GMINE_OK;
}

gmine_status pivot_where_it_pays(running_job *job, gmine_status (*pivot)(void *state, work_unit work),
                                 void *state)
{
    clique_method winner = CLIQUES_BY_BEST;
    if (!ON_GPU(job->graph) && GMINE_HAS_CUDA && job->graph->placement->settings.device == DEVICE_AUTO) {
        RETURN_IF_FAILED(try_for(&(clique_race){job, NULL, pivot, state}, CLIQUES_BY_PIVOTING,
                                 cuda_start_seconds, &winner));
        RETURN_IF_FAILED(winner == CLIQUES_BY_BEST ? job_reconsider(job, (time_estimate){INFINITY, INFINITY})
                                                   : GMINE_OK);
    }
    return winner == CLIQUES_BY_BEST ? pivot(state, job->work) : GMINE_OK;
}
