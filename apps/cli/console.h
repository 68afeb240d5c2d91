/* Standard error: failures, the library's notes and warnings, and the progress bar. */
#pragma once

#include <stdbool.h>

#include <gmine/gmine.h>

enum { EXIT_USAGE = 2, EXIT_RESOURCE = 3, EXIT_INTERRUPTED = 130 };
enum { LINE_SIZE = 4096 };

/* Prints "gmine: " and one line. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For a process whose failures another one reports. */
void console_mute(void);
const char *last_line_said(void);

/* Says why, and yields the exit status. A macro, so that analysers see that it is never 0. */
#define FAIL(exit_status, ...) (say(__VA_ARGS__), (exit_status))

/* The exit status for what a call on this context returned, after saying why if it failed. */
int exit_status_of(const gmine_context *context, gmine_status status);

/* With `quiet`, only warnings get through. */
void console_attach(gmine_context *context, bool quiet);

/* For the rest of the run. */
void hide_progress(void);

/* Safe from a signal handler. */
void erase_progress(void);

/* The `run` part of the table's report. */
void print_stats(const gmine_table *table);
