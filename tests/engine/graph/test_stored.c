/* Graphs go through .gmg files and come back the same, wherever they live. */
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/graph/memory/job_memory.h"
#include "engine/jobs/census.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"
#include "tests/support/test_graph.h"

static const char *const directed[] = {"directed", NULL};
static const char path[] = "graph.gmg";

static void expect_same_arrays(const void *first, const void *second, uint64_t count, size_t item_size)
{
    assert_true(!first == !second && (!first || !memcmp(first, second, count * item_size)));
}

static csr_view lists_of(gmine_graph *graph)
{
    csr_view lists;
    unsigned parts = WITH_NEIGHBOURS | WITH_OUT_NEIGHBOURS | (graph->facts.directed ? WITH_DIRECTIONS : 0);
    expect_ok(graph->context, host_lists_copy(graph, parts, &lists));
    return lists;
}

static void expect_same_graph(gmine_graph *loaded, const gmine_graph *built)
{
    const graph_facts *facts = &built->facts;
#define EXPECT_SAME_FACT(name) assert_int_equal(loaded->facts.name, facts->name)
    EXPECT_SAME_FACT(vertex_count);
    EXPECT_SAME_FACT(edge_count);
    EXPECT_SAME_FACT(arc_count);
    EXPECT_SAME_FACT(rows);
    EXPECT_SAME_FACT(self_loops);
    EXPECT_SAME_FACT(repeats);
    EXPECT_SAME_FACT(max_degree);
    EXPECT_SAME_FACT(max_out_degree);
    EXPECT_SAME_FACT(degree_run_count);
    EXPECT_SAME_FACT(label_count);
    expect_same_arrays(loaded->facts.degree_runs, facts->degree_runs, facts->degree_run_count + 1,
                       sizeof(degree_run));
    uint64_t vertices = facts->vertex_count;
    csr_view lists = lists_of(loaded);
    expect_same_arrays(loaded->slots, built->slots, vertices, sizeof(uint32_t));
    expect_same_arrays(loaded->labels, built->labels, vertices, sizeof(uint32_t));
    expect_same_arrays(lists.offsets, host_csr(built)->offsets, vertices + 1, sizeof(uint64_t));
    expect_same_arrays(lists.out_offsets, host_csr(built)->out_offsets, vertices + 1, sizeof(uint64_t));
    expect_same_arrays(lists.neighbours, host_csr(built)->neighbours, 2 * facts->edge_count,
                       sizeof(uint32_t));
    expect_same_arrays(lists.out_neighbours, host_csr(built)->out_neighbours, facts->edge_count,
                       sizeof(uint32_t));
    expect_same_arrays(lists.directions, host_csr(built)->directions, 2 * facts->edge_count, 1);
    host_lists_free(&lists);
}

static gmine_status digest_census(const gmine_graph *graph, count128 *digest)
{
    census_result result;
    RETURN_IF_FAILED(census_run(graph, &(census_request){3, 3, .directed = graph->facts.directed},
                                whole_work(graph->context), &result));
    for (size_t i = 0; i < result.row_count; i++) {
        *digest = *digest * 31 + result.rows[i].count;
    }
    host_free(result.rows);
    return GMINE_OK;
}

static void save_test_graph(gmine_context *context, const test_graph *graph)
{
    gmine_graph *built = load_test_graph(context, graph, true);
    expect_ok(context, gmine_graph_save(built, path));
    graph_free(built);
}

static void a_graph_comes_back_as_the_host_builds_it(void **state)
{
    static const struct {
        const char *why;
        uint32_t vertices, label_count, leaves;
        double density;
    } cases[] = {
        {"no vertices", 0, 0, 0, 0},
        {"no edges", 5, 2, 0, 0},
        {"small and labelled", 40, 3, 0, 0.3},
        {"enough vertices for several threads", 60, 0, 150, 0.2},
        {"several blocks of checksum, and more than a small budget holds", 2000, 5, 0, 0.08},
    };
    gmine_context *context = context_of(state);
    gmine_context *host = context_create();
    host->settings.device = DEVICE_CPU;
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        test_graph graph = random_graph(cases[i].vertices, cases[i].density, i);
        for (uint32_t v = 0; v < graph.size; v++) {
            graph.leaves[v] = cases[i].leaves;
        }
        if (cases[i].label_count) {
            add_random_labels(&graph, cases[i].label_count, i);
        }
        save_test_graph(context, &graph);
        for (int keeps_direction = 0; keeps_direction < 2; keeps_direction++) {
            gmine_graph *built = load_test_graph(host, &graph, keeps_direction);
            gmine_graph *loaded = NULL;
            expect_ok(context, gmine_graph_load(context, path, keeps_direction ? directed : NULL, &loaded));
            assert_int_equal(loaded->placement->cuda != NULL, on_gpu(state));
            expect_same_graph(loaded, built);
            count128 digests[2] = {0, 0};
            expect_ok(context, digest_census(loaded, &digests[0]));
            expect_ok(host, digest_census(built, &digests[1]));
            expect_count(cases[i].why, digests[0], digests[1]);
            graph_free(loaded);
            graph_free(built);
        }
        test_graph_free(&graph);
    }
    context_free(host);
}

