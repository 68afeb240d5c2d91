#include "program.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "console.h"
#include "destination.h"
#include "help.h"
#include "input_watch.h"
#include "output_checks.h"

int load_graph(program_state *state)
{
    const command_request *request = &state->request;
    watch_input(request->graph);
    gmine_status status =
        gmine_graph_load(state->context, request->graph, options_of(&request->load_options), &state->graph);
    stop_if_input_changed();
    unwatch_input_unless_stored();
    return exit_status_of(state->context, status);
}

int run_job(program_state *state)
{
    const command_request *request = &state->request;
    gmine_status status =
        gmine_run(state->graph, request->command->name, options_of(&request->job_options), &state->result);
    stop_if_input_changed();
    return exit_status_of(state->context, status);
}

static int compute(program_state *state)
{
    switch (state->request.command->kind) {
    case RUNS_JOB:
        return run_job(state);
    case LISTS_DEVICES:
        return exit_status_of(state->context, gmine_list_devices(state->context, &state->result));
    default:
        return 0;
    }
}

static gmine_format format_for(const program_state *state, FILE *stream)
{
    gmine_format usual =
        state->sees_terminal && isatty(fileno(stream)) ? GMINE_FORMAT_TABLE : GMINE_FORMAT_TSV;
    return state->request.has_format ? state->request.format : usual;
}

static gmine_status write_result(const program_state *state, FILE *stream)
{
    if (state->request.command->kind == PRINTS_SETTINGS) {
        return gmine_context_write_config(state->context, stream);
    }
    warn_of_result(&state->request, state->result, format_for(state, stream));
    return gmine_table_write(state->result, format_for(state, stream), stream);
}

static int compute_then_write(program_state *state, FILE *stream)
{
    int status = compute(state);
    erase_progress();
    return !status && write_result(state, stream) ? destination_failed(errno) : status;
}

static int write_while_computing(program_state *state, FILE *stream)
{
    const command_request *request = &state->request;
    /* A bar would be drawn among the rows. */
    if (isatty(fileno(stream))) {
        hide_progress();
    }
    gmine_status status =
        gmine_run_and_write(state->graph, request->command->name, options_of(&request->job_options),
                            format_for(state, stream), stream, &state->result);
    int cause = errno;
    stop_if_input_changed();
    erase_progress();
    return status == GMINE_ERROR_OUTPUT ? destination_failed(cause) : exit_status_of(state->context, status);
}

static bool holds_collection(const gmine_graph *graph)
{
    gmine_table *facts = NULL;
    bool holds = !gmine_graph_info(graph, NULL, &facts) && gmine_table_report(facts, "graph.graphs");
    gmine_table_free(facts);
    return holds;
}

/* A collection may have millions of frequent patterns. An aligned table needs them all for its widths. */
static bool is_streamed(const program_state *state, FILE *stream)
{
    const command_request *request = &state->request;
    gmine_format format = format_for(state, stream);
    return is_listing(request) || stores_graph(request->command) ||
           (!strcmp(request->command->name, "frequent") &&
            (format == GMINE_FORMAT_TSV || format == GMINE_FORMAT_CSV) && holds_collection(state->graph));
}

/* The destination is opened first, so that a wrong path does not cost a long job. */
static int run_request(program_state *state)
{
    const command_request *request = &state->request;
    console_attach(state->context, request->quiet);
    FILE *stream = NULL;
    int status = refuse_overwriting(request);
    status = status ? status : destination_open(request->output, &stream);
    if (!status) {
        warn_of_extension(request, format_for(state, stream));
    }
    if (!status && request->command->kind == RUNS_JOB) {
        status = state->load(state);
    }
    if (!status) {
        status = is_streamed(state, stream) ? write_while_computing(state, stream)
                                            : compute_then_write(state, stream);
    }
    if (!status && stores_graph(request->command)) {
        status = destination_sync();
    }
    if (!status) {
        status = destination_commit();
    }
    if (!status && request->stats) {
        print_stats(state->result);
    }
    destination_discard();
    return status;
}

static int refuse_command(const char *name)
{
    say(name ? "unknown command '%s'; the commands are:" : "a command is needed; the commands are:", name);
    for (const command_definition *command = commands; command->name; command++) {
        (void)fprintf(stderr, "  %-16s%s\n", command->name, command->summary);
    }
    (void)fprintf(stderr, "See `gmine --help`.\n");
    return EXIT_USAGE;
}

static int print_help(const command_definition *command)
{
    if (command) {
        print_command_help(command);
    } else {
        print_overview();
    }
    return destination_commit();
}

int program_run(int argc, char **argv, program_state *state)
{
    if (argc < 2) {
        return refuse_command(NULL);
    }
    if (!strcmp(argv[1], "--version")) {
        printf("gmine %s\n", gmine_version());
        return destination_commit();
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        return print_help(argc > 2 ? find_command(argv[2]) : NULL);
    }
    state->request.command = find_command(argv[1]);
    if (!state->request.command) {
        return refuse_command(argv[1]);
    }
    if (gmine_context_create(&state->context)) {
        return FAIL(EXIT_RESOURCE, "out of memory");
    }
    int status = request_read(state->context, argc - 1, argv + 1, &state->request);
    if (status) {
        return status;
    }
    return state->request.help ? print_help(state->request.command) : run_request(state);
}

int program_end(program_state *state, int status)
{
    request_free(&state->request);
#ifdef __SANITIZE_ADDRESS__
    gmine_table_free(state->result);
    gmine_graph_free(state->graph);
    gmine_context_free(state->context);
    return status;
#else
    /* The output is closed, and the system takes back memory and the GPU faster than freeing them would. */
    _exit(status);
#endif
}
