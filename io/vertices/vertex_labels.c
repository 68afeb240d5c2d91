/* --vertex-labels. A vertex's mark is its draft label. */
#include "engine/runtime/host_memory.h"
#include "io/vertices/vertex_files.h"
#include "io/vertices/vertex_table.h"

typedef struct {
    vertex_table table;
    const input_options *options;
    bool knows_columns;
    uint64_t rows_ignored, first_ignored_line;
} label_reader;

static gmine_status set_label(label_reader *reader, const vertex_row *row, uint32_t slot)
{
    vertex_table *table = &reader->table;
    uint32_t draft = 0;
    RETURN_IF_FAILED(
        draft_label(&table->source, &table->labels, &row->label, reader->options->default_label, &draft));
    if (table->marks[slot] != not_in_table && table->marks[slot] != draft) {
        const name_table *names = &table->labels.names;
        return INPUT_ERROR(&table->source, table->source.lines_read,
                           "vertex %s is labelled %s here, but %s above", excerpt_of(row->id.text).text,
                           excerpt_of(row->label.text).text,
                           excerpt_of(span_of(names->text + names->values[table->marks[slot]])).text);
    }
    table->marks[slot] = draft;
    return GMINE_OK;
}

static gmine_status read_row(label_reader *reader, const vertex_row *row)
{
    vertex_table *table = &reader->table;
    bool used = false;
    for (unsigned side = 0; side < 2; side++) {
        uint32_t slot = 0;
        RETURN_IF_FAILED(find_vertex(table, &row->id, side, &slot));
        RETURN_IF_FAILED(slot == not_a_vertex ? GMINE_OK : set_label(reader, row, slot));
        used |= slot != not_a_vertex;
    }
    if (used && !reader->knows_columns &&
        field_at(row->text, table->separator, table->label_column + 1).length) {
        source_tell(
            &table->source, GMINE_WARNING, table->source.lines_read,
            "the label is %s; further fields are ignored, here and below, unless --label-column names one",
            excerpt_of(row->label.text).text);
        reader->knows_columns = true;
    }
    if (!used && !reader->rows_ignored++) {
        reader->first_ignored_line = table->source.lines_read;
    }
    return GMINE_OK;
}

static gmine_status label_the_rest(label_reader *reader)
{
    vertex_table *table = &reader->table;
    excerpt first = {0};
    uint32_t left_out = count_left_out(table, &first);
    uint32_t draft = 0;
    if (left_out && !reader->options->default_label) {
        return INPUT_ERROR(&table->source, 0,
                           "vertex %s has no label (vertices without one: %" PRIu32
                           "); give each an `id label` row, or pass --default-label",
                           first.text, left_out);
    }
    if (left_out) {
        RETURN_IF_FAILED(draft_label(&table->source, &table->labels, &(field){.text = span_of("")},
                                     reader->options->default_label, &draft));
        /* With no label from the file at all, its ids are not the graph's. */
        source_tell(&table->source, table->labels.count > 1 ? GMINE_NOTE : GMINE_WARNING, 0,
                    "vertex %s has no row, and gets the default label (such vertices: %" PRIu32 ")",
                    first.text, left_out);
    }
    for (uint32_t slot = 0; slot < table->edges->slot_count; slot++) {
        table->marks[slot] = table->marks[slot] >= not_in_table ? draft : table->marks[slot];
    }
    if (reader->rows_ignored) {
        source_tell(&table->source, GMINE_NOTE, reader->first_ignored_line,
                    "this row names no vertex of the graph and was ignored (such rows: %" PRIu64 ")",
                    reader->rows_ignored);
    }
    return GMINE_OK;
}

gmine_status read_vertex_labels(gmine_context *context, const input_options *options, edge_list *edges)
{
    label_reader reader = {.options = options, .knows_columns = options->label_column != NULL};
    vertex_row row;
    gmine_status status = GMINE_OK;

    TRY(vertex_table_open(context, (vertex_file){options->vertex_labels, options->label_column, false},
                          options, edges, &reader.table));
    TRY(next_vertex_row(&reader.table, &row));
    while (row.text.start) {
        TRY(read_row(&reader, &row));
        TRY(next_vertex_row(&reader.table, &row));
    }
    TRY(label_the_rest(&reader));
    TRY(replace_labels(&reader.table.labels, &reader.table.marks, edges));
done:
    vertex_table_close(&reader.table);
    return status;
}
