/* A small query's count from the census with direction or labels: each induced pattern holds so many
 * mappings.
 *
 * The labels that the query does not name become one, so the census has few rows whatever the graph's labels.
 */
#include "engine/jobs/match/running_match.h"
#include "engine/runtime/host_memory.h"
#include "engine/typed/typed_census.h"

bool has_typed_form(const match_request *request)
{
    const query_graph *query = request->query;
    bool applies =
        query->size <= MAX_TYPED_SIZE && !request->lists && !request->pinned && !query_has_edge_labels(query);
    for (unsigned v = 0; v < query->size; v++) {
        applies &= query->anchors[v] == NO_ANCHOR;
    }
    return applies;
}

/* The query's labels, each once. */
typedef struct {
    uint32_t labels[MAX_TYPED_SIZE];
    uint32_t count;
} named_labels;

/* From 1 up; 0 for any other. */
static uint32_t short_label(const named_labels *named, uint32_t label)
{
    uint32_t code = 0;
    for (uint32_t i = 0; i < named->count; i++) {
        code = named->labels[i] == label ? i + 1 : code;
    }
    return code;
}

static named_labels labels_of(const query_graph *query)
{
    named_labels named = {0};
    for (unsigned v = 0; v < min_u32(query->size, MAX_TYPED_SIZE); v++) {
        if (query->labels[v] != ANY_LABEL && !short_label(&named, query->labels[v])) {
            named.labels[named.count++] = query->labels[v];
        }
    }
    return named;
}

static pattern_packing packing_of(const query_graph *query)
{
    return packing_for(query->size, query->directed, labels_of(query).count + 1);
}

time_estimate typed_form_time(const graph_facts *facts, const query_graph *query)
{
    return typed_census_time(facts, packing_of(query));
}

/* Labels are short ones, and 0 is any. */
typedef struct {
    pattern_id required;
    uint64_t forbidden;
} small_query;

static small_query small_query_of(const query_graph *query, const named_labels *named)
{
    small_query small = {pattern_of_query(query), 0};
    for (unsigned v = 0; v < query->size; v++) {
        small.required.labels[v] = short_label(named, query->labels[v]);
    }
    for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        small.forbidden |= edge->forbidden ? arc_bit(edge->from, edge->to) : 0;
    }
    small.forbidden |= query->induced ? ~small.required.arcs : 0;
    return small;
}

/* Those that go on from the images of the first `placed` vertices. */
static unsigned mappings_into(const small_query *query, const pattern_id *pattern, uint8_t *images,
                              unsigned placed, unsigned unused)
{
    pattern_id so_far = pattern_renumbered(pattern, images, placed);
    uint64_t among_placed = 0x0101010101010101U * ((1U << placed) - 1) & (((uint64_t)1 << 8 * placed) - 1);
    if (query->required.arcs & among_placed & ~so_far.arcs || query->forbidden & so_far.arcs) {
        return 0;
    }
    unsigned count = !unused;
    for (unsigned left = unused; left && placed < MAX_TYPED_SIZE; left &= left - 1) {
        uint32_t label = query->required.labels[placed];
        images[placed] = (uint8_t)lowest_one(left);
        count += !label || label == pattern->labels[images[placed]]
                     ? mappings_into(query, pattern, images, placed + 1, unused & ~(1U << images[placed]))
                     : 0;
    }
    return count;
}

gmine_status count_by_typed_form(const running_match *match, count128 *mappings)
{
    const gmine_graph *graph = match->job.graph;
    const query_graph *query = match->request->query;
    named_labels named = labels_of(query);
    small_query small = small_query_of(query, &named);
    packed_list census = {.packing = packing_of(query)};
    uint32_t *labels = NULL;
    gmine_status status = GMINE_OK;
    *mappings = typed_census_applies(&graph->facts, census.packing) ? 0 : COUNT_OVERFLOW;
    if (*mappings) {
        return GMINE_OK;
    }
    TRY(named.count ? HOST_ALLOCATE(graph->context, labels, graph->facts.vertex_count) : GMINE_OK);
    for (uint32_t vertex = 0; labels && vertex < graph->facts.vertex_count; vertex++) {
        labels[vertex] = short_label(&named, graph->labels[vertex]);
    }
    TRY(typed_census(graph, (vertex_types){.labels = labels}, match->job.work, &census));
    for (uint64_t row = 0; row < census.row_count; row++) {
        pattern_id pattern = unpack_pattern(census.packing, census.rows[row].key);
        uint8_t images[MAX_PATTERN_SIZE] = {0};
        unsigned each = mappings_into(&small, &pattern, images, 0, all_vertices(&pattern));
        *mappings = count_add(*mappings, count_multiply(each, count_of_row(&census.rows[row])));
    }
done:
    host_free(labels);
    packed_list_free(&census);
    return status;
}
