/* Times each rank's share of a job alone, which shows their balance on one GPU or one machine.
 *
 * The ranks are threads that take turns: only one runs at a time, until its next exchange. A rank's time is
 * the sum of its turns, so it has the copies to and from its GPU, and leaves out what a network would add. */
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <gmine/gmine.h>

enum { REPEATS = 3, MOST_RANKS = 64, EXIT_USAGE = 2 };

typedef struct {
    struct team *team;
    gmine_context *context;
    gmine_graph *graph;
    gmine_table *counts;
    gmine_status status;
    const void *offer; /* To the exchange that is under way. */
    uint64_t *words;
    double seconds, best_seconds;
} rank;

typedef struct team {
    const char *job;
    unsigned size;
    pthread_mutex_t turn;
    pthread_barrier_t barrier;
    rank ranks[MOST_RANKS];
} team;

static double seconds_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void take_turn(rank *self)
{
    pthread_mutex_lock(&self->team->turn);
    self->seconds -= seconds_now();
}

/* Returns when all ranks have had theirs. */
static void end_turn(rank *self)
{
    self->seconds += seconds_now();
    pthread_mutex_unlock(&self->team->turn);
    pthread_barrier_wait(&self->team->barrier);
}

static int gather(void *user, const void *own, size_t bytes, void *all)
{
    rank *self = user;
    self->offer = own;
    end_turn(self);
    for (unsigned i = 0; i < self->team->size; i++) {
        memcpy((char *)all + i * bytes, self->team->ranks[i].offer, bytes);
    }
    pthread_barrier_wait(&self->team->barrier);
    take_turn(self);
    return 0;
}

/* Each rank adds up one part of the words for all. */
static int sum(void *user, uint64_t *words, size_t count)
{
    rank *self = user;
    team *all = self->team;
    size_t index = (size_t)(self - all->ranks);
    self->words = words;
    end_turn(self);
    for (size_t word = count * index / all->size; word < count * (index + 1) / all->size; word++) {
        uint64_t total = 0;
        for (unsigned i = 0; i < all->size; i++) {
            total += all->ranks[i].words[word];
        }
        for (unsigned i = 0; i < all->size; i++) {
            all->ranks[i].words[word] = total;
        }
    }
    pthread_barrier_wait(&all->barrier);
    take_turn(self);
    return 0;
}

static unsigned small_number(const char *text)
{
    char *rest = NULL;
    unsigned long number = strtoul(text, &rest, 10);
    return *rest || number > UINT16_MAX ? 0 : (unsigned)number;
}

static gmine_status run_job(rank *self)
{
    const char *job = self->team->job;
    if (!strncmp(job, "census", strlen("census"))) {
        unsigned size = small_number(job + strlen("census"));
        return gmine_count_patterns(self->graph, size, size, NULL, &self->counts);
    }
    return small_number(job)
               ? gmine_count_cliques(self->graph, small_number(job), small_number(job), NULL, &self->counts)
               : gmine_match(self->graph, job, NULL, &self->counts);
}

/* All ranks fail together, so all repeat equally often. */
static void *time_rank(void *argument)
{
    rank *self = argument;
    self->best_seconds = INFINITY;
    for (unsigned run = 0; !self->status && run < REPEATS; run++) {
        gmine_table_free(self->counts);
        self->seconds = 0;
        take_turn(self);
        self->status = run_job(self);
        end_turn(self);
        self->best_seconds = self->seconds < self->best_seconds ? self->seconds : self->best_seconds;
    }
    return NULL;
}

/* `settings` ends with NULL, and each is KEY=VALUE. */
static gmine_status load(rank *self, const char *path, char **settings)
{
    gmine_status status = gmine_context_create(&self->context);
    for (; !status && *settings; settings++) {
        char key[GMINE_SCRATCH_SIZE];
        int length = (int)strcspn(*settings, "=");
        (void)snprintf(key, sizeof key, "%.*s", length, *settings);
        status = gmine_context_set(self->context, key, *settings + length + ((*settings)[length] != '\0'));
    }
    status = status ? status : gmine_graph_load(self->context, path, NULL, &self->graph);
    return status ? status
                  : gmine_context_join_team(self->context, (unsigned)(self - self->team->ranks),
                                            self->team->size, sum, gather, self);
}

