/* Graphs from edge arrays and CSR arrays. */
#include "tests/io/reading.h"

static gmine_status from_ends(reading *test, const uint64_t *ends, uint64_t rows, uint64_t vertices,
                              input_options options)
{
    forget_graph(test);
    return read_edge_array(test->context, ends, rows, vertices, &options, &test->edges);
}

static gmine_status from_csr(reading *test, const uint64_t *offsets, const uint32_t *neighbours,
                             uint64_t vertices)
{
    forget_graph(test);
    return read_csr_arrays(test->context, offsets, neighbours, vertices, &(input_options){0}, &test->edges);
}

static void assert_refused(const reading *test, gmine_status status, const char *pattern)
{
    assert_int_equal(status, GMINE_ERROR_ARGUMENT);
    assert_matches(pattern, test->context->error, pattern);
    assert_graph(test, pattern, "");
}

static void edge_arrays(void **state)
{
    static const uint64_t ends[] = {3, 1, 1, 1, UINT64_MAX, 3};
    static const input_options none = {0};
    static const input_options bipartite = {.bipartite = true};
    reading *test = *state;
    assert_int_equal(from_ends(test, NULL, 0, 0, none), GMINE_OK);
    assert_graph(test, "empty", "");
    assert_int_equal(from_ends(test, ends, 2, 0, none), GMINE_OK);
    assert_graph(test, "the ids that appear", "1>1 3>1");
    assert_int_equal(from_ends(test, ends, 2, 4, none), GMINE_OK);
    assert_graph(test, "a count", "1>1 3>1 0 2");
    assert_int_equal(from_ends(test, ends, 3, 0, none), GMINE_OK);
    assert_graph(test, "wide ids", "1>1 3>1 18446744073709551615>3");
    assert_int_equal(from_ends(test, ends, 2, 0, bipartite), GMINE_OK);
    assert_graph(test, "two sides", "1>1' 3>1'");

    assert_refused(test, from_ends(test, ends, 3, 4, none), "edge 2 names vertex 18446744073709551615");
    assert_refused(test, from_ends(test, ends, 2, 3, none), "edge 0 names vertex 3");
    assert_refused(test, from_ends(test, NULL, 1, 0, none), "edge array");
    assert_refused(test, from_ends(test, ends, 2, UINT32_MAX, none), "limit is 4294967294");
    assert_refused(test, from_ends(test, ends, 2, 0, (input_options){.columns = "2,1"}), "arrays take only");
}

static void a_long_array_keeps_every_edge(void **state)
{
    enum { ROWS = 120001 };
    static uint64_t ends[2 * ROWS];
    reading *test = *state;
    for (unsigned shift = 0; shift <= 40; shift += 10) {
        for (uint64_t i = 0; i < ARRAY_LENGTH(ends); i++) {
            ends[i] = (ROWS - (i + 1) / 2) << shift;
        }
        assert_int_equal(from_ends(test, ends, ROWS, 0, (input_options){0}), GMINE_OK);
        graph_size size = measure_graph(&test->edges);
        assert_true(size.vertices == ROWS + 1 && size.edges == ROWS && test->edges.slot_count == ROWS + 1);
        for (size_t block = 0; block < test->edges.block_count; block++) {
            for (uint64_t i = 0; i < test->edges.blocks[block].count; i++) {
                packed_edge row = test->edges.blocks[block].rows[i];
                assert_int_equal(edge_first(row), edge_second(row) + 1);
                assert_int_equal(name_number(&test->edges.ids, edge_first(row)), (uint64_t)edge_first(row)
                                                                                     << shift);
            }
        }
    }
}

static void csr_arrays(void **state)
{
    static const uint32_t neighbours[] = {2, 0, 1};
    reading *test = *state;
    assert_int_equal(from_csr(test, (uint64_t[]){0, 2, 2, 3, 3}, neighbours, 4), GMINE_OK);
    assert_graph(test, "a loop and an isolated vertex", "0>0 0>2 2>1 3");
    assert_int_equal(from_csr(test, (uint64_t[]){0, 0}, NULL, 1), GMINE_OK);
    assert_graph(test, "no edges", "0");
    assert_int_equal(from_csr(test, NULL, NULL, 0), GMINE_OK);
    assert_graph(test, "no vertices", "");

    assert_refused(test, from_csr(test, NULL, neighbours, 1), "start with 0");
    assert_refused(test, from_csr(test, (uint64_t[]){1, 2}, neighbours, 1), "start with 0");
    assert_refused(test, from_csr(test, (uint64_t[]){0, 9, 3}, neighbours, 2), "fall from 9 to 3");
    assert_refused(test, from_csr(test, (uint64_t[]){0, 1}, NULL, 1), "NULL");
    assert_refused(test, from_csr(test, (uint64_t[]){0, 0, 3}, neighbours, 2),
                   "vertex 1 has the neighbour 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(edge_arrays),
        READING_TEST(a_long_array_keeps_every_edge),
        READING_TEST(csr_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
