/* Communicators whose ranks are threads, against one context alone, which the other tests hold to brute
 * force. */
#include <pthread.h>
#include <string.h>

#include "engine/runtime/cluster/communicator.h"
#include "tests/support/setups.h"
#include "tests/support/test_graph.h"

enum { MOST_RANKS = 5 };

typedef struct {
    const char *job;
    const char *options[4];
    mining_strategy strategy;
} request;

typedef struct rank {
    struct thread_team *team;
    gmine_context *context;
    gmine_graph *graph;
    request request;
    const void *offer; /* To the exchange that is under way. */
    uint64_t words_summed;
    gmine_status status;
    char *output;
    count128 counts[3];
} rank;

typedef struct thread_team {
    unsigned size;
    pthread_barrier_t barrier;
    rank ranks[MOST_RANKS];
} thread_team;

static int gather(void *user, const void *own, size_t bytes, void *all)
{
    rank *self = user;
    self->offer = own;
    pthread_barrier_wait(&self->team->barrier);
    for (unsigned i = 0; i < self->team->size; i++) {
        memcpy((char *)all + i * bytes, self->team->ranks[i].offer, bytes);
    }
    pthread_barrier_wait(&self->team->barrier);
    return 0;
}

static int sum(void *user, uint64_t *words, size_t count)
{
    rank *self = user;
    uint64_t *all = must_allocate(self->team->size * count, sizeof *all);
    gather(user, words, count * sizeof *words, all);
    memset(words, 0, count * sizeof *words);
    for (size_t i = 0; i < self->team->size * count; i++) {
        words[i % count] += all[i];
    }
    free(all);
    self->words_summed += count;
    return 0;
}

static void start_team(void **state, unsigned size, thread_team *team)
{
    *team = (thread_team){.size = size};
    pthread_barrier_init(&team->barrier, NULL, size);
    for (unsigned i = 0; i < size; i++) {
        rank *one = &team->ranks[i];
        *one = (rank){.team = team, .context = context_create()};
        assert_non_null(one->context);
        one->context->settings = context_of(state)->settings;
        one->context->forced_parts = context_of(state)->forced_parts;
        one->context->forced_hubs = context_of(state)->forced_hubs;
        one->context->forces_closed_forms = context_of(state)->forces_closed_forms;
#if GMINE_HAS_CUDA
        if (((test_run *)*state)->setup->shared_bytes) {
            pretend_shared_bytes(one->context, ((test_run *)*state)->setup->shared_bytes);
        }
#endif
        expect_ok(one->context, gmine_context_join_team(one->context, i, size, sum, gather, one));
    }
}

static void load_on(rank *one, const test_graph *graph)
{
    gmine_graph_free(one->graph);
    one->graph = load_test_graph(one->context, graph, true);
}

static void load_on_all(thread_team *team, const test_graph *graph)
{
    for (unsigned i = 0; i < team->size; i++) {
        load_on(&team->ranks[i], graph);
    }
}

static void end_team(thread_team *team)
{
    for (rank *one = team->ranks; one < team->ranks + team->size; one++) {
        free(one->output);
        gmine_graph_free(one->graph);
#if GMINE_HAS_CUDA
        assert_true(!one->context->devices || !device_bytes_in_use(one->context));
#endif
        assert_true(one->context->devices || !one->context->host_bytes);
        context_free(one->context);
    }
    pthread_barrier_destroy(&team->barrier);
}

static void *run_request(void *argument)
{
    rank *one = argument;
    size_t length = 0;
    gmine_table *table = NULL;
    free(one->output);
    FILE *stream = open_memstream(&one->output, &length);
    one->context->settings.strategy = one->request.strategy;
    one->status = gmine_run_and_write(one->graph, one->request.job, one->request.options, GMINE_FORMAT_TSV,
                                      stream, &table);
    (void)fclose(stream);
    gmine_table_free(table);
    return NULL;
}

static void on_all(thread_team *team, void *(*work)(void *))
{
    pthread_t threads[MOST_RANKS];
    unsigned size = team->size;
    for (unsigned i = 0; i < size; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, work, &team->ranks[i]), 0);
    }
    for (unsigned i = 0; i < size; i++) {
        pthread_join(threads[i], NULL);
    }
}

static void ask_all(thread_team *team, const request *asked)
{
    for (unsigned i = 0; i < team->size; i++) {
        team->ranks[i].request = *asked;
    }
}

