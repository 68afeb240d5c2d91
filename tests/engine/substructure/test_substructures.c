/* Frequent substructures against every set of edges of every graph, numbered in every way. */
#include <string.h>

#include "engine/substructure/substructures.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"
#include "tests/support/test_collection.h"

enum { MOST_VERTICES = 6, MOST_PATTERNS = 1 << 14 };

/* A cell is 1 more than the label of an arc, or on the diagonal that of a vertex; 0 for none. */
typedef struct {
    uint8_t cells[MOST_VERTICES][MOST_VERTICES];
} small_pattern;

static void keep_greatest(const small_pattern *pattern, uint8_t *order, unsigned placed,
                          small_pattern *greatest)
{
    for (unsigned i = placed; i < MOST_VERTICES; i++) {
        uint8_t next[MOST_VERTICES];
        memcpy(next, order, sizeof next);
        next[placed] = order[i];
        next[i] = order[placed];
        if (pattern->cells[order[i]][order[i]]) {
            keep_greatest(pattern, next, placed + 1, greatest);
        }
    }
    small_pattern renumbered = {0};
    for (unsigned cell = 0; cell < placed * placed; cell++) {
        renumbered.cells[cell / placed][cell % placed] =
            pattern->cells[order[cell / placed]][order[cell % placed]];
    }
    *greatest = memcmp(&renumbered, greatest, sizeof renumbered) > 0 ? renumbered : *greatest;
}

static small_pattern canonical_form(const small_pattern *pattern)
{
    small_pattern greatest = {0};
    keep_greatest(pattern, (uint8_t[]){0, 1, 2, 3, 4, 5}, 0, &greatest);
    return greatest;
}

typedef struct {
    const test_collection *all;
    substructure_request request;
    small_pattern patterns[MOST_PATTERNS];
    uint32_t holders[MOST_PATTERNS]; /* A bit for each graph. Those that were found are 0 again. */
    uint32_t count, found, most_edges;
} reference;

static uint32_t *holders_of(reference *r, const small_pattern *pattern)
{
    small_pattern canonical = canonical_form(pattern);
    uint32_t i = 0;
    while (i < r->count && memcmp(&r->patterns[i], &canonical, sizeof canonical) != 0) {
        i++;
    }
    assert_true(i < MOST_PATTERNS);
    r->count += i == r->count;
    r->patterns[i] = canonical;
    return &r->holders[i];
}

static bool is_connected(const small_pattern *pattern)
{
    unsigned present = 0;
    for (unsigned v = 0; v < MOST_VERTICES; v++) {
        present |= (unsigned)(pattern->cells[v][v] != 0) << v;
    }
    unsigned reached = present & -present;
    for (unsigned step = 0; step < MOST_VERTICES * MOST_VERTICES * MOST_VERTICES; step++) {
        unsigned u = step / MOST_VERTICES % MOST_VERTICES;
        unsigned v = step % MOST_VERTICES;
        reached |= (reached >> u & 1U && (pattern->cells[u][v] || pattern->cells[v][u]) ? 1U : 0U) << v;
    }
    return present && reached == present;
}

/* Gives each pair from this cell on one of its labels, or none. */
static void add_edge_sets(reference *r, uint32_t g, small_pattern pattern, uint32_t cell, uint64_t edges)
{
    const test_graph *graph = &r->all->members[g];
    if (cell == graph->size * graph->size) {
        if (is_connected(&pattern)) {
            *holders_of(r, &pattern) |= 1U << g;
        }
        return;
    }
    uint32_t u = cell / graph->size;
    uint32_t v = cell % graph->size;
    unsigned labels = r->request.directed
                          ? graph->arcs[cell]
                          : (u < v) * (unsigned)(graph->arcs[cell] | graph->arcs[v * graph->size + u]);
    add_edge_sets(r, g, pattern, cell + 1, edges);
    for (; labels && edges < r->request.max_edges; labels &= labels - 1) {
        pattern.cells[u][u] = (uint8_t)(1 + graph->labels[u]);
        pattern.cells[v][v] = (uint8_t)(1 + graph->labels[v]);
        pattern.cells[u][v] = (uint8_t)(1 + lowest_one(labels));
        pattern.cells[v][u] = r->request.directed ? pattern.cells[v][u] : pattern.cells[u][v];
        add_edge_sets(r, g, pattern, cell + 1, edges + 1);
    }
}

