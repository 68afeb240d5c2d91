/* What bindings lean on: names from memory, whole columns, the list of vertices, and forking. */
#include <sys/wait.h>

#include "engine/runtime/forking.h"
#include "tests/api/api_testing.h"

static const uint64_t tailed_triangle[] = {0, 1, 1, 2, 2, 0, 2, 3};

static gmine_status name_graph(gmine_context *context, const char *const *ids, const char *const *labels,
                               gmine_graph **graph)
{
    return gmine_graph_from_named_edges(context, tailed_triangle, 4, 5, ids, labels, NULL, graph);
}

static void ids_keep_their_spelling_and_order(void **state)
{
    static const struct {
        const char *ids[5];
        const char *listed;
        gmine_status as_numbers;
    } cases[] = {
        {{"e", "d", "c", "b", "a"}, "vertex\ne\nd\nc\nb\na\n", GMINE_ERROR_ARGUMENT},
        {{"5", "4", "3", "2", "1"}, "vertex\n5\n4\n3\n2\n1\n", GMINE_ERROR_ARGUMENT},
        {{"0", "1", "2", "7", "007"}, "vertex\n0\n1\n2\n7\n007\n", GMINE_ERROR_ARGUMENT},
        {{"0", "4", "5", "9", "18446744073709551615"},
         "vertex\n0\n4\n5\n9\n18446744073709551615\n",
         GMINE_OK},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        gmine_graph *graph = NULL;
        gmine_table *vertices = NULL;
        uint64_t numbers[5];
        assert_int_equal(name_graph(*state, cases[i].ids, NULL, &graph), GMINE_OK);
        assert_int_equal(gmine_graph_vertices(graph, NULL, &vertices), GMINE_OK);
        assert_written(vertices, GMINE_FORMAT_TSV, cases[i].listed);
        assert_int_equal(gmine_table_u64_columns(vertices, 0, 1, numbers), cases[i].as_numbers);
        gmine_table_free(vertices);
        gmine_graph_free(graph);
    }
}

static void labels_stay_apart(void **state)
{
    gmine_graph *graph = NULL;
    gmine_table *counts = NULL;
    assert_int_equal(name_graph(*state, NULL, OPTIONS("7", "7", "07", "7", "7"), &graph), GMINE_OK);
    assert_int_equal(gmine_match(graph, "0-1", OPTIONS("pattern-labels=7,07"), &counts), GMINE_OK);
    assert_int_equal(number_at(counts, 0, 1), 3);
    gmine_table_free(counts);
    gmine_graph_free(graph);
}

static void wrong_names_are_refused(void **state)
{
    gmine_context *context = *state;
    gmine_graph *graph = NULL;
    assert_fails(context, name_graph(context, OPTIONS("a", "b", "c", "b", "e"), NULL, &graph),
                 GMINE_ERROR_ARGUMENT, "vertices 1 and 3 both have the id");
    assert_fails(context, name_graph(context, OPTIONS("a", "b", "c", "d"), NULL, &graph),
                 GMINE_ERROR_ARGUMENT, "the id of vertex 4 is empty");
    assert_fails(context, name_graph(context, NULL, OPTIONS("a", "\xff", "a", "a", "a"), &graph),
                 GMINE_ERROR_ARGUMENT, "the label of vertex 1 is not UTF-8");
    assert_fails(context,
                 gmine_graph_from_named_edges(context, tailed_triangle, 4, 0, NULL, NULL, NULL, &graph),
                 GMINE_ERROR_ARGUMENT, "the vertex count is 0");
    assert_null(graph);
}

static void naming_leaks_nothing_when_memory_runs_out(void **state)
{
    gmine_context *context = *state;
    gmine_graph *graph = NULL;
    const char *const *names = OPTIONS("a", "b", "c", "d", "e");
    for (uint64_t allocation = 1; !graph; allocation++) {
        assert_int_equal(context->host_bytes, 0);
        context->failing_allocation = allocation;
        gmine_status status = name_graph(context, names, names, &graph);
        assert_int_equal(status, graph ? GMINE_OK : GMINE_ERROR_MEMORY);
    }
    gmine_graph_free(graph);
}