static void expect_as_alone(void **state, thread_team *team, const test_graph *graph, const request *requests,
                            size_t request_count)
{
    rank alone = {.context = context_of(state)};
    load_on(&alone, graph);
    load_on_all(team, graph);
    for (const request *asked = requests; asked < requests + request_count; asked++) {
        alone.request = *asked;
        run_request(&alone);
        expect_ok(alone.context, alone.status);
        ask_all(team, asked);
        on_all(team, run_request);
        for (const rank *one = team->ranks; one < team->ranks + team->size; one++) {
            expect_ok(one->context, one->status);
            if (strcmp(one->output, alone.output)) {
                fail_msg("%s %s, rank %td of %u:\n%.600s\nand alone:\n%.600s", asked->job, asked->options[0],
                         one - team->ranks, team->size, one->output, alone.output);
            }
        }
    }
    free(alone.output);
    gmine_graph_free(alone.graph);
}

static void expect_all_to_fail(const thread_team *team, gmine_status status, const char *message)
{
    for (const rank *one = team->ranks; one < team->ranks + team->size; one++) {
        if (one->status != status || !strstr(one->context->error, message) || *one->output) {
            fail_msg("rank %td: status %d, \"%s\"", one - team->ranks, one->status, one->context->error);
        }
        assert_string_equal(one->context->error, team->ranks->context->error);
    }
}

static const request every_kind[] = {
    {"count-patterns", {"size=2-4"}, STRATEGY_FORMULA},
    {"count-patterns", {"size=3"}, STRATEGY_FORMULA},
    {"count-patterns", {"size=5"}, STRATEGY_FORMULA},
    {"count-patterns", {"size=2-3", "directed"}, STRATEGY_FORMULA},
    {"count-patterns", {"size=2-5"}, STRATEGY_PLAN},
    {"count-patterns", {"size=2-4"}, STRATEGY_EXPAND},
    {"count-patterns", {"size=2-4", "directed", "labels"}, STRATEGY_AUTO},
    {"count-patterns", {"size=4", "labels"}, STRATEGY_EXPAND},
    {"count-patterns", {"size=5", "directed"}, STRATEGY_FORMULA},
    {"count-cliques", {"size=1-5", "per=vertex"}, STRATEGY_AUTO},
    {"count-cliques", {"size=all", "per=vertex"}, STRATEGY_AUTO},
    {"count-cliques", {"size=1-9", "maximal"}, STRATEGY_AUTO},
    {"count-cliques", {"size=all", "maximal", "per=vertex"}, STRATEGY_AUTO},
    {"match", {"pattern=house", "per=edge"}, STRATEGY_AUTO},
    {"match", {"pattern=0>1,1>2,2>3", "directed", "per=edge"}, STRATEGY_PLAN},
    {"match", {"pattern=0-1-2-3-0,0!-2", "per=vertex"}, STRATEGY_AUTO},
    {"match", {"pattern=0>1,1>2,2>3,0!>2", "directed"}, STRATEGY_FORMULA},
    {"match", {"pattern=30-star", "mappings", "per=edge"}, STRATEGY_AUTO},
    {"orbits", {"size=4", "directed"}, STRATEGY_AUTO},
    {"count-cliques", {"size=3"}, STRATEGY_AUTO},
    {"count-cliques", {"size=1-6"}, STRATEGY_AUTO},
    {"count-cliques", {"size=all"}, STRATEGY_AUTO},
    {"count-cliques", {"size=1-4"}, STRATEGY_EXPAND},
    {"match", {"pattern=house"}, STRATEGY_AUTO},
    {"match", {"pattern=5-clique"}, STRATEGY_AUTO},
    {"match", {"pattern=k23"}, STRATEGY_AUTO},
    {"match", {"pattern=0-1,1-2,2-3,3-4,4-5,5-0"}, STRATEGY_PLAN},
    {"match", {"pattern=0>1,1>2,2>3,3>0", "directed", "induced"}, STRATEGY_PLAN},
    {"match", {"pattern=0-1-2-3-0,0-4,2-5,0!-2"}, STRATEGY_AUTO},
    {"match", {"pattern=10-star", "mappings"}, STRATEGY_AUTO},
    {"count-patterns", {"size=3-4", "labels", "error=30%"}, STRATEGY_AUTO},
    {"count-cliques", {"size=3", "error=20%"}, STRATEGY_AUTO},
    {"match", {"pattern=4-cycle", "error=20%"}, STRATEGY_AUTO},
    {"orbits", {"size=4"}, STRATEGY_AUTO},
    {"orbits", {"size=5"}, STRATEGY_AUTO},
    {"orbits", {"size=5", "edges"}, STRATEGY_AUTO},
    {"motifs", {"size=4", "samples=7"}, STRATEGY_AUTO},
    {"motifs", {"size=3", "samples=2", "directed"}, STRATEGY_AUTO},
    {"motifs", {"labels", "samples=4", "null=labels"}, STRATEGY_AUTO},
    {"motifs", {"pattern=4-cycle", "samples=4", "profile"}, STRATEGY_AUTO},
};

