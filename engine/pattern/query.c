#include "engine/pattern/query.h"

#include <stdlib.h>
#include <string.h>

#include "prims/decimal.h"

enum { FEW_EDGES = 32 };

void query_start(query_graph *query, bool directed)
{
    query->size = query->edge_count = 0;
    query->directed = directed;
    query->induced = false;
}

unsigned query_add_vertex(query_graph *query, uint32_t label)
{
    query->labels[query->size] = label;
    query->anchors[query->size] = NO_ANCHOR;
    return query->size++;
}

static uint64_t key_of(query_edge edge)
{
    return (uint64_t)edge.forbidden << 48 | (uint64_t)edge.from << 40 | (uint64_t)edge.to << 32 | edge.label;
}

static int compare_edges(const void *first, const void *second)
{
    uint64_t a = key_of(*(const query_edge *)first);
    uint64_t b = key_of(*(const query_edge *)second);
    return (a > b) - (a < b);
}

static query_edge with_ends_ordered(const query_graph *query, query_edge edge)
{
    return query->directed || edge.from < edge.to
               ? edge
               : (query_edge){edge.label, edge.to, edge.from, edge.forbidden};
}

/* Frequent mining sorts a few edges millions of times, for which qsort() is slow. */
static void sort_edges(query_graph *query)
{
    query_edge *edges = query->edges;
    for (uint32_t i = 0; i < query->edge_count; i++) {
        query_edge edge = with_ends_ordered(query, edges[i]);
        uint32_t place = i;
        for (; query->edge_count <= FEW_EDGES && place && key_of(edges[place - 1]) > key_of(edge); place--) {
            edges[place] = edges[place - 1];
        }
        edges[place] = edge;
    }
    if (query->edge_count > FEW_EDGES) {
        qsort(edges, query->edge_count, sizeof *edges, compare_edges);
    }
}

void query_normalise(query_graph *query)
{
    sort_edges(query);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < query->edge_count; i++) {
        query_edge edge = query->edges[i];
        bool repeats = kept && key_of(query->edges[kept - 1]) >> 32 == key_of(edge) >> 32 &&
                       (edge.label == ANY_LABEL || edge.label == query->edges[kept - 1].label);
        query->edges[kept] = edge;
        kept += !repeats && !(edge.forbidden && query->induced);
    }
    query->edge_count = kept;
}

bool query_has_edge(const query_graph *query, query_edge edge)
{
    edge = with_ends_ordered(query, edge);
    return bsearch(&edge, query->edges, query->edge_count, sizeof edge, compare_edges) != NULL;
}

void query_renumber(const query_graph *query, const uint8_t *order, query_graph *copy)
{
    uint8_t places[MAX_QUERY_SIZE];
    query_start(copy, query->directed);
    copy->induced = query->induced;
    for (unsigned v = 0; v < query->size; v++) {
        unsigned old = order ? order[v] : v;
        places[old] = (uint8_t)query_add_vertex(copy, query->labels[old]);
        copy->anchors[v] = query->anchors[old];
    }
    for (; copy->edge_count < query->edge_count; copy->edge_count++) {
        query_edge edge = query->edges[copy->edge_count];
        copy->edges[copy->edge_count] =
            (query_edge){edge.label, places[edge.from], places[edge.to], edge.forbidden};
    }
    if (order) {
        sort_edges(copy);
    }
}

int query_compare(const query_graph *a, const query_graph *b)
{
    if (a->size != b->size || a->edge_count != b->edge_count) {
        return a->size < b->size || (a->size == b->size && a->edge_count < b->edge_count) ? -1 : 1;
    }
    int order = memcmp(a->edges, b->edges, a->edge_count * sizeof *a->edges);
    order = order ? order : memcmp(a->labels, b->labels, a->size * sizeof *a->labels);
    return order ? order : memcmp(a->anchors, b->anchors, a->size * sizeof *a->anchors);
}

