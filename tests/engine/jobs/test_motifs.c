/* Null graphs, the scores built on them, and the directed closed forms. */
#include <math.h>

#include "engine/graph/job_memory.h"
#include "engine/jobs/motifs/motifs.h"
#include "engine/jobs/motifs/null_graphs.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/brute_force.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"

static bool never(void *state)
{
    (void)state;
    return false;
}

/* By vertex number, as the links are. Fails the test on a loop or a repeat. */
static test_graph drawn_graph(gmine_context *context, const link_list *links, uint64_t sample)
{
    edge_list edges;
    expect_ok(context, draw_null_graph(context, links, 1, sample, never, NULL, &edges));
    test_graph graph = empty_graph(links->vertex_count);
    for (const packed_edge *row = edges.blocks->rows; row < edges.blocks->rows + edges.blocks->count; row++) {
        assert_false(edge_is_loop(*row) || has_arc(&graph, edge_first(*row), edge_second(*row)));
        add_arc(&graph, edge_first(*row), edge_second(*row));
        if (!links->directed) {
            add_arc(&graph, edge_second(*row), edge_first(*row));
        }
    }
    edge_list_free(&edges);
    return graph;
}

/* The numbers of one-way arcs out and in, and of mutual links, in one word. */
static uint64_t degrees_of(const test_graph *graph, uint32_t vertex)
{
    uint64_t degrees = 0;
    for (uint32_t other = 0; other < graph->size; other++) {
        unsigned kind = has_arc(graph, vertex, other) + 2U * has_arc(graph, other, vertex);
        degrees += kind ? (uint64_t)1 << 16 * kind : 0;
    }
    return degrees;
}

static link_list links_of(gmine_graph *graph, bool directed)
{
    csr_view lists;
    link_list links;
    expect_ok(graph->context,
              host_lists_copy(graph, WITH_NEIGHBOURS | (directed ? WITH_DIRECTIONS : 0), &lists));
    expect_ok(graph->context, link_list_create(graph, &lists, &links));
    host_lists_free(&lists);
    return links;
}

static void null_graphs_are_simple_and_keep_every_degree(void **state)
{
    test_graph graph = skewed_graph(150, 90, 1);
    gmine_graph *built = load_test_graph(context_of(state), &graph, true);
    for (int directed = 1; directed >= 0; directed--) {
        link_list links = links_of(built, directed);
        test_graph drawn = drawn_graph(context_of(state), &links, 0);
        uint64_t kept = 0;
        for (uint32_t vertex = 0; vertex < graph.size; vertex++) {
            uint64_t degrees = degrees_of(&graph, built->slots[vertex]);
            uint64_t undirected = ((degrees >> 16) + (degrees >> 32) + (degrees >> 48)) << 48;
            assert_int_equal(degrees_of(&drawn, vertex), directed ? degrees : undirected);
        }
        for (uint64_t i = 0; i < links.count; i++) {
            kept += has_edge(&drawn, edge_first(links.links[i]), edge_second(links.links[i]));
        }
        assert_true(kept < links.count / 2);
        test_graph_free(&drawn);
        host_free(links.links);
    }
    graph_free(built);
    test_graph_free(&graph);
}

/* `graphs` is the number with these degrees, and `critical` chi-squared's 99.9th percentile for one less. */
static void expect_uniform(gmine_context *context, const link_list *links, unsigned graphs, double critical)
{
    enum { MOST_GRAPHS = 100 };
    const unsigned draws_each = 100;
    uint64_t seen[MOST_GRAPHS] = {0};
    unsigned draws[MOST_GRAPHS] = {0};
    unsigned distinct = 0;
    for (unsigned sample = 0; sample < graphs * draws_each; sample++) {
        test_graph drawn = drawn_graph(context, links, sample);
        uint64_t code = 0;
        for (uint32_t cell = 0; cell < drawn.size * drawn.size; cell++) {
            code = code << 1 | drawn.arcs[cell];
        }
        test_graph_free(&drawn);
        unsigned index = 0;
        while (index < distinct && seen[index] != code) {
            index++;
        }
        assert_true(index < graphs);
        distinct += index == distinct;
        seen[index] = code;
        draws[index]++;
    }
    double chi_squared = 0;
    for (unsigned i = 0; i < graphs; i++) {
        chi_squared += pow((double)draws[i] - draws_each, 2) / draws_each;
    }
    assert_true(chi_squared < critical);
}

