#include <pthread.h>
#include <signal.h>

#include "tests/api/api_testing.h"

enum { COUNT_COLUMN = 3 };

static const char karate[] = DATASETS "/karate.el";

/* As ORCA and ESCAPE give them. */
static const char karate_census[] = "size\tname\tpattern\tcount\n"
                                    "3\twedge\t0-1,0-2\t393\n"
                                    "3\ttriangle\t0-1,0-2,1-2\t45\n"
                                    "4\t4-star\t0-1,0-2,0-3\t1098\n"
                                    "4\t4-path\t0-1,0-2,1-3\t681\n"
                                    "4\ttailed-triangle\t0-1,0-2,0-3,1-2\t452\n"
                                    "4\t4-cycle\t0-1,0-2,1-3,2-3\t36\n"
                                    "4\tdiamond\t0-1,0-2,0-3,1-2,1-3\t85\n"
                                    "4\t4-clique\t0-1,0-2,0-3,1-2,1-3,2-3\t11\n";

/* A triangle with a tail, one edge given both ways, and a loop. */
static const uint64_t tailed_triangle[] = {0, 1, 1, 2, 2, 0, 2, 3, 1, 0, 3, 3};

static gmine_graph *load_karate(gmine_context *context)
{
    gmine_graph *graph = NULL;
    assert_int_equal(gmine_graph_load(context, karate, NULL, &graph), GMINE_OK);
    return graph;
}

/* Frees the graph. */
static void assert_info(gmine_graph *graph, const char *const *options, const char *expected)
{
    gmine_table *info = NULL;
    assert_int_equal(gmine_graph_info(graph, options, &info), GMINE_OK);
    assert_written(info, GMINE_FORMAT_CSV, expected);
    gmine_table_free(info);
    gmine_graph_free(graph);
}

static void a_table_outlives_its_graph_and_context(void **state)
{
    (void)state;
    gmine_context *context = NULL;
    gmine_table *counts = NULL;
    assert_int_equal(gmine_context_create(&context), GMINE_OK);
    assert_int_equal(gmine_context_set(context, "device", "cpu"), GMINE_OK);
    gmine_graph *graph = load_karate(context);
    assert_int_equal(gmine_count_patterns(graph, 3, 4, NULL, &counts), GMINE_OK);
    gmine_graph_free(graph);
    gmine_context_free(context);

    assert_written(counts, GMINE_FORMAT_TSV, karate_census);
    assert_int_equal(number_at(counts, 1, COUNT_COLUMN), 45);
    assert_string_equal(gmine_table_report_key(counts, 0), "graph.vertices");
    assert_string_equal(gmine_table_report(counts, "graph.edges"), "78");
    assert_string_equal(gmine_table_report(counts, "counted"), "induced subgraphs");
    assert_string_equal(gmine_table_report(counts, "run.device"), "cpu");
    assert_string_equal(gmine_table_report(counts, "run.strategy"), "formula");
    assert_true(strtod(gmine_table_report(counts, "run.seconds.load"), NULL) > 0);
    gmine_table_free(counts);
}

static void jobs_run_by_name(void **state)
{
    gmine_graph *graph = load_karate(*state);
    gmine_table *counts = NULL;
    assert_int_equal(gmine_run(graph, "count-patterns", OPTIONS("size=3", "non-induced"), &counts), GMINE_OK);
    assert_int_equal(gmine_table_row_count(counts), 2);
    assert_int_equal(number_at(counts, 0, COUNT_COLUMN), 393 + 3 * 45);
    assert_string_equal(gmine_table_report(counts, "counted"), "non-induced subgraphs");
    gmine_table_free(counts);
    assert_fails(*state, gmine_run(graph, "census", NULL, &counts), GMINE_ERROR_ARGUMENT, "count-patterns");
    assert_null(counts);
    gmine_graph_free(graph);
}

