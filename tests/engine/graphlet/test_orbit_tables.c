/* Orbits through the public API: ORCA's numbering, the user's ids, wide counts, and the formats. */
#include <errno.h>

#include "io/table/table.h"
#include "prims/integers.h"
#include "tests/api/api_testing.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"
#include "tests/support/test_graph.h"

static gmine_table *orbits_and_free(gmine_graph *graph, unsigned size, const char *const *options)
{
    gmine_table *table = NULL;
    expect_ok(graph->context, gmine_count_orbits(graph, size, options, &table));
    gmine_graph_free(graph);
    return table;
}

static gmine_graph *graph_of_text(gmine_context *context, const char *text)
{
    char path[] = "/tmp/gmine-orbits-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    assert_int_equal(close(file), 0);
    gmine_graph *graph = NULL;
    gmine_status status = gmine_graph_load(context, path, NULL, &graph);
    assert_int_equal(unlink(path), 0);
    expect_ok(context, status);
    return graph;
}

static gmine_graph *star_of(gmine_context *context, uint32_t leaves)
{
    test_graph star = empty_graph(1);
    star.leaves[0] = leaves;
    gmine_graph *graph = load_test_graph(context, &star, false);
    test_graph_free(&star);
    return graph;
}

typedef struct {
    char *bytes;
    size_t length;
} written_bytes;

static written_bytes written_as(const gmine_table *table, gmine_format format, gmine_status expected)
{
    written_bytes written = {0};
    FILE *stream = open_memstream(&written.bytes, &written.length);
    assert_non_null(stream);
    assert_int_equal(gmine_table_write(table, format, stream), expected);
    assert_int_equal(fclose(stream), 0);
    return written;
}

/* Zachary's karate club. Each vertex's higher neighbours are bits. */
static gmine_graph *karate_club(gmine_context *context)
{
    static const uint64_t higher[34] = {0x802a3dfe,  0x402a208c,
                                        0x118002388, 0x3080,
                                        0x440,       0x10440,
                                        0x10000,     0,
                                        0x340000000, 0x200000000,
                                        0,           0,
                                        0,           0x200000000,
                                        0x300000000, 0x300000000,
                                        0,           0,
                                        0x300000000, 0x200000000,
                                        0x300000000, 0,
                                        0x300000000, 0x32a000000,
                                        0x8a000000,  0x80000000,
                                        0x220000000, 0x200000000,
                                        0x280000000, 0x300000000,
                                        0x300000000, 0x300000000,
                                        0x200000000, 0};
    test_graph club = empty_graph(ARRAY_LENGTH(higher));
    for (uint32_t u = 0; u < club.size; u++) {
        for (uint64_t left = higher[u]; left; left &= left - 1) {
            add_arc(&club, u, lowest_one(left));
        }
    }
    gmine_graph *graph = load_test_graph(context, &club, false);
    test_graph_free(&club);
    return graph;
}

