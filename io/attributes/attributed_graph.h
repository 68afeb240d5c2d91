/* What GraphML, GEXF, GML and Pajek have in common: vertices and edges that come one by one, with named
 * attributes.
 *
 * Only the values that the options ask for are kept. A reader asks which of them an attribute's name feeds,
 * sets those, and then adds the vertex or edge. Messages take their line from the source. */
#pragma once

#include "io/rows/row_findings.h"
#include "io/rows/row_store.h"

typedef enum { OF_VERTEX, OF_EDGE } element_kind;

enum {
    VALUE_ID, /* Of a vertex, or of an edge's source. */
    VALUE_TARGET,
    VALUE_NAME, /* Stands for the id in results, if every vertex has one of its own. */
    VALUE_LABEL,
    VALUE_WEIGHT,
    VALUE_EDGE_LABEL,
    FIRST_CONDITION_VALUE
};
enum { VALUE_COUNT = FIRST_CONDITION_VALUE + MAX_CONDITIONS };

/* A bit for each value. */
typedef uint32_t value_set;

enum { ENDS_AND_IDS = 1U << VALUE_ID | 1U << VALUE_TARGET };

typedef struct {
    char *text;
    uint64_t length, capacity;
} text_buffer;

gmine_status append_text(const text_source *source, text_buffer *buffer, span text);

static inline span text_of(const text_buffer *buffer)
{
    return buffer->length ? (span){buffer->text, buffer->length} : span_of("");
}

typedef struct {
    uint32_t position; /* 1 more than its place among the vertices; 0 until it is declared. */
    uint32_t name, label;
    uint64_t first_line;
} vertex_entry;

typedef struct {
    text_source *source;
    const input_options *options;
    span names[VALUE_COUNT]; /* Of the attributes that feed the labels, the weight and the conditions. */
    text_buffer values[VALUE_COUNT], defaults[VALUE_COUNT];
    value_set seen;
    row_filter filter;

    id_dictionary ids, vertex_names, labels;
    vertex_entry *vertices; /* By the slot in `ids`. */
    uint64_t vertex_capacity;
    uint32_t vertex_count;
    row_store store;
    bool has_arcs;
    row_findings findings;
} attributed_graph;

/* Makes the graph, has `read` fill it, and hands it to the edge list. */
gmine_status read_attributed_graph(text_source *source, const input_options *options,
                                   gmine_status (*read)(attributed_graph *graph), edge_list *edges);

/* `id`, `source` and `target` feed the values of those names. */
value_set values_fed_by(const attributed_graph *graph, element_kind kind, span name);

gmine_status set_values(attributed_graph *graph, value_set values, span text);
gmine_status set_defaults(attributed_graph *graph, value_set values, span text);

/* Both use up the values. An edge may come before its ends. `place` counts from 0, and no two are the
 * same. */
gmine_status add_vertex(attributed_graph *graph, uint32_t place);
gmine_status add_edge(attributed_graph *graph, bool directed);
