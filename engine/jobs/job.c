#include "engine/jobs/job.h"

#include "prims/timer.h"

gmine_status job_begin(const gmine_graph *graph, work_unit work, time_estimate time, running_job *job)
{
    *job = (running_job){graph, work, seconds_now(), graph->placement->build_seconds,
                         graph->context->bus_bytes - graph->placement->build_bus_bytes};
    return job_reconsider(job, time);
}

gmine_status job_reconsider(running_job *job, time_estimate time)
{
    /* A range is in the memory of the device that it was loaded for. */
    return job->work.range ? GMINE_OK : graph_place(job->graph, time, job->work);
}

double job_seconds(const running_job *job, time_estimate time)
{
    return ON_GPU(job->graph) ? time.on_gpu : time.on_one_core / context_threads(job->graph->context);
}

void job_announce(const running_job *job, double seconds, const char *advice)
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{365.25 * 86400, "years"}, {86400, "days"}, {3600, "hours"}, {60, "minutes"}};
    seconds /= max_u32(1, job->work.roots.count);
    for (size_t i = 0; i < ARRAY_LENGTH(units) && !job->graph->is_internal; i++) {
        if (seconds >= 2 * units[i].seconds) {
            context_tell(job->graph->context, seconds >= 3600 ? GMINE_WARNING : GMINE_NOTE,
                         "this job will take roughly %.0f %s on the %s%s%s", seconds / units[i].seconds,
                         units[i].name, ON_GPU(job->graph) ? "GPU" : "CPU", *advice ? "; " : "", advice);
            return;
        }
    }
}

run_report job_report(const running_job *job, mining_strategy strategy)
{
    run_report report = graph_report(job->graph);
    report.strategy = strategy_names[strategy];
    /* Moving the graph counts as building it. */
    report.mine_seconds =
        seconds_now() - job->start_time - (report.build_seconds - job->earlier_build_seconds);
    report.mine_bus_bytes = job->graph->context->bus_bytes - report.build_bus_bytes - job->earlier_bus_bytes;
    return report;
}