static void columns_are_numbered_as_in_orca(void **state)
{
    /* The sums of the squares of ORCA's columns for the karate club. */
    static const uint64_t vertex_squares[] = {
        1212,    21046,   29907, 1271,  66468,  182212,  435850, 404304, 1782,    7966,    44072,
        49104,   1342,    5694,  240,   347142, 1867758, 284677, 605211, 1389778, 1077797, 2448821,
        4284188, 2635446, 64392, 34636, 232862, 21758,   43516,  114520, 68196,   342564,  405044,
        701679,  1004,    9202,  35494, 95478,  70732,   23469,  76624,  80223,   145911,  6002,
        3219,    1172,    888,   2174,  9586,   588,     748,    6918,   1093,    9642,    10354,
        22214,   743,     16939, 3897,  528,    1306,    811,    17,     74,      122,     166,
        836,     1516,    4,     1,     32,     36,      18};
    static const uint64_t edge_squares[] = {
        9928,   437,    29762,  23141,  242722, 708,     5246,  5446,  27206, 2368,  2177,  236,
        185952, 436838, 285867, 779464, 705335, 2761276, 49180, 55886, 42586, 8178,  48222, 13508,
        56462,  224358, 78657,  292092, 496,    6156,    34330, 49484, 19079, 45568, 50856, 98333,
        1160,   5352,   734,    1724,   3766,   3246,    1032,  899,   6690,  1968,  1845,  20548,
        11074,  665,    7943,   10199,  552,    544,     315,   1590,  42,    194,   37,    322,
        214,    1564,   534,    4,      4,      72,      24,    32};
    for (unsigned edges = 0; edges < 2; edges++) {
        gmine_table *table =
            orbits_and_free(karate_club(context_of(state)), 5, edges ? OPTIONS("edges") : NULL);
        size_t orbits = edges ? ARRAY_LENGTH(edge_squares) : ARRAY_LENGTH(vertex_squares);
        assert_int_equal(gmine_table_column_count(table), 1 + edges + orbits);
        for (size_t orbit = 0; orbit < orbits; orbit++) {
            char name[32];
            (void)snprintf(name, sizeof name, "o%zu", orbit);
            assert_string_equal(gmine_table_column_name(table, 1 + edges + orbit), name);
            uint64_t squares = 0;
            for (size_t row = 0; row < gmine_table_row_count(table); row++) {
                squares +=
                    number_at(table, row, 1 + edges + orbit) * number_at(table, row, 1 + edges + orbit);
            }
            assert_int_equal(squares, edges ? edge_squares[orbit] : vertex_squares[orbit]);
        }
        gmine_table_free(table);
    }
}

static void numbers_rise_and_text_keeps_its_first_appearance(void **state)
{
    gmine_context *context = context_of(state);
    gmine_table *table =
        orbits_and_free(graph_of_text(context, "18446744073709551615 10\n10 9\n500 500\n"), 4, NULL);
    assert_written(table, GMINE_FORMAT_CSV,
                   "vertex,o0,o1,o2,o3,o4,o5,o6,o7,o8,o9,o10,o11,o12,o13,o14\n"
                   "9,1,1,0,0,0,0,0,0,0,0,0,0,0,0,0\n"
                   "10,2,0,1,0,0,0,0,0,0,0,0,0,0,0,0\n"
                   "500,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0\n"
                   "18446744073709551615,1,1,0,0,0,0,0,0,0,0,0,0,0,0,0\n");
    gmine_table_free(table);
    table = orbits_and_free(graph_of_text(context, "zoe\t=1+1\nal\t=1+1\nal\tzoe\n"), 4, OPTIONS("edges"));
    assert_written(table, GMINE_FORMAT_CSV,
                   "source,target,o0,o1,o2,o3,o4,o5,o6,o7,o8,o9,o10,o11\n"
                   "zoe,\"'=1+1\",0,1,0,0,0,0,0,0,0,0,0,0\n"
                   "zoe,al,0,1,0,0,0,0,0,0,0,0,0,0\n"
                   "\"'=1+1\",al,0,1,0,0,0,0,0,0,0,0,0,0\n");
    gmine_table_free(table);
}

enum { NPY_HEADER_BYTES = 128, STAR_CENTRE_ORBIT = 23 };

static uint64_t npy_count(const written_bytes *npy, size_t index)
{
    uint64_t count = 0;
    memcpy(&count, npy->bytes + NPY_HEADER_BYTES + index * sizeof count, sizeof count);
    return count;
}

static void npy_holds_the_counts_without_the_ids(void **state)
{
    gmine_table *table = orbits_and_free(karate_club(context_of(state)), 4, OPTIONS("edges"));
    written_bytes npy = written_as(table, GMINE_FORMAT_NPY, GMINE_OK);
    static const char header[] =
        "\x93NUMPY\1\0\x76\0{'descr': '<u8', 'fortran_order': False, 'shape': (78, 12), }  ";
    assert_int_equal(npy.length, NPY_HEADER_BYTES + 78 * 12 * 8);
    assert_memory_equal(npy.bytes, header, sizeof header - 1);
    assert_int_equal(npy.bytes[NPY_HEADER_BYTES - 1], '\n');
    for (size_t i = 0; i < 78 * 12; i++) {
        assert_int_equal(npy_count(&npy, i), number_at(table, i / 12, 2 + i % 12));
    }
    free(npy.bytes);
    FILE *full = full_disk();
    assert_int_equal(gmine_table_write(table, GMINE_FORMAT_NPY, full), GMINE_ERROR_OUTPUT);
    assert_int_equal(errno, ENOSPC);
    (void)fclose(full);
    gmine_table_free(table);
}

