#include "io/attributes/attributed_graph.h"

#include "engine/runtime/host_memory.h"
#include "io/ids/label_codes.h"
#include "io/ids/named_ids.h"
#include "io/rows/pair_weights.h"
#include "io/text/numbers.h"

gmine_status append_text(const text_source *source, text_buffer *buffer, span text)
{
    if (buffer->length + text.length > MAX_LINE_BYTES) {
        return INPUT_ERROR(source, source->lines_read, "a value is longer than the limit of 64 MiB");
    }
    RETURN_IF_FAILED(
        HOST_GROW(source->context, buffer->text, buffer->capacity, buffer->length + text.length + 1));
    memcpy(buffer->text + buffer->length, text.start, text.length);
    buffer->length += text.length;
    return GMINE_OK;
}

value_set values_fed_by(const attributed_graph *graph, element_kind kind, span name)
{
    if (kind == OF_VERTEX) {
        bool is_label = name.length && span_matches(name, graph->names[VALUE_LABEL]);
        return (span_equals(name, span_of("id")) ? 1U << VALUE_ID : 0) | (is_label ? 1U << VALUE_LABEL : 0);
    }
    value_set values = (span_equals(name, span_of("source")) ? 1U << VALUE_ID : 0) |
                       (span_equals(name, span_of("target")) ? 1U << VALUE_TARGET : 0);
    for (unsigned value = VALUE_WEIGHT; value < FIRST_CONDITION_VALUE + graph->filter.count; value++) {
        values |= name.length && span_matches(name, graph->names[value]) ? 1U << value : 0;
    }
    return values;
}

static gmine_status set_buffers(const text_source *source, text_buffer *buffers, value_set values, span text)
{
    for (; values; values &= values - 1) {
        buffers[lowest_one(values)].length = 0;
        RETURN_IF_FAILED(append_text(source, &buffers[lowest_one(values)], text));
    }
    return GMINE_OK;
}

gmine_status set_values(attributed_graph *graph, value_set values, span text)
{
    graph->seen |= values;
    return set_buffers(graph->source, graph->values, values, text);
}

gmine_status set_defaults(attributed_graph *graph, value_set values, span text)
{
    return set_buffers(graph->source, graph->defaults, values, text);
}

/* An id stays as it is, and any other value loses the white space around it. */
static span take_value(attributed_graph *graph, unsigned value)
{
    span text = text_of(graph->values[value].length ? &graph->values[value] : &graph->defaults[value]);
    graph->values[value].length = 0;
    while (value > VALUE_TARGET && text.length && is_one_of(*text.start, " \t\r\n")) {
        text = span_after(text, 1);
    }
    while (value > VALUE_TARGET && text.length && is_one_of(span_end(text)[-1], " \t\r\n")) {
        text.length--;
    }
    return text;
}

static gmine_status add_name(const text_source *source, id_dictionary *names, span name, uint32_t *index)
{
    const char *problem = name_problem(&(field){.text = name});
    return problem ? INPUT_ERROR(source, source->lines_read, "%s: %s", excerpt_of(name).text, problem)
                   : dictionary_add(names, text_key(name), index);
}

static gmine_status find_slot(attributed_graph *graph, span id, const char *needs, uint32_t *slot)
{
    const text_source *source = graph->source;
    uint32_t count = graph->ids.count;
    RETURN_IF_FAILED(id.length ? add_name(source, &graph->ids, id, slot)
                               : INPUT_ERROR(source, source->lines_read, "%s", needs));
    if (*slot == count) {
        RETURN_IF_FAILED(
            HOST_GROW(source->context, graph->vertices, graph->vertex_capacity, (uint64_t)count + 1));
        graph->vertices[count].first_line = source->lines_read;
    }
    return GMINE_OK;
}

gmine_status add_vertex(attributed_graph *graph, uint32_t place)
{
    const text_source *source = graph->source;
    span id = take_value(graph, VALUE_ID);
    span name = take_value(graph, VALUE_NAME);
    field label = {.text = take_value(graph, VALUE_LABEL)};
    uint32_t slot = 0;
    RETURN_IF_FAILED(find_slot(graph, id, "a vertex needs an id", &slot));
    vertex_entry *vertex = &graph->vertices[slot];
    if (vertex->position) {
        return INPUT_ERROR(source, source->lines_read, "vertex %s is declared a second time",
                           excerpt_of(id).text);
    }
    vertex->position = place + 1;
    graph->vertex_count++;
    RETURN_IF_FAILED(name.length ? add_name(source, &graph->vertex_names, name, &vertex->name) : GMINE_OK);
    /* If no vertex has the attribute, that is the better message, and it comes at the end. */
    if (!label.text.length && !graph->options->default_label) {
        vertex->label = UINT32_MAX;
        vertex->first_line = source->lines_read;
        return GMINE_OK;
    }
    return graph->names[VALUE_LABEL].length
               ? draft_label(source, &graph->labels, &label, graph->options->default_label, &vertex->label)
               : GMINE_OK;
}

