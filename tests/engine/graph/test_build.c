/* The degree-ordered CSR and where it is placed. */
#include <string.h>

#include "engine/graph/placement.h"
#include "engine/runtime/host_memory.h"
#include "prims/binary_search.h"
#include "tests/support/setups.h"
#include "tests/support/test_graph.h"

static uint32_t true_degree(const test_graph *graph, uint32_t vertex)
{
    uint32_t degree = 0;
    for (uint32_t other = 0; other < graph->size; other++) {
        degree += has_edge(graph, vertex, other);
    }
    return degree;
}

static void expect_lists(const test_graph *graph, const gmine_graph *built)
{
    const csr_view *view = host_csr(built);
    for (uint32_t u = 0; u < graph->size; u++) {
        uint64_t place = view->offsets[u];
        uint64_t out_place = view->out_offsets[u];
        assert_int_equal(view->labels[u], graph->labels[built->slots[u]]);
        for (uint32_t v = 0; v < graph->size; v++) {
            unsigned direction = (has_arc(graph, built->slots[u], built->slots[v]) ? ARC_FORWARD : 0U) |
                                 (has_arc(graph, built->slots[v], built->slots[u]) ? ARC_BACKWARD : 0U);
            if (direction) {
                assert_int_equal(view->directions[place], direction);
                assert_int_equal(view->neighbours[place++], v);
                assert_true(v < u || view->out_neighbours[out_place++] == v);
            }
        }
        assert_int_equal(place, view->offsets[u + 1]);
        assert_int_equal(out_place, view->out_offsets[u + 1]);
    }
}

static void vertices_rise_with_degree_then_slot(void **state)
{
    test_graph graph = skewed_graph(700, 400, 1);
    add_random_labels(&graph, 5, 2);
    gmine_graph *built = load_test_graph(context_of(state), &graph, true);
    const uint32_t *slots = built->slots;
    uint64_t ends = 0;
    uint64_t arcs = 0;
    uint64_t previous = 0;
    for (uint32_t vertex = 0; vertex < graph.size; vertex++) {
        uint32_t degree = true_degree(&graph, slots[vertex]);
        assert_true(!vertex || previous < edge_pack(degree, slots[vertex]));
        assert_in_range(vertex, first_vertex_of_degree(&built->facts, degree),
                        first_vertex_of_degree(&built->facts, degree + 1) - 1);
        previous = edge_pack(degree, slots[vertex]);
        ends += degree;
        for (uint32_t v = 0; v < graph.size; v++) {
            arcs += has_arc(&graph, vertex, v);
        }
    }
    assert_int_equal(built->facts.vertex_count, graph.size);
    assert_int_equal(built->facts.edge_count, ends / 2);
    assert_int_equal(built->facts.arc_count, arcs);
    assert_int_equal(built->facts.max_degree, edge_first(previous));
    if (!on_gpu(state)) {
        expect_lists(&graph, built);
    }
    graph_free(built);
    test_graph_free(&graph);
}

static gmine_graph *graph_of_rows(gmine_context *context, const packed_edge *rows, size_t count,
                                  edge_list edges, bool directed)
{
    expect_ok(context, HOST_ALLOCATE(context, edges.blocks, 2));
    expect_ok(context, HOST_ALLOCATE(context, edges.blocks[1].rows, count));
    edges.block_count = 2;
    edges.blocks[1].count = count;
    memcpy(edges.blocks[1].rows, rows, count * sizeof *rows);
    gmine_graph *built = NULL;
    expect_ok(context, graph_create(context, &edges, directed, &built));
    return built;
}

static void loops_repeats_and_unused_slots_are_dropped(void **state)
{
    const packed_edge rows[] = {edge_pack(7, 7),  edge_pack(0, 15), edge_pack(15, 0),
                                edge_pack(0, 15), edge_pack(3, 0),  edge_pack(0, 0)};
    static const struct {
        const char *why;
        size_t rows;
        bool declared, symmetric, directed;
        uint64_t vertices, edges, arcs, loops, repeats;
    } cases[] = {
        {"no rows", 0, false, false, false, 0, 0, 0, 0, 0},
        {"only declared vertices", 0, true, false, true, 16, 0, 0, 0, 0},
        {"only a loop", 1, false, false, false, 1, 0, 0, 1, 0},
        {"undirected", 6, false, false, false, 4, 2, 0, 2, 2},
        {"a reversed row is no repeat", 6, false, false, true, 4, 2, 3, 2, 1},
        {"symmetric rows are two arcs", 6, true, true, true, 16, 2, 4, 2, 2},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        edge_list edges = {
            .slot_count = 16, .every_slot_is_a_vertex = cases[i].declared, .symmetric = cases[i].symmetric};
        gmine_graph *built = graph_of_rows(context_of(state), rows, cases[i].rows, edges, cases[i].directed);
        graph_facts facts = built->facts;
        graph_free(built);
        expect_count(cases[i].why, facts.vertex_count, cases[i].vertices);
        expect_count(cases[i].why, facts.edge_count, cases[i].edges);
        expect_count(cases[i].why, facts.arc_count, cases[i].arcs);
        expect_count(cases[i].why, facts.self_loops, cases[i].loops);
        expect_count(cases[i].why, facts.repeats, cases[i].repeats);
    }
}

/* Enough rows and slots for each phase to be divided. In this product of two rings, a vertex is joined to
 * the next three along either. Neighbours along the second have numbers that end in the same bits. */
