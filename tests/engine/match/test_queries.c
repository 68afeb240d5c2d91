/* Queries with every kind of constraint, by the search. */
#include <string.h>

#include "engine/jobs/match/match.h"
#include "engine/match/search/run_search.h"
#include "engine/runtime/host_memory.h"
#include "tests/engine/match/query_fixture.h"
#include "tests/support/distinct_keys.h"
#include "tests/support/faults.h"
#include "tests/support/query_brute_force.h"
#include "tests/support/setups.h"

static big_number count_of(fixture *f, bool mappings)
{
    match_result result;
    gmine_context *context = f->built->context;
    expect_ok(context, match_count(&f->by_label, &(match_request){.query = &f->query, .mappings = mappings},
                                   whole_work(context), &result));
    return result.count;
}

typedef struct {
    const fixture *f;
    automorphism_list automorphisms;
    uint64_t *keys;
    uint64_t count, capacity;
    bool is_wrong;
} listed;

/* Rows that an automorphism exchanges get the same key. */
static gmine_status check_rows(void *state, const uint32_t *slots, uint64_t row_count)
{
    listed *list = state;
    unsigned size = list->f->written.size;
    for (const uint32_t *row = slots; row < slots + row_count * size && !list->is_wrong; row += size) {
        uint64_t least = UINT64_MAX;
        for (uint64_t i = 0; i < list->automorphisms.count; i++) {
            uint64_t key = 0;
            for (unsigned v = 0; v < size; v++) {
                key = mix_bits(key + 1 + row[list->automorphisms.images[i][v]]);
            }
            least = min_u64(least, key);
        }
        list->is_wrong = list->count == list->capacity ||
                         !keeps_constraints(&list->f->graph, &list->f->written, row, size);
        list->keys[list->count++] = least;
    }
    return GMINE_OK;
}

static void expect_listing(fixture *f, automorphism_list automorphisms, match_request request, uint64_t rows)
{
    gmine_context *context = f->built->context;
    listed list = {f, automorphisms, must_allocate(rows, sizeof(uint64_t)), 0, rows, false};
    match_result result;
    list.automorphisms.count = request.mappings ? 1 : automorphisms.count;
    expect_ok(context, match_list(&f->by_label, &request, whole_work(context), check_rows, &list, &result));
    assert_false(list.is_wrong);
    expect_count("rows", list.count, rows);
    expect_distinct(list.keys, rows);
    free(list.keys);
}

/* Returns the number of mappings. */
static uint64_t expect_brute_force(fixture *f, uint64_t *random)
{
    enum { MOST_ROWS = 3000 };
    static char text[QUERY_TEXT_SIZE];
    query_text(&f->written, text);
    uint64_t mappings = brute_force_mappings(&f->graph, &f->written, NULL);
    automorphism_list automorphisms = brute_force_automorphisms(&f->written);
    bool as_mappings = random_chance(random, 0.3);
    uint64_t expected = as_mappings ? mappings : mappings / automorphisms.count;
    big_number count = count_of(f, as_mappings);
    expect_count(text, big_value(&count), expected);
    uint64_t limit = expected > MOST_ROWS || random_chance(random, 0.2) ? 1 + random_below(random, 40) : 0;
    expect_listing(
        f, automorphisms,
        (match_request){.query = &f->query, .mappings = as_mappings, .lists = true, .limit = limit},
        limit ? min_u64(limit, expected) : expected);
    free((void *)automorphisms.images);
    return mappings;
}

static void every_combination_of_constraints(void **state)
{
    uint64_t random = 1;
    unsigned absent = 0;
    unsigned present = 0;
    for (uint64_t seed = 1; seed <= (on_gpu(state) ? 2 : 16); seed++) {
        fixture *f = load(state, sample_graph(seed));
        for (unsigned constraints = 0; constraints < COMBINATIONS; constraints++) {
            draw_query(f, 2 + random_below(&random, 6), constraints, &random);
            ++*(expect_brute_force(f, &random) ? &present : &absent);
        }
        unload(f);
    }
    assert_true(absent > present / 10 && present > absent);
}

