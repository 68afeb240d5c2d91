#include "io/write/table_writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "engine/runtime/cpu/thread_pool.h"
#include "io/write/table_npy.h"
#include "prims/integers.h"
#include "prims/safe_text.h"

/* TSV and CSV */

static void put_separated_heading(table_writer *writer, const gmine_table *table)
{
    for (size_t column = 0; column < table->column_count; column++) {
        put_text(&writer->output, table->columns[column].name);
        const char *separator = writer->format == GMINE_FORMAT_CSV ? "," : "\t";
        put_text(&writer->output, column + 1 < table->column_count ? separator : "\n");
    }
}

static void put_separated_row(table_writer *writer, const gmine_table *table, const table_cell *cells)
{
    bool csv = writer->format == GMINE_FORMAT_CSV;
    for (size_t column = 0; column < table->column_count; column++) {
        if (column) {
            put_char(&writer->output, csv ? ',' : '\t');
        }
        if (!(cells[column] & CELL_IS_STRING)) {
            put_number(&writer->output, cells[column]);
        } else if (csv) {
            put_csv_field(&writer->output, table->strings + CELL_OFFSET(cells[column]));
        } else {
            writer->may_be_misread |= may_be_misread_in_tsv(table->strings + CELL_OFFSET(cells[column]));
            put_tsv_field(&writer->output, table->strings + CELL_OFFSET(cells[column]));
        }
    }
    put_char(&writer->output, '\n');
}

/* Aligned text */

static void widen_columns(table_writer *writer, const gmine_table *table)
{
    size_t *widths = writer->widths;
    for (size_t column = 0; column < table->column_count; column++) {
        widths[column] = max_u64(widths[column], strlen(table->columns[column].name));
    }
    for (size_t first = 0; first < table->cell_count; first += table->column_count) {
        for (size_t column = 0; column < table->column_count; column++) {
            char scratch[GMINE_SCRATCH_SIZE];
            const char *text = cell_text(table, table->cells[first + column], scratch);
            widths[column] = max_u64(widths[column], visible_width(text));
        }
    }
}

static void put_spaces(text_output *output, size_t count)
{
    for (; count; count--) {
        put_char(output, ' ');
    }
}

static void put_aligned_field(table_writer *writer, const gmine_table *table, size_t column, const char *text)
{
    size_t padding = writer->widths[column] - visible_width(text);
    size_t before = table->columns[column].kind == COLUMN_TEXT ? 0 : padding;
    put_spaces(&writer->output, before);
    put_visible_text(&writer->output, text);
    if (column + 1 < table->column_count) {
        put_spaces(&writer->output, padding - before + 2);
    } else {
        put_char(&writer->output, '\n');
    }
}

static void put_amount(text_output *output, const char *digits, const char *one, const char *many)
{
    put_text(output, digits);
    put_text(output, strcmp(digits, "1") ? many : one);
}

static void put_aligned_heading(table_writer *writer, const gmine_table *table)
{
    const char *counted = gmine_table_report(table, "counted");
    if (counted) {
        put_text(&writer->output, table_has_estimates(table) ? "Estimated counts of " : "Counts of ");
        put_text(&writer->output, counted);
        const char *graphs = gmine_table_report(table, "graph.graphs");
        put_text(&writer->output, graphs ? ", in " : " in a graph of ");
        if (graphs) {
            put_amount(&writer->output, graphs, " graph of ", " graphs of ");
        }
        put_amount(&writer->output, gmine_table_report(table, "graph.vertices"), " vertex and ",
                   " vertices and ");
        put_amount(&writer->output, gmine_table_report(table, "graph.edges"), " edge\n\n", " edges\n\n");
    }
    for (size_t column = 0; column < table->column_count; column++) {
        put_aligned_field(writer, table, column, table->columns[column].name);
    }
}

static void put_aligned_row(table_writer *writer, const gmine_table *table, const table_cell *cells)
{
    for (size_t column = 0; column < table->column_count; column++) {
        char scratch[GMINE_SCRATCH_SIZE];
        put_aligned_field(writer, table, column, cell_text(table, cells[column], scratch));
    }
}

/* JSON */

static void put_json_value(text_output *output, const char *text, bool is_number)
{
    if (is_number) {
        put_text(output, *text ? text : "null");
    } else {
        put_json_string(output, text);
    }
}

/* Moves from the value at one dotted path to just before the value at the next, closing and opening objects.
 * The path "" is the outside of the document. */
static void put_json_step(text_output *output, const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '.' ? i + 1 : shared;
    }
    for (const char *dot = strchr(from + shared, '.'); dot; dot = strchr(dot + 1, '.')) {
        put_char(output, '}');
    }
    if (!*to) {
        put_text(output, "}\n");
        return;
    }
    const char *separator = shared ? ", \"" : ",\n \"";
    put_text(output, *from ? separator : "{\"");
    for (to += shared; *to; to++) {
        if (*to == '.') {
            put_text(output, "\": {\"");
        } else {
            put_char(output, *to);
        }
    }
    put_text(output, "\": ");
}

/* Writes either the run's items or all the others, between two paths. */
static void put_json_report(text_output *output, const gmine_table *table, bool run, const char *from,
                            const char *to)
{
    for (const report_item *item = table->report; item < table->report + table->report_count; item++) {
        if (run == !strncmp(item->key, RUN_PREFIX, strlen(RUN_PREFIX))) {
            put_json_step(output, from, item->key);
            put_json_value(output, table->strings + item->offset, item->is_number);
            from = item->key;
        }
    }
    put_json_step(output, from, to);
}

