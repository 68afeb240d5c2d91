#include "io/pattern/constraints.h"

#include "engine/runtime/host_memory.h"
#include "io/text/fields.h"
#include "io/text/numbers.h"
#include "io/text/unicode.h"

/* The labels of the vertices, or those of the edges. */
typedef struct {
    const char *option, *item, *items, *remedy;
    const name_table *names; /* The graph's, or NULL without a graph. */
    uint32_t name_count;
    bool has_items; /* An empty graph has no labels either, and that is no mistake. */

    uint32_t count;
    const char **texts;
    uint32_t *codes;
    char *buffer;
} label_list;

static gmine_status split_labels(gmine_context *context, const char *row, label_list *list)
{
    RETURN_IF_FAILED(HOST_ALLOCATE(context, list->buffer, strlen(row) + 1));
    char *buffer = list->buffer;
    field_reader reader = fields_of(span_of(row), ',');
    uint32_t count = 0;
    for (field label; next_field(&reader, &label); count++) {
        const char *problem = label.text.length ? name_problem(&label) : "a label is empty";
        if (problem) {
            return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "%s: %s", list->option, problem);
        }
        if (count < list->count) {
            list->texts[count] = buffer;
            memcpy(buffer, label.text.start, label.text.length);
            buffer += label.doubled_quotes ? undouble_quotes(label.text, buffer).length : label.text.length;
            *buffer++ = '\0';
        }
    }
    if (count != list->count) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "%s: the pattern has %u %s, but %u %s", list->option,
                         list->count, list->count == 1 ? list->item : list->items, count,
                         count == 1 ? "label is given" : "labels are given");
    }
    return GMINE_OK;
}

/* A label that the graph lacks gets a code that nothing has. */
static gmine_status look_up_labels(gmine_context *context, const label_list *list)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const char *text = list->texts[i];
        uint32_t first = 0;
        while (strcmp(list->texts[first], text) != 0) {
            first++;
        }
        if (first < i) {
            list->codes[i] = list->codes[first];
        } else if (list->names && name_find(list->names, list->name_count, text, &list->codes[i])) {
            continue;
        } else if (!strcmp(text, "*")) {
            list->codes[i] = ANY_LABEL;
        } else if (list->has_items && !list->name_count) {
            return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "%s", list->remedy);
        } else {
            list->codes[i] = list->name_count + i;
            context_tell(context, GMINE_WARNING, "no %s of the graph has the label %s", list->item,
                         excerpt_of(span_of(text)).text);
        }
    }
    return GMINE_OK;
}

/* `graph` may be NULL. */
static label_list vertex_label_list(const gmine_graph *graph, uint32_t count)
{
    label_list list = {"pattern-labels", "vertex", "vertices",
                       "the pattern has labels, but the graph has none; give them with --vertex-labels",
                       .count = count};
    if (graph) {
        list.names = &graph->label_names;
        list.name_count = graph->facts.label_count;
        list.has_items = graph->facts.vertex_count;
    }
    return list;
}

static label_list edge_label_list(const gmine_graph *graph, uint32_t count)
{
    label_list list = {"pattern-edge-labels", "edge", "edges",
                       "the pattern has edge labels, but the graph has none; read them with --edge-labels",
                       .count = count};
    if (graph) {
        list.names = &graph->edge_labels.names;
        list.name_count = graph->edge_labels.count;
        list.has_items = graph->facts.edge_count;
    }
    return list;
}

static gmine_status read_label_row(gmine_context *context, const char *row, label_list list, uint32_t *codes)
{
    gmine_status status = GMINE_OK;
    list.codes = codes;
    for (uint32_t i = 0; i < list.count; i++) {
        codes[i] = ANY_LABEL;
    }
    if (row) {
        TRY(HOST_ALLOCATE(context, list.texts, list.count));
        TRY(split_labels(context, row, &list));
        TRY(list.names ? look_up_labels(context, &list) : GMINE_OK);
    }
done:
    host_free(list.buffer);
    host_free((void *)list.texts);
    return status;
}

gmine_status read_event_labels(gmine_context *context, const gmine_graph *graph, const char *of_roles,
                               const char *of_arcs, const event_pattern *pattern, event_labels *labels)
{
    labels->are_given = of_roles || of_arcs;
    RETURN_IF_FAILED(
        read_label_row(context, of_roles, vertex_label_list(graph, pattern->role_count), labels->of_roles));
    return read_label_row(context, of_arcs, edge_label_list(graph, pattern->event_count), labels->of_arcs);
}

static gmine_status label_vertices(const char *row, const edge_list *file, const gmine_graph *graph,
                                   pattern_draft *draft)
{
    const char *texts[MAX_QUERY_SIZE] = {0};
    char digits[MAX_QUERY_SIZE][NAME_NUMBER_SIZE];
    label_list list = vertex_label_list(graph, draft->query.size);
    list.texts = texts;
    list.codes = draft->query.labels;
    /* Some formats demand a label, so one label throughout may only be a stand-in. */
    bool file_has_labels = file->label_count > (list.name_count ? 0 : 1);
    for (unsigned v = 0; v < list.count; v++) {
        texts[v] =
            file_has_labels ? name_text(&file->label_names, file->labels[draft->keys[v]], digits[v]) : "";
    }
    gmine_status status = GMINE_OK;
    TRY(row ? split_labels(draft->context, row, &list) : GMINE_OK);
    TRY(row || file_has_labels ? look_up_labels(draft->context, &list) : GMINE_OK);
done:
    host_free(list.buffer);
    return status;
}

