#include "engine/jobs/match.h"
#include "api/arguments.h"
#include "api/jobs/jobs.h"
#include "io/pattern/pattern_input.h"

static gmine_status read_request(gmine_context *context, const option_values *values,
                                 const gmine_graph *graph, match_request *request, given_pattern *given)
{
    if (!values->pattern) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "match needs --pattern: a name such as house, edges such as 0-1,1-2, or a file");
    }
    *request = (match_request){.kind = {.induced = values->induced, .directed = values->directed},
                               .lists = values->list,
                               .limit = values->limit};
    pattern_source source = {values->pattern, values->pattern_labels, values->directed};
    RETURN_IF_FAILED(pattern_read(context, &source, graph, given));
    request->pattern = given->pattern;
    request->kind.labelled = given->labelled;
    return match_check(context, request);
}

static gmine_status check(gmine_context *context, const option_values *values)
{
    if (values->pattern && !pattern_can_be_read_twice(values->pattern)) {
        return GMINE_OK;
    }
    /* The job reads the pattern again, and passes on the reader's notes then. */
    gmine_context silent = {.settings = context->settings, .machine_bytes = context->machine_bytes};
    match_request request;
    gmine_status status = read_request(&silent, values, NULL, &request, &(given_pattern){0});
    return status ? SET_ERROR(context, status, "%s", silent.error) : GMINE_OK;
}

static const char *counted(const match_request *request)
{
    return request->kind.induced ? "induced subgraphs" : "non-induced subgraphs";
}

static void report_match(table_builder *table, const match_result *found)
{
    table_report_run(table, &found->run);
    table_report_number(table, RUN_PREFIX "automorphisms", found->automorphisms);
    if (found->plan_count) {
        table_report_text(table, RUN_PREFIX "plan", found->plan);
        table_report_number(table, RUN_PREFIX "plans_run", found->plan_count);
    }
}

static gmine_status count_matches(const gmine_graph *graph, const option_values *values, work_unit work,
                                  gmine_table **result)
{
    static const table_column columns[] = {{"pattern", COLUMN_TEXT}, {"count", COLUMN_COUNT}};
    match_request request;
    match_result found;
    RETURN_IF_FAILED(read_request(graph->context, values, graph, &request, &(given_pattern){0}));
    RETURN_IF_FAILED(match_count(graph, &request, work, &found));

    char edges[PATTERN_TEXT_SIZE];
    pattern_id canonical = pattern_canonical(&request.pattern);
    pattern_text(&canonical, request.kind.directed, edges);
    table_builder table = table_start(graph->context, columns, ARRAY_LENGTH(columns), 1);
    table_add_text(&table, edges);
    table_add_count(&table, found.count);
    table_report_graph(&table, graph, counted(&request));
    report_match(&table, &found);
    return table_finish(&table, result);
}

typedef struct {
    const name_table *ids;
    unsigned width;
    table_builder table;
    const row_stream *stream; /* NULL to keep the rows. */
} listed_rows;

static gmine_status add_rows(void *state, const uint32_t *slots, uint64_t row_count)
{
    listed_rows *rows = state;
    for (const uint32_t *slot = slots; slot < slots + row_count * rows->width; slot++) {
        table_add_name(&rows->table, rows->ids, *slot);
    }
    return pass_rows_on(&rows->table, rows->stream);
}

static gmine_status stream_matches(const gmine_graph *graph, const option_values *values,
                                   const row_stream *stream, gmine_table **summary)
{
    match_request request;
    match_result found;
    given_pattern given;
    char edges[PATTERN_TEXT_SIZE];
    RETURN_IF_FAILED(read_request(graph->context, values, graph, &request, &given));
    pattern_text(&request.pattern, request.kind.directed, edges);
    context_tell(graph->context, GMINE_NOTE, "the columns are the vertices of %s%s%s", edges,
                 *given.key ? ", where " : "", given.key);
    unsigned width = request.pattern.size;
    listed_rows rows = {&graph->ids, width, start_listing(graph->context, width, false), stream};
    /* A caption would call the rows counts. */
    table_report_graph(&rows.table, graph, NULL);
    table_report_text(&rows.table, "listed", counted(&request));
    table_report_text(&rows.table, "pattern", edges);
    if (*given.key) {
        table_report_text(&rows.table, "key", given.key);
    }
    if (rows.table.status == GMINE_OK) {
        rows.table.status = match_list(graph, &request, whole_work(graph->context), add_rows, &rows, &found);
    }
    if (rows.table.status == GMINE_OK) {
        report_match(&rows.table, &found);
        table_report_number(&rows.table, RUN_PREFIX "rows", (uint64_t)found.count);
    }
    return table_finish(&rows.table, summary);
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    return values->list ? stream_matches(graph, values, NULL, result)
                        : count_matches(graph, values, work, result);
}

const job_definition match_job = {.name = "match",
                                  .check = check,
                                  .run = run,
                                  .stream = stream_matches,
                                  .streams_only_lists = true,
                                  .divides = true};

gmine_status gmine_match(const gmine_graph *graph, const char *pattern, const char *const *options,
                         gmine_table **counts)
{
    CLEAR_OUT(counts);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, pattern);
    REQUIRE(context, counts);
    return job_call(&match_job, graph, (job_arguments){.pattern = pattern}, options, counts);
}

/* Checks the options as those of a listing, whether or not they say so. */
static gmine_status check_listing(gmine_context *context, const option_values *values)
{
    option_values listing = *values;
    listing.list = true;
    return check(context, &listing);
}

gmine_status gmine_list_matches(const gmine_graph *graph, const char *pattern, const char *const *options,
                                gmine_rows_callback callback, void *user, gmine_table **summary)
{
    static const job_definition listing_job = {.name = "match", .check = check_listing};
    CLEAR_OUT(summary);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, pattern);
    REQUIRE(context, callback);
    REQUIRE(context, summary);
    option_values values;
    row_stream stream = stream_to_user(&(user_stream){context, callback, user});
    gmine_status status = GMINE_OK;
    TRY(job_read_options(&listing_job, graph, pattern, options, &values));
    values.list = true;
    TRY(stream_matches(graph, &values, &stream, summary));
done:
    return context_end_call(context, status);
}
