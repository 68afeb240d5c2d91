/* What each null model keeps, and that its graphs are equally likely. */
#include <math.h>
#include <string.h>

#include "engine/null/link_set.h"
#include "engine/pattern/pattern.h"
#include "tests/engine/null/null_graph_fixture.h"

typedef struct {
    null_kind kind;
    bool directed;
    uint32_t second_side; /* 0 for no sides. */
} promise;

/* A hash of all that the model promises to keep. */
static uint64_t kept_by(promise model, const test_graph *graph)
{
    uint64_t kept = 0;
    for (uint32_t u = 0; u < graph->size; u++) {
        for (uint32_t v = 0; v < graph->size; v++) {
            uint64_t arcs =
                model.directed ? has_arc(graph, u, v) + 2U * has_arc(graph, v, u) : has_edge(graph, u, v);
            uint64_t side = model.kind != NULL_DEGREES && v < model.second_side;
            uint64_t label = model.kind == NULL_LABELS ? graph->labels[v] : 0;
            uint64_t neighbour = (uint64_t)u << 32 | label << 3 | side << 2 | arcs;
            kept += model.kind == NULL_EDGES ? arcs & 1U : (arcs != 0) * mix_bits(neighbour);
        }
    }
    return kept;
}

static void draw_promised(gmine_context *context, promise model, drawn_graphs all, uint64_t samples)
{
    gmine_graph *built = load_test_graph(context, all.original, true);
    built->ids.second_side = model.second_side;
    all.built = built;
    all.directed = model.directed;
    draw_graphs(all, model.kind, (sample_range){1, 0, samples});
    graph_free(built);
}

typedef struct {
    promise model;
    const test_graph *original;
} kept_check;

static void expect_kept_and_moved(void *state, const test_graph *drawn)
{
    const kept_check *check = state;
    assert_int_equal(kept_by(check->model, drawn), kept_by(check->model, check->original));
    uint64_t edges = 0;
    uint64_t unmoved = 0;
    for (uint32_t cell = 0; cell < drawn->size * drawn->size; cell++) {
        edges += drawn->arcs[cell];
        unmoved += drawn->arcs[cell] && has_edge(check->original, cell / drawn->size, cell % drawn->size);
    }
    assert_true(unmoved < edges / 2);
}

static void every_model_keeps_its_promise(void **state)
{
    enum { VERTICES = 150, SECOND_SIDE = 60 };
    for (unsigned variant = 0; variant < 16; variant++) {
        promise model = {NULL_DEGREES + variant / 4, variant & 1U, variant & 2U ? SECOND_SIDE : 0};
        test_graph graph = skewed_graph(VERTICES, 70, variant);
        model.second_side = model.kind == NULL_BIPARTITE ? SECOND_SIDE : model.second_side;
        add_random_labels(&graph, 3, variant);
        for (uint32_t cell = 0; model.second_side && cell < VERTICES * VERTICES; cell++) {
            graph.arcs[cell] &= (cell / VERTICES < SECOND_SIDE) != (cell % VERTICES < SECOND_SIDE);
        }
        draw_promised(context_of(state), model,
                      (drawn_graphs){.original = &graph,
                                     .take = expect_kept_and_moved,
                                     .state = &(kept_check){model, &graph}},
                      3);
        test_graph_free(&graph);
    }
}

static void add_to_hash(void *state, const test_graph *drawn)
{
    uint64_t *hash = state;
    for (uint32_t cell = 0; cell < drawn->size * drawn->size; cell++) {
        *hash = drawn->arcs[cell] ? mix_bits(*hash + cell) : *hash;
    }
}

/* The last graph is large enough for a GPU to take 64 steps at once. */
static void samples_are_those_of_one_thread(void **state)
{
    gmine_context *plain = context_create();
    plain->settings = (context_settings){.device = DEVICE_CPU, .threads = 1};
    for (unsigned variant = 0; variant < 7; variant++) {
        promise model = {(null_kind[]){NULL_DEGREES, NULL_LABELS, NULL_EDGES, NULL_DEGREES}[variant / 2],
                         variant % 2 == 0, 0};
        test_graph graph = variant < 6 ? random_graph(40, 0.3, variant) : random_graph(600, 0.1, variant);
        uint64_t hashes[2] = {0};
        add_random_labels(&graph, 2, variant);
        for (unsigned i = 0; i < 2; i++) {
            draw_promised(i ? plain : context_of(state), model,
                          (drawn_graphs){.original = &graph, .take = add_to_hash, .state = &hashes[i]}, 3);
        }
        assert_int_equal(hashes[0], hashes[1]);
        test_graph_free(&graph);
    }
    context_free(plain);
}

