#include "engine/runtime/work.h"

#include "prims/timer.h"

gmine_status work_progress(work_unit work, const char *stage, double fraction)
{
    stage = work.stage ? work.stage : stage;
    if (work.context->on_progress) {
        forecast_note_step(&work.context->forecast, work.from, work.to, seconds_now());
    }
    RETURN_IF_FAILED(context_progress(work.context, stage, work.from + fraction * (work.to - work.from)));
    bool is_late = work.deadline > 0 && seconds_now() > work.deadline;
    return is_late ? SET_ERROR(work.context, GMINE_CANCELLED, "out of time while %s", stage) : GMINE_OK;
}
