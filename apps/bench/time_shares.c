/* Times each rank's partition of a clique count alone, which shows their balance on one GPU or one machine.
 *
 * The callbacks pretend that the other ranks agree with this one and find nothing. That gives a partition's
 * own count only for cliques, whose ranks exchange nothing until the end. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gmine/gmine.h>

enum { REPEATS = 5, EXIT_USAGE = 2 };

typedef struct {
    gmine_context *context;
    gmine_graph *graph;
    unsigned size, ranks;
} experiment;

typedef struct {
    uint64_t cliques;
    double seconds;
} timing;

/* NOLINTNEXTLINE(readability-non-const-parameter): the library sets the signature. */
static int add_nothing(void *user, uint64_t *words, size_t count)
{
    (void)user, (void)words, (void)count;
    return 0;
}

static int echo(void *user, const void *own, size_t bytes, void *all)
{
    const experiment *e = user;
    for (unsigned rank = 0; rank < e->ranks; rank++) {
        memcpy((char *)all + rank * bytes, own, bytes);
    }
    return 0;
}

/* The best of several runs. */
static gmine_status time_share(experiment *e, unsigned rank, unsigned ranks, timing *best)
{
    gmine_status status = gmine_context_join_team(e->context, rank, ranks, add_nothing, echo, e);
    *best = (timing){0, INFINITY};
    for (unsigned run = 0; !status && run < REPEATS; run++) {
        gmine_table *counts = NULL;
        status = gmine_count_cliques(e->graph, e->size, e->size, NULL, &counts);
        status = status ? status : gmine_table_u64(counts, 0, 1, &best->cliques);
        double seconds = status ? 0 : strtod(gmine_table_report(counts, "run.seconds.mine"), NULL);
        best->seconds = seconds < best->seconds ? seconds : best->seconds;
        gmine_table_free(counts);
    }
    return status;
}

static int report_failure(const experiment *e, gmine_status status)
{
    const char *message = gmine_context_error(e->context);
    (void)fprintf(stderr, "time_shares: %s\n", *message ? message : gmine_status_text(status));
    return EXIT_FAILURE;
}

static int compare_shares(experiment *e)
{
    timing whole;
    timing sum = {0};
    double slowest = 0;
    gmine_status status = time_share(e, 0, 1, &whole);
    if (status) {
        return report_failure(e, status);
    }
    printf("share\tcliques\tseconds\nall\t%" PRIu64 "\t%.6f\n", whole.cliques, whole.seconds);
    for (unsigned rank = 0; rank < e->ranks; rank++) {
        timing share;
        status = time_share(e, rank, e->ranks, &share);
        if (status) {
            return report_failure(e, status);
        }
        printf("%u\t%" PRIu64 "\t%.6f\n", rank, share.cliques, share.seconds);
        sum = (timing){sum.cliques + share.cliques, sum.seconds + share.seconds};
        slowest = share.seconds > slowest ? share.seconds : slowest;
    }
    if (sum.cliques != whole.cliques) {
        (void)fprintf(stderr, "time_shares: the shares add up to %" PRIu64 "\n", sum.cliques);
        return EXIT_FAILURE;
    }
    printf("The slowest share takes %.3f times the mean, and %.3f times the whole.\n",
           slowest * e->ranks / sum.seconds, slowest / whole.seconds);
    return 0;
}

static unsigned small_number(const char *text)
{
    char *rest = NULL;
    unsigned long number = strtoul(text, &rest, 10);
    return *rest || number > UINT16_MAX ? 0 : (unsigned)number;
}

int main(int argc, char **argv)
{
    experiment e = {0};
    if (argc < 4 || !(e.size = small_number(argv[2])) || !(e.ranks = small_number(argv[3]))) {
        (void)fprintf(stderr, "usage: time_shares GRAPH CLIQUE_SIZE RANKS [SETTING=VALUE...]\n");
        return EXIT_USAGE;
    }
    gmine_status status = gmine_context_create(&e.context);
    for (int i = 4; !status && i < argc; i++) {
        char *value = argv[i];
        const char *key = strsep(&value, "=");
        status = gmine_context_set(e.context, key, value ? value : "");
    }
    status = status ? status : gmine_graph_load(e.context, argv[1], NULL, &e.graph);
    int exit_status = status ? report_failure(&e, status) : compare_shares(&e);
    gmine_graph_free(e.graph);
    gmine_context_free(e.context);
    return exit_status;
}
