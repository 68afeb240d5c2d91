/* A rough length of time, for people. */
#pragma once

#include <stdio.h>

enum { DURATION_TEXT_SIZE = 64 };

/* In the largest unit of which it has two, such as "90 minutes". Returns the text. */
static inline const char *duration_text(double seconds, char text[DURATION_TEXT_SIZE])
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{1, "s"}, {60, "minutes"}, {3600, "hours"}, {86400, "days"}, {365.25 * 86400, "years"}};
    size_t unit = sizeof units / sizeof *units - 1;
    while (unit && seconds < 2 * units[unit].seconds) {
        unit--;
    }
    (void)snprintf(text, DURATION_TEXT_SIZE, "%.0f %s", seconds / units[unit].seconds, units[unit].name);
    return text;
}
