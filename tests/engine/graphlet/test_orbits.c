/* Orbits of vertices and edges. */
#include <string.h>

#include "engine/graphlet/orbit_list.h"
#include "engine/jobs/census.h"
#include "engine/jobs/orbits.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/brute_force.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"

/* Rows of one or two slots and then the counts. */
typedef struct {
    uint64_t *cells;
    size_t rows, ids, orbits;
} orbit_rows;

static const uint64_t *row_at(const orbit_rows *table, size_t row)
{
    return table->cells + row * (table->ids + table->orbits);
}

static gmine_status try_orbits(const gmine_graph *graph, orbit_request request, orbit_rows *table)
{
    *table = (orbit_rows){NULL, request.edges ? graph->facts.edge_count : graph->facts.vertex_count,
                          1 + request.edges, orbit_count(&request)};
    size_t cell_count = table->rows * (table->ids + table->orbits);
    table->cells = memset(must_allocate(cell_count, sizeof(uint64_t)), 0xff, cell_count * sizeof(uint64_t));
    running_job job;
    RETURN_IF_FAILED(orbits_begin(graph, &request, whole_work(graph->context), &job));
    gmine_status status = orbits_fill(&job, &request, &(row_table){.cells = table->cells});
    uint64_t budget = graph->placement->settings.device_budget;
    assert_true(!budget || graph_report(graph).peak_device_bytes <= budget);
    return status;
}

static orbit_rows orbits_of(gmine_context *context, const test_graph *graph, orbit_request request)
{
    orbit_rows table;
    gmine_graph *built = load_test_graph(context, graph, false);
    expect_ok(context, try_orbits(built, request, &table));
    graph_free(built);
    return table;
}

enum { MOST_VERTICES = 20 };

/* Induced mappings, by the images of pattern vertices 0 and 1. */
typedef struct {
    uint64_t of[MOST_VERTICES][MOST_VERTICES];
} pair_tally;

static void tally_mappings(const test_graph *graph, const pattern_id *pattern, uint32_t *vertices,
                           unsigned placed, pair_tally *by_pair)
{
    if (placed == pattern->size) {
        by_pair->of[vertices[0]][vertices[1]]++;
        return;
    }
    for (vertices[placed] = 0; vertices[placed] < graph->size; vertices[placed]++) {
        if (is_mapping(graph, pattern, (match_rules){.induced = true}, vertices, placed + 1)) {
            tally_mappings(graph, pattern, vertices, placed + 1, by_pair);
        }
    }
}

static pair_tally mappings_by_pair(const test_graph *graph, const orbit *position)
{
    assert_true(graph->size <= MOST_VERTICES);
    pair_tally by_pair = {0};
    uint32_t vertices[MAX_PATTERN_SIZE] = {0};
    tally_mappings(graph, &(pattern_id){.arcs = position->arcs, .size = position->size}, vertices, 0,
                   &by_pair);
    return by_pair;
}

static uint64_t mappings_at(const pair_tally *by_pair, bool edge, uint64_t u, uint64_t v)
{
    uint64_t sum = 0;
    for (uint64_t w = 0; w < MOST_VERTICES && !edge; w++) {
        sum += by_pair->of[u][w];
    }
    return edge ? by_pair->of[u][v] + by_pair->of[v][u] : sum;
}

static uint64_t mappings_onto_itself(const orbit *position, bool edge)
{
    test_graph itself = empty_graph(MAX_GRAPHLET_SIZE);
    for (uint64_t left = position->arcs; left; left &= left - 1) {
        add_arc(&itself, lowest_one(left) / 8, lowest_one(left) % 8);
    }
    pair_tally by_pair = mappings_by_pair(&itself, position);
    test_graph_free(&itself);
    return mappings_at(&by_pair, edge, 0, 1);
}

