#include "console.h"

#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "input_watch.h"
#include "prims/duration_text.h"
#include "prims/safe_text.h"
#include "prims/timer.h"

enum { BAR_WIDTH = 16, PROGRESS_WIDTH = 79 };

static const double progress_delay = 1.0;

static double start_time;
static bool is_muted, shows_progress, is_quiet;
static char last_line[LINE_SIZE];
static volatile sig_atomic_t shown_width; /* Of the progress line, or 0. */

/* Spaces do it on every terminal, where an escape sequence would not. */
void erase_progress(void)
{
    size_t width = (size_t)shown_width;
    if (width) {
        char blank[PROGRESS_WIDTH + 2];
        memset(blank, ' ', sizeof blank);
        blank[0] = blank[width + 1] = '\r';
        shown_width = 0;
        (void)!write(STDERR_FILENO, blank, width + 2);
    }
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(last_line, sizeof last_line, format, arguments);
    va_end(arguments);
    /* Messages quote files and arguments, whose control characters must not act on the terminal. */
    disarm_controls(last_line);
    if (!is_muted) {
        erase_progress();
        (void)fprintf(stderr, "gmine: %s\n", last_line);
    }
}

void console_mute(void)
{
    is_muted = true;
}

const char *last_line_said(void)
{
    return last_line;
}

int exit_status_of(const gmine_context *context, gmine_status status)
{
    if (status == GMINE_OK) {
        return 0;
    }
    say("%s", gmine_context_error(context));
    switch (status) {
    case GMINE_ERROR_ARGUMENT:
    case GMINE_ERROR_INPUT:
        return EXIT_USAGE;
    case GMINE_ERROR_MEMORY:
    case GMINE_ERROR_DEVICE:
    case GMINE_ERROR_OUTPUT:
        return EXIT_RESOURCE;
    case GMINE_CANCELLED:
        return EXIT_INTERRUPTED;
    default:
        return 1;
    }
}

static void show_message(void *user, gmine_severity severity, const char *message)
{
    (void)user;
    if (severity == GMINE_WARNING || !is_quiet) {
        say("%s%s", severity == GMINE_WARNING ? "warning: " : "", message);
    }
}

static int show_progress(void *context, const char *stage, double fraction)
{
    stop_if_input_changed();
    double elapsed = seconds_now() - start_time;
    if (!shows_progress || elapsed < progress_delay) {
        return 0;
    }
    double left = gmine_context_seconds_left(context);
    fraction = left < 0 ? fraction : elapsed / (elapsed + left);
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i < (int)(fraction * (double)BAR_WIDTH) ? '#' : '.';
    }
    char duration[DURATION_TEXT_SIZE];
    char line[PROGRESS_WIDTH + DURATION_TEXT_SIZE];
    (void)snprintf(line, sizeof line, "[%s] %3d%% %4d s  %s%s%s%s", bar, (int)(100 * fraction), (int)elapsed,
                   left < 1 ? "" : "about ", left < 1 ? "" : duration_text(left, duration),
                   left < 1 ? "" : " left  ", stage);
    /* A line that wrapped could not be drawn over. */
    struct winsize window = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    int width = window.ws_col && window.ws_col <= PROGRESS_WIDTH ? window.ws_col - 1 : PROGRESS_WIDTH;
    shown_width = width;
    (void)fprintf(stderr, "\r%-*.*s", width, width, line);
    return 0;
}

void console_attach(gmine_context *context, bool quiet)
{
    start_time = seconds_now();
    is_quiet = quiet;
    shows_progress = !quiet && isatty(STDERR_FILENO);
    gmine_context_on_message(context, show_message, NULL);
    gmine_context_on_progress(context, show_progress, context);
}

void hide_progress(void)
{
    shows_progress = false;
    erase_progress();
}

void print_stats(const gmine_table *table)
{
    static const char prefix[] = "run.";
    const char *key = NULL;
    for (size_t i = 0; (key = gmine_table_report_key(table, i)); i++) {
        if (!strncmp(key, prefix, strlen(prefix))) {
            (void)fprintf(stderr, "%s: %s\n", key + strlen(prefix), gmine_table_report(table, key));
        }
    }
}