static test_graph labelled(test_graph graph)
{
    add_random_labels(&graph, 3, 1);
    return graph;
}

static void every_job_equals_one_context_alone(void **state)
{
    const struct {
        unsigned ranks;
        test_graph graph;
    } cases[] = {
        {2, labelled(random_graph(30, 0.5, 1))},
        {3, labelled(skewed_graph(120, 50, 2))},
        {5, labelled(random_graph(3, 1, 3))}, /* Some ranks have no root. */
        {2, labelled(empty_graph(4))},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        thread_team team;
        test_graph graph = cases[i].graph;
        start_team(state, cases[i].ranks, &team);
        expect_as_alone(state, &team, &graph, every_kind, ARRAY_LENGTH(every_kind));
        assert_true(team.ranks[0].words_summed > 0);
        end_team(&team);
        test_graph_free(&graph);
    }
}

static void ranks_may_differ_in_device_and_batch(void **state)
{
    thread_team team;
    test_graph graph = labelled(skewed_graph(100, 60, 4));
    start_team(state, 3, &team);
    team.ranks[1].context->settings = (context_settings){.device = DEVICE_CPU, .threads = 2, .batch = 7};
    team.ranks[2].context->settings.batch = 61;
    expect_as_alone(state, &team, &graph, every_kind, ARRAY_LENGTH(every_kind));
    end_team(&team);
    test_graph_free(&graph);
}

static void every_method_for_hubs_divides_among_ranks(void **state)
{
    static const request requests[] = {
        {"match", {"pattern=7-cycle"}, STRATEGY_AUTO},
        {"match", {"pattern=0-2,0-3,0-4,0-5,1-2,1-3,1-4,1-5,0-6"}, STRATEGY_AUTO},
        {"match", {"pattern=0-1-2-3-4-5-0,0-2", "induced"}, STRATEGY_AUTO},
        {"match", {"pattern=6-cycle", "per=edge"}, STRATEGY_AUTO},
        {"count-patterns", {"size=5"}, STRATEGY_AUTO},
        {"orbits", {"size=5"}, STRATEGY_AUTO}};
    test_graph graph = graph_with_hubs(30, 3, 1);
    for (unsigned variant = 0; variant < 2; variant++) {
        thread_team team;
        context_of(state)->forced_hubs = 3;
        context_of(state)->forces_closed_forms = variant;
        start_team(state, 3, &team);
        expect_as_alone(state, &team, &graph, requests, ARRAY_LENGTH(requests));
        end_team(&team);
    }
    test_graph_free(&graph);
}

/* Alone, the rank with a small scratch budget would choose other plans. */
static void plans_fit_the_rank_with_least_memory(void **state)
{
    static const request plans[] = {{"match", {"pattern=0-1,1-2,2-3,3-4,4-5,5-0"}, STRATEGY_PLAN},
                                    {"count-patterns", {"size=5"}, STRATEGY_PLAN}};
    thread_team team;
    test_graph graph = skewed_graph(400, 60, 5);
    start_team(state, 2, &team);
    team.ranks[1].context->settings =
        (context_settings){.device = DEVICE_CPU, .threads = 1, .host_budget = 400 << 10};
    expect_as_alone(state, &team, &graph, plans, ARRAY_LENGTH(plans));
    end_team(&team);
    test_graph_free(&graph);
}

static void a_long_census_is_gathered_in_parts(void **state)
{
    thread_team team;
    test_graph graph = random_graph(34, 0.5, 9);
    add_random_labels(&graph, 20, 9);
    start_team(state, 2, &team);
    expect_as_alone(state, &team, &graph,
                    &(request){"count-patterns", {"size=4", "labels", "directed"}, STRATEGY_AUTO}, 1);
    size_t rows = 0;
    for (const char *letter = team.ranks[1].output; *letter; letter++) {
        rows += *letter == '\n';
    }
    assert_true(rows > 20000);
    end_team(&team);
    test_graph_free(&graph);
}