static count128 count_within(fixture *f, search_budget budget, uint64_t modulus, partition ranks)
{
    gmine_context *context = f->built->context;
    work_unit work = whole_work(context);
    prepared_query *prepared = NULL;
    count128 count = 0;
    work.roots = ranks;
    expect_ok(context, label_index_prepare(&f->by_label));
    expect_ok(context, prepare_query(&f->by_label, &f->query, NULL, GOAL_COUNT, work, &prepared));
    expect_ok(context, search_count(f->built, prepared, budget, modulus, work, &count));
    prepared_query_free(prepared);
    return count;
}

/* Sparse queries fall into components. With turns of one step and a tiny cache, the workers share and pause
 * all the time. */
static void any_budget_modulus_and_division_gives_the_same_count(void **state)
{
    uint64_t random = 2;
    for (uint64_t seed = 1; seed <= (on_gpu(state) ? 4 : 8); seed++) {
        test_graph sparse = random_graph(seed % 2 ? 26 : 14, 0.17, seed);
        add_random_labels(&sparse, 3, seed);
        fixture *f = load(state, graph_with_twins(&sparse, seed % 2 ? 1 : 3, seed));
        search_budget restless = search_budget_of(f->built);
        restless = (search_budget){max_u32(restless.workers / 8, 5), 1, 2, 256};
        for (unsigned i = 0; i < 6; i++) {
            draw_query(f, 7 + i % 4, LABELS | (i % 3 ? 0 : WILDCARDS) | (i % 4 ? 0 : FORBIDDEN_EDGES),
                       &random);
            uint64_t expected = brute_force_mappings(&f->graph, &f->written, NULL);
            count128 sum = 0;
            for (uint32_t rank = 0; rank < 3; rank++) {
                sum += count_within(f, search_budget_of(f->built), 0, (partition){rank, 3});
            }
            expect_count("divided", sum, expected);
            expect_count("restless", count_within(f, restless, 0, (partition){0, 1}), expected);
            expect_count("a remainder", count_within(f, restless, 97, (partition){0, 1}), expected % 97);
        }
        unload(f);
        test_graph_free(&sparse);
    }
}

static void expect_digits(big_number count, const char *expected)
{
    char text[BIG_TEXT_SIZE];
    assert_string_equal(big_text(&count, text), expected);
}

static unsigned in_path(unsigned v)
{
    return v - 1;
}

/* The numbers are C(1000, 63), 70! / 6!, and a sum of binomials, worked out apart. */
static void counts_have_any_number_of_digits(void **state)
{
    test_graph star = empty_graph(1);
    star.leaves[0] = 1000;
    fixture *f = load(state, star);
    make_tree(f, MAX_QUERY_SIZE, in_star);
    expect_digits(count_of(f, false), "6860279754417086529761437389338845348925522803242522000347763272422376"
                                      "2169129219306246775798178632000");
    unload(f);

    f = load(state, random_graph(70, 1, 1));
    make_tree(f, MAX_QUERY_SIZE, in_path);
    expect_digits(
        count_of(f, true),
        "16636905097180405272323310724568192689526302975758924802160226200872235531652562944000000000000000");
    unload(f);

    /* Two hubs share 60 neighbours, and have 50 and 40 of their own. */
    test_graph hubs = empty_graph(62);
    hubs.leaves[0] = 50;
    hubs.leaves[1] = 40;
    for (uint32_t v = 1; v < hubs.size; v++) {
        add_arc(&hubs, 0, v);
        add_arc(&hubs, 1, v);
    }
    f = load(state, hubs);
    make_tree(f, 32, in_star);
    while (f->written.size < 60) {
        query_add_edge(&f->written, 1, query_add_vertex(&f->written, ANY_LABEL), ANY_LABEL);
    }
    translate(f);
    expect_digits(count_of(f, false), "29730289869839985212920897880380742963296840740600");
    unload(f);
}

