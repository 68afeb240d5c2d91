/* Pajek: `*Vertices N` and their lines, and then sections of edges or arcs, as rows, as lists or as a
 * matrix. */
#include "engine/runtime/host_memory.h"
#include "io/attributes/attributed_graph.h"
#include "io/formats/declared.h"
#include "io/text/numbers.h"
#include "prims/decimal.h"

typedef enum { NO_SECTION, VERTICES, ROWS, LISTS, MATRIX, SKIPPED } section_kind;

typedef struct {
    attributed_graph *graph;
    edge_list *edges;
    uint32_t vertex_count;
    bool *has_line; /* By vertex; NULL before `*Vertices`. */
    section_kind section;
    bool directed;
    uint64_t cells;       /* Of the matrix so far. */
    text_buffer relation; /* The name that the section gives its edges. */
} pajek_reader;

static gmine_status refuse(const pajek_reader *reader, const char *problem)
{
    return INPUT_ERROR(reader->graph->source, reader->graph->source->lines_read, "%s", problem);
}

static gmine_status set_number(pajek_reader *reader, element_kind kind, const char *attribute,
                               uint64_t number)
{
    char digits[NAME_NUMBER_SIZE];
    return set_values(reader->graph, values_fed_by(reader->graph, kind, span_of(attribute)),
                      span_of(number_text(number, digits, sizeof digits)));
}

static gmine_status parse_vertex(const pajek_reader *reader, span text, uint64_t *vertex)
{
    const text_source *source = reader->graph->source;
    if (!parse_whole(text, vertex) || !*vertex || *vertex > reader->vertex_count) {
        return INPUT_ERROR(source, source->lines_read, "%s is not one of the vertices 1 to %" PRIu32,
                           excerpt_of(text).text, reader->vertex_count);
    }
    return GMINE_OK;
}

/* Names and values in turn, after any coordinates and shape. */
static gmine_status read_attributes(pajek_reader *reader, element_kind kind, field_reader fields)
{
    static const char *const shapes[] = {"ellipse", "box",   "diamond", "triangle", "cross",
                                         "empty",   "house", "man",     "woman",    NULL};
    attributed_graph *graph = reader->graph;
    for (field name, value; next_field(&fields, &name);) {
        if (kind == OF_VERTEX && span_is_among(name.text, shapes)) {
            RETURN_IF_FAILED(set_values(graph, values_fed_by(graph, kind, span_of("shape")), name.text));
        } else if (!looks_numeric(name.text) && next_field(&fields, &value)) {
            RETURN_IF_FAILED(set_values(
                graph, values_fed_by(graph, kind, name.text) & ~(value_set)ENDS_AND_IDS, value.text));
        }
    }
    return GMINE_OK;
}

static gmine_status read_vertex(pajek_reader *reader, field_reader fields)
{
    attributed_graph *graph = reader->graph;
    field number;
    field name;
    uint64_t vertex = 0;
    (void)next_field(&fields, &number);
    (void)next_field(&fields, &name);
    RETURN_IF_FAILED(parse_vertex(reader, number.text, &vertex));
    RETURN_IF_FAILED(name.unclosed ? refuse(reader, name_problem(&name)) : GMINE_OK);
    /* Pajek has no way to write a quote in a name, so such a name is not taken. */
    RETURN_IF_FAILED(name.trailing_text
                         ? GMINE_OK
                         : set_values(graph,
                                      1U << VALUE_NAME | values_fed_by(graph, OF_VERTEX, span_of("label")),
                                      name.text));
    RETURN_IF_FAILED(set_number(reader, OF_VERTEX, "id", vertex));
    RETURN_IF_FAILED(read_attributes(reader, OF_VERTEX, fields));
    reader->has_line[vertex - 1] = true;
    return add_vertex(graph, (uint32_t)vertex - 1);
}

