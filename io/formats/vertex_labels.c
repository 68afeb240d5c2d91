#include "io/formats/vertex_labels.h"

#include "engine/runtime/host_memory.h"
#include "io/formats/file_format.h"
#include "io/ids/label_codes.h"
#include "io/layout/headings.h"
#include "io/layout/list_layout.h"
#include "io/text/numbers.h"
#include "io/text/unicode.h"

static const uint32_t not_a_vertex = UINT32_MAX;
static const uint32_t unlabelled = UINT32_MAX - 1;

typedef struct {
    text_source source;
    edge_list *edges;
    uint32_t side_starts[3];   /* A graph that is not bipartite has an empty first side. */
    id_dictionary side_ids[2]; /* For text ids. */
    id_dictionary labels;
    char separator;
    size_t id_column;
    bool warned_of_columns;
    uint64_t rows_ignored, first_ignored_line;
} label_reader;

static gmine_status prepare_slots(gmine_context *context, label_reader *reader)
{
    edge_list *edges = reader->edges;
    host_free(edges->labels);
    name_table_free(&edges->label_names);
    edges->label_count = 0;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, edges->labels, edges->slot_count));
    for (uint32_t slot = 0; slot < edges->slot_count; slot++) {
        edges->labels[slot] = edges->every_slot_is_a_vertex ? unlabelled : not_a_vertex;
    }
    if (!edges->every_slot_is_a_vertex) {
        mark_used_slots(context, edges, (uint32_t *const[]){edges->labels, edges->labels}, unlabelled);
    }
    reader->side_starts[1] = edges->ids.second_side;
    reader->side_starts[2] = edges->slot_count;
    for (unsigned side = 0; side < 2 && !names_are_numbers(&edges->ids); side++) {
        RETURN_IF_FAILED(dictionary_create(context, true, &reader->side_ids[side]));
        for (uint32_t slot = reader->side_starts[side]; slot < reader->side_starts[side + 1]; slot++) {
            uint32_t index = 0;
            id_key key = text_key(span_of(edges->ids.text + edges->ids.values[slot]));
            RETURN_IF_FAILED(dictionary_add(&reader->side_ids[side], key, &index));
            RETURN_IF_FAILED(slot % SLICE_ROWS ? GMINE_OK : context_progress(context, "reading", 0));
        }
    }
    return GMINE_OK;
}

static gmine_status find_columns(label_reader *reader, const char *comment)
{
    row_sample *sample = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(reader->source.context, sample, 1));
    gmine_status status = take_sample(&reader->source, comment, sample);
    if (!status && sample->count) {
        reader->separator = sample->separator;
        size_t width = sample_width(sample, 0);
        bool has_row_names = sample->count > 1 && *span_trim(sample->rows[0].text).start == '"' &&
                             width > 1 && sample_width(sample, 1) == width + 1;
        reader->id_column = has_row_names || (width > 2 && is_index_heading(sample_field(sample, 0, 0)));
        if (reader->id_column) {
            status = source_skip_lines(&reader->source, 1);
        }
    }
    host_free(sample);
    return status;
}

/* Sets *slot to not_a_vertex if that side has no such vertex. */
static gmine_status find_vertex(label_reader *reader, const field *id, unsigned side, uint32_t *slot)
{
    const edge_list *edges = reader->edges;
    uint32_t start = reader->side_starts[side];
    uint64_t number = 0;
    if (!names_are_numbers(&edges->ids)) {
        RETURN_IF_FAILED(look_up_field(&reader->side_ids[side], id, false, slot));
        *slot = *slot == UINT32_MAX ? not_a_vertex : start + *slot;
    } else if (!parse_whole(id->text, &number) ||
               !find_number(&edges->ids, start, reader->side_starts[side + 1], number, slot) ||
               edges->labels[*slot] == not_a_vertex) {
        *slot = not_a_vertex;
    }
    return GMINE_OK;
}