enum { MOST_GRAPHS = 256, DRAWS_EACH = 40 };

/* Every graph that keeps the promise, by its cells, and how often each was drawn. */
typedef struct {
    uint64_t graphs[MOST_GRAPHS];
    unsigned draws[MOST_GRAPHS];
    unsigned count;
} ensemble;

static uint64_t cells_of(const test_graph *graph)
{
    uint64_t cells = 0;
    for (uint32_t cell = 0; cell < graph->size * graph->size; cell++) {
        cells = cells << 1 | graph->arcs[cell];
    }
    return cells;
}

/* Decides the cells from this one on, with so many edges or arcs left to place. */
static void enumerate(promise model, uint64_t kept, test_graph *graph, uint32_t cell, unsigned left,
                      ensemble *all)
{
    if (!left && kept_by(model, graph) == kept) {
        assert_true(all->count < MOST_GRAPHS);
        all->graphs[all->count++ % MOST_GRAPHS] = cells_of(graph);
    }
    for (; left && cell < graph->size * graph->size; cell++) {
        uint32_t u = cell / graph->size;
        uint32_t v = cell % graph->size;
        uint8_t *reverse = &graph->arcs[model.directed ? cell : v * graph->size + u];
        if (model.directed ? u != v : u < v) {
            graph->arcs[cell] = *reverse = 1;
            enumerate(model, kept, graph, cell + 1, left - 1, all);
            graph->arcs[cell] = *reverse = 0;
        }
    }
}

static void count_draw(void *state, const test_graph *drawn)
{
    ensemble *all = state;
    unsigned index = 0;
    for (uint64_t cells = cells_of(drawn); index < all->count && all->graphs[index] != cells;) {
        index++;
    }
    assert_true(index < all->count);
    all->draws[index]++;
}

/* Its 99.9th percentile, after Wilson and Hilferty. */
static double critical_chi_squared(double degrees)
{
    double variance = 2 / (9 * degrees);
    return degrees * pow(1 - variance + 3.09 * sqrt(variance), 3);
}

static void every_model_is_uniform(void **state)
{
    static const struct {
        promise model;
        const char *arcs, *labels; /* A digit for each vertex. */
        unsigned graphs, reached;
    } cases[] = {
        /* 60 hexagons and 10 pairs of triangles. */
        {{NULL_DEGREES, false, 0}, "01 12 23 34 45 50", "000000", 70, 70},
        {{NULL_DEGREES, false, 0}, "01 02 03 04 12 15 34", "000000", 13, 13},
        /* No swap of two arcs joins any of these pentagons, or the two triangles. */
        {{NULL_DEGREES, true, 0}, "01 12 23 34 40", "00000", 24, 24},
        {{NULL_DEGREES, true, 0}, "01 12 20", "000", 2, 2},
        {{NULL_DEGREES, true, 0}, "01 10 23 32 04 12", "00000", 4, 4},
        {{NULL_DEGREES, true, 0}, "01 10 23 32 02 13", "0000", 4, 4},
        {{NULL_BIPARTITE, false, 3}, "03 31 14 42 25 50", "000000", 6, 6},
        {{NULL_BIPARTITE, true, 3}, "03 14 25 40", "000000", 4, 4},
        /* No move may make a mutual link, which here cuts half of the graphs off. */
        {{NULL_BIPARTITE, true, 3}, "03 14 25 40 51", "000000", 6, 3},
        {{NULL_LABELS, false, 0}, "01 23 04 15 24 35 45", "000011", 18, 18},
        {{NULL_LABELS, true, 0}, "01 12 20 03 14", "00011", 4, 4},
        {{NULL_LABELS, false, 3}, "03 14 25 04 15 23", "001000", 2, 2},
        {{NULL_EDGES, false, 0}, "01 02 03", "00000", 120, 120},
        {{NULL_EDGES, false, 0}, "01 02 03 12 13", "0000", 6, 6},
        {{NULL_EDGES, true, 0}, "01 10 12", "000", 20, 20},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        uint32_t size = (uint32_t)strlen(cases[i].labels);
        test_graph graph = empty_graph(size);
        test_graph tried = empty_graph(size);
        uint64_t arcs = pattern_from_digits(cases[i].arcs, true).arcs;
        graph.label_count = 2;
        for (uint32_t vertex = 0; vertex < size; vertex++) {
            graph.labels[vertex] = tried.labels[vertex] = cases[i].labels[vertex] == '1';
        }
        for (uint64_t left = arcs; left; left &= left - 1) {
            add_arc(&graph, lowest_one(left) / 8, lowest_one(left) % 8);
        }
        ensemble all = {0};
        enumerate(cases[i].model, kept_by(cases[i].model, &graph), &tried, 0, count_ones(arcs), &all);
        unsigned samples = DRAWS_EACH * all.count;
        draw_promised(context_of(state), cases[i].model,
                      (drawn_graphs){.original = &graph, .take = count_draw, .state = &all}, samples);
        unsigned reached = 0;
        double squares = 0;
        for (unsigned j = 0; j < all.count; j++) {
            reached += all.draws[j] > 0;
            squares += pow(all.draws[j], 2);
        }
        assert_int_equal(all.count, cases[i].graphs);
        assert_int_equal(reached, cases[i].reached);
        assert_true(squares * reached / samples - samples < critical_chi_squared(reached - 1));
        test_graph_free(&graph);
        test_graph_free(&tried);
    }
}