static void ranks_share_the_search_of_a_census(void **state)
{
    thread_team team;
    test_graph graph = random_graph(3, 1, 1);
    graph.leaves[0] = graph.leaves[1] = 8000;
    start_team(state, 2, &team);
    expect_as_alone(state, &team, &graph, &(request){"count-patterns", {"size=6"}, STRATEGY_AUTO}, 1);
    end_team(&team);
    test_graph_free(&graph);
}

static void clique_counts_carry_beyond_128_bits(void **state)
{
    thread_team team;
    test_graph graph = random_graph(140, 1, 6);
    start_team(state, 3, &team);
    expect_as_alone(state, &team, &graph, &(request){"count-cliques", {"size=all"}, STRATEGY_AUTO}, 1);
    assert_non_null(strstr(team.ranks[2].output, "\n70\t93820969697840041204785894580506297666600\n"));
    end_team(&team);
    test_graph_free(&graph);
}

static void *sum_counts(void *argument)
{
    rank *one = argument;
    work_unit work = communicator_begin_call(one->context);
    one->status = allreduce_counts(work, one->counts, ARRAY_LENGTH(one->counts));
    one->status = communicator_end_call(one->context, one->status);
    return NULL;
}

static void sums_carry_and_never_wrap(void **state)
{
    thread_team team;
    start_team(state, 3, &team);
    for (unsigned i = 0; i < 3; i++) {
        const count128 counts[] = {UINT64_MAX, (count128)1 << 127, i == 1 ? COUNT_OVERFLOW : 0};
        memcpy(team.ranks[i].counts, counts, sizeof counts);
    }
    on_all(&team, sum_counts);
    for (const rank *one = team.ranks; one < team.ranks + 3; one++) {
        expect_ok(one->context, one->status);
        expect_count("a carry", one->counts[0], (count128)UINT64_MAX * 3);
        expect_count("a sum that is too large", one->counts[1], COUNT_OVERFLOW);
        expect_count("an earlier overflow", one->counts[2], COUNT_OVERFLOW);
    }
    end_team(&team);
}

/* A GPU takes longer over each attempt, so there only some of the allocations fail. */
static void any_failed_allocation_ends_all_ranks(void **state)
{
    thread_team team;
    test_graph graph = labelled(random_graph(10, 0.6, 7));
    start_team(state, 2, &team);
    load_on_all(&team, &graph);
    gmine_context *failing = team.ranks[1].context;
    for (const request *asked = every_kind; asked < every_kind + ARRAY_LENGTH(every_kind); asked++) {
        ask_all(&team, asked);
        for (uint64_t allocation = 1;; allocation += 1 + allocation / (on_gpu(state) ? 1 : 16)) {
            failing->failing_allocation = allocation;
            on_all(&team, run_request);
            if (failing->failing_allocation) {
                expect_ok(failing, team.ranks[1].status);
                break;
            }
            expect_all_to_fail(&team, GMINE_ERROR_MEMORY, "rank 1: ");
        }
    }
    failing->failing_allocation = 0;
    end_team(&team);
    test_graph_free(&graph);
}

static int stop_at_once(void *user, const char *stage, double fraction)
{
    (void)user, (void)stage, (void)fraction;
    return 1;
}

/* The job would take years, so the test only ends if the ranks at work hear of the stop. */
static void a_cancelled_rank_stops_the_others_at_work(void **state)
{
    thread_team team;
    test_graph graph = random_graph(300, 1, 8);
    start_team(state, 2, &team);
    load_on_all(&team, &graph);
    gmine_context_on_progress(team.ranks[1].context, stop_at_once, NULL);
    ask_all(&team, &(request){"count-cliques", {"size=8"}, STRATEGY_EXPAND});
    on_all(&team, run_request);
    expect_all_to_fail(&team, GMINE_CANCELLED, "rank 1: cancelled while");

    gmine_context_on_progress(team.ranks[1].context, NULL, NULL);
    gmine_context_cancel(team.ranks[0].context);
    on_all(&team, run_request);
    expect_all_to_fail(&team, GMINE_CANCELLED, "rank 0: cancelled before starting");
    expect_as_alone(state, &team, &graph, &(request){"count-cliques", {"size=3"}, STRATEGY_AUTO}, 1);
    end_team(&team);
    test_graph_free(&graph);
}

static void expect_refusal_of(thread_team *team, test_graph *other)
{
    load_on(&team->ranks[2], other);
    on_all(team, run_request);
    expect_all_to_fail(team, GMINE_ERROR_INPUT, "rank 2 does not have the same graph as rank 0");
    test_graph_free(other);
}

