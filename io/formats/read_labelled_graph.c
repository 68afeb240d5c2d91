/* Labelled graphs: an optional `t` line, `v id label` lines, and then `e u v` lines. */
#include "engine/runtime/cpu/key_sort.h"
#include "engine/runtime/host_memory.h"
#include "io/collections/collections.h"
#include "io/formats/declared.h"
#include "io/formats/file_format.h"
#include "io/ids/label_codes.h"
#include "io/text/numbers.h"

typedef struct {
    text_source *source;
    const input_options *options;
    id_dictionary labels;
    keyed_value *vertices; /* An id, with its draft label packed beside the line's distance from the first. */
    uint64_t count, capacity;
    uint64_t first_line;
} vertex_reader;

static const char second_graph[] =
    "a second graph starts here, but a pipe cannot be read again; save it as a file";

static const char *other_line_problem(span line)
{
    if (has_tag(line, 't')) {
        bool closing = span_equals(field_at(line, ' ', 2), span_of("-1"));
        return closing ? NULL : second_graph;
    }
    return has_tag(line, 'v')
               ? "every `v` line must come before the first `e` line"
               : "expected a `t`, `v` or `e` line; for a plain list, pass --input-format edges";
}

static gmine_status read_vertex(vertex_reader *reader, span line)
{
    const text_source *source = reader->source;
    field_reader fields = fields_of(line, ' ');
    field parts[3];
    for (size_t i = 0; i < 3; i++) {
        (void)next_field(&fields, &parts[i]);
    }
    uint64_t id = 0;
    uint32_t draft = 0;
    if (!parse_whole(parts[1].text, &id)) {
        return INPUT_ERROR(source, source->lines_read,
                           "expected `v ID LABEL`, with a whole number as the id");
    }
    RETURN_IF_FAILED(draft_label(source, &reader->labels, &parts[2], reader->options->default_label, &draft));
    RETURN_IF_FAILED(HOST_GROW(source->context, reader->vertices, reader->capacity, reader->count + 1));
    reader->first_line = reader->count ? reader->first_line : source->lines_read;
    uint32_t distance = (uint32_t)(source->lines_read - reader->first_line);
    reader->vertices[reader->count++] = (keyed_value){id, edge_pack(draft, distance)};
    return GMINE_OK;
}

static gmine_status settle_vertices(vertex_reader *reader, edge_list *edges)
{
    gmine_context *context = reader->source->context;
    uint64_t count = reader->count;
    RETURN_IF_FAILED(declare_vertices(reader->source, count, edges));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, edges->labels, count));
    if (!count) {
        edges->ids.first = 0;
        return GMINE_OK;
    }
    RETURN_IF_FAILED(sort_by_key(context, &reader->vertices, count));
    const keyed_value *vertices = reader->vertices;
    edges->ids.first = vertices[0].key;
    if (vertices[count - 1].key - vertices[0].key != count - 1) {
        RETURN_IF_FAILED(HOST_ALLOCATE(context, edges->ids.values, count));
    }
    for (uint64_t slot = 0; slot < count; slot++) {
        if (slot && vertices[slot].key == vertices[slot - 1].key) {
            return INPUT_ERROR(reader->source, reader->first_line + edge_second(vertices[slot].value),
                               "vertex %" PRIu64 " is declared a second time", vertices[slot].key);
        }
        if (edges->ids.values) {
            edges->ids.values[slot] = vertices[slot].key;
        }
        edges->labels[slot] = edge_first(vertices[slot].value);
    }
    return settle_labels(&reader->labels, false, edges);
}

/* Starts at the row in `line`, and leaves the first other row unread. */
static gmine_status read_vertices(text_source *source, const input_options *options, span line,
                                  edge_list *edges)
{
    vertex_reader reader = {.source = source, .options = options};
    gmine_status status = GMINE_OK;

    TRY(dictionary_create(source->context, true, &reader.labels));
    while (line.start && has_tag(line, 'v')) {
        TRY(read_vertex(&reader, line));
        TRY(source_next_row(source, comment_marks(options), &line));
    }
    source_put_back(source, line);
    TRY(settle_vertices(&reader, edges));
done:
    dictionary_free(&reader.labels);
    host_free(reader.vertices);
    return status;
}

static gmine_status read_one_graph(text_source *source, const input_options *options, edge_list *edges)
{
    span line = {0};
    uint64_t counts[2] = {0};
    uint64_t counts_line = 0;
    RETURN_IF_FAILED(source_next_row(source, comment_marks(options), &line));
    if (line.start && has_tag(line, 't')) {
        counts_line = parse_counts(line, 1, counts, 2) == 2 ? source->lines_read : 0;
        RETURN_IF_FAILED(source_next_row(source, comment_marks(options), &line));
    }
    RETURN_IF_FAILED(read_vertices(source, options, line, edges));

    row_layout layout;
    RETURN_IF_FAILED(
        declared_layout(source, options, "e", (const char *const[]){"label", NULL}, edges, &layout));
    if (!layout.weighted && !layout.filter.count && !options->edge_labels && source->unread.length) {
        span rest = source->unread;
        span label = field_at(take_line(&rest), ' ', layout.columns[WEIGHT_COLUMN]);
        (void)snprintf(layout.usual_label, HEADING_SIZE, "%.*s", (int)label.length, label.start);
        layout.watch = WATCH_LABELS;
    }
    layout.other_line_problem = other_line_problem;
    uint64_t rows = 0;
    RETURN_IF_FAILED(read_declared_rows(source, options, &layout, (declared_shape){0}, edges, &rows));

    return check_declared_counts(source, counts_line, counts, edges->slot_count, rows);
}

/* Only one graph is read on all threads, and only its end shows whether another follows. */
gmine_status read_labelled_graph(text_source *source, const input_options *options, edge_list *edges)
{
    uint64_t lines_above = source->lines_read;
    gmine_status status = read_one_graph(source, options, edges);
    if (source->row_problem != second_graph || !source_can_rewind(source)) {
        return status;
    }
    edge_list_free(edges);
    *source->context->error = '\0';
    RETURN_IF_FAILED(source_rewind(source));
    RETURN_IF_FAILED(source_skip_lines(source, lines_above));
    return read_labelled_collection(source, options, edges);
}