static test_graph side_by_side(const test_graph *graph, uint32_t copies)
{
    test_graph all = empty_graph(copies * graph->size);
    for (uint32_t u = 0; u < all.size; u++) {
        for (uint32_t v = 0; v < graph->size; v++) {
            if (has_arc(graph, u % graph->size, v)) {
                add_arc(&all, u, u - u % graph->size + v);
            }
        }
    }
    return all;
}

static void expect_rows_in_order(const test_graph *graph, const orbit_rows *table)
{
    size_t row = 0;
    for (uint32_t u = 0; u < graph->size; u++) {
        if (table->ids == 1) {
            assert_int_equal(row_at(table, row++)[0], u);
        }
        for (uint32_t v = u; v < graph->size && table->ids == 2; v++) {
            if (has_edge(graph, u, v)) {
                assert_int_equal(row_at(table, row)[0], u);
                assert_int_equal(row_at(table, row++)[1], v);
            }
        }
    }
    assert_int_equal(row, table->rows);
}

/* Returns the number of orbits that occur. */
static unsigned expect_brute_force(gmine_context *context, const test_graph *graph, uint32_t copies,
                                   orbit_request request)
{
    test_graph all = side_by_side(graph, copies);
    orbit_rows table = orbits_of(context, &all, request);
    expect_rows_in_order(&all, &table);
    orbit_list list;
    list_orbits(request.edges ? ROOT_EDGE : ROOT_VERTEX, request.size, &list);
    unsigned occurring = 0;
    for (size_t number = 0; number < table.orbits; number++) {
        const orbit *position = &list.orbits[number + request.edges];
        pair_tally by_pair = mappings_by_pair(graph, position);
        uint64_t symmetries = mappings_onto_itself(position, request.edges);
        bool occurs = false;
        for (size_t row = 0; row < table.rows; row++) {
            const uint64_t *cells = row_at(&table, row);
            uint64_t mappings =
                mappings_at(&by_pair, request.edges, cells[0] % graph->size, cells[1] % graph->size);
            if (cells[table.ids + number] * symmetries != mappings) {
                fail_msg("orbit %zu of row %zu of %zu, with %zu ids, is wrong", number, row, table.rows,
                         table.ids);
            }
            occurs |= mappings != 0;
        }
        occurring += occurs;
    }
    free(table.cells);
    test_graph_free(&all);
    return occurring;
}

static void every_vertex_and_edge_agrees_with_brute_force(void **state)
{
    static const struct {
        const char *why;
        double density;
        uint32_t vertices, copies;
        bool has_every_orbit;
    } cases[] = {
        {"no vertices", 0, 0, 1, false},
        {"no edges", 0, 6, 1, false},
        {"fewer vertices than a graphlet", 1, 3, 1, false},
        {"leaves and isolated vertices", 0.12, 20, 1, false},
        {"every orbit occurs", 0.55, 16, 1, true},
        {"nearly a clique", 0.9, 9, 1, false},
        {"ranks so far apart that tables are hashed", 0.5, 11, 150, false},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        test_graph graph = random_graph(cases[i].vertices, cases[i].density, i + 1);
        for (unsigned variant = 0; variant < 4; variant++) {
            static const unsigned orbit_counts[] = {15, 12, 73, 68};
            orbit_request request = {4 + variant / 2, variant % 2, false};
            assert_int_equal(orbit_count(&request), orbit_counts[variant]);
            unsigned occurring = expect_brute_force(context_of(state), &graph, cases[i].copies, request);
            assert_true(!cases[i].has_every_orbit || occurring == orbit_counts[variant]);
        }
        test_graph_free(&graph);
    }
}

/* By conditioning and by classes, with some hubs and with nothing else. */
static void hubs_change_no_count(void **state)
{
    test_graph graph = random_graph(16, 0.55, 5);
    for (unsigned variant = 0; variant < 8; variant++) {
        orbit_request request = {5, variant & 1U, false};
        context_of(state)->forced_hubs = variant & 2U ? 6 : graph.size;
        context_of(state)->forces_closed_forms = variant & 4U;
        assert_int_equal(expect_brute_force(context_of(state), &graph, 1, request), orbit_count(&request));
    }
    test_graph_free(&graph);
}

