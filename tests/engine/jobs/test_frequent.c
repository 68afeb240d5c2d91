/* Frequent patterns and their supports. */
#include "engine/jobs/frequent/frequent.h"
#include "engine/pattern/catalogue.h"
#include "engine/pattern/query_symmetry.h"
#include "tests/support/brute_force.h"
#include "tests/support/faults.h"
#include "tests/support/query_brute_force.h"
#include "tests/support/setups.h"

typedef struct {
    gmine_context *context;
    pattern_tally all;
    unsigned levels;
    pattern_id last; /* Of this level. */
} collected;

/* Larger patterns are left out. */
static gmine_status collect(void *user, const query_graph *query, uint64_t support)
{
    collected *c = user;
    assert_int_equal(query->edge_count, c->levels + 1);
    if (query->size > MAX_PATTERN_SIZE) {
        return GMINE_OK;
    }
    pattern_id pattern = pattern_of_query(query);
    assert_true(pattern_compare(&c->last, &pattern) < 0);
    c->last = pattern;
    return tally_add(c->context, &c->all, &pattern, support);
}

static gmine_status next_level(void *user)
{
    collected *c = user;
    c->levels++;
    c->last = (pattern_id){0};
    return GMINE_OK;
}

static gmine_status ignore_level(void *user)
{
    (void)user;
    return GMINE_OK;
}

static pattern_tally frequent_in(gmine_graph *graph, uint64_t min_support, unsigned max_edges,
                                 mining_strategy strategy)
{
    collected c = {.context = graph->context};
    run_report run;
    graph->context->settings.strategy = strategy;
    expect_ok(graph->context,
              frequent_run(graph, &(frequent_request){min_support, max_edges, false, collect, next_level, &c},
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
        {"expansion stops at 8 vertices", 10, 1, 2, MAX_QUERY_EDGES, 0.33},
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

typedef struct {
    gmine_context *context;
    const test_graph *graph;
    query_set found;
} checked_patterns;

static uint32_t support_of_query(const test_graph *graph, const query_graph *query)
{
    uint64_t played[MAX_QUERY_SIZE] = {0};
    uint32_t support = UINT32_MAX;
    (void)brute_force_mappings(graph, query, played);
    for (unsigned v = 0; v < query->size; v++) {
        support = min_u32(support, count_ones(played[v]));
    }
    return support;
}

static gmine_status check_and_keep(void *user, const query_graph *query, uint64_t support)
{
    checked_patterns *c = user;
    static query_graph canonical;
    uint8_t order[MAX_QUERY_SIZE];
    assert_int_equal(support, support_of_query(c->graph, query));
    query_canonical(query, order, &canonical);
    assert_true(query_set_find(&c->found, &canonical) == NO_ROW);
    return query_set_add(c->context, &c->found, &canonical, support);
}

/* Each pattern that is reported has its true support, and parts of the graph are reported if they should be.
 */
static void direction_and_edge_labels_agree_with_brute_force(void **state)
{
    enum { MIN_SUPPORT = 3, MAX_EDGES = 4 };
    gmine_context *context = context_of(state);
    static query_graph part;
    static query_graph canonical;
    uint64_t random = 1;
    for (uint32_t seed = 1; seed <= 7; seed++) {
        test_graph base = random_graph(seed & 4 ? 10 : 18, 0.22, seed);
        add_random_labels(&base, 2, seed);
        if (seed & 2) {
            add_random_edge_labels(&base, 2, seed);
        }
        test_graph graph = graph_with_twins(&base, seed & 4 ? 3 : 1, seed);
        gmine_graph *built = load_test_graph(context, &graph, true);
        checked_patterns c = {context, &graph, {0}};
        run_report run;
        expect_ok(context, frequent_run(built,
                                        &(frequent_request){MIN_SUPPORT, MAX_EDGES, seed & 1, check_and_keep,
                                                            ignore_level, &c},
                                        whole_work(context), &run));
        assert_true(c.found.row_count > 10);
        for (unsigned i = 0; i < 400; i++) {
            uint32_t images[MAX_QUERY_SIZE];
            uint8_t order[MAX_QUERY_SIZE];
            query_within(&graph, 2 + i % 4, seed & 1, &random, &part, images);
            query_canonical(&part, order, &canonical);
            bool is_frequent = part.edge_count && part.edge_count <= MAX_EDGES &&
                               support_of_query(&graph, &part) >= MIN_SUPPORT;
            assert_int_equal(query_set_find(&c.found, &canonical) != NO_ROW, is_frequent);
        }
        query_set_free(&c.found);
        graph_free(built);
        test_graph_free(&graph);
        test_graph_free(&base);
    }
}

static gmine_status expect_next_path(void *count, const query_graph *query, uint64_t support)
{
    assert_int_equal(query->size, 2 + (*(unsigned *)count)++);
    assert_int_equal(support, 70);
    return GMINE_OK;
}

static void patterns_grow_to_64_vertices(void **state)
{
    gmine_context *context = context_of(state);
    test_graph ring = empty_graph(70);
    add_random_labels(&ring, 1, 1);
    for (uint32_t v = 0; v < ring.size; v++) {
        add_arc(&ring, v, (v + 1) % ring.size);
    }
    gmine_graph *built = load_test_graph(context, &ring, false);
    unsigned paths = 0;
    run_report run;
    expect_ok(context,
              frequent_run(built,
                           &(frequent_request){70, UINT64_MAX, false, expect_next_path, ignore_level, &paths},
                           whole_work(context), &run));
    assert_int_equal(paths, MAX_QUERY_SIZE - 1);
    graph_free(built);
    test_graph_free(&ring);
}

static gmine_status sum_supports(void *digest, const query_graph *query, uint64_t support)
{
    (void)query;
    *(count128 *)digest += support;
    return GMINE_OK;
}

static gmine_status two_levels(const gmine_graph *graph, count128 *digest)
{
    run_report run;
    return frequent_run(graph, &(frequent_request){4, 2, false, sum_supports, ignore_level, digest},
                        whole_work(graph->context), &run);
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
        cmocka_unit_test(direction_and_edge_labels_agree_with_brute_force),
        cmocka_unit_test(patterns_grow_to_64_vertices),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