static gmine_status add_link(pajek_reader *reader, uint64_t from, uint64_t to, span weight)
{
    attributed_graph *graph = reader->graph;
    uint32_t first_side = reader->edges->ids.second_side;
    if (first_side && (from <= first_side) == (to <= first_side)) {
        return refuse(reader, "the network has two modes, but this edge lies within one");
    }
    RETURN_IF_FAILED(set_number(reader, OF_EDGE, "source", from));
    RETURN_IF_FAILED(set_number(reader, OF_EDGE, "target", to));
    RETURN_IF_FAILED(set_values(graph, values_fed_by(graph, OF_EDGE, span_of("weight")), weight));
    RETURN_IF_FAILED(reader->relation.length
                         ? set_values(graph, values_fed_by(graph, OF_EDGE, span_of("relation")),
                                      text_of(&reader->relation))
                         : GMINE_OK);
    return add_edge(graph, reader->directed);
}

static gmine_status read_links(pajek_reader *reader, field_reader fields)
{
    field next;
    uint64_t from = 0;
    uint64_t to = 0;
    (void)next_field(&fields, &next);
    RETURN_IF_FAILED(parse_vertex(reader, next.text, &from));
    while (reader->section == LISTS && next_field(&fields, &next)) {
        RETURN_IF_FAILED(parse_vertex(reader, next.text, &to));
        RETURN_IF_FAILED(add_link(reader, from, to, span_of("1")));
    }
    if (reader->section == LISTS) {
        return GMINE_OK;
    }
    (void)next_field(&fields, &next);
    RETURN_IF_FAILED(parse_vertex(reader, next.text, &to));
    RETURN_IF_FAILED(read_attributes(reader, OF_EDGE, fields));
    (void)next_field(&fields, &next);
    return add_link(reader, from, to, looks_numeric(next.text) ? next.text : span_of("1"));
}

static uint64_t matrix_cells(const pajek_reader *reader)
{
    uint64_t first_side = reader->edges->ids.second_side;
    return (first_side ? first_side : reader->vertex_count) * (reader->vertex_count - first_side);
}

/* With two modes, the rows are the first and the columns the second. */
static gmine_status read_cells(pajek_reader *reader, field_reader fields)
{
    uint64_t first_side = reader->edges->ids.second_side;
    uint64_t width = reader->vertex_count - first_side;
    for (field cell; next_field(&fields, &cell); reader->cells++) {
        if (!width || reader->cells == matrix_cells(reader) || !looks_numeric(cell.text)) {
            return refuse(reader, "the matrix needs one number for each pair of vertices");
        }
        RETURN_IF_FAILED(is_zero(cell.text) ? GMINE_OK
                                            : add_link(reader, reader->cells / width + 1,
                                                       first_side + reader->cells % width + 1, cell.text));
    }
    return GMINE_OK;
}

static gmine_status end_section(pajek_reader *reader)
{
    for (uint32_t vertex = 0; reader->section == VERTICES && vertex < reader->vertex_count; vertex++) {
        if (!reader->has_line[vertex]) {
            RETURN_IF_FAILED(set_number(reader, OF_VERTEX, "id", (uint64_t)vertex + 1));
            RETURN_IF_FAILED(add_vertex(reader->graph, vertex));
            RETURN_IF_FAILED(vertex % SLICE_ROWS
                                 ? GMINE_OK
                                 : context_progress(reader->graph->source->context, "reading", 0));
        }
    }
    bool is_cut = reader->section == MATRIX && reader->cells < matrix_cells(reader);
    return is_cut ? refuse(reader, "the matrix lacks some of its numbers; the file may be truncated")
                  : GMINE_OK;
}