static void keep_message(void *user, gmine_severity severity, const char *message)
{
    assert_int_equal(severity, GMINE_WARNING);
    (void)snprintf(user, MESSAGE_SIZE, "%s", message);
}

static void ignore_graph(void *state, const test_graph *drawn)
{
    (void)state, (void)drawn;
}

static void a_chain_that_hardly_moves_gets_a_warning(void **state)
{
    static const double densities[] = {0.2, 0.5, 0.95, 1};
    for (size_t i = 0; i < ARRAY_LENGTH(densities); i++) {
        char message[MESSAGE_SIZE] = "";
        test_graph graph = random_graph(40, densities[i], 1);
        gmine_context_on_message(context_of(state), keep_message, message);
        draw_promised(context_of(state), (promise){.kind = NULL_DEGREES},
                      (drawn_graphs){.original = &graph, .take = ignore_graph}, 2);
        assert_int_equal(strstr(message, "hardly differ") != NULL, densities[i] > 0.9);
        test_graph_free(&graph);
    }
}

/* All links here have the last bucket as their home, and most are replaced. */
static void expect_crowded_links_found(void **state, uint32_t most_place_mask)
{
    enum { LINKS = 300, ROUNDS = 3 };
    uint64_t *words = NULL;
    packed_edge crowd[LINKS * ROUNDS];
    expect_ok(context_of(state), HOST_ALLOCATE(context_of(state), words, link_set_words(LINKS)));
    link_set set = link_set_in(words, LINKS, false);
    set.place_mask &= most_place_mask;
    for (uint32_t i = 0, end = 1; i < ARRAY_LENGTH(crowd); end++) {
        crowd[i] = edge_pack(0, end);
        i += key_of_link(&set, crowd[i]).bucket == set.bucket_count - 1;
    }
    for (uint32_t i = 0; i < ARRAY_LENGTH(crowd); i++) {
        put_link(&set, i % LINKS, crowd[i], key_of_link(&set, crowd[i]));
        for (uint32_t j = i % 7; j < ARRAY_LENGTH(crowd); j += 7) {
            assert_int_equal(place_of_link(&set, key_of_link(&set, edge_swap_ends(crowd[j]))),
                             j <= i && j + LINKS > i ? j % LINKS : NO_PLACE);
        }
    }
    host_free(words);
}

static void crowded_links_are_found(void **state)
{
    expect_crowded_links_found(state, UINT32_MAX);
}

static void places_may_have_more_bits_than_entries(void **state)
{
    expect_crowded_links_found(state, 31);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_model_keeps_its_promise),
        cmocka_unit_test(samples_are_those_of_one_thread),
        cmocka_unit_test(every_model_is_uniform),
        cmocka_unit_test(a_chain_that_hardly_moves_gets_a_warning),
        cmocka_unit_test(crowded_links_are_found),
        cmocka_unit_test(places_may_have_more_bits_than_entries),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
