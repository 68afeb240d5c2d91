#include "engine/graph/announcing.h"

#include "prims/duration_text.h"
#include "prims/timer.h"

double graph_seconds(const gmine_graph *graph, time_estimate time)
{
    return ON_GPU(graph) ? time.on_gpu : time.on_one_core / context_threads(graph->context);
}

void announce_seconds(const gmine_graph *graph, work_unit work, double seconds)
{
    const double noted_seconds = 120;
    const double warned_seconds = 3600;
    if (!work.advice || graph->is_internal) {
        return;
    }
    seconds /= max_u32(1, work.roots.count);
    graph->context->forecast = forecast_for(seconds, work.from, work.to, seconds_now());
    graph->context->expected_seconds += seconds;
    graph->context->late_advice = seconds < noted_seconds && *work.advice ? work.advice : NULL;
    graph->context->late_time = seconds_now() + noted_seconds;
    if (seconds >= noted_seconds) {
        char duration[DURATION_TEXT_SIZE];
        context_tell(graph->context, seconds >= warned_seconds ? GMINE_WARNING : GMINE_NOTE,
                     "this job will take roughly %s on the %s%s%s", duration_text(seconds, duration),
                     ON_GPU(graph) ? "GPU" : "CPU", *work.advice ? "; " : "", work.advice);
    }
}
