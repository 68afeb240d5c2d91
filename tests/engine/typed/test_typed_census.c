/* Closed forms with direction and labels, against expansion, which test_expansion.c holds to brute force. */
#include "engine/packed/packed_counters.h"
#include "tests/support/censuses.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"
#include "tests/support/tables.h"

static void expect_as_expansion(gmine_context *context, const test_graph *graph, census_request request)
{
    census_result expected = census_of(context, graph, request, STRATEGY_EXPAND);
    expect_same_and_free(&expected, census_of(context, graph, request, STRATEGY_FORMULA));
    host_free(expected.rows);
}

static void every_mix_of_direction_and_labels(void **state)
{
    for (uint64_t seed = 0; seed < (on_gpu(state) ? 3 : 10); seed++) {
        for (unsigned mix = 1; mix < 8; mix++) {
            test_graph graph = seed % 3 == 2
                                   ? skewed_graph(18, 14, seed)
                                   : random_graph(mix & 4 ? 10 : 14, 0.9 - 0.08 * (double)seed, seed);
            add_random_labels(&graph, 1 + (uint32_t)(seed + mix) % 5, seed);
            expect_as_expansion(context_of(state), &graph,
                                (census_request){2, mix == 7 ? 4 : 5, mix & 4, mix & 1, mix & 2});
            test_graph_free(&graph);
        }
    }
}

static void graphs_of_every_shape(void **state)
{
    struct {
        const char *why;
        test_graph graph;
        uint32_t labels;
        unsigned size;
    } cases[] = {
        {"no vertices", empty_graph(0), 1, 5},
        {"no edges", empty_graph(6), 2, 5},
        {"matrices of two words", random_graph(80, 0.95, 1), 2, 4},
        {"hubs, whose wedges leave shared memory", skewed_graph(400, 380, 2), 2, 4},
        {"more types than a warp has lanes", skewed_graph(70, 60, 3), 60, 4},
        {"many types around a triple", skewed_graph(26, 22, 4), 26, 5},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        add_random_labels(&cases[i].graph, cases[i].labels, i);
        for (unsigned mix = 1; mix < 4; mix++) {
            expect_as_expansion(context_of(state), &cases[i].graph,
                                (census_request){3, cases[i].size, false, mix & 1, mix & 2});
        }
        test_graph_free(&cases[i].graph);
    }
}

/* These labels fit a word at 3 vertices but not at 4. */
static void labels_that_do_not_fit_go_to_expansion(void **state)
{
    gmine_context *context = context_of(state);
    census_request request = {3, 4, .labelled = true};
    test_graph graph = random_graph(12, 0.5, 1);
    add_random_labels(&graph, 1 << 16, 1);
    census_result expected = census_of(context, &graph, request, STRATEGY_EXPAND);
    gmine_graph *built = load_test_graph(context, &graph, false);
    census_result result;
    context->settings.strategy = STRATEGY_FORMULA;
    assert_int_equal(census_run(built, &request, whole_work(context), &result), GMINE_ERROR_ARGUMENT);
    context->settings.strategy = STRATEGY_AUTO;
    expect_ok(context, census_run(built, &request, whole_work(context), &result));
    expect_same_and_free(&expected, result);
    host_free(expected.rows);
    graph_free(built);
    test_graph_free(&graph);
}

/* Expansion would visit 2 * 10^19 stars. */
static void stars_pass_64_bits(void **state)
{
    enum { LEAVES = 5000000 };
    gmine_context *context = context_of(state);
    if (context->settings.mode != MEMORY_GPU && context->settings.threads < 2) {
        skip();
    }
    test_graph star = empty_graph(1);
    star.leaves[0] = LEAVES;
    census_result result =
        census_of(context, &star, (census_request){4, 4, .directed = true}, STRATEGY_FORMULA);
    count128 sum = 0;
    for (size_t i = 0; i < result.row_count; i++) {
        sum += result.rows[i].count;
    }
    expect_count("stars", sum, count_choose(LEAVES, 3));
    host_free(result.rows);
    test_graph_free(&star);
}

enum { PATTERNS = 9000 };

static gmine_status add_each_twice(void *calls, const packed_counters *counters, work_unit work)
{
    (void)work;
    ++*(unsigned *)calls;
    for (packed_pattern pattern = 1; pattern <= PATTERNS; pattern++) {
        counters_add(counters, 0, pattern, (count128)pattern << 63);
        counters_add(counters, 0, pattern, 0 - (count128)pattern);
    }
    return GMINE_OK;
}

/* A GPU gets there in the setup with the smallest budget. */
static void a_table_that_cannot_grow_takes_rounds(void **state)
{
    gmine_context *context = context_of(state);
    if (on_gpu(state)) {
        skip();
    }
    test_graph graph = empty_graph(1);
    gmine_graph *built = load_test_graph(context, &graph, false);
    packed_list list = {.packing = packing_for(4, true, 256)};
    unsigned calls = 0;
    context->settings.host_budget = context->host_bytes + 780000;
    expect_ok(context, count_packed(built, whole_work(context), (counting_bounds){10, 1e30}, add_each_twice,
                                    &calls, &list));
    assert_true(calls >= 6);
    assert_int_equal(list.row_count, PATTERNS);
    for (const keyed_count *row = list.rows; row < list.rows + list.row_count; row++) {
        expect_count("row", count_of_row(row), ((count128)row->key << 63) - row->key);
    }
    packed_list_free(&list);
    graph_free(built);
    test_graph_free(&graph);
}

static gmine_status typed_jobs(const gmine_graph *graph, count128 *digest)
{
    RETURN_IF_FAILED(digest_job(graph, "count-patterns", OPTIONS("size=4", "directed"), digest));
    return digest_job(graph, "count-patterns", OPTIONS("size=4-5", "labels", "non-induced"), digest);
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), typed_jobs);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mix_of_direction_and_labels),      cmocka_unit_test(graphs_of_every_shape),
        cmocka_unit_test(labels_that_do_not_fit_go_to_expansion), cmocka_unit_test(stars_pass_64_bits),
        cmocka_unit_test(a_table_that_cannot_grow_takes_rounds),  cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
