/* Temporal patterns against a brute force that tries every rising sequence of rows. */
#include <string.h>

#include "engine/jobs/temporal/temporal_job.h"
#include "engine/pattern/query.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/faults.h"
#include "tests/support/setups.h"
#include "tests/support/test_graph.h"

enum { MOST_VERTICES = 12 };

typedef struct {
    uint32_t ends[2], label;
    signed128 time;
} test_event;

typedef struct {
    test_event *events;
    uint32_t count, vertices;
    gmine_graph *built;
} test_stream;

static uint32_t label_of_vertex(uint32_t slot)
{
    return slot % 3 == 0;
}

static gmine_status load_events(gmine_context *context, test_stream *stream)
{
    edge_list edges = {.slot_count = stream->vertices,
                       .every_slot_is_a_vertex = true,
                       .times = TIMES_AS_NUMBERS,
                       .label_count = 2,
                       .edge_label_count = 2};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(context, edges.blocks, 1));
    edges.block_count = 1;
    edge_block *block = edges.blocks;
    TRY(HOST_ALLOCATE(context, block->rows, stream->count));
    TRY(HOST_ALLOCATE(context, block->labels, stream->count));
    TRY(HOST_ALLOCATE(context, block->times, stream->count));
    TRY(HOST_ALLOCATE(context, edges.labels, stream->vertices));
    for (uint32_t slot = 0; slot < stream->vertices; slot++) {
        edges.labels[slot] = label_of_vertex(slot);
    }
    /* Threads leave rows out of their order too. */
    for (uint32_t row = stream->count; row--; block->count++) {
        const test_event *event = &stream->events[row];
        block->rows[block->count] = edge_pack(event->ends[0], event->ends[1]);
        block->labels[block->count] = event->label;
        block->times[block->count] = (row_time){event->time, row, 0, TIMES_AS_NUMBERS};
    }
    return graph_create(context, &edges, false, &stream->built);
done:
    edge_list_free(&edges);
    return status;
}

/* With loops, repeats, ties and negative times, in no order. Low vertices are hubs. */
static test_stream random_stream(uint32_t count, uint32_t vertices, uint32_t moments, signed128 unit,
                                 uint64_t seed)
{
    test_stream stream = {must_allocate(count, sizeof *stream.events), count, vertices, NULL};
    for (test_event *event = stream.events; event < stream.events + count; event++) {
        unsigned hub = random_below(&seed, 2);
        event->ends[hub] = random_below(&seed, 1 + random_below(&seed, vertices));
        event->ends[!hub] = random_below(&seed, vertices);
        event->label = random_below(&seed, 4) == 0;
        event->time = unit * ((signed128)random_below(&seed, moments) - moments / 2);
    }
    return stream;
}

static void free_stream(test_stream *stream)
{
    graph_free(stream->built);
    free(stream->events);
}

typedef struct {
    const test_stream *stream;
    const temporal_request *request;
    uint32_t rows[MAX_PATTERN_EVENTS];
    uint64_t total, digest, by_role[MOST_VERTICES][MAX_EVENT_ROLES];
} brute_force;

static bool label_fits(const temporal_request *request, uint32_t wanted, uint32_t label)
{
    return !request->labels.are_given || wanted == ANY_LABEL || wanted == label;
}

static bool rows_fit(const brute_force *b, unsigned count)
{
    const temporal_request *request = b->request;
    const test_event *first = &b->stream->events[b->rows[0]];
    const test_event *last = &b->stream->events[b->rows[count - 1]];
    if (count > 1) {
        signed128 before = b->stream->events[b->rows[count - 2]].time;
        bool follows_by_row = request->rules.ties_by_row && b->rows[count - 2] < b->rows[count - 1];
        if (last->time < before + !follows_by_row ||
            (count128)(last->time - first->time) > request->rules.span) {
            return false;
        }
    }
    bool fits = label_fits(request, request->labels.of_arcs[count - 1], last->label);
    for (unsigned own = 0; own < 2; own++) {
        role_arc arc = request->pattern.arcs[count - 1];
        unsigned role = own ? arc.to : arc.from;
        fits &= label_fits(request, request->labels.of_roles[role], label_of_vertex(last->ends[own]));
        for (unsigned end = 0; end < 2 * count; end++) {
            role_arc other = request->pattern.arcs[end / 2];
            fits &= (role == (end % 2 ? other.to : other.from)) ==
                    (last->ends[own] == b->stream->events[b->rows[end / 2]].ends[end % 2]);
        }
    }
    return fits;
}

