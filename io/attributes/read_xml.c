/* GraphML and GEXF, through Expat. Both declare keys, and give each vertex and edge values by key.
 *
 * Nothing outside the file is ever read: Expat fetches no external entity without a handler, and a file that
 * declares any entity is refused. */
#include <expat.h>

#include "engine/runtime/host_memory.h"
#include "io/attributes/attributed_graph.h"
#include "io/formats/readers.h"

enum { MAX_XML_DEPTH = 256, PIECE_BYTES = 1 << 20 };

typedef struct {
    id_dictionary ids;
    value_set *values; /* By the slot in `ids`. */
    uint64_t capacity;
} xml_keys;

typedef struct {
    attributed_graph *graph;
    XML_Parser parser;
    gmine_status status;
    uint64_t lines_above, bytes_since_event;
    bool is_gexf, told_of_times;
    unsigned depth, graph_count;
    unsigned skipped_depth;           /* Of a value, whose own elements mean nothing here; or 0. */
    bool directed[MAX_XML_DEPTH + 1]; /* The default for edges, by depth. */
    xml_keys keys[2];                 /* By element_kind. */
    element_kind key_kind;            /* Of the GEXF attributes that are being declared. */
    value_set last_key;

    /* The vertex or edge whose values are being gathered. The depth is 0 if there is none. */
    unsigned open_depth;
    element_kind open_kind;
    bool open_directed;
    uint64_t open_line;

    value_set text_values; /* What the text that is being gathered is for. */
    bool text_is_default;
    text_buffer text;
} xml_reader;

static const char *attribute(const char **attributes, const char *name, const char *otherwise)
{
    for (; *attributes; attributes += 2) {
        if (!strcmp(attributes[0], name)) {
            return attributes[1];
        }
    }
    return otherwise;
}

static gmine_status refuse(const xml_reader *reader, const char *problem)
{
    return INPUT_ERROR(reader->graph->source, reader->graph->source->lines_read, "%s", problem);
}

static gmine_status declare_key(xml_reader *reader, element_kind kind, const char *id, const char *name)
{
    xml_keys *keys = &reader->keys[kind];
    uint32_t slot = 0;
    RETURN_IF_FAILED(*id ? dictionary_add(&keys->ids, text_key(span_of(id)), &slot)
                         : refuse(reader, "a key needs an id"));
    RETURN_IF_FAILED(
        HOST_GROW(reader->graph->source->context, keys->values, keys->capacity, keys->ids.count));
    keys->values[slot] = values_fed_by(reader->graph, kind, span_of(name)) & ~(value_set)ENDS_AND_IDS;
    reader->last_key |= keys->values[slot];
    return GMINE_OK;
}

/* Gephi uses some keys, such as `weight`, without declaring them. */
static value_set values_of_key(const xml_reader *reader, const char *id)
{
    const xml_keys *keys = &reader->keys[reader->open_kind];
    uint32_t slot = 0;
    return *id && dictionary_find(&keys->ids, text_key(span_of(id)), &slot)
               ? keys->values[slot]
               : values_fed_by(reader->graph, reader->open_kind, span_of(id)) & ~(value_set)ENDS_AND_IDS;
}

static gmine_status close_open_element(xml_reader *reader)
{
    attributed_graph *graph = reader->graph;
    if (!reader->open_depth) {
        return GMINE_OK;
    }
    reader->open_depth = 0;
    graph->source->lines_read = reader->open_line;
    return reader->open_kind == OF_VERTEX ? add_vertex(graph, graph->vertex_count)
                                          : add_edge(graph, reader->open_directed);
}

/* A vertex may hold a graph of its own, whose vertices join the others. */
static gmine_status open_element(xml_reader *reader, element_kind kind, const char **attributes)
{
    uint64_t line = reader->graph->source->lines_read;
    RETURN_IF_FAILED(close_open_element(reader));
    const char *direction = attribute(attributes, reader->is_gexf ? "type" : "directed", NULL);
    reader->open_depth = reader->depth;
    reader->open_kind = kind;
    reader->open_line = line;
    reader->open_directed =
        direction ? span_is_among(span_of(direction), (const char *const[]){"directed", "true", "1", NULL})
                  : reader->directed[reader->depth];
    for (; attributes[0] && attributes[1]; attributes += 2) {
        RETURN_IF_FAILED(set_values(reader->graph, values_fed_by(reader->graph, kind, span_of(attributes[0])),
                                    span_of(attributes[1])));
    }
    return GMINE_OK;
}

static gmine_status start_root(xml_reader *reader, const char *name)
{
    reader->is_gexf = !strcmp(name, "gexf");
    if (!reader->is_gexf && strcmp(name, "graphml")) {
        return INPUT_ERROR(reader->graph->source, 0,
                           "this is %s, and neither GraphML nor GEXF: its root element is %s",
                           span_matches(span_of(name), span_of("html")) ? "an HTML web page" : "XML",
                           excerpt_of(span_of(name)).text);
    }
    return reader->is_gexf ? set_defaults(reader->graph, 1U << VALUE_WEIGHT, span_of("1")) : GMINE_OK;
}

