/* Lists a query's matches. Plans give rows fastest, but only the search can tell soon that there are none. */
#include "engine/jobs/match/running_match.h"
#include "engine/match/plan_costs.h"
#include "engine/match/plan_paths.h"
#include "engine/runtime/host_memory.h"
#include "prims/timer.h"

enum { ROWS_AT_ONCE = 2048 };

typedef struct {
    const uint8_t *order; /* The query's vertex in each place of a row; NULL if they are in order. */
    size_t width;
    const uint32_t *slot_of_vertex;
    uint32_t *slots;
    uint64_t rows_left, row_count;
    match_consumer consume;
    void *state;
} listing;

static gmine_status take_rows(void *state, const uint32_t *vertices, uint64_t row_count)
{
    listing *list = state;
    while (row_count && list->rows_left) {
        uint64_t rows = min_u64(min_u64(row_count, list->rows_left), ROWS_AT_ONCE);
        for (uint32_t *row = list->slots; row < list->slots + rows * list->width; row += list->width) {
            for (size_t place = 0; place < list->width; place++) {
                row[list->order ? list->order[place] : place] = list->slot_of_vertex[*vertices++];
            }
        }
        RETURN_IF_FAILED(list->consume(list->state, list->slots, rows));
        list->row_count += rows;
        list->rows_left -= rows;
        row_count -= rows;
    }
    return list->rows_left ? GMINE_OK : GMINE_CANCELLED;
}

static result_sink sink_into(listing *list)
{
    return (result_sink){.take_embeddings = take_rows, .embeddings_wanted = list->rows_left, .state = list};
}

static gmine_status stop_at_first(void *found, const uint32_t *vertices, uint64_t row_count)
{
    (void)vertices;
    *(bool *)found |= row_count != 0;
    return row_count ? GMINE_CANCELLED : GMINE_OK;
}

/* Rows cannot be taken back, so the plan first has to show that it finds one in time. */
static gmine_status list_by_plan(running_match *match, listing *list, bool *has_listed)
{
    const gmine_graph *graph = match->job.graph;
    const query_graph *query = match->request->query;
    graph_model model = model_of(&graph->facts);
    pattern_id pattern = pattern_of_query(query);
    match_plan plan;
    plan_choose(&pattern, &model, &(planner_options){.kind = kind_of_query(query), .lists_all = true}, &plan);
    plan_text(&plan, match->result->plan);
    match->result->plan_count = 1;
    RETURN_IF_FAILED(job_reconsider(&match->job, time_for(plan.cost, time_per_candidate)));
    plan_batch batch = batch_for(graph, match_budget(graph), &plan, 1, TABLES_NONE);
    RETURN_IF_FAILED(graph_place_hot_pages(graph, match->job.work, follow_plan_path, &batch));
    *has_listed = graph->context->settings.strategy == STRATEGY_PLAN;
    if (!*has_listed) {
        work_unit trial = work_step(match->job.work, 0, 0, 1);
        trial.deadline = seconds_now() + seconds_for_a_first_row;
        gmine_status status = run_plans(
            graph, &batch, trial,
            (result_sink){.take_embeddings = stop_at_first, .embeddings_wanted = 1, .state = has_listed});
        if (!ran_out_of_time(match, status)) {
            *has_listed = true;
            return status;
        }
    }
    list->order = plan.order;
    gmine_status status = *has_listed ? run_plans(graph, &batch, match->job.work, sink_into(list)) : GMINE_OK;
    list->order = NULL;
    return status;
}

static gmine_status list_by_search(running_match *match, listing *list)
{
    const gmine_graph *graph = match->job.graph;
    prepared_query *prepared = NULL;
    gmine_status status = GMINE_OK;
    TRY(prepare_search(match, match->request->mappings ? NULL : &match->chain, match->job.work, &prepared));
    TRY(search_list(graph, prepared, search_budget_of(graph), match->job.work, sink_into(list)));
done:
    prepared_query_free(prepared);
    return status;
}

gmine_status match_list(label_index *by_label, const match_request *request, work_unit work,
                        match_consumer consume, void *state, match_result *result)
{
    const query_graph *query = request->query;
    running_match match;
    RETURN_IF_FAILED(match_begin(by_label, request, work, result, &match));
    listing list = {.width = query->size,
                    .slot_of_vertex = by_label->graph->slots,
                    .rows_left = request->limit ? request->limit : UINT64_MAX,
                    .consume = consume,
                    .state = state};
    RETURN_IF_FAILED(HOST_ALLOCATE(work.context, list.slots, (uint64_t)ROWS_AT_ONCE * query->size));
    bool has_listed = false;
    gmine_status status =
        suits_plans(query) && !request->mappings ? list_by_plan(&match, &list, &has_listed) : GMINE_OK;
    status = status || has_listed ? status : list_by_search(&match, &list);
    host_free(list.slots);
    result->count = big_of(list.row_count);
    result->run = job_report(&match.job, STRATEGY_PLAN);
    return !list.rows_left && !context_cancelled(work.context) ? GMINE_OK : status;
}
