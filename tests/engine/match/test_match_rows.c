/* Matches for each vertex, edge and arc, by closed forms, plans and the search; and totals from the typed
 * census. */
#include <string.h>

#include "tests/engine/match/query_fixture.h"
#include "tests/support/faults.h"
#include "tests/support/tables.h"

/* The mappings by vertex and role, and by the ordered pair that an edge of the query lies on. */
typedef struct {
    const query_graph *query;
    uint32_t vertices;
    uint64_t *by_role, *by_pair;
} credits;

static void credit_mapping(void *state, const uint32_t *images)
{
    const credits *all = state;
    const query_graph *query = all->query;
    role_set seen[MAX_QUERY_SIZE] = {0};
    for (unsigned role = 0; role < query->size; role++) {
        all->by_role[images[role] * query->size + role]++;
    }
    for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        if (!edge->forbidden && !has_role(seen[edge->from], edge->to)) {
            all->by_pair[images[edge->from] * all->vertices + images[edge->to]]++;
            all->by_pair[images[edge->to] * all->vertices + images[edge->from]] += !query->directed;
            seen[edge->from] |= role_bit(edge->to);
            seen[edge->to] |= query->directed ? 0 : role_bit(edge->from);
        }
    }
}

static uint64_t *rows_by(fixture *f, match_request request)
{
    gmine_context *context = f->built->context;
    match_result result;
    match_rows rows;
    expect_ok(context, match_by_row(&f->by_label, &request, whole_work(context), &result, &rows));
    bool has_vertices = request.pinned == 1;
    shown_columns shown = {has_vertices ? f->query.size : 0, rows.columns, has_vertices && request.mappings};
    uint64_t *cells =
        must_allocate(table_rows_of(&f->built->facts, rows.kind) * (3 + shown.shown), sizeof *cells);
    expect_ok(context,
              row_counts_deliver(&rows.job, rows.kind, &rows.counts, shown, &(row_table){.cells = cells}));
    row_counts_free(&rows.counts);
    return cells;
}

static uint64_t images_of_role(automorphism_list automorphisms, unsigned role)
{
    role_set images = 0;
    for (uint64_t i = 0; i < automorphisms.count; i++) {
        images |= role_bit(automorphisms.images[i][role]);
    }
    return count_ones(images);
}

static void expect_vertices(fixture *f, const credits *all, automorphism_list automorphisms, bool mappings,
                            const char *what)
{
    unsigned size = f->query.size;
    uint64_t *cells = rows_by(f, (match_request){.query = &f->query, .mappings = mappings, .pinned = 1});
    for (uint64_t vertex = 0; vertex < all->vertices; vertex++) {
        const uint64_t *row = cells + vertex * (2 + size);
        uint64_t sum = 0;
        expect_count("id", row[0], vertex);
        for (unsigned role = 0; role < size; role++) {
            uint64_t found = all->by_role[vertex * size + role];
            expect_count(what, row[2 + role],
                         mappings ? found
                                  : found * images_of_role(automorphisms, role) / automorphisms.count);
            sum += found;
        }
        expect_count(what, row[1], mappings ? sum : sum / automorphisms.count);
    }
    free(cells);
}

static void expect_edges(fixture *f, const credits *all, uint64_t divisor, bool mappings, const char *what)
{
    uint64_t *cells = rows_by(f, (match_request){.query = &f->query, .mappings = mappings, .pinned = 2});
    const uint64_t *row = cells;
    for (uint32_t from = 0; from < all->vertices; from++) {
        for (uint32_t to = 0; to < all->vertices; to++) {
            if (f->query.directed ? has_arc(&f->graph, from, to)
                                  : from < to && has_edge(&f->graph, from, to)) {
                assert_true(row[0] == from && row[1] == to);
                expect_count(what, row[2], all->by_pair[from * all->vertices + to] / divisor);
                row += 3;
            }
        }
    }
    free(cells);
}

/* Returns the number of mappings. */
static uint64_t expect_brute_force(fixture *f, bool mappings)
{
    static char text[QUERY_TEXT_SIZE];
    uint32_t vertices = f->graph.size;
    credits all = {&f->written, vertices, must_allocate((size_t)vertices * f->written.size, sizeof(uint64_t)),
                   must_allocate((size_t)vertices * vertices, sizeof(uint64_t))};
    query_text(&f->written, text);
    uint64_t found = for_each_mapping(&f->graph, &f->written, credit_mapping, &all);
    automorphism_list automorphisms = brute_force_automorphisms(&f->written);
    expect_vertices(f, &all, automorphisms, mappings, text);
    expect_edges(f, &all, mappings ? 1 : automorphisms.count, mappings, text);
    free((void *)automorphisms.images);
    free(all.by_role);
    free(all.by_pair);
    return found;
}

static void every_combination_of_constraints(void **state)
{
    uint64_t random = 1;
    unsigned present = 0;
    unsigned seeds = on_gpu(state) ? 1 : 6;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        fixture *f = load(state, sample_graph(seed));
        for (unsigned constraints = 0; constraints < COMBINATIONS; constraints += on_gpu(state) ? 3 : 1) {
            draw_query(f, 2 + random_below(&random, 5), constraints, &random);
            present += expect_brute_force(f, random_chance(&random, 0.3)) != 0;
        }
        unload(f);
    }
    assert_true(present > 20 * seeds);
}

