/* GML: keys, each followed by a number, a string, or a list in brackets. `graph` holds `node` and `edge`
 * lists. */
#include <stdlib.h>
#include <utf8proc.h>

#include "engine/runtime/host_memory.h"
#include "io/attributes/attributed_graph.h"
#include "io/formats/readers.h"
#include "io/text/numbers.h"

typedef enum { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_WORD, TOKEN_STRING } token_kind;

enum { GRAPH_DEPTH = 1, ELEMENT_DEPTH = 2 };

typedef struct {
    attributed_graph *graph;
    span line; /* What is left of it. */
    text_buffer key, token;
    uint64_t depth;
    bool in_graph, had_graph, in_element, directed;
    element_kind kind;
} gml_reader;

static gmine_status refuse(const gml_reader *reader, const char *problem)
{
    return INPUT_ERROR(reader->graph->source, reader->graph->source->lines_read, "%s", problem);
}

/* The character of a reference such as &#233; or &amp; at the start of the text, or 0. Others stay as they
 * are. */
static int32_t referenced_character(span text, size_t *length)
{
    static const char *const names[] = {"&&amp;", "\"&quot;", "<&lt;", ">&gt;", "'&apos;"};
    char copy[sizeof "&#1114111;"] = "";
    memcpy(copy, text.start, min_u64(text.length, sizeof copy - 1));
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        if (span_holds_at(text, 0, names[i] + 1)) {
            *length = strlen(names[i] + 1);
            return *names[i];
        }
    }
    char *end = copy;
    bool is_hex = to_lower(copy[2]) == 'x';
    long code = copy[1] == '#' ? strtol(copy + 2 + is_hex, &end, is_hex ? 16 : 10) : 0;
    *length = (size_t)(end - copy) + 1;
    return *end == ';' && code > 0 && utf8proc_codepoint_valid((int32_t)code) ? (int32_t)code : 0;
}

/* Starts after the opening quote. A string may run over several lines. */
static gmine_status take_string(gml_reader *reader)
{
    text_source *source = reader->graph->source;
    uint64_t first_line = source->lines_read;
    span *line = &reader->line;
    while (!line->length || *line->start != '"') {
        uint8_t bytes[4] = {'\n'};
        span part = {(const char *)bytes, 1};
        size_t length = 0;
        int32_t character = line->length && *line->start == '&' ? referenced_character(*line, &length) : 0;
        if (!line->length) {
            RETURN_IF_FAILED(source_next_line(source, line));
            RETURN_IF_FAILED(line->start ? GMINE_OK
                                         : INPUT_ERROR(source, first_line,
                                                       "a quote is not closed; the file may be truncated"));
        } else if (character) {
            part.length = (size_t)utf8proc_encode_char(character, bytes);
        } else {
            for (length = 1; length < line->length && !is_one_of(line->start[length], "\"&");) {
                length++;
            }
            part = (span){line->start, length};
        }
        RETURN_IF_FAILED(append_text(source, &reader->token, part));
        *line = span_after(*line, length);
    }
    *line = span_after(*line, 1);
    return GMINE_OK;
}

static gmine_status next_token(gml_reader *reader, token_kind *kind)
{
    span *line = &reader->line;
    reader->token.length = 0;
    while (!(*line = span_trim(*line)).length || *line->start == '#') {
        RETURN_IF_FAILED(source_next_line(reader->graph->source, line));
        if (!line->start) {
            *kind = TOKEN_END;
            return GMINE_OK;
        }
    }
    span word = {line->start, 0};
    while (word.length < line->length && !is_one_of(word.start[word.length], " \t[]\"")) {
        word.length++;
    }
    *line = span_after(*line, word.length + !word.length);
    if (word.length) {
        *kind = TOKEN_WORD;
        return append_text(reader->graph->source, &reader->token, word);
    }
    *kind = *word.start == '[' ? TOKEN_OPEN : TOKEN_CLOSE;
    *kind = *word.start == '"' ? TOKEN_STRING : *kind;
    return *kind == TOKEN_STRING ? take_string(reader) : GMINE_OK;
}

static bool key_is(const gml_reader *reader, const char *word)
{
    return span_matches(text_of(&reader->key), span_of(word));
}

