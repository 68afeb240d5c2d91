/* The public expansion API: rules, edge steps, filters and listing. */
#include <string.h>

#include "engine/pattern/catalogue.h"
#include "gmine/device.h"
#include "tests/support/brute_force.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"

typedef struct {
    gmine_context *context;
    test_graph matrix;
    gmine_graph *graph;
    gmine_expansion *expansion;
} fixture;

static fixture start(void **state, uint32_t vertices, double density, uint64_t seed,
                     const char *const *options)
{
    fixture f = {.context = context_of(state), .matrix = random_graph(vertices, density, seed)};
    add_random_labels(&f.matrix, 2, seed);
    f.graph = load_test_graph(f.context, &f.matrix, true);
    expect_ok(f.context, gmine_expansion_create(f.graph, options, &f.expansion));
    return f;
}

static void finish(fixture *f)
{
    gmine_expansion_free(f->expansion);
    gmine_graph_free(f->graph);
    test_graph_free(&f->matrix);
}

static uint64_t count_of(const fixture *f)
{
    uint64_t count = 0;
    expect_ok(f->context, gmine_expansion_count(f->expansion, &count));
    return count;
}

static bool rule_allows(const fixture *f, const gmine_rule *rule, const uint32_t *ranks, unsigned size)
{
    const uint32_t *ids = f->graph->slots;
    uint32_t added = ids[ranks[size]];
    bool connected = !size;
    bool allowed = !rule->label || f->matrix.labels[added] == (uint32_t)(*rule->label - '0');
    for (unsigned i = 0; i < size; i++) {
        uint32_t other = ids[ranks[i]];
        bool joined = has_edge(&f->matrix, other, added);
        unsigned broken = (joined ? rule->not_adjacent : rule->adjacent) |
                          (ranks[size] > ranks[i] ? rule->below : rule->above) |
                          (has_arc(&f->matrix, other, added) ? 0 : rule->arc_from) |
                          (has_arc(&f->matrix, added, other) ? 0 : rule->arc_to);
        allowed &= other != added && !(broken >> i & 1U);
        connected |= joined;
    }
    return allowed && connected;
}

static uint64_t sequences(const fixture *f, const gmine_rule *rules, unsigned count, uint32_t *ranks,
                          unsigned size)
{
    uint64_t found = size == count;
    for (uint32_t vertex = 0; size < count && vertex < f->matrix.size; vertex++) {
        ranks[size] = vertex;
        found += rule_allows(f, &rules[size], ranks, size) ? sequences(f, rules, count, ranks, size + 1) : 0;
    }
    return found;
}

static gmine_rule random_rule(uint64_t *random, unsigned size)
{
    gmine_rule rule = {.label = random_below(random, 6) ? NULL : "1"};
    for (unsigned i = 0; i < size; i++) {
        unsigned *demands[] = {&rule.adjacent, &rule.arc_from, &rule.arc_to,
                               i ? &rule.not_adjacent : &rule.adjacent};
        unsigned *orders[] = {&rule.above, &rule.below};
        *demands[random_below(random, 4)] |= random_chance(random, 1.0 / size) ? 1U << i : 0;
        *orders[random_below(random, 2)] |= random_chance(random, 0.5 / size) ? 1U << i : 0;
    }
    return rule;
}

static void random_rules_agree_with_trying_every_sequence(void **state)
{
    unsigned with_embeddings = 0;
    for (uint64_t seed = 0; seed < 32; seed++) {
        unsigned size = 1 + seed % MAX_PATTERN_SIZE;
        fixture f = start(state, 11, 0.6, seed, OPTIONS("directed"));
        gmine_rule rules[MAX_PATTERN_SIZE];
        uint64_t random = seed;
        for (unsigned i = 0; i < size; i++) {
            rules[i] = random_rule(&random, i);
            expect_ok(f.context, gmine_expansion_add_vertex(f.expansion, &rules[i]));
        }
        uint32_t ranks[MAX_PATTERN_SIZE];
        uint64_t expected = sequences(&f, rules, size, ranks, 0);
        assert_int_equal(count_of(&f), expected);
        with_embeddings += expected > 0;
        finish(&f);
    }
    assert_true(with_embeddings >= 28);
}