/* Without constraints, `auto` takes closed forms where there are any, and the search takes 9 vertices. */
static void every_method_without_constraints(void **state)
{
    uint64_t random = 2;
    for (unsigned round = 0; round < (on_gpu(state) ? 32 : 192); round++) {
        unsigned size = 2 + round / 4 % 8;
        test_graph graph = random_graph(size > 6 ? 11 : 14, size > 6 ? 0.35 : 0.3 + 0.1 * (round % 7), round);
        add_random_labels(&graph, 2, round);
        fixture *f = load(state, graph);
        draw_query(f, size, round % 2 ? random_below(&random, 8) : random_below(&random, 2) * INDUCED,
                   &random);
        context_of(state)->settings.strategy = round % 4 < 2 ? STRATEGY_AUTO : STRATEGY_PLAN;
        (void)expect_brute_force(f, round % 5 == 0);
        unload(f);
    }
}

static void conditioning_and_slices_credit_rows(void **state)
{
    gmine_context *context = context_of(state);
    uint64_t random = 4;
    for (unsigned round = 0; round < (on_gpu(state) ? 16 : 64); round++) {
        test_graph graph = random_graph(12, 0.4, round);
        add_random_labels(&graph, 2, round);
        fixture *f = load(state, graph);
        draw_query(f, 4 + round / 4 % 4, (round & 1U ? DIRECTED : 0U) | (round & 2U ? LABELS : 0U), &random);
        context->forced_hubs = round % 3 ? 1 + random_below(&random, graph.size) : 0;
        context->forces_closed_forms = !context->forced_hubs;
        (void)expect_brute_force(f, round % 5 == 0);
        unload(f);
    }
}

static void typed_forms_give_the_totals(void **state)
{
    gmine_context *context = context_of(state);
    uint64_t random = 3;
    context->settings.strategy = STRATEGY_FORMULA;
    for (uint64_t seed = 1; seed <= (on_gpu(state) ? 1 : 6); seed++) {
        test_graph graph = random_graph(14, 0.45, seed);
        add_random_labels(&graph, 4, seed);
        fixture *f = load(state, graph);
        for (unsigned constraints = 0; constraints < ANCHORS;
             constraints += constraints % 16 == 15 ? 1U + EDGE_LABELS : 1U) {
            match_result result;
            draw_query(f, 2 + random_below(&random, 4), constraints, &random);
            expect_ok(context,
                      match_count(&f->by_label, &(match_request){.query = &f->query, .mappings = true},
                                  whole_work(context), &result));
            assert_string_equal(result.run.strategy, "formula");
            expect_count("mappings", big_value(&result.count),
                         brute_force_mappings(&f->graph, &f->written, NULL));
        }
        unload(f);
    }
}

/* A star's centre is in every copy. Each leaf and each edge is in those that have the other leaves from the
 * rest. */
static void expect_stars(gmine_context *context, uint32_t degree, unsigned leaves)
{
    test_graph star = empty_graph(1);
    star.leaves[0] = degree;
    gmine_graph *built = load_test_graph(context, &star, false);
    char pattern[512] = "pattern=0-1";
    for (unsigned leaf = 2; leaf <= leaves; leaf++) {
        (void)snprintf(pattern + strlen(pattern), 8, ",0-%u", leaf);
    }
    gmine_table *vertices = table_of(built, "match", OPTIONS(pattern, "per=vertex"));
    gmine_table *edges = table_of(built, "match", OPTIONS(pattern, "per=edge", "mappings"));
    mpz_t expected;
    mpz_init(expected);
    mpz_bin_uiui(expected, degree, leaves);
    expect_big_cell(vertices, 0, 1, expected);
    expect_big_cell(vertices, 0, 2, expected);
    mpz_bin_uiui(expected, degree - 1, leaves - 1);
    expect_big_cell(vertices, degree, 1, expected);
    expect_big_cell(vertices, degree, 2 + leaves, expected);
    assert_int_equal(cell_at(vertices, degree, 2), 0);
    for (unsigned factor = 2; factor <= leaves; factor++) {
        mpz_mul_ui(expected, expected, factor);
    }
    expect_big_cell(edges, degree - 1, 2, expected);
    mpz_clear(expected);
    gmine_table_free(vertices);
    gmine_table_free(edges);
    graph_free(built);
    test_graph_free(&star);
}

static void counts_have_any_number_of_digits(void **state)
{
    gmine_context *context = context_of(state);
    expect_stars(context, 3000, 40);
    context->settings.device_budget += context->settings.device_budget == 1 << 20 ? 128 << 20 : 0;
    expect_stars(context, 200000, 4);
    /* A plan needs two limbs for the first, and gives way to the search at the second. */
    context->settings.strategy = STRATEGY_PLAN;
    expect_stars(context, 20000, 7);
    expect_stars(context, 400000, 7);
}

static gmine_status rows_by_each_method(const gmine_graph *graph, count128 *digest)
{
    RETURN_IF_FAILED(digest_job(graph, "match", OPTIONS("pattern=diamond", "per=vertex"), digest));
    RETURN_IF_FAILED(digest_job(graph, "match", OPTIONS("pattern=0>1,1>2", "directed", "per=edge"), digest));
    return digest_job(graph, "match", OPTIONS("pattern=0-1,1-2,0!-2", "per=edge", "mappings"), digest);
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), rows_by_each_method);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_combination_of_constraints),
        cmocka_unit_test(every_method_without_constraints),
        cmocka_unit_test(conditioning_and_slices_credit_rows),
        cmocka_unit_test(typed_forms_give_the_totals),
        cmocka_unit_test(counts_have_any_number_of_digits),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
