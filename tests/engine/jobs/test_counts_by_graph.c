/* Each graph of a collection has the counts that it has alone. */
#include "engine/jobs/collection/census_by_graph.h"
#include "engine/jobs/match/match.h"
#include "tests/support/brute_force.h"
#include "tests/support/faults.h"
#include "tests/support/query_brute_force.h"
#include "tests/support/setups.h"
#include "tests/support/test_collection.h"

/* Returns the end of the graph's counts. */
static const graph_count *expect_census(const test_graph *member, uint32_t g, const census_request *request,
                                        const graph_censuses *found, const graph_count *next)
{
    match_rules rules = {!request->non_induced, request->directed, request->labelled};
    uint64_t sets = 0;
    for (const graph_count *first = next; next < found->counts + found->count && next->graph == g; next++) {
        const pattern_id *pattern = &found->patterns.rows[next->pattern].pattern;
        assert_true(
            next->count &&
            (next == first || pattern_compare(&found->patterns.rows[next[-1].pattern].pattern, pattern) < 0));
        expect_count("a graph's pattern", next->count, brute_force_count(member, pattern, rules));
        sets += brute_force_count(member, pattern, (match_rules){true, rules.directed, rules.labelled});
    }
    /* So no pattern lacks its count. */
    for (unsigned size = request->min_size; size <= request->max_size; size++) {
        sets -= brute_force_connected_sets(member, size);
    }
    assert_int_equal(sets, 0);
    return next;
}

static void expect_censuses(const test_collection *all, census_request request)
{
    gmine_context *context = all->built->context;
    graph_censuses found;
    expect_ok(context, census_by_graph(all->built, &request, whole_work(context), &found));
    const graph_count *next = found.counts;
    for (uint32_t g = 0; g < all->count; g++) {
        next = expect_census(&all->members[g], g, &request, &found, next);
    }
    assert_true(found.count && next == found.counts + found.count);
    graph_censuses_free(&found);
}

static void censuses_agree_with_brute_force(void **state)
{
    test_collection all = random_members(7, 8, 0.4, 2, 1);
    load_collection(context_of(state), &all, true);
    for (unsigned variant = 0; variant < 8; variant++) {
        expect_censuses(&all, (census_request){2 + variant % 2, variant < 4 ? 6 : 4,
                                               variant == 1 || variant > 5, variant & 4U, variant & 2U});
    }
    context_of(state)->settings.strategy = STRATEGY_EXPAND;
    expect_censuses(&all, (census_request){4, 4, false, true, true});
    context_of(state)->settings.strategy = STRATEGY_PLAN;
    expect_censuses(&all, (census_request){4, 4, false, false, false});
    test_collection_free(&all);
}

static void a_dense_graph_is_counted_alone(void **state)
{
    test_collection all = random_members(3, 7, 0.5, 1, 2);
    test_graph_free(&all.members[1]);
    all.members[1] = random_graph(10, 0.95, 3);
    add_random_labels(&all.members[1], 1, 0);
    load_collection(context_of(state), &all, false);
    expect_censuses(&all, (census_request){6, 6, false, false, false});
    test_collection_free(&all);
}

static void matches_agree_with_brute_force(void **state)
{
    static query_graph query;
    gmine_context *context = context_of(state);
    test_collection all = random_members(6, 10, 0.35, 2, 4);
    load_collection(context, &all, true);
    label_index by_label = {.graph = all.built};
    static const char *const shapes[] = {"01 12 20", "01 12 23", "01 12 23 34 45 50", "01 02 03"};
    for (unsigned variant = 0; variant < 12; variant++) {
        match_rules rules = {variant % 3 == 1, variant >= 8, variant / 4 == 1};
        pattern_id pattern = pattern_from_digits(shapes[variant % 4], rules.directed);
        query_of_pattern(&pattern, rules.directed, rules.labelled, &query);
        query.induced = rules.induced;
        query_normalise(&query);
        match_request request = {&query, .mappings = variant % 3 == 2, .pinned = 1, .by_graph = true};
        match_result result;
        match_rows rows;
        expect_ok(context, match_by_row(&by_label, &request, whole_work(context), &result, &rows));
        assert_int_equal(rows.counts.rows * rows.counts.columns, all.count);
        for (uint32_t g = 0; g < all.count; g++) {
            expect_count(shapes[variant % 4], *row_count_at(&rows.counts, g, 0),
                         request.mappings ? brute_force_mappings(&all.members[g], &query, NULL)
                                          : brute_force_count(&all.members[g], &pattern, rules));
        }
        row_counts_free(&rows.counts);
    }
    label_index_free(&by_label);
    test_collection_free(&all);
}

/* As a collection of one. */
static gmine_status census_by_both_ways(const gmine_graph *graph, count128 *digest)
{
    gmine_graph collection = *graph;
    collection.collection =
        (graph_collection){.count = 1, .first_slots = (uint64_t[]){0, graph->facts.vertex_count}};
    gmine_status status = GMINE_OK;
    for (unsigned way = 0; way < 2 && status == GMINE_OK; way++) {
        graph_censuses found;
        graph->context->settings.strategy = way ? STRATEGY_EXPAND : STRATEGY_AUTO;
        status = census_by_graph(&collection, &(census_request){3, 3, false, false, false},
                                 whole_work(graph->context), &found);
        *digest = *digest * 31 + (status == GMINE_OK ? found.counts->count : 0);
        graph_censuses_free(&found);
    }
    return status;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), census_by_both_ways);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(censuses_agree_with_brute_force),
        cmocka_unit_test(a_dense_graph_is_counted_alone),
        cmocka_unit_test(matches_agree_with_brute_force),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
