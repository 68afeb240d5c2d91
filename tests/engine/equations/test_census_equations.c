/* The census by equations, whichever methods they choose. */
#include "engine/equations/census_equations.h"
#include "engine/jobs/census.h"
#include "engine/jobs/match/census_by_search.h"
#include "engine/pattern/catalogue.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/brute_force.h"
#include "tests/support/faults.h"
#include "tests/support/scratch_budgets.h"
#include "tests/support/setups.h"

/* Sets a bit of `methods` for each that a pattern of the census itself was given. */
static pattern_tally census_by_methods(gmine_graph *graph, unsigned size, unsigned budget_kind,
                                       unsigned *methods)
{
    scratch_budget budget = budget_of_kind(graph, budget_kind);
    equation_system system;
    pattern_tally counts = {0};
    expect_ok(graph->context, census_equations(graph, size, &system));
    system.budget = &budget;
    expect_ok(graph->context, equations_count(&system, whole_work(graph->context)));
    expect_ok(graph->context, tally_add_all(graph->context, &counts, &system.patterns));
    for (size_t i = 0; i < counts.row_count; i++) {
        *methods |= 1U << system.equations[i].chosen.method;
    }
    equations_free(&system);
    return counts;
}

static pattern_tally census_by_plans(gmine_graph *graph, unsigned size, unsigned budget)
{
    graph->context->settings.strategy = STRATEGY_PLAN;
    return census_by_methods(graph, size, budget, &(unsigned){0});
}

static void every_method_agrees_with_brute_force(void **state)
{
    static const size_t pattern_counts[] = {0, 0, 1, 2, 6, 21, 112, 853};
    gmine_context *context = context_of(state);
    unsigned methods = 0;
    for (unsigned size = 2; size <= MAX_EQUATION_CENSUS_SIZE; size++) {
        test_graph graph = random_graph(size < 7 ? 12 : 9, 0.7, size);
        gmine_graph *built = load_test_graph(context, &graph, false);
        pattern_tally counts[3];
        for (unsigned variant = 0; variant < ARRAY_LENGTH(counts); variant++) {
            context->forces_closed_forms = variant == 1;
            context->forced_hubs = variant ? size / 2 : 0;
            counts[variant] = census_by_methods(built, size, BUDGET_AMPLE, &methods);
            assert_int_equal(counts[variant].row_count, pattern_counts[size]);
        }
        for (size_t row = 0; row < pattern_counts[size]; row++) {
            uint64_t expected = brute_force_count(&graph, &counts->rows[row].pattern, (match_rules){0});
            for (unsigned variant = 0; variant < ARRAY_LENGTH(counts); variant++) {
                expect_count("a pattern", counts[variant].rows[row].count, expected);
            }
        }
        for (unsigned variant = 0; variant < ARRAY_LENGTH(counts); variant++) {
            tally_free(&counts[variant]);
        }
        graph_free(built);
        test_graph_free(&graph);
    }
    assert_int_equal(methods, (1U << METHOD_COUNT) - 1);
}

static pattern_id cycle_of(unsigned size)
{
    pattern_id cycle = {.size = size};
    for (unsigned v = 0; v < size; v++) {
        cycle.arcs |= edge_bits(v, (v + 1) % size);
    }
    return pattern_canonical(&cycle);
}

static count128 count_alone(gmine_context *context, const test_graph *graph, pattern_id pattern,
                            counting_method method)
{
    gmine_graph *built = load_test_graph(context, graph, false);
    equation_system system = {.graph = built};
    pattern = pattern_canonical(&pattern);
    expect_ok(context, tally_add(context, &system.patterns, &pattern, 0));
    expect_ok(context, equations_count(&system, whole_work(context)));
    assert_int_equal(system.equations->chosen.method, method);
    count128 count = system.patterns.rows->count;
    equations_free(&system);
    graph_free(built);
    return count;
}

static void expect_alone(gmine_context *context, test_graph graph, pattern_id pattern, counting_method method)
{
    expect_count("one pattern", count_alone(context, &graph, pattern, method),
                 brute_force_count(&graph, &pattern, (match_rules){0}));
    test_graph_free(&graph);
}

