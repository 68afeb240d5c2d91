/* The census by closed forms. */
#include <string.h>

#include "brute_force.h"
#include "census.h"
#include "faults.h"
#include "host_memory.h"
#include "setups.h"

static census_result census_of(gmine_graph *graph, unsigned min_size, unsigned max_size, bool non_induced)
{
    census_result result;
    census_request request = {.min_size = min_size, .max_size = max_size, .non_induced = non_induced};
    expect_ok(graph->context, census_run(graph, &request, &result));
    uint64_t budget = graph->settings.device_budget;
    assert_true(!budget || result.run.peak_device_bytes <= budget);
    return result;
}

static void expect_row(const census_result *result, const char *name, count128 expected)
{
    for (size_t i = 0; i < result->row_count; i++) {
        if (!strcmp(pattern_name(&result->rows[i].pattern), name)) {
            expect_count(name, result->rows[i].count, expected);
            return;
        }
    }
    fail_msg("no row for %s", name);
}

static void small_graphs_agree_with_brute_force(void **state)
{
    static const struct {
        const char *why;
        uint32_t vertices;
        double density;
    } cases[] = {
        {"no vertices", 0, 0},
        {"no edges", 9, 0},
        {"fewer vertices than the pattern", 3, 1},
        {"scattered edges", 40, 0.06},
        {"every pattern occurs", 24, 0.5},
        {"neighbours fill one 32-bit word", 33, 1},
        {"neighbours spill into a second word", 36, 0.98},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        for (unsigned seed = 1; seed <= 2; seed++) {
            test_graph graph = random_graph(cases[i].vertices, cases[i].density, seed);
            gmine_graph *built = load_test_graph(context_of(state), &graph, false);
            for (unsigned variant = 0; variant < 4; variant++) {
                bool induced = variant % 2;
                census_result result = census_of(built, 2, 3 + variant / 2, !induced);
                assert_int_equal(result.row_count, variant / 2 ? 9 : 3);
                for (const census_row *row = result.rows; row < result.rows + result.row_count; row++) {
                    expect_count(cases[i].why, row->count,
                                 brute_force_count(&graph, &row->pattern, (match_rules){.induced = induced}));
                }
                host_free(result.rows);
            }
            graph_free(built);
            test_graph_free(&graph);
        }
    }
}

static void expect_pair_counts(gmine_context *context, test_graph graph)
{
    pair_counts expected = count_by_pairs(&graph);
    gmine_graph *built = load_test_graph(context, &graph, false);
    census_result result = census_of(built, 3, 4, true);
    expect_row(&result, "triangle", expected.triangles);
    expect_row(&result, "4-path", expected.paths);
    expect_row(&result, "tailed-triangle", expected.tailed_triangles);
    expect_row(&result, "4-cycle", expected.cycles);
    expect_row(&result, "diamond", expected.diamonds);
    expect_row(&result, "4-clique", expected.cliques);
    host_free(result.rows);
    result = census_of(built, 3, 3, true);
    expect_row(&result, "triangle", expected.triangles);
    host_free(result.rows);
    graph_free(built);
    test_graph_free(&graph);
}

/* Roots whose neighbourhoods lie on both sides of every class boundary. Leaves lift the pool above them. */
static test_graph roots_of_every_size(void)
{
    static const uint32_t sizes[] = {2, 32, 33, 64, 65, 128, 129, 256, 257, 512, 513, 1024, 1025, 1400, 2049};
    enum { POOL = 2060 };
    test_graph graph = random_graph(POOL + ARRAY_LENGTH(sizes), 0.02, 7);
    for (uint32_t i = 0; i < ARRAY_LENGTH(sizes); i++) {
        for (uint32_t v = 0; v < graph.size; v++) {
            graph.arcs[(size_t)(POOL + i) * graph.size + v] = v < sizes[i];
            graph.arcs[(size_t)v * graph.size + POOL + i] = 0;
        }
    }
    for (uint32_t v = 0; v < POOL; v++) {
        graph.leaves[v] = POOL;
    }
    return graph;
}

static void every_kernel_class_agrees_with_pair_counts(void **state)
{
    gmine_context *context = context_of(state);
#if GMINE_HAS_CUDA
    if (on_gpu(state)) {
        forget_launched_kernels(context);
    }
#endif
    expect_pair_counts(context, roots_of_every_size());
    expect_pair_counts(context, skewed_graph(3000, 2500, 1));
    expect_pair_counts(context, skewed_graph(9000, 900, 2));
    expect_pair_counts(context, random_graph(150, 0.7, 3));
#if GMINE_HAS_CUDA
    /* Two kernels over neighbourhoods in up to eight sizes, the edge sums, and five classes of wedges. A
     * small card has no room for the seventh size of matrix. */
    if (on_gpu(state) && !((test_run *)*state)->setup->shared_bytes) {
        assert_in_range(forget_launched_kernels(context), 20, 22);
    }
#endif
}

static void counts_pass_64_bits(void **state)
{
    enum { LEAVES = 6000000 };
    test_graph star = empty_graph(1);
    star.leaves[0] = LEAVES;
    gmine_graph *built = load_test_graph(context_of(state), &star, false);
    census_result result = census_of(built, 4, 4, false);
    char text[COUNT_TEXT_SIZE];
    assert_string_equal(pattern_name(&result.rows[0].pattern), "4-star");
    assert_string_equal(count_text(result.rows[0].count, text), "35999982000002000000");
    host_free(result.rows);
    graph_free(built);
    test_graph_free(&star);
}

/* Two hubs that share all their neighbours need the widest wedge counters. */
static void one_pair_may_share_more_than_16_bits_of_neighbours(void **state)
{
    enum { SHARED = 100000 };
    gmine_context *context = context_of(state);
    edge_list edges = {.block_count = 1, .slot_count = SHARED + 2};
    expect_ok(context, HOST_ALLOCATE(context, edges.blocks, 1));
    expect_ok(context, HOST_ALLOCATE(context, edges.blocks->rows, 2 * SHARED + 1));
    for (uint32_t v = 0; v < 2 * SHARED + 1; v++) {
        edges.blocks->rows[edges.blocks->count++] = edge_pack(v / 2, SHARED + (v + 1) % 2);
    }
    gmine_graph *built = NULL;
    expect_ok(context, graph_create(context, &edges, false, &built));
    census_result result = census_of(built, 4, 4, true);
    expect_row(&result, "4-cycle", (count128)SHARED * (SHARED - 1) / 2);
    expect_row(&result, "diamond", (count128)SHARED * (SHARED - 1) / 2);
    host_free(result.rows);
    graph_free(built);
}

static gmine_status both_censuses(gmine_graph *graph, count128 *digest)
{
    for (unsigned size = 3; size <= 4; size++) {
        census_result result;
        RETURN_IF_FAILED(census_run(graph, &(census_request){.min_size = size, .max_size = size}, &result));
        for (size_t i = 0; i < result.row_count; i++) {
            *digest = *digest * 31 + result.rows[i].count;
        }
        host_free(result.rows);
    }
    return GMINE_OK;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), both_censuses);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_graphs_agree_with_brute_force),
        cmocka_unit_test(every_kernel_class_agrees_with_pair_counts),
        cmocka_unit_test(counts_pass_64_bits),
        cmocka_unit_test(one_pair_may_share_more_than_16_bits_of_neighbours),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
