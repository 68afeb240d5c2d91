/* Censuses by expansion. */
#include <string.h>

#include "engine/expand/expansion.h"
#include "engine/jobs/census.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/brute_force.h"
#include "tests/support/censuses.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"

/* Right rows whose sum is right cannot hide a missing one. */
static void expect_brute_force(gmine_context *context, const test_graph *graph, census_request request)
{
    census_result result = census_of(context, graph, request, STRATEGY_EXPAND);
    match_rules rules = {!request.non_induced, request.directed, request.labelled};
    count128 sum = 0;
    for (const census_row *row = result.rows; row < result.rows + result.row_count; row++) {
        expect_count("row", row->count, brute_force_count(graph, &row->pattern, rules));
        assert_true(row->count || !request.labelled);
        sum += row->count;
    }
    if (!request.non_induced) {
        expect_count("all rows", sum, brute_force_connected_sets(graph, request.max_size));
    }
    host_free(result.rows);
}

static void censuses_agree_with_brute_force(void **state)
{
    for (unsigned size = 2; size <= MAX_CENSUS_SIZE; size++) {
        for (unsigned variant = 0; variant < (size <= 4 ? 8U : 4U); variant++) {
            test_graph graph =
                random_graph(size <= 4 ? 16 : 10, 0.25 + 0.15 * (variant % 3), 10 * size + variant);
            add_random_labels(&graph, 3, variant);
            expect_brute_force(context_of(state), &graph,
                               (census_request){size, size, variant & 4, variant & 1, variant & 2});
            test_graph_free(&graph);
        }
    }
}

static void labels_may_use_all_32_bits(void **state)
{
    test_graph graph = random_graph(14, 0.4, 3);
    add_random_labels(&graph, 4, 3);
    for (uint32_t v = 0; v < graph.size; v++) {
        graph.labels[v] = graph.labels[v] << 30 | 5U;
    }
    graph.label_count = UINT32_MAX;
    for (unsigned size = 2; size <= 5; size++) {
        expect_brute_force(context_of(state), &graph, (census_request){size, size, false, size % 2, true});
    }
    test_graph_free(&graph);
}

/* More labelled patterns than a small budget's table holds at once; dropping the labels must give the plain
 * census. */
static void many_labelled_patterns_sum_to_their_shapes(void **state)
{
    test_graph graph = random_graph(70, 0.15, 4);
    add_random_labels(&graph, 40, 4);
    census_result plain = census_of(context_of(state), &graph, (census_request){.min_size = 4, .max_size = 4},
                                    STRATEGY_FORMULA);
    census_result labelled =
        census_of(context_of(state), &graph, (census_request){4, 4, .labelled = true}, STRATEGY_EXPAND);
    assert_true(labelled.row_count > 10000);
    for (size_t i = 0; i < plain.row_count; i++) {
        count128 sum = 0;
        for (size_t j = 0; j < labelled.row_count; j++) {
            sum += labelled.rows[j].pattern.arcs == plain.rows[i].pattern.arcs ? labelled.rows[j].count : 0;
        }
        expect_count("shape", sum, plain.rows[i].count);
    }
    host_free(plain.rows);
    host_free(labelled.rows);
    test_graph_free(&graph);
}

static void expansion_equals_the_closed_forms(void **state)
{
    test_graph graphs[] = {empty_graph(0), empty_graph(5), skewed_graph(1000, 900, 1),
                           random_graph(60, 0.6, 2), random_graph(8, 0.5, 3)};
    graphs[4].leaves[0] = 300;
    for (size_t i = 0; i < ARRAY_LENGTH(graphs); i++) {
        census_request request = {.min_size = 2, .max_size = 4, .non_induced = i % 2};
        census_result expected = census_of(context_of(state), &graphs[i], request, STRATEGY_FORMULA);
        expect_same_and_free(&expected, census_of(context_of(state), &graphs[i], request, STRATEGY_EXPAND));
        host_free(expected.rows);
        test_graph_free(&graphs[i]);
    }
}

