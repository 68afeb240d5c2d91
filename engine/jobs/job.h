/* A job under way: its choice of device, its announcement if it is long, and its report. */
#pragma once

#include "engine/graph/placement.h"

typedef struct {
    const gmine_graph *graph;
    work_unit work;
    double start_time;
    double earlier_build_seconds;
    uint64_t earlier_bus_bytes; /* Apart from those of building. */
    double earlier_expected_seconds;
} running_job;

static const char advice_to_estimate[] = "--error 5% estimates it instead";

/* With `device: auto`, a long job on a small graph moves it to the GPU now. */
gmine_status job_begin(const gmine_graph *graph, work_unit work, time_estimate time, running_job *job);

/* For a job that can estimate its work only once it has begun. */
gmine_status job_reconsider(running_job *job, time_estimate time);

/* On the job's own device. */
double job_seconds(const running_job *job, time_estimate time);

/* Tells the user now if a job is going to take long. `seconds` is for one rank alone, or 0 if it is not
 * known. `advice` is static text, and may be empty. */
void job_announce(const running_job *job, double seconds, const char *advice);

run_report job_report(const running_job *job, mining_strategy strategy);
