#include "engine/jobs/orbits.h"

#include "api/jobs/jobs.h"
#include "engine/graphlet/orbit_list.h"
#include "engine/runtime/host_memory.h"

#define TEN_NAMES(stem)                                                                                      \
    stem "0", stem "1", stem "2", stem "3", stem "4", stem "5", stem "6", stem "7", stem "8", stem "9"

static const char *const orbit_names[] = {TEN_NAMES("o"),  TEN_NAMES("o1"), TEN_NAMES("o2"), TEN_NAMES("o3"),
                                          TEN_NAMES("o4"), TEN_NAMES("o5"), TEN_NAMES("o6"), TEN_NAMES("o7")};

/* A range of sizes becomes 0, which is refused. */
static orbit_request request_from(const option_values *values)
{
    return (orbit_request){values->size.min == values->size.max ? values->size.max : 0, values->edges};
}

static gmine_status check(gmine_context *context, const option_values *values)
{
    orbit_request request = request_from(values);
    return orbits_check(context, &request);
}

static table_builder start_table(const gmine_graph *graph, const orbit_request *request)
{
    table_column columns[2 + MAX_ORBITS] = {{request->edges ? "source" : "vertex", COLUMN_TEXT},
                                            {"target", COLUMN_TEXT}};
    size_t id_columns = request->edges ? 2 : 1;
    size_t orbits = orbit_count(request);
    for (size_t i = 0; i < orbits; i++) {
        columns[id_columns + i] = (table_column){orbit_names[i], COLUMN_COUNT};
    }
    table_builder table = table_start(graph->context, columns, id_columns + orbits, 0);
    table_end_in_array(&table, orbits);
    return table;
}

/* Each name is stored once, however many rows show it. Small consecutive ids are their own cells. */
static gmine_status find_id_cells(const gmine_graph *graph, table_builder *table, table_cell **cells)
{
    if (!graph->ids.values && graph->ids.first <= UINT32_MAX) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, *cells, graph->facts.vertex_count));
    table_cell *ids = *cells;
    for (uint32_t vertex = 0; vertex < graph->facts.vertex_count; vertex++) {
        ids[vertex] = table_name_cell(table, &graph->ids, graph->slots[vertex]);
    }
    return table->status;
}

static gmine_status widen(void *user, count128 count, table_cell *cell)
{
    table_builder *table = user;
    *cell = table_count_cell(table, count);
    return table->status;
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    orbit_request request = request_from(values);
    running_job job;
    RETURN_IF_FAILED(orbits_begin(graph, &request, work, &job));
    table_builder table = start_table(graph, &request);
    table_cell *cells =
        table_add_rows(&table, request.edges ? graph->facts.edge_count : graph->facts.vertex_count);
    table_cell *ids = NULL;
    gmine_status status = GMINE_OK;
    TRY(table.status);
    TRY(find_id_cells(graph, &table, &ids));
    TRY(orbits_fill(&job, &request, &(orbit_table){cells, ids, widen, &table}));
    run_report report = job_report(&job, STRATEGY_FORMULA);
    table_report_graph(&table, graph,
                       request.edges ? "induced graphlets at each edge" : "induced graphlets at each vertex");
    table_report_run(&table, &report);
done:
    host_free(ids);
    table.status = status != GMINE_OK ? status : table.status;
    return table_finish(&table, result);
}

const job_definition orbits_job = {.name = "orbits", .check = check, .run = run, .divides = true};

gmine_status gmine_count_orbits(const gmine_graph *graph, unsigned size, const char *const *options,
                                gmine_table **orbits)
{
    return job_call(&orbits_job, graph, (job_arguments){.size = &(size_range){size, size}}, options, orbits);
}