static void put_json_heading(table_writer *writer, const gmine_table *table)
{
    put_json_report(&writer->output, table, false, "", "rows");
    put_char(&writer->output, '[');
}

static void put_json_row(table_writer *writer, const gmine_table *table, const table_cell *cells)
{
    text_output *output = &writer->output;
    put_text(output, writer->has_rows ? ",\n  {" : "\n  {");
    for (size_t column = 0; column < table->column_count; column++) {
        char scratch[GMINE_SCRATCH_SIZE];
        put_text(output, column ? ", \"" : "\"");
        put_text(output, table->columns[column].name);
        put_text(output, "\": ");
        put_json_value(output, cell_text(table, cells[column], scratch),
                       table->columns[column].kind == COLUMN_NUMBER);
    }
    put_char(output, '}');
}

static const struct {
    void (*put_heading)(table_writer *writer, const gmine_table *table);
    void (*put_row)(table_writer *writer, const gmine_table *table, const table_cell *cells);
} formats[] = {
    [GMINE_FORMAT_TABLE] = {put_aligned_heading, put_aligned_row},
    [GMINE_FORMAT_TSV] = {put_separated_heading, put_separated_row},
    [GMINE_FORMAT_CSV] = {put_separated_heading, put_separated_row},
    [GMINE_FORMAT_JSON] = {put_json_heading, put_json_row},
};

void table_writer_start(table_writer *writer, gmine_format format, FILE *stream)
{
    *writer = (table_writer){.output.stream = stream, .format = format};
}

static void put_row_range(table_writer *writer, const gmine_table *table, size_t first, size_t end)
{
    for (size_t row = first; row < end && !writer->output.error; row++) {
        formats[writer->format].put_row(writer, table, table->cells + row * table->column_count);
        writer->has_rows = true;
    }
}

enum { CELLS_PER_PART = 1 << 16, MOST_PARTS = 32 };

/* One thread's rows, spelled out in memory. */
typedef struct {
    FILE *stream;
    char *text;
    size_t length;
    int error;
} row_part;

typedef struct {
    const table_writer *model;
    const gmine_table *table;
    size_t first_row, part_rows;
    row_part *parts;
} spelling;

static void spell_part(void *shared, uint64_t index)
{
    const spelling *job = shared;
    row_part *part = &job->parts[index];
    size_t first = job->first_row + index * job->part_rows;
    size_t end = min_u64(first + job->part_rows, gmine_table_row_count(job->table));
    table_writer writer = *job->model;
    writer.output.stream = part->stream;
    writer.output.length = 0;
    writer.has_rows |= first != 0;
    writer.output.error = fseek(part->stream, 0, SEEK_SET) ? errno : 0;
    put_row_range(&writer, job->table, first, end);
    (void)output_flush(&writer.output);
    part->error = writer.output.error;
}

/* Spelling numbers costs more than writing them. Only the calling thread touches the user's stream. Returns
 * the rows that it wrote, which are none if the table is small or memory is short. */
static size_t put_rows_in_parts(table_writer *writer, const gmine_table *table)
{
    size_t row_count = gmine_table_row_count(table);
    size_t part_rows = CELLS_PER_PART / table->column_count;
    size_t wanted = min_u64(min_u64(table->threads, MOST_PARTS), row_count / part_rows);
    row_part parts[MOST_PARTS] = {0};
    size_t count = 0;
    while (wanted > 1 && count < wanted &&
           (parts[count].stream = open_memstream(&parts[count].text, &parts[count].length))) {
        count++;
    }
    thread_pool pool = {.size = table->threads}; /* A table may outlive its context. */
    size_t written = 0;
    for (bool spelled = count > 1; spelled && written < row_count && !writer->output.error;) {
        run_items(&pool, count, true, spell_part, &(spelling){writer, table, written, part_rows, parts});
        for (size_t i = 0; i < count && (spelled = !parts[i].error); i++) {
            put_bytes(&writer->output, parts[i].text, parts[i].length);
            written = min_u64(written + part_rows, row_count);
            writer->has_rows = true;
        }
    }
    thread_pool_stop(&pool);
    for (size_t i = 0; i < count; i++) {
        (void)fclose(parts[i].stream);
        free(parts[i].text);
    }
    return written;
}

static void put_rows(table_writer *writer, const gmine_table *table)
{
    if (writer->format == GMINE_FORMAT_TABLE) {
        widen_columns(writer, table);
    }
    if (!writer->has_heading) {
        formats[writer->format].put_heading(writer, table);
        writer->has_heading = true;
    }
    put_row_range(writer, table, put_rows_in_parts(writer, table), gmine_table_row_count(table));
}

gmine_status table_writer_rows(table_writer *writer, const gmine_table *table)
{
    put_rows(writer, table);
    return output_flush(&writer->output);
}

gmine_status table_writer_finish(table_writer *writer, const gmine_table *table)
{
    put_rows(writer, table);
    if (writer->format == GMINE_FORMAT_JSON) {
        put_char(&writer->output, ']');
        put_json_report(&writer->output, table, true, "rows", "");
    }
    return output_flush(&writer->output);
}

gmine_status gmine_table_write(const gmine_table *table, gmine_format format, FILE *stream)
{
    if (table && stream && format == GMINE_FORMAT_NPY) {
        return table_write_npy(table, stream);
    }
    if (!table || !stream || (size_t)format >= ARRAY_LENGTH(formats)) {
        return GMINE_ERROR_ARGUMENT;
    }
    table_writer writer;
    table_writer_start(&writer, format, stream);
    return table_writer_finish(&writer, table);
}