static gmine_status store_row(attributed_graph *graph, packed_edge row, double weight, const field *label)
{
    RETURN_IF_FAILED(store_add_row(&graph->store, row, weight));
    return graph->store.labelled ? store_label_row(graph->store.writers, label) : GMINE_OK;
}

/* Under --directed, an edge beside arcs is two arcs. Until the first arc, the graph may yet be symmetric. */
static gmine_status store_edge(attributed_graph *graph, packed_edge row, double weight, const field *label,
                               bool directed)
{
    const char *problem = graph->store.labelled && label->text.length ? name_problem(label) : NULL;
    if (problem || (graph->store.labelled && !label->text.length)) {
        return INPUT_ERROR(graph->source, graph->source->lines_read, "the edge's attribute %s: %s",
                           excerpt_of(graph->names[VALUE_EDGE_LABEL]).text,
                           problem ? problem : "it is missing, but --edge-labels needs it");
    }
    bool mirrors = graph->options->directed;
    RETURN_IF_FAILED(mirrors && directed && !graph->has_arcs ? store_mirror_rows(&graph->store, 1)
                                                             : GMINE_OK);
    graph->has_arcs |= directed;
    RETURN_IF_FAILED(mirrors && !directed && graph->has_arcs
                         ? store_row(graph, edge_swap_ends(row), weight, label)
                         : GMINE_OK);
    graph->findings.rows++;
    return store_row(graph, row, weight, label);
}

gmine_status add_edge(attributed_graph *graph, bool directed)
{
    const text_source *source = graph->source;
    uint32_t ends[2] = {0, 0};
    for (unsigned side = 0; side < 2; side++) {
        RETURN_IF_FAILED(find_slot(graph, take_value(graph, VALUE_ID + side),
                                   "an edge needs a source and a target", &ends[side]));
    }
    span weight_text = take_value(graph, VALUE_WEIGHT);
    field label = {.text = take_value(graph, VALUE_EDGE_LABEL)};
    bool is_dropped = false;
    span no_number = {0};
    for (unsigned i = 0; i < graph->filter.count; i++) {
        field cell = {.text = take_value(graph, FIRST_CONDITION_VALUE + i)};
        row_verdict verdict = judge_cell(&graph->filter.conditions[i], &cell, false);
        is_dropped |= verdict == ROW_DROPPED;
        no_number = verdict == ROW_LACKS_NUMBER ? cell.text : no_number;
    }
    if (is_dropped) {
        graph->findings.found[FOUND_DROPPED].count++;
        return GMINE_OK;
    }
    if (no_number.length) {
        return INPUT_ERROR(source, source->lines_read, "%s: " LACKS_NUMBER, excerpt_of(no_number).text);
    }
    double weight = 0;
    if (graph->store.weighted && !parse_weight(weight_text, false, &weight)) {
        return INPUT_ERROR(source, source->lines_read,
                           "--min-weight needs a number in the edge's attribute %s; --columns "
                           "source,target,NAME names another",
                           excerpt_of(graph->names[VALUE_WEIGHT]).text);
    }
    if (!graph->store.weighted && !graph->filter.count && is_zero(weight_text)) {
        add_finding(&graph->findings, FOUND_WATCHED, source->lines_read, graph->names[VALUE_WEIGHT]);
    }
    return store_edge(graph, edge_pack(ends[0], ends[1]), weight, &label, directed);
}

static gmine_status read_options(attributed_graph *graph)
{
    const input_options *options = graph->options;
    gmine_context *context = graph->source->context;
    span columns = span_of(options->columns ? options->columns : "source,target,weight");
    bool has_vertex_file = options->vertices || options->vertex_labels;
    graph->names[VALUE_LABEL] =
        span_of(options->label_column && !has_vertex_file ? options->label_column : "");
    graph->names[VALUE_WEIGHT] = field_at(columns, ',', WEIGHT_COLUMN);
    if (!span_matches(field_at(columns, ',', 0), span_of("source")) ||
        !span_matches(field_at(columns, ',', 1), span_of("target")) || count_fields(columns, ',') != 3) {
        return SET_ERROR(
            context, GMINE_ERROR_ARGUMENT,
            "in this format, --columns can only name the weight's attribute, as in source,target,strength");
    }
    graph->names[VALUE_EDGE_LABEL] = span_of(reads_edge_labels(options) ? options->edge_labels : "");
    RETURN_IF_FAILED(read_row_filter(context, options, &graph->filter));
    for (size_t i = 0; i < graph->filter.count; i++) {
        graph->names[FIRST_CONDITION_VALUE + i] = graph->filter.conditions[i].column.name;
        if (!graph->filter.conditions[i].column.name.length) {
            return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                             "in this format, --keep needs the name of an attribute, not a number");
        }
    }
    return GMINE_OK;
}

