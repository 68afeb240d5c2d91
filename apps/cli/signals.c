#include "signals.h"

#include <signal.h>
#include <unistd.h>

#include "console.h"
#include "destination.h"
#include "input_watch.h"

/* Nothing is worth unwinding for, and cancelling could not stop a read or write that is blocked. */
static void stop(int number)
{
    static const char message[] = "gmine: interrupted\n";
    destination_discard();
    erase_progress();
    if (number == SIGINT) {
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        _exit(EXIT_INTERRUPTED);
    }
    (void)raise(number);
}

static const int faults[] = {SIGBUS, SIGSEGV, SIGFPE, SIGABRT};
static struct sigaction before_faults[sizeof faults / sizeof *faults];

/* Any other fault goes on to whatever would have handled it. */
static void explain_fault(int number)
{
    stop_if_input_changed();
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        sigaction(faults[i], &before_faults[i], NULL);
    }
    (void)raise(number);
}

void handle_signals(void)
{
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        sigaction(faults[i], &(struct sigaction){.sa_handler = explain_fault}, &before_faults[i]);
    }
    struct sigaction stopping = {.sa_handler = stop, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &stopping, NULL);
    sigaction(SIGTERM, &stopping, NULL);
    /* nohup starts a program with this ignored. */
    struct sigaction hangup;
    if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &stopping, NULL);
    }
    /* A closed pipe and a limit on file size then fail the write, which can be explained. */
    struct sigaction ignoring = {.sa_handler = SIG_IGN};
    sigaction(SIGPIPE, &ignoring, NULL);
    sigaction(SIGXFSZ, &ignoring, NULL);
}
