#include "io/vertices/vertex_table.h"

#include "engine/runtime/host_memory.h"
#include "io/formats/file_format.h"
#include "io/layout/headings.h"
#include "io/layout/row_sample.h"
#include "io/rows/conditions.h"
#include "io/text/numbers.h"

enum { ID_COLUMNS = 16 }; /* The ids are looked for among so many. */

static gmine_status index_vertices(gmine_context *context, vertex_table *table)
{
    const edge_list *edges = table->edges;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, table->marks, edges->slot_count));
    for (uint32_t slot = 0; slot < edges->slot_count; slot++) {
        table->marks[slot] = edges->every_slot_is_a_vertex ? not_in_table : not_a_vertex;
    }
    if (!edges->every_slot_is_a_vertex) {
        mark_used_slots(context, edges, (uint32_t *const[]){table->marks, table->marks}, not_in_table);
    }
    table->side_starts[1] = edges->ids.second_side;
    table->side_starts[2] = edges->slot_count;
    for (unsigned side = 0; side < 2 && !names_are_numbers(&edges->ids); side++) {
        RETURN_IF_FAILED(dictionary_create(context, true, &table->side_ids[side]));
        for (uint32_t slot = table->side_starts[side]; slot < table->side_starts[side + 1]; slot++) {
            uint32_t index = 0;
            id_key key = text_key(span_of(edges->ids.text + edges->ids.values[slot]));
            RETURN_IF_FAILED(dictionary_add(&table->side_ids[side], key, &index));
            RETURN_IF_FAILED(slot % SLICE_ROWS ? GMINE_OK : context_progress(context, "reading", 0));
        }
    }
    return GMINE_OK;
}

gmine_status find_vertex(vertex_table *table, const field *id, unsigned side, uint32_t *slot)
{
    const edge_list *edges = table->edges;
    uint32_t start = table->side_starts[side];
    uint64_t number = 0;
    if (!names_are_numbers(&edges->ids)) {
        RETURN_IF_FAILED(look_up_field(&table->side_ids[side], id, false, slot));
        *slot = *slot == UINT32_MAX ? not_a_vertex : start + *slot;
    } else if (!parse_whole(id->text, &number) ||
               !find_number(&edges->ids, start, table->side_starts[side + 1], number, slot) ||
               table->marks[*slot] == not_a_vertex) {
        *slot = not_a_vertex;
    }
    return GMINE_OK;
}

static gmine_status names_vertex(vertex_table *table, span row, size_t column, bool *names)
{
    field id = whole_field_at(row, table->separator, column);
    uint32_t slots[2] = {not_a_vertex, not_a_vertex};
    for (unsigned side = 0; side < 2 && id.text.length && !name_problem(&id) && !line_problem(id.text);
         side++) {
        RETURN_IF_FAILED(find_vertex(table, &id, side, &slots[side]));
    }
    *names = slots[0] != not_a_vertex || slots[1] != not_a_vertex;
    return GMINE_OK;
}

/* The first column that holds vertices. Small numbers do so by chance, so a later one must be headed as ids
 * are. */
static gmine_status choose_id_column(vertex_table *table, const row_sample *sample, size_t unheaded,
                                     bool avoids_label)
{
    size_t best = 0;
    for (size_t column = 0; column < ID_COLUMNS; column++) {
        size_t hits = 0;
        for (size_t row = 1; row < sample->count; row++) {
            bool names = false;
            RETURN_IF_FAILED(names_vertex(table, sample->rows[row].text, column, &names));
            hits += names;
        }
        span heading = column < unheaded ? span_of("") : sample_field(sample, 0, column - unheaded);
        bool is_headed = heading.length && !looks_numeric(heading) && heading_means(heading, HEADS_VERTEX) &&
                         !is_digit(span_end(heading)[-1]);
        size_t score = 1U + !is_index_heading(heading) + is_headed;
        if (hits && score > best && !(avoids_label && column == table->label_column)) {
            best = score;
            table->id_column = column;
        }
    }
    return GMINE_OK;
}

static bool has_word_above_numbers(const row_sample *sample)
{
    for (size_t column = 0; column < ID_COLUMNS && sample->count > 1; column++) {
        size_t row = 1;
        while (row < sample->count && looks_numeric(sample_field(sample, row, column))) {
            row++;
        }
        span top = sample_field(sample, 0, column);
        if (row == sample->count && !looks_numeric(top) && !is_missing_value(top)) {
            return true;
        }
    }
    return false;
}

/* A first row that names no vertex of the graph is a header or a vertex with no edge. */
static gmine_status first_row_is_header(vertex_table *table, const row_sample *sample, bool *is_header)
{
    bool is_vertex = false;
    span id = sample_field(sample, 0, table->id_column);
    RETURN_IF_FAILED(names_vertex(table, sample->rows[0].text, table->id_column, &is_vertex));
    if (is_vertex || looks_numeric(id)) {
        return GMINE_OK;
    }
    *is_header = !id.length || has_word_above_numbers(sample) ||
                 (heading_means(id, HEADS_VERTEX) && !is_digit(span_end(id)[-1]));
    if (!*is_header) {
        source_tell(&table->source, GMINE_WARNING, sample->rows[0].line,
                    "%s was read as a vertex with no edge; if it is a heading, make it `id`",
                    excerpt_of(id).text);
    }
    return GMINE_OK;
}