static void the_three_strategies_agree(void **state)
{
    test_graph graph = skewed_graph(40, 30, 6);
    for (unsigned size = 5; size <= 6; size++) {
        census_request request = {
            .min_size = size == 5 ? 2 : size, .max_size = size, .non_induced = size == 6};
        census_result expected = census_of(context_of(state), &graph, request, STRATEGY_EXPAND);
        expect_same_and_free(&expected, census_of(context_of(state), &graph, request, STRATEGY_PLAN));
        if (size == 5) {
            expect_same_and_free(&expected, census_of(context_of(state), &graph, request, STRATEGY_FORMULA));
        }
        host_free(expected.rows);
    }
    test_graph_free(&graph);
}

static gmine_status keep_all(void *user, const flat_rows *rows, const device_handles *handles)
{
    (void)user, (void)rows, (void)handles;
    return GMINE_OK;
}

/* Labels choose a few rows, and leaves lift their many candidates above them. A visitor has the step before
 * the last written, so that siblings are not paired. */
static void paired_siblings_equal_single_steps(void **state)
{
    gmine_context *context = context_of(state);
    test_graph graph = random_graph(70, 0.6, 1);
    add_random_labels(&graph, 2, 1);
    for (uint32_t v = 0; v < graph.size; v++) {
        graph.labels[v] = v < 7;
        graph.leaves[v] = v < 7 || v % 9 == 0 ? 0 : 30;
    }
    gmine_graph *built = load_test_graph(context, &graph, false);
    for (unsigned size = 4; size <= MAX_CENSUS_SIZE; size++) {
        expansion_program program = census_program(size, false, false);
        pattern_tally tallies[2] = {0};
        for (unsigned level = 0; level < size - 2; level++) {
            program.steps[level] = (expansion_step){
                .kind = program.steps[level].kind, .labelled = true, .label = 1, .canonical = level > 1};
        }
        program.visitors[0] = (batch_visitor){.level = size - 2, .call = keep_all};
        for (; program.visitor_count < 2; program.visitor_count++) {
            expect_ok(context, expand_embeddings(built, &program, whole_work(context),
                                                 (result_sink){.patterns = &tallies[program.visitor_count]}));
            tally_sort(&tallies[program.visitor_count]);
        }
        assert_true(tallies[0].row_count >= 6);
        assert_int_equal(tallies[0].row_count, tallies[1].row_count);
        for (size_t i = 0; i < tallies[0].row_count; i++) {
            assert_true(pattern_equal(&tallies[0].rows[i].pattern, &tallies[1].rows[i].pattern));
            expect_count("row", tallies[0].rows[i].count, tallies[1].rows[i].count);
        }
        tally_free(&tallies[0]);
        tally_free(&tallies[1]);
    }
    graph_free(built);
    test_graph_free(&graph);
}

static void batches_and_numbering_change_nothing(void **state)
{
    static const uint64_t batches[] = {1, 33, 1 << 24};
    gmine_context *context = context_of(state);
    test_graph graph = skewed_graph(22, 14, 5);
    add_random_labels(&graph, 2, 5);
    for (unsigned variant = 0; variant < 2; variant++) {
        census_request request = {3, 4, false, variant, variant};
        context->settings.batch = 0;
        census_result expected = census_of(context, &graph, request, STRATEGY_EXPAND);
        for (size_t i = 0; i < ARRAY_LENGTH(batches); i++) {
            test_graph shuffled = renumbered_graph(&graph, i);
            context->settings.batch = batches[i];
            expect_same_and_free(&expected, census_of(context, &shuffled, request, STRATEGY_EXPAND));
            test_graph_free(&shuffled);
        }
        host_free(expected.rows);
    }
    test_graph_free(&graph);
}

