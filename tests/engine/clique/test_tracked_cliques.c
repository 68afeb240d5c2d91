/* Cliques for each vertex, maximal cliques, and listing. */
#include "engine/jobs/cliques/cliques.h"
#include "tests/support/distinct_keys.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"
#include "tests/support/tables.h"
#include "tests/support/test_graph.h"

enum { SIZE_LIMIT = 40 };

typedef struct {
    const test_graph *graph;
    clique_request request;
    uint32_t members[SIZE_LIMIT];
    uint64_t by_size[SIZE_LIMIT], (*by_vertex)[SIZE_LIMIT];
    uint64_t count, digest;
} cliques;

static uint64_t key_of(const uint32_t *members, unsigned size)
{
    uint64_t key = 0;
    for (unsigned i = 0; i < size; i++) {
        key = mix_bits(key + 1 + members[i]);
    }
    return key;
}

/* `common` has every vertex that is joined to all the members. */
static void extend(cliques *all, unsigned size, const uint32_t *common, uint32_t count)
{
    if (size >= all->request.min_size && (!all->request.maximal || !count)) {
        all->count++;
        all->by_size[size]++;
        all->digest += key_of(all->members, size);
        for (unsigned i = 0; i < size; i++) {
            all->by_vertex[all->members[i]][size]++;
        }
    }
    uint32_t *next = must_allocate(count, sizeof *next);
    for (uint32_t i = 0; i < count && size < min_u32(all->request.max_size, SIZE_LIMIT - 1); i++) {
        if (!size || common[i] > all->members[size - 1]) {
            uint32_t next_count = 0;
            for (uint32_t j = 0; j < count; j++) {
                next[next_count] = common[j];
                next_count += has_edge(all->graph, common[i], common[j]);
            }
            all->members[size] = common[i];
            extend(all, size + 1, next, next_count);
        }
    }
    free(next);
}

static cliques brute_force(const test_graph *graph, clique_request request)
{
    cliques all = {
        .graph = graph, .request = request, .by_vertex = must_allocate(graph->size, sizeof *all.by_vertex)};
    uint32_t *vertices = must_allocate(graph->size, sizeof *vertices);
    for (uint32_t v = 0; v < graph->size; v++) {
        vertices[v] = v;
    }
    extend(&all, 0, vertices, graph->size);
    free(vertices);
    return all;
}

static running_job job_on(const gmine_graph *graph)
{
    running_job job;
    expect_ok(graph->context, job_begin(graph, whole_work(graph->context), no_time, &job));
    return job;
}

static void expect_by_vertex(const gmine_graph *built, const cliques *all, clique_method method)
{
    running_job job = job_on(built);
    row_counts counts;
    expect_ok(built->context, count_cliques_by_vertex(&job, all->request, &method, &counts));
    for (uint32_t vertex = 0; vertex < counts.rows; vertex++) {
        for (unsigned size = all->request.min_size; size < SIZE_LIMIT; size++) {
            uint32_t column = size - all->request.min_size;
            expect_count("at a vertex", column < counts.columns ? *row_count_at(&counts, vertex, column) : 0,
                         all->by_vertex[built->slots[vertex]][size]);
        }
    }
    assert_int_equal(counts.rows, all->graph->size);
    row_counts_free(&counts);
}

typedef struct {
    uint64_t *keys;
    uint64_t count, capacity, digest;
} listed;

static gmine_status take_clique(void *state, const uint32_t *slots, uint32_t size)
{
    listed *list = state;
    assert_true(list->count < list->capacity);
    list->digest += list->keys[list->count++] = key_of(slots, size);
    return GMINE_OK;
}

static gmine_status flush_nothing(void *state)
{
    (void)state;
    return GMINE_OK;
}

static void expect_listing(const gmine_graph *built, const cliques *all, uint64_t limit)
{
    running_job job = job_on(built);
    uint64_t rows = limit ? min_u64(limit, all->count) : all->count;
    listed list = {must_allocate(rows, sizeof(uint64_t)), 0, rows, 0};
    expect_ok(built->context,
              list_cliques(&job, all->request, &(clique_consumer){take_clique, flush_nothing, &list, limit}));
    expect_count("rows", list.count, rows);
    expect_distinct(list.keys, rows);
    assert_true(rows < all->count || list.digest == all->digest);
    free(list.keys);
}

static void expect_maximal_totals(const gmine_graph *built, const cliques *all)
{
    running_job job = job_on(built);
    big_counts counts;
    expect_ok(built->context,
              count_maximal_cliques(&job, all->request.min_size, all->request.max_size, &counts));
    for (unsigned size = 1; size < SIZE_LIMIT; size++) {
        expect_count("maximal", big_count_value(&counts, size), all->by_size[size]);
    }
    big_counts_free(&counts);
}

static void expect_brute_force(gmine_context *context, test_graph graph, unsigned min_size, unsigned max_size)
{
    gmine_graph *built = load_test_graph(context, &graph, false);
    for (unsigned maximal = 0; maximal < 2; maximal++) {
        cliques all = brute_force(&graph, (clique_request){min_size, max_size, maximal});
        for (clique_method method = maximal ? CLIQUES_BY_PIVOTING : CLIQUES_BY_BEST;
             method <= CLIQUES_BY_PIVOTING; method++) {
            expect_by_vertex(built, &all, method);
        }
        if (maximal) {
            expect_maximal_totals(built, &all);
        }
        expect_listing(built, &all, 0);
        expect_listing(built, &all, 7);
        free((void *)all.by_vertex);
    }
    graph_free(built);
    test_graph_free(&graph);
}

