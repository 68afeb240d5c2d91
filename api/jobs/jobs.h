/* What the public jobs share. Each has a file of its own, rows in option_table.c and an entry in job_list.c.
 */
#pragma once

#include "api/options/options.h"
#include "engine/jobs/job.h"
#include "io/table/row_stream.h"

typedef struct {
    const char *name; /* That of its command, and the scope of its options. */
    /* Refuses what is wrong whatever the graph. May be NULL. */
    gmine_status (*check)(gmine_context *context, const option_values *values);
    gmine_status (*run)(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result);
    /* If not NULL, runs the job so that its rows go to the stream as they are found. The table is then the
     * report. */
    gmine_status (*stream)(const gmine_graph *graph, const option_values *values, const row_stream *stream,
                           gmine_table **summary);
    bool streams_only_lists; /* With the option `list`. */
    bool divides;            /* Among the ranks, unless it lists. */
    bool estimates;          /* With the option `error`. */
    bool needs_one_graph;
    /* For a job whose result is no table. It leaves the cause of GMINE_ERROR_OUTPUT in errno. */
    gmine_status (*write_bytes)(const gmine_graph *graph, FILE *stream, gmine_table **summary);
} job_definition;

enum { MAX_JOBS = 16 };

/* Ends in NULL. */
extern const job_definition *const jobs[MAX_JOBS + 1];

/* What a public function takes as arguments instead of options. Any may be NULL. */
typedef struct {
    const size_range *size;
    const char *pattern;
    const uint64_t *min_support;
    bool lists;
} job_arguments;

/* An error unless the graph was loaded with its directions. */
gmine_status require_direction(const gmine_graph *graph);

/* The whole of a job's public function. */
gmine_status job_call(const job_definition *job, const gmine_graph *graph, job_arguments arguments,
                      const char *const *options, gmine_table **result);

/* The whole of a public function that lists, whether or not its options say so. */
gmine_status job_stream(const job_definition *job, const gmine_graph *graph, job_arguments arguments,
                        const char *const *options, gmine_rows_callback callback, void *user,
                        gmine_table **summary);

/* For a public function that does more than job_call(): reads and checks the options. `pattern` is NULL
 * unless it is among the function's arguments. Return through context_end_call() afterwards. */
gmine_status job_read_options(const job_definition *job, const gmine_graph *graph, const char *pattern,
                              const char *const *options, option_values *values);