static uint64_t with_event(uint64_t digest, uint32_t source, uint32_t target, signed128 time)
{
    return mix_bits(mix_bits(digest + edge_pack(source, target)) + (uint64_t)time + (uint64_t)(time >> 64));
}

static void try_rows(brute_force *b, unsigned placed)
{
    const event_pattern *pattern = &b->request->pattern;
    if (placed == pattern->event_count) {
        uint32_t vertices[MAX_EVENT_ROLES] = {0};
        uint64_t digest = 0;
        for (unsigned arc = 0; arc < placed; arc++) {
            const test_event *event = &b->stream->events[b->rows[arc]];
            vertices[pattern->arcs[arc].from] = event->ends[0];
            vertices[pattern->arcs[arc].to] = event->ends[1];
            digest = with_event(digest, event->ends[0], event->ends[1], event->time);
        }
        for (unsigned role = 0; role < pattern->role_count; role++) {
            b->by_role[vertices[role]][role]++;
        }
        b->total++;
        b->digest += digest;
        return;
    }
    for (b->rows[placed] = 0; b->rows[placed] < b->stream->count; b->rows[placed]++) {
        if (rows_fit(b, placed + 1)) {
            try_rows(b, placed + 1);
        }
    }
}

static brute_force count_by_brute_force(const test_stream *stream, const temporal_request *request)
{
    brute_force b = {.stream = stream, .request = request};
    try_rows(&b, 0);
    return b;
}

static count128 count_at(const row_counts *counts, uint64_t row, uint32_t column)
{
    const mp_limb_t *limbs = row_count_at(counts, row, column);
    return (count128)(counts->limbs_each > 1 ? limbs[1] : 0) << 64 | limbs[0];
}

static row_counts counted(const test_stream *stream, temporal_request request, bool by_vertex,
                          mining_strategy strategy)
{
    gmine_context *context = stream->built->context;
    running_job job;
    row_counts counts;
    request.by_vertex = by_vertex;
    expect_ok(context, job_begin(stream->built, whole_work(context), no_time, &job));
    expect_ok(context, count_temporal(&job, &request, strategy, &counts));
    return counts;
}

static void expect_motifs(const test_stream *stream, time_rules rules)
{
    temporal_request request = {.rules = rules};
    row_counts totals = counted(stream, request, false, STRATEGY_FORMULA);
    row_counts by_vertex = counted(stream, request, true, STRATEGY_FORMULA);
    for (unsigned motif = 0; motif < MOTIF_COUNT; motif++) {
        request.pattern = pattern_of_motif(motif);
        brute_force expected = count_by_brute_force(stream, &request);
        expect_count("a total", count_at(&totals, 0, motif), expected.total);
        for (uint32_t vertex = 0; vertex < stream->vertices; vertex++) {
            const uint64_t *roles = expected.by_role[stream->built->slots[vertex]];
            expect_count("a vertex", count_at(&by_vertex, vertex, motif), roles[0] + roles[1] + roles[2]);
        }
    }
    row_counts_free(&totals);
    row_counts_free(&by_vertex);
}

static void motifs_agree_with_brute_force(void **state)
{
    static const struct {
        uint32_t events, vertices, moments, span, shift;
    } cases[] = {{0, 3, 1, 0, 0},      {150, 6, 12, 0, 0},   {200, 12, 90, 9, 0}, {90, 4, 30, 100, 0},
                 {200, 7, 500, 40, 0}, {260, 3, 200, 90, 0}, {120, 5, 40, 7, 70}};
    for (unsigned i = 0; i < ARRAY_LENGTH(cases); i++) {
        test_stream stream = random_stream(cases[i].events, cases[i].vertices, cases[i].moments,
                                           (signed128)1 << cases[i].shift, i);
        expect_ok(context_of(state), load_events(context_of(state), &stream));
        for (unsigned by_row = 0; by_row < 2; by_row++) {
            expect_motifs(&stream, (time_rules){(count128)cases[i].span << cases[i].shift, by_row});
        }
        free_stream(&stream);
    }
}

typedef struct {
    const gmine_graph *graph;
    unsigned width;
    uint64_t rows, digest;
} listing;

