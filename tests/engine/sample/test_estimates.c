/* Intervals must hold what brute force counts, and be as narrow as was asked. */
#include <math.h>
#include <string.h>

#include "engine/jobs/estimates.h"
#include "engine/runtime/host_memory.h"
#include "tests/engine/match/query_fixture.h"
#include "tests/support/brute_force.h"
#include "tests/support/faults.h"

/* So sure that any miss among thousands of rows is a fault. */
static sampling_goal nearly_certain(double error, uint64_t seed)
{
    return (sampling_goal){.error = error, .confidence = 1 - 1e-7, .seed = seed};
}

static bool holds(estimate found, long double count)
{
    return found.low <= count && count <= found.high;
}

static void expect_to_hold(estimate found, long double count)
{
    if (!holds(found, count)) {
        fail_msg("%Lg is not from %Lg to %Lg", count, found.low, found.high);
    }
}

static void expect_within(estimate found, double error)
{
    assert_true(found.low >= (1 - error) * found.count && found.high <= (1 + 1.001 * error) * found.count);
}

static estimated_census census_of(const gmine_graph *graph, census_request request, sampling_goal goal)
{
    estimated_census found;
    expect_ok(graph->context, estimate_census(graph, &request, goal, whole_work(graph->context), &found));
    assert_false(found.summary.gave_up);
    return found;
}

static void census_free(estimated_census *found)
{
    host_free(found->census.rows);
    host_free(found->estimates);
}

static estimate match_of(fixture *f, bool mappings, sampling_goal goal)
{
    match_result result;
    estimate found;
    sampling_summary summary = {0};
    expect_ok(f->built->context,
              match_estimate(&f->by_label, &(match_request){.query = &f->query, .mappings = mappings}, goal,
                             whole_work(f->built->context), &result, &found, &summary));
    return found;
}

static estimate *cliques_of(const gmine_graph *graph, unsigned min_size, unsigned max_size,
                            sampling_goal goal)
{
    running_job job;
    estimate *rows = NULL;
    unsigned count = 0;
    expect_ok(graph->context, job_begin(graph, whole_work(graph->context), no_time, &job));
    expect_ok(graph->context,
              estimate_cliques(&job, min_size, max_size, goal, &rows, &count, &(sampling_summary){0}));
    assert_int_equal(count, max_size - min_size + 1);
    return rows;
}

static void intervals_have_their_known_ends(void **state)
{
    (void)state;
    double deviations = deviations_for(0.95);
    assert_true(fabs(deviations - 1.959964) < 1e-6);
    assert_true(fabsl(poisson_interval(0, deviations).high - 3.689L) < 0.03);
    assert_true(fabsl(poisson_interval(10, deviations).low - 4.795L) < 0.02);
    assert_true(fabsl(poisson_interval(10, deviations).high - 18.39L) < 0.02);
}

static void expect_census(void **state, test_graph graph, census_request request, double error)
{
    gmine_graph *built = load_test_graph(context_of(state), &graph, request.directed);
    estimated_census found = census_of(built, request, nearly_certain(error, request.max_size));
    uint64_t total = brute_force_connected_sets(&graph, request.max_size);
    uint64_t in_rows = 0;
    for (size_t i = 0; i < found.census.row_count; i++) {
        match_rules rules = {true, request.directed, request.labelled};
        uint64_t count = brute_force_count(&graph, &found.census.rows[i].pattern, rules);
        expect_to_hold(found.estimates[i], (long double)count);
        if (count && 1000 * count >= total) {
            expect_within(found.estimates[i], error);
        }
        in_rows += count;
    }
    /* These graphs are so small that no pattern is rare enough to be missed. */
    assert_int_equal(in_rows, total);
    census_free(&found);
    graph_free(built);
    test_graph_free(&graph);
}

static void censuses_hold_brute_force(void **state)
{
    for (unsigned size = 2; size <= 6; size++) {
        for (unsigned kind = 0; kind < (size < 6 ? 4 : 1); kind++) {
            test_graph graph = random_graph(11, 0.35, size + kind);
            add_random_labels(&graph, 2, size);
            expect_census(state, graph, (census_request){size, size, false, kind & 1U, kind >> 1}, 0.3);
        }
    }
}

