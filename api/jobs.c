#include "jobs.h"

#include <string.h>

#include "arguments.h"
#include "words.h"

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

static gmine_status read_request(gmine_context *context, const job_definition *job, const size_range *size,
                                 const char *const *options, option_values *values)
{
    RETURN_IF_FAILED(options_read(context, job->name, options, values));
    if (size && option_is_listed(options, "size")) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "this function takes sizes as arguments, not as an option");
    }
    if (size) {
        values->size = *size;
    }
    return job->check ? job->check(context, values) : GMINE_OK;
}

gmine_status job_call(const job_definition *job, const gmine_graph *graph, const size_range *size,
                      const char *const *options, gmine_table **result)
{
    CLEAR_OUT(result);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, result);
    option_values values;
    gmine_status status = GMINE_OK;
    TRY(read_request(context, job, size, options, &values));
    if (values.directed && !graph->facts.directed) {
        TRY(SET_ERROR(context, GMINE_ERROR_ARGUMENT, "directed: the graph was loaded without this option"));
    }
    TRY(refuse_if_cancelled(context));
    /* A job may move the graph's arrays to another device, which changes nothing that the user can see. */
    TRY(job->run((gmine_graph *)graph, &values, result));
done:
    return context_end_call(context, status);
}

gmine_status gmine_run(const gmine_graph *graph, const char *job, const char *const *options,
                       gmine_table **result)
{
    CLEAR_OUT(result);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, job);
    const job_definition *definition = find_job(context, job);
    return definition ? job_call(definition, graph, NULL, options, result)
                      : context_end_call(context, GMINE_ERROR_ARGUMENT);
}

gmine_status gmine_check_options(gmine_context *context, const char *scope, const char *const *options)
{
    REQUIRE(context, scope);
    option_values values;
    if (!strcmp(scope, SCOPE_LOAD) || !strcmp(scope, SCOPE_SETTINGS) || !strcmp(scope, SCOPE_COMMAND)) {
        return context_end_call(context, options_read(context, scope, options, &values));
    }
    const job_definition *job = find_job(context, scope);
    return context_end_call(context,
                            job ? read_request(context, job, NULL, options, &values) : GMINE_ERROR_ARGUMENT);
}
