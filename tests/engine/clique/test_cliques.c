/* Cliques by k-clique listing, pivoting and expansion. */
#include "engine/clique/cliques.h"
#include "engine/jobs/cliques/cliques.h"
#include "engine/runtime/host_memory.h"
#include "prims/pattern_id.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"
#include "tests/support/test_graph.h"

enum { SIZE_LIMIT = 64 };

/* Extends each clique by every later vertex that is joined to all of it. */
static void add_cliques(const test_graph *graph, const uint32_t *candidates, uint32_t count, unsigned size,
                        unsigned max_size, uint64_t *cliques)
{
    cliques[size + 1] += count;
    uint32_t *common = must_allocate(count, sizeof *common);
    for (uint32_t i = 0; i < count && size + 1 < max_size; i++) {
        uint32_t common_count = 0;
        for (uint32_t j = i + 1; j < count; j++) {
            common[common_count] = candidates[j];
            common_count += has_edge(graph, candidates[i], candidates[j]);
        }
        add_cliques(graph, common, common_count, size + 1, max_size, cliques);
    }
    free(common);
}

static big_counts counts_of(gmine_graph *graph, unsigned min_size, unsigned max_size, clique_method method)
{
    running_job job;
    big_counts counts;
    expect_ok(graph->context, job_begin(graph, whole_work(graph->context), no_time, &job));
    expect_ok(graph->context, count_cliques(&job, min_size, max_size, &method, &counts));
    assert_int_not_equal(method, CLIQUES_BY_BEST);
    return counts;
}

static void expect_brute_force(gmine_context *context, test_graph graph, unsigned min_size, unsigned max_size)
{
    uint64_t expected[SIZE_LIMIT] = {0};
    uint32_t *all = must_allocate(graph.size, sizeof *all);
    for (uint32_t v = 0; v < graph.size; v++) {
        all[v] = v;
    }
    add_cliques(&graph, all, graph.size, 0, max_size, expected);
    free(all);
    gmine_graph *built = load_test_graph(context, &graph, false);
    clique_method last =
        max_size <= MAX_PATTERN_SIZE && graph.size <= 30 ? CLIQUES_BY_EXPANSION : CLIQUES_BY_PIVOTING;
    for (clique_method method = CLIQUES_BY_BEST; method <= last; method++) {
        big_counts counts = counts_of(built, min_size, max_size, method);
        for (unsigned size = min_size; size <= max_size; size++) {
            char what[64];
            (void)snprintf(what, sizeof what, "%u vertices, size %u, method %d", graph.size, size, method);
            expect_count(what, big_count_value(&counts, size), expected[size]);
        }
        big_counts_free(&counts);
    }
    graph_free(built);
    test_graph_free(&graph);
}

static void every_method_agrees_with_brute_force(void **state)
{
    static const struct {
        const char *why;
        uint32_t vertices;
        double density;
        unsigned min_size, max_size;
    } cases[] = {
        {"no vertices", 0, 0, 1, 5},
        {"no edges", 9, 0, 1, 5},
        {"size above the vertex count", 4, 1, 3, 8},
        {"only triangles", 30, 0.5, 3, 3},
        {"small enough to expand", 24, 0.75, 1, 8},
        {"every size", 34, 0.8, 3, 40},
        {"the deepest descent", 30, 0.9, 11, MAX_LISTING_SIZE},
        {"neighbours fill one word", 33, 1, 4, 6},
        {"neighbours spill into a second word", 48, 0.85, 5, 8},
        {"neighbours spill into a third word", 110, 0.65, 5, 7},
        {"neighbours fill a narrow matrix and spill over", 260, 0.47, 5, 8},
        {"most first edges lead nowhere", 400, 0.22, 5, 7},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        expect_brute_force(context_of(state), random_graph(cases[i].vertices, cases[i].density, i),
                           cases[i].min_size, cases[i].max_size);
    }
}

/* Three joined roots see a whole sparse pool, so wide matrices are renumbered twice. Leaves set the degree
 * order. */