static gmine_status digest_rows(void *state, uint64_t first, const uint32_t *rows, uint64_t row_count)
{
    listing *listed = state;
    const event_table *events = &listed->graph->events;
    for (; row_count--; listed->rows++) {
        uint64_t digest = 0;
        for (unsigned arc = 0; arc < listed->width; arc++, rows++) {
            packed_edge ends = events->ends[first + *rows];
            digest = with_event(digest, listed->graph->slots[edge_first(ends)],
                                listed->graph->slots[edge_second(ends)],
                                events->origin + (signed128)ticks_of(&events->ticks, first + *rows));
        }
        listed->digest += digest;
    }
    return GMINE_OK;
}

static gmine_status list(const gmine_graph *graph, const temporal_request *request, uint64_t limit,
                         listing *listed)
{
    running_job job;
    *listed = (listing){.graph = graph, .width = request->pattern.event_count};
    RETURN_IF_FAILED(job_begin(graph, whole_work(graph->context), no_time, &job));
    return list_temporal(&job, request, (instance_consumer){digest_rows, listed, limit});
}

/* Returns the total. */
static uint64_t expect_instances(const test_stream *stream, temporal_request request)
{
    gmine_context *context = stream->built->context;
    brute_force expected = count_by_brute_force(stream, &request);
    row_counts total = counted(stream, request, false, STRATEGY_PLAN);
    row_counts by_vertex = counted(stream, request, true, STRATEGY_PLAN);
    expect_count("the total", count_at(&total, 0, 0), expected.total);
    for (uint32_t cell = 0; cell < stream->vertices * by_vertex.columns; cell++) {
        uint32_t vertex = cell / by_vertex.columns;
        expect_count("a role", count_at(&by_vertex, vertex, cell % by_vertex.columns),
                     expected.by_role[stream->built->slots[vertex]][cell % by_vertex.columns]);
    }
    row_counts_free(&total);
    row_counts_free(&by_vertex);
    listing listed;
    expect_ok(context, list(stream->built, &request, 0, &listed));
    assert_true(listed.rows == expected.total && listed.digest == expected.digest);
    expect_ok(context, list(stream->built, &request, 7, &listed));
    assert_int_equal(listed.rows, min_u64(7, expected.total));
    return expected.total;
}

static event_pattern pattern_of_digits(const char *digits)
{
    event_pattern pattern = {0};
    for (size_t i = 0; i < strlen(digits); i += 3) {
        role_arc arc = arc_between((unsigned)(digits[i] - '0'), (unsigned)(digits[i + 1] - '0'));
        pattern.arcs[pattern.event_count++] = arc;
        pattern.role_count = (uint8_t)max_u32(pattern.role_count, max_u32(arc.from, arc.to) + 1);
    }
    return pattern;
}

static void instances_agree_with_brute_force(void **state)
{
    static const char *const shapes[] = {
        "01",          "01 10",       "01 21",          "01 12 20",       "01 23 12",
        "01 12 23 30", "01 02 03 40", "01 12 23 34 40", "01 01 23 10 31", "01 12 20 03 32"};
    test_stream stream = random_stream(170, 7, 60, 1, 11);
    expect_ok(context_of(state), load_events(context_of(state), &stream));
    for (unsigned i = 0; i < ARRAY_LENGTH(shapes); i++) {
        temporal_request request = {{.span = 17, .ties_by_row = i % 2},
                                    .pattern = pattern_of_digits(shapes[i])};
        assert_true(expect_instances(&stream, request) > 0);
        memset(&request.labels.of_roles, 0xff, sizeof request.labels.of_roles);
        memset(&request.labels.of_arcs, 0xff, sizeof request.labels.of_arcs);
        request.labels.are_given = true;
        request.labels.of_roles[i % request.pattern.role_count] = i / 2 % 2;
        request.labels.of_arcs[i % request.pattern.event_count] = i % 3 == 0;
        request.rules = (time_rules){i == 1 ? 0 : 20, true};
        (void)expect_instances(&stream, request);
    }
    free_stream(&stream);
}

static void the_longest_cycle(void **state)
{
    test_stream stream = random_stream(70, MAX_PATTERN_EVENTS, 70, 1, 5);
    for (uint32_t row = 0; row < 25; row++) {
        stream.events[row] = (test_event){{row % MAX_PATTERN_EVENTS, (row + 1) % MAX_PATTERN_EVENTS}, 0, row};
    }
    expect_ok(context_of(state), load_events(context_of(state), &stream));
    temporal_request request = {{.span = 100}, .pattern = pattern_of_digits("01 12 23 34 45 56 67 78 89 90")};
    assert_true(expect_instances(&stream, request) > 15);
    free_stream(&stream);
}