static bool has_failed(const rank *one)
{
    if (one->status) {
        const char *message = gmine_context_error(one->context);
        (void)fprintf(stderr, "time_shares: %s\n", *message ? message : gmine_status_text(one->status));
    }
    return one->status;
}

static bool time_team(team *all, const char *path, char **settings)
{
    for (rank *one = all->ranks; one < all->ranks + all->size; one++) {
        one->team = all;
        one->status = load(one, path, settings);
        if (has_failed(one)) {
            return false;
        }
    }
    pthread_t threads[MOST_RANKS];
    unsigned size = all->size;
    pthread_barrier_init(&all->barrier, NULL, size);
    for (unsigned i = 0; i < size; i++) {
        if (pthread_create(&threads[i], NULL, time_rank, &all->ranks[i])) {
            (void)fprintf(stderr, "time_shares: cannot start a thread for each rank\n");
            _Exit(EXIT_FAILURE);
        }
    }
    for (unsigned i = 0; i < size; i++) {
        pthread_join(threads[i], NULL);
    }
    pthread_barrier_destroy(&all->barrier);
    return !has_failed(all->ranks);
}

static bool are_equal(const gmine_table *first, const gmine_table *second)
{
    size_t columns = gmine_table_column_count(first);
    bool equal = gmine_table_row_count(first) == gmine_table_row_count(second);
    for (size_t cell = 0; equal && cell < gmine_table_row_count(first) * columns; cell++) {
        char scratch[2][GMINE_SCRATCH_SIZE];
        equal = !strcmp(gmine_table_text(first, cell / columns, cell % columns, scratch[0]),
                        gmine_table_text(second, cell / columns, cell % columns, scratch[1]));
    }
    return equal;
}

static bool compare_shares(const rank *whole, const team *all)
{
    double total = 0;
    double slowest = 0;
    printf("share\tseconds\nall\t%.6f\n", whole->best_seconds);
    for (unsigned i = 0; i < all->size; i++) {
        double seconds = all->ranks[i].best_seconds;
        if (!are_equal(whole->counts, all->ranks[i].counts)) {
            (void)fprintf(stderr, "time_shares: rank %u has other counts than one context alone\n", i);
            return false;
        }
        printf("%u\t%.6f\n", i, seconds);
        total += seconds;
        slowest = seconds > slowest ? seconds : slowest;
    }
    printf("The slowest share takes %.3f times the mean, and %.3f times the whole.\n",
           slowest * all->size / total, slowest / whole->best_seconds);
    return true;
}

static void team_free(team *all)
{
    for (rank *one = all->ranks; one < all->ranks + all->size; one++) {
        gmine_table_free(one->counts);
        gmine_graph_free(one->graph);
        gmine_context_free(one->context);
    }
}

int main(int argc, char **argv)
{
    unsigned size = argc < 4 ? 0 : small_number(argv[3]);
    if (!size || size > MOST_RANKS) {
        (void)fprintf(stderr,
                      "usage: time_shares GRAPH CLIQUE_SIZE|censusSIZE|PATTERN RANKS [SETTING=VALUE...]\n");
        return EXIT_USAGE;
    }
    team alone = {.job = argv[2], .size = 1, .turn = PTHREAD_MUTEX_INITIALIZER};
    team all = {.job = argv[2], .size = size, .turn = PTHREAD_MUTEX_INITIALIZER};
    bool passed = time_team(&alone, argv[1], argv + 4) && time_team(&all, argv[1], argv + 4) &&
                  compare_shares(alone.ranks, &all);
    team_free(&alone);
    team_free(&all);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