uint64_t query_hash(const query_graph *query)
{
    uint64_t hash = (uint64_t)query->directed << 1 | query->induced;
    for (unsigned v = 0; v < query->size; v++) {
        hash = mix_bits(hash + ((uint64_t)query->anchors[v] << 32 | query->labels[v]));
    }
    for (uint32_t i = 0; i < query->edge_count; i++) {
        hash = mix_bits(hash + key_of(query->edges[i]));
    }
    return hash;
}

void query_neighbours(const query_graph *query, role_set neighbours[MAX_QUERY_SIZE])
{
    memset(neighbours, 0, query->size * sizeof *neighbours);
    for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        neighbours[edge->from] |= edge->forbidden ? 0 : role_bit(edge->to);
        neighbours[edge->to] |= edge->forbidden ? 0 : role_bit(edge->from);
    }
}

bool query_is_connected(const query_graph *query)
{
    role_set neighbours[MAX_QUERY_SIZE];
    query_neighbours(query, neighbours);
    role_set reached = query->size != 0;
    for (role_set frontier = reached; frontier;) {
        role_set fresh = neighbours[lowest_one(frontier)] & ~reached;
        frontier = (frontier & (frontier - 1)) | fresh;
        reached |= fresh;
    }
    return reached && reached == first_roles(query->size);
}

static unsigned count_wildcards(const query_graph *query)
{
    unsigned count = 0;
    for (unsigned v = 0; v < query->size; v++) {
        count += query->labels[v] == ANY_LABEL;
    }
    return count;
}

bool query_has_labels(const query_graph *query)
{
    return count_wildcards(query) < query->size;
}

bool query_has_edge_labels(const query_graph *query)
{
    bool found = false;
    for (uint32_t i = 0; i < query->edge_count; i++) {
        found |= query->edges[i].label != ANY_LABEL;
    }
    return found;
}

bool query_is_unconstrained(const query_graph *query)
{
    bool is_free = !query_has_edge_labels(query) && (!query_has_labels(query) || !count_wildcards(query));
    for (unsigned v = 0; v < query->size; v++) {
        is_free &= query->anchors[v] == NO_ANCHOR;
    }
    for (uint32_t i = 0; i < query->edge_count; i++) {
        is_free &= !query->edges[i].forbidden;
    }
    return is_free;
}

pattern_id pattern_of_query(const query_graph *query)
{
    pattern_id pattern = {.size = query->size};
    for (unsigned v = 0; v < query->size; v++) {
        pattern.labels[v] = query->labels[v] == ANY_LABEL ? 0 : query->labels[v];
    }
    for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        uint64_t arcs = query->directed ? arc_bit(edge->from, edge->to) : edge_bits(edge->from, edge->to);
        pattern.arcs |= edge->forbidden ? 0 : arcs;
    }
    return pattern;
}

void query_of_pattern(const pattern_id *pattern, bool directed, bool labelled, query_graph *query)
{
    query_start(query, directed);
    for (unsigned from = 0; from < pattern->size; from++) {
        (void)query_add_vertex(query, labelled ? pattern->labels[from] : ANY_LABEL);
        for (unsigned to = directed ? 0 : from; to < pattern->size; to++) {
            if (pattern->arcs & arc_bit(from, to)) {
                query_add_edge(query, from, to, ANY_LABEL);
            }
        }
    }
}

void query_text(const query_graph *query, char text[QUERY_TEXT_SIZE])
{
    *text = '\0';
    for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        char digits[COUNT_TEXT_SIZE];
        text = stpcpy(text, edge > query->edges ? "," : "");
        text = stpcpy(text, number_text(edge->from, digits, sizeof digits));
        text = stpcpy(text, edge->forbidden ? "!" : "");
        *text++ = query->directed ? '>' : '-';
        text = stpcpy(text, number_text(edge->to, digits, sizeof digits));
    }
}
