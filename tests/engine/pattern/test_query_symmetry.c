/* The automorphisms and the canonical form of queries. */
#include "engine/pattern/query_symmetry.h"
#include "tests/support/expect.h"
#include "tests/support/query_brute_force.h"

static query_graph query, shuffled, canonical, other_canonical;

static count128 chain_product(void)
{
    stabiliser_chain chain;
    count128 product = 1;
    query_stabiliser_chain(&query, &chain);
    for (unsigned i = 0; i < chain.length; i++) {
        product *= count_ones(chain.orbits[i]);
    }
    return product;
}

static void expect_one_canonical_form(uint64_t *random)
{
    uint8_t order[MAX_QUERY_SIZE] = {0};
    for (unsigned v = 0; v < query.size; v++) {
        uint32_t other = random_below(random, v + 1);
        order[v] = order[other];
        order[other] = (uint8_t)v;
    }
    query_renumber(&query, order, &shuffled);
    query_canonical(&shuffled, order, &other_canonical);
    query_canonical(&query, order, &canonical);
    assert_int_equal(query_compare(&canonical, &other_canonical), 0);
    query_renumber(&query, order, &shuffled);
    assert_int_equal(query_compare(&canonical, &shuffled), 0);
}

static void small_queries_agree_with_brute_force(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (uint32_t seed = 0; seed < 600; seed++) {
        test_graph base = random_graph(6, 0.5, seed);
        add_random_labels(&base, 1 + seed % 2, seed);
        test_graph graph = graph_with_twins(&base, 2, seed);
        uint32_t images[MAX_QUERY_SIZE];
        uint8_t lowest_alike[MAX_QUERY_SIZE];
        if (seed % 5 == 0) {
            add_random_edge_labels(&graph, 2, seed);
        }
        query_within(&graph, 8, seed % 3 == 0, &random, &query, images);
        query_normalise(&query);
        automorphism_list all = brute_force_automorphisms(&query);
        expect_count("automorphisms", chain_product(), all.count);
        query_orbits(&query, lowest_alike);
        for (unsigned v = 0; v < query.size; v++) {
            unsigned lowest = v;
            for (uint64_t i = 0; i < all.count; i++) {
                lowest = min_u32(lowest, all.images[i][v]);
            }
            assert_int_equal(lowest_alike[v], lowest);
        }
        expect_one_canonical_form(&random);
        free((void *)all.images);
        test_graph_free(&graph);
        test_graph_free(&base);
    }
}

static bool in_cube(unsigned u, unsigned v)
{
    return count_ones(u ^ v) == 1;
}

static bool on_rook_board(unsigned u, unsigned v)
{
    return u / 4 == v / 4 || u % 4 == v % 4;
}

static bool in_shrikhande(unsigned u, unsigned v)
{
    unsigned across = (u / 4 - v / 4) % 4;
    unsigned along = (u - v) % 4;
    return (across % 2 && (!along || along == across)) || (!across && along % 2);
}

/* The cube of 6 dimensions; and two graphs that colour refinement cannot tell apart. */
static void regular_graphs_have_their_known_groups(void **state)
{
    (void)state;
    static const struct {
        bool (*joins)(unsigned, unsigned);
        unsigned size, automorphisms;
    } graphs[] = {{in_cube, 64, 46080}, {on_rook_board, 16, 1152}, {in_shrikhande, 16, 192}};
    uint64_t random = 2;
    for (size_t i = 0; i < ARRAY_LENGTH(graphs); i++) {
        query_start(&query, false);
        while (query.size < graphs[i].size) {
            for (unsigned v = query_add_vertex(&query, 0), u = 0; u < v; u++) {
                if (graphs[i].joins(u, v)) {
                    query_add_edge(&query, u, v, ANY_LABEL);
                }
            }
        }
        query_normalise(&query);
        expect_count("automorphisms", chain_product(), graphs[i].automorphisms);
        expect_one_canonical_form(&random);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_queries_agree_with_brute_force),
        cmocka_unit_test(regular_graphs_have_their_known_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
