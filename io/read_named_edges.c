/* Graphs from the caller's memory, with the caller's own ids and labels. */
#include <inttypes.h>

#include "engine/runtime/host_memory.h"
#include "io/ids/label_codes.h"
#include "io/ids/named_ids.h"
#include "io/read_graph.h"
#include "io/text/times.h"
#include "io/text/unicode.h"
#include "io/vertices/vertex_files.h"

enum { NAMES_BETWEEN_REPORTS = 1 << 16 };

static gmine_status add_name(id_dictionary *known, const char *kind, const char *const *names, uint64_t item,
                             uint32_t *index)
{
    const char *name = names[item];
    RETURN_IF_FAILED(item % NAMES_BETWEEN_REPORTS ? GMINE_OK
                                                  : context_progress(known->context, "reading", 1));
    if (!name || !*name || !is_utf8(span_of(name))) {
        return SET_ERROR(known->context, GMINE_ERROR_ARGUMENT, "the %s %" PRIu64 " is %s", kind, item,
                         name && *name ? "not UTF-8" : "empty");
    }
    return dictionary_add(known, text_key(span_of(name)), index);
}

static gmine_status refuse_same_id(gmine_context *context, uint32_t first, uint32_t second, const char *id)
{
    return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                     "vertices %" PRIu32 " and %" PRIu32 " both have the id %s", first, second,
                     excerpt_of(span_of(id)).text);
}

/* The second side starts after the last first end: at the first second end, or sooner at an id that comes
 * again. */
static gmine_status take_ids(gmine_context *context, const char *const *ids, uint32_t first_side,
                             edge_list *edges)
{
    id_dictionary second = {0};
    id_dictionary all = {0};
    uint64_t *values = NULL;
    uint32_t *second_side = &edges->ids.second_side;
    gmine_status status = GMINE_OK;
    TRY(dictionary_create(context, true, &all));
    TRY(HOST_ALLOCATE(context, values, edges->slot_count));
    TRY(*second_side ? dictionary_create(context, true, &second) : GMINE_OK);
    for (uint32_t vertex = 0; vertex < edges->slot_count; vertex++) {
        uint32_t index = 0;
        TRY(add_name(&all, "id of vertex", ids, vertex, &index));
        values[vertex] = all.names.values[index];
        if (index != vertex && vertex >= first_side && vertex < *second_side) {
            *second_side = vertex;
        }
        uint32_t start = *second_side && vertex >= *second_side ? *second_side : 0;
        TRY(start ? add_name(&second, "id of vertex", ids, vertex, &index) : GMINE_OK);
        if (start + index != vertex) {
            TRY(refuse_same_id(context, start + index, vertex, ids[vertex]));
        }
    }
    take_ids_in_order(&all, &values, edges);
done:
    host_free(values);
    dictionary_free(&all);
    dictionary_free(&second);
    return status;
}

/* An id may come again in another graph. */
static gmine_status take_ids_by_graph(gmine_context *context, const char *const *ids, edge_list *edges)
{
    id_dictionary all = {0};
    uint64_t *values = NULL;
    uint32_t *after_last = NULL; /* By id. */
    gmine_status status = GMINE_OK;
    TRY(dictionary_create(context, true, &all));
    TRY(HOST_ALLOCATE(context, values, edges->slot_count));
    TRY(HOST_ALLOCATE(context, after_last, edges->slot_count));
    for (uint32_t vertex = 0; vertex < edges->slot_count; vertex++) {
        uint32_t index = 0;
        TRY(add_name(&all, "id of vertex", ids, vertex, &index));
        if (after_last[index] > edges->collection.first_slots[graph_of_slot(&edges->collection, vertex)]) {
            TRY(refuse_same_id(context, after_last[index] - 1, vertex, ids[vertex]));
        }
        after_last[index] = vertex + 1;
        values[vertex] = all.names.values[index];
    }
    take_ids_in_order(&all, &values, edges);
done:
    host_free(values);
    host_free(after_last);
    dictionary_free(&all);
    return status;
}

