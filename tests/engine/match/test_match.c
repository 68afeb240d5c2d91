/* Counting and listing one pattern. */
#include <string.h>

#include "engine/equations/equations.h"
#include "engine/jobs/census.h"
#include "engine/jobs/match/match.h"
#include "engine/pattern/catalogue.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/brute_force.h"
#include "tests/support/distinct_keys.h"
#include "tests/support/faults.h"
#include "tests/support/scratch_budgets.h"
#include "tests/support/setups.h"

static match_rules rules_of(match_kind kind)
{
    return (match_rules){.induced = kind.induced, .directed = kind.directed, .labelled = kind.labelled};
}

typedef struct {
    pattern_id pattern;
    match_kind kind;
    uint64_t limit;
} small_request;

/* Lists if there is a consumer, and otherwise counts. */
static gmine_status run_request(const gmine_graph *graph, const small_request *small, match_consumer consume,
                                void *state, match_result *result)
{
    static query_graph query;
    query_of_pattern(&small->pattern, small->kind.directed, small->kind.labelled, &query);
    query.induced = small->kind.induced;
    match_request request = {.query = &query, .lists = consume != NULL, .limit = small->limit};
    label_index by_label = {.graph = graph};
    work_unit work = whole_work(graph->context);
    gmine_status status = consume ? match_list(&by_label, &request, work, consume, state, result)
                                  : match_count(&by_label, &request, work, result);
    label_index_free(&by_label);
    return status;
}

static count128 count_of(gmine_graph *graph, const pattern_id *pattern, match_kind kind)
{
    match_result result;
    expect_ok(graph->context,
              run_request(graph, &(small_request){.pattern = *pattern, .kind = kind}, NULL, NULL, &result));
    uint64_t budget = graph->placement->settings.device_budget;
    assert_true(!budget || result.run.peak_device_bytes <= budget);
    return big_value(&result.count);
}

/* A hash of the subgraph's set of arcs. */
static uint64_t subgraph_key(const pattern_id *pattern, const uint32_t *vertices)
{
    uint64_t key = 0;
    for (uint64_t left = pattern->arcs; left; left &= left - 1) {
        key += mix_bits(edge_pack(vertices[lowest_one(left) / 8], vertices[lowest_one(left) % 8]));
    }
    return key;
}

typedef struct {
    const test_graph *graph;
    const small_request *request;
    uint64_t *keys;
    uint64_t count, capacity;
    uint64_t wrong_rows;
} listed;

static gmine_status check_rows(void *state, const uint32_t *slots, uint64_t row_count)
{
    listed *list = state;
    const pattern_id *pattern = &list->request->pattern;
    for (const uint32_t *row = slots; row < slots + row_count * pattern->size; row += pattern->size) {
        if (list->count < list->capacity &&
            is_mapping(list->graph, pattern, rules_of(list->request->kind), row, pattern->size)) {
            list->keys[list->count++] = subgraph_key(pattern, row);
        } else {
            list->wrong_rows++;
        }
    }
    return GMINE_OK;
}

static void expect_listing(gmine_graph *built, const test_graph *graph, small_request request, uint64_t rows)
{
    listed list = {graph, &request, must_allocate(rows, sizeof(uint64_t)), 0, rows, 0};
    match_result result;
    expect_ok(built->context, run_request(built, &request, check_rows, &list, &result));
    expect_count("wrong rows", list.wrong_rows, 0);
    expect_count("rows", list.count, rows);
    expect_count("rows reported", big_value(&result.count), rows);
    expect_distinct(list.keys, rows);
    free(list.keys);
}

/* Returns the count. */
static uint64_t expect_brute_force(gmine_graph *built, const test_graph *graph, const pattern_id *pattern,
                                   match_kind kind)
{
    char text[PATTERN_TEXT_SIZE];
    pattern_text(pattern, kind.directed, text);
    uint64_t expected = brute_force_count(graph, pattern, rules_of(kind));
    expect_count(text, count_of(built, pattern, kind), expected);
    expect_listing(built, graph, (small_request){.pattern = *pattern, .kind = kind}, expected);
    return expected;
}