/* In a star, leaf i and the hub are extended by each later leaf. */
static void one_scan_may_pass_2_to_the_32(void **state)
{
    enum { LEAVES = 100000 };
    gmine_context *context = context_of(state);
    if (context->settings.device_budget == 1 << 20) {
        context->settings.device_budget = 64 << 20;
    }
    test_graph star = empty_graph(1);
    star.leaves[0] = LEAVES;
    gmine_graph *built = load_test_graph(context, &star, false);
    work_unit work = whole_work(context);
    const table_operations *operations = ON_GPU(built) ? &cuda_embedding_table : &cpu_embedding_table;
    expansion_program program = census_program(3, false, false);
    void *table = NULL;
    uint64_t total = LEAVES + 1;
    uint64_t rows = 0;
    expect_ok(context, operations->create_table(built, &work, 100, &table, &rows));
    for (unsigned level = 0; level < 2; level++) {
        expect_ok(context, operations->write_level(table, level, &program.steps[level],
                                                   (candidate_range){0, total, 1, false}, &rows));
        expect_ok(context, operations->count_candidates(table, level, &program.steps[level + 1], &total));
    }
    assert_int_equal(total, (uint64_t)LEAVES * (LEAVES - 1) / 2);

    expect_ok(context, operations->write_level(table, 2, &program.steps[2],
                                               (candidate_range){total - 1, 1, 1, false}, &rows));
    flat_rows flat = {.width = 3};
    expect_ok(context, operations->flatten_level(table, 2, &flat, NULL, NULL));
    const uint32_t last_wedge[] = {LEAVES - 2, LEAVES, LEAVES - 1};
    assert_int_equal(rows, 1);
    assert_memory_equal(flat.vertices, last_wedge, sizeof last_wedge);
    operations->free_table(table);
    graph_free(built);
    test_graph_free(&star);
}

static int stop_once_warned(void *user, const char *stage, double fraction)
{
    (void)stage, (void)fraction;
    return *(const char *)user != '\0';
}

static void keep_warning(void *user, gmine_severity severity, const char *message)
{
    if (severity == GMINE_WARNING) {
        (void)snprintf(user, MESSAGE_SIZE, "%s", message);
    }
}

static void an_endless_job_says_so_first(void **state)
{
    gmine_context *context = context_of(state);
    test_graph graph = random_graph(1200, 0.2, 1);
    gmine_graph *built = load_test_graph(context, &graph, true);
    char warning[MESSAGE_SIZE] = "";
    context->on_message = keep_warning;
    context->on_progress = stop_once_warned;
    context->message_user = context->progress_user = warning;
    census_result result;
    assert_int_equal(context_end_call(context, census_run(built, &(census_request){7, 7, .directed = true},
                                                          whole_work(built->context), &result)),
                     GMINE_CANCELLED);
    assert_non_null(strstr(warning, "will take roughly"));
    graph_free(built);
    test_graph_free(&graph);
}

static gmine_status labelled_census(const gmine_graph *graph, count128 *digest)
{
    census_result result;
    RETURN_IF_FAILED(
        census_run(graph, &(census_request){3, 3, true, true, true}, whole_work(graph->context), &result));
    for (size_t i = 0; i < result.row_count; i++) {
        *digest = *digest * 31 + result.rows[i].count;
    }
    host_free(result.rows);
    return GMINE_OK;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), labelled_census);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(censuses_agree_with_brute_force),
        cmocka_unit_test(labels_may_use_all_32_bits),
        cmocka_unit_test(many_labelled_patterns_sum_to_their_shapes),
        cmocka_unit_test(expansion_equals_the_closed_forms),
        cmocka_unit_test(the_three_strategies_agree),
        cmocka_unit_test(paired_siblings_equal_single_steps),
        cmocka_unit_test(batches_and_numbering_change_nothing),
        cmocka_unit_test(one_scan_may_pass_2_to_the_32),
        cmocka_unit_test(an_endless_job_says_so_first),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
