#include "pattern_table.h"

#include <string.h>

#include "host_memory.h"
#include "table_builder.h"

static char *append_csv_field(char *end, const char *text)
{
    bool quoted = !*text || strpbrk(text, ",\"\r\n") || *text == ' ' || text[strlen(text) - 1] == ' ';
    if (quoted) {
        *end++ = '"';
    }
    for (; *text; text++) {
        if (*text == '"') {
            *end++ = '"';
        }
        *end++ = *text;
    }
    if (quoted) {
        *end++ = '"';
    }
    return end;
}

static void write_labels(const name_table *names, const pattern_id *pattern, char *row)
{
    for (unsigned v = 0; v < pattern->size; v++) {
        char digits[NAME_NUMBER_SIZE];
        row = append_csv_field(row, name_text(names, pattern->labels[v], digits));
        *row++ = v + 1 < pattern->size ? ',' : '\0';
    }
}

/* Room for the longest label at every vertex, with every letter a quote. */
static uint64_t label_row_bytes(const gmine_graph *graph)
{
    uint64_t longest = 0;
    for (uint32_t code = 0; code < graph->facts.label_count; code++) {
        char digits[NAME_NUMBER_SIZE];
        longest = max_u64(longest, strlen(name_text(&graph->label_names, code, digits)));
    }
    return MAX_PATTERN_SIZE * (2 * longest + 3);
}

gmine_status pattern_table(const gmine_graph *graph, census_result *census, pattern_columns kind,
                           gmine_table **result)
{
    static const table_column columns[] = {{"size", COLUMN_NUMBER},
                                           {"name", COLUMN_TEXT},
                                           {"pattern", COLUMN_TEXT},
                                           {"count", COLUMN_COUNT},
                                           {"labels", COLUMN_TEXT}};
    char *labels = NULL;
    gmine_status status = GMINE_OK;
    TRY(kind.labelled ? HOST_ALLOCATE(graph->context, labels, label_row_bytes(graph)) : GMINE_OK);
    table_builder table =
        table_start(graph->context, columns, ARRAY_LENGTH(columns) - !kind.labelled, census->row_count);
    const char *name = "";
    char edges[PATTERN_TEXT_SIZE] = "";
    for (const census_row *row = census->rows; row < census->rows + census->row_count; row++) {
        /* Millions of labelled rows may share a few shapes. */
        if (row == census->rows || row->pattern.arcs != row[-1].pattern.arcs) {
            name = kind.directed ? triad_name(&row->pattern) : pattern_name(&row->pattern);
            pattern_text(&row->pattern, kind.directed, edges);
        }
        table_add_number(&table, row->pattern.size);
        table_add_text(&table, name);
        table_add_text(&table, edges);
        table_add_count(&table, row->count);
        if (labels) {
            write_labels(&graph->label_names, &row->pattern, labels);
            table_add_text(&table, labels);
        }
    }
    table_report_graph(&table, graph, kind.counted);
    table_report_run(&table, &census->run);
    status = table_finish(&table, result);
done:
    host_free(labels);
    host_free(census->rows);
    *census = (census_result){0};
    return status;
}
