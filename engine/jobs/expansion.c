#include "engine/jobs/expansion.h"

gmine_status expansion_place_and_run(running_job *job, expansion_program *program, const char *advice,
                                     pattern_tally *counts)
{
    time_estimate time;
    RETURN_IF_FAILED(estimate_expansion(job->graph, program, job->work, counts, &time));
    RETURN_IF_FAILED(job_reconsider(job, time));
    job_announce(job, job_seconds(job, time), advice);
    return expand_embeddings(job->graph, program, job->work, (result_sink){.patterns = counts});
}
