#include "engine/jobs/match/match.h"
#include "api/arguments.h"
#include "api/jobs/jobs.h"
#include "api/jobs/pattern_options.h"
#include "api/tables/estimate_table.h"
#include "api/tables/graph_table.h"
#include "api/tables/row_table.h"
#include "engine/runtime/host_memory.h"

static match_request request_for(const option_values *values, const given_pattern *given)
{
    return (match_request){given->query,
                           values->mappings,
                           values->list,
                           values->limit,
                           values->per == PER_GRAPH ? 1 : values->per,
                           values->per == PER_GRAPH};
}

static gmine_status check_pattern(gmine_context *context, const option_values *values,
                                  const given_pattern *given)
{
    match_request request = request_for(values, given);
    if ((request.lists || request.pinned) && !request.by_graph && given->number) {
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

static const table_column count_columns[] = {
    {"pattern", COLUMN_TEXT}, {"count", COLUMN_COUNT}, {"query", COLUMN_NUMBER}};

/* One query's counts in the graphs of a collection. */
typedef struct {
    row_counts counts;
    table_cell edges;
    uint64_t number;
} query_column;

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
    query_column *by_graph;
    uint64_t by_graph_capacity;
    char edges[QUERY_TEXT_SIZE];
} match_table;

static gmine_status count_matches(void *state, const given_pattern *given)
{
    match_table *m = state;
    match_request request = request_for(m->values, given);
    char digits[BIG_TEXT_SIZE];
    sampling_goal goal = m->values->sampling;
    estimate estimated = {0};
    RETURN_IF_FAILED(goal.error > 0 ? match_estimate(&m->by_label, &request, goal, m->work, &m->found,
                                                     &estimated, &m->sampled)
                                    : match_count(&m->by_label, &request, m->work, &m->found));
    if (!m->query_count++) {
        m->table = start_counts(m->work.context, count_columns, ARRAY_LENGTH(count_columns) - !given->number,
                                1, goal);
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

static gmine_status count_by_graph(void *state, const given_pattern *given)
{
    match_table *m = state;
    const gmine_graph *graph = m->by_label.graph;
    match_request request = request_for(m->values, given);
    match_rows rows = {0};
    RETURN_IF_FAILED(HOST_GROW(graph->context, m->by_graph, m->by_graph_capacity, m->query_count + 1));
    if (!m->query_count) {
        m->table = start_graph_table(graph, count_columns, ARRAY_LENGTH(count_columns) - !given->number, 0);
        table_report_graph(&m->table, graph, counted_at_each(counted(m->values), "in each graph").text);
    }
    gmine_status status = match_by_row(&m->by_label, &request, m->work, &m->found, &rows);
    write_counted_pattern(given->query, m->edges);
    m->by_graph[m->query_count++] =
        (query_column){rows.counts, table_text_cell(&m->table, m->edges), given->number};
    RETURN_IF_FAILED(status);
    m->found.run = job_report(&rows.job, rows.strategy);
    m->found.run.mine_seconds = m->mine_seconds += m->found.run.mine_seconds;
    return m->table.status;
}

/* Also frees the counts. */
static void add_graph_rows(match_table *m)
{
    const graph_collection *all = &m->by_label.graph->collection;
    table_pivot_to_array(&m->table, 2, all->count, m->query_count);
    for (uint32_t g = 0; g < all->count && !m->table.status; g++) {
        for (const query_column *query = m->by_graph; query < m->by_graph + m->query_count; query++) {
            table_add_name(&m->table, &all->names, g);
            table_add_cell(&m->table, query->edges);
            table_add_row_count(&m->table, &query->counts, g, 0);
            if (query->number) {
                table_add_number(&m->table, query->number);
            }
        }
    }
    for (uint64_t i = 0; i < m->query_count; i++) {
        row_counts_free(&m->by_graph[i].counts);
    }
    host_free(m->by_graph);
}

static gmine_status add_rows(void *state, const uint32_t *slots, uint64_t row_count)
{
    match_table *m = state;
    for (const uint32_t *slot = slots; slot < slots + row_count * m->width; slot++) {
        if ((slot - slots) % m->width == 0) {
            table_add_graph_of_slot(&m->table, m->by_label.graph, *slot);
        }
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
    m->table = start_listing(m->by_label.graph, m->width, false);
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
    gmine_status status = GMINE_OK;
    TRY(check_pattern(context, m->values, given));
    query_text(given->query, m->edges);
    if (has_vertices) {
        tell_columns(m, given);
    }
    TRY(match_by_row(&m->by_label, &request, m->work, &m->found, &rows));
    counted_words caption =
        counted_at_each(counted(m->values), has_vertices ? "at each vertex" : "at each edge");
    shown_columns shown = {has_vertices ? given->query->size : 0, rows.columns,
                           has_vertices && request.mappings};
    m->table = tabulate_row_counts(&rows.job, rows.kind, &rows.counts, shown,
                                   (row_columns){.stem = "v", .counted = caption.text});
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
    count = values->per == PER_GRAPH ? count_by_graph : count;
    gmine_status status =
        read_patterns(graph->context, values, graph, values->list ? list_matches : count, &m);
    m.table.status = status;
    if (m.by_graph) {
        add_graph_rows(&m);
    }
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
