#include "api/jobs/jobs.h"

#include <errno.h>
#include <string.h>

#include "api/arguments.h"
#include "api/tables/estimate_table.h"
#include "engine/jobs/same_graph.h"
#include "engine/runtime/cluster/communicator.h"
#include "io/text/words.h"
#include "io/write/table_writer.h"
#include "prims/safe_text.h"

/* NULL means that the error is set. */
static const job_definition *find_job(gmine_context *context, const char *name)
{
    const char *names[MAX_JOBS + 1] = {0};
    for (size_t i = 0; jobs[i]; i++) {
        if (!strcmp(jobs[i]->name, name)) {
            return jobs[i];
        }
        names[i] = jobs[i]->name;
    }
    set_unknown_word(context, "job", name, names);
    return NULL;
}

static gmine_status read_request(gmine_context *context, const job_definition *job, job_arguments arguments,
                                 const char *const *options, option_values *values)
{
    RETURN_IF_FAILED(options_read(context, job->name, options, values));
    if (arguments.size && option_is_listed(options, "size")) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "this function takes sizes as arguments, not as an option");
    }
    if (arguments.pattern && values->pattern) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "this function takes the pattern as an argument, not as an option");
    }
    if (arguments.min_support && option_is_listed(options, "min-support")) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "this function takes the support as an argument, not as an option");
    }
    values->list |= arguments.lists;
    if (values->per && values->list) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "--per and --list cannot be combined");
    }
    RETURN_IF_FAILED(job->estimates ? check_estimate_options(context, options, values) : GMINE_OK);
    values->min_support.count = arguments.min_support ? *arguments.min_support : values->min_support.count;
    values->size = arguments.size ? *arguments.size : values->size;
    values->has_size = arguments.size ? arguments.size->min != 0 : option_is_listed(options, "size");
    values->pattern = arguments.pattern ? arguments.pattern : values->pattern;
    return job->check ? job->check(context, values) : GMINE_OK;
}

gmine_status require_direction(const gmine_graph *graph)
{
    if (graph->facts.directed) {
        return GMINE_OK;
    }
    return SET_ERROR(graph->context, GMINE_ERROR_ARGUMENT,
                     "directed: the graph was loaded without this option");
}

static gmine_status check_collection(const job_definition *job, const gmine_graph *graph,
                                     const option_values *values)
{
    if (!is_collection(graph) && (values->per == PER_GRAPH || values->list_graphs)) {
        return SET_ERROR(
            graph->context, GMINE_ERROR_ARGUMENT,
            "%s needs a collection, and this is one graph; --graph-column makes one of an edge list",
            values->list_graphs ? "--list-graphs" : "--per graph");
    }
    if (is_collection(graph) && (job->needs_one_graph || values->anchors.count)) {
        return SET_ERROR(graph->context, GMINE_ERROR_ARGUMENT, "%s needs one graph, and this is a collection",
                         job->needs_one_graph ? job->name : "--anchor");
    }
    return GMINE_OK;
}

static gmine_status prepare_call(const job_definition *job, const gmine_graph *graph, job_arguments arguments,
                                 const char *const *options, option_values *values)
{
    gmine_context *context = graph->context;
    graph_start_clock(graph);
    RETURN_IF_FAILED(read_request(context, job, arguments, options, values));
    RETURN_IF_FAILED(values->directed ? require_direction(graph) : GMINE_OK);
    RETURN_IF_FAILED(check_collection(job, graph, values));
    return refuse_if_cancelled(context);
}

gmine_status job_read_options(const job_definition *job, const gmine_graph *graph, const char *pattern,
                              const char *const *options, option_values *values)
{
    return prepare_call(job, graph, (job_arguments){.pattern = pattern}, options, values);
}

static uint64_t digest_text(uint64_t digest, const char *text)
{
    for (; *text; text++) {
        digest = mix_bits(digest + (unsigned char)*text);
    }
    return mix_bits(digest + 1);
}

static gmine_status require_same_request(work_unit work, const job_definition *job,
                                         const char *const *options, size_range size)
{
    uint64_t digest = digest_text((uint64_t)size.min << 32 | size.max, job->name);
    for (; options && *options; options++) {
        digest = digest_text(digest, *options);
    }
    return require_same_on_ranks(work, digest + work.context->settings.strategy, GMINE_ERROR_ARGUMENT,
                                 "job, options and strategy");
}

/* A divided call begins before the options are read, so that no failure leaves the other ranks waiting. */
static gmine_status run_job(const job_definition *job, const gmine_graph *graph, job_arguments arguments,
                            const char *const *options, gmine_table **result)
{
    gmine_context *context = graph->context;
    option_values values;
    gmine_status status = GMINE_OK;
    bool divides = job->divides && !option_is_listed(options, "list");
    work_unit work = divides ? communicator_begin_call(context) : whole_work(context);
    TRY(prepare_call(job, graph, arguments, options, &values));
    TRY(require_same_request(work, job, options, values.size));
    TRY(require_same_graph_on_ranks(graph, work));
    TRY(job->run(graph, &values, work, result));
done:
    status = communicator_end_call(context, status);
    if (status != GMINE_OK) {
        gmine_table_free(*result);
        *result = NULL;
    }
    return status;
}