static test_graph ring(uint32_t step)
{
    test_graph graph = labelled(empty_graph(7));
    for (uint32_t v = 0; v < graph.size; v++) {
        add_arc(&graph, v, (v + step) % graph.size);
    }
    return graph;
}

/* All of these graphs have the same degrees. */
static void ranks_with_other_graphs_are_refused(void **state)
{
    thread_team team;
    test_graph graph = ring(1);
    start_team(state, 3, &team);
    load_on_all(&team, &graph);
    ask_all(&team, every_kind);
    test_graph other_edges = ring(2);
    test_graph other_directions = ring(6);
    expect_refusal_of(&team, &other_edges);
    expect_refusal_of(&team, &other_directions);
    graph.labels[3] = (graph.labels[3] + 1) % graph.label_count;
    expect_refusal_of(&team, &graph);
    end_team(&team);
}

static void ranks_with_other_requests_are_refused(void **state)
{
    static const struct {
        request other;
        gmine_status status;
        const char *message;
    } cases[] = {
        {{"match", {"pattern=house", "induced"}, STRATEGY_AUTO}, GMINE_ERROR_ARGUMENT, "same job"},
        {{"match", {"pattern=house"}, STRATEGY_PLAN}, GMINE_ERROR_ARGUMENT, "same job"},
        {{"orbits", {"size=4"}, STRATEGY_AUTO}, GMINE_ERROR_ARGUMENT, "same job"},
        {{"match", {"patern=house"}, STRATEGY_AUTO}, GMINE_ERROR_ARGUMENT, "rank 1: unknown option"},
    };
    thread_team team;
    test_graph graph = ring(1);
    start_team(state, 2, &team);
    load_on_all(&team, &graph);
    ask_all(&team, &(request){"match", {"pattern=house"}, STRATEGY_AUTO});
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        team.ranks[1].request = cases[i].other;
        on_all(&team, run_request);
        expect_all_to_fail(&team, cases[i].status, cases[i].message);
    }
    end_team(&team);
    test_graph_free(&graph);
}

static int refuse_to_gather(void *user, const void *own, size_t bytes, void *all)
{
    (void)user, (void)own, (void)bytes, (void)all;
    return 1;
}

static void only_divided_jobs_call_back(void **state)
{
    gmine_context *context = context_of(state);
    assert_int_equal(gmine_context_join_team(context, 2, 2, sum, gather, NULL), GMINE_ERROR_ARGUMENT);
    assert_int_equal(gmine_context_join_team(context, 0, 2, NULL, gather, NULL), GMINE_ERROR_ARGUMENT);
    assert_int_equal(gmine_context_join_team(NULL, 0, 1, NULL, NULL, NULL), GMINE_ERROR_ARGUMENT);
    expect_ok(context, gmine_context_join_team(context, 1, 2, sum, refuse_to_gather, NULL));
    test_graph graph = ring(1);
    rank one = {.context = context, .request = {"match", {"pattern=wedge"}, STRATEGY_AUTO}};
    load_on(&one, &graph);
    run_request(&one);
    assert_int_equal(one.status, GMINE_CANCELLED);
    assert_non_null(strstr(context->error, "callback"));

    gmine_table *listed = NULL;
    expect_ok(context, gmine_run(one.graph, "match", OPTIONS("pattern=wedge", "list"), &listed));
    assert_int_equal(gmine_table_row_count(listed), graph.size);
    gmine_table_free(listed);

    expect_ok(context, gmine_context_join_team(context, 0, 1, NULL, NULL, NULL));
    run_request(&one);
    assert_non_null(strstr(one.output, "\t7\n"));
    free(one.output);
    gmine_graph_free(one.graph);
    test_graph_free(&graph);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_equals_one_context_alone),
        cmocka_unit_test(ranks_may_differ_in_device_and_batch),
        cmocka_unit_test(every_method_for_hubs_divides_among_ranks),
        cmocka_unit_test(plans_fit_the_rank_with_least_memory),
        cmocka_unit_test(a_long_census_is_gathered_in_parts),
        cmocka_unit_test(ranks_share_the_search_of_a_census),
        cmocka_unit_test(clique_counts_carry_beyond_128_bits),
        cmocka_unit_test(sums_carry_and_never_wrap),
        cmocka_unit_test(any_failed_allocation_ends_all_ranks),
        cmocka_unit_test(a_cancelled_rank_stops_the_others_at_work),
        cmocka_unit_test(ranks_with_other_graphs_are_refused),
        cmocka_unit_test(ranks_with_other_requests_are_refused),
        cmocka_unit_test(only_divided_jobs_call_back),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
