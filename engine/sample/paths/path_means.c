#include "engine/sample/paths/path_means.h"

#include <math.h>

#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

enum { BATCH_BYTES = 16 << 20, FIRST_PATHS = 1 << 13, MOST_GROWTH = 4 };

static const double least_trusted_hits = 400;
static const double least_growth = 1.1;
static const double most_paths = 0x1p31;
static const double most_paths_without_a_hit = 0x1p21;

typedef struct {
    long double sum, squares, largest;
} path_sums;

typedef struct {
    const gmine_graph *graph;
    path_plan *plan;
    uint64_t batch;
    double *values; /* On the host. */
    path_sums *sums;
    double deviations, enough_hits, most_paths;
} path_sampling;

uint64_t paths_in_a_batch(uint64_t bytes_per_path)
{
    return max_u64(1, BATCH_BYTES / bytes_per_path);
}

/* The values are added in their order, so that no device or rank changes the rounding. */
static gmine_status take_batch(path_sampling *run, uint64_t count, work_unit work)
{
    path_plan *plan = run->plan;
    uint64_t cells = count * plan->row_count;
    plan->item_count = count;
    plan->owners = work.roots;
    RETURN_IF_FAILED(job_clear(run->graph, plan->values, cells * sizeof *plan->values));
    RETURN_IF_FAILED(follow_paths(run->graph, plan, work, (result_sink){0}));
    RETURN_IF_FAILED(job_to_host(run->graph, run->values, plan->values, cells * sizeof *plan->values));
    /* Each cell has bits on one rank only. */
    RETURN_IF_FAILED(allreduce_words(work, (uint64_t *)run->values, cells));
    plan->first_sample += count;
    for (const double *values = run->values; values < run->values + cells; values += plan->row_count) {
        for (uint32_t row = 0; row < plan->row_count && values[row] > 0; row++) {
            path_sums *sums = &run->sums[row];
            long double value = values[row];
            if (isinf(value)) {
                return SET_ERROR(work.context, GMINE_ERROR_OVERFLOW,
                                 "--error cannot estimate a count near 10^308");
            }
            *sums = (path_sums){sums->sum + value, sums->squares + value * value,
                                value > sums->largest ? value : sums->largest};
        }
    }
    return GMINE_OK;
}

/* The number of paths of equal value that would spread as much. One more of the largest value stands for
 * those not yet drawn, as in the interval of Fay and Feuer (Statistics in Medicine 1997). */
static long double effective_hits(const path_sums *sums)
{
    return sums->sum > 0 ? sums->sum * sums->sum / (sums->squares + sums->largest * sums->largest) : 0;
}

static estimate trusted_interval(const path_sampling *run, const path_sums *sums)
{
    long double hits = effective_hits(sums);
    return estimate_times(poisson_interval(hits, run->deviations),
                          sums->sum / hits / (long double)run->plan->first_sample);
}

/* Markov's inequality gives the low end. Values that are all either 0 or the bound would spread the most. */
static estimate certain_interval(const path_sampling *run, const path_sums *sums, long double bound,
                                 double confidence)
{
    estimate found = estimate_times(poisson_interval(sums->sum / bound, run->deviations),
                                    bound / (long double)run->plan->first_sample);
    found.count = sums->sum / (long double)run->plan->first_sample;
    found.low = found.count * (1 - confidence) / 2;
    return found;
}

/* Infinite while nothing has been found, and 0 once the goal is met. */
static double growth_wanted(const path_sampling *run)
{
    const path_sums *end = run->sums + run->plan->row_count;
    long double total = 0;
    for (const path_sums *sums = run->sums; sums < end; sums++) {
        total += sums->sum;
    }
    double growth = total > 0 ? 0 : INFINITY;
    for (const path_sums *sums = run->sums; sums < end && sums->sum > 0; sums++) {
        long double hits = effective_hits(sums);
        long double high = trusted_interval(run, sums).high * (long double)run->plan->first_sample;
        if (hits < run->enough_hits && high >= least_bounded_share / 2 * total) {
            growth = fmax(growth, fmax(least_growth, run->enough_hits / (double)hits));
        }
    }
    return growth;
}

static gmine_status take_rounds(path_sampling *run, work_unit work, sampling_summary *summary)
{
    open_ended_work progress = {work, 0};
    double left = INFINITY;
    for (uint64_t paths = FIRST_PATHS; paths;) {
        work_unit round = next_round(&progress, (double)paths, left);
        for (uint64_t done = 0; done < paths; done += run->batch) {
            uint64_t count = min_u64(run->batch, paths - done);
            RETURN_IF_FAILED(take_batch(
                run, count, work_step(round, (double)done, (double)(done + count), (double)paths)));
        }
        double taken = (double)run->plan->first_sample;
        double growth = growth_wanted(run);
        double most = isinf(growth) ? most_paths_without_a_hit : most_paths;
        most = run->most_paths > 0 ? run->most_paths : most;
        left = (growth - 1) * taken;
        paths = (uint64_t)fmax(0, fmin(fmin(growth, MOST_GROWTH) * taken, most) - taken);
        summary->gave_up |= growth > 0 && !paths;
    }
    summary->samples += run->plan->first_sample;
    return GMINE_OK;
}

gmine_status sample_paths(job_memory *memory, path_plan *plan, uint64_t batch, const long double *bounds,
                          sampling_goal goal, work_unit work, estimate *rows, sampling_summary *summary)
{
    path_sampling run = {memory->graph, plan, batch, .deviations = deviations_for(goal.confidence),
                         .most_paths = goal.most_paths};
    gmine_status status = GMINE_OK;
    run.enough_hits = fmax(least_trusted_hits, hits_needed(goal.error, run.deviations));
    plan->seed = goal.seed;
    TRY(HOST_ALLOCATE(work.context, run.sums, plan->row_count));
    TRY(HOST_ALLOCATE(work.context, run.values, batch * plan->row_count));
    TRY(job_memory_reserve(memory, JOB_ARRAY(plan->values, batch * plan->row_count)));
    TRY(take_rounds(&run, work, summary));
    for (uint32_t row = 0; row < plan->row_count; row++) {
        const path_sums *sums = &run.sums[row];
        rows[row] = effective_hits(sums) >= least_trusted_hits
                        ? trusted_interval(&run, sums)
                        : certain_interval(&run, sums, bounds[row], goal.confidence);
    }
done:
    host_free(run.values);
    host_free(run.sums);
    return status;
}
