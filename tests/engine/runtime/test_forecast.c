/* The time that a job has left. */
#include "engine/runtime/forecast.h"
#include "prims/duration_text.h"
#include "tests/support/expect.h"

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
        cmocka_unit_test(durations_take_their_largest_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