/* They go round the first `arcs` arcs of a cycle, one at each moment. */
static test_stream repeated_stream(gmine_context *context, uint32_t count, uint32_t arcs)
{
    test_stream stream = {must_allocate(count, sizeof *stream.events), count, 3, NULL};
    for (uint32_t row = 0; row < count; row++) {
        stream.events[row] = (test_event){{row % arcs, (row % arcs + 1) % 3}, 0, row};
    }
    expect_ok(context, load_events(context, &stream));
    return stream;
}

static void one_task_may_list_many_rows(void **state)
{
    enum { EVENTS = 170 };
    test_stream stream = repeated_stream(context_of(state), EVENTS, 1);
    temporal_request request = {{.span = EVENTS}, .pattern = pattern_of_digits("01 01 01 01")};
    listing listed;
    expect_ok(context_of(state), list(stream.built, &request, 100000, &listed));
    assert_int_equal(listed.rows, 100000);
    free_stream(&stream);

    stream = repeated_stream(context_of(state), 24, 1);
    request.pattern = pattern_of_digits("01 01 01 01 01 01 01 01");
    assert_int_equal(expect_instances(&stream, request), count_choose(24, 8));
    free_stream(&stream);
}

static void a_million_events_give_binomials(void **state)
{
    enum { ON_ONE_PAIR = 1000000, ROUNDS = 30000 };
    if (context_of(state)->settings.device_budget || context_of(state)->forced_parts) {
        skip(); /* All lie within one span, so they cannot be cut. */
    }
    temporal_request request = {.rules.span = ON_ONE_PAIR};
    for (uint32_t arcs = 1; arcs <= 3; arcs += 2) {
        test_stream stream = repeated_stream(context_of(state), arcs == 1 ? ON_ONE_PAIR : 3 * ROUNDS, arcs);
        row_counts totals = counted(&stream, request, false, STRATEGY_FORMULA);
        count128 sum = 0;
        for (unsigned motif = 0; motif < MOTIF_COUNT; motif++) {
            sum += count_at(&totals, 0, motif);
        }
        expect_count("all triples", sum, count_choose(stream.count, 3));
        role_arc first = arc_between(0, 1);
        expect_count("repeats", count_at(&totals, 0, motif_of(first, first, first)),
                     arcs * count_choose(stream.count / arcs, 3));
        expect_count("cycles", count_at(&totals, 0, motif_of(first, arc_between(1, 2), arc_between(2, 0))),
                     arcs == 1 ? 0 : count_choose(ROUNDS + 2, 3) + 2 * count_choose(ROUNDS + 1, 3));
        row_counts_free(&totals);
        free_stream(&stream);
    }
}

static gmine_status load_count_and_list(const gmine_graph *graph, count128 *digest)
{
    test_stream stream = random_stream(60, 5, 40, 1, 3);
    temporal_request request = {.rules.span = 9, .by_vertex = true};
    row_counts counts = {0};
    running_job job;
    listing listed;
    gmine_status status = GMINE_OK;
    TRY(load_events(graph->context, &stream));
    TRY(job_begin(stream.built, whole_work(graph->context), no_time, &job));
    TRY(count_temporal(&job, &request, STRATEGY_FORMULA, &counts));
    request.pattern = pattern_of_digits("01 10");
    request.labels = (event_labels){true, {ANY_LABEL, ANY_LABEL}, {0}};
    TRY(list(stream.built, &request, 0, &listed));
    *digest = count_at(&counts, 4, 0) << 64 | listed.digest;
done:
    row_counts_free(&counts);
    free_stream(&stream);
    return status;
}

static void survives_faults(void **state)
{
    expect_to_survive_faults(context_of(state), load_count_and_list);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(motifs_agree_with_brute_force),
        cmocka_unit_test(instances_agree_with_brute_force),
        cmocka_unit_test(the_longest_cycle),
        cmocka_unit_test(one_task_may_list_many_rows),
        cmocka_unit_test(a_million_events_give_binomials),
        cmocka_unit_test(survives_faults),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