static void graphs_come_from_arrays(void **state)
{
#define HEADING "vertices,edges,max_degree,self_loops,repeats,rows,labels"
    static const uint64_t offsets[] = {0, 2, 3, 5, 5, 5};
    static const uint32_t neighbours[] = {2, 1, 2, 3, 0};
    gmine_graph *graph = NULL;
    assert_int_equal(gmine_graph_from_edges(*state, tailed_triangle, 6, 0, NULL, &graph), GMINE_OK);
    assert_info(graph, NULL, HEADING "\n4,4,3,1,1,6,0\n");
    assert_int_equal(gmine_graph_from_edges(*state, tailed_triangle, 6, 9, OPTIONS("directed"), &graph),
                     GMINE_OK);
    assert_info(graph, OPTIONS("directed"), HEADING ",arcs\n9,4,3,1,0,6,0,5\n");
    assert_int_equal(gmine_graph_from_edges(*state, NULL, 0, 0, NULL, &graph), GMINE_OK);
    assert_info(graph, NULL, HEADING "\n0,0,0,0,0,0,0\n");
    assert_int_equal(gmine_graph_from_csr(*state, offsets, neighbours, 5, NULL, &graph), GMINE_OK);
    assert_info(graph, NULL, HEADING "\n5,4,3,0,1,5,0\n");
}

static void wrong_requests_are_refused(void **state)
{
    gmine_context *context = *state;
    gmine_graph *graph = NULL;
    gmine_table *table = NULL;
    const gmine_status wrong = GMINE_ERROR_ARGUMENT;
    assert_fails(context, gmine_graph_load(context, "absent.el", NULL, &graph), GMINE_ERROR_INPUT,
                 "absent.el");
    assert_fails(context, gmine_graph_load(context, "absent.el", OPTIONS("direct"), &graph), wrong,
                 "'directed'");
    assert_fails(context,
                 gmine_graph_from_edges(context, tailed_triangle, 6, 0, OPTIONS("columns=2,1"), &graph),
                 wrong, "arrays take only");
    assert_null(graph);

    graph = load_karate(context);
    assert_fails(context, gmine_count_patterns(graph, 4, 3, NULL, &table), wrong, "sizes");
    assert_fails(context, gmine_count_patterns(graph, 0, 0, NULL, &table), wrong, "sizes");
    assert_fails(context, gmine_count_patterns(graph, 3, 3, OPTIONS("size=4"), &table), wrong,
                 "as arguments");
    assert_fails(context, gmine_graph_info(graph, OPTIONS("directed"), &table), wrong, "loaded without");
    assert_null(table);
    gmine_graph_free(graph);
}

static void null_arguments_are_safe(void **state)
{
    gmine_context *context = *state;
    gmine_graph *graph = (gmine_graph *)context;
    gmine_table *table = (gmine_table *)context;
    const gmine_status wrong = GMINE_ERROR_ARGUMENT;
    assert_int_equal(gmine_context_create(NULL), wrong);
    assert_int_equal(gmine_context_set(NULL, "threads", "1"), wrong);
    assert_int_equal(gmine_graph_load(NULL, karate, NULL, &graph), wrong);
    assert_int_equal(gmine_count_patterns(NULL, 3, 3, NULL, &table), wrong);
    assert_null(graph);
    assert_null(table);
    assert_fails(context, gmine_context_set(context, "threads", NULL), wrong, "`value` is NULL");
    assert_fails(context, gmine_context_load_config(context, NULL), wrong, "`path` is NULL");
    assert_fails(context, gmine_context_write_config(context, NULL), wrong, "`stream` is NULL");
    assert_fails(context, gmine_graph_load(context, karate, NULL, NULL), wrong, "`graph` is NULL");
    assert_fails(context, gmine_graph_from_edges(context, NULL, 1, 0, NULL, &graph), wrong, "edge array");
    assert_fails(context, gmine_graph_from_csr(context, NULL, NULL, 1, NULL, &graph), wrong,
                 "`offsets` is NULL");
    assert_fails(context, gmine_list_devices(context, NULL), wrong, "`devices` is NULL");
    assert_holds(gmine_context_error(NULL), "no context");
    assert_string_equal(gmine_status_text(GMINE_CANCELLED), "cancelled");
    gmine_context_on_message(NULL, NULL, NULL);
    gmine_context_on_progress(NULL, NULL, NULL);
    gmine_context_cancel(NULL);
    gmine_graph_free(NULL);
    gmine_context_free(NULL);
}

