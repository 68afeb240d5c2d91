/* One run of a command, from its arguments to its output. Functions return an exit status, having said why if
 * it is not 0. */
#pragma once

#include "request.h"

/* A front end sets the first two members, and the run owns the rest. */
typedef struct program_state {
    int (*load)(struct program_state *state);
    bool sees_terminal; /* False under a launcher, which may pass off a file as one. */

    gmine_context *context;
    command_request request;
    gmine_graph *graph;
    gmine_table *result;
} program_state;

int program_run(int argc, char **argv, program_state *state);

/* Ends the process, or returns the status for main() to do so. */
int program_end(program_state *state, int status);

/* Steps of program_run(). */
int load_graph(program_state *state);
int run_job(program_state *state);
