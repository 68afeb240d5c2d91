/* The scores of motifs, and the directed closed forms. */
#include <math.h>

#include "engine/jobs/motifs/motifs.h"
#include "engine/runtime/host_memory.h"
#include "tests/engine/null/null_graph_fixture.h"
#include "tests/support/brute_force.h"
#include "tests/support/faults.h"

static void directed_closed_forms_agree_with_brute_force(void **state)
{
    context_of(state)->settings.strategy = STRATEGY_FORMULA;
    for (unsigned seed = 0; seed < 6; seed++) {
        test_graph graph = random_graph(6 * seed, 0.15 * seed, seed);
        gmine_graph *built = load_test_graph(context_of(state), &graph, true);
        census_result census;
        expect_ok(context_of(state), census_run(built, &(census_request){2, 3, seed % 2, true, false},
                                                whole_work(built->context), &census));
        assert_int_equal(census.row_count, 15);
        for (const census_row *row = census.rows; row < census.rows + census.row_count; row++) {
            expect_count("triad", row->count,
                         brute_force_count(&graph, &row->pattern, (match_rules){seed % 2 == 0, true, false}));
        }
        host_free(census.rows);
        graph_free(built);
        test_graph_free(&graph);
    }
}

typedef struct {
    double sum, squares, at_least, at_most;
} plain_sums;

typedef struct {
    const motif_result *motifs;
    const pattern_id *only; /* In place of the row's own. */
    match_rules rules;
    plain_sums *sums;
} reference;

static uint64_t count_of_row(const reference *r, const test_graph *graph, size_t row)
{
    return brute_force_count(graph, r->only ? r->only : &r->motifs->scores[row].counted.pattern, r->rules);
}

static void add_by_brute_force(void *state, const test_graph *drawn)
{
    const reference *r = state;
    uint64_t sets = 0;
    for (size_t row = 0; row < r->motifs->row_count; row++) {
        uint64_t count = count_of_row(r, drawn, row);
        plain_sums *sums = &r->sums[row];
        sums->sum += (double)count;
        sums->squares += (double)(count * count);
        sums->at_least += count >= r->motifs->scores[row].counted.count;
        sums->at_most += count <= r->motifs->scores[row].counted.count;
        sets += count;
    }
    /* So no pattern of any sample lacks a row. */
    assert_true(r->only ||
                sets == brute_force_connected_sets(drawn, r->motifs->scores->counted.pattern.size));
}

static void expect_near(double found, double expected)
{
    if (!(fabs(found - expected) < 1e-9)) {
        fail_msg("%.12g is not %.12g", found, expected);
    }
}

/* The reference depends on no device and no thread count, so neither do the scores. */
static void expect_brute_force(gmine_context *context, motif_request request, const pattern_id *only,
                               match_rules rules)
{
    double samples = (double)request.samples;
    test_graph graph = random_graph(10, 0.35, 2);
    add_random_labels(&graph, 2, 2);
    gmine_graph *built = load_test_graph(context, &graph, true);
    motif_result motifs;
    expect_ok(context, motifs_run(built, &request, whole_work(context), &motifs));
    reference r = {&motifs, only, rules, must_allocate(motifs.row_count, sizeof *r.sums)};
    draw_graphs((drawn_graphs){&graph, built, rules.directed, add_by_brute_force, &r}, request.null,
                (sample_range){request.seed, 0, request.samples});
    bool varies = false;
    for (size_t row = 0; row < motifs.row_count; row++) {
        const motif_score *score = &motifs.scores[row];
        plain_sums sums = r.sums[row];
        double deviation = sqrt((samples * sums.squares - sums.sum * sums.sum) / (samples * (samples - 1)));
        expect_count("the graph's own", score->counted.count, count_of_row(&r, &graph, row));
        expect_near(score->mean, sums.sum / samples);
        expect_near(score->deviation, deviation);
        expect_near(score->z,
                    deviation > 0 ? ((double)score->counted.count - sums.sum / samples) / deviation : 0);
        expect_near(score->p, (1 + sums.at_least) / (1 + samples));
        expect_near(score->p_low, (1 + sums.at_most) / (1 + samples));
        assert_true(!row || pattern_compare(&score[-1].counted.pattern, &score->counted.pattern) < 0);
        varies |= deviation > 0;
    }
    assert_true(varies);
    free(r.sums);
    host_free(motifs.scores);
    graph_free(built);
    test_graph_free(&graph);
}

