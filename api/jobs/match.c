#include "engine/jobs/match/match.h"
#include "api/arguments.h"
#include "api/jobs/estimate_table.h"
#include "api/jobs/jobs.h"
#include "api/jobs/pattern_options.h"
#include "api/jobs/row_table.h"

static match_request request_for(const option_values *values, const given_pattern *given)
{
    return (match_request){given->query, values->mappings, values->list, values->limit, values->per, false};
}

static gmine_status check_pattern(gmine_context *context, const option_values *values,
                                  const given_pattern *given)
{
    match_request request = request_for(values, given);
    if ((request.lists || request.pinned) && given->number) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "--%s takes one query, but the file of --pattern holds several",
                         request.lists ? "list" : "per");
    }
    return match_check(context, &request);
}

static gmine_status check(gmine_context *context, const option_values *values)
{
    return check_patterns(context, values, check_pattern);
}

static const char *counted(const option_values *values)
{
    if (values->mappings) {
        return values->induced ? "induced mappings" : "non-induced mappings";
    }
    return values->induced ? "induced subgraphs" : "non-induced subgraphs";
}

static void report_match(table_builder *table, const match_result *found)
{
    char digits[BIG_TEXT_SIZE];
    count128 automorphisms = big_value(&found->automorphisms);
    table_report_run(table, &found->run);
    if (automorphisms > UINT64_MAX) {
        table_report_text(table, RUN_PREFIX "automorphisms", big_text(&found->automorphisms, digits));
    } else {
        table_report_number(table, RUN_PREFIX "automorphisms", (uint64_t)automorphisms);
    }
    if (found->plan_count) {
        table_report_text(table, RUN_PREFIX "plan", found->plan);
        table_report_number(table, RUN_PREFIX "plans_run", found->plan_count);
    }
}

typedef struct {
    const option_values *values;
    work_unit work;
    label_index by_label;
    table_builder table;
    const row_stream *stream; /* Of a listing; NULL to keep the rows. */
    unsigned width;
    match_result found;
    sampling_summary sampled;
    uint64_t query_count;
    double mine_seconds, expected_seconds;
    char edges[QUERY_TEXT_SIZE];
} match_table;

static gmine_status count_matches(void *state, const given_pattern *given)
{
    static const table_column columns[] = {
        {"pattern", COLUMN_TEXT}, {"count", COLUMN_COUNT}, {"query", COLUMN_NUMBER}};
    match_table *m = state;
    match_request request = request_for(m->values, given);
    char digits[BIG_TEXT_SIZE];
    sampling_goal goal = m->values->sampling;
    estimate estimated = {0};
    RETURN_IF_FAILED(goal.error > 0 ? match_estimate(&m->by_label, &request, goal, m->work, &m->found,
                                                     &estimated, &m->sampled)
                                    : match_count(&m->by_label, &request, m->work, &m->found));
    if (!m->query_count++) {
        m->table = start_counts(m->work.context, columns, ARRAY_LENGTH(columns) - !given->number, 1, goal);
        table_report_graph(&m->table, m->by_label.graph, counted(m->values));
    }
    m->found.run.mine_seconds = m->mine_seconds += m->found.run.mine_seconds;
    m->found.run.expected_seconds = m->expected_seconds += m->found.run.expected_seconds;
    write_counted_pattern(given->query, m->edges);
    table_add_text(&m->table, m->edges);
    if (goal.error > 0) {
        table_add_estimate(&m->table, estimated);
    } else {
        table_add_digits(&m->table, big_text(&m->found.count, digits));
    }
    if (given->number) {
        table_add_number(&m->table, given->number);
    }
    return m->table.status;
}

static gmine_status add_rows(void *state, const uint32_t *slots, uint64_t row_count)
{
    match_table *m = state;
    for (const uint32_t *slot = slots; slot < slots + row_count * m->width; slot++) {
        table_add_name(&m->table, &m->by_label.graph->ids, *slot);
    }
    return pass_rows_on(&m->table, m->stream);
}

static void tell_columns(const match_table *m, const given_pattern *given)
{
    context_tell(m->work.context, GMINE_NOTE, "the columns are the vertices of %s%s%s", m->edges,
                 *given->key ? ", where " : "", given->key);
}