static void censuses_of_7_and_8_vertices_hold_brute_force(void **state)
{
    test_graph graph = empty_graph(10);
    for (uint32_t v = 1; v < graph.size; v++) {
        add_arc(&graph, v / 3, v);
    }
    add_arc(&graph, 4, 7);
    add_random_labels(&graph, 300, 1);
    /* The second of these does not fit a word. */
    expect_census(state, renumbered_graph(&graph, 1), (census_request){8, 8, false, false, false}, 0.5);
    expect_census(state, graph, (census_request){7, 7, false, true, true}, 0.5);
}

static long double choose(long double from, unsigned count)
{
    return count ? choose(from - 1, count - 1) * from / count : 1;
}

/* Two joined hubs with their leaves. Weights pass 2^31 at the root and below it, and so are rounded. */
static void hubs_neither_bias_nor_drown_a_census(void **state)
{
    const uint32_t leaves[] = {3000, 1700};
    test_graph graph = empty_graph(2);
    add_arc(&graph, 0, 1);
    memcpy(graph.leaves, leaves, sizeof leaves);
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    estimated_census found =
        census_of(built, (census_request){.min_size = 8, .max_size = 8}, nearly_certain(0.05, 1));
    unsigned seen = 0;
    for (size_t i = 0; i < found.census.row_count; i++) {
        uint64_t arcs = found.census.rows[i].pattern.arcs;
        unsigned first = count_ones(arcs_from(arcs, 0)) - 1;
        unsigned second = count_ones(arcs_from(arcs, 1)) - 1;
        long double count =
            choose(leaves[0] + !second, first + !second) * choose(leaves[1], second) +
            (first != second) * choose(leaves[1] + !second, first + !second) * choose(leaves[0], second);
        bool occurs = count_ones(arcs) == 14 && first + second == 6 && arcs & arc_bit(0, 1);
        expect_to_hold(found.estimates[i], occurs ? count : 0);
        if (occurs) {
            expect_within(found.estimates[i], 0.05);
        }
        seen += found.estimates[i].count > 0;
    }
    assert_int_equal(seen, 4);
    census_free(&found);
    graph_free(built);
    test_graph_free(&graph);
}

static void cliques_hold_brute_force(void **state)
{
    test_graph graph = random_graph(60, 0.75, 2);
    gmine_graph *built = load_test_graph(context_of(state), &graph, false);
    assert_true(built->facts.max_out_degree > 32);
    estimate *rows = cliques_of(built, 1, 4, nearly_certain(0.05, 1));
    pattern_id clique = {0};
    for (unsigned size = 1; size <= 4; size++) {
        for (unsigned earlier = 0; earlier < clique.size; earlier++) {
            clique.arcs |= edge_bits(earlier, clique.size);
        }
        clique.size++;
        expect_to_hold(rows[size - 1], (long double)brute_force_count(&graph, &clique, (match_rules){0}));
    }
    expect_within(rows[3], 0.05);
    assert_true(rows[3].low < rows[3].high);
    host_free(rows);
    graph_free(built);
    test_graph_free(&graph);
}

static void queries_of_every_kind_hold_brute_force(void **state)
{
    for (unsigned constraints = 0; constraints < COMBINATIONS; constraints++) {
        uint64_t random = constraints;
        fixture *f = load(state, sample_graph(constraints));
        draw_query(f, 3 + constraints % 4, constraints, &random);
        uint64_t mappings = brute_force_mappings(&f->graph, &f->written, NULL);
        automorphism_list symmetry = brute_force_automorphisms(&f->query);
        bool of_mappings = constraints % 3 == 0;
        if (mappings) {
            estimate found = match_of(f, of_mappings, nearly_certain(0.1, constraints));
            expect_to_hold(found, (long double)mappings / (long double)(of_mappings ? 1 : symmetry.count));
            expect_within(found, 0.1);
        }
        free((void *)symmetry.images);
        unload(f);
    }
}

static void set_query(fixture *f, const char *name)
{
    pattern_id pattern = pattern_named(name);
    query_of_pattern(&pattern, false, false, &f->written);
    translate(f);
}