static void closed_walks_agree_with_brute_force(void **state)
{
    gmine_context *context = context_of(state);
    context->forces_closed_forms = true;
    for (unsigned size = 6; size <= 7; size++) {
        for (unsigned seed = 1; seed <= 3; seed++) {
            expect_alone(context, random_graph(5 + 3 * seed, 0.6, seed), cycle_of(size), BY_CLOSED_WALKS);
            expect_alone(context, graph_with_hubs(24, seed, seed), cycle_of(size), BY_CLOSED_WALKS);
        }
        /* Sparse enough for hashed tables. */
        expect_alone(context, random_graph(700, 0.004, 1), cycle_of(size), BY_CLOSED_WALKS);
    }
}

static void patterns_of_eight_vertices_agree_with_brute_force(void **state)
{
    gmine_context *context = context_of(state);
    pattern_id path = pattern_from_digits("01 12 23 34 45 56 67", false);
    pattern_id two_houses = pattern_from_digits("01 12 23 03 24 34 15 56 06 57 67", false);
    context->forces_closed_forms = true;
    expect_alone(context, random_graph(11, 0.5, 1), path, BY_COLUMNS);
    expect_alone(context, random_graph(10, 0.7, 2), two_houses, BY_COLUMNS);
    context->forces_closed_forms = false;
    context->forced_hubs = 4;
    expect_alone(context, graph_with_hubs(13, 4, 3), cycle_of(8), BY_CONDITIONING);
}

/* Any four of the other vertices close an 8-cycle with the four hubs, which have
 * three cyclic orders. */
static void a_few_hubs_are_left_to_conditioning(void **state)
{
    enum { HUBS = 4, OTHERS = 600 };
    /* A GPU may be fast enough to do without. */
    context_of(state)->forced_hubs = on_gpu(state) ? HUBS : 0;
    test_graph graph = empty_graph(HUBS + OTHERS);
    for (uint32_t arc = 0; arc < HUBS * OTHERS; arc++) {
        add_arc(&graph, arc % HUBS, HUBS + arc / HUBS);
    }
    expect_count("8-cycles", count_alone(context_of(state), &graph, cycle_of(8), BY_CONDITIONING),
                 count_choose(OTHERS, 4) * 24 * 3);
    test_graph_free(&graph);
}

static void expect_expansion(gmine_context *context, test_graph graph, unsigned size)
{
    gmine_graph *built = load_test_graph(context, &graph, false);
    census_result expected;
    context->settings.strategy = STRATEGY_EXPAND;
    expect_ok(context, census_run(built, &(census_request){.min_size = size, .max_size = size},
                                  whole_work(built->context), &expected));
    for (unsigned budget = 0; budget < BUDGET_KINDS; budget++) {
        pattern_tally counts = census_by_plans(built, size, budget);
        expect_ok(context, census_to_induced(context, false, &counts));
        assert_int_equal(counts.row_count, expected.row_count);
        for (const census_row *row = expected.rows; row < expected.rows + expected.row_count; row++) {
            expect_count("a pattern", tally_find(&counts, &row->pattern)->count, row->count);
        }
        tally_free(&counts);
    }
    host_free(expected.rows);
    graph_free(built);
    test_graph_free(&graph);
}

static void any_budget_agrees_with_expansion(void **state)
{
    expect_expansion(context_of(state), skewed_graph(400, 50, 1), 5);
    expect_expansion(context_of(state), skewed_graph(60, 22, 2), 6);
    expect_expansion(context_of(state), random_graph(16, 0.5, 3), 7);
}