static void columns_come_row_by_row(void **state)
{
    gmine_graph *graph = NULL;
    gmine_table *orbits = NULL;
    static const uint64_t degrees_and_path_ends[] = {2, 1, 2, 1, 3, 0, 1, 2, 0, 0};
    uint64_t values[10];
    assert_int_equal(name_graph(*state, NULL, NULL, &graph), GMINE_OK);
    assert_int_equal(gmine_count_orbits(graph, 4, NULL, &orbits), GMINE_OK);
    assert_int_equal(gmine_table_u64_columns(orbits, 1, 2, values), GMINE_OK);
    assert_memory_equal(values, degrees_and_path_ends, sizeof values);
    assert_int_equal(gmine_table_u64_columns(orbits, 15, 2, values), GMINE_ERROR_ARGUMENT);
    assert_int_equal(gmine_table_u64_columns(orbits, 1, SIZE_MAX, values), GMINE_ERROR_ARGUMENT);
    assert_int_equal(gmine_table_u64_columns(orbits, 1, 2, NULL), GMINE_ERROR_ARGUMENT);
    gmine_table_free(orbits);
    gmine_graph_free(graph);
}

/* A ring with chords, large enough for several threads. Its triangles are its vertices. */
static bool counts_ring(gmine_context *context)
{
    enum { VERTICES = 100000 };
    static uint64_t ends[VERTICES][4];
    for (uint64_t v = 0; v < VERTICES; v++) {
        memcpy(ends[v], (uint64_t[]){v, (v + 1) % VERTICES, v, (v + 2) % VERTICES}, sizeof ends[v]);
    }
    gmine_graph *graph = NULL;
    gmine_table *counts = NULL;
    uint64_t triangles = 0;
    bool counted = !gmine_graph_from_edges(context, ends[0], 2 * (uint64_t)VERTICES, 0, NULL, &graph) &&
                   !gmine_count_cliques(graph, 3, 3, NULL, &counts) &&
                   !gmine_table_u64(counts, 0, 1, &triangles);
    gmine_table_free(counts);
    gmine_graph_free(graph);
    return counted && triangles == VERTICES;
}

static bool holds_in_child(bool (*claim)(gmine_context *), gmine_context *context)
{
    pid_t child = fork();
    if (!child) {
        alarm(120);
        _exit(!claim(context));
    }
    int outcome = -1;
    return waitpid(child, &outcome, 0) == child && !outcome;
}

static void both_sides_of_a_fork_go_on(void **state)
{
    assert_int_equal(gmine_context_set(*state, "device", "cpu"), GMINE_OK);
    assert_int_equal(gmine_context_set(*state, "threads", "3"), GMINE_OK);
    assert_true(counts_ring(*state));
    assert_true(holds_in_child(counts_ring, *state));
    assert_true(counts_ring(*state));
}

static bool keeps_off_the_gpu(gmine_context *context)
{
    return !gmine_context_set(context, "memory.mode", "gpu") && counts_ring(context) &&
           !gmine_context_set(context, "device", "cuda") && !counts_ring(context) &&
           strstr(gmine_context_error(context), "forked after CUDA had started");
}

static void a_child_does_not_touch_its_parents_cuda(void **state)
{
    remember_cuda_start();
    assert_true(holds_in_child(keeps_off_the_gpu, *state));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(ids_keep_their_spelling_and_order),
        CONTEXT_TEST(labels_stay_apart),
        CONTEXT_TEST(wrong_names_are_refused),
        CONTEXT_TEST(naming_leaks_nothing_when_memory_runs_out),
        CONTEXT_TEST(columns_come_row_by_row),
        CONTEXT_TEST(both_sides_of_a_fork_go_on),
        CONTEXT_TEST(a_child_does_not_touch_its_parents_cuda),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