static void gather_text(xml_reader *reader, value_set values, bool is_default)
{
    reader->skipped_depth = reader->depth;
    reader->text_values = values;
    reader->text_is_default = is_default;
    reader->text.length = 0;
}

static gmine_status start_graphml(xml_reader *reader, const char *name, const char **attributes)
{
    if (!strcmp(name, "key")) {
        const char *id = attribute(attributes, "id", "");
        const char *owner = attribute(attributes, "for", "all");
        reader->last_key = 0;
        for (element_kind kind = OF_VERTEX; kind <= OF_EDGE; kind++) {
            bool applies = !strcmp(owner, "all") || !strcmp(owner, kind == OF_EDGE ? "edge" : "node");
            RETURN_IF_FAILED(applies ? declare_key(reader, kind, id, attribute(attributes, "attr.name", id))
                                     : GMINE_OK);
        }
    } else if (!strcmp(name, "data")) {
        bool is_own = reader->open_depth && reader->open_depth + 1 == reader->depth;
        gather_text(reader, is_own ? values_of_key(reader, attribute(attributes, "key", "")) : 0, false);
    } else if (!strcmp(name, "hyperedge") || !strcmp(name, "locator")) {
        return refuse(reader, *name == 'h' ? "hyperedges are not supported"
                                           : "a part of the graph is in another file, which is not read");
    }
    return GMINE_OK;
}

static void warn_of_times(xml_reader *reader, const char *name, const char **attributes)
{
    bool has_time = !strcmp(name, "spell") || attribute(attributes, "start", NULL) ||
                    attribute(attributes, "end", NULL) || attribute(attributes, "timestamp", NULL);
    if (has_time && !reader->told_of_times) {
        source_tell(reader->graph->source, GMINE_WARNING, reader->graph->source->lines_read,
                    "times are ignored, so this is the graph of all times together");
        reader->told_of_times = true;
    }
}

static gmine_status start_gexf(xml_reader *reader, const char *name, const char **attributes)
{
    const char *id = attribute(attributes, "id", "");
    if (!strcmp(name, "attributes")) {
        reader->key_kind = strcmp(attribute(attributes, "class", ""), "edge") ? OF_VERTEX : OF_EDGE;
    } else if (!strcmp(name, "attribute")) {
        reader->last_key = 0;
        return declare_key(reader, reader->key_kind, id, attribute(attributes, "title", id));
    } else if (!strcmp(name, "attvalue") && reader->open_depth && reader->open_depth + 2 == reader->depth) {
        return set_values(reader->graph, values_of_key(reader, attribute(attributes, "for", id)),
                          span_of(attribute(attributes, "value", "")));
    }
    return GMINE_OK;
}

static gmine_status start_element(xml_reader *reader, const char *name, const char **attributes)
{
    if (reader->depth == MAX_XML_DEPTH) {
        return refuse(reader, "elements are nested deeper than the limit of 256");
    }
    reader->depth++;
    reader->directed[reader->depth] = reader->directed[reader->depth - 1];
    name = strchr(name, ':') ? strchr(name, ':') + 1 : name;
    if (reader->skipped_depth) {
        return GMINE_OK;
    }
    if (reader->depth == 1) {
        return start_root(reader, name);
    }
    if (reader->is_gexf) {
        warn_of_times(reader, name, attributes);
    }
    if (!strcmp(name, "node") || !strcmp(name, "edge")) {
        return open_element(reader, *name == 'n' ? OF_VERTEX : OF_EDGE, attributes);
    }
    if (!strcmp(name, "default")) {
        gather_text(reader, reader->last_key, true);
    } else if (!strcmp(name, "graph")) {
        reader->directed[reader->depth] = !strcmp(
            attribute(attributes, reader->is_gexf ? "defaultedgetype" : "edgedefault", ""), "directed");
        if (reader->depth == 2 && reader->graph_count++) {
            return refuse(reader, "a second graph starts here, and a file may hold only one");
        }
    }
    return (reader->is_gexf ? start_gexf : start_graphml)(reader, name, attributes);
}

static gmine_status end_element(xml_reader *reader)
{
    unsigned depth = reader->depth--;
    if (depth == reader->skipped_depth) {
        reader->skipped_depth = 0;
        reader->graph->seen |= reader->text_values;
        return (reader->text_is_default ? set_defaults : set_values)(reader->graph, reader->text_values,
                                                                     text_of(&reader->text));
    }
    return depth == reader->open_depth ? close_open_element(reader) : GMINE_OK;
}