static void every_pattern_of_up_to_6_vertices(void **state)
{
    gmine_context *context = context_of(state);
    test_graph graph = random_graph(13, 0.55, 1);
    gmine_graph *built = load_test_graph(context, &graph, false);
    census_result census;
    expect_ok(context, census_run(built, &(census_request){.min_size = 2, .max_size = 6},
                                  whole_work(built->context), &census));
    assert_int_equal(census.row_count, 1 + 2 + 6 + 21 + 112);
    for (const census_row *row = census.rows; row < census.rows + census.row_count; row++) {
        context->settings.strategy = STRATEGY_PLAN;
        expect_brute_force(built, &graph, &row->pattern, (match_kind){0});
        uint64_t induced = expect_brute_force(built, &graph, &row->pattern, (match_kind){.induced = true});
        expect_count("the census row", induced, row->count);
        context->settings.strategy = STRATEGY_AUTO;
        if (row->pattern.size < 6 || row + 1 == census.rows + census.row_count) {
            expect_count("auto", count_of(built, &row->pattern, (match_kind){.induced = true}), induced);
        }
    }
    host_free(census.rows);
    graph_free(built);
    test_graph_free(&graph);
}

/* Part of the graph itself, so that it occurs. A non-induced one loses some arcs. */
static pattern_id pattern_within(const test_graph *graph, unsigned size, match_kind kind, uint64_t *random)
{
    for (;;) {
        uint32_t first = random_below(random, graph->size);
        double kept = kind.induced ? 1 : 0.3 + 0.1 * random_below(random, 8);
        pattern_id pattern = {.size = size};
        for (unsigned u = 0; u < size; u++) {
            pattern.labels[u] = kind.labelled ? graph->labels[(first + u) % graph->size] : 0;
            for (unsigned v = 0; v < size; v++) {
                if (has_arc(graph, (first + u) % graph->size, (first + v) % graph->size) &&
                    random_chance(random, kept)) {
                    pattern.arcs |= kind.directed ? arc_bit(u, v) : edge_bits(u, v);
                }
            }
        }
        if (pattern_is_connected(pattern.arcs, all_vertices(&pattern))) {
            return pattern;
        }
    }
}

static match_kind kind_numbered(unsigned number)
{
    return (match_kind){.induced = number & 1U, .directed = number & 2U, .labelled = number & 4U};
}

static void samples_of_every_kind_and_size(void **state)
{
    context_of(state)->settings.strategy = STRATEGY_PLAN;
    uint64_t random = 1;
    for (unsigned size = 2; size <= MAX_PATTERN_SIZE; size++) {
        test_graph graph = random_graph(size < 7 ? 15 : 11, 0.6, size);
        add_random_labels(&graph, 2, size);
        gmine_graph *built = load_test_graph(context_of(state), &graph, true);
        for (unsigned i = 0; i < (size < 7 ? 8U : 40U); i++) {
            pattern_id pattern = pattern_within(&graph, size, kind_numbered(i), &random);
            assert_true(expect_brute_force(built, &graph, &pattern, kind_numbered(i)));
        }
        graph_free(built);
        test_graph_free(&graph);
    }
}