static gmine_status open_list(gml_reader *reader)
{
    reader->depth++;
    if (reader->depth == GRAPH_DEPTH && key_is(reader, "graph")) {
        RETURN_IF_FAILED(reader->had_graph
                             ? refuse(reader, "a second graph starts here, and a file may hold only one")
                             : GMINE_OK);
        reader->in_graph = reader->had_graph = true;
    } else if (reader->depth == ELEMENT_DEPTH && reader->in_graph) {
        reader->in_element = key_is(reader, "node") || key_is(reader, "edge");
        reader->kind = key_is(reader, "node") ? OF_VERTEX : OF_EDGE;
    }
    return GMINE_OK;
}

/* `directed` may come last, so the edges are added as undirected ones, which keep the order of their ends. */
static gmine_status close_list(gml_reader *reader)
{
    attributed_graph *graph = reader->graph;
    RETURN_IF_FAILED(reader->depth ? GMINE_OK : refuse(reader, "this ] closes no list"));
    reader->in_graph &= reader->depth != GRAPH_DEPTH;
    if (reader->depth-- != ELEMENT_DEPTH || !reader->in_element) {
        return GMINE_OK;
    }
    reader->in_element = false;
    return reader->kind == OF_VERTEX ? add_vertex(graph, graph->vertex_count) : add_edge(graph, false);
}

static gmine_status take_value(gml_reader *reader)
{
    attributed_graph *graph = reader->graph;
    span value = text_of(&reader->token);
    if (reader->depth == GRAPH_DEPTH && reader->in_graph && key_is(reader, "directed")) {
        reader->directed = !is_zero(value) && !span_matches(value, span_of("false"));
    }
    if (reader->depth != ELEMENT_DEPTH || !reader->in_element) {
        return GMINE_OK;
    }
    value_set values = values_fed_by(graph, reader->kind, text_of(&reader->key));
    values |= reader->kind == OF_VERTEX && key_is(reader, "label") ? 1U << VALUE_NAME : 0;
    /* Older files call the weight so. */
    if (reader->kind == OF_EDGE && key_is(reader, "value") && !graph->options->columns &&
        !graph->values[VALUE_WEIGHT].length) {
        values |= values_fed_by(graph, OF_EDGE, span_of("weight"));
    }
    return set_values(graph, values, value);
}

static gmine_status read_pair(gml_reader *reader)
{
    const text_source *source = reader->graph->source;
    token_kind kind = TOKEN_END;
    reader->key.length = 0;
    RETURN_IF_FAILED(append_text(source, &reader->key, text_of(&reader->token)));
    RETURN_IF_FAILED(next_token(reader, &kind));
    if (kind == TOKEN_END || kind == TOKEN_CLOSE) {
        return INPUT_ERROR(source, source->lines_read, "the key %s has no value%s",
                           excerpt_of(text_of(&reader->key)).text, kind ? "" : "; the file may be truncated");
    }
    return kind == TOKEN_OPEN ? open_list(reader) : take_value(reader);
}

static gmine_status read_document(attributed_graph *graph)
{
    gml_reader reader = {.graph = graph, .line = span_of("")};
    token_kind kind = TOKEN_END;
    gmine_status status = GMINE_OK;
    TRY(next_token(&reader, &kind));
    while (kind) {
        if (kind != TOKEN_CLOSE && (kind != TOKEN_WORD || looks_numeric(text_of(&reader.token)))) {
            TRY(refuse(&reader, "GML needs a key here; for a plain list, pass --input-format edges"));
        }
        TRY(kind == TOKEN_CLOSE ? close_list(&reader) : read_pair(&reader));
        TRY(next_token(&reader, &kind));
    }
    TRY(reader.depth ? refuse(&reader, "a list is not closed; the file may be truncated") : GMINE_OK);
    TRY(reader.had_graph ? GMINE_OK
                         : INPUT_ERROR(graph->source, 0,
                                       "GML needs `graph [`; for a plain list, pass --input-format edges"));
    graph->has_arcs = reader.directed;
done:
    host_free(reader.key.text);
    host_free(reader.token.text);
    return status;
}

gmine_status read_gml(text_source *source, const input_options *options, edge_list *edges)
{
    return read_attributed_graph(source, options, read_document, edges);
}