static gmine_status cross_off(void *user, const query_graph *query, uint64_t support, const uint32_t *graphs)
{
    reference *r = user;
    small_pattern pattern = {0};
    uint32_t holders = 0;
    for (unsigned v = 0; v < query->size; v++) {
        pattern.cells[v][v] = (uint8_t)(1 + query->labels[v]);
    }
    for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        pattern.cells[edge->from][edge->to] = (uint8_t)(edge->label == ANY_LABEL ? 1 : 1 + edge->label);
        pattern.cells[edge->to][edge->from] =
            query->directed ? pattern.cells[edge->to][edge->from] : pattern.cells[edge->from][edge->to];
    }
    for (uint64_t i = 0; i < support; i++) {
        holders |= 1U << graphs[i];
    }
    uint32_t *expected = holders_of(r, &pattern);
    r->found += holders == *expected && count_ones(holders) == support && support >= r->request.min_support
                    ? 1
                    : MOST_PATTERNS;
    *expected = 0;
    r->most_edges = max_u32(r->most_edges, query->edge_count);
    return GMINE_OK;
}

static gmine_status go_on(void *user)
{
    (void)user;
    return GMINE_OK;
}

static void patterns_agree_with_brute_force(void **state)
{
    static reference r;
    for (unsigned variant = 0; variant < 12; variant++) {
        bool directed = variant & 1U;
        test_collection all = random_members(9, directed ? 5 : MOST_VERTICES, directed ? 0.45 : 0.55,
                                             1 + variant / 2 % 2, variant);
        for (uint32_t g = 0; variant >= 8 && g < all.count; g++) {
            add_random_edge_labels(&all.members[g], 2, g);
        }
        load_collection(context_of(state), &all, true);
        r = (reference){&all,
                        {1 + variant % 3, variant / 4 == 0 ? UINT64_MAX : 2 + variant % 3, directed, true,
                         cross_off, go_on, &r},
                        .count = 0};
        uint32_t frequent = 0;
        for (uint32_t g = 0; g < all.count; g++) {
            add_edge_sets(&r, g, (small_pattern){0}, 0, 0);
        }
        for (uint32_t i = 0; i < r.count; i++) {
            frequent += count_ones(r.holders[i]) >= r.request.min_support;
        }
        reached_limits reached;
        expect_ok(context_of(state),
                  find_substructures(all.built, &r.request, whole_work(context_of(state)), &reached));
        assert_true(frequent > 1);
        assert_int_equal(r.found, frequent);
        assert_true(!reached.size && reached.edges == (r.most_edges == r.request.max_edges));
        test_collection_free(&all);
    }
}

static gmine_status add_to_digest(void *user, const query_graph *query, uint64_t support,
                                  const uint32_t *graphs)
{
    (void)graphs;
    count128 *digest = user;
    *digest = ((*digest >> 64) + 1) << 64 | mix_bits((uint64_t)*digest + query_hash(query) + support);
    return GMINE_OK;
}

/* Its high word is the number of patterns. */
static gmine_status digest_patterns(const gmine_graph *graph, uint64_t max_edges, count128 *digest,
                                    reached_limits *reached)
{
    return find_substructures(
        graph, &(substructure_request){1, max_edges, false, false, add_to_digest, go_on, digest},
        whole_work(graph->context), reached);
}