static void lists_too_long_to_scan_are_tried(void **state)
{
    fixture *f = load(state, random_graph(260, 0.55, 3));
    pair_counts exact = count_by_pairs(&f->graph);
    set_query(f, "diamond");
    expect_to_hold(match_of(f, false, nearly_certain(0.03, 1)), (long double)exact.diamonds);
    set_query(f, "4-path");
    expect_to_hold(match_of(f, false, nearly_certain(0.03, 1)), (long double)exact.paths);
    make_tree(f, 20, in_star);
    long double stars = 0;
    for (const degree_run *run = f->built->facts.degree_runs; run->first < f->built->facts.vertex_count;
         run++) {
        stars += (run[1].first - run->first) * choose(run->degree, 19);
    }
    expect_to_hold(match_of(f, false, nearly_certain(0.2, 1)), stars);
    unload(f);
}

static void intervals_hold_about_as_often_as_they_claim(void **state)
{
    enum { SEEDS = 60, LEAST_HELD = 44 };
    fixture *f = load(state, skewed_graph(300, 200, 4));
    pair_counts exact = count_by_pairs(&f->graph);
    unsigned held[3] = {0};
    set_query(f, "4-cycle");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        sampling_goal goal = {.error = 0.1, .confidence = 0.9, .seed = seed};
        estimate *cliques = cliques_of(f->built, 4, 4, goal);
        estimated_census census = census_of(f->built, (census_request){.min_size = 3, .max_size = 3}, goal);
        held[0] += holds(*cliques, (long double)exact.cliques);
        held[1] += holds(census.estimates[1], (long double)exact.triangles);
        held[2] += holds(match_of(f, false, goal), (long double)exact.cycles);
        host_free(cliques);
        census_free(&census);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(held); i++) {
        assert_in_range(held[i], LEAST_HELD, SEEDS);
    }
    unload(f);
}

static count128 digest_of(count128 digest, estimate found)
{
    return 31 * digest + (uint64_t)ldexpl(found.count, 20) + (uint64_t)ldexpl(found.high, 20);
}

static gmine_status estimate_all(const gmine_graph *graph, count128 *digest)
{
    sampling_goal goal = {.error = 0.5, .confidence = 0.5, .seed = 1};
    work_unit work = whole_work(graph->context);
    query_graph *query = must_allocate(1, sizeof *query);
    pattern_id pattern = pattern_named("4-cycle");
    label_index by_label = {.graph = graph};
    estimated_census census = {0};
    sampling_summary summary = {0};
    match_result result;
    running_job job;
    estimate *cliques = NULL;
    estimate matches = {0};
    unsigned rows = 0;
    gmine_status status = GMINE_OK;
    query_of_pattern(&pattern, false, false, query);
    query_normalise(query);
    TRY(estimate_census(graph, &(census_request){4, 4, false, false, false}, goal, work, &census));
    TRY(job_begin(graph, work, no_time, &job));
    TRY(estimate_cliques(&job, 3, 3, goal, &cliques, &rows, &summary));
    TRY(match_estimate(&by_label, &(match_request){.query = query}, goal, work, &result, &matches, &summary));
    *digest = digest_of(digest_of(digest_of(0, census.estimates[1]), *cliques), matches);
done:
    census_free(&census);
    host_free(cliques);
    label_index_free(&by_label);
    free(query);
    return status;
}

static void every_setup_agrees_with_one_cpu_thread(void **state)
{
    gmine_context *context = context_of(state);
    test_graph graph = skewed_graph(2500, 400, 5);
    count128 digests[2] = {0};
    for (unsigned i = 0; i < 2; i++) {
        gmine_graph *built = load_test_graph(context, &graph, false);
        expect_ok(context, estimate_all(built, &digests[i]));
        graph_free(built);
        context->settings = (context_settings){.device = DEVICE_CPU, .threads = 1};
    }
    expect_count("digest", digests[0], digests[1]);
    test_graph_free(&graph);
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), estimate_all);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_have_their_known_ends),
        cmocka_unit_test(censuses_hold_brute_force),
        cmocka_unit_test(censuses_of_7_and_8_vertices_hold_brute_force),
        cmocka_unit_test(hubs_neither_bias_nor_drown_a_census),
        cmocka_unit_test(cliques_hold_brute_force),
        cmocka_unit_test(queries_of_every_kind_hold_brute_force),
        cmocka_unit_test(lists_too_long_to_scan_are_tried),
        cmocka_unit_test(intervals_hold_about_as_often_as_they_claim),
        cmocka_unit_test(every_setup_agrees_with_one_cpu_thread),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