static void keep_note(void *user, gmine_severity severity, const char *message)
{
    assert_int_equal(severity, GMINE_NOTE);
    (void)snprintf(user, MESSAGE_SIZE, "%s", message);
}

static void a_load_ends_with_its_summary(void **state)
{
    char note[MESSAGE_SIZE] = "";
    gmine_graph *graph = NULL;
    gmine_context_on_message(*state, keep_note, note);
    assert_int_equal(gmine_graph_from_edges(*state, tailed_triangle, 6, 0, NULL, &graph), GMINE_OK);
    assert_string_equal(note,
                        "edge array: read 6 rows: 4 vertices, 4 edges; dropped 1 self-loop and 1 repeat");
    gmine_graph_free(graph);
}

static void devices_are_listed_or_their_absence_explained(void **state)
{
    char note[MESSAGE_SIZE] = "";
    char scratch[GMINE_SCRATCH_SIZE];
    gmine_table *devices = NULL;
    gmine_context_on_message(*state, keep_note, note);
    assert_int_equal(gmine_list_devices(*state, &devices), GMINE_OK);
    if (gmine_table_row_count(devices)) {
        assert_string_equal(gmine_table_text(devices, 0, 0, scratch), "cuda:0");
        assert_true(number_at(devices, 0, 2) > 0);
    } else {
        assert_true(strlen(note) > strlen("no GPU: "));
    }
    gmine_table_free(devices);
}

static int ask_to_stop(void *user, const char *stage, double fraction)
{
    assert_true(*stage && fraction >= 0 && fraction <= 1);
    ++*(int *)user;
    return 1;
}

static gmine_context *signalled_context;

static void cancel_on_signal(int number)
{
    (void)number;
    gmine_context_cancel(signalled_context);
}

static void one_request_cancels_one_call(void **state)
{
    gmine_context *context = *state;
    gmine_graph *graph = NULL;
    gmine_table *counts = NULL;
    signalled_context = context;
    assert_int_equal(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = cancel_on_signal}, NULL), 0);
    assert_int_equal(raise(SIGUSR1), 0);
    assert_fails(context, gmine_graph_load(context, karate, NULL, &graph), GMINE_CANCELLED, "cancelled");

    graph = load_karate(context);
    int calls = 0;
    gmine_context_on_progress(context, ask_to_stop, &calls);
    assert_fails(context, gmine_count_patterns(graph, 3, 4, NULL, &counts), GMINE_CANCELLED, "cancelled");
    assert_int_equal(calls, 1);
    assert_null(counts);

    gmine_context_on_progress(context, NULL, NULL);
    assert_int_equal(gmine_count_patterns(graph, 3, 4, NULL, &counts), GMINE_OK);
    assert_written(counts, GMINE_FORMAT_TSV, karate_census);
    gmine_table_free(counts);
    gmine_graph_free(graph);
}

static gmine_status count_karate(gmine_context *context, gmine_table **counts)
{
    gmine_graph *graph = NULL;
    gmine_status status = gmine_graph_load(context, karate, NULL, &graph);
    status = status ? status : gmine_count_patterns(graph, 3, 4, NULL, counts);
    gmine_graph_free(graph);
    return status;
}

static void each_allocation_may_fail(void **state)
{
    gmine_context *context = *state;
    gmine_table *counts = NULL;
    uint64_t failures = 0;
    for (;; failures++) {
        context->failing_allocation = failures + 1;
        gmine_status status = count_karate(context, &counts);
        if (status == GMINE_OK) {
            break;
        }
        assert_fails(context, status, GMINE_ERROR_MEMORY, "memory");
        assert_int_equal(context->host_bytes, 0);
    }
    assert_true(failures > 5 && context->failing_allocation > 0);
    assert_written(counts, GMINE_FORMAT_TSV, karate_census);
    gmine_table_free(counts);
}