gmine_status job_call(const job_definition *job, const gmine_graph *graph, job_arguments arguments,
                      const char *const *options, gmine_table **result)
{
    CLEAR_OUT(result);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, result);
    return context_end_call(context, run_job(job, graph, arguments, options, result));
}

gmine_status job_stream(const job_definition *job, const gmine_graph *graph, job_arguments arguments,
                        const char *const *options, gmine_rows_callback callback, void *user,
                        gmine_table **summary)
{
    CLEAR_OUT(summary);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, callback);
    REQUIRE(context, summary);
    option_values values;
    user_stream to_user = {context, callback, user};
    row_stream stream = stream_to_user(&to_user);
    arguments.lists = true;
    gmine_status status = prepare_call(job, graph, arguments, options, &values);
    return context_end_call(context, status ? status : job->stream(graph, &values, &stream, summary));
}

gmine_status gmine_run(const gmine_graph *graph, const char *job, const char *const *options,
                       gmine_table **result)
{
    CLEAR_OUT(result);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, job);
    const job_definition *definition = find_job(context, job);
    return definition ? job_call(definition, graph, (job_arguments){0}, options, result)
                      : context_end_call(context, GMINE_ERROR_ARGUMENT);
}

typedef struct {
    gmine_context *context;
    table_writer writer;
    int cause; /* The errno of a failed write, which cleaning up might overwrite. */
} written_stream;

static gmine_status check_written(written_stream *out, gmine_status status)
{
    char text[128];
    out->cause = errno;
    if (status == GMINE_ERROR_OUTPUT) {
        context_set_message(out->context, "cannot write the result: %s",
                            strerror_r(out->cause, text, sizeof text));
    } else if (status != GMINE_OK) {
        context_set_message(out->context, "this result cannot be written in this format");
    }
    return status;
}

static gmine_status write_rows(void *state, const gmine_table *rows)
{
    written_stream *out = state;
    return check_written(out, table_writer_rows(&out->writer, rows));
}

gmine_status gmine_run_and_write(const gmine_graph *graph, const char *job, const char *const *options,
                                 gmine_format format, FILE *stream, gmine_table **result)
{
    CLEAR_OUT(result);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, job);
    REQUIRE(context, stream);
    REQUIRE(context, result);
    written_stream out = {.context = context};
    option_values values;
    const job_definition *definition = find_job(context, job);
    gmine_status status = GMINE_OK;
    TRY(definition ? GMINE_OK : GMINE_ERROR_ARGUMENT);
    if (definition->write_bytes) {
        TRY(job_read_options(definition, graph, NULL, options, &values));
        status = definition->write_bytes(graph, stream, result);
        TRY(status == GMINE_ERROR_OUTPUT ? check_written(&out, status) : status);
    } else if (!definition->stream ||
               (definition->streams_only_lists && !option_is_listed(options, "list"))) {
        TRY(run_job(definition, graph, (job_arguments){0}, options, result));
        bool is_tsv = format == GMINE_FORMAT_TSV;
        table_writer_start(&out.writer, format, stream);
        TRY(check_written(&out, is_tsv ? table_writer_finish(&out.writer, *result)
                                       : gmine_table_write(*result, format, stream)));
    } else if ((unsigned)format > GMINE_FORMAT_JSON) {
        TRY(SET_ERROR(context, GMINE_ERROR_ARGUMENT, "this result is written as table, tsv, csv or json"));
    } else {
        TRY(job_read_options(definition, graph, NULL, options, &values));
        table_writer_start(&out.writer, format, stream);
        TRY(definition->stream(graph, &values, &(row_stream){write_rows, &out}, result));
        TRY(check_written(&out, table_writer_finish(&out.writer, *result)));
    }
    if (out.writer.may_be_misread) {
        context_tell(context, GMINE_WARNING, TSV_WARNING);
    }
done:
    if (status != GMINE_OK) {
        gmine_table_free(*result);
        *result = NULL;
        errno = out.cause;
    }
    return context_end_call(context, status);
}

gmine_status gmine_check_options(gmine_context *context, const char *scope, const char *const *options)
{
    REQUIRE(context, scope);
    option_values values;
    if (!strcmp(scope, SCOPE_LOAD) || !strcmp(scope, SCOPE_EXPANSION) || !strcmp(scope, SCOPE_SETTINGS) ||
        !strcmp(scope, SCOPE_COMMAND)) {
        return context_end_call(context, options_read(context, scope, options, &values));
    }
    const job_definition *job = find_job(context, scope);
    return context_end_call(context, job ? read_request(context, job, (job_arguments){0}, options, &values)
                                         : GMINE_ERROR_ARGUMENT);
}
