/* Frequent patterns and their supports. */
#include "engine/jobs/frequent/frequent.h"
#include "engine/pattern/catalogue.h"
#include "tests/support/brute_force.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"

typedef struct {
    gmine_context *context;
    pattern_tally all;
    unsigned levels;
} collected;

static gmine_status collect(void *user, const pattern_tally *patterns)
{
    collected *c = user;
    c->levels++;
    for (size_t i = 0; i < patterns->row_count; i++) {
        assert_int_equal(count_ones(patterns->rows[i].pattern.arcs), 2 * c->levels);
        assert_true(!i || pattern_compare(&patterns->rows[i - 1].pattern, &patterns->rows[i].pattern) < 0);
    }
    return tally_add_all(c->context, &c->all, patterns);
}

static pattern_tally frequent_in(gmine_graph *graph, uint64_t min_support, unsigned max_edges,
                                 mining_strategy strategy)
{
    collected c = {.context = graph->context};
    run_report run;
    graph->context->settings.strategy = strategy;
    expect_ok(graph->context, frequent_run(graph, &(frequent_request){min_support, max_edges, collect, &c},
                                           whole_work(graph->context), &run));
    assert_string_equal(run.strategy, strategy_names[strategy]);
    return c.all;
}

/* Tries every mapping, and notes each vertex's images. */
static void find_images(const test_graph *graph, const pattern_id *pattern, uint32_t *vertices,
                        unsigned placed, uint64_t *images)
{
    for (unsigned v = 0; placed == pattern->size && v < placed; v++) {
        images[v] |= (uint64_t)1 << vertices[v];
    }
    for (uint32_t vertex = 0; placed < min_u32(pattern->size, MAX_PATTERN_SIZE) && vertex < graph->size;
         vertex++) {
        vertices[placed] = vertex;
        if (is_mapping(graph, pattern, (match_rules){.labelled = true}, vertices, placed + 1)) {
            find_images(graph, pattern, vertices, placed + 1, images);
        }
    }
}

static uint32_t brute_force_support(const test_graph *graph, const pattern_id *pattern)
{
    uint32_t vertices[MAX_PATTERN_SIZE] = {0};
    uint64_t images[MAX_PATTERN_SIZE] = {0};
    find_images(graph, pattern, vertices, 0, images);
    uint32_t support = UINT32_MAX;
    for (unsigned v = 0; v < pattern->size; v++) {
        support = min_u32(support, count_ones(images[v]));
    }
    return support;
}

/* Every shape in every labelling with two labels. */
static pattern_tally brute_force_frequent(gmine_context *context, const test_graph *graph,
                                          uint32_t min_support, unsigned max_edges)
{
    pattern_tally shapes = {0};
    pattern_tally frequent = {0};
    for (unsigned size = 2; size <= max_edges + 1; size++) {
        expect_ok(context, catalogue_add(context, size, false, &shapes));
    }
    for (size_t i = 0; i < shapes.row_count; i++) {
        pattern_id pattern = shapes.rows[i].pattern;
        for (unsigned labels = 0; count_ones(pattern.arcs) <= 2 * max_edges && labels < 1U << pattern.size;
             labels++) {
            for (unsigned v = 0; v < pattern.size; v++) {
                pattern.labels[v] = labels >> v & 1U;
            }
            pattern_id canonical = pattern_canonical(&pattern);
            uint32_t support = pattern_equal(&canonical, &pattern) ? brute_force_support(graph, &pattern) : 0;
            expect_ok(context,
                      support >= min_support ? tally_add(context, &frequent, &pattern, support) : GMINE_OK);
        }
    }
    tally_free(&shapes);
    return frequent;
}

static void expect_same_and_free(const pattern_tally *expected, pattern_tally found)
{
    assert_int_equal(found.row_count, expected->row_count);
    for (size_t i = 0; i < found.row_count; i++) {
        const pattern_count *row = tally_find(expected, &found.rows[i].pattern);
        expect_count("support", found.rows[i].count, row ? row->count : 0);
    }
    tally_free(&found);
}

static void supports_agree_with_brute_force(void **state)
{
    gmine_context *context = context_of(state);
    for (uint32_t seed = 1; seed <= 4; seed++) {
        test_graph graph = random_graph(12 + 3 * seed, 0.34 - 0.04 * seed, seed);
        add_random_labels(&graph, 2, seed);
        gmine_graph *built = load_test_graph(context, &graph, false);
        unsigned max_edges = seed < 3 ? 5 : 4;
        pattern_tally expected = brute_force_frequent(context, &graph, 2 * seed - 1, max_edges);
        assert_true(expected.row_count > 10);
        expect_same_and_free(&expected, frequent_in(built, 2 * seed - 1, max_edges, STRATEGY_PLAN));
        expect_same_and_free(&expected, frequent_in(built, 2 * seed - 1, max_edges, STRATEGY_EXPAND));
        tally_free(&expected);
        graph_free(built);
        test_graph_free(&graph);
    }
}

static void both_strategies_agree(void **state)
{
    static const struct {
        const char *why;
        uint32_t vertices, labels, min_support, max_edges;
        double density;
    } cases[] = {
        {"domains of several words", 300, 3, 20, 3, 0.012},
        {"more candidates than one small batch", 200, 12, 2, 3, 0.025},
        {"patterns stop at 8 vertices", 10, 1, 2, MAX_FREQUENT_EDGES, 0.33},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        test_graph graph = random_graph(cases[i].vertices, cases[i].density, 5);
        add_random_labels(&graph, cases[i].labels, 5);
        gmine_graph *built = load_test_graph(context_of(state), &graph, false);
        pattern_tally expected =
            frequent_in(built, cases[i].min_support, cases[i].max_edges, STRATEGY_EXPAND);
        assert_true(expected.row_count > 20);
        expect_same_and_free(&expected,
                             frequent_in(built, cases[i].min_support, cases[i].max_edges, STRATEGY_PLAN));
        tally_free(&expected);
        graph_free(built);
        test_graph_free(&graph);
    }
}

static gmine_status sum_supports(void *digest, const pattern_tally *patterns)
{
    for (size_t i = 0; i < patterns->row_count; i++) {
        *(count128 *)digest += patterns->rows[i].count;
    }
    return GMINE_OK;
}

static gmine_status two_levels(const gmine_graph *graph, count128 *digest)
{
    run_report run;
    return frequent_run(graph, &(frequent_request){4, 2, sum_supports, digest}, whole_work(graph->context),
                        &run);
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), two_levels);
    context_of(state)->settings.strategy = STRATEGY_EXPAND;
    expect_to_survive_faults(context_of(state), two_levels);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(supports_agree_with_brute_force),
        cmocka_unit_test(both_strategies_agree),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
