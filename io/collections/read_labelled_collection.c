/* Graph after graph: a `t` line, `v id label` lines, and then `e u v label` lines. */
#include "engine/runtime/cpu/key_sort.h"
#include "engine/runtime/host_memory.h"
#include "io/collections/collection_builder.h"
#include "io/collections/collections.h"
#include "io/formats/declared.h"
#include "io/formats/file_format.h"
#include "io/ids/named_ids.h"
#include "io/text/numbers.h"

typedef struct {
    text_source *source;
    collection_builder builder;
    id_dictionary names; /* Of the graphs so far, while each has had one of its own. */
    uint64_t repeat_line;
    uint64_t counts[2], counts_line; /* What the `t` line declares. */
    uint64_t edge_count;
    bool has_graph, is_sorted;
} graph_reader;

static uint32_t first_slot_of_graph(const graph_reader *reader)
{
    const graph_collection *all = &reader->builder.edges->collection;
    return (uint32_t)all->first_slots[all->count - 1];
}

/* Slots must rise with the ids. */
static gmine_status sort_vertices(graph_reader *reader)
{
    edge_list *edges = reader->builder.edges;
    uint32_t first = first_slot_of_graph(reader);
    uint32_t count = edges->slot_count - first;
    keyed_value *vertices = NULL;
    gmine_status status = GMINE_OK;
    reader->is_sorted = true;
    TRY(HOST_ALLOCATE(reader->source->context, vertices, count));
    for (uint32_t i = 0; i < count; i++) {
        vertices[i] = (keyed_value){edges->ids.values[first + i], edges->labels[first + i]};
    }
    TRY(sort_by_key(reader->source->context, &vertices, count));
    for (uint32_t i = 0; i < count; i++) {
        if (i && vertices[i].key == vertices[i - 1].key) {
            TRY(INPUT_ERROR(reader->source, reader->source->lines_read,
                            "the graph above declares vertex %" PRIu64 " a second time", vertices[i].key));
        }
        edges->ids.values[first + i] = vertices[i].key;
        edges->labels[first + i] = (uint32_t)vertices[i].value;
    }
done:
    host_free(vertices);
    return status;
}

static gmine_status end_graph(graph_reader *reader)
{
    if (!reader->has_graph) {
        return GMINE_OK;
    }
    reader->has_graph = false;
    RETURN_IF_FAILED(reader->is_sorted ? GMINE_OK : sort_vertices(reader));
    return check_declared_counts(reader->source, reader->counts_line, reader->counts,
                                 reader->builder.edges->slot_count - first_slot_of_graph(reader),
                                 reader->edge_count);
}

static gmine_status start_graph(graph_reader *reader, span line)
{
    const text_source *source = reader->source;
    bool has_mark = span_equals(field_at(line, ' ', 1), span_of("#"));
    field name = whole_field_at(line, ' ', 2);
    RETURN_IF_FAILED(end_graph(reader));
    if (span_equals(name.text, span_of("-1"))) {
        return GMINE_OK;
    }
    if (has_mark && name.text.length) {
        uint32_t count = reader->names.count;
        uint32_t number = 0;
        RETURN_IF_FAILED(draft_label(source, &reader->names, &name, NULL, &number));
        reader->repeat_line =
            number < count && !reader->repeat_line ? source->lines_read : reader->repeat_line;
    }
    reader->counts_line = parse_counts(line, 1, reader->counts, 2) == 2 ? source->lines_read : 0;
    reader->edge_count = 0;
    reader->has_graph = reader->is_sorted = true;
    return builder_add_graph(&reader->builder);
}

static gmine_status read_vertex(graph_reader *reader, const field *parts)
{
    const text_source *source = reader->source;
    const edge_list *edges = reader->builder.edges;
    uint64_t id = 0;
    if (reader->edge_count) {
        return INPUT_ERROR(source, source->lines_read,
                           "a graph's `v` lines must come before its first `e` line");
    }
    if (!parse_whole(parts[1].text, &id)) {
        return INPUT_ERROR(source, source->lines_read,
                           "expected `v ID LABEL`, with a whole number as the id");
    }
    reader->is_sorted &=
        edges->slot_count == first_slot_of_graph(reader) || id > edges->ids.values[edges->slot_count - 1];
    return builder_add_vertex(&reader->builder, source, id, &parts[2]);
}

static gmine_status read_edge(graph_reader *reader, const field *parts)
{
    const text_source *source = reader->source;
    const edge_list *edges = reader->builder.edges;
    uint32_t ends[2];
    RETURN_IF_FAILED(reader->is_sorted ? GMINE_OK : sort_vertices(reader));
    for (unsigned side = 0; side < 2; side++) {
        uint64_t id = 0;
        if (!parse_whole(parts[1 + side].text, &id)) {
            return INPUT_ERROR(source, source->lines_read,
                               "expected `e ID ID LABEL`, with whole numbers as the ids");
        }
        if (!find_number(&edges->ids, first_slot_of_graph(reader), edges->slot_count, id, &ends[side])) {
            return INPUT_ERROR(source, source->lines_read, "this graph declares no vertex %" PRIu64, id);
        }
    }
    reader->edge_count++;
    return builder_add_edge(&reader->builder, source, edge_pack(ends[0], ends[1]),
                            wants_own_edge_labels(reader->builder.options) ? &parts[3] : NULL);
}

static gmine_status read_line(graph_reader *reader, span line)
{
    if (has_tag(line, 't')) {
        return start_graph(reader, line);
    }
    if (!reader->has_graph || !(has_tag(line, 'v') || has_tag(line, 'e'))) {
        return INPUT_ERROR(reader->source, reader->source->lines_read, "%s: expected %s",
                           excerpt_of(line).text,
                           reader->has_graph ? "a `t`, `v` or `e` line" : "the `t` line that starts a graph");
    }
    field_reader fields = fields_of(line, ' ');
    field parts[4];
    for (size_t i = 0; i < ARRAY_LENGTH(parts); i++) {
        (void)next_field(&fields, &parts[i]);
    }
    return (has_tag(line, 'v') ? read_vertex : read_edge)(reader, parts);
}

gmine_status read_labelled_collection(text_source *source, const input_options *options, edge_list *edges)
{
    graph_reader reader = {.source = source};
    span line = {0};
    gmine_status status = GMINE_OK;
    TRY(check_collection_options(source->context, source->name, options));
    TRY(dictionary_create(source->context, true, &reader.names));
    TRY(builder_create(source->context, options, edges, &reader.builder));
    TRY(source_next_row(source, comment_marks(options), &line));
    while (line.start) {
        TRY(read_line(&reader, line));
        TRY(source_next_row(source, comment_marks(options), &line));
    }
    TRY(end_graph(&reader));
    TRY(builder_finish(&reader.builder));
    if (reader.names.count == edges->collection.count) {
        dictionary_take_names(&reader.names, &edges->collection.names);
        keep_plain_numbers(&edges->collection.names, edges->collection.count);
    } else if (reader.names.count) {
        source_tell(source, GMINE_WARNING, reader.repeat_line,
                    "not every graph has a name of its own, so they are numbered from 0 in their order");
    }
done:
    builder_free(&reader.builder);
    dictionary_free(&reader.names);
    return status;
}