static uint64_t count_in_table(const gmine_table *table, const pattern_id *pattern)
{
    char edges[PATTERN_TEXT_SIZE];
    char scratch[GMINE_SCRATCH_SIZE];
    pattern_text(pattern, false, edges);
    uint64_t sum = 0;
    for (size_t row = 0; row < gmine_table_row_count(table); row++) {
        uint64_t count = 0;
        assert_int_equal(gmine_table_u64(table, row, 3, &count), GMINE_OK);
        sum += strcmp(gmine_table_text(table, row, 2, scratch), edges) ? 0 : count;
    }
    return sum;
}

static void edge_steps_reach_each_subgraph_once(void **state)
{
    fixture f = start(state, 9, 0.5, 1, OPTIONS("labels"));
    pattern_tally patterns = {0};
    for (unsigned size = 2; size <= MAX_PATTERN_SIZE; size++) {
        expect_ok(f.context, catalogue_add(f.context, size, false, &patterns));
    }
    /* With 8 edges, the trees of 9 vertices must be left out. */
    for (unsigned edges = 1; edges <= 8; edges++) {
        gmine_table *table = NULL;
        expect_ok(f.context, gmine_expansion_add_edge(f.expansion));
        expect_ok(f.context, gmine_expansion_aggregate(f.expansion, &table));
        uint64_t total = 0;
        for (const pattern_count *row = patterns.rows; row < patterns.rows + patterns.row_count; row++) {
            if (count_ones(row->pattern.arcs) == 2 * edges) {
                uint64_t expected = brute_force_count(&f.matrix, &row->pattern, (match_rules){0});
                assert_int_equal(count_in_table(table, &row->pattern), expected);
                total += expected;
            }
        }
        assert_int_equal(count_of(&f), total);
        gmine_table_free(table);
    }
    tally_free(&patterns);
    finish(&f);
}

static int drop_id_zero(void *user, const gmine_batch *batch)
{
    const fixture *f = user;
    for (uint64_t row = 0; row < batch->count; row++) {
        const uint32_t *ranks = batch->vertices + row * batch->width;
        for (unsigned i = 0; i < batch->width; i++) {
            char scratch[GMINE_SCRATCH_SIZE];
            uint32_t id = (uint32_t)batch->ids[ranks[i]];
            assert_int_equal(strtoul(gmine_graph_vertex_id(f->graph, ranks[i], scratch), NULL, 10), id);
            assert_int_equal(strtoul(gmine_graph_vertex_label(f->graph, ranks[i], scratch), NULL, 10),
                             f->matrix.labels[id]);
            assert_int_equal(batch->arcs[row] >> i & 1U,
                             has_arc(&f->matrix, (uint32_t)batch->ids[ranks[0]], id));
            batch->valid[row] &= id != 0;
        }
    }
    return 0;
}

typedef struct {
    bool seen[1 << 12];
    uint64_t count;
} vertex_sets;

static int record_sets(void *user, const gmine_table *rows)
{
    vertex_sets *sets = user;
    for (size_t row = 0; row < gmine_table_row_count(rows); row++, sets->count++) {
        unsigned set = 0;
        for (size_t column = 0; column < gmine_table_column_count(rows); column++) {
            char scratch[GMINE_SCRATCH_SIZE];
            set |= 1U << strtoul(gmine_table_text(rows, row, column, scratch), NULL, 10);
        }
        assert_true(count_ones(set) == 4 && !(set & 1U) && !sets->seen[set]);
        sets->seen[set] = true;
    }
    return 0;
}

static void filters_prune_and_lists_use_the_users_ids(void **state)
{
    context_of(state)->settings.batch = 33;
    fixture f = start(state, 12, 0.4, 2, OPTIONS("directed"));
    for (unsigned size = 1; size <= 4; size++) {
        expect_ok(f.context, gmine_expansion_add_vertex(f.expansion, &(gmine_rule){.canonical = 1}));
        expect_ok(f.context, size % 2 ? GMINE_OK : gmine_expansion_add_filter(f.expansion, drop_id_zero, &f));
    }
    vertex_sets sets = {0};
    expect_ok(f.context, gmine_expansion_list(f.expansion, record_sets, &sets));
    assert_int_equal(count_of(&f), sets.count);
    for (size_t v = 0; v < f.matrix.size; v++) {
        f.matrix.arcs[v] = f.matrix.arcs[v * f.matrix.size] = 0;
    }
    assert_int_equal(sets.count, brute_force_connected_sets(&f.matrix, 4));
    finish(&f);
}

