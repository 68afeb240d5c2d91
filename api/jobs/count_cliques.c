#include "api/jobs/jobs.h"
#include "api/tables/estimate_table.h"
#include "api/tables/graph_table.h"
#include "api/tables/row_table.h"
#include "engine/graphlet/formulas.h"
#include "engine/jobs/cliques/cliques.h"
#include "engine/runtime/host_memory.h"
#include "io/table/label_row.h"

enum { MOST_ROWS_OF_ZERO = 1000000, MOST_COLUMNS_OF_ZERO = 1000 };

static const table_column total_columns[] = {{"size", COLUMN_NUMBER}, {"count", COLUMN_COUNT}};
static const char *const method_names[] = {NULL, "descent", "pivoting", "expansion"};

static gmine_status choose_method(gmine_context *context, const option_values *values, clique_method *method)
{
    RETURN_IF_FAILED(cliques_check(context, values->size.min, values->size.max, method));
    if (*method == CLIQUES_BY_EXPANSION && (values->maximal || values->per || values->list)) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "strategy expand does not apply with --maximal, --per or --list");
    }
    if (values->limit && !values->list) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "limit applies only with --list");
    }
    *method = values->maximal || values->list ? CLIQUES_BY_PIVOTING : *method;
    return GMINE_OK;
}

static gmine_status check(gmine_context *context, const option_values *values)
{
    clique_method method = CLIQUES_BY_BEST;
    return choose_method(context, values, &method);
}

typedef struct {
    clique_request request;
    clique_method method;
    running_job job;
} clique_call;

static gmine_status begin(const gmine_graph *graph, const option_values *values, work_unit work,
                          clique_call *call)
{
    call->request = (clique_request){values->size.min, values->size.max, values->maximal};
    RETURN_IF_FAILED(choose_method(graph->context, values, &call->method));
    return job_begin(graph, work, formula_time(&graph->facts, min_u32(values->size.max, 3)), &call->job);
}

static const char *counted(const clique_call *call)
{
    return call->request.maximal ? "maximal cliques" : "cliques";
}

static void report_run(const clique_call *call, table_builder *table)
{
    run_report report =
        job_report(&call->job, call->method == CLIQUES_BY_EXPANSION ? STRATEGY_EXPAND : STRATEGY_FORMULA);
    table_report_text(table, RUN_PREFIX "method", method_names[call->method]);
    table_report_run(table, &report);
}

/* A range has every size, but `all` ends at the largest clique, and so does a range that is absurd. */
static unsigned last_size(gmine_context *context, clique_request sizes, unsigned largest, unsigned most_zeros,
                          const char *what)
{
    if (sizes.max_size != GMINE_ALL_SIZES && sizes.max_size - largest > most_zeros) {
        context_tell(context, GMINE_WARNING,
                     "there is no clique of more than %u vertices, so the %s from there to %u are left out",
                     largest, what, sizes.max_size);
    }
    return sizes.max_size - largest > most_zeros || sizes.max_size == GMINE_ALL_SIZES ? largest
                                                                                      : sizes.max_size;
}

