#include "api/jobs/jobs.h"
#include "api/jobs/plot_file.h"
#include "engine/jobs/motifs/motifs.h"
#include "prims/decimal.h"
#include "prims/real_text.h"

enum { SIGNIFICANT_DIGITS = 6 };

static motif_request request_from(const option_values *values)
{
    return (motif_request){values->size.min, values->size.max, values->directed, values->samples,
                           values->seed};
}

static gmine_status check(gmine_context *context, const option_values *values)
{
    motif_request request = request_from(values);
    RETURN_IF_FAILED(motifs_check(context, &request));
    return check_plot_path(context, values->plot);
}

static gmine_status tabulate(const gmine_graph *graph, const motif_request *request,
                             const motif_result *motifs, gmine_table **result)
{
    static const table_column columns[] = {
        {"size", COLUMN_NUMBER}, {"name", COLUMN_TEXT}, {"pattern", COLUMN_TEXT}, {"count", COLUMN_COUNT},
        {"mean", COLUMN_NUMBER}, {"sd", COLUMN_NUMBER}, {"z", COLUMN_NUMBER},     {"p", COLUMN_NUMBER}};
    table_builder table =
        table_start(graph->context, columns, ARRAY_LENGTH(columns), motifs->census.row_count);
    for (size_t i = 0; i < motifs->census.row_count; i++) {
        const census_row *row = &motifs->census.rows[i];
        const motif_score *score = &motifs->scores[i];
        char edges[PATTERN_TEXT_SIZE];
        char real[REAL_TEXT_SIZE];
        pattern_text(&row->pattern, request->directed, edges);
        table_add_number(&table, row->pattern.size);
        table_add_text(&table, request->directed ? triad_name(&row->pattern) : pattern_name(&row->pattern));
        table_add_text(&table, edges);
        table_add_count(&table, row->count);
        table_add_text(&table, real_text(score->mean, SIGNIFICANT_DIGITS, real));
        table_add_text(&table, real_text(score->deviation, SIGNIFICANT_DIGITS, real));
        table_add_text(&table, score->deviation > 0 ? real_text(score->z, SIGNIFICANT_DIGITS, real) : "");
        table_add_text(&table, real_text(score->p, SIGNIFICANT_DIGITS, real));
    }
    char digits[COUNT_TEXT_SIZE];
    table_report_graph(&table, graph, "induced subgraphs");
    table_report_number(&table, "samples", request->samples);
    table_report_text(&table, "seed", count_text(request->seed, digits));
    table_report_run(&table, &motifs->census.run);
    return table_finish(&table, result);
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    motif_request request = request_from(values);
    motif_result motifs;
    gmine_status status = GMINE_OK;
    TRY(motifs_run(graph, &request, work, &motifs));
    TRY(tabulate(graph, &request, &motifs, result));
    TRY(plot_to_file(graph->context, values->plot, result));
done:
    motif_result_free(&motifs);
    return status;
}

const job_definition motifs_job = {.name = "motifs", .check = check, .run = run, .divides = true};

gmine_status gmine_find_motifs(const gmine_graph *graph, unsigned size, const char *const *options,
                               gmine_table **motifs)
{
    return job_call(&motifs_job, graph, (job_arguments){.size = &(size_range){size, size}}, options, motifs);
}