static gmine_status find_columns(vertex_table *table, vertex_file file, const row_sample *sample,
                                 bool *has_header)
{
    size_t width = sample_width(sample, 0);
    size_t unheaded = sample->count > 1 && *span_trim(sample->rows[0].text).start == '"' && width > 1 &&
                      sample_width(sample, 1) == width + 1;
    column_choice label = {0};
    table->separator = sample->separator;
    *has_header = unheaded || (width > 2 && is_index_heading(sample_field(sample, 0, 0)));
    table->id_column = *has_header;
    if (file.label_column &&
        !read_column_choice(whole_field_at(span_of(file.label_column), '\n', 0), &label)) {
        return SET_ERROR(table->source.context, GMINE_ERROR_ARGUMENT,
                         "--label-column takes a heading, or a number from 1");
    }
    if (label.name.length &&
        !find_heading(sample->rows[0].text, sample->separator, label.name, &label.index)) {
        return INPUT_ERROR(&table->source, sample->rows[0].line,
                           "--label-column names %s, which is not a heading in %s",
                           excerpt_of(label.name).text, excerpt_of(sample->rows[0].text).text);
    }
    *has_header |= label.name.length != 0;
    table->label_column =
        file.label_column ? label.index + (label.name.length ? unheaded : 0) : table->id_column + 1;
    RETURN_IF_FAILED(file.lists_vertices || file.label_column
                         ? choose_id_column(table, sample, unheaded, file.label_column != NULL)
                         : GMINE_OK);
    return file.lists_vertices && !*has_header ? first_row_is_header(table, sample, has_header) : GMINE_OK;
}

/* Rows of one field have no separator, so the blanks in a name are its own. */
static gmine_status holds_whole_names(vertex_table *table, const row_sample *sample, bool *whole)
{
    table->separator = '\t';
    for (size_t row = 0; row < sample->count && !*whole && sample->separator != '\t'; row++) {
        RETURN_IF_FAILED(sample_width(sample, row) > 1 ? names_vertex(table, sample->rows[row].text, 0, whole)
                                                       : GMINE_OK);
    }
    return GMINE_OK;
}

gmine_status vertex_table_open(gmine_context *context, vertex_file file, const input_options *options,
                               const edge_list *edges, vertex_table *table)
{
    row_sample *sample = NULL;
    bool has_header = false;
    bool whole_names = false;
    span header = {0};
    gmine_status status = GMINE_OK;
    *table = (vertex_table){.comment = comment_marks(options), .separator = ' ', .edges = edges};
    TRY(source_open(context, file.path, (source_options){.encoding = options->encoding}, &table->source));
    TRY(refuse_unsupported(&table->source, false));
    TRY(index_vertices(context, table));
    TRY(dictionary_create(context, true, &table->labels));
    TRY(HOST_ALLOCATE(context, sample, 1));
    TRY(take_sample(&table->source, table->comment, 0, sample));
    TRY(file.lists_vertices ? holds_whole_names(table, sample, &whole_names) : GMINE_OK);
    sample->separator = (char)(whole_names ? '\t' : sample->separator);
    TRY(sample->count ? find_columns(table, file, sample, &has_header) : GMINE_OK);
    TRY(has_header ? source_next_record(&table->source, table->separator, table->comment, &header)
                   : GMINE_OK);
    if (has_header && file.lists_vertices) {
        source_tell(&table->source, GMINE_NOTE, table->source.lines_read,
                    "%s was skipped as a header; the ids are column %zu", excerpt_of(header).text,
                    table->id_column + 1);
    }
done:
    host_free(sample);
    return status;
}

void vertex_table_close(vertex_table *table)
{
    host_free(table->marks);
    dictionary_free(&table->labels);
    dictionary_free(&table->side_ids[0]);
    dictionary_free(&table->side_ids[1]);
    source_close(&table->source);
}

gmine_status next_vertex_row(vertex_table *table, vertex_row *row)
{
    RETURN_IF_FAILED(source_next_record(&table->source, table->separator, table->comment, &row->text));
    if (!row->text.start) {
        return source_check_unchanged(&table->source);
    }
    row->id = whole_field_at(row->text, table->separator, table->id_column);
    row->label = whole_field_at(row->text, table->separator, table->label_column);
    const char *problem = name_problem(&row->id);
    return problem ? INPUT_ERROR(&table->source, table->source.lines_read, "%s", problem) : GMINE_OK;
}

uint32_t count_left_out(const vertex_table *table, excerpt *first)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < table->edges->slot_count; slot++) {
        char digits[NAME_NUMBER_SIZE];
        if (table->marks[slot] == not_in_table && !count++) {
            *first = excerpt_of(span_of(name_text(&table->edges->ids, slot, digits)));
        }
    }
    return count;
}