static void expect_only_file(const char *contents)
{
    struct dirent **entries = NULL;
    int count = scandir(".", &entries, NULL, NULL);
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free((void *)entries);
    assert_int_equal(count, 3);
    char start[8] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    assert_true(file >= 0 && read(file, start, 4) > 0 && !close(file));
    assert_string_equal(start, contents);
}

static void write_old_file(void)
{
    int file = creat(path, 0600);
    assert_true(file >= 0 && write(file, "old", 3) == 3 && !close(file));
}

static gmine_status save_load_and_count(const gmine_graph *graph, count128 *digest)
{
    write_old_file();
    gmine_graph *loaded = NULL;
    gmine_status status = gmine_graph_save(graph, path);
    expect_only_file(status ? "old" : "\x89GMG");
    status = status ? status : gmine_graph_load(graph->context, path, directed, &loaded);
    status = status ? status : digest_census(loaded, digest);
    graph_free(loaded);
    return status;
}

static void saving_and_loading_survive_faults(void **state)
{
    expect_to_survive_faults(context_of(state), save_load_and_count);
}

static int stop(void *user, const char *stage, double fraction)
{
    (void)user, (void)stage, (void)fraction;
    return 1;
}

static void a_load_is_stopped_by_a_request_or_the_budget(void **state)
{
    gmine_context *context = context_of(state);
    test_graph graph = random_graph(200, 0.5, 1);
    save_test_graph(context, &graph);
    test_graph_free(&graph);
    uint64_t held = context->host_bytes;
    gmine_graph *loaded = NULL;
    context->on_progress = stop;
    assert_int_equal(gmine_graph_load(context, path, NULL, &loaded), GMINE_CANCELLED);
    context->on_progress = NULL;

    struct stat file;
    assert_int_equal(stat(path, &file), 0);
    context->settings.host_budget = held + (uint64_t)file.st_size - 1;
    assert_int_equal(gmine_graph_load(context, path, (const char *[]){"copy", NULL}, &loaded),
                     GMINE_ERROR_MEMORY);
    assert_non_null(strstr(context->error, "memory.host_budget"));
    assert_true(!loaded && context->host_bytes == held);
}

static void expect_write_to_fail(const gmine_graph *graph, const char *target, const char *cause)
{
    assert_int_equal(gmine_graph_save(graph, target), GMINE_ERROR_OUTPUT);
    assert_true(strstr(graph->context->error, target) && strstr(graph->context->error, cause));
}

static void a_failed_write_names_its_cause_and_keeps_the_old_file(void **state)
{
    test_graph graph = random_graph(100, 0.5, 1);
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    write_old_file();
    expect_write_to_fail(built, "absent/graph.gmg", "No such file");
    expect_write_to_fail(built, ".", "Is a directory");

    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    int limited = setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, usual.rlim_max});
    gmine_status status = gmine_graph_save(built, path);
    assert_true(!setrlimit(RLIMIT_FSIZE, &usual) && !limited && status == GMINE_ERROR_OUTPUT);
    assert_non_null(strstr(built->context->error, "File too large"));
    expect_only_file("old");

    struct stat file;
    assert_true(!chmod(path, 0604) && !symlink(path, "link"));
    expect_ok(built->context, gmine_graph_save(built, "link"));
    assert_true(!unlink("link") && !stat(path, &file) && (file.st_mode & 0777) == 0604);
    expect_only_file("\x89GMG");
    graph_free(built);
    test_graph_free(&graph);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_comes_back_as_the_host_builds_it),
        cmocka_unit_test(saving_and_loading_survive_faults),
        cmocka_unit_test(a_load_is_stopped_by_a_request_or_the_budget),
        cmocka_unit_test(a_failed_write_names_its_cause_and_keeps_the_old_file),
    };
    char folder[] = P_tmpdir "/gmine-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder)) {
        return 1;
    }
    int result = run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
    (void)unlink(path);
    (void)rmdir(folder);
    return result;
}
