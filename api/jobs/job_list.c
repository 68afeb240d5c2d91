#include "api/jobs/jobs.h"

extern const job_definition count_cliques_job;
extern const job_definition count_patterns_job;
extern const job_definition match_job;
extern const job_definition frequent_job;
extern const job_definition motifs_job;
extern const job_definition null_graphs_job;
extern const job_definition info_job;
extern const job_definition orbits_job;
extern const job_definition convert_job;
extern const job_definition temporal_job;

const job_definition *const jobs[MAX_JOBS + 1] = {
    &count_cliques_job, &count_patterns_job, &match_job,   &frequent_job,    &motifs_job,
    &info_job,          &orbits_job,         &convert_job, &null_graphs_job, &temporal_job,
};