/* Its slots share their bits, and its longest paths pass the limit. */
static void a_long_ring_gives_paths_of_up_to_64_vertices(void **state)
{
    enum { RING = 200 };
    test_collection all = {.count = 2};
    all.members[0] = empty_graph(RING);
    all.members[1] = empty_graph(MAX_QUERY_SIZE);
    for (uint32_t v = 0; v < RING; v++) {
        add_arc(&all.members[0], v, (v + 1) % RING);
        add_arc(&all.members[1], v % MAX_QUERY_SIZE, (v + 1) % MAX_QUERY_SIZE);
    }
    load_collection(context_of(state), &all, false);
    count128 digest = 0;
    reached_limits reached;
    expect_ok(context_of(state), digest_patterns(all.built, UINT64_MAX, &digest, &reached));
    /* The last is the small ring itself. */
    assert_int_equal(digest >> 64, MAX_QUERY_SIZE - 1 + 1);
    assert_true(reached.size && !reached.edges);
    test_collection_free(&all);
}

/* Its largest pattern alone has 14! mappings. */
static void a_star_keeps_one_order_of_its_leaves(void **state)
{
    enum { LEAVES = 14 };
    test_collection all = {.count = 1};
    all.members[0] = empty_graph(LEAVES + 1);
    for (uint32_t leaf = 1; leaf <= LEAVES; leaf++) {
        add_arc(&all.members[0], 0, leaf);
    }
    load_collection(context_of(state), &all, false);
    uint64_t budget = context_of(state)->settings.host_budget;
    context_of(state)->settings.host_budget = 1 << 27;
    count128 digest = 0;
    reached_limits reached;
    expect_ok(context_of(state), digest_patterns(all.built, UINT64_MAX, &digest, &reached));
    assert_int_equal(digest >> 64, LEAVES);
    context_of(state)->settings.host_budget = budget;
    test_collection_free(&all);
}

static gmine_status stop(void *user)
{
    (void)user;
    return GMINE_CANCELLED;
}

static void a_stop_frees_the_work_that_waits(void **state)
{
    gmine_context *context = context_of(state);
    test_collection all = random_members(4, 12, 0.35, 3, 1);
    load_collection(context, &all, false);
    uint64_t held = context->host_bytes;
    count128 digest = 0;
    reached_limits reached;
    substructure_request request = {1, UINT64_MAX, false, false, add_to_digest, stop, &digest};
    assert_int_equal(find_substructures(all.built, &request, whole_work(context), &reached), GMINE_CANCELLED);
    assert_true(digest >> 64 > 0);
    assert_int_equal(context->host_bytes, held);
    test_collection_free(&all);
}

static void the_order_does_not_depend_on_the_threads(void **state)
{
    test_collection all = random_members(4, 12, 0.35, 3, 1);
    load_collection(context_of(state), &all, false);
    count128 digests[2] = {0};
    reached_limits reached;
    for (unsigned i = 0; i < 2; i++) {
        context_of(state)->settings.threads = i ? 8 : 1;
        expect_ok(context_of(state), digest_patterns(all.built, 8, &digests[i], &reached));
    }
    assert_true(digests[0] >> 64 > 10000 && digests[0] == digests[1]);
    test_collection_free(&all);
}

static gmine_status as_a_collection_of_one(const gmine_graph *graph, count128 *digest)
{
    gmine_graph collection = *graph;
    reached_limits reached;
    collection.collection =
        (graph_collection){.count = 1, .first_slots = (uint64_t[]){0, graph->facts.vertex_count}};
    return digest_patterns(&collection, 3, digest, &reached);
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), as_a_collection_of_one);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_agree_with_brute_force),
        cmocka_unit_test(a_long_ring_gives_paths_of_up_to_64_vertices),
        cmocka_unit_test(a_star_keeps_one_order_of_its_leaves),
        cmocka_unit_test(a_stop_frees_the_work_that_waits),
        cmocka_unit_test(the_order_does_not_depend_on_the_threads),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