static void *count_in_own_context(void *unused)
{
    (void)unused;
    gmine_context *context = NULL;
    gmine_table *counts = NULL;
    gmine_status status = gmine_context_create(&context);
    for (int round = 0; round < 20 && status == GMINE_OK; round++) {
        gmine_table_free(counts);
        counts = NULL;
        status = count_karate(context, &counts);
    }
    gmine_context_free(context);
    return counts;
}

static void contexts_work_from_separate_threads(void **state)
{
    (void)state;
    pthread_t threads[3];
    for (size_t i = 0; i < ARRAY_LENGTH(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, count_in_own_context, NULL), 0);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(threads); i++) {
        void *counts = NULL;
        assert_int_equal(pthread_join(threads[i], &counts), 0);
        assert_written(counts, GMINE_FORMAT_TSV, karate_census);
        gmine_table_free(counts);
    }
}

static void frequent_patterns_and_motifs_have_functions(void **state)
{
    gmine_context *context = *state;
    static const uint64_t star[] = {0, 1, 0, 2, 0, 3};
    gmine_graph *graph = NULL;
    gmine_table *table = NULL;
    assert_int_equal(gmine_graph_from_edges(context, star, 3, 0, NULL, &graph), GMINE_OK);
    assert_fails(context, gmine_find_frequent(graph, 2, OPTIONS("min-support=2"), &table),
                 GMINE_ERROR_ARGUMENT, "as an argument");
    assert_fails(context, gmine_find_frequent(graph, 0, NULL, &table), GMINE_ERROR_ARGUMENT, "at least 1");
    assert_fails(context, gmine_find_frequent(graph, 2, NULL, &table), GMINE_ERROR_ARGUMENT,
                 "no vertex labels");
    assert_int_equal(gmine_find_motifs(graph, 3, OPTIONS("samples=3"), &table), GMINE_OK);
    assert_written(table, GMINE_FORMAT_CSV,
                   "size,name,pattern,count,mean,sd,z,p\n3,wedge,\"0-1,0-2\",3,3,0,,1\n"
                   "3,triangle,\"0-1,0-2,1-2\",0,0,0,,1\n");
    gmine_table_free(table);
    assert_int_equal(gmine_find_motifs(graph, 0, OPTIONS("pattern=4-star"), &table), GMINE_OK);
    assert_written(table, GMINE_FORMAT_CSV,
                   "size,name,pattern,count,mean,sd,z,p\n4,4-star,\"0-1,0-2,0-3\",1,1,0,,1\n");
    gmine_table_free(table);
    assert_fails(context, gmine_find_motifs(graph, 4, OPTIONS("pattern=4-star"), &table),
                 GMINE_ERROR_ARGUMENT, "--size");
    assert_int_equal(gmine_draw_null_graphs(graph, OPTIONS("samples=5"), &table), GMINE_OK);
    assert_int_equal(gmine_table_row_count(table), 5 * 3);
    gmine_table_free(table);
    gmine_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_table_outlives_its_graph_and_context),
        CONTEXT_TEST(jobs_run_by_name),
        CONTEXT_TEST(graphs_come_from_arrays),
        CONTEXT_TEST(wrong_requests_are_refused),
        CONTEXT_TEST(null_arguments_are_safe),
        CONTEXT_TEST(a_load_ends_with_its_summary),
        CONTEXT_TEST(devices_are_listed_or_their_absence_explained),
        CONTEXT_TEST(one_request_cancels_one_call),
        CONTEXT_TEST(each_allocation_may_fail),
        CONTEXT_TEST(contexts_work_from_separate_threads),
        CONTEXT_TEST(frequent_patterns_and_motifs_have_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