static gmine_status take_graph_names(gmine_context *context, const char *const *names, graph_collection *all)
{
    id_dictionary known = {0};
    gmine_status status = GMINE_OK;
    TRY(dictionary_create(context, true, &known));
    for (uint32_t graph = 0, index = 0; graph < all->count; graph++) {
        TRY(add_name(&known, "name of graph", names, graph, &index));
        if (index != graph) {
            TRY(SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                          "graphs %" PRIu32 " and %" PRIu32 " both have the name %s", index, graph,
                          excerpt_of(span_of(names[graph])).text));
        }
    }
    dictionary_take_names(&known, &all->names);
    keep_plain_numbers(&all->names, all->count);
done:
    dictionary_free(&known);
    return status;
}

static gmine_status take_graphs(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                                given_names names, graph_collection *all)
{
    bool rises = names.graph_count <= MAX_VERTICES && !names.first_vertices[0];
    for (uint64_t graph = 0; rises && graph < names.graph_count; graph++) {
        rises = names.first_vertices[graph] <= names.first_vertices[graph + 1];
    }
    if (!rises) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "the graphs' first vertices must start at 0 and never fall");
    }
    all->count = (uint32_t)names.graph_count;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, all->first_slots, names.graph_count + 1));
    memcpy(all->first_slots, names.first_vertices, (names.graph_count + 1) * sizeof *all->first_slots);
    for (uint64_t row = 0; row < row_count; row++) {
        uint32_t graph = graph_of_slot(all, (uint32_t)ends[2 * row]);
        if (ends[2 * row + 1] < all->first_slots[graph] || ends[2 * row + 1] >= all->first_slots[graph + 1]) {
            return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                             "edge %" PRIu64 " joins the graphs %" PRIu32 " and %" PRIu32, row, graph,
                             graph_of_slot(all, (uint32_t)ends[2 * row + 1]));
        }
    }
    return names.graph_names && all->count ? take_graph_names(context, names.graph_names, all) : GMINE_OK;
}

/* Sets the latest place at which the second side can start, and gives the earliest. */
static gmine_status find_sides(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                               edge_list *edges, uint32_t *first_side)
{
    uint64_t second_side = edges->slot_count;
    for (uint64_t row = 0; row < row_count; row++) {
        *first_side = (uint32_t)max_u64(*first_side, ends[2 * row] + 1);
        second_side = min_u64(second_side, ends[2 * row + 1]);
    }
    edges->ids.second_side = (uint32_t)second_side;
    return *first_side <= second_side
               ? GMINE_OK
               : SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                           "bipartite: every first end must come before every second end among the vertices, "
                           "but %" PRIu32 " is a first end and %" PRIu64 " a second",
                           *first_side - 1, second_side);
}

static gmine_status take_labels(gmine_context *context, const char *const *labels, edge_list *edges)
{
    id_dictionary known = {0};
    bool keep_text = false;
    gmine_status status = GMINE_OK;
    TRY(dictionary_create(context, true, &known));
    TRY(HOST_ALLOCATE(context, edges->labels, edges->slot_count));
    for (uint32_t vertex = 0; vertex < edges->slot_count; vertex++) {
        uint64_t number = 0;
        TRY(add_name(&known, "label of vertex", labels, vertex, &edges->labels[vertex]));
        keep_text = keep_text || !is_plain_number(labels[vertex], &number);
    }
    TRY(settle_labels(&known, keep_text, edges));
done:
    dictionary_free(&known);
    return status;
}