static gmine_status label_edges(const char *row, const gmine_graph *graph, pattern_draft *draft)
{
    query_graph *query = &draft->query;
    uint32_t *codes = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(draft->context, codes, draft->written_edges));
    TRY(read_label_row(draft->context, row, edge_label_list(graph, draft->written_edges), codes));
    for (query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        edge->label = row && !edge->forbidden ? codes[edge->label] : ANY_LABEL;
    }
done:
    host_free(codes);
    return status;
}

static gmine_status find_anchored_vertex(const gmine_graph *graph, span id, uint32_t *found)
{
    const name_table *ids = &graph->ids;
    uint64_t number = 0;
    bool is_possible = !names_are_numbers(ids) || parse_number(span_trim(id), &number) == NUMBER_WHOLE;
    unsigned count = 0;
    for (uint32_t vertex = 0; is_possible && vertex < graph->facts.vertex_count; vertex++) {
        uint32_t slot = graph->slots[vertex];
        if (ids->text ? span_equals(span_of(ids->text + ids->values[slot]), id)
                      : name_number(ids, slot) == number) {
            *found = vertex;
            count++;
        }
    }
    if (!count && span_trim(id).length < id.length) {
        return find_anchored_vertex(graph, span_trim(id), found);
    }
    return count == 1 ? GMINE_OK
                      : SET_ERROR(graph->context, GMINE_ERROR_ARGUMENT,
                                  count ? "anchor: both sides of the graph have a vertex %s"
                                        : "anchor: the graph has no vertex %s",
                                  excerpt_of(id).text);
}

/* `ids` holds those of the earlier anchors, by the pattern's vertex. */
static gmine_status add_anchor(const char *text, const gmine_graph *graph, span *ids, pattern_draft *draft)
{
    query_graph *query = &draft->query;
    const char *sign = strchr(text, '=');
    if (!sign || !sign[1]) {
        return SET_ERROR(draft->context, GMINE_ERROR_ARGUMENT,
                         "anchor takes a vertex of the pattern and an id, as in 0=ID, not %s",
                         excerpt_of(span_of(text)).text);
    }
    char digits[2][NAME_NUMBER_SIZE];
    span name = span_trim(span_between(text, sign));
    span id = span_of(sign + 1);
    unsigned role = 0;
    while (role < query->size && !span_equals(name, span_of(draft_vertex_name(draft, role, digits[0])))) {
        role++;
    }
    if (role == query->size) {
        return SET_ERROR(draft->context, GMINE_ERROR_ARGUMENT, "anchor: the pattern has no vertex %s",
                         excerpt_of(name).text);
    }
    uint32_t vertex = 0;
    RETURN_IF_FAILED(graph ? find_anchored_vertex(graph, id, &vertex) : GMINE_OK);
    for (unsigned other = 0; other < query->size; other++) {
        bool is_same =
            graph ? query->anchors[other] == vertex : ids[other].length && span_equals(ids[other], id);
        if (ids[other].length && (other == role ? graph && !is_same : is_same)) {
            return SET_ERROR(draft->context, GMINE_ERROR_ARGUMENT,
                             "the anchors %.60s=%.60s and %.120s contradict each other: %s",
                             draft_vertex_name(draft, other, digits[1]), ids[other].start, text,
                             other == role ? "one vertex of the pattern cannot be two of the graph"
                                           : "two vertices of the pattern cannot be one of the graph");
        }
    }
    if (graph && graph->labels && query->labels[role] != ANY_LABEL &&
        query->labels[role] != graph->labels[vertex]) {
        context_tell(
            draft->context, GMINE_WARNING,
            "the anchor %.120s contradicts the pattern's labels: that vertex has the label %s, so nothing "
            "matches",
            text, excerpt_of(span_of(name_text(&graph->label_names, graph->labels[vertex], digits[1]))).text);
    }
    ids[role] = id;
    query->anchors[role] = vertex;
    return GMINE_OK;
}

gmine_status apply_constraints(const pattern_source *source, const edge_list *file, const gmine_graph *graph,
                               pattern_draft *draft)
{
    span ids[MAX_QUERY_SIZE] = {0};
    RETURN_IF_FAILED(label_vertices(source->labels, file, graph, draft));
    RETURN_IF_FAILED(label_edges(source->edge_labels, graph, draft));
    for (size_t i = 0; i < source->anchors.count; i++) {
        RETURN_IF_FAILED(add_anchor(source->anchors.items[i], graph, ids, draft));
    }
    draft->query.induced = source->induced;
    query_normalise(&draft->query);
    return GMINE_OK;
}