static void every_result_agrees_with_brute_force(void **state)
{
    static const struct {
        const char *why;
        uint32_t vertices;
        double density;
        unsigned min_size, max_size;
    } cases[] = {
        {"no vertices", 0, 0, 1, 5},
        {"no edges", 9, 0, 1, 5},
        {"lone vertices and lone edges are maximal", 40, 0.06, 1, UINT32_MAX},
        {"only edges", 20, 0.3, 2, 2},
        {"size above the vertex count", 4, 1, 5, 8},
        {"only triangles", 90, 0.6, 3, 3},
        {"every size, with pivots and pairs", 26, 0.85, 2, UINT32_MAX},
        {"the deepest listing", 24, 0.92, 11, 12},
        {"sets of a second word", 56, 0.8, 4, 5},
        {"the last four vertices in sets of two words", 84, 0.66, 6, 6},
        {"sets too wide to renumber", 100, 0.9, 4, 4},
        {"maximal cliques among many lower neighbours", 200, 0.3, 3, 9},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        expect_brute_force(context_of(state), random_graph(cases[i].vertices, cases[i].density, i),
                           cases[i].min_size, cases[i].max_size);
    }
    expect_brute_force(context_of(state), skewed_graph(600, 500, 1), 1, 12);
}

static gmine_graph *multipartite(gmine_context *context, uint32_t parts, uint32_t part_size)
{
    test_graph graph = empty_graph(parts * part_size);
    for (uint32_t u = 0; u < graph.size; u++) {
        for (uint32_t v = 0; v < u / part_size * part_size; v++) {
            add_arc(&graph, u, v);
        }
    }
    gmine_graph *built = load_test_graph(context, &graph, false);
    test_graph_free(&graph);
    return built;
}

/* The other vertices come from different other parts: C(parts - 1, k - 1) * part_size^(k - 1). */
static void counts_have_any_number_of_digits(void **state)
{
    static const uint32_t shapes[][2] = {{100, 1}, {200, 1}, {100, 2}};
    mpz_t expected;
    mpz_t sum;
    mpz_inits(expected, sum, NULL);
    for (size_t i = 0; i < ARRAY_LENGTH(shapes); i++) {
        uint32_t parts = shapes[i][0];
        gmine_graph *built = multipartite(context_of(state), parts, shapes[i][1]);
        gmine_table *table = table_of(built, "count-cliques", OPTIONS("size=all", "per=vertex"));
        assert_int_equal(gmine_table_column_count(table), parts);
        assert_string_equal(gmine_table_column_name(table, 2), "k3");
        for (uint32_t vertex = 0; vertex < built->facts.vertex_count; vertex += 9) {
            mpz_set_ui(sum, 0);
            for (unsigned size = 3; size <= parts; size++) {
                mpz_bin_uiui(expected, parts - 1, size - 1);
                mpz_mul_2exp(expected, expected, shapes[i][1] == 2 ? size - 1 : 0);
                expect_big_cell(table, vertex, size - 1, expected);
                mpz_add(sum, sum, expected);
            }
            expect_big_cell(table, vertex, 1, sum);
        }
        gmine_table_free(table);
        graph_free(built);
    }
    mpz_clears(expected, sum, NULL);
}

/* Roots of every width up to 110, through every level of the listing. */
static void listing_credits_a_complete_graph(void **state)
{
    enum { SIZE = 111 };
    gmine_graph *built = multipartite(context_of(state), SIZE, 1);
    unsigned max_size = on_gpu(state) ? 7 : 5;
    running_job job = job_on(built);
    clique_method method = CLIQUES_BY_LISTING;
    row_counts counts;
    expect_ok(built->context,
              count_cliques_by_vertex(&job, (clique_request){3, max_size, false}, &method, &counts));
    for (uint32_t cell = 0; cell < SIZE * counts.columns; cell++) {
        uint32_t column = cell % counts.columns;
        expect_count("cliques", *row_count_at(&counts, cell / counts.columns, column),
                     count_choose(SIZE - 1, column + 2));
    }
    row_counts_free(&counts);
    graph_free(built);
}

/* The graph of Moon and Moser has the most: 3^parts. On a GPU, their records fill many buffers. */
static void maximal_cliques_may_be_exponentially_many(void **state)
{
    gmine_graph *built = multipartite(context_of(state), 12, 3);
    gmine_table *totals = table_of(built, "count-cliques", OPTIONS("size=12", "maximal"));
    gmine_table *rows = table_of(built, "count-cliques", OPTIONS("size=12", "maximal", "list"));
    assert_int_equal(cell_at(totals, 0, 1), 531441);
    assert_int_equal(gmine_table_row_count(rows), 531441);
    gmine_table_free(totals);
    gmine_table_free(rows);
    graph_free(built);
}

static gmine_status each_result(const gmine_graph *graph, count128 *digest)
{
    RETURN_IF_FAILED(digest_job(graph, "count-cliques", OPTIONS("size=3-4", "per=vertex"), digest));
    RETURN_IF_FAILED(
        digest_job(graph, "count-cliques", OPTIONS("size=all", "per=vertex", "maximal"), digest));
    return digest_job(graph, "count-cliques", OPTIONS("size=2-3", "list"), digest);
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), each_result);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_result_agrees_with_brute_force),
        cmocka_unit_test(counts_have_any_number_of_digits),
        cmocka_unit_test(listing_credits_a_complete_graph),
        cmocka_unit_test(maximal_cliques_may_be_exponentially_many),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
