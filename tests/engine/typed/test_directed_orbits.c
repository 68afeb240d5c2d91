/* Directed orbits, numbered as the manual says: by the rows of the directed census, and then by lowest
 * vertex. */
#include "engine/typed/directed_orbits.h"
#include "tests/support/censuses.h"
#include "tests/support/faults.h"
#include "tests/support/query_brute_force.h"
#include "tests/support/setups.h"
#include "tests/support/tables.h"

typedef struct {
    unsigned role;
    uint64_t *mappings;
} role_counts;

static void credit_role(void *state, const uint32_t *images)
{
    const role_counts *counts = state;
    counts->mappings[images[counts->role]]++;
}

/* Returns the next column. */
static size_t expect_columns_of(const test_graph *graph, const pattern_id *pattern, const gmine_table *table,
                                size_t column)
{
    static query_graph query;
    query_of_pattern(pattern, true, false, &query);
    query.induced = true;
    automorphism_list automorphisms = brute_force_automorphisms(&query);
    for (unsigned role = 0; role < query.size; role++) {
        uint64_t fixing = 0;
        bool is_lowest = true;
        for (uint64_t i = 0; i < automorphisms.count; i++) {
            fixing += automorphisms.images[i][role] == role;
            is_lowest &= automorphisms.images[i][role] >= role;
        }
        role_counts counts = {role, must_allocate(graph->size, sizeof(uint64_t))};
        (void)(is_lowest && for_each_mapping(graph, &query, credit_role, &counts));
        for (uint32_t vertex = 0; is_lowest && vertex < graph->size; vertex++) {
            expect_count(gmine_table_column_name(table, column),
                         (count128)cell_at(table, vertex, column) * fixing, counts.mappings[vertex]);
        }
        column += is_lowest;
        free(counts.mappings);
    }
    free((void *)automorphisms.images);
    return column;
}

static void every_orbit_agrees_with_brute_force(void **state)
{
    gmine_context *context = context_of(state);
    test_graph graphs[] = {random_graph(20, 0.6, 1), skewed_graph(60, 50, 2), empty_graph(3)};
    for (size_t i = 0; i < ARRAY_LENGTH(graphs); i++) {
        for (unsigned size = 3; size <= MAX_DIRECTED_ORBIT_SIZE; size++) {
            census_result patterns =
                census_of(context, &graphs[2], (census_request){2, size, .directed = true}, STRATEGY_FORMULA);
            gmine_graph *built = load_test_graph(context, &graphs[i], true);
            gmine_table *table =
                table_of(built, "orbits", OPTIONS(size == 3 ? "size=3" : "size=4", "directed"));
            size_t column = 1;
            for (size_t row = 0; row < patterns.row_count; row++) {
                column = expect_columns_of(&graphs[i], &patterns.rows[row].pattern, table, column);
            }
            assert_int_equal(column, gmine_table_column_count(table));
            assert_int_equal(column, 1 + directed_orbit_count(size));
            gmine_table_free(table);
            graph_free(built);
            host_free(patterns.rows);
        }
    }
    for (size_t i = 0; i < ARRAY_LENGTH(graphs); i++) {
        test_graph_free(&graphs[i]);
    }
}

static gmine_status directed_orbits(const gmine_graph *graph, count128 *digest)
{
    return digest_job(graph, "orbits", OPTIONS("size=3", "directed"), digest);
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), directed_orbits);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_orbit_agrees_with_brute_force),
                                       cmocka_unit_test(survives_faults)};
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
