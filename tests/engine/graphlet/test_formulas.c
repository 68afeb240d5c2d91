/* The census by closed forms. */
#include <string.h>

#include "engine/graphlet/bicliques.h"
#include "engine/graphlet/formulas.h"
#include "engine/jobs/census.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/brute_force.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"

static census_result census_of(gmine_graph *graph, unsigned min_size, unsigned max_size, bool non_induced)
{
    census_result result;
    census_request request = {.min_size = min_size, .max_size = max_size, .non_induced = non_induced};
    expect_ok(graph->context, census_run(graph, &request, whole_work(graph->context), &result));
    uint64_t budget = graph->placement->settings.device_budget;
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

static void expect_single_count(gmine_graph *built, const pattern_id *pattern, bool induced,
                                count128 expected)
{
    count128 count = 0;
    assert_true(formula_applies(pattern, induced));
    expect_ok(built->context, formula_count(built, pattern, induced, whole_work(built->context), &count));
    expect_count(pattern_name(pattern), count, expected);
}

static pattern_id biclique_of(unsigned centres)
{
    pattern_id pattern = {.size = centres + 2};
    for (unsigned v = 2; v < pattern.size; v++) {
        pattern.arcs |= edge_bits(0, v) | edge_bits(1, v);
    }
    return pattern_canonical(&pattern);
}

static void expect_bicliques(gmine_graph *built, unsigned centres, count128 expected)
{
    pattern_id pattern = biclique_of(centres);
    expect_single_count(built, &pattern, false, expected);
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
    expect_bicliques(built, 3, expected.k23s);
    expect_bicliques(built, 4, expected.k24s);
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

/* Two joined hubs with the same neighbours, beside a ring that only takes up vertex numbers. */
static void expect_two_hubs(gmine_context *context, uint32_t shared, uint32_t ring)
{
    edge_list edges = {.block_count = 1, .slot_count = shared + 2 + ring};
    expect_ok(context, HOST_ALLOCATE(context, edges.blocks, 1));
    expect_ok(context, HOST_ALLOCATE(context, edges.blocks->rows, 2 * shared + 1 + ring));
    for (uint32_t v = 0; v < 2 * shared + 1; v++) {
        edges.blocks->rows[edges.blocks->count++] = edge_pack(v / 2, shared + (v + 1) % 2);
    }
    for (uint32_t v = 0; v < ring; v++) {
        edges.blocks->rows[edges.blocks->count++] = edge_pack(shared + 2 + v, shared + 2 + (v + 1) % ring);
    }
    gmine_graph *built = NULL;
    expect_ok(context, graph_create(context, &edges, false, &built));
    census_result result = census_of(built, 4, 4, true);
    expect_row(&result, "4-cycle", (count128)shared * (shared - 1) / 2);
    expect_row(&result, "diamond", (count128)shared * (shared - 1) / 2);
    host_free(result.rows);
    count128 choices = (count128)shared * (shared - 1) / 2;
    for (unsigned centres = 3; centres <= MAX_PATTERN_SIZE - 2; centres++) {
        choices = choices * (shared - centres + 1) / centres;
        expect_bicliques(built, centres, choices);
    }
    graph_free(built);
}

static void every_kernel_class_agrees_with_pair_counts(void **state)
{
    gmine_context *context = context_of(state);
#if GMINE_HAS_CUDA
    if (on_gpu(state)) {
        forget_launched_kernels(context);
    }
#endif
    /* Streaming takes the square of the ranges, and millions of vertices make hundreds in a tiny budget. */
    bool has_room = !context->settings.device_budget || context->settings.mode == MEMORY_UNIFIED;
    if (has_room) {
        expect_pair_counts(context, roots_of_every_size());
    } else {
        print_message("Skipped in this budget: the roots of every size\n");
    }
    expect_pair_counts(context, skewed_graph(3000, 2500, 1));
    expect_pair_counts(context, skewed_graph(9000, 900, 2));
    expect_pair_counts(context, random_graph(150, 0.7, 3));
    /* Small roots that share warps, with out-neighbours below the hubs. */
    expect_pair_counts(context, random_graph(700, 0.03, 4));
    /* Too many wedges for one table, but few for so many tiles of vertices. */
    expect_two_hubs(context, 12000, has_room ? 2400000 : 100000);
#if GMINE_HAS_CUDA
    /* Two kernels over neighbourhoods in eight sizes, the edge sums, and three over wedges in six. */
    const test_setup *setup = ((test_run *)*state)->setup;
    if (on_gpu(state) && !setup->shared_bytes && setup->settings.mode == MEMORY_GPU) {
        assert_int_equal(forget_launched_kernels(context), 35);
    }
#endif
}

static void expect_census_k23s(void **state, test_graph graph)
{
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    census_result result = census_of(built, 5, 5, true);
    expect_row(&result, "k23", count_by_pairs(&graph).k23s);
    host_free(result.rows);
    graph_free(built);
    test_graph_free(&graph);
}

/* The vertices after the hubs are tried as hubs too, and then taken back. */
static void only_the_hubs_that_pay_keep_their_classes(void **state)
{
    expect_census_k23s(state, graph_with_hubs(500, 3, 1));
}

static void counts_pass_64_bits(void **state)
{
    enum { LEAVES = 6000000, LEAST_BUDGET = 32 << 20 };
    /* That is a fifth of the graph. A tiny budget would cut it into a thousand ranges, and take minutes. */
    uint64_t *budget = &context_of(state)->settings.device_budget;
    *budget = *budget ? max_u64(*budget, LEAST_BUDGET) : 0;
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
    expect_two_hubs(context_of(state), 100000, 0);
}

/* A single pattern is planned alone, and so may be taken apart in another way than in the census. */
static void five_vertices_agree_with_brute_force(void **state)
{
    static const struct {
        const char *why;
        double density;
        uint32_t vertices;
        bool singly;
    } cases[] = {
        {"no vertices", 0, 0, false},
        {"no edges", 0, 9, false},
        {"fewer vertices than the pattern", 1, 4, false},
        {"scattered edges", 0.1, 30, false},
        {"every pattern occurs", 0.6, 16, true},
        {"nearly a clique", 0.95, 11, false},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        test_graph graph = random_graph(cases[i].vertices, cases[i].density, i);
        gmine_graph *built = load_test_graph(context_of(state), &graph, false);
        for (unsigned induced = 0; induced < 2; induced++) {
            census_result result = census_of(built, 2, 5, !induced);
            assert_int_equal(result.row_count, 30);
            for (const census_row *row = result.rows; row < result.rows + result.row_count; row++) {
                uint64_t expected =
                    brute_force_count(&graph, &row->pattern, (match_rules){.induced = induced});
                expect_count(cases[i].why, row->count, expected);
                if (cases[i].singly) {
                    assert_true(expected > 0);
                    expect_single_count(built, &row->pattern, induced, expected);
                }
            }
            host_free(result.rows);
        }
        graph_free(built);
        test_graph_free(&graph);
    }
}

static void expect_expansion_to_agree(gmine_context *context, test_graph graph)
{
    gmine_graph *built = load_test_graph(context, &graph, false);
    context->settings.strategy = STRATEGY_FORMULA;
    census_result formulas = census_of(built, 5, 5, false);
    context->settings.strategy = STRATEGY_EXPAND;
    census_result listed = census_of(built, 5, 5, false);
    assert_int_equal(listed.row_count, 21);
    for (const census_row *row = listed.rows; row < listed.rows + listed.row_count; row++) {
        expect_row(&formulas, pattern_name(&row->pattern), row->count);
    }
    host_free(formulas.rows);
    host_free(listed.rows);
    graph_free(built);
    test_graph_free(&graph);
}

/* Sparse graphs hash their tables, and a hub hashes those of its link. */
static void five_vertices_agree_with_expansion(void **state)
{
    test_graph hub = random_graph(100, 0.015, 1);
    for (uint32_t v = 0; v < hub.size; v++) {
        add_arc(&hub, 0, v);
    }
    expect_expansion_to_agree(context_of(state), hub);
    expect_expansion_to_agree(context_of(state), skewed_graph(1200, 45, 2));
}

/* A clique's counts are known, and its roots have out-neighbours for one, two and three words of a matrix
 * row. */
static void a_large_clique_has_every_copy(void **state)
{
    enum { SIZE = 131 };
    test_graph clique = random_graph(SIZE, 1, 1);
    test_graph five = random_graph(5, 1, 1);
    gmine_graph *built = load_test_graph(context_of(state), &clique, false);
    census_result result = census_of(built, 5, 5, true);
    for (const census_row *row = result.rows; row < result.rows + result.row_count; row++) {
        expect_count(pattern_name(&row->pattern), row->count,
                     count_choose(SIZE, 5) * brute_force_count(&five, &row->pattern, (match_rules){0}));
    }
    host_free(result.rows);
    graph_free(built);
    test_graph_free(&clique);
    test_graph_free(&five);
}

static void five_vertex_counts_pass_64_bits(void **state)
{
    enum { LEAVES = 200000 };
    test_graph star = empty_graph(1);
    star.leaves[0] = LEAVES;
    gmine_graph *built = load_test_graph(context_of(state), &star, false);
    census_result result = census_of(built, 5, 5, false);
    assert_true(count_choose(LEAVES, 4) >> 64);
    for (const census_row *row = result.rows; row < result.rows + result.row_count; row++) {
        bool is_star = !strcmp(pattern_name(&row->pattern), "5-star");
        expect_count(pattern_name(&row->pattern), row->count, is_star ? count_choose(LEAVES, 4) : 0);
    }
    host_free(result.rows);
    graph_free(built);
    test_graph_free(&star);
}

static void expect_brute_force(void **state, test_graph graph, pattern_id pattern)
{
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    count128 count = 0;
    pattern = pattern_canonical(&pattern);
    assert_true(formula_applies(&pattern, false));
    expect_ok(built->context, formula_count(built, &pattern, false, whole_work(built->context), &count));
    expect_count("by formula", count, brute_force_count(&graph, &pattern, (match_rules){0}));
    graph_free(built);
    test_graph_free(&graph);
}

static void hubs_are_looked_up_instead_of_walked(void **state)
{
    for (uint32_t hubs = 1; hubs <= 3; hubs++) {
        expect_brute_force(state, graph_with_hubs(70, hubs, hubs), pattern_named("k23-plus-edge"));
        /* The census takes K2,3 from the same pass. */
        expect_census_k23s(state, graph_with_hubs(300, hubs, hubs));
    }
}

static void formulas_take_only_plain_small_patterns(void **state)
{
    (void)state;
    pattern_id house = pattern_named("house");
    assert_true(formula_applies(&house, false));
    pattern_id labelled = house;
    labelled.labels[2] = 1;
    assert_false(formula_applies(&labelled, false));
    assert_false(formula_applies(&(pattern_id){.arcs = house.arcs & ~arc_bit(0, 1), .size = 5}, false));
    assert_false(formula_applies(&(pattern_id){.arcs = house.arcs | edge_bits(0, 5), .size = 6}, false));
    assert_false(formula_applies(&(pattern_id){.arcs = edge_bits(0, 1) | edge_bits(2, 3), .size = 4}, false));
    assert_false(formula_applies(&(pattern_id){.size = 1}, false));
    pattern_id k24 = biclique_of(4);
    assert_true(formula_applies(&k24, false));
    assert_false(formula_applies(&k24, true));
    assert_false(formula_applies(&(pattern_id){.arcs = k24.arcs | edge_bits(0, 1), .size = 6}, false));
    assert_false(formula_applies(&(pattern_id){.arcs = k24.arcs | edge_bits(2, 3), .size = 6}, false));
}

static void bicliques_overflow_instead_of_wrapping(void **state)
{
    (void)state;
    assert_true(count_overflowed(add_completed(0, UINT32_MAX, 6)));
    assert_true(count_overflowed(add_completed(COUNT_OVERFLOW - 5, 6, 6)));
    expect_count("just below", add_completed(COUNT_OVERFLOW - 7, 6, 6), COUNT_OVERFLOW - 1);
}

/* By conditioning, and by classes of more hubs than a word holds. */
static void hubs_change_no_count(void **state)
{
    for (unsigned variant = 0; variant < 2; variant++) {
        context_of(state)->forces_closed_forms = variant;
        context_of(state)->forced_hubs = 4;
        expect_expansion_to_agree(context_of(state), graph_with_hubs(40, 4, 1));
        expect_expansion_to_agree(context_of(state), random_graph(18, 0.6, 2));
        context_of(state)->forced_hubs = 70;
        expect_expansion_to_agree(context_of(state), random_graph(75, 0.12, 3));
    }
}

static gmine_status each_census(const gmine_graph *graph, count128 *digest)
{
    for (unsigned size = 3; size <= 5; size++) {
        census_result result;
        RETURN_IF_FAILED(census_run(graph, &(census_request){.min_size = size, .max_size = size},
                                    whole_work(graph->context), &result));
        for (size_t i = 0; i < result.row_count; i++) {
            *digest = *digest * 31 + result.rows[i].count;
        }
        host_free(result.rows);
    }
    return GMINE_OK;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), each_census);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_graphs_agree_with_brute_force),
        cmocka_unit_test(every_kernel_class_agrees_with_pair_counts),
        cmocka_unit_test(only_the_hubs_that_pay_keep_their_classes),
        cmocka_unit_test(counts_pass_64_bits),
        cmocka_unit_test(one_pair_may_share_more_than_16_bits_of_neighbours),
        cmocka_unit_test(five_vertices_agree_with_brute_force),
        cmocka_unit_test(five_vertices_agree_with_expansion),
        cmocka_unit_test(a_large_clique_has_every_copy),
        cmocka_unit_test(five_vertex_counts_pass_64_bits),
        cmocka_unit_test(hubs_are_looked_up_instead_of_walked),
        cmocka_unit_test(formulas_take_only_plain_small_patterns),
        cmocka_unit_test(bicliques_overflow_instead_of_wrapping),
        cmocka_unit_test(hubs_change_no_count),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