/* Each copy of a graphlet adds one to an orbit for every vertex or edge that it has there. */
static void expect_sums_of_census(const orbit_rows *table, const census_result *census)
{
    orbit_list list;
    list_orbits((orbit_root)table->ids, MAX_GRAPHLET_SIZE, &list);
    for (size_t number = 0; number < table->orbits; number++) {
        const orbit *position = &list.orbits[number + table->ids - 1];
        pattern_id graphlet =
            pattern_canonical(&(pattern_id){.arcs = position->arcs, .size = position->size});
        const census_row *counted = census->rows;
        while (!pattern_equal(&counted->pattern, &graphlet)) {
            counted++;
        }
        orbit_list whole;
        list_orbits(ROOT_NONE, graphlet.size, &whole);
        unsigned places =
            whole.orbits[whole.numbers[pair_set(graphlet.arcs)]].symmetries / position->symmetries;
        count128 sum = 0;
        for (size_t row = 0; row < table->rows; row++) {
            sum += row_at(table, row)[table->ids + number];
        }
        expect_count(pattern_name(&graphlet), sum, counted->count * places);
    }
}

static void expect_census_and_cpu_to_agree(void **state, test_graph graph)
{
    gmine_context *context = context_of(state);
    gmine_context *cpu = context_create();
    assert_non_null(cpu);
    cpu->settings.device = DEVICE_CPU;
    census_result census;
    gmine_graph *built = load_test_graph(context, &graph, false);
    expect_ok(context, census_run(built, &(census_request){.min_size = 2, .max_size = 5},
                                  whole_work(built->context), &census));
    graph_free(built);
    for (unsigned edges = 0; edges < 2; edges++) {
        orbit_rows table = orbits_of(context, &graph, (orbit_request){5, edges, false});
        expect_sums_of_census(&table, &census);
        if (on_gpu(state)) {
            orbit_rows expected = orbits_of(cpu, &graph, (orbit_request){5, edges, false});
            assert_false(memcmp(table.cells, expected.cells,
                                table.rows * (table.ids + table.orbits) * sizeof(uint64_t)));
            free(expected.cells);
        }
        free(table.cells);
    }
    host_free(census.rows);
    context_free(cpu);
    test_graph_free(&graph);
}

/* A hub's list is long enough for warps to share, and the rows fill more than one batch. */
static test_graph dense_with_leaves(void)
{
    test_graph graph = random_graph(90, 0.8, 2);
    add_arc(&graph, 0, 1);
    graph.leaves[0] = 40000;
    graph.leaves[1] = 20000;
    return graph;
}

/* On a GPU these reach every size of thread group, and scratch in global memory. */
static void larger_graphs_sum_to_the_census(void **state)
{
    expect_census_and_cpu_to_agree(state, graph_with_hubs(600, 3, 1));
    expect_census_and_cpu_to_agree(state, skewed_graph(2500, 700, 1));
    expect_census_and_cpu_to_agree(state, dense_with_leaves());
}

static gmine_status all_orbits(const gmine_graph *graph, count128 *digest)
{
    gmine_status status = GMINE_OK;
    for (unsigned edges = 0; edges < 2 && status == GMINE_OK; edges++) {
        orbit_rows table;
        status = try_orbits(graph, (orbit_request){5 - edges, edges, false}, &table);
        for (size_t i = 0; i < table.rows * (table.ids + table.orbits); i++) {
            *digest = *digest * 31 + table.cells[i];
        }
        free(table.cells);
    }
    return status;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), all_orbits);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_vertex_and_edge_agrees_with_brute_force),
        cmocka_unit_test(larger_graphs_sum_to_the_census),
        cmocka_unit_test(hubs_change_no_count),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