static void null_graphs_are_drawn_uniformly(void **state)
{
    packed_edge ring[6];
    for (uint32_t v = 0; v < 6; v++) {
        ring[v] = edge_pack(v, (v + 1) % 6);
    }
    /* Six vertices of degree 2: 60 hexagons and 10 pairs of triangles. */
    expect_uniform(context_of(state), &(link_list){ring, 0, 6, 6, false, NULL, 0}, 70, 111.1);
    /* One arc in and one out: the 24 pentagons, and the two triangles. No swap of two arcs joins any of them.
     */
    ring[4] = edge_pack(4, 0);
    expect_uniform(context_of(state), &(link_list){ring, 5, 5, 5, true, NULL, 0}, 24, 49.7);
    ring[2] = edge_pack(2, 0);
    expect_uniform(context_of(state), &(link_list){ring, 3, 3, 3, true, NULL, 0}, 2, 10.8);
    /* Three vertices of degree 2 on each side, numbered in turn: only the 6 hexagons that keep the sides. */
    for (uint32_t v = 0; v < 6; v++) {
        ring[v] = edge_pack(v, (v + 1) % 6);
    }
    expect_uniform(context_of(state), &(link_list){ring, 0, 6, 6, false, (uint32_t[]){0, 3, 1, 4, 2, 5}, 3},
                   6, 20.5);
}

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

/* The reference depends on no device and no thread count, so neither do the scores. */
static void scores_follow_from_brute_force_counts_of_the_samples(void **state)
{
    const unsigned samples = 9;
    gmine_context *context = context_of(state);
    test_graph graph = random_graph(13, 0.3, 2);
    gmine_graph *built = load_test_graph(context, &graph, true);
    for (unsigned directed = 0; directed <= 1; directed++) {
        motif_result motifs;
        expect_ok(context,
                  motifs_run(built, &(motif_request){4 - directed, 4 - directed, directed, samples, 1},
                             whole_work(built->context), &motifs));
        link_list links = links_of(built, directed);
        for (size_t i = 0; i < motifs.census.row_count; i++) {
            double own = (double)motifs.census.rows[i].count;
            double sum = 0;
            double squares = 0;
            double at_least = 0;
            for (unsigned sample = 0; sample < samples; sample++) {
                test_graph drawn = drawn_graph(context, &links, sample);
                double count = (double)brute_force_count(&drawn, &motifs.census.rows[i].pattern,
                                                         (match_rules){true, directed, false});
                sum += count;
                squares += count * count;
                at_least += count >= own;
                test_graph_free(&drawn);
            }
            double deviation = sqrt((samples * squares - sum * sum) / (samples * (samples - 1)));
            const motif_score *score = &motifs.scores[i];
            assert_true(fabs(score->mean - sum / samples) < 1e-9 &&
                        fabs(score->deviation - deviation) < 1e-9);
            assert_true(deviation > 0 ? fabs(score->z - (own - sum / samples) / deviation) < 1e-9
                                      : score->deviation == 0);
            assert_true(fabs(score->p - (1 + at_least) / (1 + samples)) < 1e-12);
        }
        host_free(links.links);
        motif_result_free(&motifs);
    }
    graph_free(built);
    test_graph_free(&graph);
}

static gmine_status one_sample(const gmine_graph *graph, count128 *digest)
{
    motif_result motifs;
    gmine_status status =
        motifs_run(graph, &(motif_request){3, 3, true, 1, 1}, whole_work(graph->context), &motifs);
    for (size_t i = 0; status == GMINE_OK && i < motifs.census.row_count; i++) {
        *digest = *digest * 31 + (uint64_t)motifs.scores[i].mean;
    }
    motif_result_free(&motifs);
    return status;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), one_sample);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_graphs_are_simple_and_keep_every_degree),
        cmocka_unit_test(null_graphs_are_drawn_uniformly),
        cmocka_unit_test(directed_closed_forms_agree_with_brute_force),
        cmocka_unit_test(scores_follow_from_brute_force_counts_of_the_samples),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