static void scores_follow_from_brute_force_counts_of_the_samples(void **state)
{
    static const struct {
        unsigned size;
        bool directed, labelled;
        null_kind null;
    } cases[] = {{4, false, false, NULL_AUTO},
                 {3, true, false, NULL_DEGREES},
                 {5, true, false, NULL_DEGREES},
                 {4, false, true, NULL_LABELS},
                 {3, true, true, NULL_EDGES}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        census_request census = {cases[i].size, cases[i].size, false, cases[i].directed, cases[i].labelled};
        expect_brute_force(context_of(state), (motif_request){census, NULL, cases[i].null, 5, i}, NULL,
                           (match_rules){true, census.directed, census.labelled});
    }
}

static void one_pattern_is_scored_as_match_counts_it(void **state)
{
    static query_graph query;
    for (unsigned variant = 0; variant < 8; variant++) {
        match_rules rules = {variant & 1U, variant & 2U, variant & 4U};
        pattern_id pattern = pattern_from_digits(variant < 2 ? "01 12 23 34 45" : "01 12 23", rules.directed);
        pattern.labels[1] = rules.labelled;
        query_of_pattern(&pattern, rules.directed, rules.labelled, &query);
        query.induced = rules.induced;
        query_normalise(&query);
        expect_brute_force(context_of(state),
                           (motif_request){{.directed = rules.directed}, &query, NULL_EDGES, 9, 1}, &pattern,
                           rules);
    }
}

/* The two-sided values are 0.04, 0.01, 1, 0.03 and 0.6. */
static void the_profile_and_the_false_discovery_rate_take_all_rows(void **state)
{
    (void)state;
    motif_score scores[] = {{.p = 0.02, .p_low = 0.99, .z = 3},
                            {.p = 1, .p_low = 0.005, .z = -12},
                            {.p = 1, .p_low = 1},
                            {.p = 0.015, .p_low = 1, .z = 4},
                            {.p = 0.8, .p_low = 0.3}};
    static const double rates[] = {0.2 / 3, 0.05, 1, 0.2 / 3, 0.75};
    static const double profile[] = {3 / 13.0, -12 / 13.0, 0, 4 / 13.0, 0};
    for (unsigned i = 0; i < ARRAY_LENGTH(scores); i++) {
        scores[i].counted.pattern.size = i + 1;
    }
    compare_scores(scores, ARRAY_LENGTH(scores));
    for (size_t i = 0; i < ARRAY_LENGTH(scores); i++) {
        expect_near(scores[i].q, rates[i]);
        expect_near(scores[i].profile, profile[i]);
    }
}

static gmine_status two_samples(const gmine_graph *graph, count128 *digest)
{
    motif_result motifs;
    gmine_status status =
        motifs_run(graph, &(motif_request){{3, 3, false, true, true}, NULL, NULL_LABELS, 2, 1},
                   whole_work(graph->context), &motifs);
    for (size_t i = 0; status == GMINE_OK && i < motifs.row_count; i++) {
        *digest = *digest * 31 + (uint64_t)motifs.scores[i].mean;
    }
    host_free(motifs.scores);
    return status;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), two_samples);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(directed_closed_forms_agree_with_brute_force),
        cmocka_unit_test(scores_follow_from_brute_force_counts_of_the_samples),
        cmocka_unit_test(one_pattern_is_scored_as_match_counts_it),
        cmocka_unit_test(the_profile_and_the_false_discovery_rate_take_all_rows),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