static void roots_may_have_thousands_of_neighbours(void **state)
{
    enum { POOL = 1100 };
    test_graph graph = random_graph(POOL + 3, 0.06, 1);
    for (uint32_t v = 0; v < graph.size; v++) {
        graph.leaves[v] = v < POOL ? POOL : 0;
        for (uint32_t root = POOL; root < graph.size; root++) {
            add_arc(&graph, root, v);
        }
    }
    expect_brute_force(context_of(state), graph, 3, 7);
}

static void expect_text(gmine_context *context, const big_counts *counts, unsigned size, const mpz_t expected)
{
    char *wanted = mpz_get_str(NULL, 10, expected);
    char *found = big_count_text(context, counts, size);
    assert_string_equal(found, wanted);
    free(wanted);
    host_free(found);
}

/* Taking one vertex from each of k parts: C(parts, k) * part_size^k. */
static void expect_multipartite(gmine_context *context, uint32_t parts, uint32_t part_size)
{
    test_graph graph = empty_graph(parts * part_size);
    for (uint32_t u = 0; u < graph.size; u++) {
        for (uint32_t v = 0; v < u / part_size * part_size; v++) {
            add_arc(&graph, u, v);
        }
    }
    gmine_graph *built = load_test_graph(context, &graph, false);
    big_counts counts = counts_of(built, 3, UINT32_MAX, CLIQUES_BY_BEST);
    mpz_t expected;
    mpz_init(expected);
    for (unsigned size = 3; size <= parts + 1; size++) {
        mpz_bin_uiui(expected, parts, size);
        mpz_mul_2exp(expected, expected, part_size == 2 ? size : 0);
        expect_text(context, &counts, size, expected);
    }
    mpz_clear(expected);
    big_counts_free(&counts);
    graph_free(built);
    test_graph_free(&graph);
}

static void a_complete_graph_gives_exact_binomials(void **state)
{
    /* Over the bus, and in pieces, the large one takes long and shows nothing more. */
    expect_multipartite(
        context_of(state),
        context_of(state)->settings.mode == MEMORY_GPU || context_of(state)->settings.threads > 1 ? 1500
                                                                                                  : 300,
        1);
}

/* Roots of every size up to 140, with full batches of first edges. */
static void listing_counts_a_complete_graph(void **state)
{
    enum { SIZE = 141 };
    test_graph graph = random_graph(SIZE, 1, 1);
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    unsigned max_size = on_gpu(state) ? 7 : 5;
    big_counts counts = counts_of(built, 5, max_size, CLIQUES_BY_LISTING);
    for (unsigned size = 5; size <= max_size; size++) {
        expect_count("cliques", big_count_value(&counts, size), count_choose(SIZE, size));
    }
    big_counts_free(&counts);
    graph_free(built);
    test_graph_free(&graph);
}

static void a_search_with_many_pairs_is_run_again_with_more_depth(void **state)
{
    expect_multipartite(context_of(state), 140, 2);
}

static gmine_status both_methods(const gmine_graph *graph, count128 *digest)
{
    gmine_status status = GMINE_OK;
    for (unsigned max_size = 5; max_size <= 6 && status == GMINE_OK; max_size++) {
        clique_method method = max_size == 5 ? CLIQUES_BY_LISTING : CLIQUES_BY_PIVOTING;
        running_job job;
        big_counts counts = {0};
        RETURN_IF_FAILED(job_begin(graph, whole_work(graph->context), no_time, &job));
        status = count_cliques(&job, 3, max_size, &method, &counts);
        *digest += status == GMINE_OK ? big_count_value(&counts, 3) : 0;
        big_counts_free(&counts);
    }
    return status;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), both_methods);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_agrees_with_brute_force),
        cmocka_unit_test(roots_may_have_thousands_of_neighbours),
        cmocka_unit_test(a_complete_graph_gives_exact_binomials),
        cmocka_unit_test(listing_counts_a_complete_graph),
        cmocka_unit_test(a_search_with_many_pairs_is_run_again_with_more_depth),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