/* Whether to handle an event. Expat may report one more after it has been stopped. */
static bool begin_event(xml_reader *reader)
{
    reader->bytes_since_event = 0;
    reader->graph->source->lines_read = reader->lines_above + XML_GetCurrentLineNumber(reader->parser);
    return !reader->status;
}

static void end_event(xml_reader *reader, gmine_status status)
{
    reader->status = status;
    if (status) {
        (void)XML_StopParser(reader->parser, XML_FALSE);
    }
}

static void on_start(void *reader, const char *name, const char **attributes)
{
    if (begin_event(reader)) {
        end_event(reader, start_element(reader, name, attributes));
    }
}

static void on_end(void *reader, const char *name)
{
    (void)name;
    if (begin_event(reader)) {
        end_event(reader, end_element(reader));
    }
}

static void on_text(void *user, const char *text, int length)
{
    xml_reader *reader = user;
    reader->bytes_since_event = 0;
    if (reader->text_values && reader->depth && reader->depth == reader->skipped_depth &&
        begin_event(reader)) {
        end_event(reader, append_text(reader->graph->source, &reader->text, (span){text, (size_t)length}));
    }
}

/* Entities can only be declared in the internal subset, or in an external one, which is never read. */
static void on_doctype(void *user, const char *name, const char *system_id, const char *public_id,
                       int has_internal_subset)
{
    (void)name, (void)public_id;
    xml_reader *reader = user;
    if (begin_event(reader) && has_internal_subset) {
        end_event(
            reader,
            refuse(
                reader,
                "the DOCTYPE declares entities or defaults of its own, which are not supported; remove it"));
    } else if (system_id) {
        source_tell(reader->graph->source, GMINE_NOTE, reader->graph->source->lines_read,
                    "the external DTD is not read, so its entities are left out");
    }
}

static gmine_status feed(xml_reader *reader, span piece)
{
    const text_source *source = reader->graph->source;
    reader->bytes_since_event += piece.length;
    if (XML_Parse(reader->parser, piece.start, (int)piece.length, !piece.length) == XML_STATUS_OK) {
        return reader->bytes_since_event > MAX_LINE_BYTES
                   ? refuse(reader, "a tag or comment is longer than the limit of 64 MiB")
                   : GMINE_OK;
    }
    RETURN_IF_FAILED(reader->status);
    enum XML_Error error = XML_GetErrorCode(reader->parser);
    const char *advice = piece.length ? "" : "; the file may be truncated";
    bool may_be_encoding = error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING ||
                           error == XML_ERROR_INVALID_TOKEN;
    source_set_message(source, reader->lines_above + XML_GetCurrentLineNumber(reader->parser),
                       "the XML cannot be read: %s%s", XML_ErrorString(error),
                       may_be_encoding ? "; if it is not UTF-8, name its encoding with --encoding" : advice);
    return error == XML_ERROR_NO_MEMORY ? GMINE_ERROR_MEMORY : GMINE_ERROR_INPUT;
}

static gmine_status read_document(attributed_graph *graph)
{
    text_source *source = graph->source;
    /* XML allows nothing before its declaration, but pasting leaves empty lines there. */
    while (source->unread.length && is_one_of(*source->unread.start, " \t\r\n")) {
        source->lines_read += *source->unread.start == '\n';
        source->unread = span_after(source->unread, 1);
    }
    /* Once --encoding has been applied, the declaration's own no longer holds. */
    xml_reader reader = {graph, XML_ParserCreate(graph->options->encoding ? "UTF-8" : NULL),
                         .lines_above = source->lines_read};
    gmine_status status = GMINE_OK;
    TRY(reader.parser ? GMINE_OK
                      : SET_ERROR(source->context, GMINE_ERROR_MEMORY, "out of host memory for reading XML"));
    TRY(dictionary_create(source->context, true, &reader.keys[OF_VERTEX].ids));
    TRY(dictionary_create(source->context, true, &reader.keys[OF_EDGE].ids));
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    for (span piece = {.length = 1}; piece.length;) {
        TRY(source_fill(source));
        piece = (span){source->unread.start, min_u64(source->unread.length, PIECE_BYTES)};
        source->unread = span_after(source->unread, piece.length);
        TRY(feed(&reader, piece));
    }
    TRY(reader.graph_count ? GMINE_OK : INPUT_ERROR(source, 0, "the file has no <graph> element"));
done:
    XML_ParserFree(reader.parser);
    for (element_kind kind = OF_VERTEX; kind <= OF_EDGE; kind++) {
        dictionary_free(&reader.keys[kind].ids);
        host_free(reader.keys[kind].values);
    }
    host_free(reader.text.text);
    return status;
}

gmine_status read_xml_graph(text_source *source, const input_options *options, edge_list *edges)
{
    return read_attributed_graph(source, options, read_document, edges);
}
