#include "api/jobs/pattern_options.h"

#include "engine/jobs/match/match.h"

gmine_status read_patterns(gmine_context *context, const option_values *values, const gmine_graph *graph,
                           pattern_taker take, void *state)
{
    if (!values->pattern) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "match needs --pattern: a name such as house, edges such as 0-1,1-2, or a file");
    }
    pattern_source source = {values->pattern, values->pattern_labels, values->pattern_edge_labels,
                             values->anchors, values->directed,       values->induced};
    return patterns_read(context, &source, graph, take, state);
}

typedef struct {
    gmine_context *context;
    const option_values *values;
    pattern_checker check;
} checked_options;

static gmine_status check_one(void *state, const given_pattern *given)
{
    const checked_options *options = state;
    return options->check(options->context, options->values, given);
}

gmine_status check_patterns(gmine_context *context, const option_values *values, pattern_checker check)
{
    if (values->pattern && !pattern_can_be_read_twice(values->pattern)) {
        return GMINE_OK;
    }
    /* The job reads the pattern again, and passes on the reader's notes then. */
    gmine_context silent = {.settings = context->settings, .limits = context->limits};
    gmine_status status =
        read_patterns(&silent, values, NULL, check_one, &(checked_options){&silent, values, check});
    return status ? SET_ERROR(context, status, "%s", silent.error) : GMINE_OK;
}

void write_counted_pattern(const query_graph *query, char text[QUERY_TEXT_SIZE])
{
    if (suits_plans(query)) {
        pattern_id pattern = pattern_of_query(query);
        pattern = pattern_canonical(&pattern);
        pattern_text(&pattern, query->directed, text);
    } else {
        query_text(query, text);
    }
}