static int stop_after_a_triangle(void *user, const gmine_table *rows)
{
    for (size_t row = 0; row < gmine_table_row_count(rows); row++) {
        char scratch[GMINE_SCRATCH_SIZE];
        bool is_triangle = !strcmp(gmine_table_text(rows, row, 4, scratch), "0-1,0-2,1-2");
        assert_int_equal(is_triangle, !*gmine_table_text(rows, row, 3, scratch));
        *(bool *)user |= is_triangle;
    }
    return *(bool *)user;
}

static void listed_edge_sets_carry_their_pattern(void **state)
{
    fixture f = start(state, 6, 0.9, 1, NULL);
    for (int i = 0; i < 3; i++) {
        expect_ok(f.context, gmine_expansion_add_edge(f.expansion));
    }
    bool found = false;
    assert_int_equal(gmine_expansion_list(f.expansion, stop_after_a_triangle, &found), GMINE_CANCELLED);
    assert_true(found && count_of(&f));
    finish(&f);
}

static void expect_refusal(const fixture *f, gmine_status status, const char *cause)
{
    assert_int_equal(status, GMINE_ERROR_ARGUMENT);
    if (!strstr(f->context->error, cause)) {
        fail_msg("'%s' does not mention '%s'", f->context->error, cause);
    }
}

static int refuse_batch(void *user, const gmine_batch *batch, struct CUstream_st *stream)
{
    (void)user;
    return batch->count && batch->ids && stream;
}

static void wrong_programs_are_refused_with_the_cause(void **state)
{
    fixture f = start(state, 5, 1, 1, NULL);
    gmine_expansion *e = f.expansion;
    uint64_t count = 0;
    expect_refusal(&f, gmine_expansion_count(e, &count), "no step");
    expect_refusal(&f, gmine_expansion_add_filter(e, drop_id_zero, NULL), "needs a step");
    expect_ok(f.context, gmine_expansion_add_edge(e));
    expect_refusal(&f, gmine_expansion_add_vertex(e, &(gmine_rule){.above = 4}), "position 2");
    expect_refusal(&f, gmine_expansion_add_vertex(e, &(gmine_rule){.adjacent = 2, .not_adjacent = 2}),
                   "contradicts");
    expect_refusal(&f, gmine_expansion_add_vertex(e, &(gmine_rule){.not_adjacent = 3}), "connected");
    expect_refusal(&f, gmine_expansion_add_vertex(e, &(gmine_rule){.arc_to = 1}), "directed");
    expect_ok(f.context, gmine_expansion_add_vertex(e, &(gmine_rule){.adjacent = 3, .above = 3}));
    assert_int_equal(count_of(&f), 10);
    expect_refusal(&f, gmine_expansion_add_edge(e), "cannot follow");

    expect_ok(f.context, gmine_expansion_add_device_filter(e, refuse_batch, NULL));
    assert_int_equal(gmine_expansion_count(e, &count), on_gpu(state) ? GMINE_CANCELLED : GMINE_ERROR_DEVICE);
    for (unsigned size = 3; size < MAX_PATTERN_SIZE; size++) {
        expect_ok(f.context, gmine_expansion_add_vertex(e, NULL));
    }
    expect_refusal(&f, gmine_expansion_add_vertex(e, NULL), "at most 8");
    finish(&f);
}

static int keep_all(void *user, const gmine_batch *batch)
{
    (void)user, (void)batch;
    return 0;
}

static int count_rows(void *user, const gmine_table *rows)
{
    *(count128 *)user += gmine_table_row_count(rows);
    return 0;
}

static gmine_status filtered_listing(const gmine_graph *graph, count128 *digest)
{
    gmine_expansion *expansion = NULL;
    gmine_status status = GMINE_OK;
    TRY(gmine_expansion_create(graph, NULL, &expansion));
    TRY(gmine_expansion_add_edge(expansion));
    TRY(gmine_expansion_add_filter(expansion, keep_all, NULL));
    TRY(gmine_expansion_list(expansion, count_rows, digest));
done:
    gmine_expansion_free(expansion);
    return status;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), filtered_listing);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_rules_agree_with_trying_every_sequence),
        cmocka_unit_test(edge_steps_reach_each_subgraph_once),
        cmocka_unit_test(filters_prune_and_lists_use_the_users_ids),
        cmocka_unit_test(listed_edge_sets_carry_their_pattern),
        cmocka_unit_test(wrong_programs_are_refused_with_the_cause),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