static void any_budget_gives_the_same_counts(void **state)
{
    gmine_context *context = context_of(state);
    test_graph graph = random_graph(16, 0.55, 2);
    add_random_labels(&graph, 2, 2);
    gmine_graph *built = load_test_graph(context, &graph, true);
    uint64_t random = 2;
    for (unsigned number = 0; number < 8; number++) {
        match_kind kind = kind_numbered(number);
        pattern_tally expected = {0};
        for (unsigned i = 0; i < 16; i++) {
            pattern_id pattern = pattern_within(&graph, 3 + i % 4, kind, &random);
            pattern = pattern_canonical(&pattern);
            if (!tally_find(&expected, &pattern)) {
                uint64_t count = brute_force_count(&graph, &pattern, rules_of(kind));
                expect_ok(context, tally_add(context, &expected, &pattern, count));
            }
        }
        /* Each budget for plans, and then conditioning with few hubs and with many. */
        for (unsigned variant = 0; variant < BUDGET_KINDS + 2; variant++) {
            scratch_budget budget = budget_of_kind(built, variant % BUDGET_KINDS);
            equation_system system = {.graph = built, .kind = kind, .budget = &budget};
            context->forced_hubs = variant < BUDGET_KINDS ? 0 : 2 + 10 * (variant - BUDGET_KINDS);
            for (size_t i = 0; i < expected.row_count; i++) {
                expect_ok(context, tally_add(context, &system.patterns, &expected.rows[i].pattern, 0));
            }
            expect_ok(context, equations_count(&system, whole_work(context)));
            assert_int_equal(system.equations->chosen.method == BY_CONDITIONING,
                             context->forced_hubs && !kind.induced);
            for (size_t i = 0; i < expected.row_count; i++) {
                expect_count("a pattern", system.patterns.rows[i].count, expected.rows[i].count);
            }
            equations_free(&system);
        }
        tally_free(&expected);
    }
    graph_free(built);
    test_graph_free(&graph);
}

static count128 count_named(gmine_graph *graph, const char *name)
{
    pattern_id pattern = pattern_named(name);
    return count_of(graph, &pattern, (match_kind){0});
}

/* Long lists, pair tables of every class, and many tasks for one root. An odd size leaves dense tables a
 * spare slot. */
static void large_graphs_agree_with_pair_counts(void **state)
{
    test_graph graphs[] = {skewed_graph(4001, 900, 1), random_graph(130, 0.7, 3)};
    for (size_t i = 0; i < ARRAY_LENGTH(graphs); i++) {
        pair_counts expected = count_by_pairs(&graphs[i]);
        gmine_graph *built = load_test_graph(context_of(state), &graphs[i], false);
        context_of(state)->settings.strategy = STRATEGY_FORMULA;
        count128 houses = count_named(built, "house");
        context_of(state)->settings.strategy = STRATEGY_PLAN;
        expect_count("houses", count_named(built, "house"), houses);
        expect_count("triangles", count_named(built, "triangle"), expected.triangles);
        expect_count("paths", count_named(built, "4-path"), expected.paths);
        expect_count("tailed triangles", count_named(built, "tailed-triangle"), expected.tailed_triangles);
        expect_count("cycles", count_named(built, "4-cycle"), expected.cycles);
        expect_count("diamonds", count_named(built, "diamond"), expected.diamonds);
        expect_count("cliques", count_named(built, "4-clique"), expected.cliques);
        graph_free(built);
        test_graph_free(&graphs[i]);
    }
}

static void long_listings_pause_and_go_on(void **state)
{
    test_graph graph = random_graph(on_gpu(state) ? 120 : 60, 0.5, 4);
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    small_request request = {.pattern = pattern_named("diamond")};
    uint64_t diamonds = count_by_pairs(&graph).diamonds;
    expect_listing(built, &graph, request, diamonds);
    static const uint64_t limits[] = {1, 33, 5000};
    for (size_t i = 0; i < ARRAY_LENGTH(limits); i++) {
        request.limit = limits[i];
        expect_listing(built, &graph, request, limits[i]);
    }
    graph_free(built);
    test_graph_free(&graph);
}

static void graphs_too_small_have_no_copies(void **state)
{
    context_of(state)->settings.strategy = STRATEGY_PLAN;
    test_graph graphs[] = {empty_graph(0), empty_graph(9), random_graph(4, 1, 1)};
    pattern_id house = pattern_named("house");
    for (size_t i = 0; i < ARRAY_LENGTH(graphs); i++) {
        gmine_graph *built = load_test_graph(context_of(state), &graphs[i], false);
        assert_int_equal(expect_brute_force(built, &graphs[i], &house, (match_kind){0}), 0);
        graph_free(built);
        test_graph_free(&graphs[i]);
    }
}