static gmine_status tabulate_totals(clique_call *call, gmine_table **result)
{
    const gmine_graph *graph = call->job.graph;
    clique_request sizes = call->request;
    big_counts counts = {0};
    gmine_status status = GMINE_OK;
    TRY(sizes.maximal ? count_maximal_cliques(&call->job, sizes.min_size, sizes.max_size, &counts)
                      : count_cliques(&call->job, sizes.min_size, sizes.max_size, &call->method, &counts));
    unsigned last = min_u32(sizes.max_size, max_u32(counts.size_limit, sizes.min_size));
    while (last > sizes.min_size && big_count_is_zero(&counts, last)) {
        last--;
    }
    last = last_size(graph->context, sizes, last, MOST_ROWS_OF_ZERO, "rows");
    table_builder table = table_start(graph->context, total_columns, ARRAY_LENGTH(total_columns),
                                      (size_t)last - sizes.min_size + 1);
    table_report_graph(&table, graph, counted(call));
    report_run(call, &table);
    for (unsigned size = sizes.min_size; size <= last && table.status == GMINE_OK; size++) {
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
    status = table_finish(&table, result);
done:
    big_counts_free(&counts);
    return status;
}

/* `all` ends with the first size that was not seen, unless that is impossible. */
static gmine_status tabulate_estimates(clique_call *call, sampling_goal goal, gmine_table **result)
{
    const gmine_graph *graph = call->job.graph;
    clique_request sizes = call->request;
    estimate *rows = NULL;
    unsigned count = 0;
    sampling_summary summary = {0};
    gmine_status status = GMINE_OK;
    TRY(estimate_cliques(&call->job, sizes.min_size, sizes.max_size, goal, &rows, &count, &summary));
    while (sizes.max_size == GMINE_ALL_SIZES && count > 1 &&
           (rows[count - 2].count <= 0 || rows[count - 1].high <= 0)) {
        count--;
    }
    unsigned last =
        last_size(graph->context, sizes, sizes.min_size + max_u32(count, 1) - 1, MOST_ROWS_OF_ZERO, "rows");
    table_builder table = start_counts(graph->context, total_columns, ARRAY_LENGTH(total_columns),
                                       (size_t)last - sizes.min_size + 1, goal);
    for (unsigned row = 0; row <= last - sizes.min_size; row++) {
        table_add_number(&table, sizes.min_size + row);
        table_add_estimate(&table, row < count ? rows[row] : (estimate){0});
    }
    run_report report = sampling_report(&call->job, summary);
    table_report_graph(&table, graph, counted(call));
    table_report_run(&table, &report);
    table_report_sampling(&table, goal, summary, 0);
    status = table_finish(&table, result);
done:
    host_free(rows);
    return status;
}

static gmine_status tabulate_vertices(clique_call *call, gmine_table **result)
{
    clique_request sizes = call->request;
    row_counts counts;
    gmine_status status = GMINE_OK;
    TRY(count_cliques_by_vertex(&call->job, sizes, &call->method, &counts));
    unsigned last = last_size(call->job.graph->context, sizes, sizes.min_size + counts.columns - 1,
                              MOST_COLUMNS_OF_ZERO, "columns");
    shown_columns shown = {.shown = sizes.min_size == sizes.max_size ? 0 : last - sizes.min_size + 1};
    row_columns columns = {.stem = "k",
                           .first_number = sizes.min_size,
                           .counted =
                               sizes.maximal ? "maximal cliques at each vertex" : "cliques at each vertex"};
    table_builder table = tabulate_row_counts(&call->job, ROWS_OF_VERTICES, &counts, shown, columns);
    report_run(call, &table);
    status = table_finish(&table, result);
done:
    row_counts_free(&counts);
    return status;
}

/* A clique is counted at each of its vertices. */
static gmine_status tabulate_graphs(clique_call *call, gmine_table **result)
{
    const gmine_graph *graph = call->job.graph;
    clique_request sizes = call->request;
    row_counts counts;
    gmine_status status = GMINE_OK;
    TRY(count_cliques_by_vertex(&call->job, sizes, &call->method, &counts));
    TRY(row_counts_sum_by_graph(graph, &counts));
    for (uint32_t column = 0; column < counts.columns; column++) {
        TRY(row_counts_scale(call->job.work, &counts, column, 1, sizes.min_size + column));
    }
    uint32_t width =
        last_size(graph->context, sizes, sizes.min_size + counts.columns - 1, MOST_COLUMNS_OF_ZERO, "rows") -
        sizes.min_size + 1;
    table_builder table = start_graph_table(graph, total_columns, ARRAY_LENGTH(total_columns), width);
    for (uint64_t cell = 0; cell < counts.rows * width && !table.status; cell++) {
        table_add_name(&table, &graph->collection.names, (uint32_t)(cell / width));
        table_add_number(&table, sizes.min_size + cell % width);
        table_add_row_count(&table, &counts, cell / width, (uint32_t)(cell % width));
    }
    table_report_graph(&table, graph, counted_at_each(counted(call), "in each graph").text);
    report_run(call, &table);
    status = table_finish(&table, result);
done:
    row_counts_free(&counts);
    return status;
}

typedef struct {
    const gmine_graph *graph;
    table_builder table;
    const row_stream *stream; /* NULL to keep the rows. */
    char *text;               /* For a clique's ids as one cell; NULL if they have a column each. */
    uint64_t row_count;
    bool has_rows;
} clique_rows;

static gmine_status add_row(void *state, const uint32_t *slots, uint32_t size)
{
    clique_rows *rows = state;
    table_add_graph_of_slot(&rows->table, rows->graph, *slots);
    if (rows->text) {
        write_label_row(&rows->graph->ids, slots, size, rows->text);
        table_add_number(&rows->table, size);
        table_add_text(&rows->table, rows->text);
    }
    for (uint32_t i = 0; !rows->text && i < size; i++) {
        table_add_name(&rows->table, &rows->graph->ids, slots[i]);
    }
    rows->row_count++;
    rows->has_rows = true;
    return rows->table.status;
}

static gmine_status pass_rows(void *state)
{
    clique_rows *rows = state;
    bool has_rows = rows->has_rows;
    rows->has_rows = false;
    return has_rows ? pass_rows_on(&rows->table, rows->stream) : GMINE_OK;
}

static gmine_status tabulate_cliques(clique_call *call, uint64_t limit, const row_stream *stream,
                                     gmine_table **result)
{
    const table_column columns[] = {graph_column, {"size", COLUMN_NUMBER}, {"vertices", COLUMN_TEXT}};
    const gmine_graph *graph = call->job.graph;
    clique_request sizes = call->request;
    bool has_one_size =
        sizes.min_size == sizes.max_size && sizes.max_size + is_collection(graph) <= MAX_COLUMNS;
    clique_rows rows = {.graph = graph, .stream = stream};
    gmine_status status = GMINE_OK;
    rows.table = has_one_size ? start_listing(graph, sizes.max_size, false)
                              : table_start(graph->context, columns + !is_collection(graph),
                                            2U + is_collection(graph), 0);
    /* A caption would call the rows counts. */
    table_report_graph(&rows.table, graph, NULL);
    table_report_text(&rows.table, "listed", counted(call));
    TRY(rows.table.status);
    TRY(has_one_size ? GMINE_OK
                     : HOST_ALLOCATE(graph->context, rows.text,
                                     (graph->facts.max_out_degree + (uint64_t)1) * vertex_cell_bytes(graph)));
    TRY(list_cliques(&call->job, sizes, &(clique_consumer){add_row, pass_rows, &rows, limit}));
    report_run(call, &rows.table);
    table_report_number(&rows.table, RUN_PREFIX "rows", rows.row_count);
done:
    host_free(rows.text);
    rows.table.status = status != GMINE_OK ? status : rows.table.status;
    return table_finish(&rows.table, result);
}

static gmine_status stream_cliques(const gmine_graph *graph, const option_values *values,
                                   const row_stream *stream, gmine_table **summary)
{
    clique_call call;
    RETURN_IF_FAILED(begin(graph, values, whole_work(graph->context), &call));
    return tabulate_cliques(&call, values->limit, stream, summary);
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    if (values->list) {
        return stream_cliques(graph, values, NULL, result);
    }
    clique_call call;
    RETURN_IF_FAILED(begin(graph, values, work, &call));
    if (values->sampling.error > 0) {
        return tabulate_estimates(&call, values->sampling, result);
    }
    if (values->per == PER_GRAPH) {
        return tabulate_graphs(&call, result);
    }
    return values->per ? tabulate_vertices(&call, result) : tabulate_totals(&call, result);
}

const job_definition count_cliques_job = {.name = "count-cliques",
                                          .check = check,
                                          .run = run,
                                          .stream = stream_cliques,
                                          .streams_only_lists = true,
                                          .divides = true,
                                          .estimates = true};

gmine_status gmine_count_cliques(const gmine_graph *graph, unsigned min_size, unsigned max_size,
                                 const char *const *options, gmine_table **counts)
{
    return job_call(&count_cliques_job, graph, (job_arguments){.size = &(size_range){min_size, max_size}},
                    options, counts);
}

gmine_status gmine_list_cliques(const gmine_graph *graph, unsigned min_size, unsigned max_size,
                                const char *const *options, gmine_rows_callback callback, void *user,
                                gmine_table **summary)
{
    return job_stream(&count_cliques_job, graph, (job_arguments){.size = &(size_range){min_size, max_size}},
                      options, callback, user, summary);
}
