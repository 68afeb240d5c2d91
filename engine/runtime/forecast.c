#include "engine/runtime/forecast.h"

#include <math.h>

/* Finished steps count as much as the estimate once they have taken this share of it. */
static const double share_that_convinces = 0.05;

/* A step that is overdue is taken to need this share of its time so far again. */
static const double overdue_share = 0.25;

time_forecast forecast_for(double seconds, double first, double last, double now)
{
    return (time_forecast){seconds, now, first, last, 0, 1, now};
}

void forecast_note_step(time_forecast *forecast, double from, double to, double now)
{
    double span = forecast->last - forecast->first;
    if (span > 0 && (from - forecast->first) / span >= forecast->from) {
        from = fmin(1, (from - forecast->first) / span);
        forecast->step_start = from > forecast->from ? now : forecast->step_start;
        forecast->from = from;
        forecast->to = fmin(1, (to - forecast->first) / span);
    }
}

double forecast_seconds_left(const time_forecast *forecast, double now)
{
    if (!(forecast->seconds > 0)) {
        return -1;
    }
    double finished = forecast->step_start - forecast->start;
    double trust = finished / (finished + share_that_convinces * forecast->seconds);
    double whole = forecast->from > 0 ? trust * finished / forecast->from + (1 - trust) * forecast->seconds
                                      : forecast->seconds;
    double in_step = now - forecast->step_start;
    double step = whole * (forecast->to - forecast->from);
    return whole * (1 - forecast->to) + fmax(step - in_step, overdue_share * in_step);
}
