/* The time that a job has left. */
#include <string.h>

#include "engine/runtime/forecast.h"
#include "prims/duration_text.h"
#include "tests/support/expect.h"
#include "tests/support/test_graph.h"

static void expect_left(const time_forecast *forecast, double now, double least, double most)
{
    double left = forecast_seconds_left(forecast, now);
    if (left < least || left > most) {
        fail_msg("at %g s, %g s are left, and not %g to %g", now, left, least, most);
    }
}

static void the_estimate_stands_until_a_step_ends(void **state)
{
    (void)state;
    assert_true(forecast_seconds_left(&(time_forecast){0}, 5) < 0);
    time_forecast forecast = forecast_for(100, 0, 1, 1000);
    expect_left(&forecast, 1030, 69.9, 70.1);
    /* A step that took no time tells nothing. */
    forecast_note_step(&forecast, 0.1, 1, 1000);
    expect_left(&forecast, 1000, 89.9, 90.1);
    expect_left(&forecast, 1400, 50, 200);
}

static void finished_steps_correct_it(void **state)
{
    (void)state;
    static const double real_seconds[] = {40, 100, 500};
    for (size_t i = 0; i < ARRAY_LENGTH(real_seconds); i++) {
        time_forecast forecast = forecast_for(100, 0.5, 1, 0);
        double half = real_seconds[i] / 2;
        forecast_note_step(&forecast, 0.75, 0.8, half);
        /* Work that reports itself as the whole job is passed over. */
        forecast_note_step(&forecast, 0.5, 1, half);
        expect_left(&forecast, half, 0.9 * half, 1.35 * half);
    }
}

typedef struct {
    gmine_context *context;
    char advice[MESSAGE_SIZE];
    double seconds_left;
} watched_job;

static void keep_advice(void *user, gmine_severity severity, const char *message)
{
    (void)severity;
    if (strstr(message, "--error")) {
        (void)snprintf(((watched_job *)user)->advice, MESSAGE_SIZE, "%s", message);
    }
}

static int stop_once_advised(void *user, const char *stage, double fraction)
{
    (void)stage, (void)fraction;
    watched_job *job = user;
    job->context->late_time = 0;
    job->seconds_left = gmine_context_seconds_left(job->context);
    return *job->advice;
}

/* No job here would end in an hour. */
static watched_job watch(const char *name, const char *option)
{
    watched_job job = {.context = context_create()};
    assert_non_null(job.context);
    job.context->settings = (context_settings){.device = DEVICE_CPU, .threads = 1};
    test_graph graph = random_graph(1000, 0.6, 1);
    gmine_graph *built = load_test_graph(job.context, &graph, false);
    gmine_context_on_message(job.context, keep_advice, &job);
    gmine_context_on_progress(job.context, stop_once_advised, &job);
    gmine_table *table = NULL;
    assert_int_equal(gmine_run(built, name, (const char *const[]){option, NULL}, &table), GMINE_CANCELLED);
    assert_true(gmine_context_seconds_left(job.context) < 0);
    gmine_graph_free(built);
    context_free(job.context);
    test_graph_free(&graph);
    return job;
}

static void a_long_job_names_the_way_out(void **state)
{
    (void)state;
    watched_job with_estimate = watch("match", "pattern=0-1-2-0,3-4-5-3,0-3,1-4,2-5");
    assert_non_null(strstr(with_estimate.advice, "will take roughly"));
    assert_true(with_estimate.seconds_left > 3600);
    watched_job without = watch("count-cliques", "size=12");
    assert_non_null(strstr(without.advice, "is taking long"));
    assert_true(without.seconds_left < 0);
}

static void durations_take_their_largest_unit(void **state)
{
    (void)state;
    char text[DURATION_TEXT_SIZE];
    assert_string_equal(duration_text(119, text), "119 s");
    assert_string_equal(duration_text(5400, text), "90 minutes");
    assert_string_equal(duration_text(9 * 86400, text), "9 days");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_stands_until_a_step_ends),
        cmocka_unit_test(finished_steps_correct_it),
        cmocka_unit_test(a_long_job_names_the_way_out),
        cmocka_unit_test(durations_take_their_largest_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
