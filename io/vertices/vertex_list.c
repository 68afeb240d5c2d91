/* --vertices. A vertex's mark is its new slot. */
#include "engine/runtime/host_memory.h"
#include "io/ids/named_ids.h"
#include "io/text/numbers.h"
#include "io/vertices/vertex_files.h"
#include "io/vertices/vertex_table.h"
#include "prims/decimal.h"

typedef struct {
    vertex_table table;
    const input_options *options;
    bool labels_from_table, keeps_labels;
    id_dictionary ids;
    uint32_t *labels; /* Drafts, by new slot. */
    uint64_t label_capacity;
} list_reader;

static gmine_status add_label(list_reader *reader, const vertex_row *row, uint32_t old_slot, uint32_t slot)
{
    vertex_table *table = &reader->table;
    char digits[NAME_NUMBER_SIZE];
    field label = reader->labels_from_table ? row->label : (field){.text = span_of("")};
    if (!reader->labels_from_table && old_slot != not_a_vertex) {
        label.text = span_of(name_text(&table->edges->label_names, table->edges->labels[old_slot], digits));
    }
    RETURN_IF_FAILED(
        HOST_GROW(table->source.context, reader->labels, reader->label_capacity, (uint64_t)slot + 1));
    return draft_label(&table->source, &table->labels, &label, reader->options->default_label,
                       &reader->labels[slot]);
}

static gmine_status add_vertex(list_reader *reader, const vertex_row *row)
{
    vertex_table *table = &reader->table;
    field id = row->id;
    char digits[NAME_NUMBER_SIZE];
    uint64_t number = 0;
    uint32_t old_slot = 0;
    uint32_t slot = 0;
    uint32_t count = reader->ids.count;
    if (!id.text.length) {
        return INPUT_ERROR(&table->source, table->source.lines_read, "the row has no id");
    }
    RETURN_IF_FAILED(find_vertex(table, &id, 1, &old_slot));
    if (names_are_numbers(&table->edges->ids) && reader->options->ids != IDS_TEXT &&
        parse_whole(id.text, &number)) {
        id.text = span_of(number_text(number, digits, sizeof digits));
    }
    RETURN_IF_FAILED(look_up_field(&reader->ids, &id, true, &slot));
    if (slot != count) {
        return INPUT_ERROR(&table->source, table->source.lines_read, "vertex %s is listed a second time",
                           excerpt_of(id.text).text);
    }
    if (old_slot != not_a_vertex) {
        table->marks[old_slot] = slot;
    }
    return reader->labels_from_table || reader->keeps_labels ? add_label(reader, row, old_slot, slot)
                                                             : GMINE_OK;
}

gmine_status read_vertex_list(gmine_context *context, const input_options *options, edge_list *edges)
{
    if (edges->ids.second_side || options->bipartite) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "--vertices cannot be combined with --bipartite or a bipartite file, since it "
                         "cannot tell the sides");
    }
    const char *label_column = options->vertex_labels ? NULL : options->label_column;
    list_reader reader = {.options = options,
                          .labels_from_table = label_column != NULL,
                          .keeps_labels = edges->labels && !options->vertex_labels};
    vertex_table *table = &reader.table;
    vertex_row row;
    excerpt first = {0};
    gmine_status status = GMINE_OK;

    TRY(vertex_table_open(context, (vertex_file){options->vertices, label_column, true}, options, edges,
                          table));
    TRY(dictionary_create(context, true, &reader.ids));
    TRY(next_vertex_row(table, &row));
    while (row.text.start) {
        TRY(add_vertex(&reader, &row));
        TRY(next_vertex_row(table, &row));
    }
    uint32_t left_out = count_left_out(table, &first);
    if (left_out) {
        TRY(INPUT_ERROR(&table->source, 0,
                        "vertex %s of the graph is not listed (such vertices: %" PRIu32
                        "); --vertices needs a row for each",
                        first.text, left_out));
    }
    renumber_rows(context, edges, table->marks, table->marks);
    edges->slot_count = reader.ids.count;
    edges->every_slot_is_a_vertex = true;
    take_ids_in_order(&reader.ids, NULL, edges);
    TRY(replace_labels(&table->labels, &reader.labels, edges));
done:
    host_free(reader.labels);
    dictionary_free(&reader.ids);
    vertex_table_close(table);
    return status;
}
