#include "api/jobs/pattern_table.h"

#include "api/jobs/estimate_table.h"
#include "engine/runtime/host_memory.h"
#include "io/table/label_row.h"
#include "io/table/table_builder.h"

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
    TRY(kind.labelled ? allocate_label_row(graph, &labels) : GMINE_OK);
    table_builder table = start_counts(graph->context, columns, ARRAY_LENGTH(columns) - !kind.labelled,
                                       census->row_count, kind.goal);
    table_cell name = 0;
    table_cell edges = 0;
    for (const census_row *row = census->rows; row < census->rows + census->row_count; row++) {
        /* Millions of labelled rows may share a few shapes. */
        if (row == census->rows || row->pattern.arcs != row[-1].pattern.arcs) {
            char text[PATTERN_TEXT_SIZE];
            pattern_text(&row->pattern, kind.directed, text);
            name = table_text_cell(&table,
                                   kind.directed ? triad_name(&row->pattern) : pattern_name(&row->pattern));
            edges = table_text_cell(&table, text);
        }
        table_add_number(&table, row->pattern.size);
        table_add_cell(&table, name);
        table_add_cell(&table, edges);
        if (kind.estimated) {
            table_add_estimate(&table, kind.estimated->estimates[row - census->rows]);
        } else {
            table_add_count(&table, row->count);
        }
        if (labels) {
            write_label_row(&graph->label_names, row->pattern.labels, row->pattern.size, labels);
            table_add_text(&table, labels);
        }
    }
    table_report_graph(&table, graph, kind.counted);
    table_report_run(&table, &census->run);
    if (kind.estimated) {
        table_report_sampling(&table, kind.goal, kind.estimated->summary, kind.estimated->most_unseen);
    }
    status = table_finish(&table, result);
done:
    host_free(labels);
    host_free(census->rows);
    *census = (census_result){0};
    return status;
}