static void a_large_lattice_keeps_its_lists_and_cliques(void **state)
{
    enum {
        STRIDE = 1 << 13,
        VERTICES = 10 * STRIDE,
        REACH = 3,
        DEGREE = 4 * REACH,
        ROWS = VERTICES * DEGREE
    };
    gmine_context *context = context_of(state);
    packed_edge *rows = must_allocate(ROWS, sizeof *rows);
    for (uint32_t row = 0; row < ROWS / 2; row++) {
        uint32_t u = row % VERTICES;
        uint32_t step = row / VERTICES / 2 + 1;
        uint32_t v =
            row / VERTICES % 2 ? (u + step * STRIDE) % VERTICES : u - u % STRIDE + (u + step) % STRIDE;
        /* Odd slots stay unused. */
        rows[row] = edge_pack(2 * u, 2 * v);
        rows[ROWS - 1 - row] = edge_pack(2 * v, 2 * u);
    }
    gmine_graph *built = graph_of_rows(context, rows, ROWS, (edge_list){.slot_count = 2 * VERTICES}, false);
    assert_int_equal(built->facts.vertex_count, VERTICES);
    assert_int_equal(built->facts.repeats, ROWS / 2);
    const csr_view *view = host_csr(built);
    for (uint32_t row = 0; row < ROWS && !on_gpu(state); row++) {
        uint32_t u = edge_first(rows[row]) / 2;
        uint32_t v = edge_second(rows[row]) / 2;
        assert_int_equal(built->slots[u], 2 * u);
        assert_int_equal(view->offsets[u], (uint64_t)u * DEGREE);
        const uint32_t *list = view->neighbours + view->offsets[u];
        assert_int_equal(list[lower_bound_u32(list, DEGREE - 1, v)], v);
    }
    gmine_table *cliques = NULL;
    expect_ok(context, gmine_count_cliques(built, 3, 4, NULL, &cliques));
    const uint64_t cliques_per_vertex[] = {6, 2};
    for (unsigned i = 0; i < ARRAY_LENGTH(cliques_per_vertex); i++) {
        uint64_t count = 0;
        expect_ok(context, gmine_table_u64(cliques, i, 1, &count));
        assert_int_equal(count, cliques_per_vertex[i] * VERTICES);
    }
    gmine_table_free(cliques);
    graph_free(built);
    free(rows);
}

static void keep_message(void *user, gmine_severity severity, const char *message)
{
    (void)severity;
    (void)snprintf(user, MESSAGE_SIZE, "%s", message);
}

static void a_small_budget_is_refused_or_spills_to_the_host(void **state)
{
    gmine_context *context = context_of(state);
    if (!on_gpu(state)) {
        skip();
    }
    test_graph graph = random_graph(900, 0.5, 1);
    context->forced_parts = 0;
    context->settings =
        (context_settings){.device = DEVICE_CUDA, .mode = MEMORY_GPU, .device_budget = 1 << 20};
    edge_list edges = rows_of(context, &graph);
    gmine_graph *built = NULL;
    assert_int_equal(graph_create(context, &edges, false, &built), GMINE_ERROR_MEMORY);
    assert_non_null(strstr(context->error, "combined"));
    const char *needs = strstr(context->error, "needs ");
    assert_non_null(needs);

    context->settings.device_budget = strtoull(needs + strlen("needs "), NULL, 10);
    graph_free(load_test_graph(context, &graph, false));

    char note[MESSAGE_SIZE] = "";
    context->on_message = keep_message;
    context->message_user = note;
    context->settings.mode = MEMORY_AUTO;
    context->settings.device_budget--;
    built = load_test_graph(context, &graph, false);
    assert_string_not_equal(graph_report(built).memory_mode, "gpu");
    assert_non_null(strstr(note, graph_report(built).memory_mode));
    assert_in_range(graph_report(built).peak_device_bytes, 1, context->settings.device_budget);
    graph_free(built);
    test_graph_free(&graph);
}

static void a_missing_gpu_is_an_error_unless_the_device_is_auto(void **state)
{
    gmine_context *context = context_create();
    assert_non_null(context);
    (void)state;
    test_graph graph = random_graph(5, 0.5, 1);
    context->settings = (context_settings){.device = DEVICE_CUDA, .device_index = 999};
    edge_list edges = rows_of(context, &graph);
    gmine_graph *built = NULL;
    assert_int_equal(graph_create(context, &edges, false, &built), GMINE_ERROR_DEVICE);
    assert_non_null(strstr(context->error, "no GPU"));

    char note[MESSAGE_SIZE] = "";
    context->on_message = keep_message;
    context->message_user = note;
    context->settings = (context_settings){.device_index = 999, .mode = MEMORY_COMBINED};
    built = load_test_graph(context, &graph, false);
    assert_string_equal(graph_report(built).device, "cpu");
    assert_non_null(strstr(note, "running on the CPU"));
    graph_free(built);
    test_graph_free(&graph);
    assert_int_equal(context->host_bytes, 0);
    context_free(context);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertices_rise_with_degree_then_slot),
        cmocka_unit_test(loops_repeats_and_unused_slots_are_dropped),
        cmocka_unit_test(a_large_lattice_keeps_its_lists_and_cliques),
        cmocka_unit_test(a_small_budget_is_refused_or_spills_to_the_host),
        cmocka_unit_test(a_missing_gpu_is_an_error_unless_the_device_is_auto),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
