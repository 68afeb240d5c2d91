#include "engine/jobs/match/census_by_search.h"

#include <math.h>

#include "engine/jobs/match/match.h"
#include "engine/pattern/catalogue.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"
#include "prims/timer.h"

gmine_status try_census_by_search(const running_job *job, unsigned size, time_estimate otherwise,
                                  pattern_tally *counts)
{
    gmine_context *context = job->graph->context;
    label_index by_label = {.graph = job->graph};
    query_graph *query = NULL;
    match_result found;
    double seconds = search_share_of_a_census * job_seconds(job, otherwise);
    double each =
        fmin(search_share_without_labels * job_seconds(job, otherwise), longest_race_without_labels);
    double filtering =
        seconds_to_start_a_search + (double)job->graph->facts.edge_count * seconds_per_filtered_edge;
    bool goes_on = seconds > patterns_in_a_census[size] * filtering;
    gmine_status status = GMINE_OK;
    TRY(broadcast(job->work, &goes_on, sizeof goes_on));
    TRY(goes_on ? HOST_ALLOCATE(context, query, 1) : GMINE_OK);
    TRY(goes_on ? catalogue_add(context, size, false, counts) : GMINE_OK);
    double end = seconds_now() + seconds;
    /* One slow pattern shows that the rest are not worth trying, and the cycle is among the slowest. */
    size_t cycle = 0;
    while (cycle < counts->row_count && !pattern_is_cycle(&counts->rows[cycle].pattern)) {
        cycle++;
    }
    for (size_t tried = 0; goes_on && tried < counts->row_count; tried++) {
        size_t i = (cycle + tried) % counts->row_count;
        double deadline = fmin(end, seconds_now() + each + filtering);
        query_of_pattern(&counts->rows[i].pattern, false, false, query);
        query_normalise(query);
        TRY(match_count_until(&by_label, &(match_request){.query = query}, work_step(job->work, 0, 0, 1),
                              deadline, &found, &goes_on));
        counts->rows[i].count = big_value(&found.count);
    }
done:
    if (!goes_on) {
        tally_free(counts);
    }
    label_index_free(&by_label);
    host_free(query);
    return status;
}