/* Two joined hubs have billions of subgraphs, too many to visit. */
static void hubs_do_not_cost_their_stars(void **state)
{
    enum { LEAVES = 100, SIZE = 7 };
    test_graph graph = empty_graph(2);
    add_arc(&graph, 0, 1);
    graph.leaves[0] = graph.leaves[1] = LEAVES;
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    pattern_tally counts = census_by_plans(built, SIZE, BUDGET_AMPLE);
    count128 sum = 0;
    for (size_t i = 0; i < counts.row_count; i++) {
        sum += counts.rows[i].count;
    }
    /* A subtree has one hub or both, and any leaves of theirs. */
    expect_count("subtrees", sum,
                 2 * count_choose(LEAVES, SIZE - 1) + count_choose(2 * (uint64_t)LEAVES, SIZE - 2));
    tally_free(&counts);
    graph_free(built);
    test_graph_free(&graph);
}

static gmine_status census_of_four(const gmine_graph *graph, count128 *digest)
{
    running_job job;
    equation_system system;
    RETURN_IF_FAILED(job_begin(graph, whole_work(graph->context), rough_census_time(graph, 4), &job));
    gmine_status status = census_equations(graph, 4, &system);
    status = status ? status : equations_count(&system, job.work);
    for (size_t i = 0; i < system.patterns.row_count; i++) {
        *digest = *digest * 31 + system.patterns.rows[i].count;
    }
    equations_free(&system);
    return status;
}

static void survives_faults(void **state)
{
    for (unsigned variant = 0; variant < 3; variant++) {
        context_of(state)->forces_closed_forms = variant == 1;
        context_of(state)->forced_hubs = variant == 2 ? 3 : 0;
        expect_to_survive_faults(context_of(state), census_of_four);
    }
}

static void the_search_counts_a_census_or_leaves_it(void **state)
{
    test_graph base = random_graph(5, 0.6, 2);
    test_graph graph = graph_with_twins(&base, 3, 2);
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    running_job job;
    pattern_tally counts = {0};
    expect_ok(built->context, job_begin(built, whole_work(built->context), no_time, &job));
    expect_ok(built->context, try_census_by_search(&job, 6, no_time, &counts));
    assert_int_equal(counts.row_count, 0);
    expect_ok(built->context, try_census_by_search(&job, 6, (time_estimate){1e9, 1e9}, &counts));
    assert_int_equal(counts.row_count, 112);
    count128 total = 0;
    for (const pattern_count *row = counts.rows; row < counts.rows + counts.row_count; row++) {
        expect_count("a pattern", row->count, brute_force_count(&graph, &row->pattern, (match_rules){0}));
        total += row->count;
    }
    assert_true(total > 0);
    tally_free(&counts);
    graph_free(built);
    test_graph_free(&graph);
    test_graph_free(&base);
}

/* Its rim alternates with its spokes, which a sample must not fall into step with. Most of the vertex sets
 * hold the hub, and the others are paths on the rim. */
static void a_wheel_takes_moments(void **state)
{
    enum { RIM = 3000 };
    test_graph graph = empty_graph(1 + RIM);
    for (uint32_t v = 1; v <= RIM; v++) {
        add_arc(&graph, 0, v);
        add_arc(&graph, v, v % RIM + 1);
    }
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    census_result result;
    expect_ok(built->context, census_run(built, &(census_request){.min_size = 6, .max_size = 6},
                                         whole_work(built->context), &result));
    assert_int_equal(result.row_count, 112);
    count128 sets = 0;
    for (size_t i = 0; i < result.row_count; i++) {
        sets += result.rows[i].count;
    }
    expect_count("connected sets", sets, count_choose(RIM, 5) + RIM);
    assert_string_equal(result.run.strategy, "plan");
    host_free(result.rows);
    graph_free(built);
    test_graph_free(&graph);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_agrees_with_brute_force),
        cmocka_unit_test(closed_walks_agree_with_brute_force),
        cmocka_unit_test(patterns_of_eight_vertices_agree_with_brute_force),
        cmocka_unit_test(a_few_hubs_are_left_to_conditioning),
        cmocka_unit_test(any_budget_agrees_with_expansion),
        cmocka_unit_test(hubs_do_not_cost_their_stars),
        cmocka_unit_test(the_search_counts_a_census_or_leaves_it),
        cmocka_unit_test(a_wheel_takes_moments),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