static void npy_takes_all_64_bits_and_no_more(void **state)
{
    static const uint32_t leaves[] = {140000, 150000};
    for (unsigned too_wide = 0; too_wide < 2; too_wide++) {
        count128 stars = count_choose(leaves[too_wide], 4);
        assert_int_equal(stars >> 63, 1 + too_wide);
        gmine_table *table = orbits_and_free(star_of(context_of(state), leaves[too_wide]), 5, NULL);
        char scratch[GMINE_SCRATCH_SIZE];
        char digits[COUNT_TEXT_SIZE];
        assert_string_equal(gmine_table_text(table, 0, 1 + STAR_CENTRE_ORBIT, scratch),
                            count_text(stars, digits));
        written_bytes npy = written_as(table, GMINE_FORMAT_NPY, too_wide ? GMINE_ERROR_OVERFLOW : GMINE_OK);
        assert_int_equal(too_wide ? npy.length : npy_count(&npy, STAR_CENTRE_ORBIT), too_wide ? 0 : stars);
        free(npy.bytes);
        gmine_table_free(table);
    }
}

static void threads_write_what_one_thread_would(void **state)
{
    gmine_context *context = context_of(state);
    test_graph graph = skewed_graph(1500, 900, 1);
    gmine_table *table = orbits_and_free(load_test_graph(context, &graph, false), 4, OPTIONS("edges"));
    for (gmine_format format = GMINE_FORMAT_TABLE; format <= GMINE_FORMAT_JSON; format++) {
        table->threads = 1;
        written_bytes alone = written_as(table, format, GMINE_OK);
        table->threads = 3;
        written_bytes shared = written_as(table, format, GMINE_OK);
        assert_int_equal(shared.length, alone.length);
        assert_false(memcmp(shared.bytes, alone.bytes, alone.length));
        free(alone.bytes);
        free(shared.bytes);
    }
    assert_true(table->cell_count > 4 << 16);
    gmine_table_free(table);
    test_graph_free(&graph);
}

static void wrong_requests_are_explained(void **state)
{
    gmine_context *context = context_of(state);
    gmine_graph *graph = karate_club(context);
    gmine_table *table = NULL;
    assert_fails(context, gmine_count_orbits(graph, 3, NULL, &table), GMINE_ERROR_ARGUMENT, "4 or 5");
    assert_fails(context, gmine_count_orbits(graph, 6, NULL, &table), GMINE_ERROR_ARGUMENT, "4 or 5");
    assert_fails(context, gmine_run(graph, "orbits", OPTIONS("size=4-5"), &table), GMINE_ERROR_ARGUMENT,
                 "one size");
    context->settings.strategy = STRATEGY_EXPAND;
    assert_fails(context, gmine_count_orbits(graph, 4, NULL, &table), GMINE_ERROR_ARGUMENT, "does not apply");
    assert_null(table);
    expect_ok(context, gmine_graph_info(graph, NULL, &table));
    written_bytes npy = written_as(table, GMINE_FORMAT_NPY, GMINE_ERROR_ARGUMENT);
    assert_int_equal(npy.length, 0);
    free(npy.bytes);
    gmine_table_free(table);
    gmine_graph_free(graph);
}

static gmine_status orbit_table_of(const gmine_graph *graph, count128 *digest)
{
    gmine_table *table = NULL;
    RETURN_IF_FAILED(gmine_count_orbits(graph, 4, NULL, &table));
    for (size_t i = 0; i < table->cell_count; i++) {
        *digest = *digest * 31 + table->cells[i];
    }
    gmine_table_free(table);
    return GMINE_OK;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), orbit_table_of);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_are_numbered_as_in_orca),
        cmocka_unit_test(numbers_rise_and_text_keeps_its_first_appearance),
        cmocka_unit_test(npy_holds_the_counts_without_the_ids),
        cmocka_unit_test(npy_takes_all_64_bits_and_no_more),
        cmocka_unit_test(threads_write_what_one_thread_would),
        cmocka_unit_test(wrong_requests_are_explained),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
