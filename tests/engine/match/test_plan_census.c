/* The census by plans. */
#include "engine/jobs/census.h"
#include "engine/jobs/match/census_by_search.h"
#include "engine/match/plan_census.h"
#include "engine/pattern/catalogue.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/brute_force.h"
#include "tests/support/faults.h"
#include "tests/support/scratch_budgets.h"
#include "tests/support/setups.h"

static pattern_tally census_by_plans(gmine_graph *graph, unsigned size, unsigned budget)
{
    pattern_tally counts = {0};
    expect_ok(graph->context,
              plan_census(graph, size, budget_of_kind(graph, budget), whole_work(graph->context), &counts));
    return counts;
}

static void small_graphs_agree_with_brute_force(void **state)
{
    static const size_t pattern_counts[] = {0, 0, 1, 2, 6, 21, 112, 853};
    for (unsigned size = 2; size <= MAX_PLAN_CENSUS_SIZE; size++) {
        test_graph graph = random_graph(size < 7 ? 12 : 9, 0.7, size);
        gmine_graph *built = load_test_graph(context_of(state), &graph, false);
        pattern_tally counts = census_by_plans(built, size, BUDGET_AMPLE);
        assert_int_equal(counts.row_count, pattern_counts[size]);
        for (const pattern_count *row = counts.rows; row < counts.rows + counts.row_count; row++) {
            expect_count("a pattern", row->count, brute_force_count(&graph, &row->pattern, (match_rules){0}));
        }
        tally_free(&counts);
        graph_free(built);
        test_graph_free(&graph);
    }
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
    pattern_tally counts = {0};
    RETURN_IF_FAILED(job_begin(graph, whole_work(graph->context), plan_census_time(graph, 4), &job));
    gmine_status status = plan_census(graph, 4, match_budget(graph), job.work, &counts);
    for (size_t i = 0; i < counts.row_count; i++) {
        *digest = *digest * 31 + counts.rows[i].count;
    }
    tally_free(&counts);
    return status;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), census_of_four);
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

/* Plans would take days. */
static void a_star_is_left_to_the_search(void **state)
{
    enum { LEAVES = 30000 };
    test_graph graph = empty_graph(1);
    graph.leaves[0] = LEAVES;
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    census_result result;
    expect_ok(built->context, census_run(built, &(census_request){.min_size = 6, .max_size = 6},
                                         whole_work(built->context), &result));
    assert_int_equal(result.row_count, 112);
    for (size_t i = 0; i < result.row_count; i++) {
        expect_count("a pattern", result.rows[i].count, i ? 0 : count_choose(LEAVES, 5));
    }
    host_free(result.rows);
    graph_free(built);
    test_graph_free(&graph);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_graphs_agree_with_brute_force),
        cmocka_unit_test(any_budget_agrees_with_expansion),
        cmocka_unit_test(hubs_do_not_cost_their_stars),
        cmocka_unit_test(the_search_counts_a_census_or_leaves_it),
        cmocka_unit_test(a_star_is_left_to_the_search),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
