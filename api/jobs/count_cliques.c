#include "api/jobs/jobs.h"
#include "engine/graphlet/formulas.h"
#include "engine/jobs/cliques.h"
#include "engine/runtime/host_memory.h"

static gmine_status check(gmine_context *context, const option_values *values)
{
    clique_method method = CLIQUES_BY_BEST;
    return cliques_check(context, values->size.min, values->size.max, &method);
}

/* A range has a row for every size, but `all` ends at the largest clique, and so does a range that is
 * absurd. */
static unsigned last_size(gmine_context *context, size_range sizes, const big_counts *counts)
{
    enum { MOST_ROWS_OF_ZERO = 1000000 };
    unsigned last = min_u32(sizes.max, max_u32(counts->size_limit, sizes.min));
    while (last > sizes.min && big_count_is_zero(counts, last)) {
        last--;
    }
    if (sizes.max != GMINE_ALL_SIZES && sizes.max - last > MOST_ROWS_OF_ZERO) {
        context_tell(context, GMINE_WARNING,
                     "there is no clique of more than %u vertices, so the rows from there to %u are left out",
                     last, sizes.max);
    }
    return sizes.max - last > MOST_ROWS_OF_ZERO || sizes.max == GMINE_ALL_SIZES ? last : sizes.max;
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    static const table_column columns[] = {{"size", COLUMN_NUMBER}, {"count", COLUMN_COUNT}};
    static const char *const method_names[] = {NULL, "descent", "pivoting", "expansion"};
    size_range sizes = values->size;
    clique_method method = CLIQUES_BY_BEST;
    big_counts counts = {0};
    running_job job;
    gmine_status status = GMINE_OK;
    TRY(cliques_check(graph->context, sizes.min, sizes.max, &method));
    TRY(job_begin(graph, work, formula_time(&graph->facts, min_u32(sizes.max, 3)), &job));
    TRY(count_cliques(&job, sizes.min, sizes.max, &method, &counts));
    run_report report = job_report(&job, method == CLIQUES_BY_EXPANSION ? STRATEGY_EXPAND : STRATEGY_FORMULA);

    unsigned last = last_size(graph->context, sizes, &counts);
    table_builder table =
        table_start(graph->context, columns, ARRAY_LENGTH(columns), (size_t)last - sizes.min + 1);
    for (unsigned size = sizes.min; size <= last && table.status == GMINE_OK; size++) {
        count128 count = big_count_value(&counts, size);
        char *digits = count_overflowed(count) ? big_count_text(graph->context, &counts, size) : NULL;
        table_add_number(&table, size);
        if (digits) {
            table_add_digits(&table, digits);
        } else if (count_overflowed(count)) {
            table.status = GMINE_ERROR_MEMORY;
        } else {
            table_add_count(&table, count);
        }
        host_free(digits);
    }
    table_report_graph(&table, graph, "cliques");
    table_report_text(&table, RUN_PREFIX "method", method_names[method]);
    table_report_run(&table, &report);
    status = table_finish(&table, result);
done:
    big_counts_free(&counts);
    return status;
}

const job_definition count_cliques_job = {
    .name = "count-cliques", .check = check, .run = run, .divides = true};

gmine_status gmine_count_cliques(const gmine_graph *graph, unsigned min_size, unsigned max_size,
                                 const char *const *options, gmine_table **counts)
{
    return job_call(&count_cliques_job, graph, (job_arguments){.size = &(size_range){min_size, max_size}},
                    options, counts);
}
