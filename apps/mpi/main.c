/* gmine-mpi: rank 0 runs the gmine command, and calls the other ranks in if its job can be divided.
 *
 * MPI's default handler ends all ranks when one of its calls fails, so their results need no checks. */
#include <mpi.h>
#include <string.h>
#include <time.h>

#include "console.h"
#include "machine.h"
#include "program.h"
#include "signals.h"

/* Rank 0 tells the others this, or its exit status. */
enum { JOIN_IN = -1 };

static int rank, rank_count;

static int sum_words(void *user, uint64_t *words, size_t count)
{
    (void)user;
    return MPI_Allreduce(MPI_IN_PLACE, words, (int)count, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
}

static int gather_bytes(void *user, const void *own, size_t bytes, void *all)
{
    (void)user;
    return MPI_Allgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, MPI_COMM_WORLD);
}

/* MPI's own wait would spin, on cores that rank 0 may be using. */
static int pass_order(int order)
{
    MPI_Request request;
    MPI_Ibcast(&order, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    for (int done = 0; !MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE) && !done;) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return order;
}

/* For the steps before the job. All get the status of the lowest rank that failed, and rank 0 says why. */
static int agree(int status)
{
    struct {
        int rank, status;
    } first = {status ? rank : rank_count, status};
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_2INT, MPI_MINLOC, MPI_COMM_WORLD);
    if (first.status && first.rank) {
        char line[LINE_SIZE];
        memcpy(line, last_line_said(), sizeof line);
        MPI_Bcast(line, sizeof line, MPI_CHAR, first.rank, MPI_COMM_WORLD);
        say("rank %d: %s", first.rank, line);
    }
    return first.status;
}

static bool divides(const command_definition *command)
{
    static const char *const names[] = {"count-patterns", "count-cliques", "match", "orbits", "motifs"};
    for (size_t i = 0; command && i < sizeof names / sizeof *names; i++) {
        if (!strcmp(command->name, names[i])) {
            return true;
        }
    }
    return false;
}

static int join_team(gmine_context *context)
{
    return exit_status_of(context, gmine_context_join_team(context, (unsigned)rank, (unsigned)rank_count,
                                                           sum_words, gather_bytes, NULL));
}

/* `status` is that of this rank so far. */
static int load_together(program_state *state, int status)
{
    status = agree(status);
    status = status ? status : agree(take_part_of_machine(state->context, state->request.quiet));
    return status ? status : agree(load_graph(state));
}

static int load_as_leader(program_state *state)
{
    const command_request *request = &state->request;
    if (rank_count == 1) {
        return load_graph(state);
    }
    if (!divides(request->command) || is_listing(request)) {
        if (!request->quiet) {
            say("%s%s does not divide its work, so rank 0 does it alone", request->command->name,
                is_listing(request) ? " --list" : "");
        }
        return load_graph(state);
    }
    if (!strcmp(request->graph, "-")) {
        return FAIL(EXIT_USAGE, "every rank reads the graph, so it must be a file and not standard input");
    }
    pass_order(JOIN_IN);
    return load_together(state, join_team(state->context));
}

/* Rank 0 has accepted the command, and reports whatever goes wrong in the job itself. */
static void help_with_job(int argc, char **argv, program_state *state)
{
    state->request.command = argc > 1 ? find_command(argv[1]) : NULL;
    int status = divides(state->request.command) ? 0 : FAIL(EXIT_USAGE, "its command is not that of rank 0");
    if (!status && gmine_context_create(&state->context)) {
        status = FAIL(EXIT_RESOURCE, "out of memory");
    }
    status = status ? status : join_team(state->context);
    status = status ? status : request_read(state->context, argc - 1, argv + 1, &state->request);
    if (!load_together(state, status)) {
        (void)run_job(state);
    }
}

/* Only the main thread calls MPI, but others run beside it. Each rank was granted a level of its own. */
static int check_threading(int granted)
{
    MPI_Allreduce(MPI_IN_PLACE, &granted, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return granted >= MPI_THREAD_FUNNELED
               ? 0
               : FAIL(EXIT_RESOURCE,
                      "this MPI allows no threads; gmine-mpi needs one that grants MPI_THREAD_FUNNELED");
}

int main(int argc, char **argv)
{
    int threading = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    handle_signals();
    program_state state = {.load = load_as_leader};
    if (rank) {
        console_mute();
    }
    int status = check_threading(threading);
    if (!status && rank == 0) {
        status = pass_order(program_run(argc, argv, &state));
    } else if (!status) {
        while ((status = pass_order(0)) == JOIN_IN) {
            help_with_job(argc, argv, &state);
        }
    }
    MPI_Finalize();
    return program_end(&state, status);
}
