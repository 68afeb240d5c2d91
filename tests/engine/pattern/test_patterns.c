/* Canonical forms, the catalogue, names, and conversion between the two kinds of count. */
#include "engine/pattern/catalogue.h"
#include "tests/support/brute_force.h"
#include "tests/support/expect.h"

static int create_context(void **state)
{
    *state = context_create();
    return *state ? 0 : -1;
}

static int free_context(void **state)
{
    context_free(*state);
    return 0;
}

static pattern_id random_pattern(uint64_t *random, unsigned size, bool directed, uint32_t label_count)
{
    pattern_id pattern = {.size = size};
    double density = random_below(random, 11) / 10.0;
    for (unsigned u = 0; u < size; u++) {
        pattern.labels[u] = UINT32_MAX - random_below(random, label_count);
        for (unsigned v = 0; v < size; v++) {
            if ((directed ? u != v : u < v) && random_chance(random, density)) {
                pattern.arcs |= directed ? arc_bit(u, v) : edge_bits(u, v);
            }
        }
    }
    return pattern;
}

static bool isomorphic(const pattern_id *a, const pattern_id *b)
{
    test_graph graph = empty_graph(a->size);
    for (unsigned u = 0; u < a->size; u++) {
        graph.labels[u] = a->labels[u];
        for (unsigned v = 0; v < a->size; v++) {
            if (a->arcs & arc_bit(u, v)) {
                add_arc(&graph, u, v);
            }
        }
    }
    uint64_t copies = brute_force_count(&graph, b, (match_rules){true, true, true});
    test_graph_free(&graph);
    return copies == 1;
}

static void canonical_forms_are_equal_exactly_for_isomorphic_patterns(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (unsigned trial = 0; trial < 3000; trial++) {
        unsigned size = 1 + trial % MAX_PATTERN_SIZE;
        pattern_id pattern = random_pattern(&random, size, trial % 3 == 0, size > 6 ? 3 : 1 + trial % 5 / 3);
        uint8_t order[MAX_PATTERN_SIZE] = {0};
        for (unsigned v = 0; v < size; v++) {
            uint32_t other = random_below(&random, v + 1U);
            order[v] = order[other];
            order[other] = (uint8_t)v;
        }
        pattern_id shuffled = pattern_renumbered(&pattern, order, size);
        pattern_id canonical = pattern_canonical(&pattern);
        shuffled = pattern_canonical(&shuffled);
        assert_true(pattern_equal(&canonical, &shuffled));
        assert_true(isomorphic(&pattern, &canonical));

        pattern_id bare = pattern_canonical(&(pattern_id){.arcs = pattern.arcs, .size = size});
        assert_int_equal(bare.arcs, canonical.arcs);
    }
}

static void the_catalogue_has_the_known_numbers_of_patterns(void **state)
{
    static const struct {
        unsigned size;
        bool directed;
        size_t count;
    } cases[] = {{2, false, 1},   {3, false, 2},   {4, false, 6},     {5, false, 21},
                 {6, false, 112}, {7, false, 853}, {8, false, 11117}, {2, true, 2},
                 {3, true, 13},   {4, true, 199},  {5, true, 9364}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        pattern_tally patterns = {0};
        expect_ok(*state, catalogue_add(*state, cases[i].size, cases[i].directed, &patterns));
        assert_int_equal(patterns.row_count, cases[i].count);
        tally_free(&patterns);
    }
}

static void every_small_pattern_has_its_own_name(void **state)
{
    pattern_tally patterns = {0};
    for (unsigned size = 2; size <= 5; size++) {
        expect_ok(*state, catalogue_add(*state, size, false, &patterns));
    }
    tally_sort(&patterns);
    for (size_t i = 0; i < patterns.row_count; i++) {
        char text[PATTERN_TEXT_SIZE];
        pattern_text(&patterns.rows[i].pattern, false, text);
        pattern_id named = pattern_named(pattern_name(&patterns.rows[i].pattern));
        if (!pattern_equal(&named, &patterns.rows[i].pattern)) {
            fail_msg("%s has no name", text);
        }
    }
    char text[PATTERN_TEXT_SIZE];
    pattern_text(&patterns.rows[5].pattern, false, text);
    assert_string_equal(text, "0-1,0-2,0-3,1-2");
    assert_int_equal(pattern_named("heptagon").size, 0);
    tally_free(&patterns);
}

static void induced_and_non_induced_counts_convert(void **state)
{
    test_graph graph = random_graph(10, 0.6, 1);
    for (int directed = 0; directed <= 1; directed++) {
        pattern_tally census = {0};
        expect_ok(*state, catalogue_add(*state, directed ? 4 : 5, directed, &census));
        for (pattern_count *row = census.rows; row < census.rows + census.row_count; row++) {
            row->count = brute_force_count(&graph, &row->pattern, (match_rules){true, directed, false});
        }
        for (int induced = 0; induced <= 1; induced++) {
            expect_ok(*state,
                      (induced ? census_to_induced : census_to_non_induced)(*state, directed, &census));
            for (pattern_count *row = census.rows; row < census.rows + census.row_count; row++) {
                expect_count(
                    "converted", row->count,
                    brute_force_count(&graph, &row->pattern, (match_rules){induced, directed, false}));
            }
        }
        tally_free(&census);
    }
    test_graph_free(&graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(canonical_forms_are_equal_exactly_for_isomorphic_patterns),
        cmocka_unit_test(the_catalogue_has_the_known_numbers_of_patterns),
        cmocka_unit_test(every_small_pattern_has_its_own_name),
        cmocka_unit_test(induced_and_non_induced_counts_convert),
    };
    return cmocka_run_group_tests(tests, create_context, free_context);
}