static gmine_status set_label(label_reader *reader, const field *id, const field *label, uint32_t slot)
{
    uint32_t *labels = reader->edges->labels;
    uint32_t draft = 0;
    RETURN_IF_FAILED(draft_label(&reader->source, &reader->labels, label, &draft));
    if (labels[slot] != unlabelled && labels[slot] != draft) {
        const name_table *names = &reader->labels.names;
        excerpt vertex = excerpt_of(id->text);
        excerpt now = excerpt_of(label->text);
        excerpt before = excerpt_of(span_of(names->text + names->values[labels[slot]]));
        return INPUT_ERROR(&reader->source, reader->source.lines_read,
                           "vertex %s is labelled %s here, but %s above", vertex.text, now.text, before.text);
    }
    labels[slot] = draft;
    return GMINE_OK;
}

static gmine_status read_row(label_reader *reader, span line)
{
    text_source *source = &reader->source;
    field_reader fields = fields_of(line, reader->separator);
    field id;
    field label;
    field further;
    for (size_t column = 0; column <= reader->id_column; column++) {
        (void)next_field(&fields, &id);
    }
    (void)next_field(&fields, &label);
    (void)next_field(&fields, &further);
    const char *problem = name_problem(&id);
    if (problem) {
        return INPUT_ERROR(source, source->lines_read, "%s", problem);
    }
    bool used = false;
    for (unsigned side = 0; side < 2; side++) {
        uint32_t slot = 0;
        RETURN_IF_FAILED(find_vertex(reader, &id, side, &slot));
        RETURN_IF_FAILED(slot == not_a_vertex ? GMINE_OK : set_label(reader, &id, &label, slot));
        used |= slot != not_a_vertex;
    }
    if (used && further.text.length && !reader->warned_of_columns) {
        excerpt text = excerpt_of(label.text);
        source_tell(source, GMINE_WARNING, source->lines_read,
                    "the label is %s; further fields are ignored, here and below", text.text);
        reader->warned_of_columns = true;
    }
    if (!used && !reader->rows_ignored++) {
        reader->first_ignored_line = source->lines_read;
    }
    return GMINE_OK;
}

static gmine_status check_all_labelled(label_reader *reader)
{
    edge_list *edges = reader->edges;
    uint32_t missing = 0;
    uint32_t example = 0;
    for (uint32_t slot = edges->slot_count; slot--;) {
        if (edges->labels[slot] == unlabelled) {
            missing++;
            example = slot;
        }
        edges->labels[slot] = edges->labels[slot] == not_a_vertex ? 0 : edges->labels[slot];
    }
    if (missing) {
        char digits[NAME_NUMBER_SIZE];
        excerpt vertex = excerpt_of(span_of(name_text(&edges->ids, example, digits)));
        return INPUT_ERROR(&reader->source, 0,
                           "vertex %s has no label (vertices without one: %" PRIu32
                           "); every vertex needs an `id label` row",
                           vertex.text, missing);
    }
    if (reader->rows_ignored) {
        source_tell(&reader->source, GMINE_NOTE, reader->first_ignored_line,
                    "this row names no vertex of the graph and was ignored (such rows: %" PRIu64 ")",
                    reader->rows_ignored);
    }
    return GMINE_OK;
}

gmine_status read_vertex_labels(gmine_context *context, const input_options *options, edge_list *edges)
{
    label_reader reader = {.edges = edges};
    gmine_status status = GMINE_OK;

    span line = {0};
    TRY(source_open(context, options->vertex_labels, options->encoding, &reader.source));
    TRY(refuse_unsupported(&reader.source, false));
    TRY(prepare_slots(context, &reader));
    TRY(dictionary_create(context, true, &reader.labels));
    TRY(find_columns(&reader, comment_marks(options)));
    TRY(source_next_row(&reader.source, comment_marks(options), &line));
    while (line.start) {
        TRY(read_row(&reader, line));
        TRY(source_next_row(&reader.source, comment_marks(options), &line));
    }
    TRY(check_all_labelled(&reader));
    TRY(settle_labels(&reader.labels, false, edges));
done:
    dictionary_free(&reader.labels);
    dictionary_free(&reader.side_ids[0]);
    dictionary_free(&reader.side_ids[1]);
    source_close(&reader.source);
    return status;
}
