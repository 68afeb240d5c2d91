#include "api/jobs/jobs.h"
#include "api/jobs/pattern_options.h"
#include "api/tables/plot_file.h"
#include "engine/jobs/match/match.h"
#include "engine/jobs/motifs/motifs.h"
#include "engine/runtime/host_memory.h"
#include "io/table/label_row.h"
#include "prims/decimal.h"
#include "prims/real_text.h"

enum { SIGNIFICANT_DIGITS = 6, USUAL_COLUMNS = 8, PROFILE_COLUMNS = 3 };

static motif_request request_from(const option_values *values, const query_graph *query)
{
    return (motif_request){{values->size.min, values->size.max, false, values->directed, values->labels},
                           query,
                           (null_kind)values->null,
                           values->samples,
                           values->seed};
}

static gmine_status check_pattern(gmine_context *context, const option_values *values,
                                  const given_pattern *given)
{
    if (given->number) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "motifs takes one query, but the file of --pattern holds several");
    }
    motif_request request = request_from(values, given->query);
    return motifs_check(context, &request);
}

static gmine_status check(gmine_context *context, const option_values *values)
{
    if (values->pattern && (values->has_size || values->labels)) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "--pattern cannot be combined with %s",
                         values->labels ? "--labels; --pattern-labels gives it labels" : "--size");
    }
    if (!values->pattern && values->pattern_labels) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "--pattern-labels applies only with --pattern");
    }
    motif_request request = request_from(values, NULL);
    RETURN_IF_FAILED(values->pattern ? check_patterns(context, values, check_pattern)
                                     : motifs_check(context, &request));
    return check_plot_path(context, values->plot);
}

typedef struct {
    const gmine_graph *graph;
    const option_values *values;
    work_unit work;
    gmine_table **result;
    char edges[QUERY_TEXT_SIZE];
} motif_table;

static table_builder start_table(const motif_table *m, size_t row_count)
{
    table_column columns[USUAL_COLUMNS + PROFILE_COLUMNS + 1] = {
        {"size", COLUMN_NUMBER},  {"name", COLUMN_TEXT}, {"pattern", COLUMN_TEXT},  {"count", COLUMN_COUNT},
        {"mean", COLUMN_NUMBER},  {"sd", COLUMN_NUMBER}, {"z", COLUMN_NUMBER},      {"p", COLUMN_NUMBER},
        {"p_low", COLUMN_NUMBER}, {"q", COLUMN_NUMBER},  {"profile", COLUMN_NUMBER}};
    size_t count = USUAL_COLUMNS + (m->values->profile ? PROFILE_COLUMNS : 0);
    columns[count] = (table_column){"labels", COLUMN_TEXT};
    return table_start(m->graph->context, columns, count + m->values->labels, row_count);
}

static void add_pattern(motif_table *m, table_builder *table, const query_graph *query, pattern_id pattern)
{
    table_add_number(table, pattern.size);
    if (!query) {
        pattern_text(&pattern, m->values->directed, m->edges);
    } else {
        write_counted_pattern(query, m->edges);
        pattern = suits_plans(query) ? pattern_of_query(query) : (pattern_id){.size = 1};
        pattern = pattern_canonical(&pattern);
    }
    table_add_text(table, m->values->directed ? triad_name(&pattern) : pattern_name(&pattern));
    table_add_text(table, m->edges);
}

static void add_score(table_builder *table, const motif_score *score, bool has_profile)
{
    const double figures[] = {
        score->mean,  score->deviation, score->deviation > 0 ? score->z : NAN,      score->p,
        score->p_low, score->q,         score->deviation > 0 ? score->profile : NAN};
    table_add_count(table, score->counted.count);
    for (size_t i = 0; i < ARRAY_LENGTH(figures) - (has_profile ? 0 : PROFILE_COLUMNS); i++) {
        char real[REAL_TEXT_SIZE];
        table_add_text(table, isnan(figures[i]) ? "" : real_text(figures[i], SIGNIFICANT_DIGITS, real));
    }
}

static gmine_status tabulate(motif_table *m, const motif_request *request, const motif_result *motifs)
{
    const gmine_graph *graph = m->graph;
    char *labels = NULL;
    RETURN_IF_FAILED(m->values->labels ? allocate_label_row(graph, &labels) : GMINE_OK);
    table_builder table = start_table(m, motifs->row_count);
    for (size_t i = 0; i < motifs->row_count; i++) {
        const motif_score *score = &motifs->scores[i];
        const pattern_id *pattern = &score->counted.pattern;
        add_pattern(m, &table, request->query, *pattern);
        add_score(&table, score, m->values->profile);
        if (labels) {
            write_label_row(&graph->label_names, pattern->labels, pattern->size, labels);
            table_add_text(&table, labels);
        }
    }
    host_free(labels);
    char digits[COUNT_TEXT_SIZE];
    table_report_graph(&table, graph,
                       request->query && !request->query->induced ? "non-induced subgraphs"
                                                                  : "induced subgraphs");
    table_report_text(&table, "null", null_kind_names[motifs->null]);
    table_report_number(&table, "samples", request->samples);
    table_report_text(&table, "seed", count_text(request->seed, digits));
    table_report_run(&table, &motifs->run);
    return table_finish(&table, m->result);
}

/* `given` is NULL for a census. */
static gmine_status score_patterns(void *state, const given_pattern *given)
{
    motif_table *m = state;
    motif_request request = request_from(m->values, given ? given->query : NULL);
    motif_result motifs = {0};
    gmine_status status = GMINE_OK;
    TRY(given ? check_pattern(m->work.context, m->values, given) : GMINE_OK);
    TRY(motifs_run(m->graph, &request, m->work, &motifs));
    TRY(tabulate(m, &request, &motifs));
done:
    host_free(motifs.scores);
    return status;
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    motif_table m = {.graph = graph, .values = values, .work = work, .result = result};
    RETURN_IF_FAILED(values->pattern ? read_patterns(graph->context, values, graph, score_patterns, &m)
                                     : score_patterns(&m, NULL));
    return plot_to_file(graph->context, values->plot, result);
}

const job_definition motifs_job = {
    .name = "motifs", .check = check, .run = run, .divides = true, .needs_one_graph = true};

gmine_status gmine_find_motifs(const gmine_graph *graph, unsigned size, const char *const *options,
                               gmine_table **motifs)
{
    return job_call(&motifs_job, graph, (job_arguments){.size = &(size_range){size, size}}, options, motifs);
}
