/* The time that a job has left: its estimate at first, and then more and more the pace of its finished steps.
 *
 * How far a step has come says little, since its costliest tasks come first. So only whole steps count, and
 * long jobs weigh theirs by their estimated times. */
#pragma once

#include "prims/portable.h"

BEGIN_C_LINKAGE

/* A zeroed forecast knows nothing. Times are seconds on one clock. */
typedef struct {
    double seconds, start;
    double first, last; /* The part of the job's progress that it covers. */
    double from, to;    /* The present step, as fractions of that. */
    double step_start;
} time_forecast;

time_forecast forecast_for(double seconds, double first, double last, double now);
void forecast_note_step(time_forecast *forecast, double from, double to, double now);

/* Negative if it is not known. */
double forecast_seconds_left(const time_forecast *forecast, double now);

END_C_LINKAGE