static gmine_status declare_vertex_count(pajek_reader *reader, span line)
{
    uint64_t counts[2] = {0, 0};
    size_t found = parse_counts(line, 1, counts, 2);
    if (!found || found > 2 || counts[1] > counts[0]) {
        return refuse(reader, "expected `*Vertices N`, or `*Vertices N FIRST` for two modes");
    }
    RETURN_IF_FAILED(declare_vertices(reader->graph->source, counts[0], reader->edges));
    reader->vertex_count = (uint32_t)counts[0];
    reader->edges->ids.second_side = (uint32_t)counts[1];
    reader->section = VERTICES;
    return HOST_ALLOCATE(reader->graph->source->context, reader->has_line, counts[0]);
}

static gmine_status start_section(pajek_reader *reader, span line)
{
    static const struct {
        const char *name;
        section_kind kind;
        bool directed;
    } sections[] = {{"*edges", ROWS, false},
                    {"*arcs", ROWS, true},
                    {"*edgeslist", LISTS, false},
                    {"*arcslist", LISTS, true},
                    {"*matrix", MATRIX, true}};
    static const char *const of_projects[] = {"*partition",   "*vector",    "*cluster",
                                              "*permutation", "*hierarchy", NULL};
    span name = field_at(line, ' ', 0);
    bool is_vertices = span_matches(name, span_of("*vertices"));
    RETURN_IF_FAILED(end_section(reader));
    /* A project file follows its network with tables, each of which has a `*Vertices` of its own. */
    if (span_is_among(name, of_projects) || (is_vertices && reader->section == SKIPPED)) {
        reader->section = SKIPPED;
        return GMINE_OK;
    }
    if (is_vertices || span_matches(name, span_of("*network"))) {
        reader->section = NO_SECTION;
        RETURN_IF_FAILED(reader->has_line
                             ? refuse(reader, "a second graph starts here, and a file may hold only one")
                             : GMINE_OK);
        return is_vertices ? declare_vertex_count(reader, line) : GMINE_OK;
    }
    for (size_t i = 0; i < ARRAY_LENGTH(sections) && reader->has_line; i++) {
        if (span_matches(name, span_of(sections[i].name))) {
            reader->section = sections[i].kind;
            reader->directed =
                sections[i].directed && !(sections[i].kind == MATRIX && reader->edges->ids.second_side);
            reader->cells = reader->relation.length = 0;
            return append_text(reader->graph->source, &reader->relation, field_at(line, ' ', 2));
        }
    }
    return refuse(reader,
                  "expected `*Vertices`, and then `*Edges`, `*Arcs`, `*Edgeslist`, `*Arcslist` or `*Matrix`");
}

static gmine_status read_line(pajek_reader *reader, span line)
{
    if (*span_trim(line).start == '*') {
        return start_section(reader, line);
    }
    switch (reader->section) {
    case NO_SECTION:
        return refuse(reader, "Pajek needs `*Vertices N` here; for a plain list, pass --input-format edges");
    case VERTICES:
        return read_vertex(reader, fields_of(line, ' '));
    case MATRIX:
        return read_cells(reader, fields_of(line, ' '));
    case SKIPPED:
        return GMINE_OK;
    default:
        return read_links(reader, fields_of(line, ' '));
    }
}

static gmine_status read_document(attributed_graph *graph)
{
    pajek_reader reader = {.graph = graph, .edges = graph->store.edges};
    span line = {0};
    gmine_status status = GMINE_OK;
    TRY(source_next_row(graph->source, comment_marks(graph->options), &line));
    while (line.start) {
        TRY(read_line(&reader, line));
        TRY(source_next_row(graph->source, comment_marks(graph->options), &line));
    }
    TRY(end_section(&reader));
    TRY(reader.has_line ? GMINE_OK : refuse(&reader, "Pajek needs `*Vertices N`"));
    if (reader.section == VERTICES) {
        source_tell(graph->source, GMINE_WARNING, 0,
                    "no section of edges or arcs follows the vertices; the file may have been cut short");
    }
done:
    host_free(reader.has_line);
    host_free(reader.relation.text);
    return status;
}

gmine_status read_pajek(text_source *source, const input_options *options, edge_list *edges)
{
    return read_attributed_graph(source, options, read_document, edges);
}
