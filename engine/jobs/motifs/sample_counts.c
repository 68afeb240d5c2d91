#include "engine/jobs/motifs/sample_counts.h"

#include "engine/clique/big_counts.h"
#include "engine/graph/announcing.h"
#include "engine/graphlet/formulas.h"
#include "engine/jobs/collection/census_by_graph.h"
#include "engine/jobs/match/running_match.h"
#include "engine/runtime/host_memory.h"

static gmine_status add_query_count(gmine_context *context, const query_graph *query, count128 count,
                                    sample_counts *found)
{
    found->counts[found->count] = (sample_count){{{.size = query->size}, count}, found->count};
    found->count++;
    return count_overflowed(count)
               ? SET_ERROR(context, GMINE_ERROR_OVERFLOW,
                           "the pattern's count passes 128 bits, which motifs cannot compare")
               : GMINE_OK;
}

static gmine_status count_query(const gmine_graph *graph, const query_graph *query, work_unit work,
                                sample_counts *found)
{
    label_index by_label = {.graph = graph};
    match_result result;
    match_rows rows = {0};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, found->counts, max_u32(1, graph->collection.count)));
    if (is_collection(graph)) {
        TRY(match_by_row(&by_label, &(match_request){query, .pinned = 1, .by_graph = true}, work, &result,
                         &rows));
        result.run = job_report(&rows.job, rows.strategy);
    } else {
        TRY(match_count(&by_label, &(match_request){.query = query}, work, &result));
        TRY(add_query_count(work.context, query, big_value(&result.count), found));
    }
    for (uint64_t g = 0; g < rows.counts.rows; g++) {
        TRY(add_query_count(work.context, query,
                            limbs_value(row_count_at(&rows.counts, g, 0), rows.counts.limbs_each), found));
    }
    found->run = result.run;
done:
    row_counts_free(&rows.counts);
    label_index_free(&by_label);
    return status;
}

static gmine_status take_census(const gmine_graph *graph, const census_request *request, work_unit work,
                                sample_counts *found)
{
    census_result one = {0};
    graph_censuses many = {0};
    gmine_status status = GMINE_OK;
    TRY(is_collection(graph) ? census_by_graph(graph, request, work, &many)
                             : census_run(graph, request, work, &one));
    TRY(HOST_ALLOCATE(work.context, found->counts, one.row_count + many.count));
    for (size_t i = 0; i < one.row_count; i++) {
        found->counts[found->count++].row = one.rows[i];
    }
    for (uint64_t i = 0; i < many.count; i++) {
        graph_count each = many.counts[i];
        found->counts[found->count++] =
            (sample_count){{many.patterns.rows[each.pattern].pattern, each.count}, each.graph};
    }
    found->run = is_collection(graph) ? many.run : one.run;
done:
    host_free(one.rows);
    graph_censuses_free(&many);
    return status;
}

gmine_status count_motifs(const gmine_graph *graph, const motif_request *request, work_unit work,
                          sample_counts *found)
{
    return request->query ? count_query(graph, request->query, work, found)
                          : take_census(graph, &request->census, work, found);
}

/* Plain closed forms by graph go through the vertices, which for large samples costs more than a union saves.
 */
bool gains_by_union(const gmine_graph *graph, const motif_request *request, uint32_t graphs)
{
    unsigned size = request->query ? request->query->size : request->census.max_size;
    if (request->query
            ? size > MAX_FORMULA_SIZE || !has_closed_form(&(match_request){request->query, .pinned = 1})
            : !has_closed_forms_by_graph(graph, &request->census, graphs)) {
        return false;
    }
    return (!request->query && !census_is_plain(&request->census)) ||
           graph_seconds(graph, formula_time_by_row(&graph->facts, size)) <
               graph_seconds(graph, time_to_start_on_a_graph);
}
