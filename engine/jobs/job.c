#include "engine/jobs/job.h"

#include "engine/graph/announcing.h"
#include "prims/timer.h"

gmine_status job_begin(const gmine_graph *graph, work_unit work, time_estimate time, running_job *job)
{
    *job = (running_job){graph,
                         work,
                         seconds_now(),
                         graph->placement->build_seconds,
                         graph->context->bus_bytes - graph->placement->build_bus_bytes,
                         graph->context->expected_seconds};
    return job_reconsider(job, time);
}

gmine_status job_reconsider(running_job *job, time_estimate time)
{
    /* A range is in the memory of the device that it was loaded for. */
    return job->work.range ? GMINE_OK : graph_place(job->graph, time, job->work);
}

double job_seconds(const running_job *job, time_estimate time)
{
    return graph_seconds(job->graph, time);
}

void job_announce(const running_job *job, double seconds, const char *advice)
{
    announce_seconds(job->graph, work_with_advice(job->work, advice), seconds);
}

run_report job_report(const running_job *job, mining_strategy strategy)
{
    run_report report = graph_report(job->graph);
    report.strategy = strategy_names[strategy];
    /* Moving the graph counts as building it. */
    report.mine_seconds =
        seconds_now() - job->start_time - (report.build_seconds - job->earlier_build_seconds);
    report.mine_bus_bytes = job->graph->context->bus_bytes - report.build_bus_bytes - job->earlier_bus_bytes;
    report.expected_seconds = job->graph->context->expected_seconds - job->earlier_expected_seconds;
    return report;
}