static pattern_id star_of(unsigned size)
{
    pattern_id star = {.size = size};
    for (unsigned leaf = 1; leaf < size; leaf++) {
        star.arcs |= edge_bits(0, leaf);
    }
    return star;
}

static void counts_are_exact_past_128_bits(void **state)
{
    test_graph graph = empty_graph(1);
    graph.leaves[0] = 1200000;
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    pattern_id star = star_of(7);
    char text[COUNT_TEXT_SIZE];
    assert_string_equal(count_text(count_of(built, &star, (match_kind){0}), text),
                        "4147148160244799460000547999800000");
    match_result result;
    assert_int_equal(run_request(built, &(small_request){.pattern = star_of(8)}, NULL, NULL, &result),
                     GMINE_OK);
    char digits[BIG_TEXT_SIZE];
    assert_string_equal(big_text(&result.count, digits), "710936129914971126171985370924571600000");
    graph_free(built);
    test_graph_free(&graph);
}

static int stop_while_matching(void *user, const char *stage, double fraction)
{
    (void)fraction;
    return !strcmp(stage, "matching") && ++*(unsigned *)user > 1;
}

static gmine_status refuse_rows(void *state, const uint32_t *slots, uint64_t row_count)
{
    (void)slots, (void)row_count;
    ++*(unsigned *)state;
    return GMINE_ERROR_OUTPUT;
}

/* Neither would end in years. */
static void endless_jobs_stop_when_asked(void **state)
{
    gmine_context *context = context_of(state);
    test_graph graph = random_graph(600, 0.5, 5);
    gmine_graph *built = load_test_graph(context, &graph, false);
    uint64_t random = 5;
    small_request request = {.kind.induced = true};
    request.pattern = pattern_within(&graph, MAX_PATTERN_SIZE, request.kind, &random);
    match_result result;
    unsigned calls = 0;
    context->on_progress = stop_while_matching;
    context->progress_user = &calls;
    assert_int_equal(context_end_call(context, run_request(built, &request, NULL, NULL, &result)),
                     GMINE_CANCELLED);
    context->on_progress = NULL;
    calls = 0;
    assert_int_equal(run_request(built, &request, refuse_rows, &calls, &result), GMINE_ERROR_OUTPUT);
    assert_int_equal(calls, 1);
    graph_free(built);
    test_graph_free(&graph);
}

static gmine_status ignore_rows(void *state, const uint32_t *slots, uint64_t row_count)
{
    (void)state, (void)slots, (void)row_count;
    return GMINE_OK;
}

static gmine_status count_and_list(const gmine_graph *graph, count128 *digest)
{
    small_request request = {.pattern = pattern_named("house")};
    match_result counted;
    match_result listing;
    RETURN_IF_FAILED(run_request(graph, &request, NULL, NULL, &counted));
    RETURN_IF_FAILED(run_request(graph, &request, ignore_rows, NULL, &listing));
    *digest = big_value(&counted.count) << 32 | big_value(&listing.count);
    return GMINE_OK;
}

static void survives_faults(void **state)
{
    context_of(state)->settings.strategy = STRATEGY_PLAN;
    expect_to_survive_faults(context_of(state), count_and_list);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_of_up_to_6_vertices),
        cmocka_unit_test(samples_of_every_kind_and_size),
        cmocka_unit_test(any_budget_gives_the_same_counts),
        cmocka_unit_test(large_graphs_agree_with_pair_counts),
        cmocka_unit_test(long_listings_pause_and_go_on),
        cmocka_unit_test(graphs_too_small_have_no_copies),
        cmocka_unit_test(counts_are_exact_past_128_bits),
        cmocka_unit_test(endless_jobs_stop_when_asked),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