/* A triangle of hubs shares 60 neighbours, and they have 20, 25 and 30 of their own. */
static void leaves_of_three_hubs_pass_128_bits(void **state)
{
    test_graph hubs = empty_graph(63);
    for (uint32_t hub = 0; hub < 3; hub++) {
        hubs.leaves[hub] = 20 + 5 * hub;
        for (uint32_t v = hub + 1; v < hubs.size; v++) {
            add_arc(&hubs, hub, v);
        }
    }
    fixture *f = load(state, hubs);
    make_tree(f, 3, in_path);
    query_add_edge(&f->written, 0, 2, ANY_LABEL);
    for (unsigned hub = 0; hub < 3; hub++) {
        f->written.anchors[hub] = hub;
        for (unsigned leaf = 0; leaf < 8; leaf++) {
            query_add_edge(&f->written, hub, query_add_vertex(&f->written, ANY_LABEL), ANY_LABEL);
        }
    }
    translate(f);
    expect_digits(count_of(f, false), "19469805000921705734828838397125");
    unload(f);
}

/* Trying every path would take years. */
static void an_absent_pattern_is_found_out_at_once(void **state)
{
    uint64_t random = 3;
    test_graph bipartite = empty_graph(200);
    for (uint32_t i = 0; i < 5000; i++) {
        add_arc(&bipartite, random_below(&random, 100), 100 + random_below(&random, 100));
    }
    fixture *f = load(state, bipartite);
    for (unsigned size = 7; size <= 21; size += 14) {
        make_tree(f, size, in_path);
        query_add_edge(&f->written, 0, size - 1, ANY_LABEL);
        translate(f);
        expect_digits(count_of(f, false), "0");
        expect_listing(f, (automorphism_list){0},
                       (match_request){.query = &f->query, .lists = true, .limit = 1}, 0);
    }
    unload(f);
}

static gmine_status count_rows(void *rows, const uint32_t *slots, uint64_t row_count)
{
    (void)slots;
    *(count128 *)rows += row_count;
    return GMINE_OK;
}

/* More rows than the buffer holds. */
static void long_listings_pause_and_go_on(void **state)
{
    fixture *f = load(state, random_graph(14, 1, 1));
    count128 rows = 0;
    match_result result;
    make_tree(f, 5, in_path);
    expect_ok(f->built->context,
              match_list(&f->by_label, &(match_request){.query = &f->query, .mappings = true, .lists = true},
                         whole_work(f->built->context), count_rows, &rows, &result));
    expect_count("paths", rows, (count128)14 * 13 * 12 * 11 * 10);
    unload(f);
}

static int stop_while_searching(void *user, const char *stage, double fraction)
{
    (void)fraction;
    return !strcmp(stage, "searching") && ++*(unsigned *)user > 1;
}

static void an_endless_search_stops_when_asked(void **state)
{
    gmine_context *context = context_of(state);
    fixture *f = load(state, random_graph(200, 0.5, 4));
    match_result result;
    unsigned calls = 0;
    make_tree(f, 30, in_path);
    context->on_progress = stop_while_searching;
    context->progress_user = &calls;
    assert_int_equal(context_end_call(context, match_count(&f->by_label, &(match_request){.query = &f->query},
                                                           whole_work(context), &result)),
                     GMINE_CANCELLED);
    unload(f);
}

static gmine_status count_and_list(const gmine_graph *graph, count128 *digest)
{
    static query_graph query;
    pattern_id pattern = pattern_from_digits("01 12 23", true);
    query_of_pattern(&pattern, true, true, &query);
    query.labels[1] = ANY_LABEL;
    label_index by_label = {.graph = graph};
    match_result result;
    gmine_status status = GMINE_OK;
    TRY(match_count(&by_label, &(match_request){.query = &query}, whole_work(graph->context), &result));
    *digest = big_value(&result.count) << 32;
    TRY(match_list(&by_label, &(match_request){.query = &query, .lists = true}, whole_work(graph->context),
                   count_rows, digest, &result));
done:
    label_index_free(&by_label);
    return status;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), count_and_list);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_combination_of_constraints),
        cmocka_unit_test(any_budget_modulus_and_division_gives_the_same_count),
        cmocka_unit_test(counts_have_any_number_of_digits),
        cmocka_unit_test(leaves_of_three_hubs_pass_128_bits),
        cmocka_unit_test(an_absent_pattern_is_found_out_at_once),
        cmocka_unit_test(long_listings_pause_and_go_on),
        cmocka_unit_test(an_endless_search_stops_when_asked),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