static void report_pattern(match_table *m, const given_pattern *given)
{
    table_report_text(&m->table, "pattern", m->edges);
    table_report_text(&m->table, "key", *given->key ? given->key : NULL);
}

static gmine_status list_matches(void *state, const given_pattern *given)
{
    match_table *m = state;
    gmine_context *context = m->work.context;
    match_request request = request_for(m->values, given);
    RETURN_IF_FAILED(check_pattern(context, m->values, given));
    query_text(given->query, m->edges);
    tell_columns(m, given);
    m->query_count++;
    m->width = given->query->size;
    m->table = start_listing(context, m->width, false);
    /* A caption would call the rows counts. */
    table_report_graph(&m->table, m->by_label.graph, NULL);
    table_report_text(&m->table, "listed", counted(m->values));
    report_pattern(m, given);
    RETURN_IF_FAILED(m->table.status);
    return match_list(&m->by_label, &request, m->work, add_rows, m, &m->found);
}

static gmine_status count_by_row(void *state, const given_pattern *given)
{
    match_table *m = state;
    gmine_context *context = m->work.context;
    match_request request = request_for(m->values, given);
    bool has_vertices = m->values->per == PER_VERTEX;
    match_rows rows = {0};
    char caption[64];
    gmine_status status = GMINE_OK;
    TRY(check_pattern(context, m->values, given));
    query_text(given->query, m->edges);
    if (has_vertices) {
        tell_columns(m, given);
    }
    TRY(match_by_row(&m->by_label, &request, m->work, &m->found, &rows));
    (void)snprintf(caption, sizeof caption, "%s at each %s", counted(m->values),
                   has_vertices ? "vertex" : "edge");
    shown_columns shown = {has_vertices ? given->query->size : 0, rows.columns,
                           has_vertices && request.mappings};
    m->table = tabulate_row_counts(&rows.job, rows.kind, &rows.counts, shown,
                                   (row_columns){.stem = "v", .counted = caption});
    m->found.run = job_report(&rows.job, rows.strategy);
    m->query_count++;
    report_pattern(m, given);
    status = m->table.status;
done:
    row_counts_free(&rows.counts);
    return status;
}

static gmine_status tabulate(const gmine_graph *graph, const option_values *values, work_unit work,
                             const row_stream *stream, gmine_table **result)
{
    match_table m = {.values = values,
                     .work = work,
                     .by_label.graph = graph,
                     .table.context = graph->context,
                     .stream = stream};
    pattern_taker count = values->per ? count_by_row : count_matches;
    gmine_status status =
        read_patterns(graph->context, values, graph, values->list ? list_matches : count, &m);
    m.table.status = status;
    label_index_free(&m.by_label);
    if (m.table.status == GMINE_OK && m.query_count > 1) {
        table_report_run(&m.table, &m.found.run);
    } else if (m.table.status == GMINE_OK) {
        report_match(&m.table, &m.found);
    }
    if (values->sampling.error > 0) {
        table_report_sampling(&m.table, values->sampling, m.sampled, 0);
    }
    if (values->list) {
        table_report_number(&m.table, RUN_PREFIX "rows", m.found.count.limbs[0]);
    }
    return table_finish(&m.table, result);
}

static gmine_status stream_matches(const gmine_graph *graph, const option_values *values,
                                   const row_stream *stream, gmine_table **summary)
{
    return tabulate(graph, values, whole_work(graph->context), stream, summary);
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    return tabulate(graph, values, work, NULL, result);
}

const job_definition match_job = {.name = "match",
                                  .check = check,
                                  .run = run,
                                  .stream = stream_matches,
                                  .streams_only_lists = true,
                                  .divides = true,
                                  .estimates = true};

gmine_status gmine_match(const gmine_graph *graph, const char *pattern, const char *const *options,
                         gmine_table **counts)
{
    CLEAR_OUT(counts);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, pattern);
    REQUIRE(context, counts);
    return job_call(&match_job, graph, (job_arguments){.pattern = pattern}, options, counts);
}

gmine_status gmine_list_matches(const gmine_graph *graph, const char *pattern, const char *const *options,
                                gmine_rows_callback callback, void *user, gmine_table **summary)
{
    CLEAR_OUT(summary);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, pattern);
    return job_stream(&match_job, graph, (job_arguments){.pattern = pattern}, options, callback, user,
                      summary);
}
