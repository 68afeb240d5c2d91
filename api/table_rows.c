#include "api/arguments.h"
#include "api/options/options.h"
#include "engine/runtime/host_memory.h"
#include "io/select_rows.h"
#include "io/table/table_builder.h"

static gmine_status tabulate(gmine_context *context, const row_selection *selection,
                             const input_options *input, gmine_table **rows)
{
    static const table_column columns[] = {{"row", COLUMN_NUMBER}, {"light", COLUMN_NUMBER}};
    table_builder table = table_start(context, columns, ARRAY_LENGTH(columns), selection->row_count);
    for (uint64_t row = 0; row < selection->row_count; row++) {
        if (selection->fates[row] != ROW_IS_NOT_KEPT) {
            table_add_number(&table, row);
            table_add_number(&table, selection->fates[row] == ROW_IS_LIGHT);
        }
    }
    table_report_number(&table, "source", selection->columns[0] + 1);
    table_report_number(&table, "target", selection->columns[1] + 1);
    if (input->time) {
        table_report_number(&table, "time", selection->columns[TIME_COLUMN] + 1);
    }
    if (input->graph_column) {
        table_report_number(&table, "graph_column", selection->columns[GRAPH_COLUMN] + 1);
    }
    if (reads_edge_labels(input)) {
        table_report_number(&table, "edge_labels", selection->columns[LABEL_COLUMN] + 1);
    }
    return table_finish(&table, rows);
}

gmine_status gmine_select_rows(gmine_context *context, const char *csv, const char *const *options,
                               gmine_table **rows)
{
    CLEAR_OUT(rows);
    REQUIRE(context, rows);
    REQUIRE(context, csv);
    option_values values;
    row_selection selection = {0};
    gmine_status status = GMINE_OK;
    TRY(options_read(context, SCOPE_LOAD, options, &values));
    const input_options *input = &values.input;
    input_options others = *input;
    others.columns = others.graph_column = others.time = NULL;
    others.has_min_weight = false;
    if (option_outside(&others, TAKES_KEEP | TAKES_SIDES) || input->vertex_labels || input->default_label) {
        TRY(SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                      "of the input options, a table takes only columns, keep, min-weight, edge-labels, "
                      "graph-column, bipartite and directed"));
    }
    TRY(select_rows(context, span_of(csv), input, &selection));
    TRY(tabulate(context, &selection, input, rows));
done:
    host_free(selection.fates);
    return context_end_call(context, status);
}