/* Stores the rows again, in their order, so that labels and times can lie beside them. */
static gmine_status take_rows_in_order(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                                       edge_list *edges)
{
    edge_list_free_rows(edges);
    RETURN_IF_FAILED(HOST_ALLOCATE(context, edges->blocks, 1));
    edges->block_count = 1;
    edge_block *block = edges->blocks;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, block->rows, row_count));
    for (uint64_t row = 0; row < row_count; row++) {
        block->rows[block->count++] = edge_pack((uint32_t)ends[2 * row], (uint32_t)ends[2 * row + 1]);
    }
    return GMINE_OK;
}

static gmine_status take_edge_labels(gmine_context *context, const char *const *labels, edge_list *edges)
{
    id_dictionary known = {0};
    edge_block *block = edges->blocks;
    bool keep_text = false;
    gmine_status status = GMINE_OK;
    TRY(dictionary_create(context, true, &known));
    TRY(HOST_ALLOCATE(context, block->labels, block->count));
    for (uint64_t row = 0; row < block->count; row++) {
        uint64_t number = 0;
        TRY(add_name(&known, "label of edge", labels, row, &block->labels[row]));
        keep_text = keep_text || !is_plain_number(labels[row], &number);
    }
    TRY(settle_edge_labels(&known, keep_text, edges));
done:
    dictionary_free(&known);
    return status;
}

static gmine_status take_times(gmine_context *context, given_names names, edge_list *edges)
{
    edge_block *block = edges->blocks;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, block->times, block->count));
    for (uint64_t row = 0; row < block->count; row++) {
        row_time *time = &block->times[row];
        *time = (row_time){names.times ? names.times[row] : 0, row, 0, TIMES_AS_NUMBERS};
        if (!names.time_texts) {
            continue;
        }
        RETURN_IF_FAILED(row % NAMES_BETWEEN_REPORTS ? GMINE_OK : context_progress(context, "reading", 1));
        span text = span_trim(span_of(names.time_texts[row] ? names.time_texts[row] : ""));
        const char *problem = text.length ? parse_time(text, false, time) : "it is missing";
        if (problem || time->kind != block->times->kind) {
            return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "the time %s of event %" PRIu64 ": %s%s",
                             excerpt_of(text).text, row, problem ? problem : "unlike the first, it is ",
                             problem ? "" : time_kind_phrases[time->kind]);
        }
    }
    edges->times = block->times->kind;
    return GMINE_OK;
}

gmine_status read_named_edges(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                              given_names names, const input_options *options, edge_list *edges)
{
    gmine_status status = GMINE_OK;
    *edges = (edge_list){0};
    RETURN_IF_FAILED(check_array_options(context, options));
    if (names.first_vertices && (options->bipartite || options->vertices || options->vertex_labels)) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "the arrays of a collection take only the option directed");
    }
    if (row_count && !names.vertex_count) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "there are edges, but the vertex count is 0");
    }
    uint32_t first_side = 0;
    TRY(read_edge_array(context, ends, row_count, names.vertex_count, &(input_options){0}, edges));
    edges->times = names.times || names.time_texts ? TIMES_AS_NUMBERS : NO_TIMES;
    if (row_count && (names.edge_labels || edges->times)) {
        TRY(take_rows_in_order(context, ends, row_count, edges));
        TRY(names.edge_labels ? take_edge_labels(context, names.edge_labels, edges) : GMINE_OK);
        TRY(edges->times ? take_times(context, names, edges) : GMINE_OK);
    }
    TRY(options->bipartite ? find_sides(context, ends, row_count, edges, &first_side) : GMINE_OK);
    TRY(names.first_vertices ? take_graphs(context, ends, row_count, names, &edges->collection) : GMINE_OK);
    if (names.ids && names.vertex_count) {
        TRY(names.first_vertices ? take_ids_by_graph(context, names.ids, edges)
                                 : take_ids(context, names.ids, first_side, edges));
    }
    TRY(names.labels && names.vertex_count ? take_labels(context, names.labels, edges) : GMINE_OK);
    TRY(read_vertex_files(context, options, edges));
done:
    if (status) {
        edge_list_free(edges);
    }
    return status;
}