static gmine_status check_attributes(const attributed_graph *graph)
{
    bool has_edges = graph->findings.rows || graph->findings.found[FOUND_DROPPED].count;
    for (unsigned value = VALUE_LABEL; value < FIRST_CONDITION_VALUE + graph->filter.count; value++) {
        bool is_needed = value == VALUE_LABEL ? graph->names[value].length && graph->vertex_count
                                              : has_edges && (value != VALUE_WEIGHT || graph->store.weighted);
        if (is_needed && value != VALUE_EDGE_LABEL && !(graph->seen >> value & 1)) {
            const char *flag = value == VALUE_WEIGHT ? "--min-weight" : "--keep";
            return INPUT_ERROR(graph->source, 0, "%s needs the attribute %s, which no %s has",
                               value == VALUE_LABEL ? "--label-column" : flag,
                               excerpt_of(graph->names[value]).text,
                               value == VALUE_LABEL ? "vertex" : "edge");
        }
    }
    return GMINE_OK;
}

static gmine_status check_vertices(const attributed_graph *graph)
{
    for (uint32_t slot = 0; slot < graph->ids.count; slot++) {
        const vertex_entry *vertex = &graph->vertices[slot];
        if (!vertex->position || (graph->names[VALUE_LABEL].length && vertex->label == UINT32_MAX)) {
            excerpt id = excerpt_of(span_of(graph->ids.names.text + graph->ids.names.values[slot]));
            return vertex->position
                       ? INPUT_ERROR(graph->source, vertex->first_line,
                                     "vertex %s has no label; --default-label gives it one", id.text)
                       : INPUT_ERROR(graph->source, vertex->first_line,
                                     "an edge names %s, but the file declares no such vertex", id.text);
        }
    }
    return GMINE_OK;
}

/* Gives the vertices their slots, in the order of their places. */
static gmine_status settle_vertices(attributed_graph *graph, edge_list *edges)
{
    gmine_context *context = graph->source->context;
    uint32_t count = graph->vertex_count;
    bool has_names = graph->vertex_names.count == count;
    id_dictionary *names = has_names ? &graph->vertex_names : &graph->ids;
    uint32_t *slots = NULL;
    uint32_t *labels = NULL;
    uint64_t *offsets = NULL;
    gmine_status status = GMINE_OK;
    if (graph->vertex_names.count && !has_names) {
        source_tell(graph->source, GMINE_NOTE, 0,
                    "results name the vertices by their ids, since not every one has a name of its own");
    }
    TRY(HOST_ALLOCATE(context, slots, count));
    TRY(HOST_ALLOCATE(context, offsets, count));
    TRY(graph->names[VALUE_LABEL].length ? HOST_ALLOCATE(context, labels, count) : GMINE_OK);
    for (uint32_t old = 0; old < count; old++) {
        const vertex_entry *vertex = &graph->vertices[old];
        slots[old] = vertex->position - 1;
        offsets[slots[old]] = names->names.values[has_names ? vertex->name : old];
        if (labels) {
            labels[slots[old]] = vertex->label;
        }
    }
    renumber_rows(context, edges, slots, slots);
    edges->slot_count = count;
    edges->every_slot_is_a_vertex = true;
    take_ids_in_order(names, &offsets, edges);
    TRY(replace_labels(&graph->labels, &labels, edges));
done:
    host_free(slots);
    host_free(offsets);
    host_free(labels);
    return status;
}

gmine_status read_attributed_graph(text_source *source, const input_options *options,
                                   gmine_status (*read)(attributed_graph *graph), edge_list *edges)
{
    gmine_context *context = source->context;
    attributed_graph graph = {.source = source, .options = options};
    gmine_status status = GMINE_OK;
    TRY(read_options(&graph));
    TRY(dictionary_create(context, true, &graph.ids));
    TRY(dictionary_create(context, true, &graph.vertex_names));
    TRY(dictionary_create(context, true, &graph.labels));
    TRY(store_create(context, options->has_min_weight, edges, &graph.store));
    TRY(reads_edge_labels(options) ? store_expect_labels(&graph.store) : GMINE_OK);
    TRY(read(&graph));
    TRY(check_attributes(&graph));
    TRY(check_vertices(&graph));
    TRY(store_close_blocks(&graph.store));
    TRY(settle_vertices(&graph, edges));
    edges->symmetric = !graph.has_arcs;
    const finding *zeros = &graph.findings.found[FOUND_WATCHED];
    warn_of_zero_weights(source, zeros, graph.names[VALUE_WEIGHT]);
    tell_of_dropped_rows(context, &graph.filter, graph.findings.found[FOUND_DROPPED].count,
                         graph.findings.rows);
    TRY(drop_pairs(&graph.store, min_weight_rule(options, edges)));
    TRY(store_settle_labels(&graph.store));
done:
    for (unsigned value = 0; value < VALUE_COUNT; value++) {
        host_free(graph.values[value].text);
        host_free(graph.defaults[value].text);
    }
    dictionary_free(&graph.ids);
    dictionary_free(&graph.vertex_names);
    dictionary_free(&graph.labels);
    host_free(graph.vertices);
    store_free(&graph.store);
    return status;
}
